//! The keys of a settings file, as a table: what each takes, and what it means. That gives both
//! the check of a file's shape and its JSON Schema.

use serde_json::{Map, Value as Json, json};

use crate::tree::{Kind, Member, Node};
use crate::{Findings, Rule, Span, one_of, shown, with_article};

pub enum Shape {
    Text,
    TextOrNumber,
    /// One of these words. Each pair has one of them, and the words that other tools have for it.
    Word(&'static [&'static str], &'static [(&'static str, &'static str)]),
    /// One of these words, or a name that the file gives. Whoever reads the file checks that.
    WordOrName(&'static [&'static str]),
    Flag,
    Number,
    /// A whole number from 0.
    Count,
    /// `[width, height]`.
    Size,
    Any,
    List(&'static Shape),
    OneOrMany(&'static Shape),
    /// A map with keys of the user's choosing.
    Each(&'static Shape),
    Section(&'static Section),
    /// A text is its short form.
    TextOrSection(&'static Section),
}

pub struct Section {
    /// What messages call it.
    pub noun: &'static str,
    pub keys: &'static [Key],
    pub required: &'static [&'static str],
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
    /// The values of the section's `type` that it goes with. Empty for all.
    pub types: &'static [&'static str],
    /// How a new file shows it, if at all.
    pub example: &'static str,
}

pub const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, types: &[], example: "" }
}

impl Key {
    #[must_use]
    pub const fn of(self, types: &'static [&'static str]) -> Self {
        Self { types, ..self }
    }

    #[must_use]
    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }
}

impl Section {
    fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// Whether its `type` may be `word`.
    fn has_type(&self, word: &str) -> bool {
        matches!(self.key("type"), Some(Key { shape: Shape::WordOrName(words), .. }) if words.contains(&word))
    }

    /// Reports each key that is unknown or missing, and each value of the wrong shape.
    pub fn check(&self, root: &Node, rule: &'static Rule, findings: &mut Findings) {
        Checker { rule, findings }.section(self, root, root.span);
    }

    pub fn json_schema(&self) -> Json {
        let mut definitions = Map::new();
        let mut schema = self.schema(&mut definitions);
        schema["definitions"] = definitions.into();
        schema
    }

    fn schema(&self, definitions: &mut Map<String, Json>) -> Json {
        let mut properties = Map::new();
        for key in self.keys {
            let mut schema = key.shape.schema(definitions);
            schema["description"] = key.doc.into();
            properties.insert(key.name.into(), schema);
        }
        json!({"type": "object", "additionalProperties": false, "required": self.required, "properties": properties})
    }
}

impl Shape {
    fn schema(&self, definitions: &mut Map<String, Json>) -> Json {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::TextOrNumber => json!({"type": ["string", "number"]}),
            Self::Word(words, _) => json!({"enum": words}),
            Self::WordOrName(words) => json!({"anyOf": [{"enum": words}, {"type": "string"}]}),
            Self::Flag => json!({"type": "boolean"}),
            Self::Number => json!({"type": "number"}),
            Self::Count => json!({"type": "integer", "minimum": 0}),
            Self::Size => {
                let side = Self::Count.schema(definitions);
                json!({"type": "array", "items": side, "minItems": 2, "maxItems": 2})
            }
            Self::Any => json!({}),
            Self::List(item) => json!({"type": "array", "items": item.schema(definitions)}),
            Self::OneOrMany(item) => {
                json!({"anyOf": [item.schema(definitions), Self::List(item).schema(definitions)]})
            }
            Self::Each(value) => {
                json!({"type": "object", "additionalProperties": value.schema(definitions)})
            }
            Self::TextOrSection(section) => {
                json!({"anyOf": [{"type": "string"}, Self::Section(section).schema(definitions)]})
            }
            Self::Section(section) => {
                let name = section.noun.replace(' ', "_");
                // It may hold itself.
                if !definitions.contains_key(&name) {
                    definitions.insert(name.clone(), Json::Null);
                    definitions[&name] = section.schema(definitions);
                }
                json!({"allOf": [{"$ref": format!("#/definitions/{name}")}]})
            }
        }
    }
}

