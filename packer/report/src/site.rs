//! What every page draws on: the records, where each is shown, and what uses it.

use std::ops::Range;

use modpacker_games::{Link, Record};
use modpacker_pipeline::Mod;
use modpacker_schemas::Schema;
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

/// A record is known by its position among the mod's records.
pub(crate) struct Site<'a> {
    pub checked: &'a Mod,
    pub schema: Option<&'static Schema>,
    pub media: Media<'a>,
    pub users: Vec<Vec<usize>>,
}

impl<'a> Site<'a> {
    pub(crate) fn of(checked: &'a Mod) -> Self {
        let mut site = Self {
            checked,
            schema: checked.game.map(|game| game.schema()),
            media: Media::of(checked),
            users: Vec::new(),
        };
        let mut users = vec![Vec::new(); checked.records.len()];
        for user in 0..users.len() {
            site.uses(user).for_each(|used| users[used].push(user));
        }
        site.users = users;
        site
    }

    pub(crate) fn record(&self, at: usize) -> &'a Record {
        &self.checked.records[at]
    }

    pub(crate) fn uses(&self, at: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.checked.links[at]
            .iter()
            .filter_map(|link| if let Link::Record(used) = link { Some(*used) } else { None })
    }

    fn range(&self, table: &str) -> Range<usize> {
        let records = &self.checked.records;
        records.partition_point(|record| record.table < table)
            ..records.partition_point(|record| record.table <= table)
    }

    /// The records of `table`, with 9 before 10.
    pub(crate) fn table(&self, table: &str) -> Vec<usize> {
        let mut all: Vec<_> = self.range(table).collect();
        all.sort_by_cached_key(|at| {
            self.record(*at)
                .id
                .split('/')
                .map_while(|part| part.parse::<i64>().ok())
                .collect::<Vec<_>>()
        });
        all
    }

    pub(crate) fn find(&self, table: &str, id: &str) -> Option<usize> {
        self.checked
            .records
            .binary_search_by(|record| (record.table, record.id.as_str()).cmp(&(table, id)))
            .ok()
    }

    pub(crate) fn text(&self, at: usize, field: &str) -> Option<&'a str> {
        self.record(at).fields.get(field)?.as_str()
    }

    pub(crate) fn href(&self, at: usize) -> String {
        format!("table-{}.html#r{at}", self.record(at).table)
    }

    /// The name that players know it by, or else its id.
    pub(crate) fn name(&self, at: usize) -> &'a str {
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
        (whole["id"], whole["fields"]) = (json!(self.record(at).id), json!(self.record(at).fields));
        whole["picture"] = json!(self.picture(at));
        whole
    }

    /// How the record looks: its cell of a sheet, a picture of its own, or that of its sprite or icon.
    pub(crate) fn picture(&self, at: usize) -> Option<Value> {
        let fields = &self.record(at).fields;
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
            let files = self.checked.links[at]
                .iter()
                .filter_map(|link| if let Link::File(file) = link { Some(file) } else { None });
            let paths = files.map(|file| self.checked.files[file.index()].path.as_str());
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
