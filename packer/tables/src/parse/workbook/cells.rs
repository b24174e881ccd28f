//! The cells of one sheet that hold something, whatever the format.

use std::ops::RangeInclusive;

use modpacker_core::tree::Kind;

use super::limits::{Budget, WorkbookError};
use crate::parse::MAX_COLUMNS;

/// A row and a column, both from 0.
pub(super) type Position = (u32, u32);

pub(super) struct Merged {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

#[derive(Default)]
pub(super) struct Cells {
    pub name: String,
    pub is_hidden: bool,
    pub is_too_wide: bool,
    pub list: Vec<(Position, Kind<'static>)>,
    pub merged: Vec<Merged>,
    /// How many more rows are wanted.
    pub rows_left: usize,
}

impl Cells {
    /// False once it has all the rows that are wanted.
    pub(super) fn push(
        &mut self,
        (row, column): Position,
        kind: Kind<'static>,
        budget: &mut Budget,
    ) -> Result<bool, WorkbookError> {
        if matches!(kind, Kind::Empty) {
            return Ok(true);
        }
        if self.list.last().is_none_or(|((last_row, _), _)| *last_row != row) {
            if self.rows_left == 0 {
                return Ok(false);
            }
            self.rows_left -= 1;
        }

        budget.spend(&kind)?;
        self.is_too_wide |= column as usize >= MAX_COLUMNS;
        self.list.push(((row, column), kind));
        Ok(true)
    }

    /// Sorts them. A merged cell hides what lies under it, and counts in each of its rows that
    /// has other cells.
    pub(super) fn unmerge(&mut self) -> Result<(), WorkbookError> {
        let (cells, mut budget) = (&mut self.list, Budget::default());
        cells.sort_by_key(|(position, _)| *position);
        if self.merged.is_empty() {
            return Ok(());
        }

        let rows = filled_rows(cells);
        for Merged { rows: merged_rows, columns } in &self.merged {
            let first = (*merged_rows.start(), *columns.start());
            for &row in within(&rows, merged_rows) {
                budget.spend(&Kind::Empty)?;
                let start = cells.partition_point(|(position, _)| *position < (row, first.1));
                let covered =
                    cells[start..].iter_mut().take_while(|it| it.0 <= (row, *columns.end()));
                for (_, kind) in covered.filter(|(position, _)| *position != first) {
                    budget.spend(kind)?;
                    *kind = Kind::Empty;
                }
            }
        }
        cells.retain(|(_, kind)| !matches!(kind, Kind::Empty));

        let (rows, mut copies) = (filled_rows(cells), Vec::new());
        for Merged { rows: merged_rows, columns } in &self.merged {
            let first = (*merged_rows.start(), *columns.start());
            let Ok(at) = cells.binary_search_by_key(&first, |(position, _)| *position) else {
                continue;
            };
            for &row in within(&rows, merged_rows).iter().skip(1) {
                budget.spend(&cells[at].1)?;
                copies.push(((row, first.1), cells[at].1.clone()));
            }
        }
        cells.append(&mut copies);
        cells.sort_by_key(|(position, _)| *position);
        Ok(())
    }
}

fn filled_rows(cells: &[(Position, Kind)]) -> Vec<u32> {
    cells.chunk_by(|a, b| a.0.0 == b.0.0).map(|row| row[0].0.0).collect()
}

fn within<'a>(rows: &'a [u32], range: &RangeInclusive<u32>) -> &'a [u32] {
    let rows = &rows[rows.partition_point(|row| row < range.start())..];
    &rows[..rows.partition_point(|row| row <= range.end())]
}
