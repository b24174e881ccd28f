//! The records that the game finds by a name which it works out from the renamed one, as it finds
//! the sprite `weapon_sword` for the item `sword`. They are renamed along with it.

use modpacker_core::{Occurrence, Spelling, shown};

use super::allowed::check_names;
use super::uses::UseEdits;
use crate::kind::Kind;
use crate::symbols::Use;
use crate::{Analysis, Place};

/// A record that is renamed along with another.
pub struct Companion {
    pub noun: String,
    pub old: String,
    pub new: String,
}

/// A name that the rename changes, and that one of the mod's records has.
pub(super) struct CompanionRename<'a> {
    kind: Kind<'a>,
    /// What the new name would find as the mod is now. Sprites and textures answer to the same names.
    found_as: Kind<'a>,
    old: &'a str,
    new: String,
}

/// The names that the game works out for the record `id`, in order of place.
pub(super) fn derived<'a>(analysis: &'a Analysis, kind: Kind, id: &str) -> Vec<&'a Occurrence> {
    let Some(record) = analysis.definition(kind, id) else { return Vec::new() };
    let is_ours = |it: &&Occurrence| {
        it.spelling == Spelling::Derived
            && it.owner == Some(record as u32)
            && it.span.overlaps(analysis.records()[record].span)
    };

    let mut names = Vec::from_iter(analysis.occurrences().filter(is_ours));
    names.sort_by_key(|it| it.span);
    names
}

/// `before` and `after` are what [`derived`] gives without the rename, and with it. So no rule of
/// any game is repeated here.
pub(super) fn followers<'a>(
    analysis: &'a Analysis,
    before: &[&'a Occurrence],
    after: &[&Occurrence],
) -> Vec<CompanionRename<'a>> {
    let Some(schema) = analysis.summary.schema() else { return Vec::new() };
    let mut followers = Vec::<CompanionRename>::new();
    for (old, new) in before.iter().zip(after) {
        let kind = Kind::of(old.kind, schema);
        let is_listed = followers.iter().any(|it| it.kind.name == kind.name && it.old == old.name);
        if old.name != new.name && analysis.definition(kind, &old.name).is_some() && !is_listed {
            let found_as = Kind::of(new.kind, schema);
            followers.push(CompanionRename {
                kind,
                found_as,
                old: &old.name,
                new: new.name.to_string(),
            });
        }
    }
    followers
}

impl CompanionRename<'_> {
    /// `leading` are the uses of the name that it follows. The error says why it cannot.
    pub(super) fn respelt(&self, analysis: &Analysis, leading: &[Use]) -> Result<UseEdits, String> {
        let Self { kind, found_as, old, new } = self;
        let refusal = |why: String| {
            let (noun, old, new) = (kind.noun, shown(old), shown(new));
            format!("its {noun} `{old}` would have to become `{new}`, but {why}")
        };
        for kind in [kind, found_as] {
            check_names(analysis, *kind, old, new).map_err(refusal)?;
        }

        let follows = |used: &Use| leading.iter().any(|it| it.span.overlaps(used.span));
        let mut uses = analysis.uses(*kind, old);
        uses.retain(|used| used.spelling != Spelling::Derived || !follows(used));

        let respelt = UseEdits::of(analysis, *kind, &uses, old, new);
        match respelt.left.first() {
            Some((at, _)) => Err(refusal(format!("{} needs the old name", at.brief()))),
            None => Ok(respelt),
        }
    }

    /// Where it is defined.
    pub(super) fn place(&self, analysis: &Analysis) -> Option<Place> {
        let record = analysis.definition(self.kind, self.old)?;
        Some(analysis.place(analysis.records()[record].span))
    }

    pub(super) fn companion(&self) -> Companion {
        Companion { noun: self.kind.noun.into(), old: self.old.into(), new: self.new.clone() }
    }
}

/// Advice for one who renames the companion itself, and not the record that it follows.
pub(super) fn leader_of(analysis: &Analysis, uses: &[Use]) -> Option<String> {
    let schema = analysis.summary.schema()?;
    uses.iter().filter(|used| used.spelling == Spelling::Derived).find_map(|used| {
        let record = &analysis.records()[used.owner?];
        if !used.span.overlaps(record.span) {
            return None;
        }

        let (noun, id) = (schema.noun(record.table), shown(&record.id));
        Some(format!("renaming the {noun} `{id}` takes it along"))
    })
}
