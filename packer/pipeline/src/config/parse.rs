//! Reads one `modpacker.toml`, and reports every fault in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use modpacker_format::ModPath;
use modpacker_games::{CodePage, GAMES, MAX_TEXT, Source, code_page, shown};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Config, FILE_NAME, Globs, Include, LEVELS, Level, Setting, VISIBILITIES, Workshop};
use crate::listing::in_any_case;
use crate::rules::{self, BAD_CONFIG};
use crate::scan::never_shipped;
use crate::{Finding, Place};

const KEYS: [&str; 12] = [
    "name", "version", "game", "encoding", "members", "exclude", "depends", "include", "files",
    "known", "rules", "workshop",
];
const INCLUDE_KEYS: [&str; 3] = ["from", "to", "only"];
const WORKSHOP_KEYS: [&str; 5] = ["app_id", "item_id", "title", "description", "visibility"];

type Value<'a> = Spanned<DeValue<'a>>;

/// The config in `folder`, which findings reach by `prefix`. Without the file, the defaults.
pub(super) fn read(folder: &Path, prefix: &str, findings: &mut Vec<Finding>) -> Config {
    let Some(file) = find(folder) else { return Config::default() };
    let path = format!("{prefix}{}", file.file_name().unwrap_or_default().to_string_lossy());
    let bytes = match file.metadata().map(|metadata| metadata.len()) {
        Ok(size) if size > MAX_TEXT => Err(std::io::Error::other("it is far too large")),
        _ => std::fs::read(&file),
    };
    match bytes {
        Ok(bytes) => {
            let source = Source::decode(with_plain_blanks(&Source::decode(&bytes).text).as_bytes());
            Parser { folder, path: &path, source: &source, findings }.config()
        }
        Err(error) => {
            findings
                .push(BAD_CONFIG.at(Place::file(&path), format!("cannot read `{path}`: {error}")));
            Config::default()
        }
    }
}

pub(crate) fn find(folder: &Path) -> Option<PathBuf> {
    // A folder above the mod may be one that cannot be listed.
    Some(folder.join(FILE_NAME))
        .filter(|file| file.is_file())
        .or_else(|| in_any_case(folder, FILE_NAME))
}

/// TOML allows no non-breaking space outside a string, and text from a web page is full of them.
fn with_plain_blanks(text: &str) -> String {
    let mut quote = None;
    let plain = |c: char| {
        match (quote, c) {
            (_, '\n') => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, '\u{a0}') => return ' ',
            _ => {}
        }
        c
    };
    text.chars().map(plain).collect()
}

struct Parser<'a> {
    folder: &'a Path,
    path: &'a str,
    source: &'a Source,
    findings: &'a mut Vec<Finding>,
}

