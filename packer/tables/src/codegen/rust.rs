//! Rust types for the tables, and the function that loads them.

use modpacker_core::schema::Schema;

use super::lower::{Language, model};
use super::model::{Body, Constants, Item, Member, Model, TypeRef, Variant};
use super::names::Identifiers;
use super::text::markdown_line;

const RUST: Language = Language {
    taken: "Tables Option Result String Vec Box Default Some None Ok Err Clone Copy Debug",
    // Rust's own tuples have their traits up to this length.
    longest_tuple: 12,
};
const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";

/// rustfmt would wrap a longer line.
const WIDTH: usize = 100;
const SKIP: &str = "#[rustfmt::skip]\n";
const SERDE: &str = "modpacker_format::generated::serde";
const TRAITS: &str = "Clone, Debug, PartialEq";
const ENUM_LINTS: &str = "#[allow(clippy::enum_variant_names, clippy::large_enum_variant)]\n";

const LOAD_IN: &str = "
    /// The same in a language such as `pt-BR`. A text that it lacks comes from `pt`, or else from the source.
    pub fn load_in(packs: &modpacker_format::Layers, language: &str) -> Result<Self, modpacker_format::Error> {
        let mut packs = packs.clone();
        packs.set_language(language)?;
        Self::load(&packs)
    }
";

pub fn rust(schema: &Schema, constants: &Constants) -> String {
    let model = model(schema, constants, &RUST);
    let mut items = Vec::from(tables(&model));
    items.extend(model.items.iter().map(|(name, it)| item(&identifier(name), it)));
    items.join("\n")
}

fn identifier(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        format!("{name}_")
    } else {
        name.into()
    }
}

fn doc_line(indent: &str, text: &str) -> String {
    let line = markdown_line(text);
    if line.is_empty() { line } else { format!("{indent}/// {line}\n") }
}

/// For a type that is read from a pack.
fn attributes(traits: &str) -> String {
    format!(
        "#[derive({traits}, {SERDE}::Deserialize)]\n#[serde(crate = \"{SERDE}\")]\n#[allow(dead_code, clippy::upper_case_acronyms)]\n"
    )
}

fn rename(ours: &str, key: &str) -> String {
    if ours == key { String::new() } else { format!("    #[serde(rename = {key:?})]\n") }
}

fn structure(doc: &str, attributes: &str, name: &str, fields: &str) -> String {
    let body = if fields.is_empty() { "{}".into() } else { format!("{{\n{fields}}}") };
    let code = format!("{attributes}pub struct {name} {body}\n");

    let is_long = |line: &str| {
        !line.trim_start().starts_with("///")
            && line.len() > if line.contains("#[serde(r") { 70 } else { WIDTH }
    };
    let skip = if code.lines().any(is_long) { SKIP } else { "" };
    format!("{}{skip}{code}", doc_line("", doc))
}

fn tables(model: &Model) -> [String; 2] {
    let (mut names, mut fields, mut loads) = (Identifiers::default(), String::new(), String::new());
    for table in &model.tables {
        let (name, id, shape) = (&table.name, &table.id, &table.shape);
        let (field, record) = (identifier(&names.snake(name)), identifier(&table.record));
        fields += &doc_line("    ", &table.doc);
        fields += &format!("    pub {field}: std::collections::BTreeMap<{id}, {record}>,\n");
        loads +=
            &format!("        loader.table(&mut tables.{field}, {name:?}, {id}, {shape:?});\n");
    }

    let traits = "#[derive(Clone, Debug, Default, PartialEq)]\n#[allow(dead_code)]\n";
    let mutable = if loads.is_empty() { "" } else { "mut " };
    let load_in = if model.has_texts { LOAD_IN } else { "" };
    let load = format!(
        "{SKIP}#[allow(dead_code)]\nimpl Tables {{\n    \
         /// Reads them all. It fails if a pack was built from a game file that does not fit these types.\n    \
         pub fn load(packs: &modpacker_format::Layers) -> Result<Self, modpacker_format::Error> {{\n        \
         let {mutable}tables = Self::default();\n        \
         let {mutable}loader = modpacker_format::generated::Loader::new(packs);\n\
         {loads}        loader.load()?;\n        Ok(tables)\n    }}\n{load_in}}}\n"
    );
    [structure(&format!("Every table of {}.", model.title), traits, "Tables", &fields), load]
}

fn item(name: &str, Item { doc, body }: &Item) -> String {
    let traits = attributes(TRAITS);
    let code = match body {
        Body::Record { members, is_closed } => {
            let closed = if *is_closed { "#[serde(deny_unknown_fields)]\n" } else { "" };
            return structure(doc, &(traits + closed), name, &fields(members));
        }
        Body::Id { ty, constants } => id(name, ty, constants),
        Body::Tuple { parts, min_len } => {
            let part = |(position, ty)| {
                if position < *min_len {
                    format!("    pub {},\n", type_of(ty))
                } else {
                    format!("    #[serde(default)] pub Option<{}>,\n", type_of(ty))
                }
            };
            let lines = String::from_iter(parts.iter().enumerate().map(part));
            format!("{traits}pub struct {name}(\n{lines});")
        }
        Body::Choice(words) => format!(
            "#[derive(PartialOrd, Ord, Hash)]\n{}#[allow(clippy::enum_variant_names)]\n{}",
            attributes("Clone, Copy, Debug, PartialEq, Eq"),
            enumeration(name, words, true)
        ),
        Body::Union { tag, variants } => {
            let tag = String::from_iter(tag.iter().map(|it| format!("#[serde(tag = {it:?})]\n")));
            format!("{traits}{tag}{ENUM_LINTS}{}", enumeration(name, variants, true))
        }
        Body::Either(all) => {
            format!("{traits}#[serde(untagged)]\n{ENUM_LINTS}{}", enumeration(name, all, false))
        }
        Body::Alias { ty, holds_itself: true } => {
            format!("{traits}pub struct {name}(pub {});", type_of(ty))
        }
        Body::Alias { ty, .. } => format!(
            "#[allow(dead_code, clippy::upper_case_acronyms)]\npub type {name} = {};",
            type_of(ty)
        ),
    };
    format!("{}{SKIP}{code}\n", doc_line("", doc))
}

