//! The logic of scripts, for every game that has them.
//!
//! A game lowers its scripts to a [`Program`]. `symbols` finds what sets and what reads each piece
//! of state, `link` joins all steps into one graph, and `liveness` finds those that can run. The
//! other modules are rules that rest on these three.

mod causes;
mod choices;
mod closed_options;
mod conditions;
mod consequences;
mod dead;
mod endings;
mod evaluator;
mod expr;
mod faults;
pub mod inert;
mod link;
mod linked;
mod liveness;
mod names;
mod possible;
mod program;
mod queries;
mod roots;
pub mod rules;
mod semantics;
mod stage;
mod state;
mod steps;
mod switches;
mod symbols;
mod types;
mod values;

use std::sync::OnceLock;

use foldhash::HashSet;
use modpacker_core::schema::ScriptSettings;
use modpacker_core::{Context, Finding, Logic, Span, one_of, shown};

use self::endings::Endings;
use self::linked::Linked;
use self::liveness::Liveness;
use self::switches::Comments;
use self::symbols::{Symbol, Symbols, UseSite};

pub use self::expr::{Expr, ExprKind, Operator};
pub use self::names::alternatives;
pub(crate) use self::possible::Possibility;
pub use self::possible::Possible;
pub use self::program::{
    ChoiceOption, LabelKind, Op, OutsideUse, Program, Scope, Script, Start, Step, Target,
};
pub use self::queries::{Held, Holders};
pub use self::semantics::{Dialect, Semantics};
pub(crate) use self::steps::Steps;
pub use self::switches::CommentedOut;

/// A program, with all that the rules need to know of it.
struct Flow<'f> {
    context: &'f Context<'f, 'f>,
    semantics: &'f dyn Semantics,
    settings: &'static ScriptSettings,
    steps: Steps<'f>,
    symbols: Symbols<'f>,
    linked: Linked<'f>,
    liveness: Liveness,
    comments: Comments<'f>,
    /// The symbols in the guards that stay closed.
    in_closed_guards: OnceLock<HashSet<usize>>,
}

/// How messages speak of what is done to one kind of symbol.
struct Verbs {
    sets: &'static str,
    is_set: &'static str,
    is_read: &'static str,
}

/// What is possible is worked out only for playing.
pub fn check(
    program: &Program,
    semantics: &dyn Semantics,
    context: &Context,
) -> (Logic, Option<Possible>) {
    let steps = Steps::of(program);
    let symbols = Symbols::of(program, &steps, semantics, context);
    let linked = link::link(program, &steps, &symbols, semantics);
    let (liveness, endings) = rayon::join(
        || Liveness::of(&linked, &steps, &symbols, semantics.dialect().skips_failed_jumps),
        || Endings::of(&linked, &steps),
    );
    let flow = Flow {
        context,
        semantics,
        settings: semantics.settings(),
        steps,
        symbols,
        linked,
        liveness,
        comments: Comments::of(&program.commented_out),
        in_closed_guards: OnceLock::new(),
    };
    let of_state = || {
        let (never_set, mut findings) = state::check(&flow);
        let mut dead = dead::check(&flow, &endings, never_set);
        findings.append(&mut dead.findings);
        (findings, dead)
    };
    let of_shape = || {
        let mut findings = Vec::from_iter(flow.unmatched_jumps());
        endings::check(&flow, &endings, &mut findings);
        choices::check(&flow, &endings, &mut findings);
        stage::check(&flow, &mut findings);
        faults::check(&flow, &mut findings);
        findings
    };
    let ((mut findings, mut dead), mut others) = rayon::join(of_state, of_shape);
    findings.append(&mut others);

    let switched_off = flow.lines_of(&dead.switched_off);
    findings.retain(|finding| finding.at.position_among(&switched_off).is_none());
    findings.append(&mut dead.notes);

    let logic = Logic {
        findings,
        dead_code: vec![&rules::NEVER_STARTED, &rules::UNREACHABLE_STATEMENT],
        never_read: Some(&rules::NEVER_READ),
        dead: dead.places,
        switched_off,
        scripts: None,
    };
    let possible = if context.is_for_playing { Some(Possible::of(&flow)) } else { None };
    (logic, possible)
}

