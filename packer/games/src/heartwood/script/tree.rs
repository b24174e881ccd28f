//! A script as it was parsed. Shorthands are already in their long form.

use modpacker_core::schema::{Flow, Form};
use modpacker_core::{Name, Piece, Record, Span};

/// How deep statements may nest, and expressions within one.
pub(super) const MAX_NESTING: usize = 100;

/// An event, or a global, whose body is then one `End` with its value.
pub(super) struct Unit<'a> {
    /// With the event's attributes.
    pub record: Record,
    pub body: Vec<Statement<'a>>,
    /// All its lines.
    pub text: Span,
    pub expansions: Vec<Expansion>,
    pub declared: Vec<Declared<'a>>,
}

/// One use of a constant that the mod or a dependency defines.
pub(super) struct Expansion {
    pub at: Span,
    pub name: Name,
    pub is_no_value: bool,
}

/// An instruction whose arguments `[known]` lists. Among the statements, it is still unknown.
pub(super) struct Declared<'a> {
    pub word: Piece<'a>,
    pub args: Vec<Expr<'a>>,
}

pub(super) struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// Its first word.
    pub span: Span,
}

pub(super) type Body<'a> = Vec<Statement<'a>>;

pub(super) enum StatementKind<'a> {
    /// `written` is the instruction or shorthand as it was typed.
    Instruction {
        name: &'static str,
        form: &'static Form,
        written: &'static str,
        args: Vec<Expr<'a>>,
    },
    /// A line that is not understood: an unknown instruction, or one that was reported as faulty.
    /// It may use or define anything that it names. `meant` is the instruction that it resembles.
    Unknown {
        line: Piece<'a>,
        meant: Option<&'static str>,
        body: Body<'a>,
    },
    /// An `else if` adds a branch, so a long chain does not nest.
    If {
        branches: Vec<(Expr<'a>, Body<'a>)>,
        otherwise: Option<Body<'a>>,
    },
    While(Expr<'a>, Body<'a>),
    Block(Body<'a>),
    End(Option<Expr<'a>>),
    Label(Piece<'a>),
    Jump(Expr<'a>),
    /// `call` if it `returns`, and else `goto`.
    Go {
        event: Expr<'a>,
        args: Vec<Expr<'a>>,
        returns: bool,
        result: Option<Piece<'a>>,
    },
    Set {
        local: bool,
        name: Piece<'a>,
        value: Expr<'a>,
    },
    /// `count` is there where it is no number, and the outcomes are then unknown.
    Random {
        count: Option<Expr<'a>>,
        outcomes: Outcomes<'a>,
    },
    Choice {
        options: Vec<ChoiceOption<'a>>,
        outcomes: Outcomes<'a>,
    },
}

pub(super) struct ChoiceOption<'a> {
    pub text: Expr<'a>,
    pub condition: Option<Expr<'a>>,
}

#[derive(Default)]
pub(super) struct Outcomes<'a> {
    pub bodies: Vec<Body<'a>>,
    /// There are as many as were announced.
    pub complete: bool,
    /// How many of the following statements may be outcomes too.
    pub maybe_more: usize,
}

pub(super) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
    /// How many levels it has.
    pub height: usize,
}

