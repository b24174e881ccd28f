//! TypeScript types for the tables, and the function that loads them.

use modpacker_core::schema::Schema;

use super::lower::{Language, model};
use super::model::{Body, Constants, Item, Member, Model, TypeRef, Variant, in_cell_order};
use super::names::Identifiers;
use super::text::{markdown_line, quoted};

const TYPESCRIPT: Language =
    Language { taken: "Tables ReadonlyArray ReadonlyMap", longest_tuple: 0 };

/// Prettier would wrap a longer line.
const WIDTH: usize = 80;
const IGNORE: &str = "// prettier-ignore\n";

const LOAD_IN: &str = "
  /** The same in a language such as `pt-BR`. A text that it lacks comes from `pt`, or else from the source. */
  loadIn(packs: modpacker.Layers, language: string): Tables {
    return packs.inLanguage(language, () => Tables.load(packs));
  },
";

pub fn typescript(schema: &Schema, constants: &Constants) -> String {
    let model = &model(schema, constants, &TYPESCRIPT);
    let mut parts = vec!["import type * as modpacker from \"modpacker\";\n".to_owned()];
    parts.extend(tables(model));
    parts.extend(model.items.iter().flat_map(|(name, it)| item(name, it, model)));

    if !model.tables.is_empty() {
        let readers =
            String::from_iter(model.items.iter().map(|(name, it)| reader(name, it, model)));
        parts.push(format!("{IGNORE}const read = {{\n{readers}}};\n"));
    }
    parts.join("\n")
}

/// An `@` could start a tag that the compiler obeys.
fn doc_line(indent: &str, text: &str) -> String {
    let line = markdown_line(text).replace("*/", "*\\/").replace('@', "\\@");
    if line.is_empty() { line } else { format!("{indent}/** {line} */\n") }
}

/// Prettier leaves alone what it would wrap, or quote in another way.
fn declaration(doc: &str, code: &str) -> String {
    let would_change = |line: &str| {
        !line.trim_start().starts_with("/**") && (line.len() > WIDTH || line.contains(['\\', '\'']))
    };
    let ignore = if code.lines().any(would_change) || code.contains("\n  |") { IGNORE } else { "" };
    format!("{}{ignore}{code}\n", doc_line("", doc))
}

fn key(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match name {
        // In an object literal, it would set the prototype.
        "__proto__" => "[\"__proto__\"]".into(),
        _ if is_plain => name.into(),
        _ => format!("[{}]", quoted(name)),
    }
}

/// A property is called as its field is, unless the game file gives it a name in code which cannot
/// hide a union's tag.
fn keys(members: &[Member], model: &Model) -> Vec<String> {
    let is_tag = |code: &str| {
        let has_it =
            |it: &Item| matches!(&it.body, Body::Union { tag: Some(tag), .. } if tag == code);
        model.items.values().any(has_it)
    };

    let mut names = Identifiers::default();
    let name = |member: &Member| match &member.code {
        Some(code) if !is_tag(code) => key(&names.free(code, "_")),
        _ => key(&names.free(&member.key, "_")),
    };
    members.iter().map(name).collect()
}

fn interface(doc: &str, name: &str, lines: &str) -> String {
    if lines.is_empty() {
        return declaration(doc, &format!("export type {name} = object;"));
    }
    declaration(doc, &format!("export interface {name} {{\n{lines}}}"))
}

fn tables(model: &Model) -> [String; 2] {
    let (mut lines, mut loads) = (String::new(), String::new());
    for table in &model.tables {
        let (key, id, record) = (key(&table.name), &table.id, &table.record);
        lines += &doc_line("  ", &table.doc);
        lines += &format!("  readonly {key}: ReadonlyMap<{id}, {record}>;\n");
        loads += &format!(
            "      {key}: packs.table({}, {}, {}, read.{id}, read.{record}),\n",
            quoted(&table.name),
            quoted(&table.shape),
            table.has_number_ids
        );
    }

    let packs = if loads.is_empty() { "_packs" } else { "packs" };
    let load_in = if model.has_texts { LOAD_IN } else { "" };
    let load = format!(
        "{IGNORE}export const Tables = {{\n  \
         /** Reads them all. It throws if a pack was built from a game file that does not fit these types. */\n  \
         load({packs}: modpacker.Layers): Tables {{\n    return {{\n{loads}    }};\n  }},\n{load_in}}};\n"
    );
    [interface(&format!("Every table of {}.", model.title), "Tables", &lines), load]
}

