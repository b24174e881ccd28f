//! The rules that hold in every game.

crate::declare_rules! { pub,
    /// The text does not follow the file's grammar.
    /// The game cannot read it either. The message says what was expected at that place.
    SYNTAX = Error "syntax";

    /// A value is of the wrong kind for its field, such as a word where a number is needed.
    /// The game refuses it, or reads something that you did not mean.
    WRONG_TYPE = Error "wrong-type";

    /// A number, or the length of a list, is outside what the game allows.
    /// This is an error if the game is known to refuse it.
    OUT_OF_RANGE = Warning "out-of-range";

    /// A text or its translation is longer than the game has room for.
    /// The limit is the field's `max_chars` in the game file, or the size of its place in a binary
    /// file. Shorten the text.
    TEXT_TOO_LONG = Error "text-too-long";

    /// A word is not one of those that its field allows.
    /// The message lists the allowed words, or suggests the most similar one.
    UNKNOWN_VALUE = Warning "unknown-value", "use one of the values that the game's reference lists";

    /// A field is not in the game file or the game's guide, so it probably has no effect.
    /// Most often it is a typo. If a newer version of the game has the field, allow this rule.
    UNKNOWN_FIELD = Warning "unknown-field", "remove it, or look up the field's name in the game's reference";

    /// A record has a field that its type does not use.
    /// The game ignores it. This is only a note if the guide suggests that but does not say it
    /// clearly.
    IGNORED_FIELD = Warning "ignored-field", "remove it, or change the type";

    /// A value or a picture is allowed, but is probably a mistake.
    /// Examples are a chance above 100, an item that sells for more than it costs, a music loop of a
    /// few milliseconds, a pivot far outside its sprite, and a paperdoll part that hides the head.
    UNLIKELY_VALUE = Note "unlikely-value";

    /// A record is missing a field that the game requires.
    /// Add it. This is an error if the record cannot work without it.
    MISSING_FIELD = Warning "missing-field";

    /// A field is given twice in one record.
    /// Only one of the values can be used. Remove the other.
    REPEATED_FIELD = Warning "repeated-field";

    /// Two records of one table have the same id.
    /// One hides the other, or the game refuses both. Rename or remove one.
    DUPLICATE_ID = Error "duplicate-id", "give one of them another id, or remove it";

    /// Two records have the same value in a field that the game file marks as `unique`.
    /// Change one of them.
    DUPLICATE_VALUE = Error "duplicate-value", "change one of them";

    /// A record is its own ancestor, or the ids in an `acyclic` field lead back to their record.
    /// The finding shows the whole circle. Take out one of its steps.
    CIRCLE = Error "circle", "take out one of these steps";

    /// A record changes something that its parent does not have, or that cannot be changed in that way.
    /// That part of the change is not made. Set the field itself, or remove the change.
    FAILED_CHANGE = Warning | Error | Note "failed-change", "set the field itself, or remove the change";

    /// A mod's record gives few fields, and its id is nearly that of an earlier record.
    /// It is added as a new record. If it is meant to change the earlier one, correct the id.
    NEW_RECORD = Note "new-record";

    /// A field, an id, a word or a variant is written by a name that the game file lists as an earlier one.
    /// It is read as the present name. Write that name instead.
    OLD_NAME = Warning "old-name";

    /// A cell may not contain what you typed: a spreadsheet has changed it, or it can be read in two ways.
    /// Examples are a formula that has failed, an id that has become a date or `1E+15`, `1.250` in a
    /// file that uses decimal commas, and a row with too few cells. This is an error if the value
    /// is lost.
    UNCLEAR_VALUE = Warning | Error "unclear-value";

    /// A table's file has rows, sheets or keys that were not read, has no rows at all, or is a mod's and matches no pattern.
    /// Name the sheet under `sheet` in the game file, or move the header up. To skip something on
    /// purpose, start a row with `##`, and the name of a sheet or a key with `#`. This is only a
    /// note for what does not look like records.
    UNREAD_ROWS = Warning | Error | Note "unread-rows";

    /// A value in JSON or TOML has another type than its field, such as `"12"` for a number.
    /// It has only one meaning, so it is converted. Another program may refuse it.
    LOOSE_TYPE = Warning "loose-type";

    /// A key in a map matches its field only if letter case, spaces and signs are ignored.
    /// It is read as that field. A program that reads the file itself may not find it.
    LOOSE_KEY = Note "loose-key";

    /// The game file has a key or a value that modpacker does not know, or contradicts itself.
    /// No table is read until this is fixed. The manual's page on the game file lists the allowed keys.
    BAD_GAME_FILE = Error "bad-game-file";

    /// An id is not defined by the mod, by its dependencies or by the base game.
    /// Fix the spelling, or define it. Some of modpacker's lists of base-game ids are incomplete,
    /// so an id that is missing from such a list is reported only once. If the game has the id,
    /// list it under `[known]` in `modpacker.toml`.
    UNKNOWN_ID = Warning "unknown-id", "define it, or name one that exists";

    /// An id follows the pattern of the base game's ids, but no source confirms it.
    /// Try it in the game, then list it under `[known]` in `modpacker.toml`.
    UNCONFIRMED_ID = Note "unconfirmed-id";

    /// An id exists, but it names the wrong kind of thing for this place.
    /// Use an id of the right kind, or define one.
    WRONG_KIND = Warning "wrong-kind";

    /// An id, a word or a path matches only if letter case, or the way an accent is stored, is ignored.
    /// That may work on one system and fail on another. Spell both the same way.
    WRONG_CASE = Warning "wrong-case";

    /// A path names a file that the mod does not ship.
    /// Fix the path, add the file, or stop excluding it.
    MISSING_FILE = Error "missing-file", "add the file, or correct the path";

    /// A path or a link leads out of the mod.
    /// Players get only the mod's own files. Move the file into the mod, or add it with
    /// `[[include]]`.
    OUTSIDE_MOD = Error "outside-mod";

    /// A picture or a sound is cut short or damaged, or is not a picture or a sound at all.
    /// Export it again. This is only a warning if nothing uses the file, or if the game keeps
    /// running anyway.
    BROKEN_ASSET = Error | Warning "broken-asset";

    /// A file's extension does not match its real format.
    /// Renaming a file does not convert it. Export it in the format that its extension says.
    MISNAMED_FILE = Warning "misnamed-file";

    /// A picture or a sound has a format that the game is not known to read.
    /// Convert it to one that the message names, or try it in the game.
    UNFAMILIAR_FORMAT = Warning "unfamiliar-format";

    /// An Ogg file contains something besides its one audio stream, often cover art.
    /// Some engines refuse such a file. Export it again without the extra stream.
    EXTRA_STREAM = Warning "extra-stream";

    /// Nothing in the mod refers to this file.
    /// It still ships. Remove it, or list it under `exclude`, to keep the download small.
    UNUSED_FILE = Note "unused-file";

    /// A file ships unchecked: it is text that was not recognised, or a sound that modpacker cannot check.
    /// If the text is one of the game's files, say which kind under `[files]` in `modpacker.toml`.
    NOT_CHECKED = Note "not-checked";

    /// A text file is saved in an encoding or a document format that the game may misread.
    /// Save it again as plain text, in the encoding that the message names.
    WRONG_ENCODING = Warning "wrong-encoding";

    /// Text is not UTF-8, and nothing says which code page it has, so it was read as Windows-1252.
    /// Letters of other alphabets then come out wrong in the pack and the report. Set `encoding` in
    /// `modpacker.toml`.
    ASSUMED_ENCODING = Note "assumed-encoding";

    /// A file whose lines end in LF or CRLF has a carriage return (CR) on its own.
    /// Some programs end the line there, and others do not. Remove it, or start a new line.
    STRAY_CR = Warning "stray-cr";

    /// A file has the replacement character, U+FFFD, where a letter once was.
    /// An editor opened it in the wrong encoding, and then saved it. Players would see a question
    /// mark. Type the letter again, or restore the file from a backup.
    LOST_LETTER = Warning "lost-letter";

    /// A file contains the markers that git leaves when it cannot merge two edits.
    /// Both edits would ship. Keep one, and remove the markers. This is an error if the game cannot
    /// read the file with them.
    CONFLICT_MARKERS = Warning | Error "conflict-markers";

    /// A file is the small pointer that Git LFS stores in place of the real one.
    /// Run `git lfs pull`. This is an error if the game cannot work without the file.
    LFS_POINTER = Warning | Error "lfs-pointer";

    /// A file contains only zero bytes.
    /// A crash or a failed copy can leave such a file. Restore it from a backup.
    ZEROED_FILE = Warning | Error "zeroed-file";

    /// A file is named like a copy or a sync conflict, and the game would load it.
    /// Its records may hide the real ones. Remove it, rename it, or list it under `exclude`.
    STRAY_COPY = Note "stray-copy";

    /// Code contains a typographic character, such as a curly quote or a long dash.
    /// Word processors and web pages put these in. The game expects the plain character.
    TYPOGRAPHY = Warning "typography";

    /// The input is over one of modpacker's limits, which are far above what a real mod needs.
    /// The message names the limit. Split or shrink what is too large.
    OVER_LIMIT = Error "over-limit";
}
