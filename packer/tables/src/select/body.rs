//! Which of the rows below a header are records.

use modpacker_core::scalar;
use modpacker_core::tree::Node;

pub(crate) enum Line<'a> {
    Record(Vec<Node<'a>>),
    /// Files that were joined have it again. This is its first cell.
    HeaderAgain(Node<'a>),
    /// The first cell of a last row that sums up the others, or that is a chat's code fence.
    Footer(Node<'a>),
}

pub(crate) fn filled(row: &[Node]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

pub(crate) fn first_filled(row: &[Node]) -> usize {
    row.iter().position(|cell| !cell.is_empty()).unwrap_or(0)
}

/// Whether it starts with `##` or `# `, in the table's `first_column` or before that.
pub(crate) fn is_note(row: &[Node], first_column: usize) -> bool {
    let first = first_filled(row);
    let is_marked = |text: &str| text.starts_with("##") || text.starts_with("# ");
    first <= first_column && row[first].text().is_some_and(is_marked)
}

/// Passes over empty rows and notes.
pub(crate) fn lines<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>> + Clone,
    header: &[Node],
) -> impl Iterator<Item = Line<'a>> {
    let first_column = first_filled(header);
    let is_data =
        move |row: &Vec<Node>| !row.iter().all(Node::is_empty) && !is_note(row, first_column);
    let all = rows.filter(is_data);
    let (mut rest, mut count) = (all.clone().peekable(), 0);
    let has_several_columns = filled(header) > 1;

    std::iter::from_fn(move || {
        let mut row = rest.next()?;
        let is_header = has_several_columns
            && row.len() == header.len()
            && row.iter().map(Node::text).eq(header.iter().map(Node::text));
        let is_footer = rest.peek().is_none() && is_footer(&row, header, all.clone().take(count));
        count += 1;

        Some(if is_header {
            Line::HeaderAgain(row.swap_remove(first_column))
        } else if is_footer {
            Line::Footer(row.swap_remove(first_filled(&row)))
        } else {
            Line::Record(row)
        })
    })
}

/// `Sum` and `Total` may be ids too, so the rest of the row must show what it is.
fn is_footer<'a>(
    row: &[Node],
    header: &[Node],
    above: impl Iterator<Item = Vec<Node<'a>>>,
) -> bool {
    let number = |cell: &Node| scalar::number(&cell.stored().text()?.replace(',', "."));
    let first = first_filled(row);
    let others = || row.iter().enumerate().skip(first + 1).filter(|(_, cell)| !cell.is_empty());
    let is_worded = |cell: &Node| cell.text().is_some_and(|it| it.contains(char::is_alphabetic));

    match row[first].text() {
        Some("```") => return others().next().is_none(),
        _ if others().any(|(_, cell)| is_worded(cell)) => return false,
        Some("Total" | "TOTAL") if filled(row) < filled(header) => return true,
        Some("Total" | "TOTAL" | "Sum" | "SUM") => {}
        _ => return false,
    }

    let (mut sums, mut count) = (vec![0.0; row.len()], 0);
    for row in above {
        count += 1;
        for (sum, cell) in sums.iter_mut().zip(&row) {
            *sum += number(cell).unwrap_or(0.0);
        }
    }
    let is_sum = |(column, cell): (usize, &Node)| {
        number(cell).is_some_and(|it| (it - sums[column]).abs() <= it.abs() * 1e-9)
    };
    count > 1 && others().next().is_some() && others().all(is_sum)
}
