//! Makes samples of a folder's files, and says why of those that give none.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::Schema;
use modpacker_core::tree::{self, Node};
use modpacker_core::{Entry, FileId, Folder, shown};
use rayon::prelude::*;

use super::sample::Sample;
use super::{Rejected, documents, formats, grids, kinds};
use crate::parse::{self, Format, ParseError, Parsed, Sheet};

/// Files of a programmer's tools, which stand beside a game's data.
const NOT_DATA: &str = "cargo.toml rustfmt.toml clippy.toml rust-toolchain.toml pyproject.toml package.json package-lock.json \
    tsconfig.json pom.xml androidmanifest.xml docker-compose.yml mkdocs.yml pubspec.yaml pnpm-lock.yaml";

const FOR_TOOLS: &str = "it belongs to a programmer's tools";

/// Where the values start that no type but `data` took.
pub(super) type Suspects = HashSet<(FileId, usize)>;

enum Sampled<'a> {
    Grid(Box<Sample<'a>>),
    Tree(&'a Entry, Format, Node<'a>),
    /// An empty list, which any table can take.
    Nothing(&'a Entry),
    Not(String),
}

pub(super) struct Samples<'a> {
    pub samples: Vec<Sample<'a>>,
    /// The files that hold an empty list.
    pub empty: HashSet<FileId>,
    pub suspects: Suspects,
    /// A sentence for each file, sheet and column that is not read.
    pub not_read: Vec<String>,
}

pub(super) fn read<'a>(
    folder: &'a Folder,
    existing: Option<&Schema>,
    rejected: &'a [Rejected],
) -> Samples<'a> {
    let files = formats::table_files(folder, existing);
    let (mut sampler, mut suspects) =
        (Sampler { folder, rejected: HashMap::default() }, Suspects::default());
    for Rejected { path, sheet, offset, why } in rejected {
        let file =
            files.binary_search_by(|(entry, _)| (*entry.path).cmp(path)).ok().map(|at| files[at]);
        let tree = file.filter(|(_, format)| !format.is_grid());
        if tree.is_none_or(|(entry, _)| !suspects.insert((entry.id, *offset))) {
            sampler.rejected.insert((path, sheet.as_deref()), why);
        }
    }

    let results: Vec<_> =
        files.par_iter().map(|(entry, format)| sampler.file(entry, *format)).collect();
    let (mut samples, mut trees, mut not_read) = (Vec::new(), Vec::new(), Vec::new());
    let mut empty = HashSet::default();
    for result in results.into_iter().flatten() {
        match result {
            Sampled::Grid(sample) => samples.push(*sample),
            Sampled::Tree(entry, format, root) => trees.push((entry, format, root)),
            Sampled::Nothing(entry) => _ = empty.insert(entry.id),
            Sampled::Not(sentence) => not_read.push(sentence),
        }
    }

    for batch in kinds::split(documents::batches(trees)) {
        let entry = batch.sample.entry;
        match batch.into_sample().checked() {
            Ok(sample) => samples.push(sample),
            Err(why) => not_read.push(sentence(entry, &why)),
        }
    }

    samples.sort_by_key(|sample| sample.entry.id);
    samples.iter_mut().for_each(|sample| not_read.append(&mut sample.not_read));
    Samples { samples, empty, suspects, not_read }
}

fn sentence(entry: &Entry, why: &str) -> String {
    format!("`{}` is not read as a table: {why}", entry.path)
}

fn is_json_schema(root: &Node) -> bool {
    root.get("$schema").and_then(Node::text).is_some_and(|it| it.contains("json-schema.org"))
}

