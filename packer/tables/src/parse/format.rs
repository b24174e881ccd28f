//! Which format a table's file has. Its extension tells, or else the game file does.

use modpacker_core::schema::{GameFile, Table, TableSource};
use modpacker_core::{Piece, is_for_people, tree};

use super::is_map_file;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    /// With its usual separator.
    Csv(u8),
    Xlsx,
    Ods,
    Json,
    Toml,
    Yaml,
    Ron,
    Xml,
}

/// What `format` may say.
pub(crate) const TEXT_FORMATS: [&str; 7] = ["csv", "tsv", "json", "toml", "yaml", "ron", "xml"];

impl Format {
    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "csv" => Self::Csv(b','),
            "tsv" => Self::Csv(b'\t'),
            "xlsx" | "xlsm" => Self::Xlsx,
            "ods" => Self::Ods,
            "json" | "jsonc" => Self::Json,
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            "ron" => Self::Ron,
            "xml" => Self::Xml,
            _ => return None,
        })
    }

    /// What `format` calls it.
    pub(crate) fn word(self) -> &'static str {
        let is_it = |word: &&str| Self::of_extension(word) == Some(self);
        TEXT_FORMATS.into_iter().find(is_it).unwrap_or("csv")
    }

    pub(crate) fn of(path: &str) -> Option<Self> {
        Self::of_extension(path.rsplit_once('.')?.1)
    }

    /// The same for a file that `tables` are read from.
    pub(crate) fn for_tables(path: &str, tables: &[&Table]) -> Option<Self> {
        let stated = || tables.iter().find_map(|table| table.source.as_ref()?.format.as_deref());
        Self::of(path).or_else(|| Self::of_extension(stated()?))
    }

    pub(crate) fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Ods)
    }

    /// Whether it has rows of cells.
    pub(crate) fn is_grid(self) -> bool {
        self.is_workbook() || self.separator().is_some()
    }

    pub(crate) fn separator(self) -> Option<u8> {
        if let Self::Csv(separator) = self { Some(separator) } else { None }
    }

    /// The tree of a text. The error is the feature that this build lacks.
    pub(crate) fn tree(self, text: Piece<'_>) -> Result<tree::Parsed<'_>, &'static str> {
        match self {
            Self::Toml => Ok(tree::toml(text)),
            #[cfg(feature = "yaml")]
            Self::Yaml => Ok(super::yaml::parse(text)),
            #[cfg(not(feature = "yaml"))]
            Self::Yaml => Err("yaml"),
            #[cfg(feature = "ron")]
            Self::Ron => Ok(super::ron::parse(text)),
            #[cfg(not(feature = "ron"))]
            Self::Ron => Err("ron"),
            #[cfg(feature = "xml")]
            Self::Xml => Ok(super::xml::parse(text)),
            #[cfg(not(feature = "xml"))]
            Self::Xml => Err("xml"),
            _ => Ok(tree::json(text)),
        }
    }
}

/// Whether a table can be read from a file of this name.
pub fn is_table_file(path: &str) -> bool {
    Format::of(path).is_some()
}

/// Which of the files that its patterns match a table is read from.
pub fn reads_file(source: &TableSource) -> fn(&str) -> bool {
    match source.format {
        Some(_) => |path| {
            let is_other = is_for_people(path.rsplit('/').next().unwrap_or(path))
                || modpacker_core::Format::promised_by(path).is_some();
            is_table_file(path) || !is_other
        },
        None if source.reads_maps => |path| is_table_file(path) || is_map_file(path),
        None => is_table_file,
    }
}

/// Why the file at `path`, which tables are read from, does not ship.
pub fn why_not_shipped(game_file: &GameFile, path: &str) -> Option<&'static str> {
    match (game_file.ships_tables, Format::of(path)) {
        (Some(false), _) => Some("the game file says not to ship table files"),
        // It may have hidden sheets, comments and columns of notes.
        (None, Some(Format::Xlsx | Format::Ods)) => {
            Some("a workbook of tables ships only with `ship_tables = true` in the game file")
        }
        _ => None,
    }
}
