//! Looks up the names in a rule's expression, and checks its types.

use std::ops::Range;

use modpacker_core::schema::{Field, NamedId, Schema, Table, Type};
use modpacker_core::{intern, nearest, one_of, shown};
use modpacker_format::Value;
use regex_lite::{Regex, RegexBuilder};

use super::expression::{Expression, FUNCTIONS, Function, LOOPS, Loop};
use super::ids;
use super::syntax::{ExprError, Operator, Syntax, Tree};
use super::types::ExprType;

/// Matching a text takes its length times the size of the compiled pattern.
const MAX_PATTERN_SIZE: usize = 32 << 10;

pub(crate) fn compile_pattern(pattern: &str) -> Result<Regex, String> {
    let regex = RegexBuilder::new(pattern).size_limit(MAX_PATTERN_SIZE).build();
    regex.map_err(|why| format!("this pattern cannot be used: {why}"))
}

type Typed<'s> = Result<(Expression, ExprType<'s>), ExprError>;

pub(super) struct Compiler<'s> {
    schema: &'s Schema,
    table: &'s Table,
    /// Those of the loops that are open.
    variables: Vec<(String, ExprType<'s>)>,
    /// The positions of the record's own fields that are read, and the tables that are.
    pub fields: Vec<usize>,
    pub tables: Vec<&'static str>,
    /// With their places in the expression.
    pub named_ids: Vec<NamedId>,
}

fn unknown<'a>(
    at: &Range<usize>,
    message: String,
    word: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> ExprError {
    const FEW: usize = 20;
    let error = ExprError::new(at, message);
    match nearest(word, known.clone()) {
        Some(meant) => error.help(format!("did you mean `{meant}`?")),
        None if (1..=FEW).contains(&known.clone().count()) => {
            error.help(format!("use {}", one_of(known)))
        }
        None => error,
    }
}

impl<'s> Compiler<'s> {
    pub(super) fn new(table: &'s Table, schema: &'s Schema) -> Self {
        let (variables, fields, tables, named_ids) = Default::default();
        Self { schema, table, variables, fields, tables, named_ids }
    }

    pub(super) fn condition(&mut self, tree: &Tree) -> Result<Expression, ExprError> {
        Ok(self.wanted(tree, ExprType::is_bool, "true or false")?.0)
    }

    fn text(&mut self, tree: &Tree) -> Result<Expression, ExprError> {
        Ok(self.wanted(tree, ExprType::is_text, "a text")?.0)
    }

    fn wanted(&mut self, tree: &Tree, is_it: fn(&ExprType<'s>) -> bool, wanted: &str) -> Typed<'s> {
        let (expression, ty) = self.expression(tree)?;
        if ty.may_be(is_it, self.schema) {
            return Ok((expression, ty));
        }
        Err(self.wrong_type(tree, &ty, wanted))
    }

    fn wrong_type(&self, tree: &Tree, ty: &ExprType, wanted: &str) -> ExprError {
        let found = ty.in_words(self.schema);
        ExprError::new(&tree.at, format!("{wanted} is needed here, and this is {found}"))
    }

    /// `None` if the record that is being checked has no such field.
    fn own_field(&mut self, name: &str) -> Option<(Expression, ExprType<'s>)> {
        let (position, _, field) = self.table.fields.get_full(name)?;
        self.fields.push(position);
        let member = Expression::Member(Expression::Record.into(), name.into());
        Some((member, ExprType::of(field, self.schema)))
    }

    fn expression(&mut self, Tree { at, syntax }: &Tree) -> Typed<'s> {
        match syntax {
            Syntax::Literal(value) => {
                Ok((Expression::Literal(value.clone()), ExprType::of_literal(value)))
            }
            Syntax::Name(name) => self.name(name, at),
            Syntax::List(items) => {
                let (items, types): (Vec<_>, Vec<_>) =
                    items.iter().map(|it| self.expression(it)).collect::<Result<_, _>>()?;
                Ok((Expression::List(items), ExprType::List(ExprType::shared(types).into())))
            }
            Syntax::Member(whole, name) => {
                let (whole, ty) = self.expression(whole)?;
                self.member(whole, &ty, name, at)
            }
            Syntax::Index(parts) => self.index(parts, at),
            Syntax::Call(name, arguments) => self.call(name, arguments, at),
            Syntax::Not(operand) => {
                Ok((Expression::Not(self.condition(operand)?.into()), ExprType::Bool))
            }
            Syntax::Binary(operator, sides) => self.binary(*operator, sides, at),
            Syntax::If(parts) => {
                let test = self.condition(&parts[0])?;
                let ((then, first), (otherwise, second)) =
                    (self.expression(&parts[1])?, self.expression(&parts[2])?);
                Ok((
                    Expression::If([test, then, otherwise].into()),
                    ExprType::shared([first, second]),
                ))
            }
        }
    }

    fn id_in(&mut self, table: &Table) -> ExprType<'s> {
        self.tables.push(table.name);
        ExprType::Id(intern::names(&[table.name.into()]), table.numbered)
    }

