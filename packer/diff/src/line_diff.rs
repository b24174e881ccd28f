//! Compares two texts line by line.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// A line's position in the old text, or for an added line in the new one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Kept(usize),
    Removed(usize),
    Added(usize),
}

/// Changes that are near each other, with the unchanged lines around them.
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub lines: Vec<Line>,
}

/// `context` is the number of unchanged lines on each side of a change.
pub fn hunks(old: &[&str], new: &[&str], context: usize) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    let changes = Vec::from_iter(diff.hunks().map(|it| (widen(it.before), widen(it.after))));

    let mut hunks = Vec::new();
    for group in changes.chunk_by(|(a, _), (b, _)| b.start - a.end <= 2 * context) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (before, after) = (context.min(first.0.start), context.min(old.len() - last.0.end));
        let mut hunk = Hunk {
            old: first.0.start - before..last.0.end + after,
            new: first.1.start - before..last.1.end + after,
            lines: Vec::new(),
        };
        let mut next = hunk.old.start;
        for (removed, added) in group {
            hunk.lines.extend((next..removed.start).map(Line::Kept));
            hunk.lines.extend(removed.clone().map(Line::Removed));
            hunk.lines.extend(added.clone().map(Line::Added));
            next = removed.end;
        }
        hunk.lines.extend((next..hunk.old.end).map(Line::Kept));
        hunks.push(hunk);
    }
    hunks
}

/// As `diff -U1` prints it.
pub fn unified(old: &str, new: &str, path: &str) -> String {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let place = |lines: Range<usize>| match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    };
    let mut text = format!("--- {path}\n+++ {path}\n");
    for hunk in hunks(&old, &new, 1) {
        text += &format!("@@ -{} +{} @@\n", place(hunk.old), place(hunk.new));
        for line in hunk.lines {
            text += &match line {
                Line::Kept(at) => format!(" {}", old[at]),
                Line::Removed(at) => format!("-{}", old[at]),
                Line::Added(at) => format!("+{}", new[at]),
            };
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::unified;

    #[test]
    fn near_changes_share_a_hunk_and_far_ones_do_not() {
        assert_eq!(
            unified("a\nb\nc\nd\ne\nf\ng\nh", "A\nb\nc\ne\nf\ng\nH", "x"),
            "--- x\n+++ x\n@@ -1,5 +1,4 @@\n-a\n+A\n b\n c\n-d\n e\n@@ -7,2 +6,2 @@\n g\n\
             -h\n\\ No newline at end of file\n+H\n\\ No newline at end of file\n"
        );
        assert_eq!(unified("", "a\n", "x"), "--- x\n+++ x\n@@ -0,0 +1 @@\n+a\n");
    }
}
