//! Groups and maps: which field each key stands for.

use foldhash::HashMap;
use modpacker_core::rules::{LOOSE_KEY, MISSING_FIELD, REPEATED_FIELD, UNKNOWN_FIELD, WRONG_TYPE};
use modpacker_core::schema::{FieldSet, Map, Severity, Type};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Finding, Key, Piece, Span, nearest, shown};
use modpacker_format::Value;

use super::{Binder, Bound, Slot, as_it_stands};
use crate::names::says_to_skip;
use crate::parse::Format;

/// What a map gives each field.
pub(crate) struct Members<'n, 'a> {
    pub values: Vec<Option<&'n Node<'a>>>,
    /// The required fields whose name was misspelt, and which are therefore not also missing.
    pub misspelt: Vec<usize>,
}

impl Binder<'_> {
    /// The key `tag` is passed over, unless it is a field.
    pub(super) fn group(
        &mut self,
        key: Slot,
        fields: &FieldSet,
        node: &Node,
        tag: Option<&str>,
    ) -> Option<Value> {
        let name = &key.name;
        if node.members().is_none() && !node.content().is_null() {
            return self.not_a_map(key, node, fields.keys().next());
        }

        let members = node.members().unwrap_or_default();
        let members =
            members.iter().filter(|it| Some(&*it.name) != tag || fields.contains_key(&*it.name));
        let written = self.members(fields, &|| format!("`{name}`"), members);

        let (mut parts, mut is_valid) = (Vec::new(), true);
        for (position, (part, field)) in fields.iter().enumerate() {
            let bound = match written.values[position] {
                Some(node) => {
                    self.field_among(name.part(part, field), node, fields, |at| written.values[at])
                }
                None if written.misspelt.contains(&position) => Bound::Faulty,
                None => Bound::Absent,
            };
            match bound {
                Bound::Value(value) => parts.push((part.clone(), value)),
                Bound::Faulty => is_valid = false,
                Bound::Absent if self.is_partial || Some(part.as_str()) == tag => {}
                Bound::Absent if field.required => {
                    let whose = format!("`{name}`");
                    self.findings.push(missing(Key { name: part, field }, &whose, node.span));
                    is_valid = false;
                }
                Bound::Absent if self.leaves_defaults => {}
                Bound::Absent => parts.extend(field.default.clone().map(|it| (part.clone(), it))),
            }
        }
        if is_valid { Some(Value::Map(parts.into_iter().collect())) } else { None }
    }

    /// `part` is a key that it might have.
    fn not_a_map(&mut self, key: Slot, node: &Node, part: Option<&String>) -> Option<Value> {
        let name = key.name;
        let finding = WRONG_TYPE.at(node.span, format!("`{name}` needs a map of its fields"));
        let help = match part {
            Some(part) if self.has_types => format!("give it keys, such as `{part}`"),
            Some(part) => format!("in a sheet, each has a column, such as `{name}.{part}`"),
            None => return self.fault(finding),
        };
        self.fault(finding.help(help))
    }

    pub(super) fn map(&mut self, key: Slot, map: &Map, node: &Node) -> Option<Value> {
        self.entries(key, map, node, Self::value)
    }

    /// A map whose values `bind` reads.
    pub(super) fn entries(
        &mut self,
        key: Slot,
        map: &Map,
        node: &Node,
        mut bind: impl FnMut(&mut Self, Slot, &Node) -> Option<Value>,
    ) -> Option<Value> {
        let Some(members) = node.members() else {
            let finding =
                WRONG_TYPE.at(node.span, format!("`{}` needs a map of keys and values", key.name));
            let in_sheets =
                format!("in a sheet, write JSON, or give each key a column: `{}.KEY`", key.name);
            return self.fault(if self.has_types { finding } else { finding.help(in_sheets) });
        };

        let (mut entries, mut is_valid) = (HashMap::default(), true);
        for member in members.iter().filter(|member| !is_note_in_map(&member.name)) {
            let written = Node::cell(&*member.name, member.at);
            let name = self.map_key(key.name.part(&member.name, &map.key), &written);
            let value = bind(self, key.name.part(&member.name, &map.value), &member.value);
            let Some((name, value)) = name.zip(value) else {
                is_valid = false;
                continue;
            };

            if let Some((_, earlier)) = entries.insert(name, (value, member.at)) {
                let finding = REPEATED_FIELD
                    .at(member.at, format!("`{}` is given twice", shown(&member.name)));
                self.fault(finding.related(earlier, "also given here"));
            }
        }

        let entries = entries.into_iter().map(|(name, (value, _))| (name, value));
        if is_valid { Some(Value::Map(entries.collect())) } else { None }
    }

    /// A key as a record spells it.
    pub(super) fn map_key(&mut self, key: Slot, node: &Node) -> Option<String> {
        let text = node.text().unwrap_or_default();
        if let Type::Union(_) = self.types.resolve(key.field).ty {
            let parsed = Format::Ron.tree(Piece { text, span: node.span }).ok();
            let parsed = parsed.and_then(|parsed| parsed.into_result().ok());
            return self.value(key, parsed.as_ref().unwrap_or(node)).map(|_| text.into());
        }

        let empty = Node { span: node.span, kind: Kind::Text("".into()) };
        match self.value(key, if node.is_empty() { &empty } else { node })? {
            Value::Text(text) => Some(text),
            other => Some(other.to_string()),
        }
    }

    /// `whose` gives what messages call the map.
    pub(crate) fn members<'n, 'a: 'n>(
        &mut self,
        fields: &FieldSet,
        whose: &dyn Fn() -> String,
        members: impl IntoIterator<Item = &'n Member<'a>>,
    ) -> Members<'n, 'a> {
        let mut found = Members { values: vec![None; fields.len()], misspelt: Vec::new() };
        let mut unknown = Vec::new();
        for member in members {
            let Member { name: written, at, value } = member;
            let present = self.finder.find(fields, written);
            if present.is_none() && says_to_skip(written) {
                continue;
            }
            let Some(position) = present.or_else(|| self.renamed_field(fields, written, *at))
            else {
                unknown.push(member);
                continue;
            };

            let key = Key::at(fields, position);
            if let Some(earlier) = found.values[position].replace(value) {
                let finding =
                    REPEATED_FIELD.at(*at, format!("`{}` is given twice", shown(written)));
                let finding = finding.related(earlier.span, "also given here");
                // Given twice alike, it leaves no doubt.
                let is_same = as_it_stands(earlier) == as_it_stands(value);
                let severity = if is_same { Severity::Warning } else { Severity::Error };
                self.findings.push(finding.severity(severity));
            } else if self.has_types
                && present.is_some()
                && key.name != written
                && self.is_first(key.field, "its key")
            {
                let message = format!("`{}` is read as `{}`", shown(written), key.name);
                self.findings.push(LOOSE_KEY.at(*at, message).help("spell both the same way"));
            }
        }

        for member in unknown {
            self.report_unknown(member, fields, whose, &mut found);
        }
        found
    }

    /// Once for a file, unless it leaves a required field missing.
    fn report_unknown(
        &mut self,
        Member { name, at, .. }: &Member,
        fields: &FieldSet,
        whose: &dyn Fn() -> String,
        found: &mut Members,
    ) {
        if self.trials.is_on() {
            return self.findings.push(UNKNOWN_FIELD.at(*at, String::new()));
        }

        let mut is_first = false;
        let key = (std::ptr::from_ref(fields).addr(), name.to_string());
        let near = *self.unknown_keys.entry(key).or_insert_with(|| {
            is_first = true;
            let free = fields.keys().zip(&found.values).filter(|(_, value)| value.is_none());
            fields.get_index_of(nearest(name, free.map(|(name, _)| name.as_str()))?)
        });

        let finding =
            || UNKNOWN_FIELD.at(*at, format!("{} has no field `{}`", whose(), shown(name)));
        match near {
            Some(near) if fields[near].required && found.values[near].is_none() => {
                found.misspelt.push(near);
                self.fault(finding().suggest(Some(&fields.keys()[near])));
            }
            _ if !is_first => {}
            Some(near) => self.findings.push(finding().suggest(Some(&fields.keys()[near]))),
            None => {
                let help = self.author.advice(
                    "it is not read: add the field to the game file, or start the key with `#`",
                    "it is not read: remove it, or start the key with `#`",
                );
                self.findings.push(finding().help(help));
            }
        }
    }
}

/// The keys of a map are data, and `#` may well be one.
pub(crate) fn is_note_in_map(key: &str) -> bool {
    key.starts_with("//") || key.starts_with("# ")
}

pub(crate) fn missing(Key { name, field }: Key, whose: &str, at: Span) -> Finding {
    let help = format!("add `{name}`. {}", field.doc);
    let finding = MISSING_FIELD.at(at, format!("{whose} has no `{name}`"));
    finding.severity(Severity::Error).help(help.trim_end_matches(['.', ' ']))
}
