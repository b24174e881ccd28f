//! The type of a field, from its values. A type is chosen only if the binder takes all of them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use modpacker_core::schema::{ByName, Field, Media, Type};
use modpacker_core::{Folder, Key};

use super::super::binder::Binder;
use super::super::documents::in_cell;
use super::super::node::{Kind, Node};
use super::super::scalars::{self, Fractions};
use super::tables::is_id_like;
use super::words;

/// A longer text is no id and no choice.
const LONGEST_WORD: usize = 80;

#[derive(Default)]
pub(super) struct Guess {
    pub ty: Type,
    pub list: bool,
    pub required: bool,
    pub fields: ByName<Guess>,
    pub media: Option<Media>,
    pub folder: Option<String>,
    pub to: Option<String>,
    /// A choice's words, or a ref's words that are no id.
    pub values: Vec<String>,
    /// For whoever edits the game file.
    pub remark: Option<String>,
    /// Its values, if they are whole numbers or short texts.
    pub distinct: Option<BTreeSet<String>>,
}

impl Guess {
    fn of(ty: Type) -> Self {
        Self { ty, ..Self::default() }
    }

    /// A value as an id has it.
    pub(super) fn spelling<'n>(&self, node: &'n Node) -> Cow<'n, str> {
        let text = node.text().unwrap_or_default().trim();
        let number = scalars::int(text).filter(|_| self.ty == Type::Int);
        number.map_or(text.into(), |number| number.to_string().into())
    }

    pub(super) fn settle_as_id(&mut self, is_alone: bool) {
        self.required = false;
        if is_alone && self.ty == Type::Choice {
            (self.ty, self.values) = (Type::Text, Vec::new());
        }
    }
}

pub(super) struct Guesser<'a> {
    pub folder: &'a Folder<'a>,
    pub separator: Option<u8>,
    pub is_grid: bool,
}

