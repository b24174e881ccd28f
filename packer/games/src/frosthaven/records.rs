//! Turns bestiaries into records: looks up each name in its file's scope, and gives out the ids.

use std::cell::OnceCell;
use std::collections::HashMap;

use modpacker_core::duplicates::defined_twice;
use modpacker_core::rules::UNKNOWN_ID;
use modpacker_core::schema::{Role, Severity};
use modpacker_core::{
    FileId, Finding, Findings, Folder, Lookup, Occurrence, Piece, Reading, Record, Reference, Span,
    Spelling, Suggester,
};
use modpacker_format::{Fields, Value, internal};

use super::Languages;
use super::bestiary::{Bestiary, Card, Foe, Named};
use super::decoded::quoted;
use super::imports::{self, Scope};
use super::language::Language;
use super::paths::Paths;
use super::rules::{FOE_SET, MISSING_DECK};
use crate::aliases::Context;

/// One definition of a name: its bestiary's position, and its own there.
type DefinitionIndex = (usize, usize);

/// Where each name of one kind is defined: once at most in a file, in the order of the files.
struct Names<'a> {
    places: HashMap<&'a str, Vec<DefinitionIndex>>,
    suggester: OnceCell<Suggester<'a>>,
}

impl<'a> Names<'a> {
    /// Takes the names in each bestiary, and reports those that one repeats.
    fn new(noun: &str, names: Vec<Vec<Piece<'a>>>, findings: &mut Findings) -> Self {
        let mut places: HashMap<_, Vec<DefinitionIndex>> = HashMap::new();
        for (bestiary, names) in names.iter().enumerate() {
            for (at, name) in names.iter().enumerate() {
                let known = places.entry(name.text).or_default();
                if let Some(&(_, first)) = known.last().filter(|place| place.0 == bestiary) {
                    let (again, first) = (name.span, names[first].span);
                    findings.push(defined_twice(noun, name.text, again, first, Severity::Error));
                } else {
                    known.push((bestiary, at));
                }
            }
        }
        Self { places, suggester: OnceCell::new() }
    }

    fn all(&self, name: &str) -> &[DefinitionIndex] {
        self.places.get(name).map_or(&[], Vec::as_slice)
    }

    fn within(&self, name: &str, bestiary: usize) -> Option<DefinitionIndex> {
        let all = self.all(name);
        all.binary_search_by_key(&bestiary, |place| place.0).ok().map(|at| all[at])
    }

    /// The definitions of `name` that a file sees, its own first.
    fn seen(
        &self,
        name: &str,
        bestiary: usize,
        scope: &Scope,
    ) -> impl Iterator<Item = DefinitionIndex> {
        let imported = self.all(name).iter().copied().filter(|place| scope.imports(place.0));
        self.within(name, bestiary).into_iter().chain(imported)
    }

    fn nearest(&self, name: &str) -> Option<&'a str> {
        self.suggester.get_or_init(|| Suggester::new(self.places.keys().copied())).nearest(name)
    }
}

struct Linker<'a> {
    context: &'a Context<'a>,
    paths: Paths<'a>,
    bestiaries: &'a [&'a Bestiary<'a>],
    scopes: Vec<Scope>,
    monsters: Names<'a>,
    decks: Names<'a>,
}

pub(super) fn add(
    bestiaries: &[&Bestiary],
    languages: &Languages,
    context: &Context,
    reading: &mut Reading,
) {
    let paths = Paths { folder: context.folder, languages };
    let scopes = imports::scopes(bestiaries, &paths, reading);
    let mut names = |noun, of: for<'a> fn(&Bestiary<'a>) -> Vec<Piece<'a>>| {
        Names::new(noun, bestiaries.iter().copied().map(of).collect(), &mut reading.findings)
    };
    let monsters = names("monster", |it| it.monsters.iter().map(|it| it.named.name).collect());
    let decks = names("ability deck", |it| it.decks.iter().map(|it| it.set).collect());
    names("foe", |it| it.foes.iter().map(|it| it.named.name).collect());
    let linker = Linker { context, paths, bestiaries, scopes, monsters, decks };
    for at in 0..bestiaries.len() {
        linker.add_monsters(at, reading);
        linker.add_decks(at, reading);
        linker.add_foes(at, reading);
    }
}

