//! Racket's numerals: prefixes for base and exactness, fractions, exponents and complex numbers.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::super::Fraction;

/// Bounds on a numeral's length and exponent, which keep arithmetic quick.
const MAX_LENGTH: usize = 1000;
const MAX_EXPONENT: i32 = 2000;

pub(in crate::frosthaven) enum Number {
    Exact(Fraction),
    /// A float, which here only counts things: `-inf.0` and `+nan.0` count as zero.
    Inexact(Fraction),
    Infinite,
    Complex,
}

impl Number {
    fn is_exact_zero(&self) -> bool {
        matches!(self, Self::Exact(number) if number.is_zero())
    }
}

/// `None` for a word that is no numeral. An error finishes a sentence about the word.
type NumberResult = Result<Option<Number>, &'static str>;

#[derive(Clone, Copy)]
struct Notation {
    radix: u32,
    /// `#e` or `#i`.
    exact: Option<bool>,
}

pub(super) fn parse(word: &str) -> NumberResult {
    if !word.starts_with(|c: char| c.is_ascii_digit() || "+-.#".contains(c)) || !word.is_ascii() {
        return Ok(None);
    }
    if word.len() > MAX_LENGTH {
        return Err("is longer than modpacker's limit for a number");
    }
    let word = word.to_ascii_lowercase();
    let (mut text, mut radix, mut exact) = (word.as_str(), None, None);
    while let [b'#', mark, ..] = text.as_bytes() {
        match mark {
            b'e' | b'i' if exact.is_none() => exact = Some(*mark == b'e'),
            b'b' if radix.is_none() => radix = Some(2),
            b'o' if radix.is_none() => radix = Some(8),
            b'd' if radix.is_none() => radix = Some(10),
            b'x' if radix.is_none() => radix = Some(16),
            _ => return Ok(None),
        }
        text = &text[2..];
    }
    Notation { radix: radix.unwrap_or(10), exact }.complex(text)
}

impl Notation {
    /// A complex number whose imaginary part is exactly zero is a real one.
    fn complex(self, text: &str) -> NumberResult {
        if let Some((size, angle)) = text.split_once('@') {
            let Some((size, angle)) = self.real(size)?.zip(self.real(angle)?) else {
                return Ok(None);
            };
            let is_real = size.is_exact_zero() || angle.is_exact_zero();
            return Ok(Some(if is_real { size } else { Number::Complex }));
        }

        let Some(text) = text.strip_suffix('i') else { return self.real(text) };
        // An exponent in the imaginary part has a sign too.
        for (at, _) in text.rmatch_indices(['+', '-']).take(2) {
            let (real, imaginary) = text.split_at(at);
            let real = self.real(if real.is_empty() { "0" } else { real })?;
            let imaginary = self.real(if imaginary.len() == 1 { "1" } else { imaginary })?;
            if let Some((real, imaginary)) = real.zip(imaginary) {
                return Ok(Some(if imaginary.is_exact_zero() { real } else { Number::Complex }));
            }
        }
        Ok(None)
    }

    fn real(self, text: &str) -> NumberResult {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let sign = if text.starts_with('-') { -1 } else { 1 };
        if unsigned != text && ["inf.0", "inf.f", "nan.0", "nan.f"].contains(&unsigned) {
            return match self.exact {
                Some(true) => Err("has no exact value"),
                _ if text.starts_with("+inf") => Ok(Some(Number::Infinite)),
                _ => Ok(Some(Number::Inexact(Fraction::zero()))),
            };
        }

        let is_mark = |c: char| "esdfl".contains(c) && !c.is_digit(self.radix);
        let (mantissa, exponent) = unsigned.split_once(is_mark).unwrap_or((unsigned, "0"));
        let exponent_digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let Some(((above, below), size)) =
            self.mantissa(mantissa).zip(self.digits(exponent_digits))
        else {
            return Ok(None);
        };
        if below.is_zero() {
            return Err("divides by zero");
        }

        let looks_exact = mantissa == unsigned && !mantissa.contains(['.', '#']);
        let is_exact = self.exact.unwrap_or(looks_exact);
        let size = size.to_i32().filter(|size| *size <= MAX_EXPONENT);
        if is_exact && size.is_none() {
            return Err("has an exponent past modpacker's limit");
        }
        let size = size.unwrap_or(MAX_EXPONENT) * if exponent.starts_with('-') { -1 } else { 1 };
        let scale = Fraction::from_integer(self.radix.into()).pow(size);
        let value = Fraction::new(above * sign, below) * scale;
        let magnitude = value.numer().bits() as i64 - value.denom().bits() as i64;
        Ok(Some(match magnitude {
            _ if is_exact => Number::Exact(value),
            // Past the range of a float, on either side.
            1024.. if value.is_positive() => Number::Infinite,
            ..-1075 => Number::Inexact(Fraction::zero()),
            _ => Number::Inexact(value),
        }))
    }

    /// A numerator and a denominator. Last digits may be written as `#`, which counts as 0.
    fn mantissa(self, text: &str) -> Option<(BigInt, BigInt)> {
        let padded = |text: &str| {
            let known = text.trim_end_matches('#');
            let zeros = (text.len() - known.len()) as u32;
            Some(self.digits(known)? * BigInt::from(self.radix).pow(zeros))
        };
        if let Some((above, below)) = text.split_once('/') {
            return padded(above).zip(padded(below));
        }
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let above = padded(&[whole, fraction].concat())?;
        Some((above, BigInt::from(self.radix).pow(fraction.len() as u32)))
    }

    fn digits(self, text: &str) -> Option<BigInt> {
        if !text.chars().all(|c| c.is_digit(self.radix)) {
            return None;
        }
        BigInt::parse_bytes(text.as_bytes(), self.radix)
    }
}
