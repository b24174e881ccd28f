//! What a record says about its parents, and about how it differs from them.

use modpacker_core::rules::{FAILED_CHANGE, OVER_LIMIT, REPEATED_FIELD, UNKNOWN_FIELD, WRONG_TYPE};
use modpacker_core::schema::{ChangeWord, Field, Severity, Table, Type};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Name, Span, shown, with_article};
use modpacker_format::Value;
use modpacker_format::internal::{Change, Operation, weight};

use crate::bind::{Binder, Bound, Path, Slot, in_cell, json_in_cell, tidy};
use crate::finish::BoundRecord;
use crate::parse::spelt;

/// Of the values in one edit. Each item is looked for in the whole list that it changes.
const MAX_OPERAND: usize = 10_000;

/// A record as it is written.
#[derive(Clone)]
pub(crate) struct Draft {
    pub partial: BoundRecord,
    pub directives: Directives,
}

#[derive(Clone, Default)]
pub(crate) struct Directives {
    pub parents: Vec<(Name, Span)>,
    /// Where it gives `""` as its parent. That means none, unless it is the record's own id.
    pub empty_parent: Option<Span>,
    pub is_template: bool,
    /// Where it says to replace the earlier record, and to delete it.
    pub replaces: Option<Span>,
    pub deletes: Option<Span>,
    /// What its children may call it, other than by an id.
    pub name: Option<(Name, Span)>,
    /// Without the fields that it sets.
    pub change: Change,
    /// Where each part of `change` is written, and for an edit the position of its field.
    pub unset_at: Vec<Span>,
    pub edits_at: Vec<(usize, Span)>,
    /// In a mod, where each key within a field is written, by its path.
    pub parts_at: Vec<(String, Span)>,
    /// The positions of the fields with an edit that is wrong.
    pub faulty: Vec<usize>,
}

