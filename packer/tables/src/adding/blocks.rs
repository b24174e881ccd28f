//! The parts of YAML and TOML that have no closing bracket.

use modpacker_core::adding::{Addition, indent_at, line_at};
use modpacker_core::tree::Node;

use super::literal::{Entry, Literal};
use super::style::{Style, indented, range};

/// `value` as YAML, of which so many `levels` have a line for each entry.
pub(super) fn yaml(value: &Literal, levels: usize, style: &Style) -> String {
    match value {
        Literal::Nested(_, entries) if has_lines(value, levels) => {
            Vec::from_iter(entries.iter().map(|it| yaml_entry(it, levels - 1, style))).join("\n")
        }
        Literal::Tagged(name, content) if has_lines(content, levels) => {
            format!("!{name}\n{}", yaml(content, levels, style))
        }
        _ => style.value(value, 0),
    }
}

fn has_lines(value: &Literal, levels: usize) -> bool {
    matches!(value, Literal::Nested(_, entries) if levels > 0 && !entries.is_empty())
}

fn yaml_entry(Entry { key, value }: &Entry, levels: usize, style: &Style) -> String {
    let text = yaml(value, levels, style);
    match key.as_ref().map(|key| style.key(key)) {
        None => format!("- {}", indented(&text, "  ").trim_start()),
        Some(key) if has_lines(value, levels) => {
            format!("{key}:\n{}", indented(&text, &style.indent))
        }
        Some(key) => format!("{key}: {}", indented(&text, &style.indent).trim_start()),
    }
}

/// A list or a map of YAML that has an entry, and whose indentation shows where it ends.
pub(super) struct YamlBlock<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub node: &'a Node<'a>,
}

impl YamlBlock<'_> {
    pub(super) fn append(
        &self,
        entries: &[Entry],
        levels: usize,
        mut style: Style,
        addition: &mut Addition,
    ) {
        let Self { path, text, node } = *self;
        let Some(last) = self.start_of_last() else {
            // Each document of the file is one record.
            let document = |it: &Entry| format!("---\n{}", yaml(&it.value, levels, &style));
            let documents = Vec::from_iter(entries.iter().map(document));
            return addition.append(path, text, &documents.join("\n"), false);
        };

        let margin = indent_at(text, last);
        let inner = node.members().and_then(|all| all.last()?.value.members()?.first());
        let step = inner.and_then(|it| indent_at(text, range(it.at).start).strip_prefix(margin));
        if let Some(step) = step.filter(|step| !step.is_empty()) {
            style.indent = step.into();
        }

        // The comments at its end are about what follows it.
        let mut end = text[..range(node.span).end].trim_end().len();
        while text[line_at(text, end)].trim_start().starts_with('#')
            && indent_at(text, end).len() <= margin.len()
        {
            end = text[..line_at(text, end).start].trim_end().len();
        }

        let gap = if text[..line_at(text, last).start].ends_with("\n\n") { "\n" } else { "" };
        for entry in entries {
            let lines = indented(&yaml_entry(entry, levels, &style), margin);
            addition.insert_below(path, text, end, &format!("{gap}{lines}"));
        }
    }

    /// Where its last key or dash stands. `None` if the last item is a document.
    fn start_of_last(&self) -> Option<usize> {
        if let Some(members) = self.node.members() {
            return members.iter().map(|member| range(member.at).start).max();
        }

        let item = range(self.node.items()?.last()?.span).start;
        let mut line = line_at(self.text, item);
        let mut before = &self.text[line.start..item];
        // An item may start below its dash.
        while before.trim().is_empty() || before.trim_start().starts_with('#') {
            line = line_at(self.text, line.start.checked_sub(1)?);
            before = &self.text[line.clone()];
        }
        let is_dash = before.trim_start().starts_with('-') && !before.starts_with("---");
        if is_dash { Some(line.start) } else { None }
    }
}

/// A section of TOML for each record, under the keys `path`. Its fields stand after `margin`.
pub(super) fn toml(path: &[String], records: &[Entry], margin: &str, style: &Style) -> String {
    let mut sections = Vec::new();
    for record in records {
        let keys = path.iter().map(|key| Literal::Word(key.clone())).chain(record.key.clone());
        let header = Vec::from_iter(keys.map(|key| style.key(&key))).join(".");
        let header =
            if record.key.is_some() { format!("[{header}]") } else { format!("[[{header}]]") };
        let lines = format!("{header}\n{}", indented(&toml_lines(&record.value, style), margin));
        sections.push(lines.trim_end().to_owned());
    }
    sections.join("\n\n")
}

/// A line for each member of `map`.
pub(super) fn toml_lines(map: &Literal, style: &Style) -> String {
    let Literal::Nested(_, entries) = map else { return String::new() };
    Vec::from_iter(entries.iter().map(|entry| style.entry(entry, 0))).join("\n")
}
