//! A monster's printed card: its style and its picture.

use std::collections::{BTreeSet, HashMap};

use modpacker_core::rules::WRONG_CASE;
use modpacker_core::schema::Media;
use modpacker_core::{FileId, FileUse, Folder, Format, Record, Suggester, fold, shown};
use modpacker_format::{Fields, Value};

use super::words::{AttributeWords, normal};
use crate::aliases::Context;
use crate::heroquest::rules::{CARD_IMAGE, CARD_IMAGE_SHAPE, CARD_STYLE};

pub(super) fn style(words: &mut AttributeWords) -> Value {
    let attribute = words.attribute;
    let forms = &words.context.schema.vocabularies["keywords"].forms;
    let (mut frame, mut styles, mut understood) = (None, BTreeSet::new(), true);
    let mut fault = None;
    if attribute.value.contains(',') {
        fault = Some("has a comma where a `;` belongs");
    }

    for (position, item) in attribute.items(&[';', ',']).enumerate() {
        if let Some(given) = words.keyword("frame", item) {
            if *frame.get_or_insert(given) != given {
                fault = Some("asks for both `EU` and `US`");
            } else if position > 0 {
                fault = Some("must start with its `EU` or `US`");
            }
        } else if let Some(style) = words.keyword("style", item) {
            // Each level of symbols brings the one below it.
            styles.extend(std::iter::successors(Some(style), |it| forms[*it].means.as_deref()));
        } else {
            let choices = words.spellings(if position == 0 { "frame" } else { "style" });
            words.findings.push(words.unknown(item, &choices));
            understood = false;
        }
    }
    if styles.contains("us_headline") && styles.contains("eu_headline") {
        fault = Some("asks for both `us_headline` and `eu_headline`");
    } else if frame.is_none() && understood {
        fault = Some("must start with `EU` or `US`");
    }
    if let Some(fault) = fault {
        let finding = CARD_STYLE.at(attribute.span, format!("this card style {fault}"));
        let help = "give one frame, then the styles, as in `EU;rules;die_symbols`";
        words.findings.push(finding.help(help));
    }

    let mut style = Fields::new().with("styles", Value::from_iter(styles));
    if let Some(frame) = frame {
        style.insert("frame", frame.to_uppercase());
    }
    style.into()
}

/// The pictures that `image` may name, by file name and by path, each with and without extension.
pub(in crate::heroquest) struct Gallery<'a> {
    exact: HashMap<&'a str, FileId>,
    folded: HashMap<String, (&'a str, FileId)>,
    in_base: BTreeSet<String>,
    suggester: std::sync::OnceLock<Suggester<'a>>,
}

/// Every name of every picture. Those among the map's icons come last: they make poor portraits.
fn names<'a>(folder: &'a Folder) -> Vec<(&'a str, FileId)> {
    let is_picture = |path: &str| {
        Format::promised_by(path).is_some_and(|it| it.is_common_picture() || it == Format::WebP)
    };
    let mut pictures: Vec<_> =
        folder.files().filter(|(_, entry)| is_picture(&entry.path)).collect();
    pictures.sort_by_cached_key(|(_, entry)| fold(&entry.path).contains("icons/"));
    let stem = |name: &'a str| name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let names = pictures.into_iter().flat_map(|(file, entry)| {
        let (name, path) = (entry.name(), entry.path.as_str());
        [stem(name), name, stem(path), path].map(|name| (name, file))
    });
    names.collect()
}

impl<'a> Gallery<'a> {
    pub(in crate::heroquest) fn new(context: &Context<'a>) -> Self {
        let own = names(context.folder);
        Self {
            exact: own.iter().rev().copied().collect(),
            folded: own.iter().rev().map(|named| (fold(named.0), *named)).collect(),
            in_base: context.base.into_iter().flat_map(names).map(|(name, _)| fold(name)).collect(),
            suggester: std::sync::OnceLock::new(),
        }
    }

    /// Gives the name as the record holds it, and puts the file into `monster`.
    pub(super) fn find(&self, monster: &mut Record, words: &mut AttributeWords) -> Value {
        let (name, at) = (words.attribute.value.trim().replace('\\', "/"), words.attribute.span);
        let file = self.exact.get(name.as_str()).copied().or_else(|| {
            let &(real, file) = self.folded.get(&fold(&name))?;
            let message =
                format!("`{}` differs from the picture `{real}` in letter case", shown(&name));
            let mut finding = WRONG_CASE.at(at, message);
            finding.meant = Some(real.into());
            words
                .findings
                .push(finding.help(format!("not every system ignores that: write `{real}`")));
            Some(file)
        });
        if let Some(file) = file {
            let entry = words.context.folder.entry(file);
            monster.fields.insert("image_file", entry.path.as_str());
            monster.files.push(FileUse::at(file, at, Some(Media::Picture)));
            let skew = |&(width, height): &(u32, u32)| {
                (f64::from(width) * 0.75 / f64::from(height) - 1.0).abs() > 0.05
            };
            if let Some((width, height)) = entry.content.size().filter(skew) {
                let message = format!(
                    "`{}` is {width} by {height}, and a card's picture is 4 by 3",
                    entry.path
                );
                words.findings.push(CARD_IMAGE_SHAPE.at(at, message));
            }
        } else if !self.in_base.contains(&fold(&name)) {
            let meant = self
                .suggester
                .get_or_init(|| Suggester::new(self.exact.keys().copied()))
                .nearest(&name);
            let finding =
                CARD_IMAGE.at(at, format!("the mod has no picture named `{}`", shown(&name)));
            words.findings.push(
                finding.suggest(meant).help("without it, the card asks its user for a picture"),
            );
            // The picture that was probably meant is not also unused.
            if let Some(meant) = meant {
                monster.files.push(FileUse::at(self.exact[meant], at, None));
            }
        }
        normal(&name).into()
    }
}
