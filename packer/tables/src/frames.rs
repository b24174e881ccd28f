//! The records of the frames and the animations that atlases hold.

use std::collections::BTreeSet;

use modpacker_core::rules::{FAILED_CHANGE, UNKNOWN_ID};
use modpacker_core::schema::{ANIMATIONS, FRAMES, Severity, Table};
use modpacker_core::{
    Animation, CascadeHint, Changes, Context, FileId, Finding, Findings, Frame, Reading, RowWriter,
    Slice, Trimmed, frame_id, shown,
};
use modpacker_format::internal::{DIRECTIONS, LayersExt, RecordChange, TableShape};
use modpacker_format::{Fields, Hash, Value};

use crate::checks::Finished;

pub(crate) const NO_FRAMES: &str = "it has given no frames";

/// None unless the game has atlases. A mod's are noted among its `changes`.
pub(super) fn read(context: &Context, changes: &mut Changes) -> Vec<Finished> {
    let (sprites, mut finished) = (context.sprites, Vec::new());
    let is_for_old_game = is_for_old_game(context);
    if context.schema.is_of_atlases(FRAMES) {
        let records =
            sprites.frames.iter().map(|it| (it.id(), &*it.source, frame(it, !is_for_old_game)));
        let mut frames = table(&context.schema.tables[FRAMES], records, context, changes);
        if is_for_old_game {
            report_lost_animations(context, &mut frames.reading.findings);
        }
        finished.push(frames);
    }

    if context.schema.is_of_atlases(ANIMATIONS) && !is_for_old_game {
        let records =
            sprites.animations.iter().map(|it| (it.id(), &*it.source, animation(it, context)));
        let mut animations = table(&context.schema.tables[ANIMATIONS], records, context, changes);
        report_lost_tags(context, &mut animations.reading.findings);
        finished.push(animations);
    }
    finished
}

/// Where an id is unknown because its file has given no frames, points its finding to that file.
pub(crate) fn point_to_sources(findings: &mut [Finding], context: &Context) {
    let mut sources = BTreeSet::new();
    for finding in findings.iter_mut() {
        if let Some(CascadeHint::UnknownName { kind, name, .. }) = finding.hint.as_deref()
            && context.schema.is_of_atlases(kind)
            && let Some(file) = file_without_frames(name, context)
        {
            let path = &context.folder.entry(file).path;
            finding.help = vec![format!("no atlas has frames of `{path}`")];
            finding.meant = None;
            finding.related.push((file.whole(), NO_FRAMES.into()));
            sources.insert(file);
        }
    }

    // Damage to such a file is reported where a record names it by its path.
    for finding in findings {
        if let Some(file) = finding.about
            && sources.contains(&file)
            && finding.at != file.whole()
        {
            finding.related.push((file.whole(), NO_FRAMES.into()));
        }
    }
}

/// The mod's file that the `id` of a frame or of an animation starts with, if no atlas holds it.
fn file_without_frames(id: &str, context: &Context) -> Option<FileId> {
    let mut ends = id.match_indices('#').map(|(end, _)| end).chain([id.len()]);
    let file = ends.find_map(|end| context.folder.find(&id[..end]))?;
    let has_frames = !context.sprites.frames_of(&context.folder.entry(file).path).is_empty();
    if has_frames { None } else { Some(file) }
}

/// Whether the game's pack has atlases without animations and slices. It refuses a mod that has any.
fn is_for_old_game(context: &Context) -> bool {
    let Some(below) = context.below else { return false };
    let lacks_slices = |frames: &TableShape| !frames.fields.contains_key("slices");
    !context.sprites.animations.is_empty()
        && below
            .layers
            .stored_shape()
            .is_ok_and(|shape| shape.get(FRAMES).is_some_and(lacks_slices))
}

fn report_lost_animations(context: &Context, findings: &mut Findings) {
    for whole in context.sprites.animations.iter().filter(|it| it.tag.name.is_none()) {
        let Some(file) = context.folder.find(&whole.source) else { continue };
        let message =
            format!("`{}` gives only frames: the game's pack has no animations", whole.source);
        let finding = FAILED_CHANGE.at(file.whole(), message).severity(Severity::Note);
        findings.push(finding.help("it has them once it is packed by a newer modpacker"));
    }
}