fn item(name: &str, Item { doc, body }: &Item, model: &Model) -> Vec<String> {
    let alias = |ty: String| declaration(doc, &format!("export type {name} = {ty};"));
    let one_of = |variants: &[Variant], type_of: &dyn Fn(&Variant) -> String| {
        let line = |it: &Variant| format!("\n{}  | {}", doc_line("  ", &it.doc), type_of(it));
        let lines = String::from_iter(variants.iter().map(line));
        declaration(doc, &format!("export type {name} ={lines};"))
    };

    vec![match body {
        Body::Id { ty, constants } => {
            let id = alias(format!("modpacker.Id<{}, {}>", type_of(ty), quoted(name)));
            return [id].into_iter().chain(ids(name, ty, constants)).collect();
        }
        Body::Record { members, .. } => {
            let line = |(member, key): (&Member, String)| {
                let (doc, ty) = (doc_line("  ", &member.doc), type_of(&member.ty));
                if member.may_be_absent {
                    format!("{doc}  readonly {key}?: {ty} | undefined;\n")
                } else {
                    format!("{doc}  readonly {key}: {ty};\n")
                }
            };
            let lines = String::from_iter(members.iter().zip(keys(members, model)).map(line));
            interface(doc, name, &lines)
        }
        Body::Tuple { parts, min_len } => {
            let part = |(position, ty)| {
                let ty = type_of(ty);
                if position < *min_len { ty } else { format!("({ty} | undefined)?") }
            };
            alias(format!("readonly [{}]", join(parts.iter().enumerate().map(part))))
        }
        Body::Choice(words) => one_of(words, &|it| quoted(&it.word)),
        Body::Union { tag, variants } => one_of(variants, &|variant| {
            let (kind, word) = (key(tag.as_deref().unwrap_or("kind")), quoted(&variant.word));
            match variant.ty.as_ref().map(type_of) {
                None => format!("{{ readonly {kind}: {word} }}"),
                Some(ty) if tag.is_some() => format!("({{ readonly {kind}: {word} }} & ({ty}))"),
                Some(ty) => format!("{{ readonly kind: {word}; readonly value: {ty} }}"),
            }
        }),
        Body::Either(all) => one_of(all, &|it| it.ty.iter().map(type_of).collect()),
        Body::Alias { ty, .. } => alias(type_of(ty)),
    }]
}

fn ids(name: &str, ty: &TypeRef, constants: &[(String, String)]) -> Option<String> {
    if constants.is_empty() {
        return None;
    }

    let line = |(id, constant): &(String, String)| match ty {
        TypeRef::Int { is_wide: true } => format!("  {constant}: {id}n as {name},\n"),
        TypeRef::Int { .. } => format!("  {constant}: {id} as {name},\n"),
        _ => format!("  {constant}: {} as {name},\n", quoted(id)),
    };
    let lines = String::from_iter(constants.iter().map(line));
    let code = format!("export const {name} = {{\n{lines}}} as const;");
    Some(declaration("The game's own ids.", &code))
}

