//! Finds the names of some files in any text.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use modpacker_core::{Content, Context, Entry, FileId, MAX_TEXT, Reading, Span, fold};

/// Of a file's name, in bytes.
const LONGEST_NAME: usize = 255;

pub(super) struct NameSearch {
    /// By each folded spelling of the name.
    files: HashMap<String, Vec<FileId>>,
    extensions: HashSet<String>,
    /// The paths that have been followed, and so mean one certain file. Sorted.
    followed: Vec<Span>,
}

impl NameSearch {
    pub(super) fn of<'e>(entries: impl Iterator<Item = &'e Entry>, reading: &Reading) -> Self {
        let (mut files, mut extensions) = (HashMap::<_, Vec<_>>::default(), HashSet::default());
        for entry in entries {
            for spelling in spellings(entry.name()) {
                files.entry(fold(&spelling)).or_default().push(entry.id);
            }
            extensions.insert(entry.extension());
        }

        let spans = reading.files.iter().map(|used| used.span);
        let mut followed = Vec::from_iter(spans.filter(|span| span.range().is_some()));
        followed.sort_unstable();
        Self { files, extensions, followed }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub(super) fn in_file(&self, file: FileId, context: &Context) -> Vec<FileId> {
        let entry = context.folder.entry(file);
        if entry.content != Content::Text || entry.size > MAX_TEXT {
            return Vec::new();
        }
        let Some(source) = context.folder.passing_source(file) else { return Vec::new() };

        let (text, mut found) = (&source.text, Vec::new());
        for dot in memchr::memchr_iter(b'.', text.as_bytes()) {
            let after = &text[dot + 1..];
            let end = dot + 1 + after.find(|c: char| !c.is_alphanumeric()).unwrap_or(after.len());
            if !self.extensions.contains(&text[dot + 1..end].to_ascii_lowercase())
                || file.span(dot..end).position_among(&self.followed).is_some()
            {
                continue;
            }

            let starts =
                (end.saturating_sub(LONGEST_NAME)..dot).filter(|at| text.is_char_boundary(*at));
            for start in starts.filter(|at| !text[..*at].ends_with(char::is_alphanumeric)) {
                found.extend(self.files.get(&fold(&text[start..end])).into_iter().flatten());
            }
        }
        found
    }
}

/// As it is, as in an address, and with the escapes of JSON and of XML.
fn spellings(name: &str) -> BTreeSet<String> {
    let (mut in_address, mut in_json) = (String::new(), String::new());
    for letter in name.chars() {
        if letter.is_ascii() {
            in_address.push(letter);
            in_json.push(letter);
            continue;
        }

        let (mut bytes, mut units) = ([0; 4], [0; 2]);
        in_address.extend(letter.encode_utf8(&mut bytes).bytes().map(|it| format!("%{it:02X}")));
        in_json.extend(letter.encode_utf16(&mut units).iter().map(|it| format!("\\u{it:04x}")));
    }

    let in_address = in_address.replace(' ', "%20");
    [name.into(), name.replace(' ', "%20"), name.replace('&', "&amp;"), in_address, in_json].into()
}
