//! Random tables, saved in each format as people save them. Every value comes back, and a slip
//! that would change one gets a finding.

use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::{MemoryVfs, Purpose, Silent, Workspace};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::books::{ods, xlsx};
use crate::sandbox::{options, seeded};

const FIELDS: [(&str, &str); 6] = [
    ("id", "type = 'text'"),
    ("note", "type = 'text'"),
    ("count", "type = 'int'"),
    ("rate", "type = 'number'"),
    ("rare", "type = 'bool'"),
    ("drops", "type = 'int', list = true"),
];
const DROPS: usize = 5;

/// A value for each field. Null is one that is left out.
type Row = [Value; 6];

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let id = select(vec!["r", "#", "00", "1.", "Sum", "é ", "t"]);
    let odd = "007~1.10~1,2~100,200,300~10²~A|B~|~#ff0000~#1~TRUE~x~null~[1~1e5~-0~ in front~a\nb~\"~\"a\" b~a;b\tc~Sum~id~1-2";
    let note = prop_oneof![
        select(Vec::from_iter(odd.split('~'))).prop_map(String::from),
        "[a-cé水 ,;\"'<&\\\\]{0,8}[a-z]"
    ];
    let count = prop_oneof![-999..999i64, -(1i64 << 53)..1 << 53];
    let rate =
        (-99_999..99_999i32).prop_map(|it| modpacker_format::Value::from(f64::from(it) / 100.0));
    let drops = prop::collection::vec(0..2000, 1..4);
    let values = (
        prop::option::of(note),
        prop::option::of(count),
        prop::option::of(rate),
        any::<Option<bool>>(),
        drops,
    );

    prop::collection::vec((id, values), 1..7).prop_map(|rows| {
        let row = |(at, (id, (note, count, rate, rare, drops)))| {
            [
                json!(format!("{id}{at}0")),
                json!(note),
                json!(count),
                json!(rate),
                json!(rare),
                json!(drops),
            ]
        };
        rows.into_iter().enumerate().map(row).collect()
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Csv(char),
    Xlsx,
    Ods,
    Json,
    Toml,
    Yaml,
    Ron,
    Xml,
}

#[derive(Clone, Copy, Debug)]
struct Saving {
    format: Format,
    /// For a sheet, a title, a row of notes and a column of notes. Otherwise, a comment.
    has_notes: bool,
    /// For CSV, every cell is in quotes. For XML, values are attributes. Otherwise, records stand under their ids.
    is_other_style: bool,
    has_crlf: bool,
    /// UTF-8, UTF-8 with a byte-order mark, or UTF-16.
    encoding: u8,
}

fn savings() -> impl Strategy<Value = Saving> {
    use Format::{Csv, Json, Ods, Ron, Toml, Xlsx, Xml, Yaml};
    let format = select(vec![Csv(','), Csv(';'), Csv('\t'), Xlsx, Ods, Json, Toml, Yaml, Ron, Xml]);
    (format, any::<[bool; 3]>(), 0..3u8).prop_map(
        |(format, [has_notes, is_other_style, has_crlf], encoding)| Saving {
            format,
            has_notes,
            is_other_style,
            has_crlf,
            encoding,
        },
    )
}

impl Saving {
    fn file(self, rows: &[Row]) -> (&'static str, Vec<u8>) {
        match self.format {
            Format::Csv(_) => ("t.csv", self.encoded(self.sheet(rows))),
            Format::Xlsx => ("t.xlsx", xlsx(&[("Sheet1", &self.sheet(rows))])),
            Format::Ods => ("t.ods", ods(&self.sheet(rows), 1)),
            Format::Json => ("t.json", self.encoded(self.json(rows))),
            Format::Toml => ("t.toml", self.encoded(self.toml(rows))),
            Format::Yaml => ("t.yaml", self.encoded(self.yaml(rows))),
            Format::Ron => ("t.ron", self.encoded(self.ron(rows))),
            Format::Xml => ("t.xml", self.encoded(self.xml(rows))),
        }
    }

    fn encoded(self, text: String) -> Vec<u8> {
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        match self.encoding {
            0 => text.into(),
            1 => format!("\u{feff}{text}").into(),
            _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }

    fn sheet(self, rows: &[Row]) -> String {
        let mut lines = vec![Vec::from(FIELDS.map(|(name, _)| json!(name)))];
        lines.extend(rows.iter().map(Vec::from));
        if self.has_notes {
            lines.iter_mut().for_each(|line| line.push(json!("# why")));
            lines.insert(1, vec![json!("## a note"), json!("on frogs")]);
            lines.insert(0, vec![json!("Our frogs")]);
        }

        let separator = if let Format::Csv(separator) = self.format { separator } else { ',' };
        let line = |line: &Vec<Value>| {
            Vec::from_iter(line.iter().map(|it| self.cell(it))).join(&separator.to_string())
        };
        lines.iter().map(|it| line(it) + "\n").collect()
    }

    fn cell(self, value: &Value) -> String {
        let text = match value {
            Value::Null => return String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => {
                Vec::from_iter(items.iter().map(|it| it.to_string().replace("null", ""))).join("|")
            }
            Value::Number(number) if self.format == Format::Csv(';') => {
                number.to_string().replace('.', ",")
            }
            Value::Number(number) if matches!(self.format, Format::Xlsx | Format::Ods) => {
                return number.to_string();
            }
            other => other.to_string().to_uppercase(),
        };

        let xml = escaped(&text);
        match self.format {
            Format::Xlsx => {
                format!("<c t='inlineStr'><is><t xml:space='preserve'>{xml}</t></is></c>")
            }
            Format::Ods => format!(
                "<table:table-cell office:value-type='string'><text:p>{xml}</text:p></table:table-cell>"
            ),
            Format::Csv(separator)
                if self.is_other_style
                    || text.starts_with(' ')
                    || text.contains([separator, '"', '\n']) =>
            {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            _ => text,
        }
    }

    fn json(self, rows: &[Row]) -> String {
        let records = rows.iter().map(record);
        let all: Value = if self.is_other_style {
            records.map(|it| (it["id"].as_str().unwrap().to_owned(), it)).collect()
        } else {
            records.collect()
        };
        if self.has_notes { format!("// Our frogs\n{all:#}") } else { all.to_string() }
    }

    fn toml(self, rows: &[Row]) -> String {
        let mut text = String::from(if self.has_notes { "# Our frogs\n" } else { "" });
        for row in rows {
            text += &if self.is_other_style { format!("[{}]\n", row[0]) } else { "[[t]]\n".into() };
            for (name, value) in record(row).as_object().unwrap() {
                text += &format!("{name} = {value}\n");
            }
        }
        text
    }

    /// A text has quotes only where YAML would not keep it without.
    fn yaml(self, rows: &[Row]) -> String {
        let is_plain = |text: &&str| {
            let is_safe = |c: char| c.is_alphanumeric() || ".,-|".contains(c);
            let is_one_value = !text.starts_with(['|', ',']) && *text != "null";
            is_one_value && text.chars().all(is_safe)
        };
        let spelt = |value: &Value| {
            value.as_str().filter(is_plain).map_or_else(|| value.to_string(), String::from)
        };

        let mut text = String::from(if self.has_notes { "--- # Our frogs\n" } else { "" });
        for row in rows {
            text +=
                &if self.is_other_style { format!("{}:\n", spelt(&row[0])) } else { "-\n".into() };
            for (name, value) in record(row).as_object().unwrap() {
                text += &format!("  {name}: {}\n", spelt(value));
            }
        }
        text
    }

    fn ron(self, rows: &[Row]) -> String {
        let mut text = String::from(if self.has_notes { "// Our frogs\n" } else { "" });
        text += if self.is_other_style { "{" } else { "[" };
        for row in rows {
            let field = |((name, _), value): (&(&str, _), &Value)| match value {
                Value::Null => format!("{name}: None,\n"),
                _ => format!("{name}: Some({}),\n", value.to_string().replace(",null", ",None")),
            };
            let key = if self.is_other_style { format!("{}: ", row[0]) } else { String::new() };
            text +=
                &format!("{key}Frog({}),", String::from_iter(FIELDS.iter().zip(row).map(field)));
        }
        text + if self.is_other_style { "}" } else { "]" }
    }

    fn xml(self, rows: &[Row]) -> String {
        let plain = |value: &Value| match value {
            Value::String(text) => escaped(text),
            Value::Null => String::new(),
            other => other.to_string(),
        };

        let mut text =
            String::from(if self.has_notes { "<!-- Our frogs -->\n<all>" } else { "<all>" });
        for row in rows {
            let (mut attributes, mut children) = (String::new(), String::new());
            for (name, value) in record(row).as_object().unwrap() {
                match value {
                    Value::Array(items) => children
                        .extend(items.iter().map(|it| format!("<{name}>{}</{name}>\n", plain(it)))),
                    _ if self.is_other_style => {
                        attributes += &format!(" {name}='{}'", plain(value))
                    }
                    _ => children += &format!("<{name}>{}</{name}>\n", plain(value)),
                }
            }
            text += &format!("<t{attributes}>\n{children}</t>");
        }
        text + "</all>"
    }
}

fn escaped(text: &str) -> String {
    text.chars().map(|c| format!("&#{};", c as u32)).collect()
}

fn record(row: &Row) -> Value {
    let given = FIELDS.iter().zip(row).filter(|(_, value)| !value.is_null());
    given.map(|((name, _), value)| (*name, value.clone())).collect()
}

fn game_file() -> String {
    let fields = FIELDS.map(|(name, keys)| format!("{name} = {{ {keys} }}\n")).concat();
    format!("[tables.t]\nfiles = 't.*'\nid = 'id'\n[tables.t.fields]\n{fields}")
}

/// The records, and the findings' messages. Without a game file, one is inferred.
fn read((name, bytes): (&str, Vec<u8>), game_file: Option<String>) -> (Vec<Value>, Vec<String>) {
    let (root, options, mut vfs) =
        (Path::new("/Pond"), options(Purpose::Check), MemoryVfs::default());
    vfs.insert(root.join(name), &bytes);
    let infer = || {
        modpacker_analysis::infer(Arc::new(vfs.clone()), &options.games, root).unwrap().game_file
    };
    let game_file = game_file.unwrap_or_else(infer);
    vfs.insert(root.join("game.toml"), game_file.as_bytes());

    let analysis = Workspace::open(Arc::new(vfs), root, options).unwrap().analyze(&Silent).unwrap();
    let findings = analysis.summary.verdict.findings.iter().map(|it| it.message.clone());
    (analysis.records().iter().map(|it| json!(it.fields())).collect(), findings.collect())
}

/// A value as a sheet would show it.
fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_lowercase(),
        Value::Array(items) => Vec::from_iter(items.iter().map(shown)).join("|"),
        Value::Object(range) => format!("{}-{}", range["min"], range["max"]),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_value_is_in_its_record(rows in rows(), saving in savings()) {
        let (records, findings) = read(saving.file(&rows), Some(game_file()));
        prop_assert_eq!((records.len(), findings), (rows.len(), Vec::new()));
        for row in &rows {
            prop_assert!(records.contains(&record(row)), "{row:?} is not in {records:?}");
        }
    }

    #[test]
    fn a_slip_gives_a_finding(mut rows in rows(), saving in savings(), slip in 0..4usize) {
        let (field, value) = [
            (DROPS, json!("100,200,300")),
            (DROPS, json!([1, null, 3])),
            (2, json!("10²")),
            (4, json!("maybe")),
        ][slip].clone();
        rows[0][field] = value;

        let (records, findings) = read(saving.file(&rows), Some(game_file()));
        prop_assert_eq!(findings.iter().filter(|it| !it.contains("list of one")).count(), 1, "{:?}", findings);
        let slipped = records.iter().find(|record| record["id"] == rows[0][0]);
        prop_assert!(slipped.is_none_or(|record| record[FIELDS[field].0].is_null()));
    }

    #[test]
    fn an_inferred_game_file_passes_and_changes_no_value(rows in rows(), saving in savings()) {
        let (records, findings) = read(saving.file(&rows), None);
        prop_assert_eq!((records.len(), findings), (rows.len(), Vec::new()));

        // With decimal commas, a text such as `1,2` cannot be told from a number.
        let plain = |value: &Value| match saving.format {
            Format::Csv(';' | '\t') => shown(value).replace(',', "."),
            _ => shown(value),
        };
        let is_same = |written: &Value, read: &Value| {
            let (text, number) = (plain(written), read.as_f64());
            text == plain(read) || number.is_some() && text.parse().ok() == number && !text.starts_with("00")
        };
        for row in &rows {
            let is_row = |record: &Value| FIELDS.iter().zip(row).all(|((name, _), it)| is_same(it, &record[name]));
            prop_assert!(records.iter().any(is_row), "{row:?} is not in {records:?}");
        }
    }
}
