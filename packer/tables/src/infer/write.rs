//! The text of an inferred game file. A type gets a name if it is long, or stands in several places.

use foldhash::{HashMap, HashSet};
use modpacker_core::loose;
use modpacker_core::schema::{ChangeWord, MapLayout, TypeName};

use super::documents::VALUE_FIELD;
use super::guess::{Fields, Game, Guess, GuessedType};
use super::tables::JoinedTable;
use super::type_names::Uses;
use crate::escape::{toml_key, toml_string};
use crate::parse::Format;

const OPENING: &str = "\
# What this game's tables hold. `modpacker new --infer` guessed it from the files, so read it through.
# A field may also have `min`, `max`, `default`, `unique` and `doc`: `modpacker schema game` lists every key.
";
/// A longer type does not stand within another, and one longer than the second is not written twice.
const LONG: usize = 160;
const LONG_IF_REPEATED: usize = 70;
const SHORT_LIST: &str = "list = true";

pub(super) fn game_file(title: &str, game: &Game) -> String {
    let mut text = format!("{OPENING}title = {}\n", toml_string(title));
    text += &change_words(game);

    let mut writer = Writer::new(game, HashSet::default());
    game.tables.iter().for_each(|(table, fields)| text += &writer.table(table, fields));
    text + &writer.definitions()
}

pub(super) fn change_words(game: &Game) -> String {
    let line = |(name, meaning): (&str, ChangeWord)| {
        let words = Vec::from_iter(
            game.words.iter().filter(|(_, it)| **it == meaning).map(|(word, _)| word.clone()),
        );
        Some(format!("{name} = {}\n", one_or_list(&words)?))
    };
    let lines = String::from_iter(ChangeWord::ALL.into_iter().filter_map(line));
    if lines.is_empty() { lines } else { format!("\n[changes]\n{lines}") }
}

/// The field that players know a record by.
pub(super) fn display(fields: &Fields) -> Option<&str> {
    let is_text = |ty: &GuessedType| match ty {
        GuessedType::Words(words) => !words.is_number,
        ty => matches!(ty, GuessedType::Plain(TypeName::Text) | GuessedType::Choice(_)),
    };
    let named = |wanted: &str| {
        fields.iter().find(|(name, guess)| is_text(&guess.ty) && loose(name) == wanted)
    };
    let (name, _) =
        ["name", "title", "displayname", "label", "identifier"].into_iter().find_map(named)?;
    Some(name)
}

pub(super) struct Writer<'g> {
    game: &'g Game<'g>,
    uses: Uses<'g>,
    names: HashMap<&'g GuessedType, String>,
    taken: HashSet<String>,
    /// The types that have been given names, in that order.
    named: Vec<&'g GuessedType>,
}

impl<'g> Writer<'g> {
    /// No type gets a name that is `taken`.
    pub(super) fn new(game: &'g Game, taken: HashSet<String>) -> Self {
        Self { game, uses: Uses::of(game), names: HashMap::default(), taken, named: Vec::new() }
    }

    pub(super) fn table(&mut self, table: &JoinedTable, fields: &'g Fields) -> String {
        let (first, section) = (&table.group[0], format!("tables.{}", toml_key(&table.name)));
        let mut text = format!("\n[{section}]\n");
        let mut add = |key: &str, value: &str| text += &format!("{key} = {value}\n");

        add("files", &list(&table.files));
        if let Some(sample) = table.group.iter().find(|it| Format::of(&it.entry.path).is_none()) {
            add("format", &toml_string(sample.format.word()));
        }
        match &first.part {
            Some(part) if !first.is_grid() => add("at", &toml_string(part)),
            Some(part) if loose(part) != loose(&table.name) => add("sheet", &toml_string(part)),
            _ => {}
        }
        if let Some((name, kind)) = &first.kind {
            add("match", &format!("{{ {} = {} }}", toml_key(name), toml_string(kind)));
        }
        if let Some(layout) = table.layout {
            add("layout", &toml_string(MapLayout::WORDS[layout as usize]));
        }
        if first.is_whole {
            add("value_field", &toml_string(VALUE_FIELD));
        }

        if let Some(id) = one_or_list(&table.id.fields) {
            add("id", &id);
        }
        if table.id.has_lists {
            add("many_ids", "true");
        }
        if !table.id.repeated.is_empty() {
            add("repeated_ids", &format!("{}  # are they mistakes?", list(&table.id.repeated)));
        }
        if let Some(field) = display(fields) {
            add("display", &toml_string(field));
        }
        if let Some(inheritance) = &table.inheritance {
            add("inherit", &toml_string(&inheritance.key));
            if let Some(tables) = one_or_list(&inheritance.tables) {
                add("parent_tables", &tables);
            }
        }
        format!("{text}\n[{section}.fields]\n{}", self.lines("", fields))
    }

