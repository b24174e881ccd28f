//! What Steam would refuse, and the file that steamcmd uploads by. It follows Valve's
//! documentation; nothing here talks to Steam.

use std::path::{Path, PathBuf};

use modpacker_format::Hash;
use modpacker_games::{Content, Format, Source, size};
use modpacker_schemas::Severity;

use modpacker_analysis::config::{Setting, Workshop};
use modpacker_analysis::junk::{ICON, MODINFO};
use modpacker_analysis::rules::{WORKSHOP_ITEM, WORKSHOP_LIMIT};
use modpacker_analysis::{Error, Facts, Finding, Place, Shipped, Summary, Verdict, Vfs, facts_of};

use crate::disk::{DiskVfs, real_path};

/// Valve says "under 1 MB", and not which megabyte it means.
const ICON_DOUBTFUL: u64 = 1_000_000;
const ICON_REFUSED: u64 = 1 << 20;
const MAX_TITLE: usize = 128;
const MAX_DESCRIPTION: usize = 7_999;

/// Reports what Steam would refuse in `checked`, whose bundle is, or would be, in `bundle`.
pub(crate) fn check(checked: &Summary, verdict: &mut Verdict, bundle: &Path) {
    let mut findings = Vec::new();
    let shipped = checked.files.iter().find(|file| file.path.eq_ignore_ascii_case(ICON));
    // One in the bundle under another spelling stays there, and is the one that is uploaded.
    let stays = |icon: &Shipped| {
        DiskVfs.in_any_case(bundle, ICON).is_some_and(|other| !other.ends_with(icon.path.as_str()))
    };
    let fault = match shipped.filter(|icon| !stays(icon)) {
        Some(icon) => icon_fault(&icon.facts, &icon.path, &icon.path),
        None => DiskVfs.in_any_case(bundle, ICON).and_then(|icon| {
            let facts = facts_of(&DiskVfs, &icon)?;
            icon_fault(&facts, ICON, &icon.display().to_string())
        }),
    };
    if let Some(fault) = fault {
        // What is said of any picture would only repeat this.
        verdict.findings.retain(|finding| finding.at != fault.at);
        findings.push(fault);
    }
    if checked.files.len() == usize::from(shipped.is_some()) && verdict.count(Severity::Error) == 0
    {
        findings.push(
            WORKSHOP_LIMIT
                .at(Place::file("."), "the mod has no files, so the bundle would be empty"),
        );
    }
    if let Some(workshop) = &checked.config.workshop {
        findings
            .extend(workshop.title.as_ref().and_then(|title| too_long("title", title, MAX_TITLE)));
        findings.extend(
            workshop
                .description
                .as_ref()
                .and_then(|text| too_long("description", text, MAX_DESCRIPTION)),
        );
        if workshop.app_id.is_some() {
            let texts = [("title", &workshop.title), ("description", &workshop.description)];
            findings.extend(
                texts.into_iter().filter_map(|(what, text)| rewritten(what, text.as_ref()?)),
            );
        }
        if let (None, Some(item)) = (&workshop.app_id, &workshop.item_id) {
            let finding = WORKSHOP_LIMIT.at(
                item.at.clone(),
                "`item_id` needs `app_id` too, so no file for steamcmd is written",
            );
            findings.push(
                finding
                    .severity(Severity::Warning)
                    .help("it is the number in the address of the game's store page"),
            );
        }
    }
    findings.extend(other_item(checked, bundle));
    verdict.report(findings);
}

fn vdf_of(checked: &Summary, bundle: &Path) -> PathBuf {
    bundle.with_file_name(vdf_name(checked))
}

pub(crate) fn vdf_name(checked: &Summary) -> String {
    format!("{}.vdf", checked.name)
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
fn other_item(checked: &Summary, bundle: &Path) -> Option<Finding> {
    let vdf = Some(vdf_of(checked, bundle)).filter(|vdf| vdf.is_file())?;
    let configured = checked.config.workshop.as_ref().and_then(Workshop::item);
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

fn icon_fault(icon: &Facts, path: &str, shown: &str) -> Option<Finding> {
    let at = Place::file(path);
    if !matches!(icon.content, Content::Picture { format: Format::Png, .. }) {
        let is = icon
            .content
            .format()
            .filter(|format| *format != Format::Png)
            .map(|format| format!(", but {}", format.name()));
        let finding = WORKSHOP_LIMIT
            .at(at, format!("`{shown}` is not a whole PNG picture{}", is.unwrap_or_default()));
        return Some(finding.help("export the Workshop preview again, as PNG"));
    }
    let severity = if icon.size >= ICON_REFUSED { Severity::Error } else { Severity::Warning };
    let finding = WORKSHOP_LIMIT
        .at(at, format!("`{shown}` is {}, and Steam takes a preview under 1 MB", size(icon.size)));
    (icon.size >= ICON_DOUBTFUL)
        .then(|| finding.severity(severity).help("scale it down: 512×512 is plenty"))
}

fn too_long(what: &str, text: &Setting<String>, most: usize) -> Option<Finding> {
    let finding = WORKSHOP_LIMIT.at(
        text.at.clone(),
        format!("the {what} is {} bytes long, and Steam takes {most}", text.value.len()),
    );
    (text.value.len() > most)
        .then(|| finding.help("shorten it: a letter outside English takes two bytes or more"))
}

fn rewritten(what: &str, text: &Setting<String>) -> Option<Finding> {
    let message =
        format!("in the {what}, each quote `\"` is rewritten as `'`, and each backslash as `/`");
    let finding = WORKSHOP_LIMIT.at(text.at.clone(), message).severity(Severity::Note);
    text.value
        .contains(['"', '\\'])
        .then(|| finding.help("steamcmd is reported not to honour escapes; curly quotes stay"))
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
    checked: &Summary,
    bundle: Option<&Path>,
    own_icon: Option<&str>,
    note: Option<&str>,
    new_item: bool,
) -> Result<Option<Upload>, Error> {
    let workshop = checked.config.workshop.as_ref();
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
    let vdf = real_path(&vdf_of(checked, bundle))?;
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

    let folder = real_path(bundle)?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if folder.contains(['"', '\\']) {
        return Err(Error::Usage(format!(
            "steamcmd cannot be given the path `{folder}`: it holds a quote or a backslash"
        )));
    }
    let shipped_icon = checked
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
        .or_else(|| (item_id == 0).then(|| checked.name.clone()));
    let keys = [
        ("appid", Some(app.value.to_string())),
        ("publishedfileid", Some(item_id.to_string())),
        ("previewfile", icon.map(|icon| format!("{folder}/{icon}"))),
        ("contentfolder", Some(folder)),
        ("visibility", workshop.visibility.map(|number| number.to_string())),
        ("title", title),
        ("description", workshop.description.as_ref().map(|text| text.value.clone())),
        ("changenote", Some(note.map_or_else(|| checked.title(), Into::into))),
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
