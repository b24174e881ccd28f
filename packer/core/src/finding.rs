//! A fault in a mod is a value, never an `Err`: reading goes on after it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{FileId, Name, Span, nearest, one_of, plural, shown};
use crate::intern;
use crate::schema::{Schema, Severity};

/// A kind of fault. Declare rules with [`declare_rules!`](crate::declare_rules).
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    pub name: &'static str,
    /// The one that a finding starts with.
    pub severity: Severity,
    /// Each that its findings can have, the usual one first. A game's settings may give others.
    pub severities: &'static [Severity],
    /// What is wrong, why it matters and how to fix it.
    pub doc: &'static str,
    /// What to do, for a finding that has no help of its own.
    pub advice: &'static str,
    /// A game file states it.
    pub is_users: bool,
}

impl Rule {
    /// One that a game file states. It is stored once, however often that file is loaded.
    pub fn of_user(name: &str, severity: Severity, doc: &str) -> &'static Self {
        static KNOWN: Mutex<BTreeMap<(&str, Severity, &str), &Rule>> = Mutex::new(BTreeMap::new());
        let (name, doc) = (intern::name(name), intern::name(doc));

        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || {
            let severities = Box::leak(Box::new([severity]));
            &*Box::leak(Box::new(Self {
                name,
                severity,
                severities,
                doc,
                advice: "",
                is_users: true,
            }))
        };
        known.entry((name, severity, doc)).or_insert_with(new)
    }

    /// Each severity that its findings can have in a game, the usual one first.
    pub fn severities_in<'a>(&self, schema: &'a Schema) -> &'a [Severity] {
        schema.settings.severities.get(self.name).map_or(self.severities, Vec::as_slice)
    }

    /// What is wrong, and then why it matters and how to fix it.
    pub fn explanation(&self) -> (&'static str, String) {
        let mut lines = self.doc.lines().map(str::trim);
        (lines.next().unwrap_or_default(), lines.collect::<Vec<_>>().join(" "))
    }

    pub fn at<At>(&'static self, at: At, message: impl Into<String>) -> Finding<At> {
        Finding {
            rule: self,
            severity: self.severity,
            at,
            message: message.into(),
            related: Vec::new(),
            help: Vec::new(),
            option_help: None,
            fix: None,
            lacks: None,
            about: None,
            once_for: None,
            repeats: Vec::new(),
            meant: None,
            unlisted: None,
            is_probably_the_games: false,
            hint: None,
            cascade: None,
        }
    }
}