impl Flow<'_> {
    fn source(&self, at: Span) -> &str {
        self.context.folder.text_at(at).map_or("", |piece| piece.text)
    }

    /// What a modder calls one script.
    fn noun(&self) -> &str {
        self.context.schema.noun(&self.settings.table)
    }

    /// "scene 40", or "`ferry`".
    fn script_name(&self, script: usize) -> String {
        self.name(&self.settings.table, &self.steps.scripts[script].id)
    }

    /// "token 12", or "`frogCount`".
    fn symbol_name(&self, symbol: &Symbol) -> String {
        self.name(symbol.kind, self.as_typed(symbol))
    }

    fn name(&self, kind: &str, id: &str) -> String {
        match self.context.schema.tables.get(kind) {
            Some(table) if table.numbered => format!("{} {}", table.noun, shown(id)),
            _ => format!("`{}`", shown(id)),
        }
    }

    /// A symbol's name in the modder's own letter case.
    fn as_typed<'s>(&'s self, symbol: &'s Symbol) -> &'s str {
        let text = symbol.sets.first().or(symbol.reads.first()).map_or("", |it| self.source(it.at));
        let start = text.to_ascii_lowercase().find(symbol.name);
        start.and_then(|start| text.get(start..start + symbol.name.len())).unwrap_or(symbol.name)
    }

    fn verbs(&self, symbol: &Symbol) -> Verbs {
        if self.symbols.is_item(symbol.kind) {
            Verbs { sets: "gives", is_set: "given", is_read: "needed" }
        } else if self.symbols.is_flag(symbol.kind) {
            Verbs { sets: "gives", is_set: "given", is_read: "tested" }
        } else {
            Verbs { sets: "sets", is_set: "set", is_read: "read" }
        }
    }

    /// Points to a place that might set `symbol` after all, if there is one.
    fn with_computed_setter(&self, finding: Finding, symbol: &Symbol) -> Finding {
        let Some(&at) = self.symbols.computed.get(symbol.kind) else { return finding };
        let sets = self.verbs(symbol).sets;
        finding.related(at, format!("this {sets} a name that is known only when the script runs"))
    }

    fn is_live(&self, place: &UseSite) -> bool {
        place.step.is_none_or(|step| self.liveness.live[step])
    }

    fn is_in_closed_guard(&self, symbol: usize) -> bool {
        let all = self.in_closed_guards.get_or_init(|| {
            let guards = self.liveness.closed.iter().filter_map(|&node| self.linked.guard(node));
            guards.flat_map(|it| it.symbols_in(it.condition, &self.steps, &self.symbols)).collect()
        });
        all.contains(&symbol)
    }

    /// Whether the script is written to go on below `step`, and does not just happen to.
    fn surely_goes_on(&self, step: usize, endings: &Endings) -> bool {
        match self.steps.op(step) {
            Op::Call { .. } => !endings.is_one_way_call(step, self),
            Op::Label(..) | Op::Set { .. } | Op::Compare(_) | Op::Give { .. } | Op::Do { .. } => {
                true
            }
            Op::Skip | Op::Branch { .. } | Op::Unknown { is_garbled: false } => true,
            _ => false,
        }
    }

    fn unmatched_jumps(&self) -> impl Iterator<Item = Finding> {
        let has_computed_label = |script: usize| {
            let mut ops = self.steps.of_script(script).map(|step| self.steps.op(step));
            ops.any(|op| matches!(op, Op::Label(_, LabelKind::Computed)))
        };
        let scripts: HashSet<_> = self.linked.unresolved.unmatched.iter().map(|it| it.2).collect();
        let excused: HashSet<_> =
            scripts.into_iter().filter(|&it| has_computed_label(it)).collect();
        let unmatched =
            self.linked.unresolved.unmatched.iter().filter(move |it| !excused.contains(&it.2));
        unmatched.map(|&(step, label, script)| {
            let (name, written) = (self.script_name(script), shown(self.source(label.at)));
            let message = format!("no label of {name} can match `{written}`");
            let finding = rules::UNMATCHED_JUMP.at(label.at, message);
            match names::spelt_out(label, self.steps.owner(step), &self.symbols) {
                Some(names) => {
                    let names = one_of(names.iter().take(8).map(|name| shown(name)));
                    finding.help(format!("it can be {names}"))
                }
                None => finding,
            }
        })
    }
}
