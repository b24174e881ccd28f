//! The header's `Plural-Forms`: how many forms a language has, and which one each number takes.

/// The numbers that are tried, as by gettext.
const NUMBERS: std::ops::RangeInclusive<u64> = 0..=1000;
/// This bounds how deep an expression nests. The longest real ones have about 200 characters.
const LONGEST: usize = 500;
const MOST_FORMS: usize = 100;

/// From the loosest to the tightest. A longer sign stands before one that it starts with.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

pub(crate) struct PluralForms {
    /// For each form, how many numbers take it.
    uses: Vec<usize>,
}

impl PluralForms {
    /// Of a text such as `nplurals=2; plural=n != 1;`. The error says what is wrong with it.
    pub(crate) fn parse(written: &str) -> Result<Self, String> {
        let compact = written.replace(char::is_whitespace, "");
        let value = |key: &str| compact.split(';').find_map(|part| part.strip_prefix(key));
        let count = value("nplurals=").and_then(|count| count.parse().ok());
        let Some(count @ 1..=MOST_FORMS) = count else {
            return Err("`nplurals` is not a number of forms".into());
        };

        let expression = value("plural=").unwrap_or_default();
        let mut uses = vec![0; count];
        for n in NUMBERS {
            let form = evaluate(expression, n).ok_or("`plural` is not a formula of `n`")?;
            let form =
                form.ok_or_else(|| format!("`plural` divides by zero for the number {n}"))?;
            let Some(uses) = usize::try_from(form).ok().and_then(|form| uses.get_mut(form)) else {
                return Err(format!(
                    "`plural` gives {n} the form {form}, and `nplurals` is {count}"
                ));
            };
            *uses += 1;
        }
        Ok(Self { uses })
    }

    pub(crate) fn count(&self) -> usize {
        self.uses.len()
    }

    /// Whether so few numbers take this form that it may spell the number out, as in "one frog".
    pub(crate) fn is_rare(&self, form: usize) -> bool {
        self.uses.get(form).is_none_or(|uses| *uses < 5)
    }
}

/// `None` after a division by zero.
type Number = Option<u64>;

/// `None` if it is no expression.
fn evaluate(expression: &str, n: u64) -> Option<Number> {
    if expression.len() > LONGEST {
        return None;
    }

    let mut evaluator = Evaluator { rest: expression, n };
    let value = evaluator.conditional()?;
    if evaluator.rest.is_empty() { Some(value) } else { None }
}

struct Evaluator<'a> {
    rest: &'a str,
    n: u64,
}

impl Evaluator<'_> {
    fn take(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn conditional(&mut self) -> Option<Number> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Some(condition);
        }

        let if_true = self.conditional()?;
        if !self.take(":") {
            return None;
        }
        let if_false = self.conditional()?;
        Some(condition.and_then(|value| if value == 0 { if_false } else { if_true }))
    }

    fn binary(&mut self, level: usize) -> Option<Number> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|sign| self.take(sign)) {
            let right = self.binary(level + 1)?;
            left = left.and_then(|left| apply(operator, left, right));
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Number> {
        if self.take("!") {
            return Some(self.operand()?.map(|value| (value == 0).into()));
        }
        if self.take("n") {
            return Some(Some(self.n));
        }
        if self.take("(") {
            let value = self.conditional()?;
            return if self.take(")") { Some(value) } else { None };
        }

        let (digits, rest) =
            self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        Some(Some(digits.parse().ok()?))
    }
}

fn apply(operator: &str, left: u64, right: Number) -> Number {
    Some(match operator {
        "||" => (left != 0 || right? != 0).into(),
        "&&" => (left != 0 && right? != 0).into(),
        "==" => (left == right?).into(),
        "!=" => (left != right?).into(),
        "<=" => (left <= right?).into(),
        ">=" => (left >= right?).into(),
        "<" => (left < right?).into(),
        ">" => (left > right?).into(),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_read_as_c_reads_it() {
        let polish = "n==1?0:n%10>=2&&n%10<=4&&(n%100<10||n%100>=20)?1:2";
        let forms = [1, 2, 5, 12, 22, 112].map(|n| evaluate(polish, n).flatten());
        assert_eq!(forms, [0, 1, 2, 2, 1, 2].map(Some));
        assert_eq!(evaluate("1+2*3-!n", 0), Some(Some(6)));
        assert_eq!(evaluate("n&&1/n", 0), Some(Some(0)));
        assert_eq!(evaluate("1/n", 0), Some(None));
    }

    #[test]
    fn what_is_no_formula_is_refused() {
        for wrong in ["", "n=1", "(n", "n?1", "EXPRESSION", &"(".repeat(100_000)] {
            assert_eq!(evaluate(wrong, 1), None);
        }
    }
}
