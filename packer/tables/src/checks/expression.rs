//! A rule's expression, once its names are looked up and its types are known to agree.

use modpacker_format::Value;
use regex_lite::Regex;

use super::syntax::Operator;

pub(super) enum Expression {
    Literal(Value),
    /// The record that is being checked, and its id.
    Record,
    Id,
    /// The item of the loop at this depth, from the outermost.
    Variable(usize),
    /// The ids of a table.
    Table(&'static str),
    /// The record that an id names, in the first of these tables that has it.
    Follow(Box<Expression>, &'static [String]),
    List(Vec<Expression>),
    Member(Box<Expression>, String),
    Index(Box<[Expression; 2]>),
    /// The name of a union's variant, given its tag.
    Variant(Box<Expression>, Option<String>),
    Not(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// It may have a fraction, though both its sides are whole.
    Quotient(Box<[Expression; 2]>),
    If(Box<[Expression; 3]>),
    Call(Function, Vec<Expression>),
    Matches(Box<Expression>, Regex),
    /// Over the first, which is a list or a map.
    Loop(Loop, Box<[Expression; 2]>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Has,
    Size,
    Sum,
    Min,
    Max,
    Int,
    Double,
    String,
    Contains,
    StartsWith,
    EndsWith,
}

pub(super) const FUNCTIONS: [(&str, Function); 11] = [
    ("has", Function::Has),
    ("size", Function::Size),
    ("sum", Function::Sum),
    ("min", Function::Min),
    ("max", Function::Max),
    ("int", Function::Int),
    ("double", Function::Double),
    ("string", Function::String),
    ("contains", Function::Contains),
    ("startsWith", Function::StartsWith),
    ("endsWith", Function::EndsWith),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loop {
    All,
    Exists,
    ExistsOne,
    Filter,
    Map,
}

pub(super) const LOOPS: [(&str, Loop); 5] = [
    ("all", Loop::All),
    ("exists", Loop::Exists),
    ("exists_one", Loop::ExistsOne),
    ("filter", Loop::Filter),
    ("map", Loop::Map),
];
