//! Reads the values of a `modpacker.toml`, and reports every fault in them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use modpacker_core::{CodePage, Registry, Source, code_page, shown};
use modpacker_format::ModPath;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::globs::Globs;
use super::model::{Level, NamedGame, Setting};
use crate::junk::never_shipped;
use crate::rules::{self, BAD_CONFIG};
use crate::{Finding, Place};

pub(super) const LEVELS: [(&str, Level); 3] =
    [("allow", Level::Allow), ("warn", Level::Warn), ("deny", Level::Deny)];
/// In the order of Steam's numbers.
pub(super) const VISIBILITIES: [&str; 4] = ["public", "friends", "private", "unlisted"];

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// The finding for a `word` that is none of the `known` ones.
pub(super) fn unknown(noun: &str, word: &str, at: Place, known: &[&str]) -> Finding {
    BAD_CONFIG
        .at(at, format!("unknown {noun} `{}`", shown(word)))
        .suggest_among(word, known.iter().copied())
}

pub(super) struct Reader<'a> {
    pub games: &'a Registry,
    /// The folder that the file stands in, and its path in findings.
    pub folder: &'a Path,
    pub path: &'a str,
    pub source: &'a Source,
    pub findings: &'a mut Vec<Finding>,
}

impl Reader<'_> {
    pub(super) fn not_toml(&mut self, error: &toml::de::Error) {
        let at = self.place(error.span().unwrap_or_default());
        let line = &self.source.text[self.source.line(at.line)];
        let finding = BAD_CONFIG.at(at, format!("this is not valid TOML: {}", error.message()));
        self.findings.push(if line.contains(['“', '”', '‘', '’']) {
            finding.help("the line has curly quotes, as word processors write them: use plain `\"`")
        } else if line.contains('\\') {
            finding.help("a backslash starts an escape between double quotes: write paths with `/`")
        } else if self.source.text.starts_with("{\\rtf") {
            finding.help("this is a rich-text document: save it as plain text")
        } else {
            finding
        });
    }

    pub(super) fn place(&self, span: Range<usize>) -> Place {
        Place::within(self.path, self.source, span)
    }

    fn expected<T>(&mut self, what: &str, value: &Value) -> Option<T> {
        let found = shown(self.source.text[value.span()].lines().next().unwrap_or_default());
        self.findings.push(
            BAD_CONFIG
                .at(self.place(value.span()), format!("expected {what}, and found `{found}`")),
        );
        None
    }

    pub(super) fn unknown(&mut self, noun: &str, word: &str, at: Place, known: &[&str]) {
        self.findings.push(unknown(noun, word, at, known));
    }

    pub(super) fn table<'t, 'i>(&mut self, value: &'t Value<'i>) -> Option<&'t DeTable<'i>> {
        value
            .get_ref()
            .as_table()
            .or_else(|| self.expected("a table of `key = value` lines", value))
    }

    pub(super) fn entries<T>(
        &mut self,
        value: &Value,
        read: impl Fn(&mut Self, &Value) -> Option<T>,
    ) -> Vec<(Setting<String>, T)> {
        let entries = self.table(value).into_iter().flatten();
        let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
            Some((
                Setting { value: key.get_ref().to_string(), at: self.place(key.span()) },
                read(self, value)?,
            ))
        };
        entries.filter_map(entry).collect()
    }

    pub(super) fn text(&mut self, value: &Value) -> Option<Setting<String>> {
        let text = value.get_ref().as_str().or_else(|| self.expected("text in quotes", value))?;
        Some(Setting { value: text.into(), at: self.place(value.span()) })
    }

    /// Text, or a number as it was typed: `1.10` stays `1.10`.
    pub(super) fn version(&mut self, value: &Value) -> Option<Setting<String>> {
        if value.get_ref().is_integer() || value.get_ref().is_float() {
            return Some(Setting {
                value: self.source.text[value.span()].into(),
                at: self.place(value.span()),
            });
        }
        self.text(value)
    }

    pub(super) fn list<'t, 'i>(
        &mut self,
        value: &'t Value<'i>,
    ) -> impl Iterator<Item = &'t Value<'i>> + use<'t, 'i> {
        value
            .get_ref()
            .as_array()
            .or_else(|| self.expected("a list in `[…]`", value))
            .into_iter()
            .flatten()
    }

    pub(super) fn texts(&mut self, value: &Value) -> Vec<Setting<String>> {
        self.list(value).filter_map(|item| self.text(item)).collect()
    }

    pub(super) fn ids(&mut self, value: &Value) -> Vec<String> {
        self.list(value).filter_map(|id| Some(self.version(id)?.value)).collect()
    }

    pub(super) fn encoding(&mut self, value: &Value) -> Option<CodePage> {
        let label = self.text(value)?;
        let page = code_page(&label.value);
        if page.is_none() {
            let common = [
                "windows-1250",
                "windows-1251",
                "windows-1252",
                "koi8-r",
                "shift_jis",
                "gbk",
                "big5",
                "euc-kr",
            ];
            let finding = BAD_CONFIG.at(
                label.at,
                format!("`{}` is not a code page that modpacker knows", shown(&label.value)),
            );
            self.findings.push(finding.help(format!(
                "the usual ones are {}; Unicode needs no setting",
                common.join(", ")
            )));
        }
        page
    }

    /// Without the faulty ones.
    pub(super) fn globs(&mut self, value: &Value) -> Vec<Setting<String>> {
        let mut patterns = Vec::new();
        for pattern in self.texts(value) {
            let Setting { value, at } = &pattern;
            if value.starts_with('!') {
                self.findings.push(
                    BAD_CONFIG
                        .at(at.clone(), "a pattern cannot be negated with `!`")
                        .help("narrow the other patterns instead"),
                );
            } else if let Err(error) = Globs::parse(value) {
                self.findings.push(
                    BAD_CONFIG
                        .at(at.clone(), format!("this pattern cannot be read: {}", error.kind())),
                );
            } else {
                patterns.push(pattern);
            }
        }
        patterns
    }

    fn choice(&mut self, value: &Value, noun: &str, choices: &[&str]) -> Option<usize> {
        let word = self.text(value)?;
        let found = choices.iter().position(|choice| *choice == word.value);
        if found.is_none() {
            self.unknown(noun, &word.value, word.at, choices);
        }
        found
    }

    pub(super) fn game(&mut self, value: &Value) -> Option<Setting<NamedGame>> {
        let Setting { value: word, at } = self.text(value)?;
        let game = match NamedGame::parse(&word, self.games) {
            Some(NamedGame::Path(_)) => NamedGame::Path(self.path(value)?.value),
            Some(known) => known,
            None => {
                let finding = unknown("game", &word, at, &self.games.names());
                self.findings
                    .push(finding.help("for a game of your own, give the path of its game file"));
                return None;
            }
        };
        Some(Setting { value: game, at })
    }

    pub(super) fn path(&mut self, value: &Value) -> Option<Setting<PathBuf>> {
        let Setting { value, at } = self.text(value)?;
        Some(Setting { value: self.folder.join(value.replace('\\', "/")), at })
    }

    pub(super) fn paths(&mut self, value: &Value) -> Vec<Setting<PathBuf>> {
        self.list(value).filter_map(|item| self.path(item)).collect()
    }

    pub(super) fn inside_the_mod(&mut self, value: &Value) -> Option<String> {
        let Setting { value: written, at } = self.text(value)?;
        let names: Vec<_> =
            written.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
        let path = names.join("/");
        let fault = if written.starts_with(['/', '\\']) || names.contains(&"..") {
            Some("it must be relative to the mod's root, and stay inside the mod".into())
        } else if let Some(reason) = names.iter().find_map(|name| never_shipped(name, true)) {
            Some(format!("that is never shipped, because {reason}"))
        } else {
            ModPath::new(&path).err().filter(|_| !path.is_empty()).map(|fault| fault.to_string())
        };
        let Some(fault) = fault else { return Some(path) };
        self.findings
            .push(BAD_CONFIG.at(at, format!("`to` cannot be `{}`: {fault}", shown(&written))));
        None
    }

    pub(super) fn rules(&mut self, value: &Value) -> Vec<(&'static str, Level)> {
        let levels = self.entries(value, |this, level| {
            this.choice(level, "level", &LEVELS.map(|(name, _)| name))
        });
        let mut rules = Vec::new();
        for (name, level) in levels {
            let level = LEVELS[level].1;
            match rules::every(self.games)
                .map(|(rule, _)| rule)
                .find(|rule| rule.name == name.value)
            {
                Some(rule) if rules::is_always_an_error(rule) && level != Level::Deny => {
                    let finding =
                        BAD_CONFIG.at(name.at, format!("`{}` is always an error", rule.name));
                    self.findings
                        .push(finding.help("a complete release cannot be built with this error"));
                }
                Some(rule) => rules.push((rule.name, level)),
                None => {
                    let names: Vec<_> =
                        rules::every(self.games).map(|(rule, _)| rule.name).collect();
                    self.unknown("rule", &name.value, name.at, &names);
                }
            }
        }
        rules
    }

    pub(super) fn visibility(&mut self, value: &Value) -> Option<usize> {
        let number = whole_number(value).filter(|number| *number < VISIBILITIES.len() as u64);
        number
            .map(|number| number as usize)
            .or_else(|| self.choice(value, "visibility", &VISIBILITIES))
    }

    pub(super) fn steam_id(&mut self, value: &Value) -> Option<Setting<u64>> {
        let id = whole_number(value)
            .or_else(|| self.expected("the number from Steam's address", value))?;
        Some(Setting { value: id, at: self.place(value.span()) })
    }
}

/// Written bare, or in quotes.
fn whole_number(value: &Value) -> Option<u64> {
    match value.get_ref() {
        DeValue::Integer(number) => u64::from_str_radix(number.as_str(), number.radix()).ok(),
        other => other.as_str()?.parse().ok(),
    }
}
