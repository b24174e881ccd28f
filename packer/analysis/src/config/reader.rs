//! Reads the values of a `modpacker.toml`, and reports every fault in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use modpacker_core::tree::{self, Kind, Node};
use modpacker_core::{
    CodePage, FileId, Findings, Hero, Piece, Registry, Source, Span, code_page, language_code,
    shown,
};
use modpacker_format::ModPath;
use modpacker_format::internal::check_range;

use super::globs::Glob;
use super::keys::CONFIG;
use super::model::{
    Config, Dependency, Include, Level, NamedGame, Setting, TranslatedRelease, VISIBILITIES,
    Workshop,
};
use crate::junk::never_shipped;
use crate::rules::{self, BAD_CONFIG};
use crate::{Finding, Place};

/// The finding for a `word` that is none of the `known` ones.
pub(crate) fn unknown(noun: &str, word: &str, at: Place, known: &[&str]) -> Finding {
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

/// A value of the wrong shape is passed over, since the table of keys has reported it.
impl Reader<'_> {
    pub(super) fn read(&mut self) -> Config {
        let mut findings = Findings::default();
        let config = match tree::toml(Piece::new(FileId(0), &self.source.text)).into_result() {
            Ok(root) => {
                CONFIG.check(&root, &BAD_CONFIG, &mut findings);
                self.config(&root)
            }
            Err(finding) => {
                findings.push(modpacker_core::Finding { rule: &BAD_CONFIG, ..*finding });
                Config::default()
            }
        };

        for finding in findings.into_sorted() {
            self.findings.push(finding.map(|span| self.place(span)));
        }
        config
    }

    fn config(&mut self, root: &Node) -> Config {
        let includes = root.get("include").map_or(&[][..], Node::one_or_many);
        let known = self.entries(root.get("known"), |list| Some(self.ids(Some(list))));
        let heroes = root.get("heroes").and_then(Node::members).unwrap_or_default().iter();
        let heroes = heroes.map(|hero| (hero.name.to_string(), self.hero(&hero.value))).collect();
        let (rules, other_rules) = self.rules(root);
        Config {
            game: self.game(root),
            game_title: self.game_title(root),
            game_version: self.range(root.get("game_version")),
            load_after: self.texts(root.get("load_after")).into_iter().map(|it| it.value).collect(),
            name: self.text(root.get("name")),
            version: root.get("version").and_then(|version| self.as_typed(version)),
            encoding: self.encoding(root),
            members: root.get("members").map(|members| self.texts(Some(members))),
            exclude: self.globs(root.get("exclude")),
            executable: self.globs(root.get("executable")),
            depends: items(root.get("depends")).filter_map(|it| self.dependency(it)).collect(),
            includes: includes.iter().filter_map(|include| self.include(include)).collect(),
            files: self.entries(root.get("files"), |kind| self.text(Some(kind))),
            known,
            rules,
            other_rules,
            heroes,
            workshop: root.get("workshop").map(|workshop| self.workshop(workshop)),
            languages: self.languages(root),
            origins: Vec::new(),
        }
    }

    /// With its quotes.
    fn place(&self, span: Span) -> Place {
        let (text, mut range) = (&self.source.text, span.range().unwrap_or_default());
        let is_quoted =
            |quote| text[..range.start].ends_with(quote) && text[range.end..].starts_with(quote);
        if is_quoted('"') || is_quoted('\'') {
            range = range.start - 1..range.end + 1;
        }
        Place::within(self.path, self.source, range)
    }

    fn text(&self, node: Option<&Node>) -> Option<Setting<String>> {
        Some(Setting { value: node?.as_str()?.into(), at: self.place(node?.span) })
    }

    fn texts(&self, list: Option<&Node>) -> Vec<Setting<String>> {
        items(list).filter_map(|item| self.text(Some(item))).collect()
    }

    /// Text, or a number as it was typed: `1.10` stays `1.10`.
    fn as_typed(&self, node: &Node) -> Option<Setting<String>> {
        let Kind::Number(_) = node.kind else { return self.text(Some(node)) };
        Some(Setting {
            value: self.source.text[node.span.range()?].into(),
            at: self.place(node.span),
        })
    }

    fn ids(&self, list: Option<&Node>) -> Vec<String> {
        items(list).filter_map(|id| Some(self.as_typed(id)?.value)).collect()
    }

    fn entries<T>(
        &self,
        map: Option<&Node>,
        read: impl Fn(&Node) -> Option<T>,
    ) -> Vec<(Setting<String>, T)> {
        let members = map.and_then(Node::members).unwrap_or_default().iter();
        let entry = |it: &tree::Member| {
            Some((Setting { value: it.name.to_string(), at: self.place(it.at) }, read(&it.value)?))
        };
        members.filter_map(entry).collect()
    }

    fn path(&self, Setting { value, at }: Setting<String>) -> Setting<PathBuf> {
        Setting { value: self.folder.join(value.replace('\\', "/")), at }
    }

    fn encoding(&mut self, root: &Node) -> Option<CodePage> {
        const USUAL: &str =
            "windows-1250, windows-1251, windows-1252, koi8-r, shift_jis, gbk, big5, euc-kr";
        let Setting { value: label, at } = self.text(root.get("encoding"))?;
        let page = code_page(&label);
        if page.is_none() {
            let finding = BAD_CONFIG
                .at(at, format!("`{}` is not a code page that modpacker knows", shown(&label)));
            self.findings.push(
                finding.help(format!("the usual ones are {USUAL}; Unicode needs no setting")),
            );
        }
        page
    }

    /// Without the faulty ones.
    fn globs(&mut self, list: Option<&Node>) -> Vec<Setting<String>> {
        let mut patterns = Vec::new();
        for pattern in self.texts(list) {
            if pattern.value.starts_with('!') {
                let finding = BAD_CONFIG.at(pattern.at, "a pattern cannot be negated with `!`");
                self.findings.push(finding.help("narrow the other patterns instead"));
            } else if let Err(error) = Glob::parse(&pattern.value) {
                let message = format!("this pattern cannot be read: {}", pattern_fault(error));
                self.findings.push(BAD_CONFIG.at(pattern.at, message));
            } else {
                patterns.push(pattern);
            }
        }
        patterns
    }

    fn game(&self, root: &Node) -> Option<Setting<NamedGame>> {
        let word = self.text(root.get("game"))?;
        match NamedGame::parse(&word.value, self.games)? {
            NamedGame::Path(_) => {
                let Setting { value, at } = self.path(word);
                Some(Setting { value: NamedGame::Path(value), at })
            }
            value => Some(Setting { value, at: word.at }),
        }
    }

    fn game_title(&self, root: &Node) -> Option<Setting<String>> {
        let is_title = |word: &str| !word.contains(['/', '\\']) && self.games.get(word).is_none();
        self.text(root.get("game")).filter(|word| is_title(&word.value))
    }

    fn range(&mut self, node: Option<&Node>) -> Option<Setting<String>> {
        let range = self.text(node)?;
        let Err(why) = check_range(&range.value) else { return Some(range) };

        let finding = BAD_CONFIG.at(range.at, format!("this is not a range of versions: {why}"));
        self.findings.push(finding.help("write one such as `1.2`, `>=1.2, <2` or `=1.2.3`"));
        None
    }

    fn dependency(&mut self, node: &Node) -> Option<Dependency> {
        let path = self.text(Some(node)).or_else(|| self.text(node.get("path")));
        let name = self.text(node.get("name"));
        let Some(at) = path.as_ref().or(name.as_ref()).map(|it| it.at.clone()) else {
            // Any other key has its finding.
            if node.members()?.iter().all(|it| it.name == "version" || it.name == "optional") {
                let message = "this dependency needs `name` or `path`";
                self.findings.push(BAD_CONFIG.at(self.place(node.head()), message));
            }
            return None;
        };

        Some(Dependency {
            at,
            path: path.map(|path| self.path(path).value),
            name: name.map(|name| name.value),
            version: self.range(node.get("version")).map(|range| range.value),
            optional: node.get("optional").is_some_and(|it| it.text() == Some("true")),
        })
    }

    fn include(&mut self, node: &Node) -> Option<Include> {
        let only = self.globs(node.get("only"));
        let to = match node.get("to") {
            Some(to) => self.inside_the_mod(to)?,
            None => String::new(),
        };
        Some(Include { from: self.path(self.text(node.get("from"))?), to, only })
    }

    fn inside_the_mod(&mut self, node: &Node) -> Option<String> {
        let Setting { value: written, at } = self.text(Some(node))?;
        let names: Vec<_> =
            written.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
        let path = names.join("/");
        let fault = if written.starts_with(['/', '\\']) || names.contains(&"..") {
            Some("it must be relative to the mod's root, and stay inside the mod".into())
        } else if let Some(reason) = names.iter().find_map(|name| never_shipped(name, true)) {
            Some(format!("that is never shipped, because {reason}"))
        } else if path.is_empty() {
            None
        } else {
            ModPath::new(&path).err().map(|fault| fault.to_string())
        };
        let Some(fault) = fault else { return Some(path) };
        self.findings
            .push(BAD_CONFIG.at(at, format!("`to` cannot be `{}`: {fault}", shown(&written))));
        None
    }

    fn rules(&mut self, root: &Node) -> (BTreeMap<&'static str, Level>, Vec<Setting<String>>) {
        let level = |node: &Node| Level::WORDS.iter().position(|word| Some(*word) == node.as_str());
        let (mut levels, mut others) = (BTreeMap::new(), Vec::new());
        for (name, level) in self.entries(root.get("rules"), |node| Some(Level::ALL[level(node)?]))
        {
            let mut built_in = rules::every(self.games).map(|(rule, _)| rule);
            match built_in.find(|rule| rule.name == name.value) {
                Some(rule) if rules::is_always_an_error(rule) && level != Level::Deny => {
                    let finding =
                        BAD_CONFIG.at(name.at, format!("`{}` is always an error", rule.name));
                    self.findings
                        .push(finding.help("a complete release cannot be built with this error"));
                }
                Some(rule) => {
                    levels.insert(rule.name, level);
                }
                None => {
                    levels.insert(modpacker_core::intern::name(&name.value), level);
                    others.push(name);
                }
            }
        }
        (levels, others)
    }

    fn hero(&mut self, node: &Node) -> Hero {
        let number = |key| Some((key, node.get(key)?.text()?.to_string()));
        let mut things = Vec::from_iter(number("gold"));
        for kind in ["items", "tokens", "spells", "trophies"] {
            things.extend(self.ids(node.get(kind)).into_iter().map(|id| (kind, id)));
        }

        let stats = ["level", "class"].into_iter().filter_map(number).collect();
        let mut hero = Hero { stats, things, values: Vec::new() };
        self.hero_values(node.get("set"), "", &mut hero.values);
        hero
    }

    /// TOML takes the name `num.hostLevel` for two keys.
    fn hero_values(&mut self, map: Option<&Node>, start: &str, values: &mut Vec<(String, String)>) {
        for member in map.and_then(Node::members).unwrap_or_default() {
            let name = format!("{start}{}", member.name);
            if member.value.members().is_some() {
                self.hero_values(Some(&member.value), &format!("{name}."), values);
            } else if let Some(value) = self.as_typed(&member.value) {
                values.push((name, value.value));
            } else {
                let message = format!("`{}` takes text in quotes, or a number", shown(&name));
                self.findings.push(BAD_CONFIG.at(self.place(member.at), message));
            }
        }
    }

    fn workshop(&mut self, node: &Node) -> Workshop {
        Workshop {
            app_id: self.steam_id(node, "app_id"),
            item_id: self.steam_id(node, "item_id"),
            title: self.text(node.get("title")),
            description: self.text(node.get("description")),
            visibility: self.visibility(node),
        }
    }

    fn languages(&mut self, root: &Node) -> BTreeMap<String, TranslatedRelease> {
        let original = root.get("workshop").and_then(|it| it.get("item_id")?.text()?.parse().ok());
        let mut languages = BTreeMap::new();
        for tree::Member { name, at, value } in
            root.get("languages").and_then(Node::members).unwrap_or_default()
        {
            let Some(code) = language_code(name) else {
                let message = format!("`{}` is not the code of a language", shown(name));
                let finding = BAD_CONFIG.at(self.place(*at), message);
                self.findings.push(finding.help("write one such as `de` or `pt-BR`"));
                continue;
            };

            let workshop = self.workshop(value);
            if let Some(item) = workshop.item().filter(|item| Some(item.value) == original) {
                let finding =
                    BAD_CONFIG.at(item.at.clone(), "this is the item of the original release");
                self.findings
                    .push(finding.help("an upload would replace that: give each language its own"));
            }
            languages.insert(code, TranslatedRelease { encoding: self.encoding(value), workshop });
        }
        languages
    }

    fn visibility(&mut self, workshop: &Node) -> Option<usize> {
        let Setting { value: word, at } = self.as_typed(workshop.get("visibility")?)?;
        let number = word.parse().ok().filter(|number| *number < VISIBILITIES.len());
        let found = number.or_else(|| VISIBILITIES.iter().position(|known| *known == word));
        if found.is_none() {
            self.findings.push(unknown("visibility", &word, at, &VISIBILITIES));
        }
        found
    }

    fn steam_id(&mut self, workshop: &Node, key: &str) -> Option<Setting<u64>> {
        let node = workshop.get(key)?;
        let Setting { value: typed, at } = self.as_typed(node)?;
        let Ok(value) = node.text()?.parse() else {
            let message =
                format!("`{key}` takes the number from Steam's address, not `{}`", shown(&typed));
            self.findings.push(BAD_CONFIG.at(at, message));
            return None;
        };
        Some(Setting { value, at })
    }
}

fn pattern_fault(error: fast_glob::Error) -> &'static str {
    match error.kind {
        fast_glob::ErrorKind::UnclosedBrace => "a `{` is not closed",
        fast_glob::ErrorKind::UnclosedBracket => "a `[` is not closed",
        _ => "it has too many `{…}`",
    }
}

fn items<'n, 'a>(list: Option<&'n Node<'a>>) -> impl Iterator<Item = &'n Node<'a>> {
    list.and_then(Node::items).into_iter().flatten()
}
