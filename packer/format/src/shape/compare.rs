//! Whether generated code can read a pack's records.

use foldhash::HashSet;

use super::{FieldShape, FieldShapes, Kind, TableShape};

impl TableShape {
    /// Why a program that expects this could not read records of the shape `given`, if it could not.
    pub(crate) fn mismatch(&self, table: &str, given: &Self) -> Option<String> {
        if self.id != given.id {
            return Some(format!("`{table}` has other ids"));
        }

        let mut comparison =
            Comparison { tables: [self, given], waiting: Vec::new(), seen: HashSet::default() };
        if let Some(why) = comparison.fields(table, &self.fields, &given.fields) {
            return Some(why);
        }
        while let Some((path, expected, given)) = comparison.waiting.pop() {
            if let Some(why) = comparison.values(&path, expected, given) {
                return Some(why);
            }
        }
        None
    }
}

struct Comparison<'s> {
    /// The expected one, and the given one.
    tables: [&'s TableShape; 2],
    waiting: Vec<(String, &'s FieldShape, &'s FieldShape)>,
    /// Types may hold themselves, so each pair is compared once.
    seen: HashSet<[*const FieldShape; 2]>,
}

impl<'s> Comparison<'s> {
    fn fields(
        &mut self,
        above: &str,
        expected: &'s FieldShapes,
        given: &'s FieldShapes,
    ) -> Option<String> {
        for (name, expected) in expected.iter().rev() {
            let path = format!("{above}.{name}");
            match given.get(name) {
                None if expected.always => return Some(format!("`{path}` is missing")),
                None => {}
                Some(given) if expected.always && !given.always => {
                    return Some(format!("`{path}` may be missing"));
                }
                Some(given) => self.waiting.push((path, expected, given)),
            }
        }
        None
    }

    fn values(
        &mut self,
        path: &str,
        expected: &'s FieldShape,
        given: &'s FieldShape,
    ) -> Option<String> {
        if given.nullable && !expected.nullable {
            return Some(format!("`{path}` may be null"));
        }
        let (expected, given) = (self.tables[0].resolve(expected), self.tables[1].resolve(given));
        if !self.seen.insert([expected, given]) {
            return None;
        }

        let is_widened = expected.ty == Kind::Number && given.ty == Kind::Int;
        if expected.ty != given.ty && !is_widened {
            let (given, expected) = (given.ty.as_str(), expected.ty.as_str());
            return Some(format!("`{path}` is `{given}`, and not `{expected}`"));
        }
        if expected.of.len() != given.of.len() || expected.tag != given.tag {
            return Some(format!("`{path}` is another kind of `{}`", given.ty.as_str()));
        }

        let mut words = Vec::from_iter(given.values.iter().chain(&given.to));
        if given.ty == Kind::Union {
            words.extend(given.fields.keys());
        }
        let is_known = |word: &String| {
            expected.values.contains(word)
                || expected.to.contains(word)
                || expected.fields.contains_key(word)
        };
        if let Some(unknown) = words.into_iter().find(|it| !is_known(it)) {
            return Some(format!("`{path}` allows `{unknown}`, which is unknown here"));
        }

        let parts = expected.of.iter().zip(&given.of);
        if given.ty == Kind::Tuple
            && parts.clone().any(|(expected, given)| expected.always && !given.always)
        {
            return Some(format!("`{path}` may be too short"));
        }
        self.waiting.extend(parts.map(|(expected, given)| (path.to_owned(), expected, given)));
        self.fields(path, &expected.fields, &given.fields)
    }
}
