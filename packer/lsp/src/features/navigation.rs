//! From a name to its definition, and to its other uses. A translation counts as a use of its text.

use lsp_types::{DocumentHighlight, DocumentHighlightKind};
use modpacker_analysis::Use;
use modpacker_core::schema::Role;

use super::{Answer, Query, ready, translations};

/// Those of the name under the cursor, each place once.
fn uses(query: &Query) -> Option<Vec<Use>> {
    let (_, symbols) = query.symbols()?;
    let uses = symbols.iter().flat_map(|it| query.view.analysis.uses(it.kind, it.id));
    let mut uses = Vec::from_iter(uses);
    uses.sort_by_key(|used| (used.role != Role::Defines, used.span));
    uses.dedup_by_key(|used| used.span);
    Some(uses)
}

fn locations<'a>(uses: impl Iterator<Item = &'a Use>, query: &Query) -> Option<Answer> {
    ready(Vec::from_iter(uses.map(|used| query.view.location(used.span))))
}

/// What nothing defines, such as a variable, leads to where it is set.
pub(super) fn definition(query: &Query) -> Option<Answer> {
    let Some((_, symbols)) = query.symbols() else { return ready([translations::source(query)?]) };
    let uses = uses(query)?;
    let is_defined = uses.iter().any(|used| used.role == Role::Defines);
    let needs_no_record = symbols.iter().all(|it| query.view.analysis.needs_no_record(it.kind));
    let roles: &[_] = match (is_defined, needs_no_record) {
        (false, true) => &[Role::Sets, Role::Gives],
        _ => &[Role::Defines],
    };
    locations(uses.iter().filter(|used| roles.contains(&used.role)), query)
}

pub(super) fn references(query: &Query) -> Option<Answer> {
    let with_definition = query.params.context.include_declaration;
    let Some(uses) = uses(query) else { return ready(translations::uses(query)) };
    locations(uses.iter().filter(|used| with_definition || used.role != Role::Defines), query)
}

pub(super) fn highlights(query: &Query) -> Option<Answer> {
    let mut uses = uses(query)?;
    uses.retain(|used| Some(used.span.file) == query.file && used.span.range().is_some());
    ready(Vec::from_iter(uses.iter().map(|used| {
        let writes = matches!(used.role, Role::Defines | Role::Sets | Role::Gives | Role::Takes);
        let kind = if writes { DocumentHighlightKind::Write } else { DocumentHighlightKind::Read };
        DocumentHighlight::new(query.view.range(used.span), Some(kind))
    })))
}
