//! `<objectList>`: the kinds, boards and icons of `Objects.xml`.

use modpacker_core::{Draft, Findings, Reading, Record, spelling};
use modpacker_format::Value;

use super::attributes::{self, push};
use super::icon_files::IconFiles;
use super::prose;
use super::rules::{ICON_PACK_ROOT, ICON_REGIONS};
use super::xml::Element;
use crate::aliases::Context;

const LIST: &str = "Objects.xml";

pub(super) fn read(list: Element, context: &Context, reading: &mut Reading) {
    let findings = &mut reading.findings;
    findings.extend(list.miscased("objectList"));
    let path = &context.folder.entry(list.span().file).path;
    let mut draft = Draft::new(context.schema, "icon_lists", path.as_str(), list.span());
    attributes::read_plain(list, &mut draft, findings);
    // An empty prefix or suffix is meant, where another empty attribute is as good as none.
    for empty in list.attributes().filter(|it| it.value.is_empty() && it.name.ends_with("fix")) {
        if let Some((name, _)) = draft.schema.get_key_value(empty.name) {
            draft.record.fields.insert(name.as_str(), "");
        }
    }
    let settings = draft.finish(findings);
    let mut files = IconFiles::new(&settings, context);

    for (name, child) in attributes::children(list, &["kind", "board", "object"], findings) {
        let (table, id) = match name {
            "kind" => ("kinds", "id"),
            "board" => ("boards", "name"),
            _ => ("icons", "id"),
        };
        let mut draft = Draft::new(context.schema, table, "", child.span());
        attributes::read_plain(child, &mut draft, findings);
        draft.record.id = draft.record.text(id).unwrap_or_default().into();
        draft.record.span = draft.record.span_of(id);
        let mut record = draft.finish(findings);
        record.id = record.text(id).unwrap_or_default().into();
        if name != "kind" {
            read_contents(child, &mut record, &mut files, context, findings);
        }
        if record.id.is_empty() {
            reading.files.append(&mut record.files);
        } else {
            reading.records.push(record);
        }
    }
    files.report(findings);
    reading.records.push(settings);
}

/// What an `<object>` or a `<board>` holds.
fn read_contents(
    element: Element,
    record: &mut Record,
    files: &mut IconFiles,
    context: &Context,
    findings: &mut Findings,
) {
    let fields = |table: &str, list: &str| context.schema.tables[table].fields[list].fields();
    let known = ["icon", if record.table == "boards" { "corridor" } else { "note" }];
    let mut pictures = Vec::new();
    for (name, child) in attributes::children(element, &known, findings) {
        match name {
            "note" => record.fields.insert(name, prose::whole(child)),
            "corridor" => {
                let corridor =
                    attributes::group(child, fields("boards", "corridors"), name, findings);
                push(record, "corridors", corridor.fields);
            }
            _ => pictures.push(attributes::group(child, fields("icons", "icons"), name, findings)),
        }
    }
    one_picture_a_region(record, &pictures, fields("icons", "icons")["region"].values(), findings);
    pictures.sort_by(|a, b| a.text("region").cmp(&b.text("region")));
    for mut picture in pictures {
        files.find(&mut picture, record, findings);
        let picture: Value = record.absorb(picture);
        push(record, "icons", picture);
    }
}

fn one_picture_a_region(
    owner: &Record,
    pictures: &[Record],
    regions: &[String],
    findings: &mut Findings,
) {
    let region_of =
        |picture: &Record| regions.iter().position(|it| Some(&**it) == picture.text("region"));
    // A picture without a proper region has its own finding.
    let Some(given) = pictures.iter().map(region_of).collect::<Option<Vec<_>>>() else { return };
    let count = |region: usize| given.iter().filter(|given| **given == region).count();
    let Some(region) = (0..regions.len()).min_by_key(|&it| (count(it) == 1, count(it))) else {
        return;
    };
    let name = &regions[region];
    let (message, help) = match count(region) {
        1 => return,
        0 if given.is_empty() => {
            ("no `<icon>`".into(), "add one for `Europe` and one for `USA`".into())
        }
        0 => (
            format!("no picture for `{name}`"),
            format!("add `<icon region=\"{name}\" path=\"…\"/>`"),
        ),
        _ => (format!("more than one picture for `{name}`"), "keep one".to_owned()),
    };
    let noun = if owner.table == "boards" { "board" } else { "icon" };
    findings.push(ICON_REGIONS.at(owner.span, format!("this {noun} has {message}")).help(help));
}

/// HeroScribe looks for an icon pack's list at the very top of its zip.
pub(super) fn place_in_the_zip(context: &Context, reading: &mut Reading) {
    let lists = || reading.records.iter().filter(|record| record.table == "icon_lists");
    if let Some(list) = lists().find(|list| list.id.eq_ignore_ascii_case(LIST)) {
        reading.zip_without_folder = true;
        if list.id != LIST {
            reading.findings.push(spelling::miscased(&list.id, LIST, list.span.file.whole()));
        }
    } else if let Some(list) = lists().next()
        && context.folder.find(LIST).is_none()
    {
        let message = format!("this icon list is not `{LIST}` at the mod's root");
        let help = "for a zip that HeroScribe can import, move it there, with its pictures";
        reading.findings.push(ICON_PACK_ROOT.at(list.span, message).help(help));
    }
}