impl Linker<'_> {
    fn folder(&self) -> &Folder<'_> {
        self.context.folder
    }

    fn path(&self, file: FileId) -> &str {
        &self.folder().entry(file).path
    }

    /// The name alone, unless another file defines it too, or it looks like such a longer id.
    fn id(&self, names: &Names, name: &str, bestiary: usize) -> String {
        let mimics =
            name.split_once(':').is_some_and(|(path, _)| self.folder().find(path).is_some());
        if names.all(name).len() == 1 && !mimics {
            return name.into();
        }
        format!("{}:{name}", self.path(self.bestiaries[bestiary].file))
    }

    /// Notes that `record` uses `id`, which has been looked up already.
    fn link(
        &self,
        record: &mut Record,
        table: &str,
        id: String,
        at: Span,
        spelling: Spelling,
    ) -> String {
        let reference = Reference::new(self.context.schema.kind(table), &id, at);
        let role = if table == "monsters" { Role::Fight } else { Role::Mentions };
        record.references.push(Reference {
            lookup: Lookup::Optional,
            role,
            spelling: Some(spelling),
            ..reference
        });
        id
    }

    /// Adds where the name that a file does not see is defined, or else what it may have meant.
    fn point_to(&self, finding: Finding, names: &Names, name: &str) -> Finding {
        match names.all(name).first() {
            Some(&(other, _)) => {
                let path = self.path(self.bestiaries[other].file);
                finding.help(format!(
                    "`{path}` defines it, but each file must load using only its own imports"
                ))
            }
            None => finding.suggest(names.nearest(name)),
        }
    }

    fn add_monsters(&self, at: usize, reading: &mut Reading) {
        let scope = &self.scopes[at];
        let mut deckless = std::collections::HashSet::new();
        for (number, monster) in self.bestiaries[at].monsters.iter().enumerate() {
            let Named { name, set, has_own_set } = monster.named;
            if self.monsters.within(name.text, at) != Some((at, number)) {
                continue;
            }

            let mut record =
                Record::new("monsters", self.id(&self.monsters, name.text, at), name.span);
            let deck = self.decks.seen(set.text, at, scope).next();
            let deck = deck.map(|(owner, _)| self.id(&self.decks, set.text, owner));
            if deck.is_none() && !scope.has_gaps && deckless.insert(set.text) {
                let message = format!(
                    "the set {} has no ability deck in this file or its imports",
                    quoted(set.text)
                );
                let mut finding =
                    self.point_to(MISSING_DECK.at(set.span, message), &self.decks, set.text);
                if !has_own_set {
                    finding = finding.help(
                        "the set is the name's last word, unless `(\"Set\")` follows the name",
                    );
                }
                reading.findings.push(finding);
            }

            let spelling = spelling_of_set(monster.named);
            if deck.is_none() {
                let wanted = Occurrence::new("decks", set.text, set.span, Role::Mentions);
                record.occurrences.push(wanted.spelt(spelling.clone()));
            }
            let deck = deck.map(|id| self.link(&mut record, "decks", id, set.span, spelling));
            record.fields =
                Fields::new().with("name", name.text).with("set", set.text).with("deck", deck);
            record.encoded = Some(("stats", internal::encode(&monster.stats)));
            reading.store(record);
        }
    }

    fn add_decks(&self, at: usize, reading: &mut Reading) {
        for (number, deck) in self.bestiaries[at].decks.iter().enumerate() {
            let set = deck.set;
            let mut record = Record::new("decks", self.id(&self.decks, set.text, at), set.span);
            let cards: Value =
                deck.cards.iter().map(|card| self.card(card, &mut record, reading)).collect();
            record.fields = Fields::new().with("set", set.text).with("cards", cards);
            if self.decks.within(set.text, at) == Some((at, number)) {
                reading.store(record);
            }
        }
    }

    fn card(&self, card: &Card, deck: &mut Record, reading: &mut Reading) -> Fields {
        let abilities = card.abilities.iter().map(|(text, paths)| {
            let mut ability = Fields::new().with("text", text.replace('\r', "\n"));
            for &path in paths {
                if let Some(file) = self.paths.pattern(path, reading) {
                    let id = self.path(file).into();
                    let id = self.link(deck, "patterns", id, path.span, Spelling::Derived);
                    ability.insert("pattern", id);
                }
            }
            ability
        });
        card.fields.clone().with("abilities", abilities.collect::<Value>())
    }

    fn add_foes(&self, at: usize, reading: &mut Reading) {
        let Bestiary { file, language: Language::Foes, foes, .. } = &self.bestiaries[at] else {
            return;
        };
        let mut record = Record::new("foes", self.path(*file), file.whole());
        let groups = foes.iter().map(|Foe { named, numbering, figures }| {
            let owner = self.monster_of(*named, at, &mut reading.findings);
            let monster = owner.map(|owner| self.id(&self.monsters, named.name.text, owner));
            let set = Occurrence::new("decks", named.set.text, named.set.span, Role::Mentions);
            record.occurrences.push(set.spelt(spelling_of_set(*named)));
            let at = named.name.span;
            let monster =
                monster.map(|id| self.link(&mut record, "monsters", id, at, Spelling::Written));
            Fields::new()
                .with("name", named.name.text)
                .with("set", named.set.text)
                .with("monster", monster)
                .with("numbering", *numbering)
                .with("figures", figures.clone())
        });
        let groups: Value = groups.collect();
        record.fields.insert("groups", groups);
        reading.store(record);
    }

    /// The bestiary that defines a foe's monster. The app checks the name at load, the set in play.
    fn monster_of(&self, foe: Named, at: usize, findings: &mut Findings) -> Option<usize> {
        let (scope, name) = (&self.scopes[at], foe.name.text);
        let seen = self.monsters.seen(name, at, scope);
        let seen: Vec<_> =
            seen.map(|(owner, it)| (owner, self.bestiaries[owner].monsters[it].named)).collect();
        if let Some((owner, _)) = seen.iter().find(|(_, monster)| monster.set.text == foe.set.text)
        {
            return Some(*owner);
        }
        if scope.has_gaps {
            return None;
        }

        let Some(&(owner, monster)) = seen.first() else {
            let message =
                format!("no monster in this file or its imports is named {}", quoted(name));
            let finding = UNKNOWN_ID.at(foe.name.span, message).severity(Severity::Error);
            findings.push(self.point_to(finding, &self.monsters, name));
            return None;
        };
        let (real, given) = (monster.set.text, quoted(foe.set.text));
        let message = format!(
            "{} is in the set {}, not {given}, so the app fails in play",
            quoted(name),
            quoted(real)
        );
        let finding =
            FOE_SET.at(foe.set.span, message).related(monster.set.span, "its set comes from here");
        let finding = finding
            .help(format!("write {} after the foe's name", quoted(&format!("(\"{real}\")"))));
        findings.push(match (seen.len(), foe.has_own_set) {
            (1, true) => finding.fix(foe.set.span, real),
            (1, false) => finding,
            _ => finding.help("several monsters have this name, in different sets"),
        });
        Some(owner)
    }
}

fn spelling_of_set(named: Named) -> Spelling {
    if named.has_own_set { Spelling::Written } else { Spelling::Derived }
}
