//! Formulas for hit points and attack, in exact fractions. Nothing here recurses.

use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Findings, Piece, spelling};
use modpacker_format::{Fields, Value};
use num_traits::{Signed, Zero};

use super::decoded::quoted;
use super::rules::{APP_QUIRK, FORMULA_RESULT};
use super::{Fraction, PARTY_SIZES, integer};

/// No number of more bits is computed, which keeps each step quick.
const MAX_BITS: u64 = 1024;

#[derive(Clone, Copy)]
enum Step<'a> {
    Number(&'a str),
    Level,
    Characters,
    Operator(char),
    Up,
    Down,
}

/// A pair of parentheses that is open, or the formula as a whole.
#[derive(Default)]
struct Group<'a> {
    rounding: Option<Step<'a>>,
    /// The operators that wait for their right side: one of `+ -`, and one of `* /`.
    sum: Option<char>,
    product: Option<char>,
}

#[derive(Default)]
struct Formula<'a> {
    /// In postfix order.
    steps: Vec<Step<'a>>,
    /// As it was written, without the blanks that the app refuses.
    fixed: String,
    /// The first place where the app refuses a blank.
    quirk: Option<&'static str>,
}

/// Checks the formula `text` of the field `stat`, and gives it with its results at `level`.
pub(super) fn read(text: Piece, stat: &str, level: Option<i64>, findings: &mut Findings) -> Value {
    let formula = match Formula::parse(text) {
        Ok(formula) => formula,
        Err(finding) => {
            findings.push(*finding);
            return Value::Null;
        }
    };
    if let Some(place) = formula.quirk {
        let message = format!("the app refuses a space {place}, though its guide allows it");
        let help = format!("this is a quirk of the app: write {}", quoted(&formula.fixed));
        findings.push(APP_QUIRK.at(text.span, message).help(help).fix(text.span, &formula.fixed));
    }

    let Some(level) = level else { return Value::Null };
    let results = PARTY_SIZES.map(|characters| formula.evaluate(level, characters));
    findings.extend(unusable(text, stat, level, &results));
    let values = results.iter().map(|result| match result {
        Ok(number) if is_usable(number) => integer(&number.to_string()),
        _ => Value::Null,
    });
    let formula = text.text.replace(char::is_whitespace, "");
    Fields::new().with("formula", formula).with("values", values.collect::<Value>()).into()
}

fn is_usable(number: &Fraction) -> bool {
    number.is_integer() && number.is_positive()
}

#[derive(PartialEq)]
enum Failure {
    DivisionByZero,
    TooLarge,
}

type Outcome = Result<Fraction, Failure>;

fn unusable(text: Piece, stat: &str, level: i64, results: &[Outcome]) -> Option<Finding> {
    if results.contains(&Err(Failure::TooLarge)) {
        let message =
            format!("this formula is not checked: it is over the limit of {MAX_BITS} bits");
        return Some(OVER_LIMIT.at(text.span, message).severity(Severity::Warning));
    }
    let faults = results.iter().zip(PARTY_SIZES).filter_map(|(result, characters)| match result {
        Ok(number) if is_usable(number) => None,
        Ok(number) => Some(format!("gives {number} with {characters} characters")),
        Err(_) => Some(format!("divides by zero with {characters} characters")),
    });
    let faults = faults.reduce(|all, next| format!("{all}, and {next}"))?;
    let message = format!("at level {level}, {} {faults}", quoted(text.text));
    let mut help =
        format!("the app fails in play unless a computed `{stat}` is a whole number of 1 or more");
    if results.iter().flatten().any(|number| !number.is_integer()) {
        help += ": round it with `up(…)` or `down(…)`";
    }
    Some(FORMULA_RESULT.at(text.span, message).help(help))
}

fn blanks(text: Piece) -> (Piece, Piece) {
    text.until(|c| !c.is_whitespace())
}

impl<'a> Formula<'a> {
    fn parse(text: Piece<'a>) -> Result<Self, Box<Finding>> {
        let (mut formula, mut group, mut outer) = (Self::default(), Group::default(), Vec::new());
        let mut rest = formula.refuse_blanks(text, "at the start of a formula");
        loop {
            while let Some((rounding, inside)) = formula.opening(rest) {
                outer.push(std::mem::replace(&mut group, Group { rounding, ..Group::default() }));
                rest = inside;
            }
            rest = formula.operand(rest).ok_or_else(|| {
                unexpected(text, rest, "a whole number, `C`, `L`, `up(`, `down(` or `(`")
            })?;
            // Each round ends one term: the operand, and then each group that closes after it.
            loop {
                let product = group.product.take();
                formula.steps.extend(product.map(Step::Operator));
                let (gap, next) = blanks(rest);
                let sign = next.text.chars().next();
                let ends_product = product.is_some() && !matches!(sign, Some('*' | '/'));
                let is_refused = ends_product && !gap.is_empty();
                if is_refused {
                    formula.quirk.get_or_insert("after the last factor of a product");
                } else {
                    formula.fixed += gap.text;
                }
                if !matches!(sign, Some('*' | '/')) {
                    formula.steps.extend(group.sum.take().map(Step::Operator));
                }
                match sign {
                    None if outer.is_empty() => return Ok(formula),
                    Some('*' | '/') => group.product = sign,
                    Some('+' | '-') => group.sum = sign,
                    Some(')') if !outer.is_empty() => {
                        formula.steps.extend(group.rounding);
                        group = outer.pop().unwrap_or_default();
                        formula.fixed.push(')');
                        rest = next.split_at(1).1;
                        continue;
                    }
                    _ if outer.is_empty() => {
                        return Err(unexpected(text, next, "`+`, `-`, `*` or `/`"));
                    }
                    _ => return Err(unexpected(text, next, "`+`, `-`, `*`, `/` or `)`")),
                }
                let gap;
                (gap, rest) = blanks(next.split_at(1).1);
                formula.fixed.extend(sign);
                // `C * 2+1` reads better than `C * 2+ 1`.
                formula.fixed += if is_refused { "" } else { gap.text };
                break;
            }
        }
    }

