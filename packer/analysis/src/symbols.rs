//! Answers questions about the names in a mod: which there are, and where each is used.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};
use modpacker_core::index::FILES;
use modpacker_core::schema::Role;
use modpacker_core::{Occurrence, Span, Spelling, fold, nearest, shown, with_article};

use crate::{Analysis, Error, Kind};

/// One place that names a symbol.
#[derive(Clone)]
pub struct Use {
    pub role: Role,
    pub span: Span,
    pub spelling: Spelling,
    /// The position of the record that it stands in.
    pub owner: Option<usize>,
}

impl Analysis {
    pub fn occurrences_of(&self, kind: Kind) -> impl Iterator<Item = &Occurrence> {
        let scripts = kind.script.map(|_| self.label_scripts());
        let all = self.model.resolved.occurrences_of(move |name| kind.is_called(name));
        all.filter(move |it| scripts.as_ref().is_none_or(|script_of| script_of(it) == kind.script))
    }

    /// Tells whose label an occurrence names: that of the script whose id stands right before it,
    /// as in `47@name`, or else that of its own.
    pub(crate) fn label_scripts(&self) -> impl Fn(&Occurrence) -> Option<usize> {
        let scripts = self.summary.schema().and_then(|schema| schema.settings.scripts.as_ref());
        let table = scripts.map_or("", |scripts| &scripts.table);
        let ids = self.model.resolved.occurrences_of(|kind| kind == table);
        let after = |id: &Occurrence| Some((id.span.file, id.span.range()?.end + 1));
        let ids: HashMap<_, _> = ids.filter_map(|id| Some((after(id)?, &id.name))).collect();
        move |label| match ids.get(&(label.span.file, label.span.range()?.start)) {
            Some(id) => self.find(table, id),
            None => label.owner.map(|owner| owner as usize),
        }
    }

    /// The position of the record that defines `id`.
    pub fn definition(&self, kind: Kind, id: &str) -> Option<usize> {
        self.find(kind.table?.0, id)
    }

    /// Every id that the mod defines or names, with 9 before 10.
    pub fn ids(&self, kind: Kind) -> Vec<&str> {
        let named = self
            .occurrences_of(kind)
            .filter(|it| it.spelling != Spelling::Computed && !it.name.is_empty());
        let mut ids = Vec::from_iter(named.map(|it| it.name.as_str()).collect::<HashSet<_>>());
        if let Some((table, _)) = kind.table {
            ids.extend(self.records().table(table).iter().map(|record| record.id.as_str()));
        }
        if kind.name == FILES {
            ids.extend(self.summary.files.iter().map(|file| file.path.as_str()));
        }
        ids.sort_by_cached_key(|id| (id.parse::<i64>().unwrap_or(i64::MAX), *id));
        ids.dedup();
        ids
    }

    /// Where the game ignores letter case, ids have lost it. This gives each as it is first typed.
    pub fn as_typed(&self, kind: Kind) -> std::collections::HashMap<&str, &str> {
        if kind.table.is_some() || kind.name == FILES {
            return Default::default();
        }

        let mut first = HashMap::<&str, &Occurrence>::default();
        let order = |it: &Occurrence| (it.role != Role::Defines, it.span);
        for it in self.occurrences_of(kind).filter(|it| it.spelling == Spelling::Written) {
            let first = first.entry(&it.name).or_insert(it);
            if order(it) < order(first) {
                *first = it;
            }
        }

        let typed = first.into_values().filter_map(|it| {
            let text = self.text(it.span)?;
            let start = text.to_ascii_lowercase().rfind(it.name.as_str())?;
            Some((it.name.as_str(), &text[start..start + it.name.len()]))
        });
        typed.collect()
    }

    /// The names of the scripts' variables as they are first typed, where the game ignores case.
    pub fn variables_as_typed(&self) -> std::collections::HashMap<&str, &str> {
        let schema = self.summary.schema();
        let kind =
            schema.and_then(|it| Kind::named(&it.settings.scripts.as_ref()?.variables, it).ok());
        kind.map(|kind| self.as_typed(kind)).unwrap_or_default()
    }

    /// The stretches of numbers that no id has. Empty unless the kind is numbered.
    pub fn free_ranges(&self, kind: Kind) -> Vec<RangeInclusive<i64>> {
        let Some((limits, (_, table))) = kind.limits().zip(kind.table) else { return Vec::new() };
        let ids = self.ids(kind).into_iter().chain(table.reserved.iter().map(String::as_str));
        let taken: BTreeSet<i64> =
            ids.filter_map(|id| id.parse().ok()).filter(|id| limits.contains(id)).collect();
        let (mut free, mut next) = (Vec::new(), *limits.start());
        for id in taken.into_iter().chain([limits.end().saturating_add(1)]) {
            if id > next {
                free.push(next..=id - 1);
            }
            next = id.saturating_add(1);
        }
        free
    }

