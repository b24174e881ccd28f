//! Writes code for the game file of a mod or of a pack, or its ids and choices for a map editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::packs::open_layer;
use modpacker_analysis::{
    Error, GameOfMod, IoContext, Options, Silent, Vfs, game_file, named_game, stack,
};
use modpacker_core::schema::{Schema, Severity, Table};
use modpacker_core::{Source, has_extension, plural, shown};
use modpacker_format::internal::LayersExt;
use modpacker_format::{Hash, Layer, Layers, Value};
use modpacker_tables::LDTK_NOTICE;
use modpacker_tables::codegen::lists::{List, fits_ldtk, ldtk_enums, lists, tiled_types};
use modpacker_tables::codegen::{self, Constant, Constants};

use crate::checking::open_workspace;
use crate::disk::{DiskVfs, is_in_zip};
use crate::files;
use crate::manifests::open_pack;

pub struct Generated {
    /// The files that the code was made from.
    pub sources: Vec<PathBuf>,
    /// Of values that the file cannot hold, and of the copy of one that may have had edits.
    pub warnings: Vec<String>,
}

/// The first two lines of a generated file.
struct Header {
    /// By this a file is known to be ours.
    notice: &'static str,
    /// What stands before and after the checksum, by which it is known to be unedited.
    around_checksum: (&'static str, &'static str),
    /// Whether the order of its words counts for that.
    is_ordered: bool,
    /// The signs that do not count, since a formatter may add them or take them away.
    loose_signs: &'static str,
}

const CODE: Header = Header {
    notice: "// Written by `modpacker codegen`. Edit the game file instead.",
    around_checksum: ("// Checksum: ", "\n"),
    is_ordered: true,
    loose_signs: ",",
};
const TYPESCRIPT: Header = Header { loose_signs: ",;\"'", ..CODE };
/// JSON has no comments, and Tiled passes over keys that it does not know.
const TILED: Header = Header {
    notice: "[{ \"note\": \"Written by `modpacker codegen` for Tiled. Edit the tables instead.\",",
    around_checksum: ("\"checksum\": \"", "\","),
    is_ordered: true,
    loose_signs: ",",
};
/// `rename` changes an id where it stands in this file.
const LDTK: Header = Header {
    notice: LDTK_NOTICE,
    around_checksum: ("Checksum ", ""),
    is_ordered: false,
    loose_signs: ",",
};

/// Rust in a file of one of these would be of no use.
const OTHER_LANGUAGES: &str = "c cc cjs cpp gd go h hpp hx java js kt lua mjs py swift zig";

/// The extension of `out` says what is written. One that has that already is not touched.
pub fn write_code(from: &Path, options: &Options, out: &Path) -> Result<Generated, Error> {
    let GameOfMod { game, mut sources } = if is_in_zip(from) {
        let game = open_workspace(from, options)?.check(&Silent)?.summary.game.clone();
        GameOfMod { game, sources: vec![from.into()] }
    } else if from.metadata().context("open", from)?.is_dir() {
        named_game(&DiskVfs, &options.games, from, options.game.as_ref())?
    } else {
        let unreadable = |why| Error::Input(format!("cannot read `{}`: {why}", from.display()));
        let game = game_file::of_pack(&mut open_pack(from)?, &options.games).map_err(unreadable)?;
        GameOfMod { game, sources: vec![from.into()] }
    };
    let schema =
        game.as_ref().map(|game| game.schema()).filter(|schema| schema.game_file.is_some());
    let schema = schema.ok_or_else(|| {
        let advice = if from.is_dir() && game.is_none() {
            "`modpacker new --infer` makes one"
        } else {
            "give the folder or the pack of a game of your own"
        };
        Error::Input(format!("`{}` has no game file to write code for: {advice}", from.display()))
    })?;

    let mut records = Records { from, options, schema, sources: &mut sources };
    let has_extension = |extension| has_extension(&out.to_string_lossy(), extension);
    let mut warnings = Vec::new();
    let (header, code) = if has_extension("json") {
        let types = tiled_types(&records.lists()?);
        (TILED, format!("{}\n", types.trim_start_matches(['[', '{', ' ', '\n'])))
    } else if has_extension("txt") {
        let lists = records.lists()?;
        warnings.extend(unfit_for_ldtk(&lists));
        (LDTK, ldtk_enums(&lists))
    } else if has_extension("cs") {
        (CODE, codegen::csharp(schema, &records.constants()?))
    } else if has_extension("ts mts") {
        (TYPESCRIPT, codegen::typescript(schema, &records.constants()?))
    } else if has_extension(OTHER_LANGUAGES) {
        return Err(Error::Usage(format!(
            "`{}` is in a language that `codegen` does not write: it writes .rs, .cs and .ts, \
             and any other language can read the tables as JSON, with `json_folder` under `[shipping]`",
            out.display()
        )));
    } else {
        (CODE, codegen::rust(schema, &records.constants()?))
    };
    let Header { notice, around_checksum: (before, after), .. } = header;
    let text = format!("{notice}\n{before}{}{after}\n{code}", header.checksum(&code));

    if let Some(old) = files::existing(out)? {
        if old == text.as_bytes() {
            return Ok(Generated { sources, warnings });
        }
        warnings.extend(header.make_way(out, &old, &code)?);
    }
    files::replace(out, text.as_bytes())?;
    Ok(Generated { sources, warnings })
}

fn unfit_for_ldtk(lists: &[List]) -> Option<String> {
    let unfit =
        Vec::from_iter(lists.iter().flat_map(|list| &list.values).filter(|it| !fits_ldtk(it)));
    let first = shown(unfit.first()?);
    Some(format!(
        "LDtk takes no blank, `,`, `;` or `:` in a value, so the file lacks {}, such as `{first}`",
        plural(unfit.len(), "value")
    ))
}

