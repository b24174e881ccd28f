//! A line's values as they were read, each with its place. The pack's values are made from these.

use modpacker_core::{Name, Piece, Span};
use modpacker_format::{Fields, Value};

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    /// A number, a text, a word or a path.
    Plain(Value),
    /// Text that holds a cookie or a percent code, and is known only when the script runs.
    Computed(Name),
    /// A test that the game does not know.
    Unknown(Name),
    List(Vec<Node>),
    /// The parts of `12.3`.
    Group(Group),
    /// Letters and their numbers, as in `Z12.5`.
    Code(&'static str, Group),
    /// Alternatives, each a list of tests that must all hold.
    Condition(Vec<Vec<Test>>),
    Target(Box<Target>),
    /// One entry of a `MENU`.
    Choice(Name, Box<Target>),
}

#[derive(Clone, Debug)]
pub(super) struct Test {
    pub negated: bool,
    pub node: Node,
}

/// `47@name`, `@name`, `name` or `47`.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub span: Span,
    pub scene: Option<Node>,
    /// In lower case, unless it is computed.
    pub label: Option<Node>,
}

/// Values by the names of their fields, in the order of the line.
#[derive(Clone, Debug, Default)]
pub(super) struct Group(Vec<(&'static str, Node)>);

impl Node {
    pub(super) fn plain(value: impl Into<Value>, span: Span) -> Self {
        Self { kind: Kind::Plain(value.into()), span }
    }

    pub(super) fn computed(written: Piece) -> Self {
        Self { kind: Kind::Computed(written.text.into()), span: written.span }
    }

    pub(super) fn int(&self) -> Option<i64> {
        if let Kind::Plain(value) = &self.kind { value.as_int() } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Kind::Plain(value) = &self.kind { value.as_str() } else { None }
    }

    /// The items of a list, or else itself alone.
    pub(super) fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    pub(super) fn part(&self, name: &str) -> Option<&Self> {
        if let Kind::Group(parts) | Kind::Code(_, parts) = &self.kind {
            parts.get(name)
        } else {
            None
        }
    }

    /// As the pack holds it.
    pub(super) fn value(&self) -> Value {
        match &self.kind {
            Kind::Plain(value) => value.clone(),
            Kind::Computed(text) => Fields::new().with("dynamic", text.as_str()).into(),
            Kind::Unknown(text) => Fields::new().with("unknown", text.as_str()).into(),
            Kind::List(items) => items.iter().map(Self::value).collect(),
            Kind::Group(parts) => parts.fields().into(),
            Kind::Code(code, parts) => parts.fields().with("code", *code).into(),
            Kind::Condition(alternatives) => alternatives
                .iter()
                .map(|tests| tests.iter().map(Test::value).collect::<Value>())
                .collect(),
            Kind::Target(target) => target.fields().into(),
            Kind::Choice(text, target) => {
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

impl Target {
    fn fields(&self) -> Fields {
        let parts = [("scene", &self.scene), ("label", &self.label)];
        parts.into_iter().filter_map(|(name, node)| Some((name, node.as_ref()?.value()))).collect()
    }
}

impl Group {
    pub(super) fn push(&mut self, name: &'static str, node: Node) {
        self.0.push((name, node));
    }

    pub(super) fn get(&self, name: &str) -> Option<&Node> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, node)| node)
    }

    pub(super) fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.int()
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.0.iter().map(|(_, node)| node)
    }

    pub(super) fn fields(&self) -> Fields {
        self.0.iter().map(|(name, node)| (*name, node.value())).collect()
    }
}

impl FromIterator<(&'static str, Node)> for Group {
    fn from_iter<I: IntoIterator<Item = (&'static str, Node)>>(parts: I) -> Self {
        Self(parts.into_iter().collect())
    }
}
