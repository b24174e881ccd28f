//! Pairs the files of two releases, and finds those that differ.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use modpacker_core::{Format, Game};
use modpacker_format::internal::original;
use modpacker_format::{Hash, Manifest};

use crate::Release;
use crate::model::{ChangedFile, Files, Renamed, SizedFile, User};

pub(crate) fn compare(old: &Release, new: &Release, game: &dyn Game) -> Files {
    let only_in = |one: &Manifest, other: &Manifest| {
        let files = one.files.iter().filter(|(path, _)| !other.files.contains_key(*path));
        files
            .map(|(path, file)| (original(file), SizedFile { path: path.clone(), size: file.size }))
            .collect::<Vec<_>>()
    };
    let mut files = Files::default();
    let mut gone: BTreeMap<Hash, VecDeque<SizedFile>> = BTreeMap::new();
    for (hash, file) in only_in(&old.manifest, &new.manifest) {
        gone.entry(hash).or_default().push_back(file);
    }
    for (hash, file) in only_in(&new.manifest, &old.manifest) {
        // All empty files are alike, and that makes none a renamed other.
        let same = if file.size > 0 { gone.get_mut(&hash) } else { None };
        match same.and_then(VecDeque::pop_front) {
            Some(before) => {
                files.renamed.push(Renamed { from: before.path, to: file.path, size: file.size })
            }
            None => files.added.push(file),
        }
    }
    files.removed.extend(gone.into_values().flatten());
    files.removed.sort_by(|a, b| a.path.cmp(&b.path));

    let users = Users::of(if new.records.is_some() { new } else { old }, game);
    for (path, after) in &new.manifest.files {
        let Some(before) = old.manifest.files.get(path) else { continue };
        if before.blake3 == after.blake3 || original(before) == original(after) {
            continue;
        }

        let is_media = Format::promised_by(path).is_some();
        files.changed.push(ChangedFile {
            path: path.clone(),
            old_size: before.size,
            size: after.size,
            only_line_ends: before.lf.unwrap_or(before.blake3) == after.lf.unwrap_or(after.blake3),
            used_by: if is_media { users.of_file(path) } else { Vec::new() },
        });
    }
    files
}

type Key<'a> = (&'a str, &'a str);

/// A release's links, turned round. A file stands under the table "".
struct Users<'a> {
    release: &'a Release,
    game: &'a dyn Game,
    users: HashMap<Key<'a>, Vec<Key<'a>>>,
}

impl<'a> Users<'a> {
    fn of(release: &'a Release, game: &'a dyn Game) -> Self {
        let mut users: HashMap<_, Vec<_>> = HashMap::new();
        for (table, id, uses) in release
            .links
            .iter()
            .flat_map(|(table, ids)| ids.iter().map(move |(id, uses)| (table, id, uses)))
        {
            let files = uses.files.iter().map(|path| ("", path.as_str()));
            for used in
                files.chain(uses.records.iter().map(|(table, id)| (table.as_str(), id.as_str())))
            {
                users.entry(used).or_default().push((table.as_str(), id.as_str()));
            }
        }
        Self { release, game, users }
    }

    /// The records that name the file. Where one is only a resource, such as a sprite, also those
    /// that show it.
    fn of_file(&self, path: &'a str) -> Vec<User> {
        let schema = self.game.schema();
        let of = |key| self.users.get(&key).into_iter().flatten().copied();
        let resource = |(table, _): &Key| {
            schema.tables.get(*table).is_some_and(|table| !table.saved && !table.numbered)
        };
        let further: BTreeSet<_> = of(("", path)).filter(resource).flat_map(of).collect();
        let users =
            of(("", path)).filter(|user| !further.contains(user)).chain(further.iter().copied());
        let user = |(table, id): Key| User {
            table: table.into(),
            id: id.into(),
            name: self.release.display_name(table, id),
            noun: schema.noun(table).into(),
        };
        users.map(user).collect()
    }
}