pub(super) enum ExprKind<'a> {
    Int(i64),
    Decimal(f64),
    Text(String),
    Variable(&'a str),
    /// `#name`.
    Constant(&'a str),
    /// `[#name]`.
    Regional(&'a str),
    List(Vec<Expr<'a>>),
    Call(&'a str, Vec<Expr<'a>>),
    /// `-`, `!`, or `...`.
    Prefix(&'static str, Box<Expr<'a>>),
    /// Operators of one precedence, applied from the left; there is one operand more.
    Chain(Vec<&'static str>, Vec<Expr<'a>>),
    Index(Box<Expr<'a>>, Box<Expr<'a>>),
    /// `[index: a, b]`.
    Select(Box<Expr<'a>>, Vec<Expr<'a>>),
    /// `a|b` and `a\b`, with the separators as they were typed.
    Pick(String, Vec<Expr<'a>>),
    /// Text that was reported as faulty.
    Faulty(Piece<'a>),
}

impl<'a> Expr<'a> {
    pub(super) fn new(kind: ExprKind<'a>, span: Span) -> Self {
        let leaf = Self { kind, span, height: 0 };
        Self { height: 1 + leaf.children().map(|child| child.height).max().unwrap_or(0), ..leaf }
    }

    pub(super) fn children(&self) -> impl Iterator<Item = &Self> {
        let (boxed, listed): ([Option<&Self>; 2], &[Self]) = match &self.kind {
            ExprKind::List(items)
            | ExprKind::Call(_, items)
            | ExprKind::Chain(_, items)
            | ExprKind::Pick(_, items) => ([None, None], items),
            ExprKind::Prefix(_, operand) => ([Some(operand), None], &[]),
            ExprKind::Index(list, index) => ([Some(list), Some(index)], &[]),
            ExprKind::Select(index, items) => ([Some(index), None], items),
            _ => ([None, None], &[]),
        };
        boxed.into_iter().flatten().chain(listed)
    }

    /// Visits this expression and all within it.
    pub(super) fn visit<'s>(&'s self, each: &mut dyn FnMut(&'s Self)) {
        each(self);
        self.children().for_each(|child| child.visit(each));
    }

    /// Has it, and all within it, stand `at` one place.
    pub(super) fn move_to(&mut self, at: Span) {
        self.span = at;
        let (boxed, listed): ([Option<&mut Self>; 2], &mut [Self]) = match &mut self.kind {
            ExprKind::List(items)
            | ExprKind::Call(_, items)
            | ExprKind::Chain(_, items)
            | ExprKind::Pick(_, items) => ([None, None], items),
            ExprKind::Prefix(_, operand) => ([Some(operand), None], &mut []),
            ExprKind::Index(list, index) => ([Some(list), Some(index)], &mut []),
            ExprKind::Select(index, items) => ([Some(index), None], items),
            _ => ([None, None], &mut []),
        };
        boxed.into_iter().flatten().chain(listed).for_each(|child| child.move_to(at));
    }

    /// Whether it may stand for any number of arguments.
    pub(super) fn hides_count(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Prefix("...", _) | ExprKind::Constant(_) | ExprKind::Faulty(_)
        )
    }
}

impl<'a> Statement<'a> {
    /// The lists of statements that stand directly in this one.
    pub(super) fn bodies(&self) -> impl DoubleEndedIterator<Item = &[Self]> {
        let (branches, others): (&[_], &[Body]) = match &self.kind {
            StatementKind::If { branches, otherwise } => (branches, otherwise.as_slice()),
            StatementKind::While(_, body)
            | StatementKind::Block(body)
            | StatementKind::Unknown { body, .. } => (&[], std::slice::from_ref(body)),
            StatementKind::Random { outcomes, .. } | StatementKind::Choice { outcomes, .. } => {
                (&[], &outcomes.bodies)
            }
            _ => (&[], &[]),
        };
        branches.iter().map(|(_, body)| body).chain(others).map(Vec::as_slice)
    }

    /// Hands `each` the expressions that stand directly in this statement.
    pub(super) fn expressions<'s>(&'s self, each: &mut dyn FnMut(&'s Expr<'a>)) {
        match &self.kind {
            StatementKind::Instruction { args, .. } => args.iter().for_each(each),
            StatementKind::If { branches, .. } => {
                branches.iter().for_each(|(condition, _)| each(condition))
            }
            StatementKind::While(expr, _)
            | StatementKind::Jump(expr)
            | StatementKind::Set { value: expr, .. } => each(expr),
            StatementKind::End(expr) | StatementKind::Random { count: expr, .. } => {
                expr.iter().for_each(each)
            }
            StatementKind::Go { event, args, .. } => {
                std::iter::once(event).chain(args).for_each(each)
            }
            StatementKind::Choice { options, .. } => {
                options.iter().flat_map(|it| it.condition.iter().chain([&it.text])).for_each(each)
            }
            StatementKind::Unknown { .. } | StatementKind::Block(_) | StatementKind::Label(_) => {}
        }
    }
}

/// Whether an instruction may end its event. One that may kill does not, with a gain.
pub(super) fn may_end(form: &Form, args: &[Expr]) -> bool {
    match (form.flow, args) {
        (Some(Flow::MayKill), [Expr { kind: ExprKind::Int(0..), .. }]) => false,
        (flow, _) => flow.is_some(),
    }
}

/// Visits every statement in `body`, in the order of the text.
pub(super) fn visit<'s, 'a>(body: &'s [Statement<'a>], each: &mut dyn FnMut(&'s Statement<'a>)) {
    for statement in body {
        each(statement);
        statement.bodies().for_each(|body| visit(body, each));
    }
}

/// Visits every expression in `body`, and all within them.
pub(super) fn visit_expressions<'s, 'a>(
    body: &'s [Statement<'a>],
    each: &mut dyn FnMut(&'s Expr<'a>),
) {
    visit(body, &mut |statement| statement.expressions(&mut |expr| expr.visit(each)));
}

/// The names in the parts of `body` that were not understood.
pub(super) fn unclear_names<'a>(body: &[Statement<'a>]) -> Vec<&'a str> {
    let mut unclear = Vec::new();
    visit(body, &mut |statement| match &statement.kind {
        StatementKind::Unknown { line, .. } => unclear.push(*line),
        _ => statement.expressions(&mut |expr| {
            if let ExprKind::Faulty(text) = expr.kind {
                unclear.push(text);
            }
        }),
    });
    unclear
        .into_iter()
        .flat_map(|text| text.words(|c| !super::lexer::is_name(c)))
        .map(|word| word.text)
        .collect()
}
