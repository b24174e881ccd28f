//! A line's values as they were read, each with its place. The pack's values are made from these.

use modpacker_core::{Name, Piece, Span};
use modpacker_format::{Fields, Value};

#[derive(Clone, Debug)]
pub(super) struct ValueNode {
    pub kind: ValueKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum ValueKind {
    /// A number, a text, a word or a path.
    Plain(Value),
    /// Text that holds a cookie or a percent code, and is known only when the script runs.
    Computed(Name),
    /// A test that the game does not know.
    Unknown(Name),
    List(Vec<ValueNode>),
    /// The parts of `12.3`.
    Group(Group),
    /// Letters and their numbers, as in `Z12.5`.
    Code(&'static str, Group),
    /// Alternatives, each a list of tests that must all hold.
    Condition(Vec<Vec<Test>>),
    Target(Box<LabelTarget>),
    /// One entry of a `MENU`.
    Choice(Name, Box<LabelTarget>),
}

#[derive(Clone, Debug)]
pub(super) struct Test {
    pub negated: bool,
    pub node: ValueNode,
}

/// `47@name`, `@name`, `name` or `47`.
#[derive(Clone, Debug)]
pub(super) struct LabelTarget {
    pub span: Span,
    pub scene: Option<ValueNode>,
    /// In lower case, unless it is computed.
    pub label: Option<ValueNode>,
}

/// Values by the names of their fields, in the order of the line.
#[derive(Clone, Debug, Default)]
pub(super) struct Group(Vec<(&'static str, ValueNode)>);

impl ValueNode {
    pub(super) fn plain(value: impl Into<Value>, span: Span) -> Self {
        Self { kind: ValueKind::Plain(value.into()), span }
    }

    pub(super) fn computed(written: Piece) -> Self {
        Self { kind: ValueKind::Computed(written.text.into()), span: written.span }
    }

    pub(super) fn int(&self) -> Option<i64> {
        if let ValueKind::Plain(value) = &self.kind { value.as_int() } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let ValueKind::Plain(value) = &self.kind { value.as_str() } else { None }
    }

    /// The items of a list, or else itself alone.
    pub(super) fn items(&self) -> &[Self] {
        if let ValueKind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    pub(super) fn part(&self, name: &str) -> Option<&Self> {
        if let ValueKind::Group(parts) | ValueKind::Code(_, parts) = &self.kind {
            parts.get(name)
        } else {
            None
        }
    }

    /// As the pack holds it.
    pub(super) fn value(&self) -> Value {
        match &self.kind {
            ValueKind::Plain(value) => value.clone(),
            ValueKind::Computed(text) => Fields::new().with("dynamic", text.as_str()).into(),
            ValueKind::Unknown(text) => Fields::new().with("unknown", text.as_str()).into(),
            ValueKind::List(items) => items.iter().map(Self::value).collect(),
            ValueKind::Group(parts) => parts.fields().into(),
            ValueKind::Code(code, parts) => parts.fields().with("code", *code).into(),
            ValueKind::Condition(alternatives) => alternatives
                .iter()
                .map(|tests| tests.iter().map(Test::value).collect::<Value>())
                .collect(),
            ValueKind::Target(target) => target.fields().into(),
            ValueKind::Choice(text, target) => {
                Fields::new().with("text", text.as_str()).with("target", target.fields()).into()
            }
        }
    }
}

impl Test {
    fn value(&self) -> Value {
        match self.node.value() {
            Value::Map(fields) => fields.with("not", self.negated).into(),
            other => other,
        }
    }
}

impl LabelTarget {
    fn fields(&self) -> Fields {
        let parts = [("scene", &self.scene), ("label", &self.label)];
        parts.into_iter().filter_map(|(name, node)| Some((name, node.as_ref()?.value()))).collect()
    }
}

impl Group {
    pub(super) fn push(&mut self, name: &'static str, node: ValueNode) {
        self.0.push((name, node));
    }

    pub(super) fn get(&self, name: &str) -> Option<&ValueNode> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, node)| node)
    }

    pub(super) fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.int()
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &ValueNode> {
        self.0.iter().map(|(_, node)| node)
    }

    pub(super) fn fields(&self) -> Fields {
        self.0.iter().map(|(name, node)| (*name, node.value())).collect()
    }
}

impl FromIterator<(&'static str, ValueNode)> for Group {
    fn from_iter<I: IntoIterator<Item = (&'static str, ValueNode)>>(parts: I) -> Self {
        Self(parts.into_iter().collect())
    }
}
