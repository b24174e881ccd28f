//! What each bestiary can see. Each is judged with its own imports, and not with the whole mod.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use modpacker_core::rules::DUPLICATE_ID;
use modpacker_core::{Finding, Findings, Folder, Piece, Reading, Span, shown};
use num_bigint::BigUint;

use super::bestiary::{Bestiary, Named};
use super::decoded::quoted;
use super::paths::Paths;
use super::rules::{APP_QUIRK, IMPORT_CYCLE};

/// What two files that are loaded together may not both define.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Definition<'a> {
    Monster { set: &'a str, name: &'a str },
    Deck { set: &'a str },
}

fn definitions<'a>(bestiary: &Bestiary<'a>) -> impl Iterator<Item = (Definition<'a>, Span)> {
    let monsters = bestiary.monsters.iter().map(|monster| {
        let Named { set, name, .. } = monster.named;
        (Definition::Monster { set: set.text, name: name.text }, name.span)
    });
    let decks =
        bestiary.decks.iter().map(|it| (Definition::Deck { set: it.set.text }, it.set.span));
    monsters.chain(decks)
}

/// The bestiaries that one file loads, by their positions.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// A bit for each imported bestiary that defines something.
    imported: BigUint,
    /// A fault in the file or its imports may have hidden a definition.
    pub has_gaps: bool,
}

impl Scope {
    pub(super) fn imports(&self, bestiary: usize) -> bool {
        self.imported.bit(bestiary as u64)
    }
}

fn members(set: &BigUint) -> impl Iterator<Item = usize> {
    let words = set.iter_u64_digits().enumerate().filter(|(_, word)| *word != 0);
    words.flat_map(|(at, word)| {
        (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| at * 64 + bit)
    })
}

/// An import, and the position of the bestiary that it leads to.
type Import<'a> = (Piece<'a>, usize);

/// The scope of each of `bestiaries`, which are sorted by file.
pub(super) fn scopes(bestiaries: &[&Bestiary], paths: &Paths, reading: &mut Reading) -> Vec<Scope> {
    let mut follow = |path| {
        let file = paths.import(path, reading)?;
        Some((path, bestiaries.binary_search_by_key(&file, |it| it.file).ok()?))
    };
    let imports =
        bestiaries.iter().map(|it| it.imports.iter().copied().filter_map(&mut follow).collect());
    let mut imports: Vec<Vec<Import>> = imports.collect();
    let graph = Graph::new(bestiaries, paths.folder);
    let mut scopes = vec![Scope::default(); bestiaries.len()];
    for at in graph.loading_order(&mut imports, &mut reading.findings) {
        scopes[at] = graph.merge(at, &imports[at], &scopes, &mut reading.findings);
    }
    scopes
}

struct Graph<'a, 'b> {
    bestiaries: &'b [&'b Bestiary<'a>],
    folder: &'b Folder<'b>,
    /// A bit for each bestiary that defines what another does too. Only these can clash.
    contested: BigUint,
}

impl<'a, 'b> Graph<'a, 'b> {
    fn new(bestiaries: &'b [&'b Bestiary<'a>], folder: &'b Folder<'b>) -> Self {
        let (mut owners, mut contested) = (HashMap::new(), BigUint::default());
        for (at, bestiary) in (0..).zip(bestiaries) {
            for (definition, _) in definitions(bestiary) {
                if let Some(other) = owners.insert(definition, at).filter(|other| *other != at) {
                    contested.set_bit(other, true);
                    contested.set_bit(at, true);
                }
            }
        }
        Self { bestiaries, folder, contested }
    }

    fn path(&self, at: usize) -> &str {
        &self.folder.entry(self.bestiaries[at].file).path
    }

