//! Definitions and uses: where each variable, flag and item is set, and where it is read.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{Role, ScriptSettings};
use modpacker_core::{Context, Name, Span, fold};

use super::evaluator::Evaluator;
use super::names::{self, Candidate, NamePatterns};
use super::steps::Steps;
use super::values::{Literal, Values};
use super::{Expr, ExprKind, Op, Operator, Program, Scope, Semantics};

pub(super) struct Symbols<'p> {
    pub list: Vec<Symbol<'p>>,
    /// In the order of their steps.
    pub assignments: Vec<Assignment>,
    /// Every literal that is put into a variable. A name that is wholly computed may be one of them.
    pub mentioned: NamePatterns,
    /// For each kind, a place that sets or gives a name of which nothing can be told.
    pub computed: HashMap<&'static str, Span>,
    by_name: HashMap<(Namespace, &'p str), u32>,
    has_locals: bool,
    settings: &'static ScriptSettings,
    allows_unset_variables: bool,
}

/// What keeps symbols of one name apart. It is quicker to compare than the name of a kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Variable,
    Local(u32),
    Flag,
    Item,
}

#[derive(Default)]
pub(super) struct Symbol<'p> {
    pub kind: &'static str,
    pub name: &'p str,
    /// For a local, its script.
    pub owner: Option<u32>,
    pub is_global: bool,
    pub sets: Vec<UseSite>,
    pub reads: Vec<UseSite>,
    /// The game, a table, a dependency or a line that we cannot follow may set it.
    pub is_set_elsewhere: bool,
    pub is_read_elsewhere: bool,
    /// It has some use, though nothing depends on its value.
    pub is_shown: bool,
    /// Before any script has run.
    pub initial: SymbolState,
    /// If every assignment runs.
    pub possible: SymbolState,
}

#[derive(Clone, Copy)]
pub(super) struct UseSite {
    /// `None` outside the scripts.
    pub step: Option<usize>,
    pub at: Span,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct SymbolState {
    pub values: Values,
    counts_up: bool,
    counts_down: bool,
}

pub(super) struct Assignment {
    pub step: usize,
    pub symbol: usize,
    pub at: Span,
    pub change: Change,
}

pub(super) enum Change {
    To(Values),
    Up,
    Down,
    /// It is worked out from its own value in some other way.
    Either,
}

impl SymbolState {
    pub(super) fn apply(&mut self, change: &Change) {
        match change {
            Change::To(values) => self.values.add(values),
            Change::Up => self.counts_up = true,
            Change::Down => self.counts_down = true,
            Change::Either => (self.counts_up, self.counts_down) = (true, true),
        }
        if self.is_calculated() {
            self.values.count(self.counts_up, self.counts_down);
        }
    }

    pub(super) fn is_calculated(&self) -> bool {
        self.counts_up || self.counts_down
    }
}

impl Change {
    fn of(name: &str, value: &Expr) -> Self {
        let is_itself = |expr: &Expr| {
            let inner = match &expr.kind {
                ExprKind::Apply(Operator::Number, operands) => &operands[0],
                _ => expr,
            };
            matches!(&inner.kind, ExprKind::Variable(read) if read == name)
        };
        let (Some(operator), [first, rest @ ..]) = (value.operator(), value.operands()) else {
            return Self::To(Evaluator::ALONE.values(value).into_owned());
        };
        if !operator.is_arithmetic() || !is_itself(first) {
            return Self::To(Evaluator::ALONE.values(value).into_owned());
        }

        let is_positive = |amount: &Expr| {
            let amount = Evaluator::ALONE.values(amount);
            amount.is_listed() && amount.literals.iter().all(|it| matches!(it, Literal::Int(0..)))
        };
        match operator {
            Operator::Add if rest.iter().all(is_positive) => Self::Up,
            Operator::Subtract if rest.iter().all(is_positive) => Self::Down,
            _ => Self::Either,
        }
    }
}

/// A place where a script works out the name of what it sets or reads.
struct ComputedUse<'p> {
    kind: &'static str,
    name: &'p Expr,
    script: usize,
    sets: bool,
}