impl Guesser<'_> {
    /// `values` are those that are there, of so many `rows`.
    pub(super) fn field(&self, name: &str, values: &[&Node], rows: usize) -> Guess {
        /// With fewer rows, that all have a value says little.
        const ENOUGH: usize = 3;
        let parsed: Option<Vec<_>> = values.iter().map(|node| in_cell(node)?.ok()).collect();
        if let Some(parsed) = parsed.filter(|all| !all.is_empty()) {
            return Self { is_grid: false, ..*self }.field(name, &Vec::from_iter(&parsed), rows);
        }
        let is_list = |node: &&Node| node.items().is_some();
        if !values.is_empty() && values.iter().all(is_list) || is_list_in_cells(values) {
            let lists: Vec<_> = values.iter().map(|node| node.split()).collect();
            let items: Vec<_> = lists.iter().flat_map(|list| list.iter()).collect();
            let has_gaps = !self.is_grid && items.iter().any(|item| item.is_empty());
            let items: Vec<_> = items.into_iter().filter(|item| !item.is_empty()).collect();
            let item = self.one(name, &items);
            return if has_gaps || item.ty == Type::Data {
                Guess::of(Type::Data)
            } else {
                Guess { list: true, ..item }
            };
        }
        let guess = self.one(name, values);
        let filled = values.iter().filter(|node| node.text() != Some("")).count();
        Guess { required: filled == rows && rows >= ENOUGH && guess.ty != Type::Data, ..guess }
    }

    fn one(&self, name: &str, values: &[&Node]) -> Guess {
        let all = |is_it: fn(&Kind) -> bool| values.iter().all(|node| is_it(&node.kind));
        if values.is_empty() {
            return Guess { distinct: Some(BTreeSet::new()), ..Guess::of(Type::Text) };
        }
        if all(|kind| matches!(kind, Kind::Map(_))) {
            return self.group(values);
        }
        let is_cells = self.is_grid || values.iter().any(|node| matches!(node.kind, Kind::Cell(_)));
        let types: &[Type] = match () {
            () if values.iter().any(|node| node.text().is_none()) => &[],
            () if is_cells => &[Type::Bool, Type::Int, Type::Number, Type::Range, Type::Text],
            () if all(|kind| matches!(kind, Kind::Number(_))) => &[Type::Int, Type::Number],
            () if all(|kind| matches!(kind, Kind::Bool(_))) => &[Type::Bool],
            () if all(|kind| matches!(kind, Kind::Text(_) | Kind::Date(_))) => &[Type::Text],
            () => &[],
        };
        let fitting =
            types.iter().find(|ty| looks_like(**ty, name, values) && self.binds(**ty, values));
        let mut guess = Guess::of(fitting.copied().unwrap_or(Type::Data));
        let is_word = |node: &&Node| {
            let is_short =
                |text: &str| text.len() <= LONGEST_WORD && !text.contains(char::is_control);
            !matches!(node.kind, Kind::Date(_)) && node.text().is_some_and(is_short)
        };
        if matches!(guess.ty, Type::Int | Type::Text) && values.iter().all(is_word) {
            let spellings =
                values.iter().map(|node| guess.spelling(node)).filter(|it| !it.is_empty());
            guess.distinct =
                Some(BTreeSet::from_iter(spellings).into_iter().map(String::from).collect());
        }
        if guess.ty == Type::Text { self.text(name, values, guess) } else { guess }
    }

    fn binds(&self, ty: Type, values: &[&Node]) -> bool {
        static FIELDS: LazyLock<[Field; 5]> = LazyLock::new(|| {
            [Type::Bool, Type::Int, Type::Number, Type::Range, Type::Text]
                .map(|ty| Field { ty, ..Field::default() })
        });
        let Some(field) = FIELDS.iter().find(|field| field.ty == ty) else { return false };
        let mut binder = Binder { fractions: Fractions::new(self.separator), ..Binder::default() };
        let is_bound =
            values.iter().all(|node| binder.field(Key { name: "", field }, node).is_ok());
        binder.fractions.finish(&mut binder.findings);
        is_bound && binder.findings.is_empty()
    }

    fn group(&self, maps: &[&Node]) -> Guess {
        const MOST_FIELDS: usize = 64;
        if self.binds(Type::Range, maps) {
            return Guess::of(Type::Range);
        }
        let mut parts = ByName::<Vec<&Node>>::default();
        for member in maps.iter().filter_map(|map| map.members()).flatten() {
            let values = parts.entry(member.name.to_string()).or_default();
            values.extend(Some(&member.value).filter(|value| !value.is_empty()));
        }
        let given: usize = parts.values().map(Vec::len).sum();
        let is_name = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && name.len() <= LONGEST_WORD
                && !name.contains(char::is_control)
        };
        let is_steady = given * 2 > parts.len() * maps.len()
            && parts.len() <= MOST_FIELDS
            && parts.keys().all(is_name);
        if !is_steady && !self.is_grid {
            return Guess::of(Type::Data);
        }
        let fields =
            parts.iter().map(|(name, values)| (name.clone(), self.field(name, values, maps.len())));
        Guess { fields: fields.collect(), ..Guess::of(Type::Group) }
    }

    /// A text may be a path, or one of a few words.
    fn text(&self, name: &str, values: &[&Node], guess: Guess) -> Guess {
        const MOST_CHOICES: usize = 8;
        let texts =
            values.iter().filter_map(|node| node.text()).map(str::trim).filter(|it| !it.is_empty());
        if let Some(file) = self.file(&texts.collect()) {
            return file;
        }
        let is_word = |word: &String| {
            word.len() <= 24 && word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        let is_choice = |all: &&BTreeSet<String>| {
            let is_one_case =
                BTreeSet::from_iter(all.iter().map(|it| it.to_lowercase())).len() == all.len();
            (2..=MOST_CHOICES).contains(&all.len())
                && values.len() >= 3 * all.len()
                && all.iter().all(is_word)
                && is_one_case
        };
        match guess
            .distinct
            .as_ref()
            .filter(is_choice)
            .filter(|_| !name.to_lowercase().contains("name"))
        {
            Some(all) => Guess { ty: Type::Choice, values: all.iter().cloned().collect(), ..guess },
            None => guess,
        }
    }

    /// Paths from the mod's folder, or from the folder in which the first of them is found.
    fn file(&self, paths: &BTreeSet<&str>) -> Option<Guess> {
        let first =
            paths.first().filter(|path| path.contains('.') && path.len() < 260)?.replace('\\', "/");
        let ending = format!("/{}", first.to_lowercase());
        let elsewhere = || {
            self.folder
                .files()
                .map(|(_, it)| &*it.path)
                .find(|path| path.to_lowercase().ends_with(&ending))
        };
        let from = match self.folder.find_from("", &first) {
            Some(_) => None,
            None => elsewhere().and_then(|path| path.get(..path.len().checked_sub(ending.len())?)),
        };
        let found = |path: &&str| self.folder.find_from(from.unwrap_or_default(), path);
        let files: Vec<_> = paths.iter().filter_map(found).collect();
        if let Some(lost) = paths.iter().find(|path| found(path).is_none()) {
            let remark =
                format!("paths, but `{lost}` is missing: add it, and make this a \"file\"");
            return (files.len() * 2 >= paths.len())
                .then(|| Guess { remark: Some(remark), ..Guess::of(Type::Text) });
        }
        let media = |file| {
            modpacker_core::Format::promised_by(&self.folder.entry(file).path)
                .map(modpacker_core::Format::media)
        };
        let media =
            media(files[0]).filter(|first| files.iter().all(|file| media(*file) == Some(*first)));
        Some(Guess { media, folder: from.map(String::from), ..Guess::of(Type::File) })
    }
}

/// `fly|reed`, and not prose that happens to hold a bar.
fn is_list_in_cells(values: &[&Node]) -> bool {
    let is_item = |item: &str| {
        item.len() <= 2 * LONGEST_WORD
            && item.split_whitespace().count() <= 4
            && !item.contains('\n')
    };
    let has_bar = |node: &&Node| matches!(&node.kind, Kind::Cell(text) if text.contains('|') && !text.starts_with('|'));
    values.iter().any(has_bar)
        && values.iter().all(|node| node.text().is_some_and(|text| text.split('|').all(is_item)))
}

/// The binder takes more than a person would expect of a type: `1` as true, or `007` as 7.
fn looks_like(ty: Type, name: &str, values: &[&Node]) -> bool {
    let mut texts = values.iter().filter_map(|node| node.text()).map(str::trim);
    let is_padded = |text: &str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..]);
    let is_whole = |text: &str| !text.contains(['.', ',']);
    match ty {
        Type::Bool => {
            let is_flag =
                words(name).first().is_some_and(|it| ["is", "has", "can"].contains(&it.as_str()));
            texts.all(|text| text.chars().count() > 1 || is_flag && ["0", "1"].contains(&text))
        }
        Type::Int => texts.all(|text| {
            !is_padded(text) && !text.contains(' ') && (is_whole(text) || is_id_like(name))
        }),
        Type::Number => {
            let loses_digits = |text: &str| is_whole(text) && text.len() > 15;
            !is_id_like(name)
                && texts.all(|text| !is_padded(text) && !loses_digits(text) && !text.contains(' '))
        }
        Type::Range => {
            !is_id_like(name) && texts.all(|text| !is_padded(text) && !text.contains("-0"))
        }
        _ => true,
    }
}