impl Parser<'_> {
    fn config(&mut self) -> Config {
        let mut config = Config::default();
        let table = match DeTable::parse(&self.source.text) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                self.not_toml(&error);
                return config;
            }
        };
        for (key, value) in self.known_keys(&table, &KEYS) {
            match key {
                "name" => config.name = self.text(value),
                "version" => config.version = self.version(value),
                "game" => {
                    let names = modpacker_games::names();
                    config.game = self.choice(value, "game", &names).map(|at| GAMES[at]);
                }
                "encoding" => config.encoding = self.encoding(value),
                "members" => config.members = Some(self.texts(value)),
                "exclude" => config.exclude = self.globs(value),
                "depends" => {
                    config.depends =
                        self.texts(value).into_iter().map(|path| self.resolved(path)).collect()
                }
                "include" => config.includes = self.includes(value),
                "files" => config.files = self.entries(value, |this, kind| this.text(kind)),
                "known" => config.known = self.entries(value, |this, ids| Some(this.ids(ids))),
                "rules" => config.rules = self.rules(value).into_iter().collect(),
                _ => config.workshop = self.workshop(value),
            }
        }
        config
    }

    fn not_toml(&mut self, error: &toml::de::Error) {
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

    fn place(&self, span: Range<usize>) -> Place {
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

    fn unknown(&mut self, noun: &str, word: &str, at: Place, known: &[&str]) {
        self.findings.push(super::unknown(noun, word, at, known));
    }

    fn known_keys<'t, 'i>(
        &mut self,
        table: &'t DeTable<'i>,
        known: &[&str],
    ) -> Vec<(&'t str, &'t Value<'i>)> {
        let mut entries = Vec::new();
        for (key, value) in table {
            if known.contains(&key.get_ref().as_ref()) {
                entries.push((key.get_ref().as_ref(), value));
            } else {
                self.unknown("key", key.get_ref(), self.place(key.span()), known);
            }
        }
        entries
    }

    fn table<'t, 'i>(&mut self, value: &'t Value<'i>) -> Option<&'t DeTable<'i>> {
        value
            .get_ref()
            .as_table()
            .or_else(|| self.expected("a table of `key = value` lines", value))
    }

    fn entries<T>(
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

    fn text(&mut self, value: &Value) -> Option<Setting<String>> {
        let text = value.get_ref().as_str().or_else(|| self.expected("text in quotes", value))?;
        Some(Setting { value: text.into(), at: self.place(value.span()) })
    }

    /// Text, or a number as it was typed: `1.10` stays `1.10`.
    fn version(&mut self, value: &Value) -> Option<Setting<String>> {
        if value.get_ref().is_integer() || value.get_ref().is_float() {
            return Some(Setting {
                value: self.source.text[value.span()].into(),
                at: self.place(value.span()),
            });
        }
        self.text(value)
    }

    fn list<'t, 'i>(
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

    fn texts(&mut self, value: &Value) -> Vec<Setting<String>> {
        self.list(value).filter_map(|item| self.text(item)).collect()
    }

    fn ids(&mut self, value: &Value) -> Vec<String> {
        self.list(value).filter_map(|id| Some(self.version(id)?.value)).collect()
    }

    fn encoding(&mut self, value: &Value) -> Option<CodePage> {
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
            let finding = BAD_CONFIG
                .at(label.at, format!("`{}` is no code page that we know", shown(&label.value)));
            self.findings.push(finding.help(format!(
                "the usual ones are {}; Unicode needs no setting",
                common.join(", ")
            )));
        }
        page
    }

    /// Without the faulty ones.
    fn globs(&mut self, value: &Value) -> Vec<Setting<String>> {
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

    fn resolved(&self, path: Setting<String>) -> Setting<PathBuf> {
        Setting { value: self.folder.join(path.value.replace('\\', "/")), at: path.at }
    }

    fn includes(&mut self, value: &Value) -> Vec<Include> {
        if value.get_ref().is_table() {
            return self.include(value).into_iter().collect();
        }
        self.list(value).filter_map(|include| self.include(include)).collect()
    }

    fn include(&mut self, value: &Value) -> Option<Include> {
        let table = self.table(value)?;
        let entries = self.known_keys(table, &INCLUDE_KEYS);
        let get = |wanted| entries.iter().find(|(key, _)| *key == wanted).map(|(_, value)| *value);
        if get("from").is_none() && entries.len() == table.len() {
            self.findings.push(BAD_CONFIG.at(
                self.place(value.span()),
                "an include needs `from`, the folder or file to take",
            ));
        }
        let only = get("only").map(|only| self.globs(only)).unwrap_or_default();
        let to = get("to").map_or(Some(String::new()), |to| self.inside_the_mod(to));
        let from = self.text(get("from")?)?;
        Some(Include { from: self.resolved(from), to: to?, only })
    }

    fn inside_the_mod(&mut self, value: &Value) -> Option<String> {
        let Setting { value: written, at } = self.text(value)?;
        let names: Vec<_> =
            written.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
        let path = names.join("/");
        let fault = if written.starts_with(['/', '\\']) || names.contains(&"..") {
            Some("it must lead from the mod's root, and stay inside the mod".into())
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

    fn rules(&mut self, value: &Value) -> Vec<(&'static str, Level)> {
        let levels = self.entries(value, |this, level| {
            this.choice(level, "level", &LEVELS.map(|(name, _)| name))
        });
        let mut rules = Vec::new();
        for (name, level) in levels {
            let level = LEVELS[level].1;
            match rules::every().map(|(rule, _)| rule).find(|rule| rule.name == name.value) {
                Some(rule) if rules::is_firm(rule) && level != Level::Deny => {
                    let finding =
                        BAD_CONFIG.at(name.at, format!("`{}` is always an error", rule.name));
                    self.findings
                        .push(finding.help("no whole release can be made with such a fault"));
                }
                Some(rule) => rules.push((rule.name, level)),
                None => {
                    let names: Vec<_> = rules::every().map(|(rule, _)| rule.name).collect();
                    self.unknown("rule", &name.value, name.at, &names);
                }
            }
        }
        rules
    }

    fn workshop(&mut self, value: &Value) -> Option<Workshop> {
        let mut workshop = Workshop::default();
        let table = self.table(value)?;
        for (key, value) in self.known_keys(table, &WORKSHOP_KEYS) {
            match key {
                "app_id" => workshop.app_id = self.steam_id(value),
                "item_id" => workshop.item_id = self.steam_id(value),
                "title" => workshop.title = self.text(value),
                "description" => workshop.description = self.text(value),
                _ => {
                    let number = whole_number(value)
                        .map(|number| number as usize)
                        .filter(|n| *n < VISIBILITIES.len());
                    workshop.visibility =
                        number.or_else(|| self.choice(value, "visibility", &VISIBILITIES));
                }
            }
        }
        Some(workshop)
    }

    fn steam_id(&mut self, value: &Value) -> Option<Setting<u64>> {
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