impl<'p> Symbols<'p> {
    pub(super) fn of(
        program: &'p Program,
        steps: &Steps<'p>,
        semantics: &dyn Semantics,
        context: &Context,
    ) -> Self {
        let mut symbols = Self {
            list: Vec::new(),
            assignments: Vec::new(),
            mentioned: NamePatterns::default(),
            computed: HashMap::default(),
            by_name: HashMap::default(),
            has_locals: false,
            settings: semantics.settings(),
            allows_unset_variables: semantics.dialect().allows_unset_variables,
        };
        let mut computed = Vec::new();
        for script in 0..steps.scripts.len() {
            symbols.note_sets(steps, script, &mut computed);
        }

        let may_read = |&step: &usize| {
            !matches!(steps.op(step), Op::Skip | Op::Label(..))
                || steps.all[step].template.is_some()
        };
        for step in (0..steps.len()).filter(may_read) {
            symbols.note_reads(steps, step, &mut computed);
        }
        symbols.note_outside(program);
        symbols.note_unknown_uses(program, context);
        symbols.settle_values();
        symbols.note_computed(&computed);
        symbols
    }

    /// The symbol that a variable or a test of what the hero has stands for in `script`.
    pub(super) fn find(&self, expr: &Expr, script: usize) -> Option<usize> {
        let found = match &expr.kind {
            ExprKind::Variable(name) => {
                let find = |namespace| self.by_name.get(&(namespace, name.as_str()));
                let local =
                    if self.has_locals { find(Namespace::Local(script as u32)) } else { None };
                local.or_else(|| find(Namespace::Variable))
            }
            ExprKind::Has(kind, operands) if self.is_given(kind) => {
                self.by_name.get(&(self.namespace(kind, None), operands[0].as_text()?))
            }
            _ => None,
        };
        found.map(|&symbol| symbol as usize)
    }

    pub(super) fn assignments_at(&self, step: usize) -> impl Iterator<Item = &Assignment> {
        let start = self.assignments.partition_point(|assignment| assignment.step < step);
        self.assignments[start..].iter().take_while(move |assignment| assignment.step == step)
    }

    /// Whether `kind` is one of things that the hero is given, as against variables.
    pub(super) fn is_given(&self, kind: &str) -> bool {
        self.is_flag(kind) || self.is_item(kind)
    }

    pub(super) fn is_flag(&self, kind: &str) -> bool {
        self.settings.flags.as_deref() == Some(kind)
    }

    pub(super) fn is_item(&self, kind: &str) -> bool {
        self.settings.items == kind
    }

    /// A name as the game compares it.
    pub(super) fn normalize(&self, name: Name) -> Name {
        if self.settings.ignores_case { fold(&name).into() } else { name }
    }

    fn namespace(&self, kind: &str, owner: Option<u32>) -> Namespace {
        match owner {
            Some(script) => Namespace::Local(script),
            None if self.is_flag(kind) => Namespace::Flag,
            None if self.is_item(kind) => Namespace::Item,
            None => Namespace::Variable,
        }
    }

    fn enter(&mut self, kind: &'static str, owner: Option<u32>, name: &'p str) -> usize {
        let next = self.list.len() as u32;
        let symbol = *self.by_name.entry((self.namespace(kind, owner), name)).or_insert(next);
        if symbol == next {
            let mut initial = SymbolState::default();
            initial.values.unset = true;
            self.list.push(Symbol { kind, name, owner, initial, ..Symbol::default() });
        }
        symbol as usize
    }

    fn assign(&mut self, step: usize, symbol: usize, at: Span, change: Change) {
        self.list[symbol].sets.push(UseSite { step: Some(step), at });
        self.assignments.push(Assignment { step, symbol, at, change });
    }

    fn mention(&mut self, values: &[Expr]) {
        for value in values {
            self.mentioned.add(match &value.kind {
                ExprKind::Int(int) => Candidate::Exactly(Literal::Int(*int).as_name()),
                ExprKind::Text(text) => Candidate::Exactly(self.normalize(text.clone())),
                ExprKind::Apply(Operator::Join, parts) => names::joined(parts, self),
                _ => continue,
            });
        }
    }

