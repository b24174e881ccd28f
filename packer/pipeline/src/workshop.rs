//! The file that steamcmd uploads by. It follows Valve's documentation; nothing here talks to Steam.

use std::path::{Path, PathBuf};

use modpacker_analysis::config::Workshop;
use modpacker_analysis::junk::{ICON, MODINFO};
use modpacker_analysis::rules::WORKSHOP_ITEM;
use modpacker_analysis::{Error, Finding, Place, Summary, Vfs};
use modpacker_core::{Source, slashed};
use modpacker_format::Hash;

use crate::disk::{DiskVfs, real_path};

fn vdf_of(summary: &Summary, bundle: &Path) -> PathBuf {
    bundle.with_file_name(vdf_name(summary))
}

pub(crate) fn vdf_name(summary: &Summary) -> String {
    format!("{}.vdf", summary.name)
}

/// What tells one file for steamcmd from another, though steamcmd rewrites it with its own spacing
/// and the item's id.
pub(crate) fn fingerprint(vdf: &[u8]) -> Hash {
    let text = Source::decode(vdf).text;
    let mut pieces: Vec<_> = text.split('"').collect();
    if let Some(key) = pieces.iter().position(|piece| piece.eq_ignore_ascii_case("publishedfileid"))
    {
        pieces.drain(key..pieces.len().min(key + 4));
    }
    let bare = |(at, piece): (usize, &str)| {
        if at % 2 == 0 { piece.split_whitespace().collect() } else { piece.to_owned() }
    };
    Hash::of(
        pieces.into_iter().enumerate().map(bare).collect::<Vec<String>>().join("\"").as_bytes(),
    )
}

/// The file that an earlier build wrote for steamcmd, where it disagrees about the item.
pub(crate) fn other_item(summary: &Summary, bundle: &Path) -> Option<Finding> {
    let vdf = Some(vdf_of(summary, bundle)).filter(|vdf| vdf.is_file())?;
    let configured = summary.config.workshop.as_ref().and_then(Workshop::item);
    let (at, why) = match (configured, written_back(&vdf)) {
        (Some(item), Some(other)) if item.value != other => {
            (item.at.clone(), format!("is for the item {other}, not {}", item.value))
        }
        (None, None) if DiskVfs.in_any_case(bundle, MODINFO).is_some() => (
            Place::file("."),
            format!("would create a new item, and the bundle's {MODINFO} owns one already"),
        ),
        _ => return None,
    };
    let finding = WORKSHOP_ITEM.at(at, format!("`{}` {why}", vdf.display()));
    Some(
        finding.help(
            "give the mod's own number as `item_id` under `[workshop]`, and delete that file",
        ),
    )
}

/// steamcmd's `workshopitem` file.
#[derive(Debug)]
pub struct Upload {
    /// An absolute path, as steamcmd needs it.
    pub vdf: PathBuf,
    /// 0 creates a new item.
    pub item_id: u64,
    pub(crate) text: String,
}

/// `None` where the config asks for no upload, or names no item and none is to be created.
pub(crate) fn upload(
    summary: &Summary,
    bundle: Option<&Path>,
    own_icon: Option<&str>,
    note: Option<&str>,
    new_item: bool,
) -> Result<Option<Upload>, Error> {
    let workshop = summary.config.workshop.as_ref();
    let Some((bundle, (workshop, app))) =
        bundle.zip(workshop.and_then(|it| Some((it, it.app_id.as_ref()?))))
    else {
        return if new_item {
            Err(Error::Usage(
                "`--new-item` needs `app_id` under `[workshop]` in modpacker.toml".into(),
            ))
        } else {
            Ok(None)
        };
    };
    let vdf = real_path(&vdf_of(summary, bundle))?;
    let item_id = match workshop.item().map(|item| item.value).or_else(|| written_back(&vdf)) {
        Some(id) => id,
        None if !new_item => return Ok(None),
        None if DiskVfs.in_any_case(bundle, MODINFO).is_some() => {
            return Err(Error::Input(format!(
                "`{}` has a {MODINFO}, so it owns a Workshop item already: give \
                 that item's number as `item_id` under `[workshop]`",
                bundle.display()
            )));
        }
        None => 0,
    };

    let folder = slashed(&real_path(bundle)?);
    if folder.contains(['"', '\\']) {
        return Err(Error::Usage(format!(
            "steamcmd cannot be given the path `{folder}`: it contains a quote or a backslash"
        )));
    }
    let shipped_icon = summary
        .files
        .iter()
        .map(|file| file.path.to_string())
        .find(|path| path.eq_ignore_ascii_case(ICON));
    let icon = own_icon
        .map(Into::into)
        .or(shipped_icon)
        .or_else(|| Some(DiskVfs.in_any_case(bundle, ICON)?.file_name()?.to_str()?.into()));
    let title = workshop
        .title
        .as_ref()
        .map(|title| title.value.clone())
        .or_else(|| (item_id == 0).then(|| summary.name.clone()));
    let keys = [
        ("appid", Some(app.value.to_string())),
        ("publishedfileid", Some(item_id.to_string())),
        ("previewfile", icon.map(|icon| format!("{folder}/{icon}"))),
        ("contentfolder", Some(folder)),
        ("visibility", workshop.visibility.map(|number| number.to_string())),
        ("title", title),
        ("description", workshop.description.as_ref().map(|text| text.value.clone())),
        ("changenote", Some(note.map_or_else(|| summary.title(), Into::into))),
    ];
    // steamcmd is reported not to honour escapes, so nothing that would need one is written.
    let line = |(key, value): (&str, Option<String>)| {
        Some(format!("\t\"{key}\"\t\"{}\"\n", value?.replace('"', "'").replace('\\', "/")))
    };
    let text = format!(
        "\"workshopitem\"\n{{\n{}}}\n",
        keys.into_iter().filter_map(line).collect::<String>()
    );
    Ok(Some(Upload { vdf, item_id, text }))
}

/// The id that steamcmd wrote into the file when it created the item.
fn written_back(vdf: &Path) -> Option<u64> {
    let text = Source::decode(&std::fs::read(vdf).ok()?).text;
    text.lines()
        .find_map(|line| {
            let mut words = line
                .split(|c: char| c == '"' || c == '{' || c.is_whitespace())
                .filter(|word| !word.is_empty());
            words.find(|word| word.eq_ignore_ascii_case("publishedfileid"))?;
            words.next()?.parse().ok()
        })
        .filter(|id| *id != 0)
}
