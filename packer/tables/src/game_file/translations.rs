//! What a game file says of its texts and their translations.

use modpacker_core::schema::{Field, Table, TranslationSettings, Type};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{code_page, language_code, shown};

use super::{Loader, get, texts, words};
use crate::checks::compile_pattern;

impl Loader<'_, '_> {
    pub(super) fn translations(&mut self, root: &Node) -> TranslationSettings {
        let mut settings = TranslationSettings::default();
        let Some(section) = root.get("translations") else { return settings };

        for (written, at) in texts(section, "source_language") {
            settings.source_language = language_code(written);
            if settings.source_language.is_none() {
                let message = format!("`{}` is not the code of a language", shown(written));
                self.fault(at, message, "write one such as `en` or `pt-BR`");
            }
        }

        for (label, at) in texts(section, "encoding") {
            settings.encoding = code_page(label);
            if settings.encoding.is_none() {
                let message = format!("`{}` is not a code page", shown(label));
                self.fault(at, message, "write one such as `windows-1252` or `shift_jis`");
            }
        }

        for (pattern, at) in texts(section, "placeholders") {
            match compile_pattern(pattern) {
                Ok(regex) if regex.is_match("") => {
                    self.fault(at, "this matches an empty text", "a placeholder is never empty");
                }
                Ok(regex) => settings.placeholders.push(regex),
                Err(why) => self.fault(at, why, "a placeholder is given as a regular expression"),
            }
        }
        settings
    }

    /// `text` is a field, or the item of one with `list = true`.
    pub(super) fn add_text_details(&mut self, text: &mut Field, node: &Node) {
        text.translate = get(node, "translate").unwrap_or(false);
        text.max_chars = get(node, "max_chars");
        text.msgid = words(node, "msgid");

        for (pattern, at) in texts(node, "msgid") {
            if !pattern.contains("{}") {
                let help = "`{}` stands for the value, as in `msgid = \"{}_description\"`";
                self.fault(at, "this key is the same for every record", help);
            }
        }
        if text.translate && !text.msgid.is_empty() {
            let message = "a text is either translated itself, or a key to one";
            self.fault(node.head(), message, "remove `translate` or `msgid`");
        }
    }

    /// What a translation would break, and what keys need.
    pub(super) fn check_texts(
        &mut self,
        written: &Member,
        table: &Table,
        settings: &TranslationSettings,
    ) {
        let is_translated =
            |field: &Field| table.types.within([field]).iter().any(|it| it.translate);
        for position in table.id_positions() {
            if is_translated(&table.fields[*position]) {
                let message = format!("the id of `{}` cannot be translated", shown(&written.name));
                self.fault(written.at, message, "add a field for the name that players read");
            }
        }

        let has_translated_keys =
            |field: &&Field| matches!(&field.ty, Type::Map(map) if is_translated(&map.key));
        if table.types.within(table.fields.values()).iter().any(has_translated_keys) {
            let message = "the keys of a map cannot be translated";
            self.fault(written.at, message, "remove `translate` from the map's `key`");
        }

        if table.has_text_keys() && settings.source_language.is_none() {
            let message = "`msgid` needs to know which PO files have every key";
            let help = "add `source_language = \"en\"`, or yours, under `[translations]`";
            self.fault(written.at, message, help);
        }
    }
}
