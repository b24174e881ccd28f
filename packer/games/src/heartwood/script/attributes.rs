//! The lines that say when an event is drawn. They become fields of its record.

use modpacker_core::rules::OUT_OF_RANGE;
use modpacker_core::schema::TypeName;
use modpacker_core::{Piece, Span};

use super::parser::{Fault, Parser};
use super::tree::ExprKind;
use crate::aliases::Key;
use crate::heartwood::rules::{UNDOCUMENTED_SPELLING, WRONG_ARGUMENTS};
use crate::heartwood::values;

impl Parser<'_, '_> {
    /// Reads what follows the attribute `name`.
    pub(super) fn attribute(&mut self, name: &'static str, at: Span) -> Result<(), Fault> {
        let key = Key::of(self.draft.schema, name);
        self.attempted_attribute(name, at);
        if matches!(name, "starter" | "enchantment") {
            self.draft.record.fields.insert("special", true);
        }
        match key.field.type_name() {
            TypeName::Text => {
                let line = self.line_of_text();
                if let ExprKind::Text(text) = line.kind {
                    let at = if text.is_empty() { at } else { line.span };
                    self.draft.store(key, text.into(), at, &mut self.findings);
                }
            }
            TypeName::Bool => {
                if name == "enchantment_unremovable"
                    && self.draft.record.text("enchantment").is_none()
                {
                    let message = "there is no `enchantment` above this";
                    self.undocumented(at, message, "it belongs after `enchantment NAME`");
                }
                let extra = self.lexer.take(self.lexer.code());
                if !extra.is_empty() {
                    self.findings.push(
                        WRONG_ARGUMENTS.at(extra.span, format!("`{name}` takes no argument")),
                    );
                }
                self.draft.record.fields.insert(name, true);
            }
            _ => {
                let value = self.lexer.take(self.lexer.code());
                self.attribute_value(
                    key,
                    if value.is_empty() { Piece { span: at, ..value } } else { value },
                )?;
            }
        }
        Ok(())
    }

    fn attribute_value(&mut self, key: Key, value: Piece) -> Result<(), Fault> {
        let Self { draft, findings, lexer, .. } = self;
        if value.text.starts_with('#') {
            draft.store(key, value.text.into(), value.span, findings);
        } else if key.field.is_list() {
            let mut lines = vec![value];
            // A list in braces may run over several lines, so long as those hold bare ids.
            while value.text.starts_with('{') && !lines[lines.len() - 1].text.contains('}') {
                let mut next = *lexer;
                next.skip_blank_lines();
                let line = next.take(next.code());
                if line.is_empty()
                    || line.text.split(',').any(|id| id.trim_end_matches('}').trim().contains(' '))
                {
                    return Err(self.unexpected("`}`"));
                }
                *lexer = next;
                lines.push(line);
            }
            if let Some(list) =
                values::list(draft, key, lines.into_iter().flat_map(values::items), findings)
            {
                draft.store(key, list, value.span, findings);
            }
        } else if key.field.repeats && values::items(value).count() > 1 {
            let mut finding = UNDOCUMENTED_SPELLING
                .at(value.span, "`loc` takes one place, not a list")
                .help("give each place a `loc` line of its own");
            let is_place = |item: Piece| key.field.values().iter().any(|it| it == item.text);
            if values::items(value).all(is_place) {
                finding = values::one_on_each_line(finding, value, self.text);
            }
            self.findings.push(finding);
            return values::items(value).try_for_each(|item| self.attribute_value(key, item));
        } else if key.name == "diff"
            && (value.text.starts_with('-') || value.text.matches('-').count() > 1)
        {
            let finding = OUT_OF_RANGE
                .at(value.span, "`diff` takes no negative number")
                .help("the regions are 0 to 3");
            findings.push(finding.severity(modpacker_core::schema::Severity::Error));
        } else if let Some(read) = values::scalar(draft, key, value, findings) {
            draft.store(key, read, value.span, findings);
        }
        Ok(())
    }

    /// Notes that the author tried to give the attribute `name`, so that it is not also missed.
    pub(super) fn attempted_attribute(&mut self, name: &'static str, at: Span) {
        if self.draft.schema.contains_key(name) && !self.draft.record.was_written(name) {
            self.draft.record.spans.push((name, at));
        }
    }
}
