//! Lists. Each item keeps its position.

use modpacker_core::rules::{OUT_OF_RANGE, UNCLEAR_VALUE, WRONG_TYPE};
use modpacker_core::schema::{List, Type};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Key, Piece, plural, shown};
use modpacker_format::Value;

use super::{Binder, Bound};

impl Binder<'_> {
    pub(super) fn list(&mut self, key: Key, list: &List, node: &Node) -> Bound {
        let parts;
        let items = match &node.kind {
            _ if node.is_list() => node,
            _ if self.has_types => {
                let matter = "takes a list, and is read as a list of one";
                self.loose_type(key, node, matter, "put it in `[…]`");
                node
            }
            Kind::Map(_) if matches!(list.item, Type::Data) => node,
            _ => {
                parts = Node { span: node.span, kind: Kind::List(split(node)) };
                &parts
            }
        };

        // All items have one type, so only one of the two is filled.
        let items = items.each_item();
        let (mut values, mut groups) = (Vec::with_capacity(items.size_hint().0), Vec::new());
        let mut is_sound = true;
        for item in items {
            match self.item(key, &list.item, &item, node) {
                Bound::Value(value) => values.push(value),
                Bound::Faulty => is_sound = false,
                group => groups.push(group),
            }
        }
        if !is_sound {
            return Bound::Faulty;
        }

        let count = values.len() + groups.len();
        let wanted = match (list.len, list.min_len, list.max_len) {
            (Some(exact), ..) if count != exact => plural(exact, "value"),
            (_, Some(least), _) if count < least => format!("at least {}", plural(least, "value")),
            (.., Some(most)) if count > most => format!("at most {}", plural(most, "value")),
            _ if groups.is_empty() => return Bound::Value(Value::List(values)),
            _ => return Bound::List(groups),
        };
        self.fault(
            OUT_OF_RANGE.at(node.span, format!("`{}` takes {wanted}, not {count}", key.name)),
        )
    }

    fn item(&mut self, key: Key, ty: &Type, item: &Node, list: &Node) -> Bound {
        let (name, is_in_cell) = (key.name, list.is_scalar());
        let is_whole_cell = || list.text().is_some_and(|text| !text.contains('|'));
        match (&item.kind, ty) {
            (Kind::Empty, Type::Data) => {}
            // Between two bars, nothing is an empty text.
            (Kind::Empty, Type::Text) if is_in_cell => return Bound::Value("".into()),
            (Kind::Empty, _) => {
                let finding = WRONG_TYPE.at(item.span, format!("an item of `{name}` has no value"));
                return self.fault(finding.help("give it one, or take it out of the list"));
            }
            (Kind::Cell(text), Type::Int(_) | Type::Number(_) | Type::Ref(_))
                if may_be_several_numbers(text, ty) =>
            {
                let message =
                    format!("`{name}` is a list, and `{}` may be several numbers", shown(text));
                let help =
                    "put `|` between the items, and write each without a thousands separator";
                return self.fault(UNCLEAR_VALUE.at(item.span, message).help(help));
            }
            (Kind::Cell(text), Type::Number(_)) if text.contains(',') && is_whole_cell() => {
                return self.number(key, text, item, true);
            }
            _ => {}
        }
        self.value(key, ty, item)
    }
}

/// Only one comma in a `number` can be meant as part of it.
fn may_be_several_numbers(text: &str, ty: &Type) -> bool {
    let is_gap = |c: char| c.is_whitespace() || ",;，".contains(c);
    let is_numeric = text.chars().all(|c| c.is_ascii_digit() || is_gap(c) || "+-.".contains(c));
    let is_fraction = text.matches(is_gap).eq([","]) && !text.contains('.');
    let takes_it = match ty {
        Type::Number(_) => is_fraction,
        Type::Ref(ty) => !ty.names_numbers,
        _ => false,
    };
    is_numeric && text.contains(is_gap) && !takes_it
}

/// The items of a list in a sheet: `fly|reed`, which may end in a bar. For a list of groups, each
/// part has a column of such cells.
pub(crate) fn split<'n>(node: &'n Node) -> Vec<Node<'n>> {
    let text = match &node.kind {
        Kind::Cell(text) | Kind::Text(text) => text,
        Kind::Map(columns) if has_cells(node) => return side_by_side(columns, node),
        _ => return node.one_or_many().into(),
    };

    let is_verbatim = node.span.range().is_some_and(|range| range.len() == text.len());
    let whole = Piece { text, span: node.span };
    let item = |part| {
        let part = whole.part(part).trim();
        Node::cell(part.text, if is_verbatim { part.span } else { node.span })
    };
    text.trim_end().split_terminator('|').map(item).collect()
}

fn has_cells(node: &Node) -> bool {
    match &node.kind {
        Kind::Map(columns) => columns.iter().any(|column| has_cells(&column.value)),
        kind => matches!(kind, Kind::Cell(_)),
    }
}

/// `fly|reed` beside `10|25`.
fn side_by_side<'n>(columns: &'n [Member], whole: &Node) -> Vec<Node<'n>> {
    let cells: Vec<_> = columns.iter().map(|column| split(&column.value)).collect();
    let item = |position: usize| {
        let parts = columns.iter().zip(&cells).filter_map(|(column, cells)| {
            let value = cells.get(position).filter(|cell| !cell.is_empty())?.clone();
            Some(Member { name: column.name.as_ref().into(), at: value.span, value })
        });
        let members: Vec<_> = parts.collect();
        match members.first() {
            Some(first) => Node { span: first.at, kind: Kind::Map(members) },
            None => Node::empty(whole.span),
        }
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(item).collect()
}