    /// The id that `typed` stands for: itself, one that differs in letter case alone, or that of
    /// the record which players know by this name.
    pub fn identify(&self, kind: Kind, typed: &str) -> Result<String, Error> {
        let (ids, wanted) = (self.ids(kind), kind.normalize(typed));
        if ids.contains(&wanted.as_str()) {
            return Ok(wanted);
        }

        let records = kind.table.map_or(0..0, |(table, _)| self.table(table));
        let names: Vec<_> = records
            .filter_map(|at| Some((self.records()[at].id.as_str(), self.display_name(at)?)))
            .collect();
        let wanted = fold(&wanted);
        let mut found: Vec<_> = ids.iter().copied().filter(|id| fold(id) == wanted).collect();
        if found.is_empty() {
            found.extend(
                names.iter().filter(|(_, name)| fold(name.trim()) == wanted).map(|(id, _)| *id),
            );
        }

        let (noun, quoted) = (kind.noun, shown(typed));
        match found[..] {
            [id] => return Ok(id.into()),
            [] => {}
            _ => {
                let ids = found.join(", ");
                let message =
                    format!("more than one {noun} is called `{quoted}`: give one of the ids {ids}");
                return Err(Error::Input(message));
            }
        }

        let names = names.iter().map(|(_, name)| name.as_str());
        let hint = match closest(kind, (typed, &wanted), &ids, names) {
            Some(meant) => format!("; did you mean `{}`?", shown(meant)),
            None if !self.computed_uses(kind, Some(&wanted)).is_empty() => {
                "; scripts also compute such names when they run".into()
            }
            None => String::new(),
        };
        Err(Error::Input(format!(
            "the mod neither defines nor names {} `{quoted}`{hint}",
            with_article(noun)
        )))
    }

    /// Its definition first, and then its other uses in order of place.
    pub fn uses(&self, kind: Kind, id: &str) -> Vec<Use> {
        let mut uses =
            in_order(self.occurrences_of(kind).filter(|occurrence| occurrence.names(id)));
        let defines =
            |span, owner| Use { role: Role::Defines, span, spelling: Spelling::Written, owner };
        let record = self.definition(kind, id).map(|at| defines(self.records()[at].span, Some(at)));
        let file = if kind.name == FILES { self.summary.file(id) } else { None };
        let file = file.map(|file| defines(file.id.whole(), None));
        if let Some(definition) = record.or(file) {
            uses.retain(|other| {
                other.span != definition.span
                    || other.span.range().is_none() && other.owner != definition.owner
            });
            uses.insert(0, definition);
        }
        uses
    }

    /// The places where a script works out a name of this kind, and that could be `id`.
    pub fn computed_uses(&self, kind: Kind, id: Option<&str>) -> Vec<Use> {
        let could_be = |it: &&Occurrence| match id {
            Some(id) => it.may_name(id) || it.may_name(&fold(id)),
            None => it.spelling == Spelling::Computed,
        };
        in_order(self.occurrences_of(kind).filter(could_be))
    }
}

/// The one of `ids`, or of the `names` that players know, which may be meant by what was typed. That
/// is given folded too.
fn closest<'a>(
    kind: Kind,
    (typed, folded): (&str, &str),
    ids: &[&'a str],
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    if folded.parse::<i64>().is_ok() {
        return None;
    }

    let mut words = if kind.is_numbered() { Vec::new() } else { ids.to_vec() };
    words.extend(names);
    nearest(typed, ids.iter().copied())
        .or_else(|| nearest(typed, words.iter().copied()))
        .or_else(|| words.iter().copied().find(|word| fold(word).contains(folded)))
}

/// Text that is read twice, as a file that two scripts include, gives each use once.
fn in_order<'a>(occurrences: impl Iterator<Item = &'a Occurrence>) -> Vec<Use> {
    let as_use = |it: &Occurrence| Use {
        role: it.role,
        span: it.span,
        spelling: it.spelling.clone(),
        owner: it.owner.map(|at| at as usize),
    };
    let mut uses: Vec<_> = occurrences.map(as_use).collect();
    uses.sort_by_key(|it| (it.role != Role::Defines, it.span, it.role, it.owner));
    // A binary file has one span for all of its records.
    uses.dedup_by(|a, b| {
        (a.span, a.role) == (b.span, b.role) && (a.span.range().is_some() || a.owner == b.owner)
    });
    uses
}
