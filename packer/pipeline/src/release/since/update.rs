//! The change note and the update zip that `--since` makes, and what becomes of earlier ones.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::{Placement, Zip, store};
use modpacker_analysis::rules::STRANGER_FILE;
use modpacker_analysis::zipped::UPDATE_COMMENT;
use modpacker_analysis::{
    Checked, Error, NamedGame, Options, Place, Purpose, Shipped, Summary, facts_of,
};
use modpacker_core::schema::Severity;
use modpacker_core::{Source, shown};
use modpacker_diff::{Diff, NoteFormat, Side, change_note};
use modpacker_format::internal::{Blob, deflate};
use modpacker_format::{Hash, Manifest, ModPath};

use crate::disk::DiskVfs;
use crate::last::is_last;
use crate::manifests::manifest_of;
use crate::options::PackOptions;
use crate::release::blobs;
use crate::release::earlier::EarlierReader;
use crate::release::names::{MANIFEST, NOTE, UPDATE as ZIP};
use crate::release::tracked::{Owner, TrackedFolder};
use crate::releases::{self, OpenRelease};
use crate::stage::{Disk, Stage};

/// Stands in the update zip, beside the mod's folder.
const REMOVALS: &str = "DELETE THESE FILES.txt";
const STALE: &str = "it does not describe this release";

/// What `--since` gives.
#[derive(Debug)]
pub struct Update {
    pub diff: Diff,
    pub note: PathBuf,
    /// The note was edited, and what it was made from still holds, so it stays.
    pub note_kept: bool,
    pub zip: PathBuf,
    /// Where the update from another release went, whose name this one takes.
    pub earlier: Option<PathBuf>,
}

/// What an update zip is made from.
pub(super) struct ZipContents<'a> {
    pub files: &'a [Shipped],
    /// The name and the place of a file to put beside the mod's folder.
    pub beside: Option<&'a (String, PathBuf)>,
}

/// What is to become of a release's update files.
#[derive(Default)]
pub(super) struct Plan {
    /// The change note that holds for this release, with the author's edits.
    pub note: Option<String>,
    /// What changed, and the release that it changed from.
    changes: Option<(Diff, Manifest)>,
    note_kept: bool,
    earlier: Option<String>,
}

impl Plan {
    /// `hash` is that of the new release, and `sides` are what [`sides`] gave.
    pub(super) fn new(
        checked: &Summary,
        hash: Hash,
        sides: Option<&(OpenRelease, OpenRelease)>,
        options: &PackOptions,
        tracked: &mut TrackedFolder,
    ) -> Result<Self, Error> {
        let (note, zip) = (name(checked, NOTE), name(checked, ZIP));
        for earlier in &UpdateRange::kept_files(tracked, ZIP, &zip) {
            if UpdateRange::of(&tracked.path(earlier))
                .is_some_and(|it| it.is_outdated(checked, hash))
            {
                tracked.remove(earlier, STALE)?;
            }
        }
        let Some((old, new)) = sides else {
            return Self::without_changes(checked, hash, tracked);
        };
        let refusal = |why| Error::Input(format!("cannot compare with `--since`: {why}"));
        let diff = modpacker_diff::diff(&old.release, &new.release).map_err(refusal)?;
        if let Some(why) = modpacker_diff::why_no_note(&old.release, &new.release) {
            return Err(refusal(why));
        }

        let old = old.release.manifest.clone();
        let mut plan = Self::default();
        let text = change_note(&diff, NoteFormat::of(checked), options.note.as_deref());
        plan.note_kept = tracked.owner(&note)? == Owner::Editor
            && tracked.wrote(&note, format!("{text}\n").as_bytes());
        if plan.note_kept {
            plan.note = read_note(&tracked.path(&note));
        } else {
            tracked.replace(&note, |file| read_note(file).as_ref() == Some(&text))?;
            plan.note = Some(text);
        }
        let from_elsewhere = UpdateRange::of(&tracked.path(&zip))
            .filter(|range| range.to.hash == hash && range.from.hash != old.hash);
        if let Some(range) = from_elsewhere {
            let earlier = range.file_name(checked, ZIP);
            tracked.replace(&earlier, |_| false)?;
            plan.earlier = Some(earlier);
        }
        tracked.replace(&zip, |_| false)?;
        plan.changes = Some((diff, old));
        Ok(plan)
    }

