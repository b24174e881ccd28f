//! Where a release's files stand in its zip, and so where players have them.

use modpacker_format::ModPath;

use crate::Summary;

/// The one folder that Planet Centauri loads mods from. They all share it.
const SHARED_FOLDER: &str = "assets/moddable/";
/// The comment of a zip that goes over the game is this, and then the mod's name.
const COMMENT: &str = "Unpack this over the game's folder. What the game does not load goes into: ";

pub enum Placement {
    AtTop,
    /// All in a folder of this name.
    InFolder(String),
    /// What the game loads stands where the game looks for it. The rest is in a folder of this
    /// name, where it can replace no file of the game or of another mod.
    OverGame(String),
}

impl Placement {
    pub fn of(summary: &Summary) -> Self {
        if !summary.zip_without_folder {
            Self::InFolder(summary.name.clone())
        } else if summary.shipped().iter().any(|file| is_shared(&file.path)) {
            Self::OverGame(summary.name.clone())
        } else {
            Self::AtTop
        }
    }

    /// That of a zip of the mod `name`, which has `paths`. `has` tells what the zip holds.
    pub fn in_zip(name: &str, paths: &[&str], has: impl Fn(&str) -> bool) -> Self {
        let in_folder = Self::InFolder(name.into());
        in_folder.or_better(Self::in_folder(name, paths, &has), paths, &has)
    }

    /// The same for a folder, which is the mod's own or the game's.
    pub fn in_folder(name: &str, paths: &[&str], has: impl Fn(&str) -> bool) -> Self {
        if paths.iter().any(|path| is_shared(path)) {
            Self::OverGame(name.into()).or_better(Self::AtTop, paths, has)
        } else {
            Self::AtTop
        }
    }

    fn or_better(self, other: Self, paths: &[&str], has: impl Fn(&str) -> bool) -> Self {
        let found = |it: &Self| paths.iter().filter(|path| has(&it.place(path))).count();
        if found(&other) > found(&self) { other } else { self }
    }

    /// Where the mod's file `path` stands.
    pub fn place(&self, path: &str) -> String {
        match self {
            Self::AtTop => path.into(),
            Self::OverGame(_) if is_shared(path) => path.into(),
            Self::InFolder(name) | Self::OverGame(name) => format!("{name}/{path}"),
        }
    }

    /// The reverse. `None` if no file of the mod could stand there.
    pub fn path_in_mod<'a>(&self, placed: &'a str) -> Option<&'a str> {
        let in_folder = placed.split_once('/').map(|(_, path)| path);
        in_folder.into_iter().chain([placed]).find(|path| self.place(path) == placed)
    }

    /// Whether `placed` is in a folder that only this mod has files in.
    pub fn owns(&self, placed: &str) -> bool {
        match self {
            Self::AtTop => true,
            Self::InFolder(name) | Self::OverGame(name) => {
                placed.split_once('/').is_some_and(|(folder, _)| folder == name)
            }
        }
    }

    /// What a zip says of it, to players and to [`folder_in_comment`].
    pub(crate) fn comment(&self) -> Option<String> {
        if let Self::OverGame(name) = self { Some(format!("{COMMENT}{name}")) } else { None }
    }
}

/// The mod's own folder, if `comment` is that of a zip which goes over the game.
pub(crate) fn folder_in_comment(comment: &[u8]) -> Option<ModPath> {
    ModPath::new(std::str::from_utf8(comment).ok()?.strip_prefix(COMMENT)?).ok()
}

pub(crate) fn is_shared(path: &str) -> bool {
    path.get(..SHARED_FOLDER.len()).is_some_and(|it| it.eq_ignore_ascii_case(SHARED_FOLDER))
}
