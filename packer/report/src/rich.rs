//! A line of text with links and styles, as `rich` in `site.js` draws it.

use serde::{Serialize, Serializer};

/// The search passes over text of this class.
pub(crate) const LABEL: &str = "label";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rich(Vec<Part>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    text: String,
    /// Empty for none, as is `class`.
    href: String,
    class: &'static str,
}

impl Rich {
    pub(crate) fn of(text: &str) -> Self {
        let mut rich = Self::default();
        rich.text(text);
        rich
    }

    /// A message or a doc, whose backticks mark code.
    pub(crate) fn prose(text: &str) -> Self {
        let mut rich = Self::default();
        for (position, part) in text.split('`').enumerate() {
            rich.styled(part, if position % 2 == 1 { "code" } else { "" });
        }
        rich
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.styled(text, "")
    }

    pub(crate) fn styled(&mut self, text: &str, class: &'static str) -> &mut Self {
        self.part(text, String::new(), class)
    }

    pub(crate) fn link(&mut self, text: &str, href: String) -> &mut Self {
        self.part(text, href, "")
    }

    pub(crate) fn part(&mut self, text: &str, href: String, class: &'static str) -> &mut Self {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.class == class && last.href == href => last.text += text,
            _ => self.0.push(Part { text: text.into(), href, class }),
        }
        self
    }

    pub(crate) fn append(&mut self, other: Self) -> &mut Self {
        for Part { text, href, class } in other.0 {
            self.part(&text, href, class);
        }
        self
    }

    pub(crate) fn joined(parts: impl IntoIterator<Item = Self>, between: &str) -> Self {
        let mut all = Self::default();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            all.text(if all.is_empty() { "" } else { between }).append(part);
        }
        all
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn plain(&self) -> String {
        self.0.iter().map(|part| part.text.as_str()).collect()
    }
}

/// Plain text is a string, which keeps a large page small.
impl Serialize for Rich {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [] => serializer.serialize_str(""),
            [only] if only.href.is_empty() && only.class.is_empty() => only.serialize(serializer),
            parts => parts.serialize(serializer),
        }
    }
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.href.is_empty(), self.class.is_empty()) {
            (true, true) => self.text.serialize(serializer),
            (false, true) => (&self.text, &self.href).serialize(serializer),
            (_, false) => (&self.text, &self.href, self.class).serialize(serializer),
        }
    }
}
