//! `world.ini`, which names the world, and `world.ver`, with which the game signs it.

use modpacker_core::rules::{MISSING_FIELD, MISSING_FILE};
use modpacker_core::schema::Severity;
use modpacker_core::{Record, shown, spelling};
use modpacker_format::Fields;

use super::binary;
use super::ini::{self, Section};
use super::rules::WORLD_SIGNATURE;
use super::world::World;

const SIGNATURE_SIZE: usize = 1192;
const SIGN_AGAIN: &str = "run `/version` in the game, and then pack";

pub(super) fn read(world: &mut World) {
    let folder = world.context.folder;
    let sections = ini::read("world.ini", world).unwrap_or_default();
    let mut records = Vec::new();
    let mut patches = Vec::new();
    for Section { name, entries } in &sections {
        match name.text.to_ascii_lowercase().as_str() {
            "world" => records.push(ini::record("world", "world", *name, entries, world)),
            "patches" => {
                patches.extend(entries.iter().map(|(from, url)| (from.text.to_owned(), url.text)))
            }
            _ => ini::report_section(*name, "`[world]` and `[patches]`", world),
        }
    }

    let signed = signature(records.first(), world);
    if let Some(record) = records.first_mut() {
        let given = |key: &str| Some((record.text(key)?.to_owned(), record.span_of(key)));
        (world.reading.name, world.reading.version) = (given("name"), given("version"));
        if let Some((version, at)) =
            given("version").filter(|(version, _)| decimal(version).is_none())
        {
            let finding = spelling::wrong_type("version", "a decimal number", &version, at);
            world.report(finding.severity(Severity::Warning));
        }
        record.fields.insert("patches", Fields::from_iter(patches));
        if let Some(signed) = signed {
            record.fields.insert("signed", signed);
        }
    } else if let Some(file) = folder.find("world.ini") {
        let finding = MISSING_FIELD
            .at(file.whole(), "`world.ini` has no `[world]` section")
            .about_unknown("world", "[world]", None);
        world.report(finding.help("it gives the world's `name` and `version`"));
    } else if let Some(file) = folder.find("quest.txt") {
        let message =
            "the world has no `world.ini`, which the game's installer needs to recognise a world";
        world.report(
            MISSING_FILE.at(file.whole(), message).severity(Severity::Warning).help(SIGN_AGAIN),
        );
    }
    world.reading.records.extend(records);
}

fn decimal(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if is_plain { text.parse().ok() } else { None }
}

/// What `world.ver` says, compared with the `[world]` section.
fn signature(section: Option<&Record>, world: &mut World) -> Option<Fields> {
    let file = world.context.folder.find("world.ver")?;
    world.reading.read_as.insert(file, "signature".into());
    let bytes = world.context.folder.bytes(file).unwrap_or_default();
    let version =
        bytes.get(8..).and_then(|rest| rest.first_chunk()).map(|bytes| f64::from_le_bytes(*bytes));
    let Some(version) =
        version.filter(|version| version.is_finite() && bytes.len() == SIGNATURE_SIZE)
    else {
        let message = format!(
            "`world.ver` is not the signature of {SIGNATURE_SIZE} bytes that the game is known to write"
        );
        world.report(WORLD_SIGNATURE.at(file.whole(), message).help(SIGN_AGAIN));
        return None;
    };
    let section = section?;
    let build = format!("{:X}", binary::int(&bytes, 0xa4));
    // The game shows four decimals.
    let differs = match (section.text("version"), section.text("wos")) {
        (Some(text), _) if decimal(text).is_some_and(|it| (it - version).abs() >= 0.00005) => {
            Some(("version", text, version.to_string()))
        }
        (_, Some(text)) if build != "0" && !text.eq_ignore_ascii_case(&build) => {
            Some(("wos", text, build.clone()))
        }
        _ => None,
    };
    if let Some((key, text, signed)) = differs {
        let message = format!(
            "`{key}` is {} here, but `world.ver` was signed with {}",
            shown(text),
            shown(&signed)
        );
        world.report(WORLD_SIGNATURE.at(section.span_of(key), message).help(SIGN_AGAIN));
    }

    let name_at = |at| binary::text(&bytes, at, 64, world.context.folder.code_page);
    let signed = Fields::new().with("version", version).with("wos", build);
    Some(signed.with("creator", name_at(0x18)).with("signer", name_at(0x60)))
}
