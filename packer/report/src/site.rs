//! What every page draws on: the records, and where each is shown.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use modpacker_analysis::{Analysis, Kind, Place, Summary};
use modpacker_core::index::LABELS;
use modpacker_core::schema::Schema;
use modpacker_core::{FileId, Name, Span, StoredRecord, shortened};
use modpacker_format::{Fields, Value};
use modpacker_script::flow::Program;
use modpacker_script::play::Scripts;
use serde_json::json;

use crate::media::Media;
use crate::page::{Shown, href, source_page, table_page};
use crate::rich::Rich;

const MAX_NAME: usize = 60;

/// A record is known by its position among the mod's records.
pub(crate) struct Site<'a> {
    pub analysis: &'a Arc<Analysis>,
    pub summary: &'a Summary,
    /// Of each record that a view has asked for.
    fields: Vec<OnceLock<Box<Fields>>>,
    pub schema: Option<&'a Schema>,
    /// Whether its records are changes to those of a game.
    pub holds_changes: bool,
    pub media: Media<'a>,
    /// The files that hold scripts, each with the scripts that include it. Each has a page.
    pub script_files: BTreeMap<FileId, BTreeSet<usize>>,
    /// The kind and the id of each name in a mod that has scripts. One without a record has a row.
    mentioned: HashSet<(&'a str, &'a str)>,
}

impl<'a> Site<'a> {
    pub(crate) fn of(analysis: &'a Arc<Analysis>) -> Self {
        let (summary, records) = (&analysis.summary, analysis.records());
        let schema = summary.schema();
        let has_scripts = schema.is_some_and(|schema| schema.settings.scripts.is_some());
        let mut mentioned = HashSet::new();
        if has_scripts {
            mentioned.extend(analysis.occurrences().map(|it| (it.kind, it.name.as_str())));
        }
        Self {
            mentioned,
            analysis,
            fields: records.iter().map(|_| OnceLock::new()).collect(),
            summary,
            schema,
            holds_changes: summary.needs().changes,
            media: Media::of(analysis),
            script_files: script_files(analysis),
        }
    }

    /// Whether a game file describes the tables.
    pub(crate) fn has_game_file(&self) -> bool {
        self.schema.is_some_and(|schema| schema.game_file.is_some())
    }

    /// Whether it is a game's own data, and no mod.
    pub(crate) fn is_game(&self) -> bool {
        self.has_game_file() && !self.holds_changes
    }

    /// The record of a frame or an animation, where `table` is one that atlases have added.
    pub(crate) fn sprite(&self, table: &str, id: &str) -> Option<usize> {
        if self.schema?.is_of_atlases(table) { self.analysis.find(table, id) } else { None }
    }

