//! Where the bytes of a release are. All sizes are before compression.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use modpacker_core::{Content, Source, plural, size};
use serde::Serialize;

use crate::rules::OVER_BUDGET;
use crate::{Finding, Place, Shipped, Summary};

/// Of the largest files.
const LISTED: usize = 10;

/// Each list has its largest first.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Space {
    /// Those at the top. The files outside any are under `.`.
    pub folders: Vec<Share>,
    pub kinds: Vec<Share>,
    pub largest: Vec<FileSize>,
    pub equal: Vec<EqualFiles>,
    /// The files that ship though no record and no map names them.
    pub unused: Vec<FileSize>,
    /// Those that `only_used` has left out.
    pub left_out: Vec<FileSize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Share {
    pub name: String,
    pub files: usize,
    pub size: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct FileSize {
    pub path: String,
    pub size: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct EqualFiles {
    pub paths: Vec<String>,
    /// Of one of them.
    pub size: u64,
}

impl Share {
    pub fn label(&self) -> &str {
        if self.name == "." { "no folder" } else { &self.name }
    }
}

impl FileSize {
    /// "3 files (1.2 MB)".
    pub fn total(files: &[Self]) -> String {
        format!("{} ({})", plural(files.len(), "file"), size(files.iter().map(|it| it.size).sum()))
    }
}

impl fmt::Display for EqualFiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.paths[..] {
            [first, second, rest @ ..] if rest.len() > 1 => {
                write!(f, "{first} = {second} = {} more", rest.len())
            }
            all => f.write_str(&all.join(" = ")),
        }
    }
}

impl EqualFiles {
    /// What all but one of them take.
    pub fn surplus(&self) -> u64 {
        self.size * (self.paths.len() as u64 - 1)
    }
}

impl Space {
    pub fn of(summary: &Summary) -> Self {
        let shipped = summary.shipped();
        let mut largest = Vec::from_iter(shipped);
        largest.sort_by_key(|file| Reverse(file.facts.size));

        let is_left_out = |file: &&Shipped| file.is_unused && file.kept_back.is_some();
        Self {
            folders: shares(shipped, |file| file.path.split_once('/').map_or(".", |it| it.0)),
            kinds: shares(shipped, kind),
            largest: sizes(largest.into_iter().take(LISTED)),
            equal: equal(shipped),
            unused: sizes(shipped.iter().filter(|file| file.is_unused)),
            left_out: sizes(summary.files.iter().filter(is_left_out)),
        }
    }
}

fn kind(file: &Shipped) -> &str {
    match &file.facts.content {
        _ if file.is_map() => "maps",
        _ if file.read_as.is_some() || file.is_export => "data",
        Content::Text => "other text",
        content => content.format().map_or("other", |format| format.name()),
    }
}

fn shares(files: &[Shipped], name: fn(&Shipped) -> &str) -> Vec<Share> {
    let mut by_name = BTreeMap::<_, (usize, u64)>::new();
    for file in files {
        let (count, size) = by_name.entry(name(file)).or_default();
        *count += 1;
        *size += file.facts.size;
    }

    let share = |(name, (files, size)): (&str, _)| Share { name: name.into(), files, size };
    let mut shares = Vec::from_iter(by_name.into_iter().map(share));
    shares.sort_by_key(|share| Reverse(share.size));
    shares
}

fn sizes<'a>(files: impl Iterator<Item = &'a Shipped>) -> Vec<FileSize> {
    let mut sizes =
        Vec::from_iter(files.map(|it| FileSize { path: it.path.to_string(), size: it.facts.size }));
    sizes.sort_by_key(|file| Reverse(file.size));
    sizes
}

fn equal(files: &[Shipped]) -> Vec<EqualFiles> {
    let mut by_hash = Vec::from_iter(files.iter().filter(|file| file.facts.size > 0));
    by_hash.sort_by_key(|file| file.facts.hash);

    let mut groups = Vec::new();
    for same in by_hash.chunk_by(|a, b| a.facts.hash == b.facts.hash).filter(|it| it.len() > 1) {
        let paths = same.iter().map(|file| file.path.to_string()).collect();
        groups.push(EqualFiles { paths, size: same[0].facts.size });
    }
    groups.sort_by(|a, b| b.surplus().cmp(&a.surplus()).then_with(|| a.paths.cmp(&b.paths)));
    groups
}

/// The budget is that of the game itself, and not of its mods.
pub(crate) fn over_budget(summary: &Summary) -> Option<Finding> {
    let game_file = summary.schema()?.game_file.as_ref()?;
    let ((budget, range), (_, path)) =
        game_file.shipping.budget.clone().zip(summary.game_file.as_ref())?;
    let total = summary.size();
    if total <= budget || summary.needs().changes {
        return None;
    }

    let at = Place::within(path, &Source::decode(game_file.text.as_bytes()), range);
    let message = format!(
        "the files that ship take {}, which is {} over the budget of {}",
        size(total),
        size(total - budget),
        size(budget)
    );
    let largest = Space::of(summary).largest.into_iter().take(3);
    let largest =
        Vec::from_iter(largest.map(|file| format!("`{}` ({})", file.path, size(file.size))));
    let finding = OVER_BUDGET.at(at, message).help(format!("the largest: {}", largest.join(", ")));
    Some(finding.option_help("`modpacker report` shows where the bytes are"))
}