    /// One for each field, with `prefix` before its name.
    fn lines(&mut self, prefix: &str, fields: &'g Fields) -> String {
        const WIDEST: usize = 24;
        let widths = fields.iter().map(|(name, _)| toml_key(name).chars().count());
        let width = widths.filter(|width| *width <= WIDEST).max().unwrap_or(0);

        let mut text = String::new();
        for (name, field) in fields {
            let inner = field.ty.inner().into_iter().map(|(_, inner)| inner);
            let remark = [field].into_iter().chain(inner).find_map(|it| it.remark.as_ref());
            let remark = remark
                .map(|it| format!("  # {}", it.replace(char::is_control, " ")))
                .unwrap_or_default();
            text +=
                &format!("{prefix}{:width$} = {}{remark}\n", toml_key(name), self.inline(field));
        }
        text
    }

    pub(super) fn inline(&mut self, guess: &'g Guess) -> String {
        if matches!(&guess.ty, GuessedType::Group(fields) if fields.is_empty()) {
            return "{}".into();
        }

        let mut keys = self.keys(&guess.ty);
        let is_short_list = keys.last().is_some_and(|key| key == SHORT_LIST);
        let is_translated = match &guess.ty {
            GuessedType::List(item) if is_short_list => item.translate,
            _ => guess.translate,
        };
        if is_translated {
            keys.push("translate = true".into());
        }
        if guess.nullable {
            keys.push("nullable = true".into());
        }
        if guess.required {
            keys.push("required = true".into());
        }
        format!("{{ {} }}", keys.join(", "))
    }

    /// Those that describe `ty`, or else its name.
    fn keys(&mut self, ty: &'g GuessedType) -> Vec<String> {
        let ty = self.game.resolve(ty);
        if let GuessedType::List(item) = ty
            && !item.nullable
            && !matches!(&item.ty, GuessedType::List(_))
            && !matches!(self.game.resolve(&item.ty), GuessedType::Tuple { .. })
        {
            let mut keys = self.keys(&item.ty);
            keys.push(SHORT_LIST.into());
            return keys;
        }

        let longest = if self.uses.count(ty) > 1 { LONG_IF_REPEATED } else { LONG };
        if self.length(ty, longest) > longest {
            return vec![format!("type = {}", toml_string(&self.name(ty)))];
        }
        self.definition(ty)
    }

    /// About that of the text of `ty`, where its long parts have names. Counting ends past `most`.
    fn length(&self, ty: &'g GuessedType, most: usize) -> usize {
        const OF_ONE_TYPE: usize = 20;
        const OF_REQUIRED: usize = ", required = true".len();
        let mut length = 0;
        let mut waiting = vec![ty];
        while length <= most
            && let Some(ty) = waiting.pop()
        {
            let inner = self.game.resolve(ty).inner();
            let words = match ty {
                GuessedType::Choice(words) => words.iter().collect(),
                GuessedType::Ref { to, words } => to.iter().chain(words).collect(),
                GuessedType::Pattern(pattern) => vec![pattern],
                _ => Vec::new(),
            };
            length += OF_ONE_TYPE + words.iter().map(|word| word.len() + 4).sum::<usize>();
            for (name, part) in inner {
                length += name.map_or(0, str::len) + if part.required { OF_REQUIRED } else { 0 };
                waiting.push(&part.ty);
            }
        }
        length
    }

    fn name(&mut self, ty: &'g GuessedType) -> String {
        if let Some(name) = self.names.get(ty) {
            return name.clone();
        }

        let name = self.uses.names(ty).find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.insert(name.clone());
        self.names.insert(ty, name.clone());
        self.named.push(ty);
        name
    }

