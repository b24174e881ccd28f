//! What the schema says of the game's own variables.

use foldhash::HashMap;
use modpacker_core::Name;
use modpacker_core::schema::Field;

use super::{Domain, Story};

#[derive(Default)]
pub(super) struct BuiltIn {
    /// By their normalized names, each with its spelling and the description of its value.
    by_name: HashMap<Name, (String, Option<&'static Field>)>,
    /// The starts of the names of the others.
    prefixes: Vec<&'static str>,
}

impl BuiltIn {
    /// The fields of a form such as `num.*` are the variables that start so, as far as they are known.
    pub(super) fn of(story: &Story) -> Self {
        let mut built_in = Self::default();
        let variables = story.schema.vocabularies.get(&story.settings.variables);
        for (name, form) in variables.into_iter().flat_map(|it| it.forms.iter()) {
            let Some(prefix) = name.strip_suffix('*') else {
                built_in.by_name.insert(story.normalize(name), (name.clone(), None));
                continue;
            };

            built_in.prefixes.push(prefix);
            for (rest, value) in form.fields.iter() {
                let name = format!("{prefix}{rest}");
                built_in.by_name.insert(story.normalize(&name), (name, Some(value)));
            }
        }
        built_in
    }
}

impl Story<'_> {
    /// One that only starts as the game's own do, and that scripts set, is an ordinary variable.
    pub(super) fn is_built_in(&self, variable: &str) -> bool {
        self.built_in.by_name.contains_key(variable)
            || self.built_in.prefixes.iter().any(|prefix| variable.starts_with(prefix))
                && !self.assigned.contains(variable)
    }

    /// A variable of the game's own, in the letter case of the manual.
    pub(super) fn spelling(&self, variable: &str) -> Option<&str> {
        self.built_in.by_name.get(variable).map(|(spelling, _)| spelling.as_str())
    }

    /// What the schema says of the value of one of the game's own variables.
    pub(super) fn value_of(&self, variable: &str) -> Option<&'static Field> {
        self.built_in.by_name.get(variable)?.1
    }

    /// The game's own variable that people call `label`.
    pub(super) fn variable_with_label(&self, label: &str) -> Option<&str> {
        let has_label = |name: &&Name| {
            self.value_of(name).is_some_and(|value| value.label.as_deref() == Some(label))
        };
        self.built_in.by_name.keys().find(has_label).map(Name::as_str)
    }

    /// The values that the schema allows for one of the game's own variables.
    pub fn domain(&self, variable: &str) -> Domain {
        let Some(value) = self.value_of(variable) else { return Domain::UNKNOWN };
        if let Some(table) = value.to().first() {
            let ids = self.numbers(table, || {
                // Row 0 holds a table's settings.
                let ids = self.table(table).iter().filter_map(|row| row.id.parse().ok());
                ids.filter(|id| *id != 0).collect()
            });
            return Domain::among(ids).unwrap_or(Domain::UNKNOWN);
        }

        let limits = value.limits();
        let Some((min, max)) = limits.min.zip(limits.max) else { return Domain::UNKNOWN };
        let domain = Domain::between(min as i64..=max as i64);
        match value.default.as_ref().and_then(|default| default.as_int()) {
            Some(usual) => domain.usually(usual),
            None => domain,
        }
    }
}