impl Directives {
    /// `about` are the record's keys that are no fields, and `cell` gives those that are.
    pub(crate) fn read<'n, 't: 'n>(
        table: &Table,
        about: &[&'n Member<'t>],
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
        binder: &mut Binder,
    ) -> Self {
        let mut directives = Self::default();
        let source = table.source.as_ref().expect("a game file's table has a source");
        if let Some(key) = &source.inherit {
            let undeclared =
                || about.iter().find(|member| member.name == **key).map(|member| &member.value);
            let parents = table.fields.get_index_of(key).and_then(&cell).or_else(undeclared);
            directives.parents = parents.map(|node| names(key, node, binder)).unwrap_or_default();
            directives.empty_parent = parents.filter(|it| it.text() == Some("")).map(|it| it.span);
        }
        for (name, at) in &mut directives.parents {
            let tables = [&[table.name.to_owned()], &source.parent_tables[..]].concat();
            *name = binder.renamed_id(&tables, name, *at).map_or(name.clone(), Name::from);
        }

        binder.is_partial = true;
        for member in about.iter().filter(|member| !member.value.is_null()) {
            match source.change_words.get(&*member.name) {
                Some(ChangeWord::Operation(operation)) => {
                    directives.edits(*operation, member, table, binder)
                }
                Some(ChangeWord::Unset) => directives.unset(member, table, binder),
                Some(ChangeWord::Replace) if flag(member, binder) => {
                    directives.replaces = Some(member.at)
                }
                Some(ChangeWord::Delete) if names_record(member) || flag(member, binder) => {
                    directives.deletes = Some(member.at);
                }
                Some(ChangeWord::Template)
                    if source.inherit.is_none()
                        && (names_record(member) || flag(member, binder)) =>
                {
                    let message = format!(
                        "{} has no parent, so it has no templates",
                        with_article(&table.noun)
                    );
                    let finding = FAILED_CHANGE.at(member.at, message).severity(Severity::Error);
                    let help = binder.author.advice(
                        "give the table `inherit` in the game file",
                        "write each record in full",
                    );
                    binder.findings.push(finding.help(help));
                }
                Some(ChangeWord::Template) if source.inherit.is_some() => {
                    match member.value.text().filter(|text| !is_switch(text)) {
                        Some(name) => {
                            directives.name = Some((tidy(name).into(), member.value.span));
                            directives.is_template |=
                                source.id.iter().all(|part| cell(*part).is_none_or(Node::is_null));
                        }
                        None => directives.is_template |= flag(member, binder),
                    }
                }
                _ => {}
            }
        }

        // In a mod, it is the earlier record that is replaced, and a parent is still meant.
        if binder.context.is_none_or(|context| context.below.is_none()) {
            directives.without_earlier_record(binder);
        } else {
            for (position, name) in table.fields.keys().enumerate() {
                if let Some(node) = cell(position) {
                    directives.note_parts(name, node);
                }
            }
        }
        directives
    }

    fn note_parts(&mut self, above: &str, node: &Node) {
        for Member { name, value, .. } in node.members().unwrap_or_default() {
            let path = format!("{above}.{name}");
            self.note_parts(&path, value);
            if !value.is_empty() {
                self.parts_at.push((path, value.head()));
            }
        }
    }

    fn without_earlier_record(&mut self, binder: &mut Binder) {
        if self.replaces.is_some() {
            self.parents.clear();
        }
        if let Some(at) = self.deletes.take() {
            let finding = FAILED_CHANGE.at(at, "a record cannot be deleted here");
            let help = "only a mod can: take the record itself out of its file";
            binder.findings.push(finding.severity(Severity::Error).help(help));
        }
    }

    /// Where the field at `position` is first edited.
    pub(crate) fn edit_of(&self, position: usize) -> Option<Span> {
        self.edits_at.iter().find(|(edited, _)| *edited == position).map(|(_, at)| *at)
    }

    /// Whether the record may lack what another gives.
    pub(crate) fn is_partial(&self) -> bool {
        self.is_template || !self.parents.is_empty()
    }

    /// Whether it edits values, and has no parent that could give them.
    pub(crate) fn needs_earlier(&self) -> bool {
        let only_sets = self.change.only_sets() && self.faulty.is_empty();
        !only_sets && self.parents.is_empty()
    }

    /// Whether its operations are about an earlier record with its id.
    pub(crate) fn means_earlier(&self) -> bool {
        self.needs_earlier() || self.replaces.is_some() || self.deletes.is_some()
    }

    fn edits(
        &mut self,
        operation: Operation,
        Member { name: word, value, .. }: &Member,
        table: &Table,
        binder: &mut Binder,
    ) {
        let parsed = json_in_cell(value).and_then(|it| it.into_result().ok());
        let Some(members) = parsed.as_ref().unwrap_or(value).members() else {
            let message = format!("`{word}` needs a map of the fields that it changes");
            let help = format!("in a sheet, each has a column: `{word}.FIELD`");
            return binder.findings.push(WRONG_TYPE.at(value.span, message).help(help));
        };

        let written = binder.members(&table.fields, &|| with_article(&table.noun), members);
        for (position, ((name, field), node)) in table.fields.iter().zip(written.values).enumerate()
        {
            let Some(node) = node.filter(|node| !node.is_null()) else { continue };
            if table.id_positions().contains(&position) {
                let finding = WRONG_TYPE.at(node.span, format!("`{word}` cannot change an id"));
                binder.findings.push(finding.help("set the field itself"));
                continue;
            }

            match binder.operand(operation, Path::Field(word).part(name, field), node) {
                Some(operand) if weight(&operand) > MAX_OPERAND => {
                    let message = format!("this change is past the limit of {MAX_OPERAND} values");
                    let finding = OVER_LIMIT.at(node.head(), message);
                    binder.findings.push(finding.help("set the field itself"));
                    self.faulty.push(position);
                }
                Some(_)
                    if self.change.edits.iter().any(|it| (it.0, &it.1) == (operation, name)) =>
                {
                    let message = format!("`{name}` is changed twice in this way");
                    let finding = REPEATED_FIELD.at(node.span, message).severity(Severity::Error);
                    binder.findings.push(finding.help("join the two changes"));
                }
                Some(operand) => {
                    self.change.edits.push((operation, name.clone(), operand));
                    self.edits_at.push((position, node.span));
                    self.note_parts(name, node);
                }
                None => self.faulty.push(position),
            }
        }
    }

    fn unset(&mut self, member: &Member, table: &Table, binder: &mut Binder) {
        // A sheet may have a column for each: `_unset.tint`.
        let unset = match member.value.members() {
            Some(columns) => {
                let marked = columns.iter().filter(|column| flag(column, binder));
                marked.map(|column| (column.name.as_ref().into(), column.at)).collect()
            }
            None => names(&member.name, &member.value, binder),
        };

        for (name, at) in unset {
            let is_field = table.fields.contains_key(name.as_str());
            let mut path = if is_field {
                vec![name.to_string()]
            } else {
                name.split('.').map(String::from).collect()
            };
            if !table.fields.contains_key(&path[0])
                && let Some(position) = binder.renamed_field(&table.fields, &path[0], at)
            {
                path[0].clone_from(&table.fields.keys()[position]);
            }
            if table.fields.contains_key(&path[0]) {
                self.change.unset.push(binder.renamed_path(table.name, path, at));
                self.unset_at.push(at);
                continue;
            }

            let message =
                format!("{} has no field `{}`", with_article(&table.noun), shown(&path[0]));
            let known = table.fields.keys().map(String::as_str);
            binder.findings.push(UNKNOWN_FIELD.at(at, message).suggest_among(&path[0], known));
        }
    }
}

/// One name, or a list of them, which stands under `key`.
fn names(key: &str, node: &Node, binder: &mut Binder) -> Vec<(Name, Span)> {
    let items = if binder.has_types { node.one_or_many().into() } else { in_cell(node) };
    let mut names = Vec::new();
    for item in items.iter().filter(|item| !item.is_null()) {
        match (&item.kind, item.stored().text()) {
            (Kind::Tagged(_), _) => names.push((spelt(item).into(), item.span)),
            (_, Some(_)) => names.push((tidy(item.text().unwrap_or_default()).into(), item.span)),
            _ => binder.findings.push(
                WRONG_TYPE.at(item.span, format!("`{key}` takes a name, or a list of names")),
            ),
        }
    }
    names.retain(|(name, _): &(Name, _)| !name.is_empty());
    names
}

/// Whether a word such as `delete` has the record's name as its value, in the place of `true`.
pub(crate) fn names_record(member: &Member) -> bool {
    member.value.text().is_some_and(|text| !is_switch(text))
}

fn is_switch(text: &str) -> bool {
    const SWITCHES: [&str; 7] = ["true", "false", "yes", "no", "x", "0", "1"];
    SWITCHES.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

fn flag(member: &Member, binder: &mut Binder) -> bool {
    let field = Field { ty: Type::Bool, ..Field::default() };
    let bound =
        binder.field(Slot { name: Path::Field(&member.name), field: &field }, &member.value);
    matches!(bound, Bound::Value(Value::Bool(true)))
}
