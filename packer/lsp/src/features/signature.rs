//! The arguments of the instruction, or the columns of the row, that is being typed.

use serde_json::json;

use super::typing::Typing;
use super::{Answer, Query, markdown, ready};

pub(super) fn help(query: &Query) -> Option<Answer> {
    let typing = Typing::of(query)?;
    let around = typing.syntax.calls.iter().filter(|call| typing.has_cursor(&call.range));
    let call = around.min_by_key(|call| call.range.len()).filter(|call| !call.keys.is_empty())?;
    let argument = call.arguments.iter().rposition(|it| it.start <= typing.cursor).unwrap_or(0);
    let (label, places) = markdown::usage(call.name, call.keys.iter().copied());
    let parameters = call.keys.iter().zip(places).map(|(key, place)| {
        json!({"label": place, "documentation": markdown::content(markdown::about_field(key.field))})
    });
    let signature = json!({
        "label": label,
        "documentation": markdown::content(markdown::doc(call.doc)),
        "parameters": Vec::from_iter(parameters),
    });
    let active = call.key_of(argument).unwrap_or(call.keys.len());
    ready(json!({"signatures": [signature], "activeSignature": 0, "activeParameter": active}))
}