    fn definition(&mut self, ty: &'g GuessedType) -> Vec<String> {
        let mut keys = Vec::new();
        let mut add = |key: &str, value: String| keys.push(format!("{key} = {value}"));
        let name = match ty {
            GuessedType::Plain(name) => *name,
            GuessedType::Flag => {
                add("flag", "true".into());
                TypeName::Bool
            }
            GuessedType::Pattern(pattern) => {
                add("pattern", format!("'{pattern}'"));
                TypeName::Text
            }
            GuessedType::Choice(words) => {
                add("values", list(words));
                TypeName::Choice
            }
            GuessedType::Ref { to, words } => {
                add("to", one_or_list(to).expect("a ref names a table"));
                if !words.is_empty() {
                    add("values", list(words));
                }
                TypeName::Ref
            }
            GuessedType::File { media, folder } => {
                if let Some(media) = media {
                    add("media", toml_string(media.as_str()));
                }
                if let Some(folder) = folder {
                    add("folder", toml_string(folder));
                }
                TypeName::File
            }
            GuessedType::Tuple { parts, min_len } => {
                add("of", self.inline_parts(parts));
                if *min_len < parts.len() {
                    add("min_len", min_len.to_string());
                }
                TypeName::Tuple
            }
            GuessedType::Either(parts) => {
                add("of", self.inline_parts(parts));
                TypeName::Either
            }
            GuessedType::List(item) => {
                add("of", self.inline(item));
                TypeName::List
            }
            GuessedType::Map(parts) => {
                let [key, value] = &**parts;
                if key.ty != GuessedType::Plain(TypeName::Text) {
                    add("key", self.inline(key));
                }
                add("value", self.inline(value));
                TypeName::Map
            }
            GuessedType::Group(fields) => {
                add("fields", self.inline_fields(fields));
                TypeName::Group
            }
            GuessedType::Union { tag, variants } => {
                if let Some(tag) = tag {
                    add("tag", toml_string(tag));
                }
                add("variants", self.inline_fields(variants));
                TypeName::Union
            }
            GuessedType::Data(_) | GuessedType::Words(_) | GuessedType::Shape(_) => TypeName::Data,
        };
        keys.insert(0, format!("type = {}", toml_string(name.as_str())));
        keys
    }

    fn inline_parts(&mut self, parts: &'g [Guess]) -> String {
        format!("[{}]", Vec::from_iter(parts.iter().map(|part| self.inline(part))).join(", "))
    }

    fn inline_fields(&mut self, fields: &'g Fields) -> String {
        let field = |(name, guess): &'g (String, Guess)| {
            format!("{} = {}", toml_key(name), self.inline(guess))
        };
        format!("{{ {} }}", Vec::from_iter(fields.iter().map(field)).join(", "))
    }

    /// A section for each type that has been given a name.
    pub(super) fn definitions(mut self) -> String {
        let mut sections = Vec::new();
        while let Some(&ty) = self.named.get(sections.len()) {
            let name = self.names[ty].clone();
            let body = match ty {
                GuessedType::Group(fields) => {
                    format!("type = \"group\"\n{}", self.lines("fields.", fields))
                }
                GuessedType::Union { tag, variants } => {
                    let tag = tag.as_ref().map(|tag| format!("tag = {}\n", toml_string(tag)));
                    let variants = self.lines("variants.", variants);
                    format!("type = \"union\"\n{}{variants}", tag.unwrap_or_default())
                }
                _ => self.definition(ty).iter().map(|line| wrapped(line) + "\n").collect(),
            };
            sections.push(format!("\n[types.{}]\n{body}", toml_key(&name)));
        }
        sections.sort();
        sections.concat()
    }
}

/// A long list of plain words on several lines.
fn wrapped(line: &str) -> String {
    const WIDTH: usize = 110;
    let list = line.strip_suffix("\"]").and_then(|line| line.split_once(" = [\""));
    let Some((key, texts)) =
        list.filter(|(key, _)| line.len() > WIDTH && !key.contains(' ') && !line.contains('\\'))
    else {
        return line.into();
    };

    let (mut lines, mut last) = (Vec::new(), String::new());
    for text in texts.split("\", \"") {
        if !last.is_empty() && last.len() + text.len() > WIDTH {
            lines.push(std::mem::take(&mut last));
        }
        last += &format!(" \"{text}\",");
    }
    lines.push(last);
    format!("{key} = [\n   {}\n]", lines.join("\n   "))
}

fn list(texts: &[String]) -> String {
    format!("[{}]", Vec::from_iter(texts.iter().map(|text| toml_string(text))).join(", "))
}

fn one_or_list(texts: &[String]) -> Option<String> {
    match texts {
        [] => None,
        [only] => Some(toml_string(only)),
        _ => Some(list(texts)),
    }
}
