//! The shortest `modpacker play` command that repeats what a playtest met.

use modpacker_core::Finding;
use modpacker_core::schema::Severity;

use super::{Beat, BeatKind, Machine, Setup, Story};
use crate::flow::rules::{ENDLESS_RUN, RUN_FAULT, RUN_REMARK};

/// Shortening tries one run for each part of the command, up to this many.
const MAX_TRIES: usize = 80;

#[derive(Clone)]
pub(super) struct Replay {
    pub start: String,
    pub setup: Setup,
    pub answers: Vec<String>,
}

impl Replay {
    /// What was made up counts for most, since a finding that needs none of it is certain.
    pub(super) fn length(&self) -> (usize, usize) {
        // To start at a label is to make up that the lines above it have changed nothing.
        let at_label = usize::from(self.start.contains('@'));
        (self.setup.values.len() + self.setup.gifts.len() + at_label, self.answers.len())
    }

    /// The beat like `wanted` that it comes to, and whether any value was drawn on the way.
    fn repeat(&self, wanted: &Beat, story: &Story) -> Option<(Beat, bool)> {
        let mut machine = Machine::new(story, &self.start, &self.setup).ok()?;
        let (mut answers, mut is_assumed) = (self.answers.iter(), false);
        loop {
            for beat in machine.run().0 {
                is_assumed |= beat.kind == BeatKind::Assumed;
                if beat.is_trouble
                    && beat.kind == wanted.kind
                    && (beat.at == wanted.at || beat.kind == BeatKind::Limit)
                {
                    return Some((beat, is_assumed));
                }
            }
            machine.answer(answers.next()?).ok()?;
        }
    }

    /// Without one of its parts, counted from the last answer back to the seed.
    fn without(&self, part: usize) -> Option<Self> {
        let mut shorter = self.clone();
        let (answers, gifts, values) =
            (self.answers.len(), self.setup.gifts.len(), self.setup.values.len());
        match part {
            _ if part < answers => drop(shorter.answers.remove(answers - 1 - part)),
            _ if part < answers + gifts => drop(shorter.setup.gifts.remove(part - answers)),
            _ if part < answers + gifts + values => {
                drop(shorter.setup.values.remove(part - answers - gifts))
            }
            _ if part == answers + gifts + values && self.setup.seed != 0 => shorter.setup.seed = 0,
            _ => return None,
        }
        Some(shorter)
    }

    /// `None` if it does not repeat `met`, as where a long run does end after all.
    pub(super) fn finding(mut self, met: &Beat, story: &Story) -> Option<Finding> {
        let (mut found, mut part) = (self.repeat(met, story)?, 0);
        // A run that never ends takes long each time.
        for _ in 0..if met.kind == BeatKind::Limit { MAX_TRIES / 10 } else { MAX_TRIES } {
            let Some(shorter) = self.without(part) else { break };
            match shorter.repeat(met, story).filter(|(_, is_assumed)| !is_assumed || found.1) {
                Some(again) => (self, found) = (shorter, again),
                None => part += 1,
            }
        }
        let (beat, is_assumed) = found;
        let rule = match beat.kind {
            BeatKind::Fault => &RUN_FAULT,
            BeatKind::Limit => &ENDLESS_RUN,
            _ => &RUN_REMARK,
        };
        let finding =
            rule.at(beat.at, beat.text).help(format!("to repeat it: `{}`", self.command()));
        if !is_assumed && self.length().0 == 0 {
            return Some(finding);
        }
        let severity =
            if rule.severity == Severity::Error { Severity::Warning } else { Severity::Note };
        Some(finding.severity(severity).help("this depends on values that the playtest made up"))
    }

    fn command(&self) -> String {
        let mut words = vec!["modpacker play".into(), quoted(&self.start)];
        if !self.answers.is_empty() {
            words.push(format!("--choose {}", quoted(&self.answers.join(","))));
        }
        if self.setup.seed != 0 {
            words.push(format!("--seed {}", self.setup.seed));
        }
        words.extend(
            self.setup
                .values
                .iter()
                .map(|(name, value)| format!("--set {}", quoted(&format!("{name}={value}")))),
        );
        words.extend(self.setup.gifts.iter().map(|gift| format!("--give {}", quoted(gift))));
        words.join(" ")
    }
}

/// As one word for a POSIX shell. PowerShell reads it the same, unless it holds a `'`.
fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.,=".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
