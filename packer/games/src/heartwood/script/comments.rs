//! What the lines that are commented out would do.

use std::cell::LazyCell;

use modpacker_core::index::{LABELS, VARIABLES};
use modpacker_core::schema::{Field, Role, Schema};
use modpacker_core::{Piece, Reading};
use modpacker_script::flow::CommentedOut;

use super::vocabulary::form;
use crate::aliases::Context;
use crate::heartwood::lines::CodeLine;

/// The attributes by which the game starts an event.
const STARTING: [&str; 4] = ["starter", "enchantment", "group", "loc"];

pub(super) fn commented_out(context: &Context, reading: &Reading) -> Vec<CommentedOut> {
    let records = LazyCell::new(|| {
        let mut records = Vec::from_iter(&reading.stored);
        records.sort_by_key(|record| record.span);
        records
    });
    let texts = reading.read_as.keys().filter_map(|&file| context.folder.text(file));
    let texts = texts.filter(|file| file.text.contains("//") || file.text.contains("---"));
    let comments = texts.flat_map(Piece::lines).map(|line| CodeLine::of_code(line).comment);

    let mut found = Vec::new();
    for comment in comments.filter(|comment| !comment.is_empty()) {
        let code = comment.part(comment.text.trim_start_matches(['/', '-'])).trim();
        let mut add = |kind, name: &str| {
            let (name, at) = (name.into(), code.span);
            found.push(CommentedOut { kind, name, script: None, at, is_in_unread_file: false })
        };

        let code = CodeLine::of_code(code).code.text;
        let is_separator = |c: char| c.is_whitespace() || ":{}".contains(c);
        let words: Vec<_> = code.split(is_separator).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [attribute, ..]
                if STARTING.contains(&attribute)
                    && (words.len() <= 2 || attribute == "enchantment") =>
            {
                let above = records.partition_point(|record| record.span < comment.span);
                if let Some(event) = records[..above].last()
                    && (event.table, event.span.file) == ("events", comment.span.file)
                {
                    add("events", &event.id);
                }
            }
            ["if" | "else", ..] => {
                (1..words.len()).for_each(|at| statement(&words[at..], context.schema, &mut add))
            }
            _ => statement(&words, context.schema, &mut add),
        }
    }
    found
}

fn statement(words: &[&str], schema: &'static Schema, add: &mut impl FnMut(&'static str, &str)) {
    let [word, ids, rest @ ..] = words else { return };
    let kind = match *word {
        "setvar" | "addvar" | "subvar" | "setlocal" | "addlocal" | "sublocal" => VARIABLES,
        // A remark such as "call secret from the inn" is no line of script.
        _ if rest.len() > 1 && !rest[0].starts_with('(') && !ids.contains('(') => return,
        "jump" => LABELS,
        "goto" | "call" => "events",
        _ if starts_event(word, schema) => "events",
        _ => return,
    };

    let ids = ids.split('(').next().unwrap_or(ids);
    ids.split(['|', '\\']).for_each(|id| add(kind, id.trim_matches('"')));
}

/// Whether `word` is an instruction or a key that leads to the event which follows it.
fn starts_event(word: &str, schema: &'static Schema) -> bool {
    let leads = |field: &Field| field.to() == ["events"] && field.role != Some(Role::Tests);
    let argument = form(schema, "instructions", word).and_then(|(_, it)| it.fields.values().next());
    argument
        .into_iter()
        .chain(schema.tables.values().filter_map(|table| table.fields.get(word)))
        .any(leads)
}
