//! Checks each file against what its name promises and what its users need.

use foldhash::HashMap;

use super::rules::{
    BROKEN_ASSET, EXTRA_STREAM, MISNAMED_FILE, MISSING_FILE, NOT_CHECKED, OVER_LIMIT,
    UNFAMILIAR_FORMAT, UNUSED_FILE, WRONG_ENCODING,
};
use super::{
    CascadeHint, Content, Context, Damage, Entry, FileId, FileUse, Finding, Format, Reading, Span,
    capitalised, has_extension, is_rare_picture, with_article,
};
use crate::schema::{Media, Severity};

pub(super) fn check(context: &Context, reading: &mut Reading) {
    let folder = context.folder;
    let uses = uses_by_file(context, reading);
    let findings = &mut reading.findings;

    for (file, entry) in folder.files().filter(|(_, entry)| !entry.is_po_file()) {
        let is_read = reading.read_as.contains_key(&file);
        if folder.was_too_large(file) {
            findings.push(folder.limits.file_too_large(file));
        } else if is_read && entry.content.format().is_none() {
            continue;
        } else if let Some(uses) = uses.get(&file) {
            for used in uses {
                findings.extend(fault(file, used.media, used.span, context));
            }
        } else if is_read {
            findings.extend(fault(file, None, file.whole(), context));
        } else if let Some(finding) = of_unused_file(file, entry, context) {
            // An own game has its own list, of which only a few get a note.
            if *finding.rule == UNUSED_FILE && !context.schema.settings.loads_any_file {
                reading.unused.push(file);
            }
            findings.push(finding);
        }
    }
}

/// For each file, its first use as each kind of media.
fn uses_by_file(context: &Context, reading: &Reading) -> HashMap<FileId, Vec<FileUse>> {
    let mut uses: HashMap<FileId, Vec<FileUse>> = HashMap::default();
    for used in &reading.files {
        let same_file = uses.entry(used.file).or_default();
        match same_file.iter_mut().find(|earlier| earlier.media == used.media) {
            Some(earlier) => earlier.span = earlier.span.min(used.span),
            None => same_file.push(*used),
        }
    }

    // A file that a mistyped path was meant for is not also unused.
    let mistyped = reading.findings.iter().filter(|finding| finding.rule.name == MISSING_FILE.name);
    let meant = mistyped.filter_map(|finding| finding.meant.as_deref());
    for file in meant.filter_map(|path| context.folder.find(path)) {
        uses.entry(file).or_insert_with(|| vec![FileUse::of(file)]);
    }
    uses
}

fn of_unused_file(file: FileId, entry: &Entry, context: &Context) -> Option<Finding> {
    let Some(mut fault) = fault(file, None, file.whole(), context) else {
        return document(file, entry, context).or_else(|| unused(file, entry, context));
    };
    if fault.severity == Severity::Error {
        fault.severity = Severity::Warning;
    }
    Some(fault)
}

/// What is wrong with a picture or a sound, where something `wants` it to be one.
fn fault(file: FileId, wants: Option<Media>, at: Span, context: &Context) -> Option<Finding> {
    let entry = context.folder.entry(file);
    let settings = &context.schema.settings;
    let path = &entry.path;
    let promised = Format::promised_by(path);
    let wants = wants.or(promised.map(Format::media));
    let broken = |message: String| {
        let finding = Finding { about: Some(file), ..BROKEN_ASSET.at(at, message) };
        finding.severity(settings.broken_assets.unwrap_or(Severity::Error))
    };
    let is_not = |what: &str| Some(broken(format!("`{path}` is {what}, not {}", noun(wants?))));
    if let Some((what, help)) = entry.damage.and_then(Damage::lost_content) {
        return Some(
            broken(format!("`{path}` holds {what}, and is not {}", noun(wants?))).help(help),
        );
    }

    let unchecked = |format: Format| {
        let message = format!(
            "`{path}` is not a kind of {} that modpacker can check, and ships unchecked",
            format.name()
        );
        Some(NOT_CHECKED.at(at, message).help("make sure that it plays in the game"))
    };
    match &entry.content {
        Content::Binary | Content::Text if settings.loads_any_file && is_rare(entry, wants) => None,
        Content::Foreign(format) if settings.loads_any_file && promised == Some(*format) => {
            if wants == Some(format.media()) { None } else { is_not(noun(format.media())) }
        }
        Content::Unchecked(format) if wants != Some(Media::Picture) => unchecked(*format),
        // An MP3 has no header, and players skip whatever stands before its first frame.
        Content::Binary if promised == Some(Format::Mp3) && wants == Some(Media::Audio) => {
            unchecked(Format::Mp3)
        }
        Content::Oversized { limit } => Some(OVER_LIMIT.at(at, format!("`{path}` is {limit}"))),
        Content::Broken { format, reason } => {
            let message = format!("`{path}` is a broken {} file: {reason}", format.name());
            Some(broken(message).help("export or copy it again"))
        }
        Content::Empty if wants == Some(Media::Audio) && settings.empty_audio_is_silence => None,
        Content::Empty => is_not("empty"),
        Content::Text => is_not("text")
            .map(|finding| finding.help("a download may have saved a web page in its place")),
        Content::Binary if promised.is_some() => is_not("in an unknown format"),
        Content::Binary => {
            wants.map(|wants| unfamiliar(format!("`{path}` is in an unknown format"), wants, at))
        }
        content => {
            let format = content.format()?;
            if wants.is_some_and(|wants| wants != format.media()) {
                return is_not(&format!("{} in {} format", noun(format.media()), format.name()));
            }
            let is_unfamiliar = match content {
                Content::Picture { .. } => !settings.loads_any_file && !format.is_common_picture(),
                _ => matches!(content, Content::Foreign(_)),
            };
            whole_but_odd(entry, format, is_unfamiliar, at)
        }
    }
}

