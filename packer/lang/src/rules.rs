//! The rules about translations.

modpacker_core::declare_rules! { pub,
    /// A PO file is not written as gettext requires.
    /// Other tools refuse the whole file for one such mistake. A text stands in straight double
    /// quotes, a quote within it is written `\"`, and no two entries have the same `msgctxt` and `msgid`.
    BAD_PO_FILE = Error | Warning "bad-po-file";

    /// An entry's plural forms do not agree with `Plural-Forms` in the header of its PO file.
    /// The game would show nothing, or fail, for some numbers. Give each entry as many forms as
    /// `nplurals` says.
    PLURAL_FORMS = Error | Warning "plural-forms";

    /// Only one of a `msgid` and its translation starts or ends with a line break.
    /// gettext's `msgfmt` refuses the file, and the text would run into the next one or leave a gap.
    /// Where the `msgid`s are keys, this is one warning for the file.
    TRANSLATION_LINE_END = Error | Warning "translation-line-end";

    /// A translation has a placeholder or a tag that its source lacks.
    /// The game has no value for it, so it shows the placeholder itself, or crashes. This is only a
    /// warning where the game may not treat it as a placeholder.
    WRONG_PLACEHOLDER = Error | Warning "wrong-placeholder";

    /// A translation lacks a placeholder or a tag of its source.
    /// Players would miss a name or a number. This is only a warning where the game may not treat
    /// it as a placeholder. If it is meant, accept it in the baseline.
    LOST_PLACEHOLDER = Error | Warning "lost-placeholder";

    /// A translation has a letter that the game's code page cannot hold.
    /// Use another letter. In a game file, `encoding` under `[translations]` names the code page. A
    /// translated release can have its own under `[languages]`, if its players' Windows is set to it.
    MISSING_LETTER = Error "missing-letter";

    /// The game would read a part of a translation as something other than text.
    /// Its files have no way to write this sign within a text. Word the translation without it.
    UNSAFE_TRANSLATION = Error "unsafe-translation";

    /// A translation was made for another text than the source has now, and so is not used.
    /// Its `msgid` must be the new source. An update of the PO file sees to that, and marks it as
    /// fuzzy. Then correct it, and take that mark off.
    /// It is only a note once it is marked, or if its text is gone.
    STALE_TRANSLATION = Warning | Note "stale-translation";

    /// A translation is never used.
    /// Its file is not `lang/LANG.po`, its entry names no text, or the text is translated twice.
    UNUSED_TRANSLATION = Warning "unused-translation";

    /// A field with `msgid` in the game file names a key that the game's PO files lack.
    /// Players would see the key in place of a text. Add it to the PO file of the source language.
    UNKNOWN_TEXT_KEY = Warning "unknown-text-key";
}
