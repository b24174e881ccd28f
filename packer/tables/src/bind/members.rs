//! Which field each key of a map stands for.

use modpacker_core::rules::{LOOSE_KEY, REPEATED_FIELD, UNKNOWN_FIELD};
use modpacker_core::schema::FieldSet;
use modpacker_core::tree::{Member, Node};
use modpacker_core::{Key, nearest, shown};

use super::Binder;
use crate::names::says_to_skip;

/// What a map gives each field.
pub(crate) struct Members<'n, 'a> {
    pub values: Vec<Option<&'n Node<'a>>>,
    /// The required fields whose name was misspelt, and which are therefore not also missing.
    pub misspelt: Vec<usize>,
}

impl Binder<'_> {
    /// `whose` gives what messages call the map.
    pub(crate) fn members<'n, 'a>(
        &mut self,
        fields: &FieldSet,
        whose: &dyn Fn() -> String,
        members: &'n [Member<'a>],
    ) -> Members<'n, 'a> {
        let mut found = Members { values: vec![None; fields.len()], misspelt: Vec::new() };
        let mut unknown = Vec::new();
        for member in members {
            let Member { name: written, at, value } = member;
            let Some(position) = self.finder.find(fields, written) else {
                if !says_to_skip(written) {
                    unknown.push(member);
                }
                continue;
            };

            let key = Key::at(fields, position);
            if let Some(earlier) = found.values[position].replace(value) {
                let finding =
                    REPEATED_FIELD.at(*at, format!("`{}` is given twice", shown(written)));
                self.fault(finding.related(earlier.span, "also given here"));
            } else if self.has_types && key.name != written && self.is_first(key, "its key") {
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
                let help =
                    "it is not read: add the field to the game file, or start the key with `#`";
                self.findings.push(finding().help(help));
            }
        }
    }
}