/// Whether its name says that it is what is wanted, in a format that engines read and we do not.
fn is_rare(entry: &Entry, wants: Option<Media>) -> bool {
    match wants {
        Some(Media::Picture) => is_rare_picture(&entry.path),
        Some(Media::Audio) => has_extension(&entry.path, "aac aif aiff it mod qoa s3m xm"),
        None => false,
    }
}

fn whole_but_odd(entry: &Entry, format: Format, is_unfamiliar: bool, at: Span) -> Option<Finding> {
    let path = &entry.path;
    let misnamed = |real: &str, promised: &str| {
        let message = format!("`{path}` holds {real}, not {promised}");
        MISNAMED_FILE
            .at(at, message)
            .help(format!("renaming does not convert: export it as {promised}"))
    };
    match (&entry.content, Format::promised_by(path)) {
        (_, Some(promised)) if promised != format => Some(misnamed(format.name(), promised.name())),
        (Content::Audio { codec, .. }, _) if entry.extension() == "ogg" && codec != "vorbis" => {
            Some(misnamed(&format!("Ogg {}", capitalised(codec)), "Ogg Vorbis"))
        }
        (Content::Audio { extra_streams, .. }, _) if !extra_streams.is_empty() => {
            let extra = with_article(&format!("extra stream ({})", extra_streams.join(", ")));
            let finding = EXTRA_STREAM.at(at, format!("`{path}` holds {extra} beside its audio"));
            Some(finding.help("this is often cover art: export the audio alone"))
        }
        _ if is_unfamiliar && at.range().is_some() => {
            let message =
                format!("`{path}` is {}, which the game is not known to read", format.name());
            Some(unfamiliar(message, format.media(), at))
        }
        _ => None,
    }
}

fn unfamiliar(message: String, media: Media, at: Span) -> Finding {
    UNFAMILIAR_FORMAT
        .at(at, message)
        .help(format!("convert it, as {} in the game's own format", noun(media)))
}

fn noun(media: Media) -> &'static str {
    match media {
        Media::Picture => "a picture",
        Media::Audio => "a sound",
    }
}

/// A word processor's document under the name of a text file: the game cannot read it.
fn document(file: FileId, entry: &Entry, context: &Context) -> Option<Finding> {
    const KINDS: [(&[u8], &str); 3] = [
        (b"{\\rtf", "a rich-text (RTF) document"),
        (b"PK\x03\x04", "a Word or spreadsheet document"),
        (b"\xd0\xcf\x11\xe0", "a Word or spreadsheet document"),
    ];
    let is_plain_text = has_extension(&entry.path, "txt ini json xml rkt csv");
    if !is_plain_text || entry.declared.is_some() || entry.is_for_people() {
        return None;
    }
    let bytes = context.folder.bytes(file)?;
    let (_, kind) = KINDS.iter().find(|(magic, _)| bytes.starts_with(magic))?;
    let finding =
        WRONG_ENCODING.at(file.whole(), format!("`{}` is {kind}, not plain text", entry.path));
    Some(finding.help("the game cannot read it, and it was not checked: save it as plain text"))
}

fn unused(file: FileId, entry: &Entry, context: &Context) -> Option<Finding> {
    let path = &entry.path;
    if entry.is_for_people()
        || entry.declared.is_some()
        || path.eq_ignore_ascii_case("steamicon.png")
        || is_compiled_catalog(entry, context)
    {
        None
    } else if entry.content == Content::Text {
        let finding = NOT_CHECKED
            .at(file.whole(), format!("`{path}` was not recognised, and ships unchecked"));
        Some(finding.help(match context.schema.game_file {
            Some(_) => "if it holds a table, name it under that table's `files` in the game file",
            None => "say what it is under `[files]` in modpacker.toml; `text` means that it is not checked",
        }))
    } else {
        Some(
            UNUSED_FILE
                .at(file.whole(), format!("nothing refers to `{path}`; it still ships"))
                .hint(CascadeHint::UnusedFile(file)),
        )
    }
}

/// Poedit writes one beside each PO file that it saves.
fn is_compiled_catalog(entry: &Entry, context: &Context) -> bool {
    let source = entry.path.strip_suffix(".mo").map(|stem| format!("{stem}.po"));
    source.is_some_and(|source| context.folder.find(&source).is_some())
}
