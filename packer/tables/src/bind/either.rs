//! Values that have the first of several types that fits.

use modpacker_core::rules::{OVER_LIMIT, WRONG_TYPE};
use modpacker_core::schema::{Field, Severity, Type};
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{Finding, Findings, shown};
use modpacker_format::Value;

use super::{Binder, Slot, is_enum_path};

/// For each byte of the outermost value. Types that hold themselves could need endlessly many.
const TRIALS_PER_BYTE: usize = 20;

#[derive(Default)]
pub(super) struct Trials {
    /// How many are under way, one within another.
    depth: usize,
    /// How many may still be made, while a value is being worked on.
    left: Option<usize>,
}

impl Trials {
    pub(super) fn is_on(&self) -> bool {
        self.depth > 0
    }
}

/// Whether `node` is written as values of `field` are, whatever it says.
pub(crate) fn takes_shape(field: &Field, node: &Node, has_types: bool) -> bool {
    use Type::{Bool, Choice, File, Group, Int, List, Map, Number, Range, Ref, Text, Tuple, Union};
    let ty = &field.ty;
    match node.stored() {
        _ if matches!(ty, Type::Data) || field.split.is_some() && node.is_scalar() => true,
        Kind::List(_) | Kind::LongList(_) => matches!(ty, List(_) | Tuple(_) | Range(_)),
        Kind::Map(_) => matches!(ty, Group(_) | Map(_) | Union(_) | Range(_)),
        Kind::Tagged(_) => {
            matches!(ty, Union(_)) || is_enum_path(node) && matches!(ty, Choice(_) | Ref(_))
        }
        // Without quotes in YAML, or in a sheet, it is a text too.
        Kind::Number(_) | Kind::Bool(_)
            if matches!((ty, &node.kind), (Text, Kind::Formatted(_))) =>
        {
            true
        }
        Kind::Number(_) => {
            matches!(ty, Int(_) | Number(_) | Range(_)) || matches!(ty, Ref(it) if it.names_numbers)
        }
        Kind::Bool(_) => matches!(ty, Bool),
        Kind::Cell(_) => {
            ty.is_scalar()
                || matches!(ty, Union(_) | Range(_))
                || !has_types && matches!(ty, List(_) | Tuple(_))
        }
        _ => matches!(ty, Text | Choice(_) | Ref(_) | File(_) | Union(_) | Range(_)),
    }
}

impl Binder<'_> {
    pub(super) fn either(&mut self, key: Slot, node: &Node) -> Option<Value> {
        let all = self.types.alternatives(key.field);
        let mut shaped = all.clone();
        shaped.retain(|field| takes_shape(field, node, self.has_types));
        if let [field] = shaped[..] {
            return self.value(Slot { field, ..key }, node);
        }

        let is_outermost = self.trials.left.is_none();
        let length = node.span.range().map_or(0, |range| range.len());
        self.trials.left.get_or_insert((length + all.len() + 1000) * TRIALS_PER_BYTE);
        let has_shape = !shaped.is_empty();
        let candidates = if has_shape { &shaped } else { &all };
        let value = self.first_that_fits(key, candidates, node, has_shape);

        if is_outermost && self.trials.left.take() == Some(0) {
            let message = format!("`{}` can be read in too many ways", key.name);
            let help = self
                .author
                .advice("make its type a union, whose variants have names", "nest it less deeply");
            return self.fault(OVER_LIMIT.at(node.head(), message).help(help));
        }
        value
    }

    /// If none fits, the findings are those of the one that comes nearest.
    fn first_that_fits(
        &mut self,
        key: Slot,
        fields: &[&Field],
        node: &Node,
        has_shape: bool,
    ) -> Option<Value> {
        let mut nearest: Option<((usize, usize), &Field)> = None;
        for &field in fields {
            self.trials.left = Some(self.trials.left?.checked_sub(1)?);
            let (value, findings) = self.trial(Slot { field, ..key }, node);
            if findings.is_empty() && value.is_some() {
                return value;
            }

            // What is wrong deep within a value shows that the outside was right.
            let is_outside = |it: &&Finding| it.severity == Severity::Error && it.at == node.span;
            let distance = (findings.iter().filter(is_outside).count(), findings.len());
            if nearest.is_none_or(|(least, _)| distance < least) {
                nearest = Some((distance, field));
            }
        }

        let ((outside, _), field) = nearest?;
        if outside == 0 || has_shape && !node.is_scalar() {
            return self.value(Slot { field, ..key }, node);
        }

        let mut wanted =
            Vec::from_iter(self.types.alternatives(key.field).into_iter().map(in_words));
        wanted.dedup();
        let found = node.text().map(|text| format!(", not `{}`", shown(text))).unwrap_or_default();
        let finding = WRONG_TYPE
            .at(node.span, format!("`{}` needs {}{found}", key.name, wanted.join(", or ")));
        let words = fields.iter().flat_map(|field| field.values()).map(String::as_str);
        let meant = node.text().and_then(|text| modpacker_core::nearest(text, words));
        self.fault(finding.suggest(meant))
    }

    /// What the value names is kept only if it fits.
    fn trial(&mut self, key: Slot, node: &Node) -> (Option<Value>, Findings) {
        let counts = (self.mentions.in_row.len(), self.files.len(), self.unchecked.len());
        let earlier = std::mem::take(&mut self.findings);
        self.trials.depth += 1;
        let value = self.value(key, node);
        self.trials.depth -= 1;

        let findings = std::mem::replace(&mut self.findings, earlier);
        if !findings.is_empty() || value.is_none() {
            self.mentions.in_row.truncate(counts.0);
            self.files.truncate(counts.1);
            self.unchecked.truncate(counts.2);
        }
        (value, findings)
    }
}

fn in_words(field: &Field) -> String {
    let few = |words: Vec<&String>| match words.len() {
        ..=6 => modpacker_core::one_of(words),
        count => format!("one of {count} words"),
    };
    match (&field.ty, &field.pattern) {
        (_, Some(pattern)) => format!("a text that matches `{}`", shown(&pattern.written)),
        (Type::Int(_), _) => "a whole number".into(),
        (Type::Bool, _) => "`true` or `false`".into(),
        (Type::Choice(words), _) => few(words.iter().collect()),
        (Type::Union(union), _) => few(union.variants.keys().collect()),
        (Type::Ref(_), _) => "an id".into(),
        (Type::List(_) | Type::Tuple(_), _) => "a list".into(),
        (Type::Group(_), _) => "a map".into(),
        (ty, _) => modpacker_core::with_article(ty.name().as_str()),
    }
}
