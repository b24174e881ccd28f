//! The tables that are read from one file. A game may have a hundred that share all files, so a
//! table gets its builder only with its first record.

use std::sync::atomic::AtomicUsize;

use modpacker_core::schema::Table;
use modpacker_core::{Context, FileId, Findings};

use crate::author::Author;
use crate::parse::Format;
use crate::rows::{PastLimit, RowBuilder, Rows};

pub(crate) struct Builders<'a> {
    pub tables: &'a [&'a Table],
    pub author: Author,
    /// Those that are about no one table.
    pub findings: Findings,
    file: (FileId, Format),
    context: &'a Context<'a, 'a>,
    cells_in_mod: &'a AtomicUsize,
    builders: Vec<Option<Box<RowBuilder<'a>>>>,
}

impl<'a> Builders<'a> {
    pub(crate) fn new(
        tables: &'a [&'a Table],
        file: (FileId, Format),
        context: &'a Context<'a, 'a>,
        cells_in_mod: &'a AtomicUsize,
    ) -> Self {
        let builders = tables.iter().map(|_| None).collect();
        let (author, findings) = (Author::of(context), Findings::default());
        Self { tables, author, findings, file, context, cells_in_mod, builders }
    }

    /// That of the table at `position`.
    pub(crate) fn get(&mut self, position: usize) -> &mut RowBuilder<'a> {
        let new = || {
            RowBuilder::new(self.tables[position], self.file, self.context, self.cells_in_mod)
                .into()
        };
        self.builders[position].get_or_insert_with(new)
    }

    pub(crate) fn finish(mut self, outcome: Result<(), PastLimit>) -> Vec<Rows> {
        if self.builders.iter().all(Option::is_none) {
            self.get(0);
        }

        let mut all =
            Vec::from_iter(self.builders.into_iter().flatten().map(|it| it.finish(outcome)));
        all[0].reading.findings.append(self.findings);
        all
    }
}
