//! The rules about a mod's folder, its config and its outputs.

use modpacker_games::{Registry, Rule};

modpacker_games::declare_rules! { pub,
    /// `modpacker.toml` has a key or a value that modpacker does not know, or names what is not there.
    /// A setting that was ignored in silence could ship the wrong files, so this stops the build.
    BAD_CONFIG = Error "bad-config";

    /// No file in the folder looks like a file of one of the games.
    /// Name the mod's own folder. If it is the right one, give `--game`, or `game` in `modpacker.toml`.
    /// For a game of your own, `modpacker new --infer` describes its tables, and `files` is a game without any.
    UNKNOWN_GAME = Error "unknown-game";

    /// All of the mod stands in one folder inside the one that was named, as after Windows' "Extract all".
    /// Its paths would lead nowhere, and the release would have a folder too many. Name the inner
    /// folder. It is a warning or a note where the layout may be meant; a `modpacker.toml` says that it is.
    NESTED_MOD = Error "nested-mod";
    /// A pattern under `exclude`, `only` or `[files]`, or in a game file, matches nothing.
    /// With a typo there, private files ship or needed ones do not. Correct it, or remove it.
    UNMATCHED_PATTERN = Warning "unmatched-pattern";
    /// A file is in iCloud, and only its placeholder is on the disk.
    /// The release would lack it. Download it.
    CLOUD_PLACEHOLDER = Warning "cloud-placeholder";
    /// The mod's name or version cannot be part of a file name, or two mods share a name.
    /// The outputs are named after both. Set another `name` or `version` in `modpacker.toml`.
    BAD_NAME = Error "bad-name";

    /// A file's name is one that Windows forbids, or is not Unicode.
    /// Players could not unpack it. Rename it, or list it under `exclude`.
    BAD_FILE_NAME = Error "bad-file-name";

    /// Two files would have the same path on Windows or macOS, or an include covers another file.
    /// One would replace the other on a player's disk. Rename or remove one.
    PATH_COLLISION = Error "path-collision";

    /// A file or folder cannot be read, or a link dangles or loops.
    /// Shipping without it would break the mod in silence. Mend it, or list it under `exclude`.
    UNREADABLE = Error "unreadable";

    /// A file of the mod holds a secret key for signing.
    /// Whoever has it can sign releases in your name. Keep it outside the mod, and out of git.
    SECRET_KEY = Error "secret-key";

    /// A path is so long that Windows may refuse it once the game's own folder stands in front.
    /// Many Windows programs stop at 260 characters. Shorten the names, or flatten the folders.
    LONG_PATH = Warning "long-path";

    /// Something in the folder is neither a file nor a folder: a socket, a pipe or a device.
    /// It is not shipped. Remove it, or list it under `exclude`.
    SPECIAL_FILE = Warning "special-file";

    /// A picture does not fit onto a page of its atlas, even when it is trimmed.
    /// Its edge is extruded, which takes room too. Raise `max_size`, or ship it as a file of its own.
    TOO_LARGE_FOR_ATLAS = Error "too-large-for-atlas";

    /// A picture in an atlas has a colour profile, a gamma or an animation, and a page keeps only pixels.
    /// It may look otherwise in the game than in your editor. Export it as a still picture in sRGB.
    ATLAS_LOSES = Note "atlas-loses";

    /// The bundle or the installed mod holds a file that modpacker did not put there.
    /// It stays, so it would be uploaded or loaded too. Move it into the mod, or use `--prune`.
    STRANGER_FILE = Warning "stranger-file";

    /// The build replaces or removes a file that you wrote or edited among its outputs.
    /// A copy is kept in `replaced`, in the output folder. Make the edit in the mod itself, or
    /// keep the file under another name.
    EDITED_OUTPUT = Warning "edited-output";

    /// Steam would refuse the upload: its preview, title or description is unfit, or it is empty.
    /// The preview must be a real PNG under 1 MB. A title may have 128 bytes, and a description 7,999.
    WORKSHOP_LIMIT = Error "workshop-limit";

    /// The file for steamcmd beside the bundle would upload to another item than the mod's.
    /// If it has no id, each upload creates a new item. If it has another than `item_id`, that may be
    /// the only record of it. Put the right number under `[workshop]`, and delete the file.
    WORKSHOP_ITEM = Warning "workshop-item";

    /// `--release` was given a version that is released already, with other content.
    /// Players could not tell the two apart. Raise the version.
    ALREADY_RELEASED = Error "already-released";
    /// A build carries a version that `--release` has kept, and has other content.
    /// Its zip is not the one that players have, which stays in `releases`. Raise the version.
    RELEASED_VERSION = Warning "released-version";
    /// `--release` was given a lower version than the last one that it kept.
    /// Players and tools would take it for the older one. Raise the version.
    LOWER_VERSION = Warning "lower-version";
}

/// The warnings that each release has added since there were baselines, oldest first. A baseline
/// states how many of these lists its writer knew. It cannot hold the findings of a later one.
pub(crate) const ADDED_WARNINGS: &[&[&str]] = &[&[
    "bare-scene-number",
    "cloud-placeholder",
    "conflict-markers",
    "game-and-offer",
    "heals-nothing",
    "lfs-pointer",
    "missing-elements",
    "nested-mod",
    "stray-cr",
    "unmatched-pattern",
    "zeroed-file",
    // The first three are older, and have since come to see across scripts and games.
    "endless-loop",
    "never-started",
    "unreachable-statement",
    "conflicting-attributes",
    "constant-test",
    "empty-cookie-name",
    "falls-through",
    "ignored-field",
    "misleading-indentation",
    "missing-end",
    "never-read",
    "never-set",
    "no-effect",
    "no-open-option",
    "no-result",
    "not-an-enchantment",
    "unmatched-jump",
    "endless-run",
    "run-fault",
    "run-remark",
    "unclear-value",
    "unread-rows",
]];

/// Every rule there is, with the game that it belongs to, if only to one.
pub fn every() -> impl Iterator<Item = (&'static Rule, Option<&'static str>)> {
    let shared = modpacker_games::rules::ALL.iter().chain(modpacker_games::flow::rules::ALL);
    let shared = shared.chain(ALL).map(|rule| (*rule, None));
    let games = Registry::default().all().to_vec().into_iter();
    shared.chain(games.flat_map(|game| game.rules.iter().map(|rule| (*rule, Some(game.name)))))
}

/// Whether `[rules]` may lower a rule. These errors mean that no whole release can be made.
pub fn is_firm(rule: &Rule) -> bool {
    use modpacker_games::rules::{BAD_GAME_FILE, OUTSIDE_MOD, OVER_LIMIT};
    let firm =
        [&BAD_CONFIG, &UNKNOWN_GAME, &BAD_NAME, &BAD_FILE_NAME, &PATH_COLLISION, &UNREADABLE];
    firm.into_iter()
        .chain([
            &ALREADY_RELEASED,
            &BAD_GAME_FILE,
            &SECRET_KEY,
            &TOO_LARGE_FOR_ATLAS,
            &OUTSIDE_MOD,
            &OVER_LIMIT,
        ])
        .any(|firm| firm.name == rule.name)
}
