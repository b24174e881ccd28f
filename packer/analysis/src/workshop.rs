//! What Steam would refuse, by Valve's documentation.

use std::path::Path;

use modpacker_core::schema::Severity;
use modpacker_core::{Content, Format, size};

use crate::config::Setting;
use crate::junk::ICON;
use crate::rules::WORKSHOP_LIMIT;
use crate::{Facts, Finding, Place, Shipped, Summary, Verdict, Vfs, facts_of};

/// Valve says "under 1 MB", and not which megabyte it means.
const ICON_DOUBTFUL: u64 = 1_000_000;
const ICON_REFUSED: u64 = 1 << 20;
const MAX_TITLE: usize = 128;
const MAX_DESCRIPTION: usize = 7_999;

/// Reports what Steam would refuse in `checked`, whose bundle is, or would be, in `bundle`.
pub fn check(checked: &Summary, verdict: &mut Verdict, vfs: &dyn Vfs, bundle: &Path) {
    let mut findings = Vec::new();
    let shipped = checked.files.iter().find(|file| file.path.eq_ignore_ascii_case(ICON));
    // One in the bundle under another spelling stays there, and is the one that is uploaded.
    let stays = |icon: &Shipped| {
        vfs.in_any_case(bundle, ICON).is_some_and(|other| !other.ends_with(icon.path.as_str()))
    };
    let fault = match shipped.filter(|icon| !stays(icon)) {
        Some(icon) => icon_fault(&icon.facts, &icon.path, &icon.path),
        None => vfs.in_any_case(bundle, ICON).and_then(|icon| {
            let facts = facts_of(vfs, &icon)?;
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
    verdict.report(findings);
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
            .at(at, format!("`{shown}` is not a complete PNG picture{}", is.unwrap_or_default()));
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
        .then(|| finding.help("steamcmd is reported not to support escapes; curly quotes are kept"))
}
