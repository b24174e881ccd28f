//! Reports the ids that the resolver has not found.

use super::{Origin, Resolver};
use crate::rules::{UNCONFIRMED_ID, UNKNOWN_ID, WRONG_KIND};
use crate::schema::Severity;
use crate::{Finding, Findings, Lookup, Reference, Suggester, shown, with_article};

impl<'a> Resolver<'a> {
    pub(super) fn report_all(
        &self,
        mut unknown: Vec<&Reference>,
        is_used: &[bool],
        findings: &mut Findings,
    ) {
        unknown.sort_by_key(|reference| {
            (reference.to, &reference.id, reference.lookup as u8, reference.span)
        });
        unknown.dedup_by_key(|reference| (reference.to, &reference.id, reference.span));
        for uses in unknown.chunk_by(|a, b| (a.to, &a.id, a.lookup) == (b.to, &b.id, b.lookup)) {
            self.report(uses, is_used, findings);
        }
    }

    /// Reports one unknown id, given all its `uses` in order of place.
    fn report(&self, uses: &[&Reference], is_used: &[bool], findings: &mut Findings) {
        let Reference { to, id, lookup, .. } = uses[0];
        let mut kinds = self.kinds_of(uses[0]);
        let partial = kinds.clone().any(|ids| ids.list.is_some_and(|list| !list.whole));
        let noun = self.context.schema.noun(&to[0]);

        let guessed = kinds.any(|ids| {
            ids.ignoring_case(id).and_then(|(id, _)| ids.get(id, *lookup)) == Some(Origin::Guessed)
        });
        // A record that nothing uses, with an id near this one, may have the typo itself.
        let nearest = self.nearest(uses[0]);
        let near = nearest.and_then(|(_, origin)| origin.own());
        let meant = near.filter(|&at| !is_used[at]).map(|at| self.records[at].span);
        let finding = |used: &Reference| {
            if guessed {
                let message = format!(
                    "`{id}` is probably {} of the base game, but no source lists it",
                    with_article(noun)
                );
                let finding = UNCONFIRMED_ID.at(used.span, message);
                return finding.unless_known("if it works in the game,", &to[0], id);
            }
            if meant.is_none()
                && let Some(finding) = self.of_another_kind(used)
            {
                return finding.about_unknown(&to[0], id, None);
            }

            let mut finding = self.unknown(used, nearest);
            if partial {
                finding =
                    finding.unless_known("if the base game has it, our list lacks it:", &to[0], id);
            }
            finding.about_unknown(&to[0], id, meant)
        };

        if partial {
            let others = uses[1..].iter().map(|next| next.span);
            findings.push(finding(uses[0]).once_for(&format!("{} {id}", to[0]), others));
        } else {
            findings.extend(uses.iter().copied().map(finding));
        }
    }

    /// The mod defines the id in another table. Numbers are in every table, so they show nothing.
    fn of_another_kind(&self, reference: &Reference) -> Option<Finding> {
        let schema = self.context.schema;
        let ordinary = *reference.rule == UNKNOWN_ID
            && reference.severity.is_none()
            && reference.lookup == Lookup::Anywhere
            && schema.tables.contains_key(&reference.to[0]);
        if !ordinary || reference.id.parse::<i64>().is_ok() {
            return None;
        }

        // A monster and its sprite often share an id, so a record that names itself tells nothing.
        let is_user = |at: usize| reference.owner == Some(at as u32);
        let (noun, at) = schema.tables.iter().find_map(|(kind, table)| {
            let at = self.records.find(kind, &reference.id)?;
            if is_user(at) { None } else { Some((&table.noun, at)) }
        })?;
        let wanted = with_article(schema.noun(&reference.to[0]));
        let message = format!(
            "`{}` is {}, and {wanted} is needed here",
            shown(&reference.id),
            with_article(noun)
        );
        Some(WRONG_KIND.at(reference.span, message).related(self.records[at].span, "defined here"))
    }

    /// Numbers are all near one another, so they have none.
    fn nearest(&self, reference: &Reference) -> Option<(&'a str, Origin)> {
        if self.context.schema.tables.get(&reference.to[0]).is_some_and(|table| table.numbered) {
            return None;
        }
        self.kinds_of(reference).find_map(|ids| {
            let near =
                ids.suggester.get_or_init(|| Suggester::new(ids.all())).nearest(&reference.id)?;
            Some((near, ids.get(near, reference.lookup)?))
        })
    }

    fn unknown(&self, reference: &Reference, near: Option<(&str, Origin)>) -> Finding {
        const MOST_NAMED: usize = 3;
        let Reference { to, id, span, lookup, rule, severity, help, meant, .. } = reference;
        let schema = self.context.schema;
        let noun = if schema.game_file.is_none() {
            // A built-in game's further kinds are mostly its own lists of the same things.
            schema.noun(&to[0]).to_owned()
        } else if to.len() > MOST_NAMED {
            format!("{} or record of {} other tables", schema.noun(&to[0]), to.len() - 1)
        } else {
            schema.nouns(to)
        };

        let numbered = schema.tables.get(&to[0]).is_some_and(|table| table.numbered);
        let message = match lookup {
            Lookup::BaseGame => format!("no known built-in {noun} is named `{}`", shown(id)),
            _ if numbered => format!("no {noun} has the number {}", shown(id)),
            _ => format!("no {noun} is named `{}`", shown(id)),
        };
        // Our list cannot show that the base game lacks an id, but a near id can show a typo.
        let list = schema.ids.get(&to[0]);
        let is_unlisted = near.is_none()
            && list.is_some_and(|list| {
                list.mostly_unlisted || !list.whole && *lookup == Lookup::BaseGame
            })
            && (self.context.base.is_none()
                || !schema.tables.contains_key(&to[0])
                || *lookup == Lookup::BaseGame);
        let by_list =
            if is_unlisted { Some(Severity::Note) } else { list.and_then(|list| list.severity) };
        let mut finding =
            rule.at(*span, message).severity(severity.or(by_list).unwrap_or(rule.severity));
        finding = match near {
            _ if meant.is_some() => finding.suggest(meant.as_deref()),
            Some((near, Origin::Own(at))) => {
                let help = format!("did you mean `{near}`?{}", self.place(at));
                Finding { meant: Some(near.into()), ..finding }.help(help)
            }
            near => finding.suggest(near.map(|(near, _)| near)),
        };
        match help {
            Some(help) => finding.help(*help),
            None => finding,
        }
    }

    /// " (events.txt:3)".
    fn place(&self, record: usize) -> String {
        let (folder, span) = (self.context.folder, self.records[record].span);
        let line = folder.line(span).map(|line| format!(":{line}")).unwrap_or_default();
        format!(" ({}{line})", folder.entry(span.file).path)
    }
}
