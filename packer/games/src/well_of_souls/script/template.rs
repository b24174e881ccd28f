//! A text with cookies and percent codes in it, as an expression.

use modpacker_core::{Piece, fold};
use modpacker_script::flow::{Expr, ExprKind, Operator};

/// How deep the name of a cookie may hold cookies.
const MAX_DEPTH: usize = 4;

pub(super) fn template(text: Piece) -> Expr {
    nested(text, false, 0)
}

/// The same for the name of a label or a cookie, in which letter case does not count.
pub(super) fn name(text: Piece) -> Expr {
    nested(text, true, 0)
}

/// The length of the cookie or the percent code that `text` starts with.
pub(in crate::well_of_souls) fn placeholder_length(text: Piece) -> Option<usize> {
    match text.text.as_bytes() {
        [b'%', ..] => Some(percent_code(text, 0)?.1),
        [b'*', ..] => Some(1 + cookie(text.split_at(1).1, 0)?.1),
        _ => Some(cookie(text, 0)?.1),
    }
}

fn nested(text: Piece, is_name: bool, depth: usize) -> Expr {
    let plain = |part: Piece| {
        if is_name {
            Expr::text(fold(part.text), part.span)
        } else {
            Expr::text(part.text, part.span)
        }
    };
    // No cookie can start after the last `>`, which keeps a line of `#<` from being searched again and again.
    let last_close = text.text.rfind('>').unwrap_or(0);
    let (mut parts, mut done) = (Vec::new(), 0);
    for at in memchr::memchr3_iter(b'#', b'%', b'*', text.text.as_bytes()) {
        let rest = text.split_at(at).1;
        let found = match rest.text.as_bytes() {
            _ if at < done || depth == MAX_DEPTH => None,
            [b'%', ..] => percent_code(rest, depth),
            _ if at > last_close => None,
            [b'*', ..] => cookie(rest.split_at(1).1, depth).map(|(name, length)| {
                let at = rest.split_at(length + 1).0.span;
                (Expr::apply(Operator::Lookup, [name], at), length + 1)
            }),
            _ => cookie(rest, depth),
        };
        if let Some((part, length)) = found {
            if done < at {
                parts.push(plain(text.part(&text.text[done..at])));
            }
            parts.push(part);
            done = at + length;
        }
    }
    if done < text.text.len() || parts.is_empty() {
        parts.push(plain(text.split_at(done).1));
    }
    match <[Expr; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => Expr::apply(Operator::Join, parts, text.span),
    }
}

/// The cookie that `text` starts with, and its length.
fn cookie(text: Piece, depth: usize) -> Option<(Expr, usize)> {
    const LONGEST: usize = 256;
    let rest = text.strip_prefix("#<")?;
    let mut open = 1;
    let end = rest.text.bytes().take(LONGEST).position(|byte| {
        open += i32::from(byte == b'<') - i32::from(byte == b'>');
        open == 0
    })?;
    let written = rest.split_at(end).0;
    let name = nested(written, true, depth + 1);
    let value = match name.kind {
        ExprKind::Text(name) if name.is_empty() => ExprKind::Text(name).at(written.span),
        ExprKind::Text(name) => ExprKind::Variable(name).at(written.span),
        _ => Expr::apply(Operator::Lookup, [name], written.span),
    };
    Some((value, end + "#<>".len()))
}

/// The code that `text` starts with, such as `%1` or `%I12`, and its length.
fn percent_code(text: Piece, depth: usize) -> Option<(Expr, usize)> {
    let letter =
        *text.text.as_bytes().get(1).filter(|it| it.is_ascii_alphanumeric() || **it == b'%')?;
    let (code, rest) = text.split_at(2);
    if letter == b'%' {
        return Some((Expr::text("%", code.span), 2));
    }
    let digits = rest.until(|c| !c.is_ascii_digit()).0;
    let number = match cookie(rest, depth + 1) {
        _ if letter.is_ascii_digit() => None,
        None if !digits.is_empty() => {
            Some((Expr::text(digits.text, digits.span), digits.text.len()))
        }
        cookie => cookie,
    };
    let length = 2 + number.as_ref().map_or(0, |(_, length)| *length);
    let at = text.split_at(length).0.span;
    let call = Expr::call(code.text, Vec::from_iter(number.map(|(number, _)| number)), at);
    Some((if letter == b'R' { Expr::apply(Operator::Number, [call], at) } else { call }, length))
}