    fn note_sets(&mut self, steps: &Steps<'p>, script: usize, computed: &mut Vec<ComputedUse<'p>>) {
        let variables = self.settings.variables.as_str();
        let mut is_straight = true;
        for step in steps.of_script(script) {
            let op = steps.op(step);
            let (scope, name, value) = match op {
                Op::Set { scope, name, value } => (*scope, &**name, Some(&**value)),
                Op::Call { result: Some(name), .. } => (Scope::Local, &**name, None),
                Op::Give { kind, operands, takes: false, .. } if self.is_given(kind) => {
                    self.note_gift(kind, &operands[0], step, script, computed);
                    continue;
                }
                Op::Call { args, .. } | Op::Return(args) => {
                    self.mention(args);
                    continue;
                }
                _ => {
                    is_straight &= op.targets().next().is_none();
                    continue;
                }
            };
            self.mention(value.map(std::slice::from_ref).unwrap_or_default());
            let Some(text) = name.as_text() else {
                computed.push(ComputedUse { kind: variables, name, script, sets: true });
                continue;
            };
            let change = match (scope, value) {
                // A global is often a switch, which its author turns by hand.
                (Scope::Global, Some(value)) => {
                    Change::To(Evaluator::ALONE.values(value).widened())
                }
                (_, Some(value)) => Change::of(text, value),
                (_, None) => Change::To(Values::anything()),
            };
            self.has_locals |= scope == Scope::Local;
            let owner = if scope == Scope::Local { Some(script as u32) } else { None };
            let symbol = self.enter(variables, owner, text);
            let entry = &mut self.list[symbol];
            entry.is_global |= scope == Scope::Global;
            if let Change::To(values) = &change
                && (scope == Scope::Global
                    || scope == Scope::Local && is_straight && entry.sets.is_empty())
            {
                entry.initial.values = values.clone();
            }
            self.assign(step, symbol, name.at, change);
        }
    }

    fn note_gift(
        &mut self,
        kind: &'static str,
        id: &'p Expr,
        step: usize,
        script: usize,
        computed: &mut Vec<ComputedUse<'p>>,
    ) {
        for id in names::alternatives(id) {
            match id.as_text() {
                Some(text) => {
                    let symbol = self.enter(kind, None, text);
                    self.assign(step, symbol, id.at, Change::To(Values::one(Literal::Int(1))));
                }
                None => computed.push(ComputedUse { kind, name: id, script, sets: true }),
            }
        }
    }

