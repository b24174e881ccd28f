//! What Steam would refuse, by Valve's documentation.

use std::path::Path;

use modpacker_core::schema::Severity;
use modpacker_core::{Content, Format, size};

use crate::config::{Setting, Workshop};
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

    let has_only_icon = checked.files.len() == usize::from(shipped.is_some());
    if has_only_icon && verdict.count(Severity::Error) == 0 {
        let message = "the mod has no files, so the bundle would be empty";
        findings.push(WORKSHOP_LIMIT.at(Place::file("."), message));
    }
    if let Some(workshop) = &checked.config.workshop {
        check_settings(workshop, &mut findings);
    }
    verdict.report(findings);
}

fn check_settings(workshop: &Workshop, findings: &mut Vec<Finding>) {
    for (what, text, most) in [
        ("title", &workshop.title, MAX_TITLE),
        ("description", &workshop.description, MAX_DESCRIPTION),
    ] {
        let Some(Setting { value: text, at }) = text else { continue };
        if text.len() > most {
            let message =
                format!("the {what} is {} bytes long, and Steam takes {most}", text.len());
            let help = "shorten it: a letter outside English takes two bytes or more";
            findings.push(WORKSHOP_LIMIT.at(at.clone(), message).help(help));
        }

        if workshop.app_id.is_some() && text.contains(['"', '\\']) {
            let message = format!(
                "in the {what}, each quote `\"` is rewritten as `'`, and each backslash as `/`"
            );
            let finding = WORKSHOP_LIMIT.at(at.clone(), message).severity(Severity::Note);
            let help = "steamcmd is reported not to support escapes; curly quotes are kept";
            findings.push(finding.help(help));
        }
    }

    if let (None, Some(item)) = (&workshop.app_id, &workshop.item_id) {
        let message = "`item_id` needs `app_id` too, so no file for steamcmd is written";
        let finding = WORKSHOP_LIMIT.at(item.at.clone(), message).severity(Severity::Warning);
        findings.push(finding.help("it is the number in the address of the game's store page"));
    }
}

fn icon_fault(icon: &Facts, path: &str, shown: &str) -> Option<Finding> {
    let at = Place::file(path);
    if !matches!(icon.content, Content::Picture { format: Format::Png, .. }) {
        let mut message = format!("`{shown}` is not a complete PNG picture");
        if let Some(format) = icon.content.format()
            && format != Format::Png
        {
            message += &format!(", but {}", format.name());
        }
        return Some(
            WORKSHOP_LIMIT.at(at, message).help("export the Workshop preview again, as PNG"),
        );
    }
    if icon.size < ICON_DOUBTFUL {
        return None;
    }

    let severity = if icon.size >= ICON_REFUSED { Severity::Error } else { Severity::Warning };
    let message = format!("`{shown}` is {}, and Steam takes a preview under 1 MB", size(icon.size));
    Some(WORKSHOP_LIMIT.at(at, message).severity(severity).help("scale it down: 512×512 is plenty"))
}
