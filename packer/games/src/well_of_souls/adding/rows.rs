//! Writes a row with all its columns, below the row with the next lower number.

use std::collections::BTreeSet;

use modpacker_core::adding::{Addition, NEXT, Request, Subject, indent_at, spelt_path};
use modpacker_core::schema::Type;
use modpacker_core::{Key, stem};

use super::super::cells::Cell;
use super::super::levels::PER_CLASS;
use super::super::script_file::code_lines;
use super::places::{RecordLine, add_to_section, number};

/// The kind that stands for the rows of a class's levels 0 and 1.
pub(super) const CLASS: &str = "class";
/// The columns in which 0 would make a row useless.
const NOT_ZERO: [(&str, &str); 3] =
    [("monsters", "level"), ("spells", "element"), ("trophies", "stack")];

pub(super) fn add(
    subject: &Subject,
    request: &Request,
    addition: &mut Addition,
) -> Result<(), String> {
    let table = request.kind.table.name;
    let all = request.records_of(table).iter().filter_map(|it| RecordLine::of(it, request));
    // A token may also be declared by a command in a scene.
    let is_row = |it: &RecordLine| !it.line.text.trim_start().to_uppercase().starts_with("TOKEN");
    let all = Vec::from_iter(all.filter(is_row));

    let mut ids = vec![number(&subject.id)];
    if request.kind.word == CLASS {
        let first = new_class(&subject.id, request)? * PER_CLASS;
        ids = vec![first, first + 1];
    }

    let below = all.iter().filter(|row| row.id < ids[0]).max_by_key(|row| row.id);
    let above = all.iter().min_by_key(|row| row.id);
    // Row 0 of some tables holds no record, but percentages.
    let example = match below {
        Some(row) if row.id > 0 => Some(*row),
        _ => all.iter().max_by_key(|row| row.id).copied(),
    };
    let lines = ids.iter().map(|id| row(*id, subject, example, request, addition));
    let lines = Vec::from_iter(lines).join("\n");
    addition.records += ids.len();

    match (below, above) {
        (Some(below), _) => {
            let at =
                if table == "levels" { end_of_keywords(*below) } else { below.line.range().end };
            addition.insert_below(below.path, below.file.text, at, &lines);
        }
        (None, Some(above)) => addition.insert(above.path, above.line.range().start, lines + "\n"),
        (None, None) => {
            let section = if table == "chapters" { "tokens" } else { table };
            add_to_section(section, &lines, request, addition)?;
        }
    }
    Ok(())
}

/// The number of the class for what the modder has `typed`. The error says why it has none.
fn new_class(typed: &str, request: &Request) -> Result<i64, String> {
    let last_row = request.kind.table.fields["id"].limits().max.expect("a level has a limit");
    let last = last_row as i64 / PER_CLASS;
    let taken = BTreeSet::from_iter(request.ids_of("levels").map(|id| number(id) / PER_CLASS));

    if typed == NEXT {
        let highest = taken.last().copied().unwrap_or(0);
        let free = (highest + 1..=last).chain(1..=last).find(|class| !taken.contains(class));
        return free.ok_or_else(|| "every class is in use".into());
    }
    match typed.parse() {
        Ok(class) if taken.contains(&class) => Err(format!("the class {class} is taken")),
        Ok(class) if (1..=last).contains(&class) => Ok(class),
        _ => Err(format!("a class is a number from 1 to {last}, or `next`")),
    }
}

/// The keyword rows of a class belong to the row above them.
fn end_of_keywords(row: RecordLine) -> usize {
    let after = code_lines(row.file.split_at(row.line.range().end).1);
    let keywords = after.take_while(|line| line.text.starts_with(char::is_alphabetic));
    keywords.last().unwrap_or(row.line).range().end
}