/// Each record has its id, the path of its file, and its fields.
fn table<'a>(
    table: &Table,
    records: impl Iterator<Item = (String, &'a str, Fields)>,
    context: &Context,
    changes: &mut Changes,
) -> Finished {
    let (mut reading, mut rows) = (Reading::default(), RowWriter::new(table));
    for (id, source, fields) in records {
        let Some(source) = context.folder.find(source) else { continue };
        rows.push(id.into(), source.whole(), |field| fields.get(&table.fields.keys()[field]));
    }

    reading.stored = rows.finish();
    if context.below.is_some() {
        for record in &reading.stored {
            let whole = RecordChange::whole(record.fields());
            changes.push((table.name, &record.id, record.span), &whole, Default::default());
        }
    }
    Finished { table: table.name, reading, places: Vec::new(), is_unread: false }
}

fn frame(frame: &Frame, has_slices: bool) -> Fields {
    let Trimmed { size, offset, full_size, pixels, .. } = frame.trimmed;
    let mut fields = Fields::new()
        .with("source", frame.id())
        .with("page", frame.page.as_str())
        .with("pixels", format!("{pixels:.16}"));
    for (names, (first, second)) in [
        (["x", "y"], frame.at),
        (["width", "height"], size),
        (["left", "top"], offset),
        (["full_width", "full_height"], full_size),
    ] {
        fields = fields.with(names[0], first).with(names[1], second);
    }

    if !has_slices || frame.slices.is_empty() {
        return fields;
    }

    if let Some(pivot) = frame.pivot() {
        fields = fields.with("pivot", point(pivot));
    }
    if let Some(sides) = frame.border() {
        fields = fields.with("border", border(sides));
    }
    fields.with("slices", Value::List(frame.slices.iter().map(slice).collect()))
}

fn point((x, y): (i32, i32)) -> Fields {
    Fields::new().with("x", i64::from(x)).with("y", i64::from(y))
}

fn border([left, top, right, bottom]: [u32; 4]) -> Fields {
    Fields::new().with("left", left).with("top", top).with("right", right).with("bottom", bottom)
}

fn slice(slice: &Slice) -> Value {
    let mut fields = point(slice.corner)
        .with("name", slice.name.as_str())
        .with("width", slice.size.0)
        .with("height", slice.size.1);
    if let Some(pivot) = slice.pivot {
        fields = fields.with("pivot", point(pivot));
    }
    if let Some(sides) = slice.border {
        fields = fields.with("border", border(sides));
    }
    fields.into()
}

fn animation(animation: &Animation, context: &Context) -> Fields {
    let Animation { source, tag, durations } = animation;
    let numbered = &context.sprites.frames_of(source)[1..];
    let looks =
        Vec::from_iter(numbered[tag.frames.clone()].iter().map(|it| (it.trimmed, &it.slices)));
    let pixels = Hash::of(&modpacker_format::internal::serialize(&looks));

    let frames = tag.frames.clone().map(|number| frame_id(source, number).into());
    Fields::new()
        .with("name", animation.id())
        .with("frames", Value::List(frames.collect()))
        .with("durations", Value::List(durations.iter().map(|it| Value::from(*it)).collect()))
        .with("direction", DIRECTIONS[tag.direction as usize])
        .with("repeat", tag.repeat)
        .with("pixels", format!("{pixels:.16}"))
}

/// A mod's file takes the place of the game's frame by frame, so an animation that only the game's
/// has would show frames of both.
fn report_lost_tags(context: &Context, findings: &mut Findings) {
    let Some(below) = context.below else { return };
    let own = BTreeSet::from_iter(context.sprites.animations.iter().map(Animation::id));

    for id in
        below.layers.ids(ANIMATIONS).unwrap_or_default().iter().filter(|id| !own.contains(*id))
    {
        let Some(file) = context.sprites.source_of(id).and_then(|it| context.folder.find(it))
        else {
            continue;
        };

        let message = format!(
            "this file takes the place of the game's, and lacks its animation `{}`",
            shown(id)
        );
        let finding = UNKNOWN_ID.at(file.whole(), message).severity(Severity::Error);
        findings.push(finding.help("give it that tag too, or give the file another name"));
    }
}
