//! The types of words and numbers.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::schema::{FieldSpec, Severity, TypeName, Types};
use modpacker_core::tree::{Kind, Node};

use super::spelling::{are_codes, is_rounded, keeps};
use super::{Guess, GuessedType, Guesser, Words, data};
use crate::bind::{Binder, Numbers, Path, Slot, is_enum_path, tidy};
use crate::counts::counts;
use crate::infer::files::Paths;
use crate::infer::ids::spelling;
use crate::infer::prose::looks_like_prose;
use crate::parse::Format;

/// A longer text is no id and no choice.
pub(super) const LONGEST_WORD: usize = 120;

/// Whether it could be an id or a choice, and stay as it is.
pub(crate) fn is_word(node: &Node) -> bool {
    let is_tidy = |text: &str| {
        text.len() <= LONGEST_WORD && !text.contains(char::is_control) && tidy(text) == text
    };
    is_enum_path(node) || !matches!(node.kind, Kind::Date(_)) && node.text().is_some_and(is_tidy)
}

/// Only text, which is the last resort for a cell, may give a warning.
pub(crate) fn binds(ty: TypeName, values: &[&Node], format: Format) -> bool {
    let field = FieldSpec { ty, strict: true, ..FieldSpec::default() }.into_field();
    let mut binder = Binder::new(None, Types::none());
    binder.expect(format);
    binder.numbers = Numbers::new(format.separator());
    let is_tolerated =
        |severity| format.is_grid() && ty == TypeName::Text && severity != Severity::Error;

    for node in values {
        binder.field(Slot { name: Path::Field(""), field: &field }, node);
        if !binder.findings.is_empty()
            && std::mem::take(&mut binder.findings).iter().any(|it| !is_tolerated(it.severity))
        {
            return false;
        }
    }
    binder.end_file();
    binder.findings.is_empty()
}

fn first_that_fits(
    types: &[TypeName],
    name: &str,
    values: &[&Node],
    format: Format,
) -> Option<TypeName> {
    let keeps_values = |ty| keeps(ty, name, values, format.separator());
    types.iter().copied().find(|ty| keeps_values(*ty) && binds(*ty, values, format))
}

/// `None` if `values` cannot be ids.
pub(crate) fn id_type(name: &str, values: &[&Node], format: Format) -> Option<TypeName> {
    use TypeName::{Int, Number, Text};
    let is_quoted = values.iter().any(|node| node.as_str().is_some()) && !format.is_grid();
    let types: &[_] = if is_quoted { &[Text] } else { &[Int, Number, Text] };
    first_that_fits(types, name, values, format)
        .filter(|ty| *ty == Int || *ty == Text && values.iter().all(|it| is_word(it)))
}

impl Guesser<'_, '_> {
    pub(super) fn words(&self, values: &[&Node], is_number: bool) -> GuessedType {
        let counts = counts(values.iter().map(|node| spelling(node, is_number)));

        let counts =
            BTreeMap::from_iter(counts.into_iter().map(|(word, count)| (word.into_owned(), count)));
        let is_enum = self.format == Format::Ron
            && !is_number
            && values.iter().all(|it| it.as_str().is_none());
        let is_in_grid = self.format.is_grid();
        GuessedType::Words(Words { counts, is_number, is_enum, is_key: false, is_in_grid }.into())
    }

    pub(super) fn id(&self, name: &str, values: &[&Node]) -> Guess {
        self.words(values, id_type(name, values, self.format) == Some(TypeName::Int)).into()
    }

    /// For values that do not show their type.
    pub(super) fn untyped(&self, name: &str, values: &[&Node]) -> Guess {
        use TypeName::{Bool, Int, Number, Range, Text};
        let types: &[_] = match self.format {
            _ if values.is_empty() => &[Text],
            Format::Yaml => &[Text],
            _ => &[Bool, Int, Number, Range, Text],
        };

        let has_comma = |node: &&Node| matches!(&node.kind, Kind::Cell(text) if text.contains(','));
        match first_that_fits(types, name, values, self.format) {
            Some(Text) if values.iter().any(|node| is_rounded(node)) => self.mixed(values),
            Some(Text) => self.text(values),
            Some(Int) => self.words(values, true).into(),
            Some(Number) if values.iter().any(has_comma) => Guess {
                remark: Some("its commas are read as decimal commas".into()),
                ..GuessedType::Plain(Number).into()
            },
            Some(ty) => GuessedType::Plain(ty).into(),
            None => data(values),
        }
    }

