//! The list of pages that each page has.

use serde::Serialize;

use crate::page::Page;

/// With more, only the overview lists the tables, or the site would grow with their square.
const MOST_TABLES: usize = 200;
const OVERVIEW: &str = "index.html";

#[derive(Clone, Serialize)]
pub(crate) struct Entry {
    file: String,
    title: String,
    count: Option<usize>,
}

pub(crate) struct Menu {
    all: Vec<Entry>,
    short: Vec<Entry>,
}

impl Menu {
    pub(crate) fn of(pages: &[Page]) -> Self {
        let entry = |page: &Page| Entry {
            file: page.file.clone(),
            title: page.title.clone(),
            count: page.count,
        };
        let all = Vec::from_iter(pages.iter().filter(|page| page.is_in_menu).map(entry));

        let mut short = all.clone();
        let tables = all.iter().filter(|entry| entry.count.is_some()).count();
        if tables > MOST_TABLES {
            short.retain(|entry| entry.count.is_none());
            short.push(Entry {
                file: OVERVIEW.into(),
                title: "All tables".into(),
                count: Some(tables),
            });
        }
        Self { all, short }
    }

    pub(crate) fn on(&self, file: &str) -> &[Entry] {
        if file == OVERVIEW { &self.all } else { &self.short }
    }
}
