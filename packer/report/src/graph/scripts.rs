//! The graph of a game's scripts, from the index and the program.

use std::collections::{HashMap, HashSet};

use modpacker_core::adding::line_at;
use modpacker_core::schema::Role;
use modpacker_core::syntax::{Meaning, Syntax};
use modpacker_core::{FileId, Occurrence, Spelling};

use super::{Edge, Graph, Node};
use crate::site::Site;

/// A way from one record to another that the index does not have.
pub(crate) struct Jump {
    pub from: usize,
    pub to: usize,
    pub label: &'static str,
}

/// `shows` says which tables' records may be led to, besides the scripts. `detail` gives a script's
/// second line.
pub(crate) fn graph(
    site: &Site,
    shows: &[&str],
    detail: impl Fn(usize) -> Option<String>,
    jumps: impl IntoIterator<Item = Jump>,
) -> Graph {
    let (analysis, mut graph) = (site.analysis, Graph::default());
    let Some(scripts) = site.schema.and_then(|schema| schema.settings.scripts.as_ref()) else {
        return graph;
    };
    let Some(program) = site.program() else { return graph };
    let entries: HashSet<_> = program.entries().collect();
    let dead: HashSet<_> = program.dead_scripts(analysis.dead()).collect();
    let leads_to_script = analysis.occurrences().filter(|it| it.kind == scripts.table);
    let mut starts: HashSet<_> =
        leads_to_script.filter_map(|it| Some(it.owner? as usize)).collect();
    starts.retain(|at| !shows.contains(&site.record(*at).table));

    let node = |graph: &mut Graph, at: usize| {
        let (record, is_script) = (site.record(at), site.record(at).table == scripts.table);
        let id = if is_script {
            record.id.to_string()
        } else {
            format!("{}:{}", record.table, record.id)
        };
        let (kind, detail) = match record.id.as_str() {
            _ if !is_script && starts.contains(&at) => ("entry", None),
            _ if !is_script => ("plain", None),
            id if dead.contains(id) => ("dead", Some("never runs".into())),
            id if entries.contains(id) => {
                ("entry", detail(at).or_else(|| Some("starts by itself".into())))
            }
            _ => ("plain", detail(at)),
        };
        let (label, detail) = (site.title(at), detail.unwrap_or_else(|| site.noun(at).into()));
        graph.node(id, |id| Node {
            id,
            label,
            detail,
            href: Some(site.href(at)),
            kind,
            record: Some(at),
        })
    };
    for at in site.table(&scripts.table) {
        node(&mut graph, at);
    }

    let (options, mut syntaxes) = (program.option_texts(), HashMap::new());
    for it in
        analysis.occurrences().filter(|it| it.kind == scripts.table || shows.contains(&it.kind))
    {
        let leads = matches!(it.role, Role::Goto | Role::Call | Role::Quest | Role::Fight);
        if !leads || it.spelling == Spelling::Computed {
            continue;
        }

        let Some(owner) = it.owner else { continue };
        let Some(target) = analysis.find(it.kind, &it.name) else { continue };
        let word =
            written_as(it, site, &mut syntaxes).unwrap_or_else(|| site.noun(owner as usize).into());
        let label = options.get(&it.span).map_or(word, |text| format!("“{text}”"));
        let (from, to) = (node(&mut graph, owner as usize), node(&mut graph, target));
        graph.edges.insert(Edge { from, to, kind: it.role.as_str(), label });
    }

    for Jump { from, to, label } in jumps {
        let (from, to) = (node(&mut graph, from), node(&mut graph, to));
        graph.edges.insert(Edge { from, to, kind: Role::Goto.as_str(), label: label.into() });
    }
    graph
}

/// The instruction or the field that an id stands after.
fn written_as<'a>(
    id: &Occurrence,
    site: &Site<'a>,
    syntaxes: &mut HashMap<FileId, Syntax<'a>>,
) -> Option<String> {
    let (file, start) = (id.span.file, id.span.range()?.start);
    let text = &site.analysis.source(file)?.text;
    let syntax = syntaxes.entry(file).or_insert_with(|| {
        let mut syntax = site.analysis.syntax(file, text, 0..text.len());
        syntax.tokens.sort_by_key(|token| token.range.start);
        syntax
    });
    let line_start = line_at(text, start).start;
    let before =
        syntax.tokens[..syntax.tokens.partition_point(|it| it.range.start <= start)].iter().rev();
    let mut on_line = before.take_while(|token| token.range.start >= line_start);
    let instruction = on_line.clone().find_map(|token| match &token.meaning {
        Meaning::Word(words) if !words.keywords.is_empty() => Some(&text[token.range.clone()]),
        _ => None,
    });
    let field = on_line.find_map(|token| match token.meaning {
        Meaning::Value(key) => Some(key.name),
        _ => None,
    });
    instruction.or(field).map(String::from)
}