    /// A loop's variable comes before a field, and a field before a table.
    fn name(&mut self, name: &str, at: &Range<usize>) -> Typed<'s> {
        let (table, tables) = (self.table, &self.schema.tables);
        if let Some(depth) = self.variables.iter().rposition(|(variable, _)| variable == name) {
            return Ok((Expression::Variable(depth), self.variables[depth].1.clone()));
        }
        if let Some(field) = self.own_field(name) {
            return Ok(field);
        }
        if name == "self" {
            return Ok((Expression::Id, self.id_in(table)));
        }
        if let Some(table) = tables.get(name) {
            return Ok((Expression::Table(table.name), ExprType::List(self.id_in(table).into())));
        }

        let variables = self.variables.iter().map(|(variable, _)| variable);
        let known = table.fields.keys().chain(variables).chain(tables.keys()).map(String::as_str);
        let message =
            format!("`{}` is neither a field of `{}` nor a table", shown(name), table.name);
        Err(unknown(at, message, name, known))
    }

    fn member(
        &mut self,
        whole: Expression,
        ty: &ExprType<'s>,
        name: &str,
        at: &Range<usize>,
    ) -> Typed<'s> {
        if matches!(whole, Expression::Id)
            && let Some(field) = self.own_field(name)
        {
            return Ok(field);
        }

        let (mut known, mut found, mut followed) = (Vec::new(), Vec::new(), None);
        for ty in ty.alternatives(self.schema) {
            self.named_ids.extend(ids::as_key(&ty, name, at, self.table, self.schema));
            for (key, part) in self.members(&ty, name) {
                known.push(key);
                if key == name || key.is_empty() {
                    found.push(part);
                    if let ExprType::Id(tables, _) = ty {
                        followed.get_or_insert(tables);
                    }
                }
            }
        }
        if found.is_empty() {
            known.sort_unstable();
            known.dedup();
            let message = format!("{} has no `{}`", ty.in_words(self.schema), shown(name));
            return Err(unknown(at, message, name, known.into_iter()));
        }

        let whole = match followed {
            Some(tables) => {
                self.tables.extend(tables.iter().map(String::as_str));
                Expression::Follow(whole.into(), tables)
            }
            None => whole,
        };
        Ok((Expression::Member(whole.into(), name.into()), ExprType::shared(found)))
    }

    /// What may follow a dot after a value of `ty`. An empty key stands for any, such as `wanted`.
    fn members(&self, ty: &ExprType<'s>, wanted: &str) -> Vec<(&'s str, ExprType<'s>)> {
        let schema = self.schema;
        let typed =
            |(name, field): (&'s String, &'s Field)| (name.as_str(), ExprType::of(field, schema));
        let field = match ty {
            ExprType::Any => return vec![("", ExprType::Any)],
            ExprType::Id(tables, _) => {
                return tables.iter().flat_map(|it| &schema.tables[it].fields).map(typed).collect();
            }
            ExprType::Compound(field) => field,
            _ => return Vec::new(),
        };

        match &field.ty {
            Type::Range(_) => vec![("min", ExprType::Int), ("max", ExprType::Int)],
            Type::Group(fields) => fields.iter().map(typed).collect(),
            Type::Map(map) => match ExprType::of(&map.key, schema) {
                ExprType::Word(keys) if !keys.contains(&wanted) => {
                    keys.into_iter().map(|key| (key, ExprType::Any)).collect()
                }
                _ => vec![("", ExprType::of(&map.value, schema))],
            },
            Type::Union(union) => match &union.tag {
                None => union.variants.iter().map(typed).collect(),
                Some(tag) => {
                    let fields =
                        union.variants.values().flat_map(|it| schema.types().resolve(it).fields());
                    let words = ExprType::Word(union.variants.keys().map(String::as_str).collect());
                    fields.map(typed).chain([(tag.as_str(), words)]).collect()
                }
            },
            _ => Vec::new(),
        }
    }

    fn index(&mut self, [whole, index]: &[Tree; 2], at: &Range<usize>) -> Typed<'s> {
        let (expression, ty) = self.expression(whole)?;
        if let Syntax::Literal(Value::Text(name)) = &index.syntax {
            return self.member(expression, &ty, name, &index.at);
        }

        let compound = if let ExprType::Compound(field) = &ty { Some(&field.ty) } else { None };
        let (index_expression, item) = match (compound, &index.syntax) {
            (Some(Type::Map(map)), _) => {
                (self.expression(index)?.0, Some(ExprType::of(&map.value, self.schema)))
            }
            (Some(Type::Tuple(tuple)), Syntax::Literal(Value::Int(position))) => {
                let part = tuple.parts.get(*position as usize).ok_or_else(|| {
                    ExprError::new(&index.at, "the tuple has no such part").help("the first is 0")
                })?;
                (self.expression(index)?.0, Some(ExprType::of(part, self.schema)))
            }
            _ if matches!(ty, ExprType::Any) => (self.expression(index)?.0, Some(ExprType::Any)),
            _ => (self.wanted(index, ExprType::is_number, "a position")?.0, ty.item(self.schema)),
        };
        let item = item.ok_or_else(|| {
            ExprError::new(at, format!("{} has no items", ty.in_words(self.schema)))
        })?;
        Ok((Expression::Index([expression, index_expression].into()), item))
    }

    /// Beside a text, a union stands for the name of its variant.
    fn comparable(&mut self, tree: &Tree, other: &Tree) -> Typed<'s> {
        let (expression, ty) = self.expression(tree)?;
        match &ty {
            ExprType::Compound(Field { ty: Type::Union(union), .. })
                if !words_in(other).is_empty() =>
            {
                let names = union.variants.keys().map(String::as_str).collect();
                Ok((
                    Expression::Variant(expression.into(), union.tag.clone()),
                    ExprType::Word(names),
                ))
            }
            _ => Ok((expression, ty)),
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        [first, second]: &[Tree; 2],
        at: &Range<usize>,
    ) -> Typed<'s> {
        use Operator::{Add, And, Divide, Equal, In, Multiply, Or, Remainder, Subtract, Unequal};
        let schema = self.schema;
        if let And | Or = operator {
            let sides = [self.condition(first)?, self.condition(second)?];
            return Ok((Expression::Binary(operator, sides.into()), ExprType::Bool));
        }

        let ((left, ours), (right, mut theirs)) =
            (self.comparable(first, second)?, self.comparable(second, first)?);
        if operator == In {
            theirs = theirs
                .item(schema)
                .ok_or_else(|| ExprError::new(&second.at, "`in` needs a list or a map here"))?;
        }
        let both = |is_it: fn(&ExprType<'s>) -> bool| {
            ours.may_be(is_it, schema) && theirs.may_be(is_it, schema)
        };
        let ty = match operator {
            Equal | Unequal | In if ours.is_comparable(&theirs, schema) => {
                check_words(&ours, second)?;
                check_words(&theirs, first)?;
                self.named_ids.extend(ids::compared(&left, &ours, second, self.table, schema));
                self.named_ids.extend(ids::compared(&right, &theirs, first, self.table, schema));
                ExprType::Bool
            }
            Add | Subtract | Multiply | Divide | Remainder if both(ExprType::is_number) => {
                match (&ours, &theirs) {
                    (ExprType::Int, ExprType::Int) => ExprType::Int,
                    (ExprType::Any, _) | (_, ExprType::Any) if operator == Add => ExprType::Any,
                    _ => ExprType::Number,
                }
            }
            Add if both(ExprType::is_text) => ExprType::Text,
            Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast
                if both(ExprType::is_number) || both(ExprType::is_text) =>
            {
                ExprType::Bool
            }
            _ => {
                let (ours, theirs) = (ours.in_words(schema), theirs.in_words(schema));
                let message = format!("this cannot be done with {ours} and {theirs}");
                return Err(ExprError::new(at, message));
            }
        };

        let sides = [left, right].into();
        if operator == Divide && !matches!(ty, ExprType::Int) {
            return Ok((Expression::Quotient(sides), ty));
        }
        Ok((Expression::Binary(operator, sides), ty))
    }

    fn call(&mut self, name: &str, arguments: &[Tree], at: &Range<usize>) -> Typed<'s> {
        if let Some((_, kind)) = LOOPS.iter().find(|(known, _)| *known == name) {
            let [list, Tree { syntax: Syntax::Name(variable), .. }, body] = arguments else {
                let message = format!("`{name}` needs a name for the item, and an expression");
                return Err(ExprError::new(at, message).help(format!("write `LIST.{name}(x, …)`")));
            };
            return self.each(*kind, list, variable, body);
        }
        if let ("matches", [text, pattern]) = (name, arguments) {
            let Syntax::Literal(Value::Text(written)) = &pattern.syntax else {
                return Err(ExprError::new(&pattern.at, "a pattern in quotes is needed here"));
            };
            let regex = compile_pattern(written).map_err(|why| ExprError::new(&pattern.at, why))?;
            return Ok((Expression::Matches(self.text(text)?.into(), regex), ExprType::Bool));
        }

        let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            let known = FUNCTIONS.iter().map(|it| it.0).chain(LOOPS.iter().map(|it| it.0));
            let message = format!("there is no function `{}` with these arguments", shown(name));
            return Err(unknown(at, message, name, known));
        };
        let (arguments, ty) = match (function, arguments) {
            (Function::Contains | Function::StartsWith | Function::EndsWith, [text, part]) => {
                (vec![self.text(text)?, self.text(part)?], ExprType::Bool)
            }
            (Function::Contains | Function::StartsWith | Function::EndsWith, _) => {
                return Err(ExprError::new(at, format!("`{name}` takes one text")));
            }
            (_, [only]) => {
                self.of_one(function, only).map(|(argument, ty)| (vec![argument], ty))?
            }
            _ => return Err(ExprError::new(at, format!("`{name}` is of one value"))),
        };
        Ok((Expression::Call(function, arguments), ty))
    }

    /// The argument of `function`, and the type of its result.
    fn of_one(&mut self, function: Function, tree: &Tree) -> Typed<'s> {
        let (schema, (argument, ty)) = (self.schema, self.expression(tree)?);
        let (is_number, item) = (ty.may_be(ExprType::is_number, schema), ty.item(schema));
        let result = match function {
            Function::Has => Ok(ExprType::Bool),
            Function::String => Ok(ExprType::Text),
            Function::Size if item.is_some() || ty.may_be(ExprType::is_text, schema) => {
                Ok(ExprType::Int)
            }
            Function::Size => Err("a list, a map or a text"),
            Function::Int if is_number => Ok(ExprType::Int),
            Function::Double if is_number => Ok(ExprType::Number),
            Function::Int | Function::Double => Err("a number"),
            _ => item
                .filter(|item| item.may_be(ExprType::is_number, schema))
                .ok_or("a list of numbers"),
        };
        Ok((argument, result.map_err(|wanted| self.wrong_type(tree, &ty, wanted))?))
    }

    fn each(&mut self, kind: Loop, list: &Tree, variable: &str, body: &Tree) -> Typed<'s> {
        let (items, ty) = self.expression(list)?;
        let item =
            ty.item(self.schema).ok_or_else(|| self.wrong_type(list, &ty, "a list or a map"))?;

        self.variables.push((variable.into(), item.clone()));
        let (body, ty) = match kind {
            Loop::Map => {
                self.expression(body).map(|(body, ty)| (body, ExprType::List(ty.into())))?
            }
            Loop::Filter => (self.condition(body)?, ExprType::List(item.into())),
            _ => (self.condition(body)?, ExprType::Bool),
        };
        self.variables.pop();
        Ok((Expression::Loop(kind, [items, body].into()), ty))
    }
}

/// The texts that `tree` spells out, alone or in a list.
fn words_in<'t>(tree: &'t Tree) -> Vec<(&'t str, &'t Range<usize>)> {
    match &tree.syntax {
        Syntax::Literal(Value::Text(word)) => vec![(word, &tree.at)],
        Syntax::List(items) => items.iter().flat_map(words_in).collect(),
        _ => Vec::new(),
    }
}

/// A word that a choice cannot be would switch the rule off in silence.
fn check_words(ty: &ExprType, other: &Tree) -> Result<(), ExprError> {
    let ExprType::Word(known) = ty else { return Ok(()) };
    for (word, at) in words_in(other) {
        if !known.contains(&word) {
            let message = format!("what this is compared with is never `{}`", shown(word));
            return Err(unknown(at, message, word, known.iter().copied()));
        }
    }
    Ok(())
}
