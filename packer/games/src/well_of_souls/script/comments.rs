//! What the commands that are commented out would do.

use std::collections::BTreeSet;

use modpacker_core::index::LABELS;
use modpacker_core::{Content, Piece};
use modpacker_script::flow::{CommentedOut, Op, Target};

use super::{command, parse};
use crate::aliases::Context;
use crate::well_of_souls::world::World;
use crate::well_of_souls::{codes, script_file};

pub(super) fn commented_out(world: &World) -> Vec<CommentedOut> {
    let (context, mut found) = (world.context, Vec::new());
    let mut unread = BTreeSet::new();
    let included = world.reading.included_from.keys().copied();
    let script: BTreeSet<_> = included.chain(context.folder.find("quest.txt")).collect();
    for text in script.iter().filter_map(|&file| context.folder.text(file)) {
        for line in text.lines().filter_map(|line| line.trim_start().strip_prefix(";")) {
            let line = line.part(line.text.trim_start_matches(';')).trim();
            match script_file::included_by(line, context.folder) {
                Some(file) => {
                    unread.insert(file);
                }
                None => add(line, false, context, &mut found),
            }
        }
    }

    unread.retain(|file| {
        !script.contains(file) && context.folder.entry(*file).content == Content::Text
    });
    for text in unread.into_iter().filter_map(|file| context.folder.text(file)) {
        text.lines().for_each(|line| add(line.trim(), true, context, &mut found));
    }
    found
}

fn add(line: Piece, is_in_unread_file: bool, context: &Context, found: &mut Vec<CommentedOut>) {
    let commands = &context.schema.vocabularies["commands"];
    if codes::form(commands, command::keyword(line).0.text).is_none() {
        return;
    }

    // A remark may start with the word "set" or "give", but hardly goes on as that command does.
    let parsed = parse::line(line, context);
    if !parsed.hints.unclear.is_empty() {
        return;
    }

    let mut add = |kind, name: Option<&str>, script: Option<&str>| {
        if let Some(name) = name {
            let (name, script) = (name.into(), script.map(Into::into));
            found.push(CommentedOut { kind, name, script, at: line.span, is_in_unread_file });
        }
    };
    match &*parsed.step.op {
        Op::Set { name, .. } => add("cookies", name.as_text(), None),
        Op::Give { kind, operands, takes: false, .. } => add(kind, operands[0].as_text(), None),
        _ => {}
    }

    for target in parsed.step.op.targets() {
        match target {
            Target::Script(id) => add("scenes", id.as_text(), None),
            Target::Label { script, label } => {
                let scene = script.as_ref().and_then(|id| id.as_text());
                add("scenes", scene, None);
                add(LABELS, label.as_text(), scene);
            }
            Target::Step(_) => {}
        }
    }
}