fn reader(name: &str, item: &Item, model: &Model) -> String {
    let switch = |variants: &[Variant], read: &dyn Fn(&Variant) -> String| {
        let mut cases = String::new();
        for (count, variant) in (1..).zip(variants) {
            let case = format!("case {}", variant.position);
            let case = if count < variants.len() { &case } else { "default" };
            cases += &format!("      {case}: return {};\n", read(variant));
        }
        format!("{{\n    switch (cells.int()) {{\n{cases}    }}\n  }}")
    };
    let started = |value: String| format!("{{\n    cells.start();\n    return {value};\n  }}");
    let absent_or = |ty: &TypeRef| format!("cells.skipAbsent() ? undefined : {}", read(ty));

    let body = match &item.body {
        Body::Id { ty, .. } => format!("{} as {name}", read(ty)),
        Body::Record { members, .. } => {
            let line = |(member, key): (&Member, _)| {
                let value =
                    if member.may_be_absent { absent_or(&member.ty) } else { read(&member.ty) };
                format!("      {key}: {value},\n")
            };
            let keys = keys(members, model);
            let lines = String::from_iter(in_cell_order(members, &keys).into_iter().map(line));
            started(format!("{{\n{lines}    }}"))
        }
        Body::Tuple { parts, min_len } => {
            let part = |(position, ty)| if position < *min_len { read(ty) } else { absent_or(ty) };
            started(format!("cells.shortened([{}])", join(parts.iter().enumerate().map(part))))
        }
        Body::Choice(words) => switch(words, &|it| quoted(&it.word)),
        Body::Union { tag, variants } => switch(variants, &|variant| {
            let (kind, word) = (key(tag.as_deref().unwrap_or("kind")), quoted(&variant.word));
            match variant.ty.as_ref().map(read) {
                None => format!("{{ {kind}: {word} }}"),
                Some(fields) if tag.is_some() => format!("{{ {kind}: {word}, ...{fields} }}"),
                Some(value) => format!("{{ kind: {word}, value: {value} }}"),
            }
        }),
        Body::Either(all) => switch(all, &|it| it.ty.iter().map(read).collect()),
        Body::Alias { ty, .. } => read(ty),
    };
    format!("  {name}: (cells: modpacker.Cells): {name} => {body},\n")
}

fn join(parts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

fn type_of(ty: &TypeRef) -> String {
    match ty {
        TypeRef::Int { is_wide: true } => "bigint".into(),
        TypeRef::Int { .. } | TypeRef::Number => "number".into(),
        TypeRef::Range { is_wide } => {
            format!("modpacker.Range<{}>", type_of(&TypeRef::Int { is_wide: *is_wide }))
        }
        TypeRef::Bool => "boolean".into(),
        TypeRef::Text => "string".into(),
        TypeRef::Data => "modpacker.Value".into(),
        TypeRef::RowId => "modpacker.RowId".into(),
        TypeRef::NumberKey(key) => type_of(key),
        TypeRef::Item(name) | TypeRef::Boxed(name) => name.clone(),
        TypeRef::Nullable(ty) => type_of(ty) + " | null",
        TypeRef::List(item) => format!("ReadonlyArray<{}>", type_of(item)),
        TypeRef::Map(key, value) => format!("ReadonlyMap<{}, {}>", type_of(key), type_of(value)),
        TypeRef::Tuple(_) => unreachable!("each tuple is an item here"),
    }
}

/// An expression that takes a value of `ty` from `cells`.
fn read(ty: &TypeRef) -> String {
    match ty {
        TypeRef::Int { is_wide: true } => "cells.bigint()".into(),
        TypeRef::Int { .. } => "cells.int()".into(),
        TypeRef::Range { is_wide } => {
            let end = read(&TypeRef::Int { is_wide: *is_wide });
            format!("({{ min: {end}, max: {end} }})")
        }
        TypeRef::Number => "cells.number()".into(),
        TypeRef::Bool => "cells.bool()".into(),
        TypeRef::Text => "cells.text()".into(),
        TypeRef::Data => "cells.data()".into(),
        TypeRef::RowId => "cells.rowId()".into(),
        TypeRef::NumberKey(key) => read(key),
        TypeRef::Item(name) | TypeRef::Boxed(name) => format!("read.{name}(cells)"),
        TypeRef::Nullable(ty) => format!("(cells.skipNull() ? null : {})", read(ty)),
        TypeRef::List(item) => format!("cells.list(() => {})", read(item)),
        TypeRef::Map(key, value) => {
            format!("cells.map(() => {}, () => {})", read(key), read(value))
        }
        TypeRef::Tuple(_) => unreachable!("each tuple is an item here"),
    }
}
