//! The text of an inferred game file.

use modpacker_core::schema::{ByName, MapLayout, TypeName};

use super::guess::Guess;
use super::tables::Draft;

const OPENING: &str = "\
# What this game's tables hold. `modpacker new --infer` guessed it from the files, so read it through.
# A field may also have `min`, `max`, `default`, `unique` and `doc`: `modpacker schema game` lists every key.
";

pub(super) fn game_file(title: &str, tables: &[Draft]) -> String {
    let mut text = format!("{OPENING}title = {}\n", quoted(title));
    for table in tables {
        let section = format!("tables.{}", key(&table.name));
        text += &format!("\n[{section}]\nfiles = {}\n", list(&table.files));
        let id = match &table.id[..] {
            [] => None,
            [only] => Some(quoted(only)),
            parts => Some(list(parts)),
        };
        let lines = [
            ("sheet", table.sheet.as_deref().map(quoted)),
            ("layout", table.layout.map(|it| quoted(MapLayout::WORDS[it as usize]))),
            ("id", id),
            ("display", table.display.as_deref().map(quoted)),
        ];
        text.extend(
            lines.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))),
        );
        write_fields(&section, &table.fields, &mut text);
    }
    text
}

/// A line for each plain field, and then a section for each group.
fn write_fields(above: &str, fields: &ByName<Guess>, text: &mut String) {
    let (groups, plain): (Vec<_>, Vec<_>) =
        fields.iter().partition(|(_, it)| it.ty == TypeName::Group);
    let width = plain.iter().map(|(name, _)| key(name).chars().count()).max().unwrap_or(0);
    *text += &format!("\n[{above}.fields]\n");
    for (name, field) in plain {
        let remark =
            field.remark.as_ref().map(|it| format!("  # {}", it.replace(char::is_control, " ")));
        *text += &format!(
            "{:width$} = {{ {} }}{}\n",
            key(name),
            keys(field).join(", "),
            remark.unwrap_or_default()
        );
    }
    for (name, group) in groups {
        let section = format!("{above}.fields.{}", key(name));
        *text += &format!("\n[{section}]\n{}\n", keys(group).join("\n"));
        write_fields(&section, &group.fields, text);
    }
}

fn keys(field: &Guess) -> Vec<String> {
    let flag = |is_set: bool| is_set.then(|| "true".to_owned());
    let has_values =
        matches!(field.ty, TypeName::Choice | TypeName::Ref) && !field.values.is_empty();
    let keys = [
        ("type", Some(quoted(field.ty.as_str()))),
        ("to", field.to.as_deref().map(quoted)),
        ("values", has_values.then(|| list(&field.values))),
        ("media", field.media.map(|media| quoted(media.as_str()))),
        ("folder", field.folder.as_deref().map(quoted)),
        ("list", flag(field.list)),
        ("required", flag(field.required)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?))).collect()
}

/// JSON's escapes are TOML's too, which has one more.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007F")
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { name.into() } else { quoted(name) }
}

fn list(texts: &[String]) -> String {
    format!("[{}]", Vec::from_iter(texts.iter().map(|text| quoted(text))).join(", "))
}
