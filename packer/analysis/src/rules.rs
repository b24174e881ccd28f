//! The rules about a mod's folder, its config and its outputs.

use modpacker_core::schema::Schema;
use modpacker_core::{Game, Registry, Rule};

modpacker_core::declare_rules! { pub,
    /// `modpacker.toml` has a key or a value that modpacker does not know, or names something that does not exist.
    /// Ignoring the setting could ship the wrong files, so this stops the build.
    BAD_CONFIG = Error "bad-config";

    /// No file in the folder looks like a file of one of the games.
    /// Check that you gave the mod's own folder. If you did, name the game with `game` in
    /// `modpacker.toml`. A game of your own needs a game file, which describes its tables. If it has
    /// no tables, use the game `files`.
    UNKNOWN_GAME = Error "unknown-game";

    /// An optional dependency is not on this machine.
    /// A record that is meant to change one of its records would be packed as a new one. Put its
    /// pack where modpacker finds it. If only the order matters, list it under `load_after`.
    ABSENT_DEPENDENCY = Warning "absent-dependency";

    /// The game's pack was built by an older modpacker, so the game may not read the mod's pack.
    /// A mod's pack has format 3. The game reads that once its maker has updated `modpacker-format`.
    OLD_GAME = Note "old-game", "until the game is updated, build its mods with the modpacker that built it";

    /// Two mods give different values to one field, or both define one thing.
    /// It is found when mods are checked together. Where the game can load both, the later mod counts, and what
    /// the other has done is lost. If that is meant, list the other under `depends`. Otherwise
    /// choose another id, or use `_add` and `_increase`, which combine.
    MOD_CONFLICT = Warning "mod-conflict";

    /// The game would refuse to load a mod, by itself or after the others.
    /// The message is the one that a player would get. Update the mod. If the game has renamed
    /// something, `was` and `renamed` in its game file keep older mods working.
    MOD_REFUSED = Error "mod-refused";

    /// The whole mod is one folder deeper than the folder that you gave, as happens after Windows' "Extract all".
    /// Its paths would not work, and the release would have an extra folder. Give the inner folder
    /// instead. This is only a warning or a note if the layout may be intended. If it is, add a
    /// `modpacker.toml` to the outer folder.
    NESTED_MOD = Error | Warning | Note "nested-mod";

    /// The folder that you gave is the game's own, and not a mod.
    /// A release of it would publish the game's program and your saved games. Give the mod's folder
    /// instead, such as `mods/MyMod`.
    GAME_FOLDER = Error "game-folder";

    /// A `rename` or a `check --fix` has changed only some of its files.
    /// It is still running, or it was stopped. Run it again, or run `modpacker check --fix`: both
    /// first take back what was left unfinished.
    UNFINISHED_CHANGE = Error "unfinished-change";

    /// A file is executable on this disk, but it will not be for players.
    /// A file's mode never counts, so that Windows builds the same release. Scripts that start with
    /// `#!/` and programs for Linux and macOS get the executable bit by themselves. List any other
    /// under `executable` in `modpacker.toml`.
    LOST_MODE = Note "lost-mode";

    /// A pattern under `exclude`, `executable`, `only` or `[files]`, or in a game file, matches nothing.
    /// If it has a typo, private files may ship, or needed files may be left out. Correct it, or
    /// remove it.
    UNMATCHED_PATTERN = Warning "unmatched-pattern";

    /// A file is in iCloud, and only its placeholder is on the disk.
    /// The file would be missing from the release. Download it.
    CLOUD_PLACEHOLDER = Warning "cloud-placeholder";

    /// The mod's name or version cannot be part of a file name, or two mods share a name.
    /// The output files are named after the name and the version. Set another `name` or `version`
    /// in `modpacker.toml`.
    BAD_NAME = Error "bad-name";

    /// A file's name is one that Windows forbids, or is not Unicode.
    /// Players could not unpack it. Rename it, or list it under `exclude`.
    BAD_FILE_NAME = Error "bad-file-name";

    /// Two files would have the same path on Windows or macOS, or an included file has the path of another file.
    /// One would replace the other on a player's disk. Rename or remove one.
    PATH_COLLISION = Error "path-collision";

    /// A file or folder cannot be read, or a link is broken or leads in a circle.
    /// A release without it could be broken, and nobody would be told. Fix it, or list it under
    /// `exclude`.
    UNREADABLE = Error "unreadable";

    /// A file of the mod contains a private key, such as one for minisign, SSH, OpenPGP or a certificate.
    /// Anyone who has it can sign or log in under your name. Keep it outside the mod, and out of git.
    SECRET_KEY = Error "secret-key";

    /// A path is so long that Windows may refuse it once the path of the game's folder is added in front.
    /// Many Windows programs allow only 260 characters. Use shorter names, or fewer levels of
    /// folders.
    LONG_PATH = Warning "long-path";

    /// Something in the folder is neither a file nor a folder: a socket, a pipe or a device.
    /// It is not shipped. Remove it, or list it under `exclude`.
    SPECIAL_FILE = Warning "special-file";

    /// A picture does not fit onto a page of its atlas, even when it is trimmed.
    /// Its edge pixels are repeated around it (`extrude`), which also takes room. Raise `max_size`,
    /// or ship the picture as a separate file.
    TOO_LARGE_FOR_ATLAS = Error "too-large-for-atlas";

    /// A picture in an atlas has a colour profile, a gamma value or pixels that are not square, but the atlas keeps only its pixels.
    /// It may look different in the game than in your editor.
    ATLAS_LOSES = Note "atlas-loses", "save it in sRGB, with square pixels";

    /// A file matches the `files` of an atlas, and gets no frame.
    /// An atlas reads PNG, JPEG, BMP, GIF, WebP, TGA, QOI and Aseprite files. Export the file as
    /// one of those, or make the pattern narrower.
    NOT_IN_ATLAS = Warning | Note "not-in-atlas";

    /// The files that ship are larger than the game file's `budget`.
    /// The report shows where the bytes are.
    OVER_BUDGET = Error "over-budget";

    /// The bundle or the installed mod contains a file that modpacker did not put there.
    /// The file is left there, so it would be uploaded or loaded too. Move it into the mod, or
    /// remove it with `--prune`.
    STRANGER_FILE = Warning | Note "stranger-file";

    /// The build replaces or removes a file that you added to its outputs, or edited there.
    /// A copy is kept in `replaced`, in the output folder. Make the edit in the mod itself, or
    /// keep the file under another name.
    EDITED_OUTPUT = Warning "edited-output";

    /// Steam would refuse the upload: it is empty, or its preview, title or description breaks Steam's limits.
    /// The preview must be a real PNG under 1 MB. A title may have 128 bytes, and a description 7,999.
    WORKSHOP_LIMIT = Error | Warning | Note "workshop-limit";

    /// The steamcmd file next to the bundle would not upload to the mod's own Workshop item.
    /// If the file has no id, each upload creates a new item. If its id differs from `item_id`, the
    /// file may be the only place where that id is written down. Put the right number under
    /// `[workshop]`, and delete the file.
    WORKSHOP_ITEM = Warning "workshop-item";

    /// `--release` was given a version that has already been released with different content.
    /// Players would have two different releases with the same version. Raise the version.
    ALREADY_RELEASED = Error "already-released";

    /// A build has the same version as a release that `--release` has kept, but different content.
    /// The new zip is not the one that players have. That one stays in `releases`. Raise the
    /// version.
    RELEASED_VERSION = Warning "released-version";

    /// `--release` was given a lower version than the last one that it kept.
    /// Players and tools would think that it is the older release. Raise the version.
    LOWER_VERSION = Warning "lower-version";
}

