//! The rules that hold in every game.

crate::declare_rules! { pub,
    /// The text does not follow the file's grammar.
    /// The game cannot read it either. The message says what was expected at that place.
    SYNTAX = Error "syntax";

    /// A value is not of the kind that its field holds, such as a word where a number belongs.
    /// The game refuses it, or reads something that you did not mean.
    WRONG_TYPE = Error "wrong-type";

    /// A number, or the length of a list, is outside what the game's guide allows.
    /// It is an error where the game is known to refuse it.
    OUT_OF_RANGE = Warning "out-of-range";

    /// A word is none of those that its field allows.
    /// The message lists them, or names the nearest.
    UNKNOWN_VALUE = Warning "unknown-value";

    /// A field is not in the game's guide, so the game probably ignores it.
    /// It is most often a typo. If the game has gained a field, allow this rule.
    UNKNOWN_FIELD = Warning "unknown-field";

    /// A record lacks a field that the guide requires.
    /// Add it. It is an error where the record cannot work without it.
    MISSING_FIELD = Warning "missing-field";

    /// A field is given twice in one record.
    /// Only one of the values can count. Remove the other.
    REPEATED_FIELD = Warning "repeated-field";

    /// Two records of one table have the same id.
    /// One hides the other, or the game refuses both. Rename or remove one.
    DUPLICATE_ID = Error "duplicate-id";

    /// An id is defined neither by the mod, nor by what it depends on, nor by the base game.
    /// Mend the spelling, or define it. Some of our lists of base-game ids are partial: an id that
    /// they lack is reported once, and listing it under `[known]` in `modpacker.toml` settles it.
    UNKNOWN_ID = Warning "unknown-id";

    /// An id follows the pattern of the base game's ids, but no source confirms it.
    /// Try it in the game, then list it under `[known]` in `modpacker.toml`.
    UNCONFIRMED_ID = Note "unconfirmed-id";

    /// An id exists, but names another kind of thing than is needed here.
    /// Use an id of the right kind, or define one.
    WRONG_KIND = Warning "wrong-kind";

    /// An id, a word or a path matches only if letter case, or the way an accent is stored, is ignored.
    /// That may work on one system and fail on another. Spell both alike.
    WRONG_CASE = Warning "wrong-case";

    /// A path names a file that the mod does not ship.
    /// Mend the path, add the file, or stop excluding it.
    MISSING_FILE = Error "missing-file";

    /// A path or a link leads out of the mod.
    /// Players get only the mod's own files. Move the file in, or bring it in with `[[include]]`.
    OUTSIDE_MOD = Error "outside-mod";

    /// A picture or a sound is cut short, damaged, or no picture or sound at all.
    /// Export it again. It is a warning where nothing uses the file, or where the game plays on.
    BROKEN_ASSET = Error "broken-asset";

    /// A file's extension promises one format, and the file holds another.
    /// Renaming a file does not convert it. Export it in the format that its name promises.
    MISNAMED_FILE = Warning "misnamed-file";

    /// A picture or a sound has a format that the game is not known to read.
    /// Convert it to one that the message names, or try it in the game.
    UNFAMILIAR_FORMAT = Warning "unfamiliar-format";

    /// An Ogg file holds more than its one audio stream, often cover art.
    /// Some engines refuse such a file. Export it again without the extra stream.
    EXTRA_STREAM = Warning "extra-stream";

    /// Nothing in the mod refers to this file.
    /// It still ships. Remove it, or list it under `exclude`, to keep the download small.
    UNUSED_FILE = Note "unused-file";

    /// A text file was not recognised, so it ships unchecked.
    /// If it is one of the game's files, say which kind under `[files]` in `modpacker.toml`.
    NOT_CHECKED = Note "not-checked";

    /// A text file is saved in an encoding or a document format that the game may misread.
    /// Save it again as plain text, in the encoding that the message names.
    WRONG_ENCODING = Warning "wrong-encoding";

    /// Code holds a typographic character, such as a curly quote or a long dash.
    /// Word processors and web pages put these in. The game expects the plain one.
    TYPOGRAPHY = Warning "typography";

    /// The input is past one of modpacker's limits, which are far above any real mod.
    /// The message names the limit. Split or shrink what is too large.
    OVER_LIMIT = Error "over-limit";
}