    fn refuse_blanks(&mut self, text: Piece<'a>, place: &'static str) -> Piece<'a> {
        let (gap, rest) = blanks(text);
        if !gap.is_empty() {
            self.quirk.get_or_insert(place);
        }
        rest
    }

    /// `(`, `up(` or `down(`, and what follows it.
    fn opening(&mut self, text: Piece<'a>) -> Option<(Option<Step<'a>>, Piece<'a>)> {
        if let Some(inside) = text.strip_prefix("(") {
            let (gap, inside) = blanks(inside);
            self.fixed.extend(["(", gap.text]);
            return Some((None, inside));
        }
        let (name, step) =
            if text.text.starts_with('u') { ("up", Step::Up) } else { ("down", Step::Down) };
        let place = "beside the `(` of `up` or `down`";
        let inside = self.refuse_blanks(text.strip_prefix(name)?, place).strip_prefix("(")?;
        self.fixed.extend([name, "("]);
        Some((Some(step), self.refuse_blanks(inside, place)))
    }

    fn operand(&mut self, text: Piece<'a>) -> Option<Piece<'a>> {
        let sign = usize::from(text.text.starts_with('-'));
        let digits = text.text[sign..].bytes().take_while(u8::is_ascii_digit).count();
        let (step, length) = match text.text.bytes().next()? {
            b'L' => (Step::Level, 1),
            b'C' => (Step::Characters, 1),
            _ if digits > 0 => (Step::Number(&text.text[..sign + digits]), sign + digits),
            _ => return None,
        };
        let (written, rest) = text.split_at(length);
        self.steps.push(step);
        self.fixed += written.text;
        Some(rest)
    }

    fn evaluate(&self, level: i64, characters: i32) -> Outcome {
        let mut stack: Vec<Fraction> = Vec::new();
        for step in &self.steps {
            let mut pop = || stack.pop().unwrap_or_default();
            let value = match *step {
                Step::Number(digits) if digits.len() as u64 > MAX_BITS => {
                    return Err(Failure::TooLarge);
                }
                Step::Number(digits) => Fraction::from_integer(digits.parse().unwrap_or_default()),
                Step::Level => Fraction::from_integer(level.into()),
                Step::Characters => Fraction::from_integer(characters.into()),
                Step::Up => pop().ceil(),
                Step::Down => pop().floor(),
                Step::Operator(sign) => match (sign, pop(), pop()) {
                    ('+', right, left) => left + right,
                    ('-', right, left) => left - right,
                    ('*', right, left) => left * right,
                    (_, right, _) if right.is_zero() => return Err(Failure::DivisionByZero),
                    (_, right, left) => left / right,
                },
            };
            if value.numer().bits().max(value.denom().bits()) > MAX_BITS {
                return Err(Failure::TooLarge);
            }
            stack.push(value);
        }
        Ok(stack.pop().unwrap_or_default())
    }
}

fn unexpected(formula: Piece, rest: Piece, wanted: &str) -> Box<Finding> {
    let Some(c) = rest.text.chars().next() else {
        let message =
            format!("the formula {} ends where {wanted} must follow", quoted(formula.text));
        return SYNTAX.at(formula.span, message).into();
    };
    let word = rest.until(|c| !c.is_alphabetic()).0;
    let found = if word.is_empty() { rest.split_first().0 } else { word };
    if let Some(finding) = spelling::typography(found) {
        return finding.severity(Severity::Error).into();
    }

    let mut names = ["C", "L", "up", "down"].into_iter();
    if let Some(real) =
        names.find(|name| name.eq_ignore_ascii_case(word.text) && *name != word.text)
    {
        let finding = spelling::miscased(word.text, real, word.span).severity(Severity::Error);
        return finding.fix(word.span, real).into();
    }
    let finding = SYNTAX
        .at(found.span, format!("expected {wanted} in this formula, found {}", quoted(found.text)));
    Box::new(match c {
        '.' | ',' => finding.help("a formula has no decimals: write a fraction, such as `3/2`"),
        'x' | 'X' | '×' | 'C' | 'L' | '(' => finding.help("to multiply, write `*`"),
        '-' => finding.help("a `-` negates only the digits right after it: write `0 - …`"),
        _ => finding,
    })
}
