//! What a mod's translations must fit: its texts, its game's placeholders, and its code pages.

use std::collections::BTreeMap;

use modpacker_core::rules::TEXT_TOO_LONG;
use modpacker_core::schema::TranslationSettings;
use modpacker_core::{
    CodePage, Context, Encoding, FileId, Finding, PSEUDO, Span, Text, TextStorage, TextSyntax,
    Texts, too_long,
};
use modpacker_format::internal::{LayersExt, fallbacks};
use unicode_normalization::UnicodeNormalization;

use crate::messages::Message;
use crate::placeholders::Markup;
use crate::po::Entry;
use crate::pseudo::Pseudo;
use crate::rules::{MISSING_LETTER, UNSAFE_TRANSLATION};

#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub context: &'a Context<'a, 'a>,
    pub texts: &'a Texts,
    pub syntax: Option<TextSyntax>,
    /// What the config says that a language is written in.
    pub code_pages: &'a BTreeMap<String, CodePage>,
}

impl<'a> Project<'a> {
    fn settings(self) -> Option<&'a TranslationSettings> {
        Some(&self.context.schema.game_file.as_ref()?.translations)
    }

    pub(crate) fn source_language(self) -> Option<&'a str> {
        self.settings()?.source_language.as_deref()
    }

    pub(crate) fn markup(self) -> Markup<'a> {
        self.syntax.map_or_else(|| self.usual_markup(), Markup::BuiltIn)
    }

    /// That of the texts which no built-in game reads.
    pub(crate) fn usual_markup(self) -> Markup<'a> {
        Markup::Usual(self.settings().map_or(&[], |settings| &settings.placeholders))
    }

    /// Whether its `msgctxt` is `table/id/field`. Any other entry is for the game's own code.
    pub(crate) fn is_ours(self, entry: &Entry) -> bool {
        let Some(context) = &entry.key.context else { return false };
        let starts_with = |table: &str| {
            let rest = context.strip_prefix(table).and_then(|rest| rest.strip_prefix('/'));
            rest.is_some_and(|rest| rest.contains('/'))
        };

        // Such a game has texts that are in no table, and no PO files of its own.
        if self.syntax.is_some() {
            return context.split('/').next().is_some_and(starts_with);
        }
        self.context.schema.tables.values().any(|table| {
            let mut earlier = table.source.iter().flat_map(|source| &source.was);
            starts_with(table.name) || earlier.any(|name| starts_with(name))
        })
    }

    /// For each message, whether it is this mod's to translate. A mod without texts of its own is a
    /// language pack, which takes on those that nothing below it translates.
    pub(crate) fn ownership(self, messages: &[Message], language: &str) -> Vec<bool> {
        let is_own = |message: &Message| message.place().is_some();
        if let Some(below) = self.context.below
            && !messages.iter().any(is_own)
            && let mut layers = below.layers.clone()
            && layers.set_language(language).is_ok()
        {
            let is_translated =
                |text: &Text| layers.translates(text.table, &text.id, &text.field, &text.source);
            return messages.iter().map(|it| !it.is_copy && !is_translated(it.texts[0])).collect();
        }
        messages.iter().map(|it| !it.is_copy && is_own(it)).collect()
    }

    /// That in which a game which knows no Unicode reads `language`.
    pub fn release_page(self, language: &str) -> Option<CodePage> {
        if !self.syntax?.needs_code_page {
            return None;
        }
        let own = fallbacks(language).find_map(|code| self.code_pages.get(code).copied());
        own.or(self.context.folder.code_page).or(Some(encoding_rs::WINDOWS_1252))
    }

    /// The one that a translation of `text` must fit. `None` if any letter will do.
    pub(crate) fn code_page(self, text: Option<&Text>, language: &str) -> Option<CodePage> {
        let Some(Text { storage: TextStorage::InPlace(_), at: Some(at), .. }) = text else {
            return self.release_page(language).or(self.settings().and_then(|it| it.encoding));
        };

        let of_file = match self.context.folder.source(at.file)?.encoding {
            Encoding::Utf16Le | Encoding::Utf16Be => return None,
            Encoding::Utf8 => None,
            Encoding::Windows1252 => Some(encoding_rs::WINDOWS_1252),
            Encoding::Declared(page) => Some(page),
        };
        self.release_page(language).or(of_file)
    }

    /// The finding for a `translation` that has a letter which the game cannot show.
    pub(crate) fn missing_letter(
        self,
        text: Option<&Text>,
        language: &str,
        translation: &str,
        at: Span,
    ) -> Option<Finding> {
        let page = self.code_page(text, language)?;
        let letter = translation.nfc().find(|letter| !holds(page, *letter))?;

        let (code, name) = (letter as u32, page.name().to_lowercase());
        let message = format!("`{letter}` (U+{code:04X}) is not in the code page {name}");
        let help = match (self.syntax, text.and_then(|text| text.at)) {
            (Some(syntax), _) if syntax.needs_code_page => format!(
                "use another letter, or give `encoding` under `[languages.{language}]` in modpacker.toml"
            ),
            (Some(_), Some(at)) => {
                format!("save `{}` as UTF-8", self.context.folder.entry(at.file).path)
            }
            _ => "use another letter: the game file says that the game has only these".into(),
        };
        Some(MISSING_LETTER.at(at, message).help(help))
    }

    /// What stands for `translation` where `text` is kept. The error is why it cannot stand there.
    pub(crate) fn spell(
        self,
        text: &Text,
        language: &str,
        translation: &str,
        at: Span,
    ) -> Result<String, Box<Finding>> {
        if matches!(text.storage, TextStorage::Pack) {
            return Ok(translation.into());
        }
        if let Some(finding) = self.missing_letter(Some(text), language, translation, at) {
            return Err(finding.into());
        }

        let unsafe_text = |why: &str| {
            let finding = UNSAFE_TRANSLATION.at(at, format!("the game would misread this: {why}"));
            Box::new(finding.help("word the translation without it"))
        };
        let is_unwritable = |c: char| c.is_control() && c != '\t' && !text.source.contains(c);
        match translation.chars().find(|c| is_unwritable(*c)) {
            Some('\n' | '\r') => return Err(unsafe_text("a line break would end the text")),
            Some(_) => return Err(unsafe_text("it has a control character")),
            None if translation.trim().is_empty() => return Err(unsafe_text("it has only blanks")),
            None => {}
        }

        let translation = String::from_iter(translation.nfc());
        match &text.storage {
            TextStorage::InPlace(embed) => {
                let written = text.at.and_then(|at| self.context.folder.text_at(at));
                embed(&translation, written.map_or("", |it| it.text)).map_err(unsafe_text)
            }
            TextStorage::Bytes(range) => {
                let length = self.bytes(&translation, language).len();
                if length < range.len() {
                    return Ok(translation);
                }
                let most = range.len() - 1;
                let message =
                    format!("this text has {length} bytes, and the game has room for {most}");
                Err(TEXT_TOO_LONG.at(at, message).help("shorten it").into())
            }
            TextStorage::Pack => unreachable!("it needs no spelling"),
        }
    }

    /// Those of a text in a binary file.
    pub(crate) fn bytes(self, text: &str, language: &str) -> Vec<u8> {
        self.release_page(language).map_or(text.into(), |page| page.encode(text).0.into())
    }

    /// The longest version of `message` in the pseudo-language that fits all its places.
    pub(crate) fn pseudo(self, message: &Message) -> String {
        let (language, text) = (PSEUDO, message.texts[0]);
        let page = self.code_page(Some(text), language);
        let can_show = &|letter| page.is_none_or(|page| holds(page, letter));

        let fits = |version: &String| {
            message.texts.iter().all(|text| {
                let at = FileId(0).whole();
                too_long(version, text.max_chars, at).is_none()
                    && self.spell(text, language, version, at).is_ok()
            })
        };
        let keeps_ends = self.syntax.is_some() && text.field == "name";
        let pseudo = Pseudo { markup: self.markup(), can_show, keeps_ends };
        let mut versions = pseudo.versions(message.source).into_iter();
        versions.find(fits).unwrap_or_else(|| message.source.into())
    }
}

fn holds(page: CodePage, letter: char) -> bool {
    letter.is_ascii() || !page.encode(letter.encode_utf8(&mut [0; 4])).2
}