/// Our word for another tool's `word`.
pub fn synonym(synonyms: &[(&'static str, &str)], word: &str) -> Option<&'static str> {
    let has_word = |others: &str| others.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    synonyms.iter().find(|(_, others)| has_word(others)).map(|(ours, _)| *ours)
}

struct Checker<'a> {
    rule: &'static Rule,
    findings: &'a mut Findings,
}

impl Checker<'_> {
    fn section(&mut self, section: &Section, node: &Node, named_at: Span) {
        let Some(members) = node.members() else {
            let help = match node.as_str() {
                Some(ty) if section.has_type(ty) => format!("write `{{ type = \"{ty}\" }}`"),
                _ => format!("give it {}", one_of(section.keys.iter().take(3).map(|key| key.name))),
            };
            let message = format!("{} needs keys of its own", with_article(section.noun));
            return self.findings.push(self.rule.at(node.span, message).help(help));
        };

        let ty = node.get("type").and_then(Node::as_str).filter(|ty| section.has_type(ty));
        let mut misspelt = Vec::new();
        for Member { name, at, value } in members {
            let Some(key) = section.key(name) else {
                let message =
                    format!("{} has no key `{}`", with_article(section.noun), shown(name));
                let names = section.keys.iter().map(|key| key.name);
                let finding = self.rule.at(*at, message).suggest_among(name, names);
                misspelt.extend(finding.meant.clone());
                self.findings.push(finding);
                continue;
            };

            if let Some(ty) = ty
                && !key.types.is_empty()
                && !key.types.contains(&ty)
            {
                let message =
                    format!("`{name}` is for the type {}, and not `{ty}`", one_of(key.types));
                self.findings
                    .push(self.rule.at(*at, message).help("remove it, or change the type"));
            }
            self.value(&key.shape, value, name, *at);
        }

        for key in section.required.iter().filter_map(|name| section.key(name)) {
            if node.get(key.name).is_none() && !misspelt.contains(&key.name.into()) {
                let message = format!("this {} needs `{}`", section.noun, key.name);
                self.findings.push(self.rule.at(named_at, message).help(key.doc));
            }
        }
    }

    /// `node` stands under the key `name`, which stands `at`.
    fn value(&mut self, shape: &Shape, node: &Node, name: &str, at: Span) {
        let is_count =
            |node: &Node| matches!(&node.kind, Kind::Number(it) if it.parse::<u32>().is_ok());
        let wanted = match (shape, &node.kind) {
            (Shape::Section(section), _) | (Shape::TextOrSection(section), Kind::Map(_)) => {
                return self.section(section, node, at);
            }
            (Shape::Each(shape), Kind::Map(members)) => {
                return members.iter().for_each(|it| self.value(shape, &it.value, &it.name, it.at));
            }
            (Shape::List(shape) | Shape::OneOrMany(shape), Kind::List(items)) => {
                return items.iter().for_each(|item| self.value(shape, item, name, item.span));
            }
            (Shape::OneOrMany(shape), _) => return self.value(shape, node, name, at),
            (Shape::Word(words, synonyms), Kind::Text(word)) => {
                if !words.contains(&&**word) {
                    let message = format!("`{}` cannot be `{}`", shown(name), shown(word));
                    let finding = self.rule.at(node.span, message);
                    self.findings.push(match synonym(synonyms, word) {
                        Some(ours) => finding.suggest(Some(ours)),
                        None => finding.suggest_among(word, words.iter().copied()),
                    });
                }
                return;
            }

            (Shape::Any, _)
            | (Shape::Text | Shape::TextOrNumber | Shape::WordOrName(_), Kind::Text(_))
            | (Shape::TextOrSection(_), Kind::Text(_))
            | (Shape::TextOrNumber, Kind::Number(_))
            | (Shape::Flag, Kind::Bool(_)) => return,
            (Shape::Number, Kind::Number(it)) if crate::scalar::number(it).is_some() => return,
            (Shape::Count, _) if is_count(node) => return,
            (Shape::Size, Kind::List(it)) if it.len() == 2 && it.iter().all(is_count) => return,

            (Shape::Text | Shape::Word(..) | Shape::WordOrName(_) | Shape::TextOrSection(_), _) => {
                "text in quotes"
            }
            (Shape::TextOrNumber, _) => "text in quotes, or a number",
            (Shape::Flag, _) => "`true` or `false`",
            (Shape::Number, _) => "a number",
            (Shape::Count, _) => "a whole number that is not below 0",
            (Shape::Size, _) => "`[width, height]`",
            (Shape::List(_), _) => "a list in `[…]`",
            (Shape::Each(_), _) => "a section with keys of its own",
        };
        self.findings.push(self.rule.at(node.span, format!("`{}` takes {wanted}", shown(name))));
    }
}