    /// What an earlier `--since` made holds for as long as the release is the same.
    fn without_changes(
        checked: &Summary,
        hash: Hash,
        tracked: &mut TrackedFolder,
    ) -> Result<Self, Error> {
        let (note, zip) = (name(checked, NOTE), name(checked, ZIP));
        let owners = [tracked.owner(&note)?, tracked.owner(&zip)?];
        if owners == [Owner::Nobody; 2] {
            return Ok(Self::default());
        }
        let is_same = match UpdateRange::of(&tracked.path(&zip)) {
            Some(range) => range.to.hash == hash,
            None => manifest_of(&tracked.path(&name(checked, MANIFEST)))
                .is_ok_and(|old| old.hash == hash),
        };
        if is_same {
            return Ok(Self { note: read_note(&tracked.path(&note)), ..Self::default() });
        }
        for (name, owner) in [note, zip].iter().zip(owners) {
            if owner == Owner::Stranger {
                let message = format!(
                    "`{}` was not written for this release, and stays there",
                    tracked.path(name).display()
                );
                let finding = STRANGER_FILE.at(Place::file("."), message).severity(Severity::Note);
                tracked.findings.push(finding.help("make sure that it fits, or move it"));
            } else {
                tracked.remove(name, STALE)?;
            }
        }
        Ok(Self::default())
    }

    pub(super) fn stage(
        self,
        checked: &Summary,
        contents: ZipContents,
        tracked: &mut TrackedFolder,
        stage: &Stage,
        disk: Disk,
    ) -> Result<Option<Update>, Error> {
        let Some((diff, old)) = self.changes else { return Ok(None) };
        let (note, zip) = (name(checked, NOTE), name(checked, ZIP));
        if let Some(text) = self.note
            && !self.note_kept
        {
            disk.write(&tracked.stage(&note, stage), format!("{text}\n").as_bytes())?;
        }
        write_zip(&tracked.stage(&zip, stage), &diff, &old, checked, contents, stage, disk)?;
        if let Some(earlier) = &self.earlier {
            disk.copy_for_good(&tracked.path(&zip), &tracked.stage(earlier, stage))?;
        }
        Ok(Some(Update {
            diff,
            note: tracked.path(&note),
            note_kept: self.note_kept,
            zip: tracked.path(&zip),
            earlier: self.earlier.map(|earlier| tracked.path(&earlier)),
        }))
    }
}

fn name(checked: &Summary, suffix: &str) -> String {
    format!("{}.{suffix}", checked.stem())
}

fn read_note(file: &Path) -> Option<String> {
    Some(Source::decode(&fs::read(file).ok()?).text.trim_end().into())
}

/// Anyone may have written the old release's version, so it may be unfit for a file's name.
fn file_label(side: &Side) -> String {
    let label = side.label();
    let is_fit =
        label.len() <= 40 && !label.contains('/') && ModPath::new(format!("v{label}-")).is_ok();
    if is_fit { label } else { format!("{:.8}", side.hash) }
}

/// The release of `--since`, and this one. `None` without it, and for a first `--release`.
pub(super) fn sides(
    checked: &Checked,
    files: &[Shipped],
    options: &PackOptions,
    out: &Path,
    disk: Disk,
) -> Result<Option<(OpenRelease, OpenRelease)>, Error> {
    let Summary { game, games, .. } = &*checked.summary;
    let Some((since, game)) = options.since.as_ref().zip(game.as_ref()) else {
        return Ok(None);
    };

    let new = OpenRelease::of_mod(&checked.analysis()?, files);
    let old = if !is_last(since) {
        let mut options = Options::new(games.clone(), Purpose::Check);
        // An older folder has a game file of its own.
        if game.schema().game_file.is_none() {
            options.game = Some(NamedGame::Known(game.clone()));
        }
        releases::open_older(since, &checked.summary, &options, disk.0)?
    } else if !options.release {
        let advice = "`--release` keeps one there";
        releases::open_file(
            &releases::last_kept(out, &new.release.manifest, games, advice)?,
            games,
        )?
    } else if let Some(pack) = releases::kept_before(out, &new.release.manifest, games)? {
        releases::open_file(&pack, games)?
    } else {
        return Ok(None);
    };
    Ok(Some((old, new)))
}

