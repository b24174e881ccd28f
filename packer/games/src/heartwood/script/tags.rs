//! The `<tags>` in text for players, which the game fills in.

use modpacker_core::schema::Effect;
use modpacker_core::{Piece, Reference};

use super::lexer::is_name;
use super::tree::{self, Expr, ExprKind, Statement, StatementKind};
use crate::aliases::Context;
use crate::heartwood::rules::UNKNOWN_TAG;

/// Those in the message box and in choices. The guide says of no other text that it is filtered.
pub(super) fn used_in(body: &[Statement], context: &Context) -> Vec<Reference> {
    let mut references = Vec::new();
    let mut note = |expr: &Expr| {
        if matches!(&expr.kind, ExprKind::Text(text) if text.contains('<'))
            && let Some(text) = context.folder.text_at(expr.span)
        {
            for name in names(text) {
                let reference = Reference::new(context.schema.kind("tags"), name.text, name.span);
                references.push(Reference { rule: &UNKNOWN_TAG, ..reference });
            }
        }
    };

    tree::visit(body, &mut |statement| match &statement.kind {
        StatementKind::Instruction { form, args, .. } if form.effect == Some(Effect::Text) => {
            args.iter().for_each(|arg| arg.visit(&mut note))
        }
        StatementKind::Choice { options, .. } => {
            options.iter().for_each(|it| it.text.visit(&mut note))
        }
        _ => {}
    });
    references
}

/// The name in each `<name>` and `<name=value>`. Words with blanks between are no tag.
fn names(text: Piece<'_>) -> impl Iterator<Item = Piece<'_>> {
    text.text.split('<').skip(1).filter_map(move |rest| {
        let (inside, _) = rest.split_once('>')?;
        let name = inside.split_once('=').map_or(inside, |(name, _)| name);
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_name) {
            return None;
        }
        Some(text.part(name))
    })
}
