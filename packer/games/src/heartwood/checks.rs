//! The rules that span fields or records.

use foldhash::{HashMap, HashSet};
use modpacker_core::{
    Content, Findings, Lookup, Reading, Record, Reference, Span, Spelling, StoredRecord, fold,
    shown,
};
use modpacker_format::Value;

use super::rules::{
    JOB_WITHOUT_GEAR, LOOP_POINTS, MISSING_GRAPHIC, REGION_TILES, REPLACES_BASE, SIMILAR_IDS,
    UNMATCHED_HAIR,
};
use super::{plausibility, texts};
use crate::aliases::Context;

const BOARD_TILES: i64 = 64;
const FEWEST_LOCATIONS: [i64; 4] = [2, 1, 1, 2];

/// The board has 64 tiles, and the four regions share them.
pub(super) fn regions_fill_the_board(map: &Record, findings: &mut Findings) {
    let ints = |field| map.list(field).iter().filter_map(Value::as_int);
    let total = ints("area_tiles").fold(0, i64::saturating_add);
    if total != BOARD_TILES {
        let message = format!("the regions hold {total} tiles, not {BOARD_TILES}");
        findings.push(REGION_TILES.at(map.span_of("area_tiles"), message));
    }
    let mut regions = (1..).zip(ints("num_locations").zip(FEWEST_LOCATIONS));
    if let Some((region, (has, needs))) = regions.find(|(_, (has, needs))| has < needs) {
        let message = format!("region {region} needs {needs} or more locations, and has {has}");
        findings.push(
            REGION_TILES.at(map.span_of("num_locations"), message).help("the minimum is `2 1 1 2`"),
        );
    }
}

/// Puts what a resource's file was found to hold into its record.
pub(super) fn measure(resource: &mut Record, context: &Context) {
    let content = resource.files.last().map(|used| &context.folder.entry(used.file).content);
    match content {
        Some(Content::Picture { width, height, .. }) if resource.table != "music" => {
            resource.fields.insert("width", *width);
            resource.fields.insert("height", *height);
        }
        Some(Content::Audio { codec, length_ms, .. }) if resource.table == "music" => {
            resource.fields.insert("codec", codec.as_str());
            resource.fields.insert("length_ms", length_ms.and_then(|ms| i64::try_from(ms).ok()));
        }
        _ => {}
    }
}

pub(super) fn loop_lies_within_the_song(song: &Record, findings: &mut Findings) {
    let (Some(left), Some(right)) = (song.int("loop_left"), song.int("loop_right")) else { return };
    if left > 0 && left >= right {
        let message = format!(
            "the song does not loop: `loop_left` ({left}) is not before `loop_right` ({right})"
        );
        findings.push(LOOP_POINTS.at(song.span_of("loop_left"), message));
    // An editor rounds the length to the nearest millisecond, and we round it down.
    } else if let Some(length) =
        song.int("length_ms").filter(|length| right > length.saturating_add(1))
    {
        let message = format!("the loop ends at {right} ms, and the song at {length} ms");
        let finding = LOOP_POINTS.at(song.span_of("loop_right"), message);
        findings.push(finding.help("loop points count milliseconds, not samples"));
    }
}

/// Adds a record that is read. Those that a rule across records may change stay open.
pub(super) fn add(record: Record, context: &Context, reading: &mut Reading) {
    reading.texts.all.extend(texts::of_record(&record, context));
    match record.table {
        "music" => plausibility::song(&record, &mut reading.findings),
        "doll_parts" => plausibility::doll_part(&record, &mut reading.findings),
        "sprites" => plausibility::sprite(&record, &mut reading.findings),
        _ => {}
    }
    if matches!(record.table, "doll_parts" | "jobs" | "items") {
        reading.records.push(record);
    } else {
        reading.store(record);
    }
}

pub(super) fn across_records(context: &Context, reading: &mut Reading) {
    let Reading { records, stored, findings, .. } = reading;
    keep_doll_parts_apart(records);
    gear_and_jobs_have_graphics(records, stored, context);
    front_hair_has_back_hair(records, context, findings);
    new_jobs_have_gear(records, context, findings);
    let open = records.iter().map(|record| (record.table, record.id.as_str(), record.span));
    let stored = stored.iter().map(|record| (record.table, record.id.as_str(), record.span));
    ids_stand_apart(stored.chain(open), context, findings);
}

fn of<'a>(table: &'a str, records: &'a [Record]) -> impl Iterator<Item = &'a Record> {
    records.iter().filter(move |record| record.table == table)
}

/// A head and a mouth may well share an id, and a table needs them to differ.
fn keep_doll_parts_apart(records: &mut [Record]) {
    let mut types: HashMap<String, HashSet<String>> = HashMap::default();
    for part in of("doll_parts", records) {
        types.entry(part.id.clone()).or_default().extend(part.text("type").map(String::from));
    }
    for part in records.iter_mut().filter(|it| it.table == "doll_parts" && types[&it.id].len() > 1)
    {
        part.id = format!("{}:{}", part.text("type").unwrap_or_default(), part.id);
    }
}

