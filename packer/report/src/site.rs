//! What every page draws on: the records, where each is shown, and what uses it.

use std::sync::Arc;

use modpacker_analysis::{Analysis, Summary};
use modpacker_format::Fields;
use modpacker_games::{Link, StoredRecord};
use modpacker_schemas::Schema;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::media::Media;

pub(crate) struct Page {
    pub file: String,
    pub title: String,
    /// For a table, how many records it has.
    pub count: Option<usize>,
    pub template: &'static str,
    pub content: Value,
}

impl Page {
    /// A page whose file is named after its title.
    pub(crate) fn view(title: &str, template: &'static str, content: Value) -> Self {
        Self {
            file: format!("{}.html", title.to_lowercase().replace(' ', "-")),
            title: title.into(),
            count: None,
            template,
            content,
        }
    }
}

/// A game file may give a table any name, and this must be safe as a path and in a link.
pub(crate) fn table_page(table: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if table.chars().all(is_plain) {
        format!("table-{table}.html")
    } else {
        format!("table.{:.16}.html", modpacker_format::Hash::of(table.as_bytes()))
    }
}

/// A record is known by its position among the mod's records.
pub(crate) struct Site<'a> {
    pub analysis: &'a Arc<Analysis>,
    pub summary: &'a Summary,
    fields: Vec<Fields>,
    pub schema: Option<&'static Schema>,
    pub media: Media<'a>,
    pub users: Vec<Vec<usize>>,
}

impl<'a> Site<'a> {
    pub(crate) fn of(analysis: &'a Arc<Analysis>) -> Self {
        let summary = &analysis.summary;
        let mut site = Self {
            analysis,
            fields: analysis.records().par_iter().map(StoredRecord::fields).collect(),
            summary,
            schema: summary.game.map(|game| game.schema()),
            media: Media::of(analysis),
            users: Vec::new(),
        };
        let mut users = vec![Vec::new(); analysis.records().len()];
        for user in 0..users.len() {
            site.uses(user).for_each(|used| users[used].push(user));
        }
        site.users = users;
        site
    }

    pub(crate) fn record(&self, at: usize) -> &'a StoredRecord {
        &self.analysis.records()[at]
    }

    pub(crate) fn fields(&self, at: usize) -> &Fields {
        &self.fields[at]
    }

    pub(crate) fn uses(&self, at: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.analysis.links(at).filter_map(|link| {
            if let Link::Record(used) = link { Some(used as usize) } else { None }
        })
    }

    /// The records of `table`, with 9 before 10.
    pub(crate) fn table(&self, table: &str) -> Vec<usize> {
        let mut all: Vec<_> = self.analysis.table(table).collect();
        all.sort_by_cached_key(|at| {
            self.record(*at)
                .id
                .split('/')
                .map_while(|part| part.parse::<i64>().ok())
                .collect::<Vec<_>>()
        });
        all
    }

    pub(crate) fn text(&self, at: usize, field: &str) -> Option<&str> {
        self.fields(at).get(field)?.as_str()
    }

    pub(crate) fn href(&self, at: usize) -> String {
        format!("{}#r{at}", table_page(self.record(at).table))
    }

    /// The name that players know it by, or else its id.
    pub(crate) fn name(&self, at: usize) -> &str {
        let record = self.record(at);
        let display = self.schema.and_then(|schema| schema.tables[record.table].display.as_ref());
        display
            .and_then(|field| self.text(at, field))
            .filter(|name| !name.is_empty())
            .unwrap_or(&record.id)
    }

    /// `{href, name, noun}`.
    pub(crate) fn link(&self, at: usize) -> Value {
        json!({
            "href": self.href(at),
            "name": self.name(at),
            "noun": self.schema.map(|schema| schema.noun(self.record(at).table)),
        })
    }

    /// As [`Site::link`], with the record's `id`, its `fields` and its `picture`.
    pub(crate) fn whole(&self, at: usize) -> Value {
        let mut whole = self.link(at);
        (whole["id"], whole["fields"]) =
            (json!(self.record(at).id.as_str()), json!(self.fields(at)));
        whole["picture"] = json!(self.picture(at));
        whole
    }

    /// How the record looks: its cell of a sheet, a picture of its own, or that of its sprite or icon.
    pub(crate) fn picture(&self, at: usize) -> Option<Value> {
        let fields = self.fields(at);
        if let Some(cell) = fields.get("icon").filter(|icon| icon.as_map().is_some()) {
            let number = |name| cell.get(name);
            let url = self.media.url(cell.get("file")?.as_str()?)?;
            return Some(json!({
                "url": url,
                "width": number("width"),
                "height": number("height"),
                "x": number("x"),
                "y": number("y"),
            }));
        }
        let own = |at: usize| {
            let files = self
                .analysis
                .links(at)
                .filter_map(|link| if let Link::File(file) = link { Some(file) } else { None });
            let paths = files.map(|file| self.analysis.file(file).path.as_str());
            // A scene uses its actors' strips too, and a map its terrain, but neither looks like them.
            let named =
                [fields.get("picture"), fields.get("background").and_then(|it| it.get("picture"))];
            let named = named.into_iter().flatten().filter_map(|path| path.as_str());
            named
                .chain(paths.filter(|_| fields.get("script").is_none()))
                .find_map(|path| self.media.picture(path))
        };
        let resource =
            |used: &usize| ["sprites", "textures", "icons"].contains(&self.record(*used).table);
        let wears = ["gfx", "heroscribe_symbol_id"].iter().any(|field| fields.get(field).is_some());
        own(at).or_else(|| self.uses(at).filter(|_| wears).filter(resource).find_map(own))
    }
}