    pub(crate) fn program(&self) -> Option<&'a Program> {
        Some(&self.analysis.scripts()?.downcast_ref::<Scripts>()?.program)
    }

    pub(crate) fn record(&self, at: usize) -> &'a StoredRecord {
        &self.analysis.records()[at]
    }

    pub(crate) fn fields(&self, at: usize) -> &Fields {
        self.fields[at].get_or_init(|| self.decode(at).into())
    }

    /// The same, without keeping them. A script is shown as it is written, and is not among them.
    pub(crate) fn decode(&self, at: usize) -> Fields {
        let record = self.record(at);
        record.fields_but(self.schema.and_then(|it| it.tables[record.table].script.as_deref()))
    }

    /// The records of `table`, with 9 before 10 and `bat9` before `bat10`.
    pub(crate) fn table(&self, table: &str) -> Vec<usize> {
        let mut all: Vec<_> = self.analysis.table(table).collect();
        all.sort_by_cached_key(|at| natural(&self.record(*at).id));
        all
    }

    /// The names of this kind that scripts use, and no record defines.
    pub(crate) fn undefined(&self, kind: Kind) -> Vec<&'a str> {
        let mut ids = self.analysis.ids(kind);
        ids.retain(|id| self.analysis.definition(kind, id).is_none());
        ids
    }

    /// A field, or with a dot a part of one.
    pub(crate) fn value(&self, at: usize, path: &str) -> Option<&Value> {
        let mut names = path.split('.');
        let whole = self.fields(at).get(names.next()?)?;
        names.try_fold(whole, |value, name| value.get(name))
    }

    pub(crate) fn text(&self, at: usize, path: &str) -> Option<&str> {
        self.value(at, path)?.as_str()
    }

    pub(crate) fn int(&self, at: usize, path: &str) -> Option<i64> {
        self.value(at, path)?.as_int()
    }

    pub(crate) fn list(&self, at: usize, path: &str) -> &[Value] {
        self.value(at, path).and_then(Value::as_list).unwrap_or_default()
    }

    /// The record of `table` that `id`, a text or a number, names.
    pub(crate) fn named(&self, table: &str, id: Option<&Value>) -> Option<usize> {
        match id? {
            Value::Text(id) => self.analysis.find(table, id),
            id => self.analysis.find(table, &id.to_string()),
        }
    }

    pub(crate) fn href(&self, at: usize) -> String {
        href(&table_page(self.record(at).table), &self.record(at).id)
    }

    /// The page of a name: that of its record, or of the variables or the like that it is among.
    pub(crate) fn href_of(&self, kind: Kind, id: &str) -> Option<String> {
        if let Some(at) = self.analysis.definition(kind, id) {
            return Some(self.href(at));
        }

        let is_state = kind.name != LABELS
            && self.analysis.needs_no_record(kind)
            && self.mentioned.contains(&(kind.name, id));
        if is_state { Some(href(&table_page(kind.name), id)) } else { None }
    }

    pub(crate) fn noun(&self, at: usize) -> &'a str {
        self.schema.map_or("", |schema| schema.noun(self.record(at).table))
    }

    /// The name that players know it by, or else its id.
    pub(crate) fn name(&self, at: usize) -> String {
        self.analysis.display_name(at).unwrap_or_else(|| self.record(at).id.to_string())
    }

    /// "47 Tavern", or "bog_toad (Bog Toad)".
    pub(crate) fn title(&self, at: usize) -> String {
        match (&self.record(at).id, self.name(at)) {
            (id, name) if *id == name => name,
            (id, name) if id.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("{id} {}", shortened(&name, MAX_NAME))
            }
            (id, name) => format!("{id} ({})", shortened(&name, MAX_NAME)),
        }
    }

    /// "scene 47 Tavern", as a link.
    pub(crate) fn mention(&self, at: usize) -> Rich {
        let mut rich = Rich::default();
        rich.text(self.noun(at)).text(" ").link(&self.title(at), self.href(at));
        rich
    }

    /// "tavern.txt:12", which is a link if the file has a page.
    pub(crate) fn place(&self, span: Span) -> Rich {
        self.place_of(&self.analysis.place(span))
    }

    pub(crate) fn place_of(&self, at: &Place) -> Rich {
        let href = self.summary.file(&at.path).map(|file| self.source_href(file.id, at.line));
        let mut rich = Rich::default();
        rich.part(&at.brief(), href.unwrap_or_default(), "soft");
        rich
    }

    /// Empty if the file has no page.
    pub(crate) fn source_href(&self, file: FileId, line: usize) -> String {
        if !self.script_files.contains_key(&file) {
            return String::new();
        }
        href(&source_page(&self.analysis.file(file).path), &format!("L{line}"))
    }

    /// `{href, id, name, noun}`.
    pub(crate) fn link(&self, at: usize) -> serde_json::Value {
        json!({"href": self.href(at), "id": self.record(at).id.as_str(), "name": self.name(at), "noun": self.noun(at)})
    }

    /// As [`Site::link`], with the record's `fields`, its `picture`, and the `words` that find it.
    pub(crate) fn entry(&self, at: usize) -> serde_json::Value {
        let mut entry = self.link(at);
        entry["fields"] = json!(self.fields(at));
        entry["picture"] = json!(self.picture(at));
        entry["words"] = self.words(at).into();
        entry
    }

    /// Its place on a page that has an element with its id.
    pub(crate) fn shown(&self, at: usize) -> Shown {
        Shown { record: at, anchor: self.record(at).id.to_string(), label: None }
    }

    /// The texts in its fields, without the names of those.
    pub(crate) fn words(&self, at: usize) -> String {
        fn gather<'v>(value: &'v Value, texts: &mut Vec<&'v str>) {
            match value {
                Value::Text(text) if !text.is_empty() => texts.push(text),
                Value::List(items) => items.iter().for_each(|item| gather(item, texts)),
                Value::Map(fields) => fields.iter().for_each(|(_, part)| gather(part, texts)),
                _ => {}
            }
        }
        let (mut texts, mut seen) = (Vec::new(), BTreeSet::new());
        let fields = self.decode(at);
        fields.iter().for_each(|(_, value)| gather(value, &mut texts));
        texts.retain(|text| seen.insert(*text));
        texts.join("\n")
    }

    /// `{url, width, height}`, with `x` and `y` for a cell of a sheet.
    pub(crate) fn picture(&self, at: usize) -> Option<serde_json::Value> {
        let picture = self.analysis.picture(at)?;
        let url = self.media.url(&picture.file.path)?;
        let mut shown = json!({"url": url, "width": picture.width, "height": picture.height});
        if let Some((x, y)) = picture.corner {
            (shown["x"], shown["y"]) = (x.into(), y.into());
        }
        Some(shown)
    }
}

fn script_files(analysis: &Analysis) -> BTreeMap<FileId, BTreeSet<usize>> {
    let mut files = BTreeMap::<_, BTreeSet<_>>::new();
    let tables = analysis.summary.schema().into_iter().flat_map(|schema| &schema.tables);
    let tables = tables.filter(|(_, table)| table.script.is_some());
    for at in tables.flat_map(|(name, _)| analysis.table(name)) {
        let record = &analysis.records()[at];
        files.entry(record.span.file).or_default();
        for span in record.script().iter().filter(|span| span.file != record.span.file) {
            files.entry(span.file).or_default().insert(at);
        }
    }
    files
}

/// What to sort `id` by: its runs of digits count as numbers.
pub(crate) fn natural(id: &str) -> Box<[(Name, i128)]> {
    if let Ok(number) = id.parse() {
        return [(Name::default(), number)].into();
    }
    let (mut parts, mut rest) = (Vec::new(), id);
    while !rest.is_empty() {
        let (letters, more) =
            rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        rest = more.trim_start_matches(|c: char| c.is_ascii_digit());
        parts.push((
            letters.to_lowercase().into(),
            more[..more.len() - rest.len()].parse().unwrap_or(-1),
        ));
    }
    parts.into()
}
