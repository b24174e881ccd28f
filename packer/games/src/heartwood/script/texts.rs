//! What an event shows to players: speech, speakers, choices and the quest log.

use foldhash::{HashMap, HashSet};
use modpacker_core::{Name, Piece, Reading, Text};

use super::lexer::is_name;
use super::tree::{Expr, ExprKind, Statement, StatementKind, Unit};
use super::vocabulary::form;
use crate::aliases::Context;
use crate::heartwood::lines::CodeLine;
use crate::heartwood::texts::{of_record, written_at};

/// A global's first value is a text for players if it is only ever shown, which all scripts must tell.
#[derive(Clone, Default)]
pub(super) struct Globals {
    texts: Vec<Text>,
    /// A variable's name, for each time that it is shown.
    shown: Vec<Name>,
}

impl Globals {
    pub(super) fn append(&mut self, mut more: Self) {
        self.texts.append(&mut more.texts);
        self.shown.append(&mut more.shown);
    }

    /// Adds each whose name stands nowhere but in its definition and where it is shown.
    pub(super) fn add_to(self, reading: &mut Reading, context: &Context) {
        if self.texts.is_empty() {
            return;
        }

        let mut others = HashMap::from_iter(self.texts.iter().map(|text| (text.id.clone(), -1)));
        let files = reading.read_as.keys().filter_map(|file| context.folder.text(*file));
        let lines = files.flat_map(Piece::lines).map(|line| CodeLine::of_code(line).code);
        for word in lines.flat_map(|code| code.text.split(|c| !is_name(c))) {
            if let Some(count) = others.get_mut(word) {
                *count += 1;
            }
        }
        for name in &self.shown {
            if let Some(count) = others.get_mut(name) {
                *count -= 1;
            }
        }

        let shown = HashSet::from_iter(self.shown);
        let is_only_shown = |text: &Text| others[&text.id] == 0 && shown.contains(&text.id);
        reading.texts.all.extend(self.texts.into_iter().filter(is_only_shown));
    }
}

pub(super) fn of(unit: &Unit, context: &Context, globals: &mut Globals) -> Vec<Text> {
    if !context.wants_texts {
        return Vec::new();
    }

    let texts = of_record(&unit.record, context);
    let mut finder = Finder { unit, context, texts, variables: &mut globals.shown };
    if let ("globals", [Statement { kind: StatementKind::End(Some(value)), .. }]) =
        (unit.record.table, &unit.body[..])
    {
        if matches!(value.kind, ExprKind::Text(_)) {
            finder.shown(value, "value", "Other texts are joined to this one.");
        }
        globals.texts.extend(finder.texts);
        return Vec::new();
    }

    finder.body(&unit.body, &mut None);
    finder.texts
}

struct Finder<'a> {
    unit: &'a Unit<'a>,
    context: &'a Context<'a>,
    texts: Vec<Text>,
    variables: &'a mut Vec<Name>,
}

impl Finder<'_> {
    /// `speaker` is the name above the message box, where that is certain.
    fn body(&mut self, body: &[Statement], speaker: &mut Option<String>) {
        for statement in body {
            match &statement.kind {
                StatementKind::Instruction { name, written, args, .. } => {
                    self.instruction(name, written, args, speaker);
                }
                StatementKind::Choice { options, .. } => {
                    for option in options {
                        self.shown(&option.text, "choice", "An option of a choice.");
                    }
                }
                StatementKind::Label(_) | StatementKind::Go { .. } => *speaker = None,
                _ => {}
            }

            let before = speaker.clone();
            for inner in statement.bodies() {
                let mut after = before.clone();
                self.body(inner, &mut after);
                if after != before {
                    *speaker = None;
                }
            }
        }
    }

    /// `name` is the long form of what is `written`.
    fn instruction(
        &mut self,
        name: &str,
        written: &str,
        args: &[Expr],
        speaker: &mut Option<String>,
    ) {
        let said_by = |speaker: &String| format!("Speaker: {speaker}");
        let (field, about) = match name {
            "message" | "box" | "add" | "nag" => {
                ("speech", speaker.as_ref().map_or("In the message box.".into(), said_by))
            }
            "name" => ("speaker", "The name above the message box.".into()),
            "q_nm" => ("quest", "The title in the quest log.".into()),
            "q_req" => ("goal", "What the quest log asks for.".into()),
            _ => return,
        };

        let kind = form(self.context.schema, "instructions", written)
            .and_then(|(_, it)| it.kind.as_deref());
        if kind != Some("words") {
            args.iter().for_each(|arg| self.shown(arg, field, &about));
        }
        if name == "name" {
            *speaker = match args {
                [Expr { kind: ExprKind::Text(name), .. }] if !name.is_empty() => Some(name.clone()),
                _ => None,
            };
        }
    }

    /// The texts that `expr` may show as they are. Any other may be an id, or be compared.
    fn shown(&mut self, expr: &Expr, field: &str, about: &str) {
        let parts: &[Expr] = match &expr.kind {
            ExprKind::Text(source) => {
                let record = &self.unit.record;
                let text = written_at(expr.span, field, source, self.context);
                let text =
                    text.map(|it| it.about(about.to_owned()).of_record(record.table, &record.id));
                return self.texts.extend(text);
            }
            ExprKind::Variable(name) => return self.variables.push((*name).into()),
            ExprKind::Chain(operators, parts) if operators.iter().all(|it| *it == "+") => parts,
            ExprKind::List(parts) | ExprKind::Pick(_, parts) | ExprKind::Select(_, parts) => parts,
            ExprKind::Call("rand_entry", parts) => parts,
            ExprKind::Prefix("...", list) => std::slice::from_ref(list),
            ExprKind::Index(list, _) if matches!(list.kind, ExprKind::List(_)) => {
                std::slice::from_ref(list)
            }
            _ => return,
        };
        parts.iter().for_each(|part| self.shown(part, field, about));
    }
}
