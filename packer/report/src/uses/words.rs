//! The uses of a name, in words.

use std::collections::BTreeMap;

use modpacker_analysis::Kind;
use modpacker_core::plural;
use modpacker_core::schema::Role;

use super::{Target, Use, Uses};
use crate::page::source_page;
use crate::rich::Rich;
use crate::site::Site;

/// How "used by" puts a role.
fn heading(role: Role) -> &'static str {
    match role {
        Role::Defines => "Also defined by",
        Role::Gives => "Given by",
        Role::Sells => "Sold by",
        Role::Drops => "Drops",
        Role::Takes => "Taken by",
        Role::Tests => "Tested by",
        Role::Sets => "Set by",
        Role::Reads => "Read by",
        Role::Goto => "Reached from",
        Role::Call => "Called by",
        Role::Fight => "Fought in",
        Role::Quest => "Quest goal of",
        Role::Includes => "Included by",
        Role::Mentions => "Used by",
    }
}

impl Uses<'_> {
    /// For each thing that is done with `target`, a heading and up to `most` places.
    pub(crate) fn describe(
        &self,
        target: Target,
        site: &Site,
        most: usize,
    ) -> Vec<(String, Vec<Rich>)> {
        let is_included = |it: &Use| {
            let includers = site.script_files.get(&it.span.file);
            includers.zip(it.owner).is_some_and(|(all, owner)| all.contains(&(owner as usize)))
        };
        let is_one_place = |a: &Use, b: &Use| {
            (a.role, a.span) == (b.role, b.span) && is_included(a) && is_included(b)
        };
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for place in self.of_target(target).chunk_by(is_one_place) {
            groups.entry((place[0].held_by.is_some(), place[0].role)).or_default().push(place);
        }

        let groups = groups.into_iter().map(|((is_held, role), places)| {
            let mut lines =
                Vec::from_iter(places.iter().take(most).map(|place| describe(place, site)));
            if places.len() > most {
                lines.push(Rich::of(&format!("and {}", plural(places.len() - most, "more place"))));
            }
            let perhaps = || format!("Perhaps {}", heading(role).to_lowercase());
            (if is_held { perhaps() } else { heading(role).into() }, lines)
        });
        groups.collect()
    }

    /// What to say of one of `kind` that has no use.
    pub(crate) fn none(&self, kind: Kind, site: &Site) -> String {
        match self.computed.get(kind.name) {
            Some(count) => format!(
                "No direct use. Scripts also choose {} when they run, in {}.",
                kind.name.replace('_', " "),
                plural(*count, "place")
            ),
            None if site.is_game() => "No direct use. The game's code may still use it.".into(),
            None => "No direct use in this mod. The game itself may still use it.".into(),
        }
    }
}

/// `place` is one line, for each script that includes it. Its file's page lists those.
fn describe(place: &[Use], site: &Site) -> Rich {
    let (first, mut line) = (place[0], Rich::default());
    if let Some(owner) = first.owner.map(|owner| owner as usize) {
        line.append(site.mention(owner)).text(" ");
        if place.len() > 1 {
            let more = plural(place.len() - 1, &format!("more {}", site.noun(owner)));
            let page = source_page(&site.analysis.file(first.span.file).path);
            line.text("and ").link(&more, page).text(" ");
        }
    }

    if let Some((variable, schema)) = first.held_by.zip(site.schema) {
        let kind = schema.settings.scripts.as_ref().map(|it| Kind::of(&it.variables, schema));
        let href = kind.and_then(|kind| site.href_of(kind, variable)).unwrap_or_default();
        line.text("puts it into ").part(variable, href, "code").text(" ");
    }
    line.append(site.place(first.span));
    line
}
