//! What an event shows to players: speech, speakers, choices and the quest log.

use modpacker_core::Text;

use super::tree::{Expr, ExprKind, Kind, Statement, Unit};
use super::vocabulary::form;
use crate::aliases::Context;
use crate::heartwood::texts::{of_record, written_at};

pub(super) fn of(unit: &Unit, context: &Context) -> Vec<Text> {
    if !context.wants_texts {
        return Vec::new();
    }

    let mut finder = Finder { unit, context, texts: of_record(&unit.record, context) };
    finder.body(&unit.body, &mut None);
    finder.texts
}

struct Finder<'a> {
    unit: &'a Unit<'a>,
    context: &'a Context<'a>,
    texts: Vec<Text>,
}

impl Finder<'_> {
    /// `speaker` is the name above the message box, where that is certain.
    fn body(&mut self, body: &[Statement], speaker: &mut Option<String>) {
        for statement in body {
            match &statement.kind {
                Kind::Instruction { name, written, args, .. } => {
                    self.instruction(name, written, args, speaker);
                }
                Kind::Choice { options, .. } => {
                    for option in options {
                        self.shown(&option.text, "choice", "An option of a choice.");
                    }
                }
                Kind::Label(_) | Kind::Go { .. } => *speaker = None,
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
