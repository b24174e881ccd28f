//! One mistake gives one finding, and two give two: random edits of the examples, and what each sets off.

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_analysis::{Finding, Purpose, Silent};
use rayon::prelude::*;

use crate::sandbox::{options, project, tree};
use crate::workspace::in_memory;

const EDITS: usize = 500;

/// One typo or editing mistake in `line`, picked by `dice`.
fn with_typo(line: &str, dice: &[usize]) -> String {
    let mut chars: Vec<_> = line.chars().collect();
    let mut words: Vec<_> = line.split_inclusive(' ').collect();
    let (at, word) = (dice[1] % chars.len(), dice[1] % words.len());
    let typed = char::from(b"abcdefghijklmnopqrstuvwxyz0123456789 ,.:\""[dice[2] % 41]);
    let signs: Vec<_> = (0..chars.len()).filter(|&at| chars[at].is_ascii_punctuation()).collect();
    match dice[0] % 9 {
        0 => chars.insert(at, typed),
        1 => chars[at] = typed,
        2 => chars.swap(at, at.saturating_sub(1)),
        3 => chars[at] = chars[at].to_ascii_uppercase(),
        4 if !signs.is_empty() => drop(chars.remove(signs[dice[1] % signs.len()])),
        4 | 5 => drop(chars.remove(at)),
        6 => {
            words.remove(word);
            return words.concat();
        }
        7 => return String::new(),
        _ => return format!("{line}\n{line}"),
    }
    chars.into_iter().collect()
}

/// A slip that leaves no hint of what was meant: a stray note, or a name that exists nowhere.
fn with_blunder(line: &str, dice: &[usize]) -> String {
    const NOTES: [&str; 3] =
        ["Remember to buy milk", "TODO 2 more frogs", "ask Ann about the gold"];
    if dice[0].is_multiple_of(2) {
        return format!("{}\n{line}", NOTES[dice[1] % NOTES.len()]);
    }

    let head = line.trim_end().trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let is_number = line[head.len()..].starts_with(|c: char| c.is_ascii_digit());
    let stranger = 50 + dice[1] % 900;
    if is_number { format!("{head}{stranger}") } else { format!("{head}dragon_{stranger}") }
}

struct Slip {
    path: String,
    line: usize,
    text: String,
}

struct Example {
    name: &'static str,
    files: BTreeMap<String, Vec<u8>>,
}

impl Example {
    fn all() -> [Self; 2] {
        ["LanternFen", "Teacup"].map(|name| {
            let mut files = tree(&project("examples").join(name));
            // A typo in a text rightly makes its translation stale too.
            files.retain(|path, _| !path.starts_with("lang/"));
            Self { name, files }
        })
    }

    fn lines(&self, path: &str) -> Vec<&str> {
        str::from_utf8(&self.files[path]).unwrap().lines().collect()
    }

    /// `TYPO_SEED` picks other slips.
    fn slips(&self, count: usize, edit: fn(&str, &[usize]) -> String) -> Vec<Slip> {
        let is_data = |path: &&String| {
            (path.ends_with(".txt") || path.ends_with(".ini")) && !path.contains("README")
        };
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with([';', '/']);
        let mut places = Vec::new();
        for path in self.files.keys().filter(is_data) {
            let lines = self.lines(path).into_iter().enumerate();
            places.extend(lines.filter(|it| is_code(it.1)).map(|(line, text)| (path, line, text)));
        }

        let seed = std::env::var("TYPO_SEED").unwrap_or_default();
        let slip = |number| {
            let hash = blake3::hash(format!("{seed} {number}").as_bytes());
            let dice =
                hash.as_bytes().chunks(2).map(|it| usize::from(it[0]) << 8 | usize::from(it[1]));
            let dice = Vec::from_iter(dice);
            let (path, line, text) = places[dice[3] % places.len()];
            Slip { path: path.clone(), line, text: edit(text, &dice) }
        };
        (0..count).map(slip).collect()
    }

    /// A broken `#include` keeps another file from being read, and one unknown word is reported once.
    fn are_independent(&self, a: &Slip, b: &Slip) -> bool {
        const APART: usize = 15;
        let is_include = |slip: &Slip| self.lines(&slip.path)[slip.line].starts_with("#include");
        let is_apart = a.path != b.path || a.line.abs_diff(b.line) >= APART;
        is_apart
            && !is_include(a)
            && !is_include(b)
            && a.text.lines().next() != b.text.lines().next()
    }

    fn findings(&self, slips: &[&Slip]) -> Vec<Arc<Finding>> {
        let mut files = self.files.clone();
        for Slip { path, .. } in slips {
            let mut lines = self.lines(path);
            for slip in slips.iter().filter(|slip| slip.path == *path) {
                lines[slip.line] = &slip.text;
            }
            files.insert(path.clone(), lines.join("\n").into_bytes());
        }

        let analysis =
            in_memory(self.name, &files, options(Purpose::Query)).analyze(&Silent).unwrap();
        analysis.summary.verdict.findings.clone()
    }

    fn describe(&self, slips: &[&Slip]) -> String {
        let mut text = String::new();
        for Slip { path, line, text: new } in slips {
            text += &format!("{path}:{} {:?} -> {new:?}\n", line + 1, self.lines(path)[*line]);
        }
        for it in self.findings(slips) {
            text += &format!("    {}:{} {} {}\n", it.at.path, it.at.line, it.rule.name, it.message);
        }
        text
    }
}

#[test]
fn fewer_than_three_typos_in_a_hundred_give_several_findings() {
    for example in Example::all() {
        let slips = example.slips(EDITS, with_typo);
        let several = slips.par_iter().filter(|slip| example.findings(&[slip]).len() > 1);
        let several: Vec<_> = several.map(|slip| example.describe(&[slip])).collect();

        let tally = format!("{}: {} of {EDITS}", example.name, several.len());
        println!("{tally}\n{}", several.concat());
        assert!(several.len() * 100 < EDITS * 3, "{tally}");
    }
}

#[test]
fn two_independent_slips_give_two_findings_99_times_in_a_hundred() {
    for example in Example::all() {
        let mut slips = example.slips(EDITS / 4, with_typo);
        slips.extend(example.slips(EDITS / 4, with_blunder));
        let found: Vec<_> =
            slips.par_iter().filter(|slip| !example.findings(&[slip]).is_empty()).collect();

        let pair = |number: usize| {
            let (first, step) = (number % found.len(), 37 * (1 + number / found.len()));
            [found[first], found[(first + step) % found.len()]]
        };
        let pairs: Vec<_> =
            (0..).map(pair).filter(|[a, b]| example.are_independent(a, b)).take(EDITS).collect();
        let merged = pairs.par_iter().filter(|pair| example.findings(*pair).len() < 2);
        let merged: Vec<_> = merged.map(|pair| example.describe(pair)).collect();

        let tally = format!("{}: {} of {EDITS}", example.name, merged.len());
        println!("{tally}\n{}", merged.concat());
        assert!(merged.len() * 100 <= EDITS, "{tally}");
    }
}