/// The object types and the custom types that Tiled exports. `codegen` writes the latter too.
fn is_types_of_tiled(root: &Node, format: Format) -> bool {
    if format == Format::Xml {
        return matches!(root.members(), Some([only]) if only.name == "objecttype");
    }

    let is_type = |node: &Node| {
        let has = |keys: &[&str]| keys.iter().all(|key| node.get(key).is_some());
        let is_object_type = has(&["name", "color", "properties"])
            && node.members().is_some_and(|members| members.len() == 3);
        is_object_type || has(&["storageType", "valuesAsFlags"]) || has(&["useAs", "members"])
    };
    format == Format::Json && root.items().is_some_and(|items| items.iter().all(is_type))
}

struct Sampler<'a> {
    folder: &'a Folder<'a>,
    /// Why, by path and sheet.
    rejected: HashMap<(&'a str, Option<&'a str>), &'a str>,
}

impl<'a> Sampler<'a> {
    fn file(&self, entry: &'a Entry, format: Format) -> Vec<Sampled<'a>> {
        let not_read = |why: &str| Sampled::Not(sentence(entry, why));
        let name = entry.name().to_lowercase();
        if entry.path.eq_ignore_ascii_case("game.toml") {
            return Vec::new();
        }
        if NOT_DATA.split_whitespace().any(|it| it == name) {
            return vec![not_read(FOR_TOOLS)];
        }
        if let Some(why) = self.rejected.get(&(entry.path.as_str(), None)) {
            return vec![not_read(why)];
        }

        let visible =
            |sheets: &[Sheet]| (0..sheets.len()).filter(|at| !sheets[*at].is_hidden).collect();
        vec![match parse::parse(entry, format, self.folder, tree::json, visible) {
            Ok(Parsed::Csv(text, usual)) => {
                let sample = grids::of_csv(entry, text, usual).and_then(Sample::checked);
                sample.map(Box::new).map_or_else(|why| not_read(&why), Sampled::Grid)
            }
            Ok(Parsed::Document(root)) if root.items().is_some_and(<[_]>::is_empty) => {
                Sampled::Nothing(entry)
            }
            Ok(Parsed::Document(root)) if is_json_schema(&root) => not_read(FOR_TOOLS),
            Ok(Parsed::Document(root)) if is_types_of_tiled(&root, format) => {
                not_read("it holds Tiled's own types")
            }
            Ok(Parsed::Document(root)) => Sampled::Tree(entry, format, root),
            Ok(Parsed::Workbook(sheets)) if sheets.iter().any(|sheet| !sheet.rows.is_empty()) => {
                return self.workbook(entry, sheets);
            }
            Ok(Parsed::Workbook(_)) => not_read("it is empty"),
            Err(ParseError::Fault(finding)) => match self.folder.line(finding.at) {
                Some(line) => not_read(&format!("{}, in line {line}", finding.message)),
                None => not_read(&finding.message),
            },
            Err(ParseError::Unavailable) => not_read("it is past a limit"),
        }]
    }

    fn workbook(&self, entry: &'a Entry, mut sheets: Vec<Sheet>) -> Vec<Sampled<'a>> {
        let is_alone = sheets.len() == 1;
        sheets.retain(|sheet| !sheet.rows.is_empty());
        let is_only_table = sheets.iter().filter(|sheet| !sheet.is_hidden).count() == 1;

        let sample = |sheet: Sheet| {
            let what = format!("the sheet `{}` of `{}`", shown(&sheet.name), entry.path);
            // What is hidden may be meant for nobody else.
            if sheet.is_hidden {
                return Sampled::Not(format!("{what} is hidden, and is not read as a table"));
            }

            let sample =
                match self.rejected.get(&(entry.path.as_str(), Some(sheet.name.as_str()))) {
                    Some(why) => Err(why.to_string()),
                    None => grids::of_sheet(entry, sheet, is_alone, is_only_table)
                        .and_then(Sample::checked),
                };
            let not_read = |why| Sampled::Not(format!("{what} is not read as a table: {why}"));
            sample.map(Box::new).map_or_else(not_read, Sampled::Grid)
        };
        sheets.into_iter().map(sample).collect()
    }
}