/// The two releases that an update leads between. A zip states them in its comment.
pub(super) struct UpdateRange {
    pub from: Side,
    pub to: Side,
}

impl UpdateRange {
    /// What the update is called once one from another release has taken its name.
    pub(super) fn file_name(&self, checked: &Summary, suffix: &str) -> String {
        format!("{}-{}-to-{}.{suffix}", checked.name, file_label(&self.from), file_label(&self.to))
    }

    /// The files that we have kept under such names, but for the `current` one.
    pub(super) fn kept_files(tracked: &TrackedFolder, suffix: &str, current: &str) -> Vec<String> {
        let mut names = tracked.written();
        names.retain(|name| name.contains("-to-") && name.ends_with(suffix) && name != current);
        names
    }

    /// Whether it leads to this version with other content than `hash`.
    pub(super) fn is_outdated(&self, checked: &Summary, hash: Hash) -> bool {
        self.to.version == checked.version && self.to.hash != hash
    }

    fn comment(diff: &Diff) -> String {
        let plain = |text: &str| shown(text).replace(char::is_control, " ");
        let end = |side: &Side| {
            format!("{} {}", side.hash, plain(side.version.as_deref().unwrap_or_default()))
        };
        format!(
            "{UPDATE_COMMENT}{} {} to {}, and no other release.\r\nfrom: {}\r\nto: {}\r\n",
            diff.name,
            plain(&diff.old.label()),
            diff.new.label(),
            end(&diff.old),
            end(&diff.new)
        )
    }

    fn of(zip: &Path) -> Option<Self> {
        let zip = zip::ZipArchive::new(std::io::BufReader::new(File::open(zip).ok()?)).ok()?;
        let comment = std::str::from_utf8(zip.comment()).ok()?;
        let end = |key: &str| {
            let (hash, version) =
                comment.lines().find_map(|line| line.strip_prefix(key))?.split_once(' ')?;
            let hash = <[u8; 32]>::from(blake3::Hash::from_hex(hash).ok()?).into();
            Some(Side { version: (!version.is_empty()).then(|| version.into()), hash })
        };
        Some(Self { from: end("from: ")?, to: end("to: ")? })
    }
}

/// Writes a zip of the files that a player of the `old` release lacks, and a list of those to delete.
fn write_zip(
    path: &Path,
    diff: &Diff,
    old: &Manifest,
    checked: &Summary,
    ZipContents { files, beside }: ZipContents,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    let mut zip = Zip::new(disk.create(path)?, checked);
    // By their bytes, since the diff passes over a picture that is only packed differently.
    let is_new =
        |file: &&Shipped| old.files.get(&file.path).is_none_or(|old| old.blake3 != file.facts.hash);
    for file in files.iter().filter(is_new) {
        let (blob, stored) = blobs::store(file, &[], stage.path("spool"), disk)?;
        disk.step("write", path, || {
            zip.add(file, blob, &mut stored.reader(&mut EarlierReader::new(None))?)
        })?;
        stored.discard(disk)?;
    }

    if let Some((name, source)) = beside {
        let facts = facts_of(&DiskVfs, source).ok_or_else(|| Error::Changed(source.clone()))?;
        // It is compressed already.
        let blob = Blob { size: facts.size, hash: facts.hash, deflated: None };
        disk.step("write", path, || zip.add_as(name, facts.crc32, blob, &mut File::open(source)?))?;
    }

    let (folder, placement) = match Placement::of(checked) {
        over_game @ Placement::OverGame(_) => ("the game's folder", over_game),
        _ => ("its folder", Placement::AtTop),
    };
    let leaving: String = diff.files.leaving().map(|path| placement.place(path) + "\r\n").collect();
    if !leaving.is_empty() {
        let list = format!(
            "These files are no longer part of {}. Delete them from {folder}.\r\n\r\n{leaving}",
            checked.title()
        );
        let crc32 = crc32fast::hash(list.as_bytes());
        let (blob, stored) = store(Hash::of(list.as_bytes()), None, list.into(), deflate);
        disk.step("write", path, || zip.add_as(REMOVALS, crc32, blob, &mut stored.as_slice()))?;
    }

    zip.set_comment(UpdateRange::comment(diff));
    disk.step("write", path, || zip.finish())
}
