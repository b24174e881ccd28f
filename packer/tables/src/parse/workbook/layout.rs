//! The text that a workbook's spans point into: a line for each row, and a tab between cells.

use modpacker_core::FileId;
use modpacker_core::tree::{Kind, Node};

use super::cells::Cells;
use super::limits::{Budget, WorkbookError};
use crate::parse::{MAX_COLUMNS, Sheet};

/// As many as a spreadsheet has.
const MAX_ROWS: u32 = 1 << 20;

pub(super) struct Layout {
    pub file: FileId,
    pub text: String,
    /// The name of each sheet, and where it starts.
    pub starts: Vec<(String, usize)>,
    budget: Budget,
}

impl Layout {
    pub(super) fn new(file: FileId) -> Self {
        Self { file, text: String::new(), starts: Vec::new(), budget: Budget::default() }
    }

    pub(super) fn add(&mut self, mut cells: Cells) -> Result<Sheet, WorkbookError> {
        cells.unmerge()?;
        let Cells { name, is_hidden, is_too_wide, mut list, .. } = cells;
        list.dedup_by_key(|(position, _)| *position);
        list.retain(|((_, column), _)| (*column as usize) < MAX_COLUMNS);
        self.starts.push((name.clone(), self.text.len()));

        let (mut rows, mut line) = (Vec::new(), 0);
        for cells in list.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
            let ((row, _), _) = cells[0];
            if row >= MAX_ROWS {
                return Err(WorkbookError::Cells);
            }
            self.budget.spend_bytes((row - line) as usize)?;
            self.text.extend((line..row).map(|_| '\n'));
            line = row;

            let mut nodes = Vec::with_capacity(cells.len());
            for ((_, column), kind) in cells {
                while nodes.len() < *column as usize {
                    self.push(Kind::Empty, &mut nodes)?;
                }
                self.push(std::mem::replace(kind, Kind::Empty), &mut nodes)?;
            }
            rows.push(nodes);
        }

        self.text.push('\n');
        Ok(Sheet { name, is_hidden, is_too_wide, rows })
    }

    fn push(
        &mut self,
        kind: Kind<'static>,
        row: &mut Vec<Node<'static>>,
    ) -> Result<(), WorkbookError> {
        self.budget.spend(&kind)?;
        if !row.is_empty() {
            self.text.push('\t');
        }

        let start = self.text.len();
        self.text += &kind.text().unwrap_or_default().replace(['\t', '\n', '\r'], " ");
        row.push(Node { span: self.file.span(start..self.text.len()), kind });
        Ok(())
    }
}
