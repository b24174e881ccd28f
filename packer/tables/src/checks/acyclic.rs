//! Finds the ids that lead back to their record.

use foldhash::HashMap;
use modpacker_core::rules::CIRCLE;
use modpacker_core::scalar::word;
use modpacker_core::schema::{Field, Table, Type};
use modpacker_core::{Context, Findings, Name, Span};
use modpacker_format::Value;
use modpacker_format::internal::order;

use super::records::Records;
use crate::names::describe_cycle;

/// The positions of the fields that are `acyclic`, or hold something that is.
pub(crate) fn acyclic_fields(table: &Table) -> Vec<usize> {
    let is_acyclic = |field: &Field| table.types.within([field]).iter().any(|it| it.acyclic);
    (0..table.fields.len()).filter(|at| is_acyclic(&table.fields[*at])).collect()
}

#[derive(Default)]
struct Graph<'a> {
    nodes: HashMap<(&'a str, Name), usize>,
    names: Vec<Name>,
    edges: Vec<Vec<usize>>,
    /// For a step that the mod writes, its field and its place.
    places: HashMap<(usize, usize), (&'a str, Span)>,
}

impl<'a> Graph<'a> {
    fn node(&mut self, table: &'a str, id: &str) -> usize {
        *self.nodes.entry((table, id.into())).or_insert_with(|| {
            self.names.push(id.into());
            self.edges.push(Vec::new());
            self.names.len() - 1
        })
    }

    fn report(&self, findings: &mut Findings) {
        for mut circle in order(&self.edges).circles {
            let place = |circle: &[usize], at: usize| {
                self.places.get(&(circle[at], circle[(at + 1) % circle.len()]))
            };
            let Some(first) = (0..circle.len()).find(|at| place(&circle, *at).is_some()) else {
                continue;
            };
            circle.rotate_left(first);

            let mut steps = (0..circle.len()).filter_map(|at| place(&circle, at));
            let Some((field, at)) = steps.next() else { continue };
            let names = describe_cycle(circle.iter().map(|node| self.names[*node].as_str()));
            let finding = CIRCLE.at(*at, format!("`{field}` leads round in a circle: {names}"));
            findings.push(
                steps.fold(finding, |finding, (_, at)| finding.related(*at, "the next step")),
            );
        }
    }
}

/// A field that can name its own table is checked by itself, since `parent` and `children` go round
/// together and are right. A circle of the others passes through several tables.
pub(super) fn check(records: &Records, context: &Context, findings: &mut Findings) {
    let mut across_tables = Graph::default();
    for table in context.schema.tables.values() {
        for position in acyclic_fields(table) {
            let names_own_table = |field: &&Field| field.to().iter().any(|to| to == table.name);
            if table.types.within([&table.fields[position]]).iter().any(names_own_table) {
                let mut graph = Graph::default();
                add_steps(table, position, records, context, &mut graph);
                graph.report(findings);
            }
            add_steps(table, position, records, context, &mut across_tables);
        }
    }

    let mut tables = vec![""; across_tables.names.len()];
    across_tables.nodes.iter().for_each(|((table, _), node)| tables[*node] = table);
    for (node, edges) in across_tables.edges.iter_mut().enumerate() {
        edges.retain(|next| tables[*next] != tables[node]);
    }
    across_tables.report(findings);
}

fn add_steps<'a>(
    table: &'a Table,
    position: usize,
    records: &Records,
    context: &Context,
    graph: &mut Graph<'a>,
) {
    let (name, field) = table.fields.get_index(position).expect("the position is that of a field");
    let mut add = |id: &str, value: &Value, at: Option<Span>| {
        let from = graph.node(table.name, id);
        table.types.scalars(field, value, &mut |field, value, is_acyclic| {
            if is_acyclic
                && let Type::Ref(ty) = &field.ty
                && let Some(target) = records.table_of(ty.to, &word(value))
            {
                let to = graph.node(target, &word(value));
                graph.edges[from].push(to);
                if let Some(at) = at {
                    graph.places.insert((from, to), (name, at));
                }
            }
        });
    };

    let mut own = foldhash::HashSet::default();
    for (record, places) in records.valid(table.name) {
        let at = places.of(position).map_or(record.span, |place| place.at);
        own.insert(record.id.as_str());
        add(&record.id, &record.get(name).unwrap_or_default(), Some(at));
    }
    for (id, record) in
        context.external_records(table.name).filter(|(id, _)| !own.contains(id.as_str()))
    {
        add(id, record.get(name).unwrap_or(&Value::Null), None);
    }
}