/// A `String` cannot be a constant, so a text id compares with a `&str`, and is looked up by one.
fn id(name: &str, ty: &TypeRef, constants: &[(String, String)]) -> String {
    let is_number = matches!(ty, TypeRef::Int { .. });
    let copy = if is_number { "Copy, " } else { "" };
    let traits = attributes(&format!("Clone, {copy}Debug, PartialEq, Eq"));
    let mut code = format!(
        "#[derive(PartialOrd, Ord, Hash)]\n{traits}pub struct {name}(pub {});",
        type_of(ty)
    );
    if constants.is_empty() {
        return code;
    }

    code += &format!("\n\n{SKIP}#[allow(dead_code)]\nimpl {name} {{\n");
    for (id, label) in constants {
        let constant = in_capitals(label);
        let value = if is_number { format!("Self = Self({id})") } else { format!("&str = {id:?}") };
        code += &doc_line("    ", &format!("The id `{id}`."));
        code += &format!("    pub const {constant}: {value};\n");
    }
    code += "}";

    if !is_number {
        code += &format!(
            "\n\n{SKIP}impl std::borrow::Borrow<str> for {name} {{\n    \
             fn borrow(&self) -> &str {{ &self.0 }}\n}}\n\n\
             {SKIP}impl std::cmp::PartialEq<&str> for {name} {{\n    \
             fn eq(&self, other: &&str) -> bool {{ self.0 == *other }}\n}}"
        );
    }
    code
}

/// `TREE_FROG_2` for `TreeFrog2`. Names that differ still do.
fn in_capitals(camel: &str) -> String {
    let mut name = String::new();
    for c in camel.chars() {
        let starts_number = c.is_ascii_digit() && !name.ends_with(|it: char| it.is_ascii_digit());
        if !name.is_empty() && (c.is_ascii_uppercase() || starts_number) {
            name.push('_');
        }
        name.push(c.to_ascii_uppercase());
    }
    name
}

fn fields(members: &[Member]) -> String {
    let mut names = Identifiers::default();
    let field = |member: &Member| {
        let (ours, mut ty) = (identifier(&names.snake(member.label())), type_of(&member.ty));
        if member.may_be_absent && !matches!(member.ty, TypeRef::Nullable(_)) {
            ty = format!("Option<{ty}>");
        }
        let (doc, rename) = (doc_line("    ", &member.doc), rename(&ours, &member.key));
        format!("{doc}{rename}    pub {ours}: {ty},\n")
    };
    members.iter().map(field).collect()
}

fn enumeration(name: &str, variants: &[Variant], has_words: bool) -> String {
    let line = |variant: &Variant| {
        let ours = identifier(&variant.name);
        let rename = if has_words { rename(&ours, &variant.word) } else { String::new() };
        let content = String::from_iter(variant.ty.iter().map(|ty| format!("({})", type_of(ty))));
        format!("{}{rename}    {ours}{content},\n", doc_line("    ", &variant.doc))
    };
    format!("pub enum {name} {{\n{}}}", String::from_iter(variants.iter().map(line)))
}

fn type_of(ty: &TypeRef) -> String {
    match ty {
        TypeRef::Int { .. } => "i64".into(),
        TypeRef::Range { .. } => "modpacker_format::generated::Range".into(),
        TypeRef::Number => "f64".into(),
        TypeRef::Bool => "bool".into(),
        TypeRef::Text => "String".into(),
        TypeRef::Data => "modpacker_format::Value".into(),
        TypeRef::NumberKey(key) if matches!(**key, TypeRef::Int { .. }) => {
            "modpacker_format::generated::IntKey".into()
        }
        TypeRef::RowId | TypeRef::NumberKey(_) => "modpacker_format::generated::RowId".into(),
        TypeRef::Item(name) => identifier(name),
        TypeRef::Boxed(name) => format!("Box<{}>", identifier(name)),
        TypeRef::Nullable(ty) => format!("Option<{}>", type_of(ty)),
        TypeRef::List(item) => format!("Vec<{}>", type_of(item)),
        TypeRef::Map(key, value) => {
            format!("std::collections::BTreeMap<{}, {}>", type_of(key), type_of(value))
        }
        TypeRef::Tuple(parts) if parts.len() == 1 => format!("({},)", type_of(&parts[0])),
        TypeRef::Tuple(parts) => {
            format!("({})", Vec::from_iter(parts.iter().map(type_of)).join(", "))
        }
    }
}