    /// Every bestiary after those that it imports. An import that closes a cycle is dropped.
    fn loading_order(&self, imports: &mut [Vec<Import>], findings: &mut Findings) -> Vec<usize> {
        #[derive(Clone, Copy)]
        enum State {
            Unseen,
            /// With its place on the stack.
            Loading(usize),
            Loaded,
        }
        let (mut states, mut order) = (vec![State::Unseen; imports.len()], Vec::new());
        let mut stack = Vec::new();
        for root in 0..imports.len() {
            let mut next = Some(root);
            loop {
                if let Some(at) = next.take()
                    && matches!(states[at], State::Unseen)
                {
                    states[at] = State::Loading(stack.len());
                    stack.push((at, std::mem::take(&mut imports[at]).into_iter()));
                }
                let Some((at, waiting)) = stack.last_mut() else { break };
                let at = *at;
                let Some((path, target)) = waiting.next() else {
                    states[at] = State::Loaded;
                    order.push(at);
                    stack.pop();
                    continue;
                };
                if let State::Loading(depth) = states[target] {
                    let route = stack[depth..].iter().map(|(at, _)| self.path(*at)).take(20);
                    let route: Vec<_> = route.chain([self.path(target)]).collect();
                    let message =
                        format!("this import closes a cycle: {}", shown(&route.join(" → ")));
                    let help = "remove it, or move what the files share into one that imports none of them";
                    findings.push(IMPORT_CYCLE.at(path.span, message).help(help));
                } else {
                    imports[at].push((path, target));
                    next = Some(target);
                }
            }
        }
        order
    }

    /// Joins the scopes of a file's imports. A clash is reported in the file where the two first meet.
    fn merge(
        &self,
        at: usize,
        imports: &[Import],
        scopes: &[Scope],
        findings: &mut Findings,
    ) -> Scope {
        let own = &self.bestiaries[at];
        let mut scope = Scope {
            has_gaps: own.has_gaps || imports.len() < own.imports.len(),
            ..Scope::default()
        };
        // For each bestiary and each contested definition, the import that first brought it.
        let (mut routes, mut known) = (HashMap::new(), HashMap::new());
        for (number, &(path, target)) in imports.iter().enumerate() {
            let mut brought = scopes[target].imported.clone();
            brought.set_bit(target as u64, definitions(self.bestiaries[target]).next().is_some());
            let again = &brought & &scope.imported;
            let fresh = brought ^ &again;
            if let Some(twice) = members(&again).next() {
                let message = format!(
                    "`{}` is imported twice, and the app treats that as a clash",
                    self.path(twice)
                );
                let help =
                    "this is a quirk of the app: let only one chain of imports lead to each file";
                let mut finding = APP_QUIRK.at(path.span, message).help(help);
                if let Some(&first) = routes.get(&twice) {
                    finding = finding.related(first, "it first comes through this import");
                }
                findings.push(finding);
            }
            if imports.len() > 1 {
                routes.extend(members(&fresh).map(|member| (member, path.span)));
            }
            if imports.len() > 1 || self.contested.bit(at as u64) {
                let contested = &fresh & &self.contested;
                for (definition, span) in
                    members(&contested).flat_map(|it| definitions(self.bestiaries[it]))
                {
                    match known.entry(definition) {
                        Entry::Vacant(entry) => {
                            entry.insert((number, span));
                        }
                        Entry::Occupied(first) if first.get().0 != number => {
                            let finding =
                                clash(definition, path.span, "by two imports", first.get().1);
                            findings.push(finding.related(span, "and here"));
                        }
                        Entry::Occupied(_) => {}
                    }
                }
            }
            scope.imported |= fresh;
            scope.has_gaps |= scopes[target].has_gaps;
        }
        if !known.is_empty() {
            for (definition, span) in definitions(own) {
                if let Some(&(_, first)) = known.get(&definition) {
                    findings.push(clash(definition, span, "here and by an import", first));
                }
            }
        }
        scope
    }
}

fn clash(definition: Definition, at: Span, how: &str, first: Span) -> Finding {
    let what = match definition {
        Definition::Monster { name, .. } => format!("the monster {}", quoted(name)),
        Definition::Deck { set } => format!("the ability deck {}", quoted(set)),
    };
    DUPLICATE_ID
        .at(at, format!("{what} is defined {how}"))
        .related(first, "defined here")
        .help("the app refuses that even if the two are the same: rename or remove one")
}
