//! Rust types for a game file's tables, and the function that loads them.

pub mod lists;
mod text;
mod types;

use modpacker_core::schema::{ANIMATIONS, ByName, Field, Ref, Schema, Table, Type};

use self::text::{Names, doc, literal};
use self::types::NamedTypes;
use super::shape::shape_for_code;

/// What the code itself names, and what a table's struct should not hide.
const TAKEN: &str = "Tables Option Result String Vec Box Default Some None Ok Err Clone Copy Debug";
/// rustfmt would wrap a longer line.
const WIDTH: usize = 100;
const SERDE: &str = "modpacker_format::generated::serde";

const LOAD_IN: &str = "
    /// The same in a language such as `pt-BR`. A text that it lacks comes from `pt`, or else from the source.
    pub fn load_in(packs: &modpacker_format::Layers, language: &str) -> Result<Self, modpacker_format::Error> {
        let mut packs = packs.clone();
        packs.set_language(language)?;
        Self::load(&packs)
    }
";

struct TableNames {
    field: String,
    record: String,
    id: String,
}

struct Generator<'a> {
    schema: &'a Schema,
    tables: ByName<TableNames>,
    types: Names,
    named: NamedTypes,
    items: Vec<String>,
}

pub fn codegen(schema: &Schema) -> String {
    let (mut types, mut fields) = (Names::without(TAKEN), Names::default());
    let mut name_tables = |which: &dyn Fn(&Table) -> bool, types: &mut Names| {
        let mut tables = ByName::default();
        for (name, table) in schema.tables.iter().filter(|(_, table)| which(table)) {
            let record = types.camel(table.code.as_ref().unwrap_or(&table.noun));
            let names = TableNames { field: fields.snake(name), record, id: String::new() };
            tables.insert(name.clone(), names);
        }
        for names in tables.values_mut() {
            names.id = types.camel(&format!("{} id", names.record));
        }
        tables
    };

    // A game may well have a type `Animation` of its own, which keeps that name.
    let is_added = |table: &Table| table.name == ANIMATIONS && table.is_of_atlases();
    let mut tables = name_tables(&|table| !is_added(table), &mut types);
    let named = NamedTypes::of(schema, &mut types);
    tables.extend(name_tables(&is_added, &mut types));

    let mut generator = Generator { schema, tables, types, named, items: Vec::new() };
    generator.all_tables();
    for (name, table) in &schema.tables {
        generator.table(name, table);
    }
    generator.named_types();
    generator.items.join("\n")
}

fn doc_line(indent: &str, text: &str) -> String {
    let line = doc(text);
    if line.is_empty() { line } else { format!("{indent}/// {line}\n") }
}

fn derive(traits: &str) -> String {
    format!("#[derive({traits})]\n#[allow(dead_code)]\n")
}

/// For a type that is read from a pack.
fn attributes(traits: &str) -> String {
    format!(
        "#[derive({traits}, {SERDE}::Deserialize)]\n#[serde(crate = \"{SERDE}\")]\n#[allow(dead_code, clippy::upper_case_acronyms)]\n"
    )
}

fn rename(ours: &str, written: &str) -> String {
    if ours == written {
        String::new()
    } else {
        format!("    #[serde(rename = {})]\n", literal(written))
    }
}

impl Generator<'_> {
    fn push(&mut self, about: &str, code: String) {
        let is_long = |line: &str| {
            !line.trim_start().starts_with("///")
                && line.len() > if line.contains("#[serde(r") { 70 } else { WIDTH }
        };
        let skip = if code.lines().any(is_long) && !code.starts_with("#[rustfmt") {
            "#[rustfmt::skip]\n"
        } else {
            ""
        };
        self.items.push(format!("{}{skip}{code}\n", doc_line("", about)));
    }

    fn all_tables(&mut self) {
        let (mut fields, mut loads) = (String::new(), String::new());
        for ((name, table), TableNames { field, record, id }) in
            self.schema.tables.iter().zip(self.tables.values())
        {
            fields += &doc_line("    ", &table.doc);
            fields += &format!("    pub {field}: std::collections::BTreeMap<{id}, {record}>,\n");
            let shape = serde_json::to_string(&shape_for_code(table)).unwrap_or_default();
            loads += &format!(
                "        loader.table(&mut tables.{field}, {}, {id}, {});\n",
                literal(name),
                literal(&shape)
            );
        }
        let body = if fields.is_empty() { "{}".into() } else { format!("{{\n{fields}}}") };
        let about = format!("Every table of {}.", self.schema.settings.title);
        let traits = derive("Clone, Debug, Default, PartialEq");
        self.push(&about, format!("{traits}pub struct Tables {body}"));
        let mutable = if loads.is_empty() { "" } else { "mut " };
        let has_texts = self.schema.tables.values().any(Table::has_texts);
        let load_in = if has_texts { LOAD_IN } else { "" };
        self.items.push(format!(
            "#[rustfmt::skip]\n#[allow(dead_code)]\nimpl Tables {{\n    \
             /// Reads them all. It fails if a pack was built from a game file that does not fit these types.\n    \
             pub fn load(packs: &modpacker_format::Layers) -> Result<Self, modpacker_format::Error> {{\n        \
             let {mutable}tables = Self::default();\n        \
             let {mutable}loader = modpacker_format::generated::Loader::new(packs);\n\
             {loads}        loader.load()?;\n        Ok(tables)\n    }}\n{load_in}}}\n"
        ));
    }

    fn table(&mut self, name: &str, table: &Table) {
        let (record, id) = (self.tables[name].record.clone(), self.tables[name].id.clone());
        let id_fields = table.id_positions();
        let (inner, copy) = match id_fields {
            [] => ("modpacker_format::generated::RowId", ""),
            _ if self.is_numbered(name, 0) => ("i64", "Copy, "),
            _ => ("String", ""),
        };
        let traits = attributes(&format!("Clone, {copy}Debug, PartialEq, Eq"));
        let code =
            format!("#[derive(PartialOrd, Ord, Hash)]\n{traits}pub struct {id}(pub {inner});");
        // rustfmt would join the two lists of traits, and then wrap them.
        self.push(&format!("The id of a record in `{name}`."), format!("#[rustfmt::skip]\n{code}"));
        let is_plain_id =
            |field: &Field| matches!(field.ty, Type::Int(_) | Type::Text | Type::File(_));
        let own_id = table
            .id_field()
            .filter(|field| is_plain_id(field))
            .map(|_| (id_fields[0], id.as_str()));
        let about =
            if table.doc.is_empty() { format!("A record in `{name}`.") } else { table.doc.clone() };
        self.record(&record, &about, &table.fields, own_id, None);
    }

    /// Whether the ids of `table` are all whole numbers. Those of numbered rows may be keys too.
    fn is_numbered(&self, table: &str, depth: usize) -> bool {
        const DEEPEST: usize = 8;
        self.schema.tables[table].id_field().is_some_and(|field| match &field.ty {
            Type::Ref(ty @ Ref { to: [to], .. }) => {
                depth < DEEPEST && has_number_words(ty) && self.is_numbered(to, depth + 1)
            }
            ty => matches!(ty, Type::Int(_)),
        })
    }
}

/// Whether the words that a ref takes besides ids are numbers too.
fn has_number_words(ty: &Ref) -> bool {
    ty.words.iter().all(|word| word.parse::<i64>().is_ok())
}