    fn note_reads(&mut self, steps: &Steps<'p>, step: usize, computed: &mut Vec<ComputedUse<'p>>) {
        let (op, script) = (steps.op(step), steps.owner(step));
        let variables = self.settings.variables.as_str();
        // Counting a variable up is no use of it.
        let own = if let Op::Set { name, .. } = op { name.as_text() } else { None };
        let place = |expr: &Expr| UseSite { step: Some(step), at: expr.at };
        let mut note = |expr: &'p Expr| match &expr.kind {
            ExprKind::Variable(name) if own != Some(name) => {
                let symbol = self.find(expr, script);
                let symbol = symbol.unwrap_or_else(|| self.enter(variables, None, name));
                let reads = &mut self.list[symbol].reads;
                if reads.last().is_none_or(|last| last.at != expr.at) {
                    reads.push(place(expr));
                }
            }
            ExprKind::Apply(Operator::Lookup, name) => {
                computed.push(ComputedUse { kind: variables, name: &name[0], script, sets: false })
            }
            ExprKind::Has(kind, operands) if self.is_given(kind) => match operands[0].as_text() {
                Some(id) => {
                    let symbol = self.enter(kind, None, id);
                    self.list[symbol].reads.push(place(expr));
                }
                None => {
                    computed.push(ComputedUse { kind, name: &operands[0], script, sets: false })
                }
            },
            _ => {}
        };
        match (&steps.all[step].template, op) {
            // What a test reads is not all in its text.
            (Some(template), Op::Branch { .. } | Op::Do { .. }) => {
                template.visit(&mut note);
                op.expressions(&mut |expr| expr.visit(&mut note));
            }
            (Some(template), _) => template.visit(&mut note),
            (None, _) => op.expressions(&mut |expr| expr.visit(&mut note)),
        }
        if let Op::Give { kind, operands, takes: true, .. } = op
            && self.is_given(kind)
            && let Some(id) = operands[0].as_text()
        {
            let symbol = self.enter(kind, None, id);
            self.list[symbol].is_shown = true;
            if self.is_item(kind) {
                self.list[symbol].reads.push(place(&operands[0]));
            }
        }
    }

    fn note_outside(&mut self, program: &'p Program) {
        let variables = self.settings.variables.as_str();
        for used in &program.outside {
            if used.kind != variables && !self.is_given(used.kind) {
                continue;
            }
            let symbol = self.enter(used.kind, None, &used.name);
            let is_item = self.is_item(used.kind);
            let symbol = &mut self.list[symbol];
            match (used.role, used.at) {
                (Role::Gives | Role::Sells | Role::Drops | Role::Sets, _) => {
                    symbol.is_set_elsewhere = true
                }
                (Role::Tests | Role::Reads, Some(at)) => {
                    symbol.reads.push(UseSite { step: None, at })
                }
                (Role::Takes, Some(at)) if is_item => symbol.reads.push(UseSite { step: None, at }),
                _ => symbol.is_shown = true,
            }
        }
    }

    /// Marks what the game, a dependency or a line that is not understood may set or read.
    fn note_unknown_uses(&mut self, program: &Program, context: &Context) {
        let variables = self.settings.variables.as_str();
        let unclear: HashSet<_> = program.unclear.iter().map(Name::as_str).collect();
        let built_in = context.schema.vocabularies.get(variables).map(|it| it.forms.keys());
        let known = context.known.get(variables).into_iter().flatten();
        let supplied: Vec<_> = built_in.into_iter().flatten().chain(known).collect();
        let supplied: Vec<_> = supplied.into_iter().map(|it| self.normalize(it.into())).collect();
        let is_supplied = |name: &str| {
            supplied.iter().any(|known| match known.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => name == known,
            })
        };
        let has_dependencies = context.external_records.contains_key(&self.settings.table);
        for at in 0..self.list.len() {
            let Symbol { kind, name, owner, ref sets, .. } = self.list[at];
            let is_foreign = if kind == variables {
                is_supplied(name)
            } else {
                context.exists_elsewhere(kind, name)
            };
            let is_unclear = is_foreign || unclear.contains(name);
            // Until it is set, a local shows the variable of the same name.
            let hidden =
                owner.and_then(|_| self.by_name.get(&(Namespace::Variable, name)).copied());
            let hidden = hidden.filter(|&other| !self.list[other as usize].sets.is_empty());
            // Items have more sources than we know. In a game that does not allow a variable to be
            // unset, one that nothing sets is the game's own, or is reported as unknown.
            let has_unknown_source =
                sets.is_empty() && (self.is_item(kind) || !self.allows_unset_variables);
            let is_shared_out = has_dependencies && owner.is_none();
            if let Some(hidden) = hidden {
                self.list[hidden as usize].is_read_elsewhere |= !self.list[at].reads.is_empty();
            }

            let symbol = &mut self.list[at];
            symbol.is_read_elsewhere |= is_unclear || is_shared_out;
            symbol.is_set_elsewhere |= is_unclear
                || hidden.is_some()
                || has_unknown_source
                || is_shared_out && self.allows_unset_variables;
        }
    }

    fn note_computed(&mut self, uses: &[ComputedUse]) {
        let mut covered: HashMap<_, NamePatterns> = HashMap::default();
        // A line that is pasted again computes the same names.
        let mut seen = HashSet::default();
        for &ComputedUse { kind, name, script, sets } in uses {
            if !seen.insert((name.at, sets)) {
                continue;
            }

            let candidates = names::candidates(name, script, self);
            if sets && (candidates.is_empty() || candidates.contains(&Candidate::Mentioned)) {
                self.computed.entry(kind).or_insert(name.at);
            }
            for candidate in candidates {
                // A number is the id of a token, and hardly the name of a variable.
                let is_blind = candidate == Candidate::StartsWith("".into());
                let candidate =
                    if is_blind && !self.is_given(kind) { Candidate::Mentioned } else { candidate };
                covered.entry((kind, sets)).or_default().add(candidate);
            }
        }

        for symbol in &mut self.list {
            let is_covered = |sets| {
                let names = covered.get(&(symbol.kind, sets));
                names.is_some_and(|names| names.cover(symbol.name, &self.mentioned))
            };
            symbol.is_set_elsewhere |= is_covered(true);
            symbol.is_read_elsewhere |= is_covered(false);
            if symbol.is_set_elsewhere {
                symbol.initial.values = Values::anything();
                symbol.possible.values.add(&symbol.initial.values);
            }
        }
    }

    fn settle_values(&mut self) {
        for symbol in &mut self.list {
            if symbol.is_set_elsewhere {
                symbol.initial.values = Values::anything();
            }
            symbol.possible.values.add(&symbol.initial.values);
        }
        for Assignment { symbol, change, .. } in &self.assignments {
            self.list[*symbol].possible.apply(change);
        }
    }
}
