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
    UNKNOWN_VALUE = Warning "unknown-value", "use one of the values that the game's reference lists";

    /// A field is not in the game's guide, so the game probably ignores it.
    /// It is most often a typo. If the game has gained a field, allow this rule.
    UNKNOWN_FIELD = Warning "unknown-field", "remove it, or look up the field's name in the game's reference";

        /// A record has a field that its type does not use.
    /// The game ignores it. It is a note where the guide only suggests so.
    IGNORED_FIELD = Warning "ignored-field", "remove it, or change the type";
    /// A value or a picture is allowed, and is probably a mistake.
    /// Examples are a chance above 100, an item that sells for more than it costs, a music loop of a
    /// few milliseconds, a pivot far outside its sprite, and a paperdoll part that hides the head.
    UNLIKELY_VALUE = Note "unlikely-value";
/// A record lacks a field that the guide requires.
    /// Add it. It is an error where the record cannot work without it.
    MISSING_FIELD = Warning "missing-field";

    /// A field is given twice in one record.
    /// Only one of the values can count. Remove the other.
    REPEATED_FIELD = Warning "repeated-field";

    /// Two records of one table have the same id.
    /// One hides the other, or the game refuses both. Rename or remove one.
    DUPLICATE_ID = Error "duplicate-id", "give one of them another id, or remove it";

    /// Two records have the same value in a field that the game file calls `unique`.
    /// Change one of them.
    DUPLICATE_VALUE = Error "duplicate-value", "change one of them";

    /// A cell may not hold what was typed: a spreadsheet has rewritten it, or it can be read in two ways.
    /// Examples are an id that has become a date or `1E+15`, and `1.250` where commas mark fractions.
    /// Format the column as text and type the value again. It is an error where the value is lost.
    UNCLEAR_VALUE = Warning "unclear-value";

    /// A file of a table has rows that were not read, or none at all.
    /// The rows above the header are taken for a title. Move the header up, or name the right sheet.
    UNREAD_ROWS = Warning "unread-rows";

    /// The game file has a key or a value that modpacker does not know, or contradicts itself.
    /// No table is read until it is sound. `modpacker schema game` lists its keys.
    BAD_GAME_FILE = Error "bad-game-file";

    /// An id is defined neither by the mod, nor by what it depends on, nor by the base game.
    /// Mend the spelling, or define it. Some of our lists of base-game ids are partial: an id that
    /// they lack is reported once, and listing it under `[known]` in `modpacker.toml` settles it.
    UNKNOWN_ID = Warning "unknown-id", "define it, or name one that exists";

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
    MISSING_FILE = Error "missing-file", "add the file, or correct the path";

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

    /// A file ships unchecked: it is text that was not recognised, or a sound that we cannot judge.
    /// If the text is one of the game's files, say which kind under `[files]` in `modpacker.toml`.
    NOT_CHECKED = Note "not-checked";

    /// A text file is saved in an encoding or a document format that the game may misread.
    /// Save it again as plain text, in the encoding that the message names.
    WRONG_ENCODING = Warning "wrong-encoding";

    /// Text is not UTF-8, and nothing says which code page it has, so it was read as Windows-1252.
    /// Other alphabets then come out wrong in the pack and the report. Set `encoding` in `modpacker.toml`.
    ASSUMED_ENCODING = Note "assumed-encoding";
    /// A carriage return stands alone, in a file whose other lines end in LF or CRLF.
    /// Programs disagree on whether a line ends there. Remove it, or start a new line.
    STRAY_CR = Warning "stray-cr";
    /// A file holds the markers that git leaves when it cannot merge two edits.
    /// Both edits would ship. Keep one, and remove the markers. It is an error where the game cannot read them.
    CONFLICT_MARKERS = Warning "conflict-markers";
    /// A file is the small pointer that Git LFS stores in place of the real one.
    /// Run `git lfs pull`. It is an error where the game cannot work without the file.
    LFS_POINTER = Warning "lfs-pointer";
    /// A file holds nothing but zero bytes.
    /// A crash or a broken copy leaves such a file. Restore it from a backup.
    ZEROED_FILE = Warning "zeroed-file";
    /// A file is named like a copy or a sync conflict, and the game would load it.
    /// Its records may hide the real ones. Remove it, rename it, or list it under `exclude`.
    STRAY_COPY = Note "stray-copy";
    /// Code holds a typographic character, such as a curly quote or a long dash.
    /// Word processors and web pages put these in. The game expects the plain one.
    TYPOGRAPHY = Warning "typography";

    /// The input is past one of modpacker's limits, which are far above any real mod.
    /// The message names the limit. Split or shrink what is too large.
    OVER_LIMIT = Error "over-limit";
}