/// Fills in the defaults that follow from other fields: `gfx`, and an item's `sell`.
fn gear_and_jobs_have_graphics(records: &mut [Record], stored: &[StoredRecord], context: &Context) {
    let own = stored.iter().filter(|record| matches!(record.table, "sprites" | "textures"));
    let own: HashSet<_> = own.map(|record| record.id.as_str()).collect();
    let exists = |id: &str| {
        own.contains(id)
            || ["sprites", "textures"].iter().any(|kind| context.exists_elsewhere(kind, id))
    };
    for record in records.iter_mut().filter(|record| matches!(record.table, "jobs" | "items")) {
        if record.table == "items"
            && record.int("sell").is_none()
            && let Some(cost) = record.int("cost")
        {
            record.fields.insert("sell", cost / 2);
        }

        let kind = if record.table == "jobs" { Some("job") } else { record.text("type") };
        let Some(kind) = kind.map(str::to_owned) else { continue };
        if let Some(gfx) = record.text("gfx") {
            // The guide leaves open whether the game puts `job_` before a `gfx` that is given.
            let (prefixed, at) = (format!("{kind}_{gfx}"), record.span_of("gfx"));
            if !exists(gfx) && exists(&prefixed) {
                for reference in record.references.iter_mut().filter(|it| it.span == at) {
                    (reference.id, reference.spelling) =
                        (prefixed.as_str().into(), Some(Spelling::Derived));
                }
            }
            continue;
        }

        let implicit = format!("{kind}_{}", record.id);
        // Only these are known to be drawn on the hero, and a replaced record keeps its old graphic.
        let needed = matches!(kind.as_str(), "job" | "weapon" | "armor")
            && !context.exists_elsewhere(record.table, &record.id);
        let kinds = context.schema.tables[record.table].fields["gfx"].to();
        record.references.push(Reference {
            lookup: if needed { Lookup::Anywhere } else { Lookup::Optional },
            rule: &MISSING_GRAPHIC,
            spelling: Some(Spelling::Derived),
            help: Some("without a `gfx:` line, the game looks for a sprite of that name"),
            ..Reference::new(kinds, &implicit, record.span)
        });
        record.fields.insert("gfx", implicit);
    }
}

fn front_hair_has_back_hair(records: &[Record], context: &Context, findings: &mut Findings) {
    let theirs = context.external_records("doll_parts").filter_map(|(_, part)| part.as_map());
    let parts = of("doll_parts", records).map(|part| &part.fields).chain(theirs);
    let back = parts.filter(|part| part.get("type").and_then(Value::as_str) == Some("hair_back"));
    let tags: HashSet<_> = back.filter_map(|part| part.get("tag")?.as_str()).collect();
    for front in of("doll_parts", records).filter(|part| part.text("type") == Some("hair_front")) {
        if let Some(tag) = front.text("tag").filter(|tag| !tags.contains(tag)) {
            let finding = UNMATCHED_HAIR
                .at(front.span_of("tag"), format!("no back hair has the tag `{}`", shown(tag)))
                .unless_named(tag);
            findings.push(finding.help(
                "the menu skips this front hair, unless a back hair of the base game has the tag",
            ));
        }
    }
}

fn new_jobs_have_gear(records: &[Record], context: &Context, findings: &mut Findings) {
    let theirs = context.external_records("items").filter_map(|(_, item)| item.as_map());
    let items = of("items", records).map(|item| &item.fields).chain(theirs);
    let gear = items
        .filter(|item| !matches!(item.get("type").and_then(Value::as_str), Some("magic" | "misc")));
    let wanting = gear.filter_map(|item| item.get("wanted_by")?.as_list()).flatten();
    let wanting: HashSet<_> = wanting.filter_map(Value::as_str).map(fold).collect();
    for job in of("jobs", records) {
        if !wanting.contains(&fold(&job.id)) && !context.exists_elsewhere("jobs", &job.id) {
            let id = shown(&job.id);
            let finding = JOB_WITHOUT_GEAR
                .at(job.span, format!("no gear is wanted by the job `{id}`"))
                .unless_named(&job.id);
            findings.push(finding.help(format!(
                "`+reward: #jobarea` crashes its event for this job: add \
                 `wanted_by: {id}` to a weapon, an armor or a relic"
            )));
        }
    }
}

/// Takes the table, the id and the place of each record.
fn ids_stand_apart<'a>(
    records: impl Iterator<Item = (&'static str, &'a str, Span)> + Clone,
    context: &Context,
    findings: &mut Findings,
) {
    let is_folded = |id: &str| id.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    // Of two ids that differ only in case, one is not in lower case.
    let unfolded = records.clone().filter(|(_, id, _)| !is_folded(id));
    let mut first_spelling: HashMap<_, _> =
        unfolded.map(|(table, id, _)| ((table, fold(id)), None)).collect();
    let listed = context.schema.ids.iter().filter(|(table, _)| *table != "events");
    let in_base: HashSet<_> = listed
        .flat_map(|(table, list)| list.ids.iter().map(move |id| (table.as_str(), id.as_str())))
        .collect();
    for (table, id, at) in records {
        if !first_spelling.is_empty()
            && let Some(first) = first_spelling.get_mut(&(table, fold(id)))
        {
            let (first, first_at) = *first.get_or_insert((id, at));
            if first != id {
                let message =
                    format!("`{}` and `{}` differ only in letter case", shown(id), shown(first));
                let other = format!("the other {}", context.schema.noun(table));
                findings.push(SIMILAR_IDS.at(at, message).related(first_at, other));
            }
        }
        if in_base.contains(&(table, id)) {
            let noun = context.schema.noun(table);
            findings
                .push(REPLACES_BASE.at(at, format!("this replaces the base game's {noun} `{id}`")));
        }
    }
}
