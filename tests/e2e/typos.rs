//! One mistake gives one finding: single random edits of the examples, and what each sets off.

use modpacker_analysis::{Options, Silent};
use rayon::prelude::*;

use crate::sandbox::{project, tree};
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

/// The edits of `example` that give more than one finding. `TYPO_SEED` picks other edits.
fn with_several_findings(example: &str) -> Vec<String> {
    let files = tree(&project(&format!("examples/{example}")));
    let is_data =
        |path: &str| (path.ends_with(".txt") || path.ends_with(".ini")) && !path.contains("README");
    let texts = files.iter().filter(|(path, _)| is_data(path));
    let texts: Vec<_> = texts.map(|(path, bytes)| (path, str::from_utf8(bytes).unwrap())).collect();
    let mut places = Vec::new();
    for (path, text) in &texts {
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with([';', '/']);
        places.extend(
            text.lines().enumerate().filter(|it| is_code(it.1)).map(|it| (*path, *text, it.0)),
        );
    }
    let seed = std::env::var("TYPO_SEED").unwrap_or_default();
    let several = (0..EDITS).into_par_iter().filter_map(|number| {
        let hash = blake3::hash(format!("{seed} {number}").as_bytes());
        let dice: Vec<_> = hash
            .as_bytes()
            .chunks(2)
            .map(|it| usize::from(it[0]) << 8 | usize::from(it[1]))
            .collect();
        let (path, text, line) = places[dice[3] % places.len()];
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        let edited = with_typo(&lines[line], &dice);
        let before = std::mem::replace(&mut lines[line], edited);
        let mut files = files.clone();
        files.insert(path.clone(), lines.join("\n").into_bytes());
        let analysis = in_memory(example, &files, Options::default()).analyze(&Silent).unwrap();
        let findings = &analysis.summary.verdict.findings;
        let found = findings.iter().map(|it| {
            format!("\n    {}:{} {} {}", it.at.path, it.at.line, it.rule.name, it.message)
        });
        (findings.len() > 1).then(|| {
            format!(
                "{path}:{} {before:?} -> {:?}{}",
                line + 1,
                lines[line],
                String::from_iter(found)
            )
        })
    });
    several.collect()
}

#[test]
fn fewer_than_three_typos_in_a_hundred_give_several_findings() {
    for example in ["LanternFen", "Teacup"] {
        let several = with_several_findings(example);
        println!("{example}: {} of {EDITS}\n{}", several.len(), several.join("\n"));
        assert!(several.len() * 100 < EDITS * 3, "{example}: {} of {EDITS}", several.len());
    }
}
