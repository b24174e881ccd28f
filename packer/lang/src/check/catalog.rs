//! What gettext asks of any PO file.

use modpacker_core::schema::Severity;
use modpacker_core::{
    Content, Encoding, FileId, Finding, Findings, Folder, Piece, Source, Span, code_page,
    language_code, plural, po_charset,
};
use modpacker_format::internal::fallbacks;

use crate::files::language_in_path;
use crate::plural::PluralForms;
use crate::po::{self, Catalog, Entry};
use crate::rules::{BAD_PO_FILE, PLURAL_FORMS, TRANSLATION_LINE_END};

pub(crate) struct PoFile<'a> {
    pub path: &'a str,
    pub text: Piece<'a>,
    pub catalog: Catalog,
    pub plural_forms: Option<PluralForms>,
}

impl<'a> PoFile<'a> {
    /// Reports all that keeps it from being read. `None` if none of it can be.
    pub(crate) fn parse(file: FileId, folder: &'a Folder, findings: &mut Findings) -> Option<Self> {
        let entry = folder.entry(file);
        if entry.content != Content::Text && entry.size > 0 {
            let finding = BAD_PO_FILE.at(file.whole(), "this is not a text file");
            findings.push(finding.help("if it is a `.mo` file, `msgunfmt` makes a PO file of it"));
            return None;
        }
        let Some(source) = folder.source(file) else {
            findings.extend(folder.limit_of(file));
            return None;
        };

        let text = Piece::new(file, &source.text);
        findings.extend(unknown_encoding(source, text));
        let catalog = po::parse(text, findings);
        Some(Self { path: &entry.path, text, catalog, plural_forms: None })
    }

    /// The same, with the checks of what it says.
    pub(super) fn read(file: FileId, folder: &'a Folder, findings: &mut Findings) -> Option<Self> {
        let mut file = Self::parse(file, folder, findings)?;
        if file.catalog.header().is_none() && findings.is_empty() {
            let finding = BAD_PO_FILE.at(file.text.span.file.whole(), "this file has no header");
            let help = "gettext needs a first entry with an empty `msgid`, which Poedit adds";
            let finding = finding.help(help).option_help("`modpacker translate` adds one too");
            findings.push(finding.severity(Severity::Warning));
        }

        file.check_plural_forms(findings);
        let translated = file.catalog.messages().filter(|entry| entry.is_translated());
        findings.extend(translated.filter_map(wrong_line_end));
        Some(file)
    }

    /// As its path gives it, or else its header.
    pub(super) fn language(&self) -> Option<String> {
        let of_header = || language_code(self.catalog.header()?.field("Language")?);
        language_in_path(self.path).map(|(language, _)| language).or_else(of_header)
    }

    /// The finding for a header that names another language than the file's name does, as that of
    /// a copied file may.
    pub(super) fn other_language(&self, of_name: &str) -> Option<Finding> {
        let header = self.catalog.header()?;
        let of_header = language_code(header.field("Language")?)?;
        if fallbacks(&of_header).last() == fallbacks(of_name).last() {
            return None;
        }

        let message =
            format!("this file is used for `{of_name}`, and its header says `{of_header}`");
        let finding = BAD_PO_FILE.at(self.header_line(header, "Language:"), message);
        Some(finding.severity(Severity::Warning).help("correct the header, or rename the file"))
    }

    fn header_line(&self, header: &Entry, start: &str) -> Span {
        let header = self.piece(header.place_of(0));
        header.lines().find(|line| line.text.contains(start)).unwrap_or(header).span
    }

    pub(super) fn piece(&self, at: Span) -> Piece<'a> {
        self.text.part(&self.text.text[at.range().unwrap_or_default()])
    }

    fn check_plural_forms(&mut self, findings: &mut Findings) {
        const EXAMPLE: &str = "English has `Plural-Forms: nplurals=2; plural=n != 1;`";
        let is_plural = |entry: &&Entry| entry.is_translated() && entry.key.plural.is_some();
        let mut entries = self.catalog.messages().filter(is_plural);

        let header = self.catalog.header();
        if header.is_some_and(|header| header.is_broken) {
            return;
        }
        let Some((header, written)) = header.and_then(|it| Some((it, it.field("Plural-Forms")?)))
        else {
            if let Some(entry) = entries.next() {
                let message = "this has plural forms, and the header has no `Plural-Forms`";
                findings.push(PLURAL_FORMS.at(entry.place_of(0), message).help(EXAMPLE));
            }
            return;
        };

        let forms = match PluralForms::parse(written) {
            Ok(forms) => forms,
            Err(why) => {
                let line = self.header_line(header, "Plural-Forms");
                return findings.push(PLURAL_FORMS.at(line, why).help(EXAMPLE));
            }
        };
        findings.extend(entries.filter_map(|entry| wrong_count(entry, &forms)));
        self.plural_forms = Some(forms);
    }
}

/// A file that is not UTF-8 must say what it is, since any language may be in it.
fn unknown_encoding(source: &Source, text: Piece) -> Option<Finding> {
    let is_known = match source.encoding {
        Encoding::Windows1252 => false,
        Encoding::Declared(page) => po_charset(text.text).and_then(code_page) == Some(page),
        _ => true,
    };
    if is_known {
        return None;
    }

    let line = text.lines().find(|line| !line.text.is_ascii()).unwrap_or(text);
    let message = "this file is not saved as UTF-8, and its header names no other encoding";
    Some(BAD_PO_FILE.at(line.span, message).help("save it as UTF-8"))
}

fn wrong_count(entry: &Entry, forms: &PluralForms) -> Option<Finding> {
    let (count, wanted) = (entry.translations.len(), forms.count());
    if count != wanted {
        let message =
            format!("this has {}, and the header says {wanted}", plural(count, "plural form"));
        let help = format!("give it `msgstr[0]` to `msgstr[{}]`", wanted - 1);
        return Some(PLURAL_FORMS.at(entry.place_of(0), message).help(help));
    }

    let empty = entry.translations.iter().position(String::is_empty)?;
    let finding = PLURAL_FORMS.at(entry.place_of(empty), "this plural form is empty");
    Some(finding.severity(Severity::Warning).help("fill it in, or the game shows no text for it"))
}

fn wrong_line_end(entry: &Entry) -> Option<Finding> {
    let starts: fn(&str) -> bool = |text| text.starts_with('\n');
    let ends: fn(&str) -> bool = |text| text.ends_with('\n');
    for (verb, has_break) in [("start", starts), ("end", ends)] {
        let wanted = has_break(&entry.key.id);
        let Some(position) = entry.translations.iter().position(|it| has_break(it) != wanted)
        else {
            continue;
        };

        let (has, lacks, help) = if wanted {
            ("the `msgid`", "its translation", "add `\\n` there")
        } else {
            ("this translation", "its `msgid`", "remove that `\\n`")
        };
        let message = format!("{has} {verb}s with a line break, and {lacks} does not");
        return Some(TRANSLATION_LINE_END.at(entry.place_of(position), message).help(help));
    }
    None
}
