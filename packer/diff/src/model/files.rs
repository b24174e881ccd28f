//! The files that differ.

use std::collections::HashSet;

use modpacker_core::{fold, size};
use modpacker_format::ModPath;
use serde::Serialize;

use super::{Change, title};

#[derive(Debug, Default, Serialize)]
pub struct Files {
    pub added: Vec<SizedFile>,
    pub removed: Vec<SizedFile>,
    pub changed: Vec<ChangedFile>,
    pub renamed: Vec<Renamed>,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.arriving().next().is_none() && self.removed.is_empty()
    }

    /// The files of the new release that the old one lacks or has otherwise, with their sizes.
    pub fn arriving(&self) -> impl Iterator<Item = (&ModPath, u64)> {
        (self.added.iter().map(|file| (&file.path, file.size)))
            .chain(self.changed.iter().map(|file| (&file.path, file.size)))
            .chain(self.renamed.iter().map(|file| (&file.to, file.size)))
    }

    /// The paths that are gone. One that only changed its letter case is still the same file on Windows.
    pub fn leaving(&self) -> impl Iterator<Item = &ModPath> {
        let arriving: HashSet<_> = self.arriving().map(|(path, _)| fold(path)).collect();
        let gone = self
            .removed
            .iter()
            .map(|file| &file.path)
            .chain(self.renamed.iter().map(|file| &file.from));
        gone.filter(move |path| !arriving.contains(&fold(path)))
    }

    pub(crate) fn download(&self) -> u64 {
        self.arriving().map(|(_, size)| size).fold(0, u64::saturating_add)
    }

    /// Each change as what it is, its path, and a few words about it.
    pub fn described(&self) -> Vec<(Change, &ModPath, String)> {
        let added = self.added.iter().map(|file| (Change::Added, &file.path, size(file.size)));
        let removed =
            self.removed.iter().map(|file| (Change::Removed, &file.path, size(file.size)));
        let renamed = self.renamed.iter().map(|file| {
            (Change::Changed, &file.to, format!("renamed from {}, {}", file.from, size(file.size)))
        });
        let changed =
            self.changed.iter().map(|file| (Change::Changed, &file.path, file.describe()));
        let mut all: Vec<_> = added.chain(removed).chain(renamed).chain(changed).collect();
        all.sort_by_key(|(_, path, _)| *path);
        all
    }
}

impl ChangedFile {
    fn describe(&self) -> String {
        const USERS_SHOWN: usize = 6;
        let mut words = format!("{} → {}", size(self.old_size), size(self.size));
        if self.only_line_ends {
            words += ", only line ends";
        }
        let users = self
            .used_by
            .iter()
            .take(USERS_SHOWN)
            .map(|user| title(&user.noun, &user.id, user.name.as_deref()));
        if !self.used_by.is_empty() {
            words += &format!("; used by {}", users.collect::<Vec<_>>().join(", "));
        }
        if self.used_by.len() > USERS_SHOWN {
            words += &format!(" and {} more", self.used_by.len() - USERS_SHOWN);
        }
        words
    }
}

#[derive(Debug, Serialize)]
pub struct SizedFile {
    pub path: ModPath,
    pub size: u64,
}

#[derive(Debug, Serialize)]
pub struct ChangedFile {
    pub path: ModPath,
    pub old_size: u64,
    pub size: u64,
    pub only_line_ends: bool,
    /// For a picture or a sound, the records that show or play it.
    pub used_by: Vec<User>,
}

#[derive(Debug, Serialize)]
pub struct User {
    pub table: String,
    pub id: String,
    pub name: Option<String>,
    #[serde(skip)]
    pub(crate) noun: String,
}

#[derive(Debug, Serialize)]
pub struct Renamed {
    pub from: ModPath,
    pub to: ModPath,
    pub size: u64,
}