    /// For a workbook's numbers among words, where a text would have only the digits that show.
    fn mixed(&self, values: &[&Node]) -> Guess {
        use TypeName::{Number, Text};
        let would_change = |node: &&Node| {
            !matches!(node.stored(), Kind::Number(_)) && binds(Number, &[node], self.format)
        };
        if values.iter().any(would_change) {
            return data(values);
        }
        GuessedType::Either([Number, Text].map(|ty| GuessedType::Plain(ty).into()).into()).into()
    }

    pub(super) fn number(&self, name: &str, values: &[&Node]) -> Guess {
        if self.format == Format::Yaml && are_codes(name, values) {
            return self.text(values);
        }

        let is_whole =
            |node: &&Node| node.stored().text().is_some_and(|text| text.parse::<i64>().is_ok());
        let is_exact = |node: &&Node| {
            is_whole(node) || node.stored().text().is_some_and(|it| it.contains(['.', 'e', 'E']))
        };

        if values.iter().all(is_whole) {
            self.words(values, true).into()
        } else if values.iter().all(is_exact) && binds(TypeName::Number, values, self.format) {
            GuessedType::Plain(TypeName::Number).into()
        } else {
            data(values)
        }
    }

    /// A text may be a path, an amount, or a word.
    pub(super) fn text(&self, values: &[&Node]) -> Guess {
        let texts: BTreeSet<_> = values.iter().filter_map(|node| node.text()).collect();
        if texts.iter().all(|text| text.trim() == *text) {
            match self.known.files.paths(&texts) {
                Some(Paths::Found { folder, media }) => {
                    return GuessedType::File { media, folder }.into();
                }
                Some(Paths::AllBut(lost)) => {
                    let remark = format!(
                        "paths, but `{lost}` is missing, damaged or left out: correct that, and make this a \"file\""
                    );
                    return Guess {
                        remark: Some(remark),
                        ..GuessedType::Plain(TypeName::Text).into()
                    };
                }
                None => {}
            }
        }

        if !self.format.is_grid()
            && let Some(pattern) = amounts(&texts)
        {
            return GuessedType::Pattern(pattern).into();
        }

        let are_words = values.iter().all(|node| is_word(node));
        let ty =
            if are_words { self.words(values, false) } else { GuessedType::Plain(TypeName::Text) };
        Guess { is_prose: looks_like_prose(values), ..ty.into() }
    }
}

/// The pattern of `texts`, if they are numbers with units: `750 g`, `1 h 30 m`.
fn amounts(texts: &BTreeSet<&str>) -> Option<String> {
    const MOST_UNITS: usize = 16;
    let (mut units, mut has_several, mut has_blank) = (BTreeSet::new(), false, false);
    for text in texts {
        let mut rest = *text;
        loop {
            let unsigned = rest.strip_prefix('-').unwrap_or(rest);
            let after = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let unit = after.trim_start_matches(' ');
            let length = unit.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(unit.len());
            if after.len() == unsigned.len() || length == 0 {
                return None;
            }

            has_blank |= unit.len() < after.len();
            units.insert(&unit[..length]);
            rest = unit[length..].trim_start_matches(' ');
            if rest.is_empty() {
                break;
            }
            has_several = true;
        }
    }

    let one = format!(r"-?[\d.]+ *({})", Vec::from_iter(units.iter().copied()).join("|"));
    let is_likely =
        has_blank && units.len() <= MOST_UNITS && !texts.iter().any(|text| text.ends_with(' '));
    if !is_likely {
        return None;
    }
    Some(if has_several { format!("({one} *)+") } else { one })
}
