//! The arguments of the instruction, or the columns of the row, that is being typed.

use lsp_types::{
    ParameterInformation, ParameterInformationLabel, SignatureHelp, SignatureInformation,
};

use super::typing::Typing;
use super::{Answer, Query, docs, markdown, ready};

pub(super) fn help(query: &Query) -> Option<Answer> {
    let schema = query.view.schema()?;
    let typing = Typing::of(query)?;
    let around = typing.syntax.calls.iter().filter(|call| typing.has_cursor(&call.range));
    let call = around.min_by_key(|call| call.range.len()).filter(|call| !call.keys.is_empty())?;
    let argument = call.arguments.iter().rposition(|it| it.start <= typing.cursor).unwrap_or(0);
    let (label, places) = docs::usage(call.name, call.keys.iter().copied());

    let doc = |text| Some(markdown::content(text, query.support.markdown_in_signature).into());
    let parameters = call.keys.iter().zip(places).map(|(key, place)| {
        let units = |end: usize| label[..end].encode_utf16().count() as u32;
        let label = if query.support.label_offsets {
            ParameterInformationLabel::Tuple((units(place.start), units(place.end)))
        } else {
            ParameterInformationLabel::String(label[place].into())
        };
        ParameterInformation { label, documentation: doc(docs::about_field(key.field, schema)) }
    });
    let signature = SignatureInformation {
        parameters: Some(parameters.collect()),
        label,
        documentation: doc(markdown::doc(call.doc)),
        active_parameter: None,
    };

    let active = call.key_of(argument).unwrap_or(call.keys.len()) as u32;
    ready(SignatureHelp::new(vec![signature], Some(0), Some(active.into())))
}
