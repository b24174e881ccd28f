//! The type of a field, from its values. A type is chosen only if it keeps each value as it is
//! written, and the binder takes all of them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use modpacker_core::Key;
use modpacker_core::schema::{ByName, FieldSpec, Media, Severity, TypeName};
use modpacker_core::tree::{Kind, Node};

use super::files::{Files, Paths};
use super::spelling::keeps;
use crate::bind::{Binder, Numbers, int, json_in_cell, split, tidy};
use crate::names::says_to_skip;

/// A longer text is no id and no choice.
const LONGEST_WORD: usize = 80;

#[derive(Default)]
pub(super) struct Guess {
    pub ty: TypeName,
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
    fn of(ty: TypeName) -> Self {
        Self { ty, ..Self::default() }
    }

    /// A value as an id has it.
    pub(super) fn spelling<'n>(&self, node: &'n Node) -> Cow<'n, str> {
        if self.ty == TypeName::Int
            && let Some(number) = node.stored().text().and_then(int)
        {
            return number.to_string().into();
        }
        node.text().unwrap_or_default().into()
    }

    pub(super) fn settle_as_id(&mut self, is_alone: bool) {
        self.required = false;
        if is_alone && self.ty == TypeName::Choice {
            (self.ty, self.values) = (TypeName::Text, Vec::new());
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Guesser<'a> {
    pub files: &'a Files<'a>,
    pub separator: Option<u8>,
    pub is_grid: bool,
}

impl Guesser<'_> {
    /// `values` are those that are there, of so many `rows`.
    pub(super) fn field(&self, name: &str, values: &[&Node], rows: usize) -> Guess {
        /// With fewer rows, that all have a value says little.
        const ENOUGH: usize = 3;
        let parsed = values.iter().map(|node| json_in_cell(node)?.into_result().ok());
        if let Some(parsed) = parsed.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
            return Self { is_grid: false, ..*self }.field(name, &Vec::from_iter(&parsed), rows);
        }

        let is_list = |node: &&Node| node.items().is_some();
        if !values.is_empty() && values.iter().all(is_list) {
            let items = values.iter().flat_map(|node| node.one_or_many());
            return self.list(name, &Vec::from_iter(items));
        }
        if self.is_grid && is_list_in_cells(values) {
            let items: Vec<_> = values.iter().flat_map(|node| split(node)).collect();
            // A comma in an item is no part of a number.
            return Self { separator: Some(b','), ..*self }.list(name, &Vec::from_iter(&items));
        }

        let guess = self.one(name, values);
        let filled = values.iter().filter(|node| node.text() != Some("")).count();
        Guess { required: filled == rows && rows >= ENOUGH && guess.ty != TypeName::Data, ..guess }
    }

    fn list(&self, name: &str, items: &[&Node]) -> Guess {
        let item = self.one(name, items);
        if item.ty == TypeName::Data { item } else { Guess { list: true, ..item } }
    }

    fn one(&self, name: &str, values: &[&Node]) -> Guess {
        use TypeName::{Bool, Data, Int, Number, Range, Text};
        if values.is_empty() {
            return Guess { distinct: Some(BTreeSet::new()), ..Guess::of(Text) };
        }
        if values.iter().all(|node| node.members().is_some()) {
            return self.group(values);
        }
        if values.iter().any(|node| node.text().is_none()) {
            return Guess::of(Data);
        }

        let all = |is_it: fn(&Kind) -> bool| values.iter().all(|node| is_it(&node.kind));
        let types: &[_] = if self.is_grid {
            &[Bool, Int, Number, Range, Text]
        } else if all(|kind| matches!(kind, Kind::Text(_) | Kind::Date(_))) {
            &[Text]
        } else if all(|kind| matches!(kind, Kind::Bool(_))) {
            &[Bool]
        } else {
            &[Int, Number, Text]
        };
        let fits = |ty: &&_| keeps(**ty, name, values, self.separator) && self.binds(**ty, values);
        let mut guess = Guess::of(types.iter().find(fits).copied().unwrap_or(Data));

        let has_comma = |node: &&Node| matches!(&node.kind, Kind::Cell(text) if text.contains(','));
        if guess.ty == Number && values.iter().any(has_comma) {
            guess.remark = Some("its commas are read as decimal commas".into());
        }
        if guess.ty == Int || guess.ty == Text && values.iter().all(|node| is_word(node)) {
            let spellings = BTreeSet::from_iter(values.iter().map(|node| guess.spelling(node)));
            guess.distinct = Some(spellings.into_iter().map(String::from).collect());
        }
        if guess.ty == Text { self.text(name, values, guess) } else { guess }
    }

    /// Only text, which is the last resort for a cell, may give a warning.
    fn binds(&self, ty: TypeName, values: &[&Node]) -> bool {
        let field = FieldSpec { ty, strict: true, ..FieldSpec::default() }.into_field();
        let mut binder = Binder::new(None);
        (binder.has_types, binder.numbers) = (!self.is_grid, Numbers::new(self.separator));
        let is_tolerated =
            |severity| self.is_grid && ty == TypeName::Text && severity != Severity::Error;

        for node in values {
            binder.field(Key { name: "", field: &field }, node);
            if std::mem::take(&mut binder.findings).iter().any(|it| !is_tolerated(it.severity)) {
                return false;
            }
        }
        binder.end_file();
        binder.findings.is_empty()
    }

    fn group(&self, maps: &[&Node]) -> Guess {
        const MOST_FIELDS: usize = 64;
        let members = || maps.iter().filter_map(|map| map.members()).flatten();
        let ends: Vec<_> = members().map(|member| &member.value).collect();
        if self.binds(TypeName::Range, maps) && self.one("", &ends).ty == TypeName::Int {
            return Guess::of(TypeName::Range);
        }

        let mut parts = ByName::<Vec<&Node>>::default();
        for member in members().filter(|member| !says_to_skip(&member.name)) {
            let values = parts.entry(member.name.to_string()).or_default();
            if !member.value.is_empty() {
                values.push(&member.value);
            }
        }

        let given: usize = parts.values().map(Vec::len).sum();
        let is_name = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && name.len() <= LONGEST_WORD
                && !name.contains(char::is_control)
        };
        let is_steady = given * 2 > parts.len() * maps.len()
            && parts.len() <= MOST_FIELDS
            && parts.keys().all(is_name)
            && !members().any(|member| member.name.starts_with('#'));
        if !is_steady && !self.is_grid {
            return Guess::of(TypeName::Data);
        }

        let fields =
            parts.iter().map(|(name, values)| (name.clone(), self.field(name, values, maps.len())));
        Guess { fields: fields.collect(), ..Guess::of(TypeName::Group) }
    }

    /// A text may be a path, or one of a few words.
    fn text(&self, name: &str, values: &[&Node], guess: Guess) -> Guess {
        const MOST_CHOICES: usize = 8;
        let texts: BTreeSet<_> = values.iter().filter_map(|node| node.text()).collect();
        if texts.iter().all(|text| text.trim() == *text) {
            match self.files.paths(&texts) {
                Some(Paths::Found { folder, media }) => {
                    return Guess { media, folder, ..Guess::of(TypeName::File) };
                }
                Some(Paths::AllBut(lost)) => {
                    let remark = format!(
                        "paths, but `{lost}` is missing or damaged: add it, and make this a \"file\""
                    );
                    return Guess { remark: Some(remark), ..Guess::of(TypeName::Text) };
                }
                None => {}
            }
        }

        let is_plain = |word: &&str| {
            (1..=24).contains(&word.len())
                && word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        let is_choice = (2..=MOST_CHOICES).contains(&texts.len())
            && values.len() >= 3 * texts.len()
            && guess.distinct.is_some()
            && texts.iter().all(is_plain)
            && BTreeSet::from_iter(texts.iter().map(|it| it.to_lowercase())).len() == texts.len()
            && !name.to_lowercase().contains("name");
        if !is_choice {
            return guess;
        }
        Guess {
            ty: TypeName::Choice,
            values: texts.into_iter().map(String::from).collect(),
            ..guess
        }
    }
}

/// Whether it could be an id or a choice, and stay as it is.
fn is_word(node: &Node) -> bool {
    let is_tidy = |text: &str| {
        text.len() <= LONGEST_WORD && !text.contains(char::is_control) && tidy(text) == text
    };
    !matches!(node.kind, Kind::Date(_)) && node.text().is_some_and(is_tidy)
}

/// `fly|reed`, and neither prose nor a picture that happens to hold a bar.
fn is_list_in_cells(values: &[&Node]) -> bool {
    let is_item = |item: &str| {
        item.len() <= 2 * LONGEST_WORD
            && (1..=4).contains(&item.split_whitespace().count())
            && !item.contains('\n')
    };
    let has_items = |text: &str| text.trim() == text && text.split('|').all(is_item);
    let is_list = |node: &&Node| json_in_cell(node).is_none() && node.text().is_some_and(has_items);
    values.iter().any(|node| node.text().is_some_and(|text| text.contains('|')))
        && values.iter().all(is_list)
}
