//! What a table rests on, for a build that wants to skip the tables which have not changed.

use std::collections::BTreeSet;

use modpacker_core::schema::{ANIMATIONS, FRAMES, Field, Table, Type};

/// Whether nothing but the ids of the tables that it names bears on it, and it on nothing else.
pub fn can_be_skipped(table: &Table) -> bool {
    let mut fields = table.types.within(table.fields.values()).into_iter();
    let names_sprites =
        |field: &Field| field.to().iter().any(|to| to == FRAMES || to == ANIMATIONS);
    let names_files =
        fields.any(|field| matches!(field.ty.item(), Type::File(_)) || names_sprites(field));
    let is_plain = table.source.as_ref().is_some_and(|it| it.inherit.is_none() && !it.is_read_back);
    is_plain && !names_files && !table.has_text_keys()
}

/// The tables whose ids its fields may hold.
pub fn named_tables(table: &Table) -> BTreeSet<&'static str> {
    let fields = table.types.within(table.fields.values());
    fields.into_iter().flat_map(|field| field.to()).map(String::as_str).collect()
}