/// Every rule there is, with the game that it belongs to, if only to one.
pub fn every(games: &Registry) -> impl Iterator<Item = (&'static Rule, Option<&dyn Game>)> {
    let mut of_games: Vec<(&Rule, Option<&dyn Game>)> = Vec::new();
    for game in games.all() {
        for rule in game.rules() {
            match of_games.iter_mut().find(|(known, _)| known.name == rule.name) {
                Some((_, owner)) => *owner = None,
                None => of_games.push((rule, Some(&**game))),
            }
        }
    }

    let shared = |rules: &'static [&'static Rule]| rules.iter().map(|rule| (*rule, None));
    let of_mods = shared(modpacker_core::rules::ALL).chain(shared(modpacker_lang::rules::ALL));
    let mut all: Vec<_> = of_mods.chain(of_games).chain(shared(ALL)).collect();
    all.sort_by_key(|(_, owner)| owner.is_some());
    all.into_iter()
}

/// "warning or note": the [severities](Rule::severities_in) of `rule` in a game.
pub fn severities_in(schema: &Schema, rule: &Rule) -> String {
    Vec::from_iter(rule.severities_in(schema).iter().map(|it| it.as_str())).join(" or ")
}

/// The same for each game that `rule` holds in, with the titles of the games that agree.
pub fn severities_by_game<'a>(rule: &Rule, games: &'a Registry) -> Vec<(String, Vec<&'a str>)> {
    let mut holders =
        Vec::from_iter(games.all().iter().filter(|game| game.rules().contains(&rule)));
    if holders.is_empty() {
        holders.extend(games.all());
    }

    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for schema in holders.into_iter().map(|game| game.schema()) {
        let severities = severities_in(schema, rule);
        let title = if schema.settings.loads_any_file {
            "a game of your own"
        } else {
            &schema.settings.title
        };
        match groups.iter_mut().find(|(known, _)| *known == severities) {
            Some((_, titles)) => titles.push(title),
            None => groups.push((severities, vec![title])),
        }
    }
    groups
}

/// `[rules]` may not lower these, because no complete release can be made with one.
pub fn is_always_an_error(rule: &Rule) -> bool {
    use modpacker_core::rules::{BAD_GAME_FILE, OUTSIDE_MOD, OVER_LIMIT};
    let always = [
        &ALREADY_RELEASED,
        &BAD_CONFIG,
        &BAD_FILE_NAME,
        &BAD_GAME_FILE,
        &BAD_NAME,
        &GAME_FOLDER,
        &OUTSIDE_MOD,
        &OVER_LIMIT,
        &PATH_COLLISION,
        &SECRET_KEY,
        &TOO_LARGE_FOR_ATLAS,
        &UNFINISHED_CHANGE,
        &UNKNOWN_GAME,
        &UNREADABLE,
    ];
    always.iter().any(|it| it.name == rule.name)
}