/// Declares rules and an `ALL` that lists them. The doc comments become the manual and `explain`:
/// a first line that says what is wrong, then why it matters and how to fix it. A text after the
/// name is the rule's [`advice`](Rule::advice). `Error | Warning` gives its [`severities`](Rule::severities).
#[macro_export]
macro_rules! declare_rules {
    ($vis:vis, $($(#[doc = $doc:literal])+ $ident:ident = $severity:ident $(| $other:ident)* $name:literal $(, $advice:literal)?;)*) => {
        $(
            $(#[doc = $doc])+
            $vis static $ident: $crate::Rule = $crate::Rule {
                name: $name,
                severity: $crate::schema::Severity::$severity,
                severities: &[$crate::schema::Severity::$severity $(, $crate::schema::Severity::$other)*],
                doc: concat!($($doc, "\n"),+),
                advice: concat!("" $(, $advice)?),
                is_users: false,
            };
        )*
        $vis static ALL: &[&$crate::Rule] = &[$(&$ident),*];
    };
}

/// One fault. `At` is a [`Span`] until the pipeline turns it into a path, a line and a column.
#[derive(Clone, Debug)]
pub struct Finding<At = Span> {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub at: At,
    pub message: String,
    /// Other places that bear on it, each with a few words.
    pub related: Vec<(At, String)>,
    /// How to fix it.
    pub help: Vec<String>,
    /// Help that names a command or an option, and so is shown only on the command line.
    pub option_help: Option<String>,
    pub fix: Option<Box<Fix<At>>>,
    /// For a missing file, its path.
    pub lacks: Option<Box<str>>,
    /// For a fault in a file that is reported where the file is used, that file.
    pub about: Option<FileId>,
    /// For a fault that is reported once, wherever it first stands, the name that it is about.
    pub once_for: Option<Box<str>>,
    /// The other places of such a fault. They are dropped unless the index is kept.
    pub repeats: Vec<At>,
    /// What "did you mean" suggests.
    pub meant: Option<Box<str>>,
    /// The kind and the id that would settle it under `[known]`.
    pub unlisted: Option<Box<(String, String)>>,
    /// Nothing suggests that the `unlisted` id is a mistake, so `--write-known` lists it.
    pub is_probably_the_games: bool,
    pub hint: Option<Box<CascadeHint>>,
    pub cascade: Option<Cascade>,
}

/// Findings with the same number come of one mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Cascade {
    Causes(u32),
    Follows(u32),
}

/// What ties a finding to others that come of the same mistake.
#[derive(Clone, Debug)]
pub enum CascadeHint {
    /// Its line may have been the first of a record of one of these kinds, which is then lost.
    LostRecord(Vec<&'static str>),
    /// A name is not found. `meant` is a definition with a near name that nothing else uses.
    UnknownName {
        kind: &'static str,
        name: Name,
        meant: Option<Span>,
    },
    /// It would not stand if some other line named this.
    UnusedName(Name),
    /// The same for a line of its own record.
    UnusedInRecord(Name),
    /// It would not stand if some line set this.
    Unset(Name),
    /// The record with this id names no file where it needs one.
    LacksFile(Name),
    UnusedFile(FileId),
    /// A text file that the game never reads.
    UnreadFile(FileId),
    /// A brace lacks the one that closes it.
    Unclosed,
    /// A brace lacks the one that opens it.
    Unopened,
    /// It is about how far its line is indented, whatever the line says.
    Indented,
}

/// A fix that is certain, so that a program may apply it.
#[derive(Clone, Debug)]
pub struct Fix<At = Span> {
    pub at: At,
    pub text: String,
}

impl<At> Finding<At> {
    #[must_use]
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        // Most findings have one line of help, and there may be very many of them.
        self.help.reserve_exact(1);
        self.help.push(help.into());
        self
    }

    #[must_use]
    pub fn option_help(self, help: impl Into<String>) -> Self {
        Self { option_help: Some(help.into()), ..self }
    }

    /// Each line of help, for someone who can run a command.
    pub fn all_help(&self) -> impl Iterator<Item = &str> {
        self.help.iter().map(String::as_str).chain(self.option_help.as_deref())
    }

    /// Adds "did you mean", if there is something to suggest.
    #[must_use]
    pub fn suggest(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(nearest) => Self { meant: Some(nearest.into()), ..self }
                .help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// Says how to tell modpacker that the game has `id`, after the words of `condition`.
    #[must_use]
    pub fn unless_listed(self, condition: &str, kind: &str, id: &str) -> Self {
        let entry = format!("`{kind} = [{:?}]`", shown(id));
        Self { unlisted: Some(Box::new((kind.into(), id.into()))), ..self }
            .help(format!("{condition} add {entry} under `[known]` in modpacker.toml"))
    }

    /// The same for an id that our lists of the base game may well lack. Call it after
    /// [`suggest`](Self::suggest), since a likely typo is never listed by `--write-known`.
    #[must_use]
    pub fn unless_known(self, condition: &str, kind: &str, id: &str) -> Self {
        let finding = self.unless_listed(condition, kind, id);
        if finding.meant.is_some() {
            return finding;
        }
        Self { is_probably_the_games: true, ..finding }
    }

    /// Suggests the one of `choices` that is nearest to `word`, or else lists them if they are few.
    #[must_use]
    pub fn suggest_among<'a>(
        self,
        word: &str,
        choices: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Self {
        const FEW: usize = 30;
        let choices = choices.into_iter();
        match nearest(word, choices.clone()) {
            None if choices.clone().count() <= FEW => self.help(format!("use {}", one_of(choices))),
            meant => self.suggest(meant),
        }
    }

    /// Makes this the one finding about `name`, and points to the first of the `others` that have it.
    #[must_use]
    pub fn once_for(mut self, name: &str, others: impl Iterator<Item = At>) -> Self
    where
        At: Copy,
    {
        self.once_for = Some(name.into());
        self.repeats = others.collect();
        if let Some(&next) = self.repeats.first() {
            let label = format!("used in {}", plural(self.repeats.len(), "more place"));
            self.related.push((next, label));
        }
        self
    }

    #[must_use]
    pub fn related(mut self, at: At, label: impl Into<String>) -> Self {
        self.related.push((at, label.into()));
        self
    }

    /// Replacing `at` by `text` is certain to be what the author meant. Never use it for a guess.
    #[must_use]
    pub fn fix(self, at: At, text: impl Into<String>) -> Self {
        Self { fix: Some(Box::new(Fix { at, text: text.into() })), ..self }
    }

    #[must_use]
    pub fn hint(self, hint: CascadeHint) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    #[must_use]
    pub fn may_lose_record(self, kinds: &[&'static str]) -> Self {
        self.hint(CascadeHint::LostRecord(kinds.into()))
    }

    #[must_use]
    pub fn about_unknown(self, kind: &'static str, name: &str, meant: Option<Span>) -> Self {
        self.hint(CascadeHint::UnknownName { kind, name: name.into(), meant })
    }

    #[must_use]
    pub fn unless_named(self, name: &str) -> Self {
        self.hint(CascadeHint::UnusedName(name.into()))
    }

    #[must_use]
    pub fn unless_named_in_record(self, name: &str) -> Self {
        self.hint(CascadeHint::UnusedInRecord(name.into()))
    }

    pub fn map<To>(self, mut place: impl FnMut(At) -> To) -> Finding<To> {
        Finding {
            rule: self.rule,
            severity: self.severity,
            at: place(self.at),
            message: self.message,
            related: self.related.into_iter().map(|(at, label)| (place(at), label)).collect(),
            help: self.help,
            option_help: self.option_help,
            lacks: self.lacks,
            about: self.about,
            once_for: self.once_for,
            repeats: self.repeats.into_iter().map(&mut place).collect(),
            meant: self.meant,
            unlisted: self.unlisted,
            is_probably_the_games: self.is_probably_the_games,
            cascade: self.cascade,
            hint: None,
            fix: self.fix.map(|fix| Box::new(Fix { at: place(fix.at), text: fix.text })),
        }
    }
}