fn row(
    id: i64,
    subject: &Subject,
    example: Option<RecordLine>,
    request: &Request,
    addition: &mut Addition,
) -> String {
    let table = request.kind.table;
    let others = example.map(RecordLine::cells).unwrap_or_default();
    let mut values = Vec::new();
    if table.name == "chapters" {
        values.push(others.first().map_or("chapter", |word| word.piece.text).to_owned());
    }

    // Only the row that starts a class has more than the required columns.
    let is_short = table.name == "levels" && id % PER_CLASS != 0;
    for key in Key::all(&table.fields).filter(|key| key.field.required || !is_short) {
        let (value, is_known) = match key.name {
            "id" => (id.to_string(), true),
            "unused" => ("0".into(), true),
            _ => column(key, subject, request),
        };
        if !is_known && (key.field.required || key.field.is_list() && !value.is_empty()) {
            addition.leave_to_fill(key.name);
        }
        values.push(value);
    }
    laid_out(&values, example, &others)
}

/// What a column holds, and whether that is more than a stand-in.
fn column(key: Key, subject: &Subject, request: &Request) -> (String, bool) {
    let table = request.kind.table;
    let asset = subject.asset.as_ref().map(|asset| asset.path);
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "'"));
    let word = |text: &str| if text.contains([' ', ',', ';']) { quoted(text) } else { text.into() };

    let value = match &key.field.ty {
        Type::File(wanted) if key.field.required => {
            if let Some(path) = asset.and_then(|path| spelt_path(wanted, path)) {
                return (word(path), true);
            }
            let mut others =
                request.records_of(table.name).iter().filter_map(|it| it.get(key.name));
            let borrowed =
                others.find(|it| it.as_str().is_some_and(|it| request.find(it).is_some()));
            word(request.paths_for(wanted, borrowed.as_ref()).first().unwrap_or(&""))
        }
        Type::File(_) => String::new(),
        _ if key.name == "root" => {
            word(&asset.map_or(format!("map{}", subject.id), |path| stem(path).into()))
        }
        _ if table.display.as_deref() == Some(key.name) && request.kind.word == CLASS => {
            quoted("New class")
        }
        _ if table.display.as_deref() == Some(key.name) => quoted(&request.name_for(subject)),
        Type::Text => quoted(""),
        // A group of monsters needs a member. Other lists may be empty.
        Type::List(_) => {
            let mut ids = key.field.to().iter().flat_map(|table| request.ids_of(table));
            ids.find(|id| *id != "0").unwrap_or_default().into()
        }
        _ if NOT_ZERO.contains(&(table.name, key.name)) => "1".into(),
        Type::Data if !key.field.required => String::new(),
        _ => "0".into(),
    };
    (value, false)
}

/// `values` with the blanks that `example` has before its `cells`. Where that lines its columns up
/// with spaces, so does this.
fn laid_out(values: &[String], example: Option<RecordLine>, cells: &[Cell]) -> String {
    let line = example.map_or("", |example| example.line.text);
    let start = example.map_or(0, |example| example.line.range().start);
    let before = |cell: &Cell| {
        let before = &line[..cell.piece.range().start - start];
        if cell.quoted { before.trim_end_matches(['"', '“']) } else { before }
    };
    let blanks = |before: &str| before[before.trim_end_matches([' ', '\t']).len()..].to_owned();
    let usual = match cells.get(1).map(|cell| blanks(before(cell))) {
        Some(first) if !first.contains(' ') => first,
        _ => " ".into(),
    };

    let gaps = || cells.iter().skip(1).map(|cell| blanks(before(cell)));
    let is_aligned = gaps().any(|gap| gap.ends_with("  ")) && !line.contains('\t');

    let mut row = indent_at(line, 0).to_owned();
    for (position, value) in values.iter().enumerate() {
        if position > 0 {
            row.push(',');
            row += &match cells.get(position).map(before) {
                Some(before) if is_aligned => {
                    " ".repeat(before.chars().count().saturating_sub(row.chars().count()).max(1))
                }
                Some(before) => blanks(before),
                None => usual.clone(),
            };
        }
        row += value;
    }
    row.trim_end().into()
}
