//! Spells a text so that a file's format reads it back as it is.

use modpacker_core::schema::Table;

use crate::parse::{Format, is_map_file};

/// `name` as it must stand after `before`, in the file at `path` that `tables` are read from.
/// Outside quotes, only XML has escapes.
pub fn escape_name(name: &str, before: &str, path: &str, tables: &[&Table]) -> String {
    if !name.contains(['&', '<', '"', '\'', '\\']) {
        return name.into();
    }

    let format = match Format::for_tables(path, tables) {
        _ if is_map_file(path) && before.trim_start().starts_with('<') => Format::Xml,
        _ if is_map_file(path) => Format::Json,
        Some(format) => format,
        None => return name.into(),
    };
    let with_backslashes = || name.replace('\\', "\\\\").replace('"', "\\\"");
    match format {
        Format::Json => with_backslashes(),
        Format::Xml => {
            let tag = &before[before.rfind('<').unwrap_or(0)..];
            if tag.starts_with("<![CDATA[") && !tag.contains("]]>") {
                name.into()
            } else if open_quote(tag, format) == Some('\'') {
                xml_escaped(name).replace('\'', "&apos;")
            } else {
                xml_escaped(name)
            }
        }
        _ => match (format, open_quote(before.rsplit('\n').next().unwrap_or(before), format)) {
            (Format::Csv(_), Some('"')) => name.replace('"', "\"\""),
            (Format::Yaml, Some('\'')) => name.replace('\'', "''"),
            (_, Some('"')) => with_backslashes(),
            _ => name.into(),
        },
    }
}

/// The quote that `text` opens and does not close. One within a word, as in `it's`, opens nothing.
fn open_quote(text: &str, format: Format) -> Option<char> {
    let has_backslashes = matches!(format, Format::Toml | Format::Yaml | Format::Ron);
    let has_single_quotes = matches!(format, Format::Toml | Format::Yaml | Format::Xml);

    let (mut open, mut previous, mut signs) = (None, ' ', text.chars());
    while let Some(sign) = signs.next() {
        let is_quote = sign == '"' || sign == '\'' && has_single_quotes;
        match open {
            Some('"') if sign == '\\' && has_backslashes => _ = signs.next(),
            Some(quote) if sign == quote => open = None,
            None if is_quote && !previous.is_alphanumeric() => open = Some(sign),
            _ => {}
        }
        previous = sign;
    }
    open
}

/// For an element's text, or an attribute in double quotes.
pub(crate) fn xml_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// JSON's escapes are TOML's too, which has one more.
pub(crate) fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007F")
}

pub(crate) fn toml_key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { name.into() } else { toml_string(name) }
}
