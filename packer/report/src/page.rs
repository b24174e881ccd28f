//! One page before it is drawn, and the addresses of pages.

use modpacker_core::capitalised;
use modpacker_format::Hash;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::Value;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b'/');

pub(crate) struct Page {
    pub file: String,
    pub title: String,
    pub is_in_menu: bool,
    /// For a table, how many records it has.
    pub count: Option<usize>,
    pub template: &'static str,
    /// For the template.
    pub content: Value,
    /// For the page's script: JSON that is safe within a `<script>`.
    pub data: String,
    /// The name and the text of each file that its script loads when it needs it.
    pub loads: Vec<(String, String)>,
    /// The records that it shows.
    pub shows: Vec<Shown>,
}

/// A record's place on a page.
pub(crate) struct Shown {
    pub record: usize,
    pub anchor: String,
    /// What a link to it says, if not the page's title.
    pub label: Option<String>,
}

impl Page {
    /// A page whose file is named after its title.
    pub(crate) fn view(title: &str, template: &'static str, content: Value) -> Self {
        Self {
            file: view_page(title),
            title: title.into(),
            is_in_menu: true,
            count: None,
            template,
            content,
            data: String::new(),
            loads: Vec::new(),
            shows: Vec::new(),
        }
    }

    #[must_use]
    pub(crate) fn with_data(self, data: &impl Serialize) -> Self {
        let json = serde_json::to_string(data).expect("it has no keys but texts");
        Self { data: json.replace('<', "\\u003c"), ..self }
    }
}

pub(crate) fn view_page(title: &str) -> String {
    format!("{}.html", title.to_lowercase().replace(' ', "-"))
}

/// A game file may give a table any name, and this must be safe as a path and in a link.
pub(crate) fn table_page(table: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if table.chars().all(is_plain) {
        format!("table-{table}.html")
    } else {
        format!("table.{:.16}.html", Hash::of(table.as_bytes()))
    }
}

pub(crate) fn source_page(path: &str) -> String {
    format!("source-{:.12}.html", Hash::of(path.as_bytes()))
}

/// An anchor is an id, so that a link still leads to the same thing after the mod has changed.
pub(crate) fn href(page: &str, anchor: &str) -> String {
    format!("{page}#{}", utf8_percent_encode(anchor, ESCAPED))
}

/// "Doll parts".
pub(crate) fn heading(name: &str) -> String {
    capitalised(name).replace('_', " ")
}