/// Reads the tables, for code that lists their ids.
struct Records<'a> {
    from: &'a Path,
    options: &'a Options,
    schema: &'a Schema,
    /// The files of the tables are added to these.
    sources: &'a mut Vec<PathBuf>,
}

impl Records<'_> {
    fn unreadable(&self, error: modpacker_format::Error) -> Error {
        Error::reading(self.from, error)
    }

    fn layers(&mut self) -> Result<Layers, Error> {
        let layers = if self.from.is_dir() || is_in_zip(self.from) {
            layers_of_folder(self.from, self.options, self.sources)?
        } else {
            let vfs: Arc<dyn Vfs> = Arc::new(DiskVfs);
            vec![open_layer(&vfs, self.from).map_err(|error| self.unreadable(error))?]
        };
        stack(layers, self.schema).map_err(|error| self.unreadable(error))
    }

    fn lists(&mut self) -> Result<Vec<List>, Error> {
        let layers = self.layers()?;
        let mut ids = std::collections::BTreeMap::new();
        for table in layers.tables() {
            ids.insert(table, layers.ids(table).map_err(|error| self.unreadable(error))?);
        }

        let lists = lists(self.schema, |table| ids.get(table).cloned().unwrap_or_default());
        if lists.is_empty() {
            let from = self.from.display();
            return Err(Error::Input(format!("`{from}` has no ids and no choices to list")));
        }
        Ok(lists)
    }

    /// A number says nothing in code, so such an id is named after its record's `display`.
    fn constants(&mut self) -> Result<Constants, Error> {
        let asks = |table: &&Table| table.source.as_ref().is_some_and(|it| it.has_constants);
        let (tables, mut all) = (self.schema.tables.values().filter(asks), Constants::default());
        if tables.clone().next().is_none() {
            return Ok(all);
        }

        // A mod's own ids are not in every game that the code loads.
        let game = self.layers()?.packs()[0].clone();
        if game.name().is_empty() {
            return Err(Error::Input(format!(
                "`{}` is a mod, and lacks the ids that get constants: give the game instead",
                self.from.display()
            )));
        }

        let layers = Layers::of(game).map_err(|error| self.unreadable(error))?;
        for table in tables {
            let mut constants = Vec::new();
            let read = layers.each_record(table.name, &mut |id, record: Value| {
                let label = match &table.display {
                    Some(field) if table.numbered => record.get(field).and_then(Value::as_str),
                    _ => None,
                };
                constants.push(Constant { id: id.into(), label: label.unwrap_or(id).into() });
                Ok(())
            });
            read.map_err(|error| self.unreadable(error))?;

            constants.sort_by_key(|constant| constant.id.parse::<i64>().ok());
            all.insert(table.name.into(), constants);
        }
        Ok(all)
    }
}

/// A map may have errors, since the lists are what its designer needs to correct them. A table
/// must not: an editor drops a value that is no longer on its list.
fn layers_of_folder(
    folder: &Path,
    options: &Options,
    sources: &mut Vec<PathBuf>,
) -> Result<Vec<Layer>, Error> {
    let analysis = open_workspace(folder, options)?.analyze(&Silent)?;
    let summary = &analysis.summary;

    let is_in_table = |path| summary.file(path).is_none_or(|file| file.is_source());
    let mut errors = summary.verdict.findings.iter().filter(|it| it.severity == Severity::Error);
    if let Some(error) = errors.find(|it| is_in_table(&it.at.path)) {
        return Err(Error::has_errors(folder, error));
    }

    let read = summary.files.iter().filter(|file| file.read_as.is_some());
    sources.extend(read.map(|file| file.source.clone()));
    Ok([analysis.layers_below(), &[analysis.layer()?]].concat())
}

impl Header {
    /// Makes sure that nothing is lost when `code` replaces `old`, the content of `out`.
    fn make_way(&self, out: &Path, old: &[u8], code: &str) -> Result<Option<String>, Error> {
        let text = Source::decode(old).text;
        let Some(rest) = text.strip_prefix(self.notice) else {
            return Err(files::not_ours(out, "generated code"));
        };

        let stated = rest.trim_start().strip_prefix(self.around_checksum.0);
        let stated = stated.and_then(|it| it.split_once('\n'));
        let of_old = self.checksum(stated.map_or(rest, |(_, old_code)| old_code));
        match stated {
            _ if of_old == self.checksum(code) => Ok(None),
            Some((stated, _)) if stated.trim_start().starts_with(&of_old) => Ok(None),
            Some(_) if self.is_ordered => Err(Error::Usage(format!(
                "`{}` was edited, and is not replaced: move your edits to another file, and delete it",
                out.display()
            ))),
            _ => {
                let copy = out.with_extension(format!("{:.8}.bak", Hash::of(old)));
                files::replace(&copy, old)?;
                let why = if stated.is_some() {
                    "was edited"
                } else {
                    "had no checksum to show whether it was edited"
                };
                Ok(Some(format!(
                    "`{}` {why}, so a copy is kept as `{}`",
                    out.display(),
                    copy.display()
                )))
            }
        }
    }

    /// What git or a formatter changes does not count: line ends, indents, and some signs.
    fn checksum(&self, code: &str) -> String {
        let mut words =
            Vec::from_iter(code.split(|c: char| c.is_whitespace() || self.loose_signs.contains(c)));
        if !self.is_ordered {
            words.sort_unstable();
        }
        format!("{:.16}", Hash::of(words.concat().as_bytes()))
    }
}
