//! Lists and tuples. Each item keeps its position.

use std::borrow::Cow;

use modpacker_core::rules::{OUT_OF_RANGE, UNCLEAR_VALUE, WRONG_TYPE};
use modpacker_core::schema::{Field, List, Tuple, Type, Types};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Finding, Piece, Span, plural, shown};
use modpacker_format::Value;

use super::{Binder, Slot};

impl Binder<'_> {
    pub(super) fn list(&mut self, key: Slot, list: &List, node: &Node) -> Option<Value> {
        let values = self.items(key, list, node, Self::value)?;
        match wrong_length(key, list, values.len(), node.span) {
            Some(finding) => self.fault(finding),
            None => Some(Value::List(values)),
        }
    }

    /// The items of a list, as `bind` reads each.
    pub(super) fn items(
        &mut self,
        key: Slot,
        list: &List,
        node: &Node,
        mut bind: impl FnMut(&mut Self, Slot, &Node) -> Option<Value>,
    ) -> Option<Vec<Value>> {
        let item_type = &self.types.resolve(&list.item).ty;
        let as_list = |items| Cow::Owned(Node { span: node.span, kind: Kind::List(items) });
        let items = match &node.kind {
            Kind::Tagged(_) if node.content().is_list() && !matches!(item_type, Type::Union(_)) => {
                Cow::Borrowed(node.content())
            }
            _ if node.is_list() => Cow::Borrowed(node),
            _ if self.has_elements => {
                if let Some(inner) = wrapped(node, &list.item, self.types) {
                    self.pass_over(key, inner);
                }
                as_list(xml_items(node, &list.item, self.types))
            }
            _ if self.has_types => {
                let matter = "takes a list, and is read as a list of one";
                self.loose_type(key, &Node::empty(node.span), matter, "put it in `[…]`");
                Cow::Borrowed(node)
            }
            Kind::Map(_) if matches!(item_type, Type::Data) => Cow::Borrowed(node),
            _ => as_list(in_cell(node)),
        };

        let items = items.each_item();
        let (mut values, mut is_valid) = (Vec::with_capacity(items.size_hint().0), true);
        for (position, item) in items.enumerate() {
            let slot = key.name.item(position, &list.item);
            let value = match (&item.kind, item_type) {
                _ if self.has_types => bind(self, slot, &item),
                // Between two bars, nothing is an empty text.
                (Kind::Empty, Type::Text) if node.is_scalar() && !list.item.nullable => {
                    Some("".into())
                }
                (Kind::Cell(text), _) if may_be_several_numbers(text, item_type) => {
                    let (name, text) = (key.name, shown(text));
                    let message =
                        format!("`{name}` is a list, and `{text}` may be several numbers");
                    let help =
                        "put `|` between the items, and write each without a thousands separator";
                    self.fault(UNCLEAR_VALUE.at(item.span, message).help(help))
                }
                (Kind::Cell(text), Type::Number(_))
                    if text.contains(',')
                        && node.text().is_some_and(|cell| !cell.contains('|')) =>
                {
                    let field = self.types.resolve(&list.item);
                    self.number(Slot { field, ..slot }, text, &item, true)
                }
                _ => bind(self, slot, &item),
            };
            is_valid &= value.is_some();
            values.extend(value);
        }
        if is_valid { Some(values) } else { None }
    }

    pub(super) fn tuple(&mut self, key: Slot, tuple: &Tuple, node: &Node) -> Option<Value> {
        let items = match &node.kind {
            _ if node.is_list() => node.each_item().collect(),
            _ if self.has_elements => {
                xml_items(node, &Field::default(), self.types).into_iter().map(Cow::Owned).collect()
            }
            _ if self.has_types => vec![Cow::Borrowed(node)],
            _ => Vec::from_iter(in_cell(node).into_iter().map(Cow::Owned)),
        };

        let (least, most) = (tuple.min_len, tuple.parts.len());
        if !(least..=most).contains(&items.len()) {
            let from = if least < most { format!("from {least} to ") } else { String::new() };
            let (most, count) = (plural(most, "value"), items.len());
            let message = format!("`{}` takes {from}{most}, not {count}", key.name);
            return self.fault(WRONG_TYPE.at(node.span, message));
        }

        let parts = tuple.parts.iter().zip(items).enumerate();
        let values =
            parts.map(|(position, (part, item))| self.value(key.name.item(position, part), &item));
        Vec::from_iter(values).into_iter().collect()
    }
}

fn wrong_length(key: Slot, list: &List, count: usize, at: Span) -> Option<Finding> {
    let wanted = match (list.len, list.min_len, list.max_len) {
        (Some(exact), ..) if count != exact => plural(exact, "value"),
        (_, Some(least), _) if count < least => format!("at least {}", plural(least, "value")),
        (.., Some(most)) if count > most => format!("at most {}", plural(most, "value")),
        _ => return None,
    };
    Some(OUT_OF_RANGE.at(at, format!("`{}` takes {wanted}, not {count}", key.name)))
}

/// The items of a list that XML has as one element: that itself, or the elements inside it.
pub(crate) fn xml_items<'a>(node: &Node<'a>, item: &Field, types: &Types) -> Vec<Node<'a>> {
    let members = node.members().unwrap_or_default();
    let item = types.resolve(item);
    if let Type::Union(union) = &item.ty
        && !members.is_empty()
        && members.iter().any(|member| union.variants.contains_key(&*member.name))
        && union.tag.as_ref().is_none_or(|tag| node.get(tag).is_none())
    {
        let tagged = |member: &Member<'a>, value: &Node<'a>| {
            let at = if member.value.is_list() { value.head() } else { member.at };
            let tagged = Member { name: member.name.clone(), at, value: value.clone() };
            Node { span: value.span, kind: Kind::Tagged(tagged.into()) }
        };
        let items = members
            .iter()
            .flat_map(|it| it.value.one_or_many().iter().map(move |value| tagged(it, value)));
        let mut items: Vec<_> = items.collect();
        items.sort_by_key(|item| item.span);
        return items;
    }

    match wrapped(node, item, types) {
        Some(inner) => inner.value.one_or_many().into(),
        None => vec![node.clone()],
    }
}

/// The elements of one name that `node` stands around, unless that name is a part of an `item`.
fn wrapped<'n, 'a>(node: &'n Node<'a>, item: &Field, types: &Types) -> Option<&'n Member<'a>> {
    let [only] = node.members()? else { return None };
    let has_it = |field: &Field| match &field.ty {
        Type::Union(union) => {
            union.tag.as_deref() == Some(&only.name) || union.variants.contains_key(&*only.name)
        }
        Type::Group(fields) => fields.contains_key(&*only.name),
        ty => matches!(ty, Type::Map(_)),
    };
    if types.alternatives(item).into_iter().any(has_it) { None } else { Some(only) }
}

/// The parts that a text holds, with `between` between them. `None` if it is no text.
pub(crate) fn split_text<'n>(
    node: &'n Node,
    between: &str,
    field: &Field,
    types: &Types,
) -> Option<Node<'n>> {
    let text = node.text()?;
    let cell = |part| part_as_cell(part, text, node.span);

    // The last part takes the rest, if that can hold it.
    let takes_rest =
        |last: &Field| last.split.is_some() || matches!(types.resolve(last).ty, Type::Text);
    let most = match (&field.ty, field.ty.inner()) {
        (Type::Union(_), _) => 2,
        (Type::Tuple(_) | Type::Group(_), parts)
            if parts.last().is_some_and(|it| takes_rest(it)) =>
        {
            parts.len()
        }
        _ => usize::MAX,
    };
    let (mut parts, mut rest) = (Vec::new(), text.trim());
    while parts.len() + 1 < most
        && let Some((part, after)) = rest.split_once(between)
    {
        parts.push(cell(part));
        rest = if between.trim().is_empty() { after.trim_start() } else { after };
    }
    if !rest.is_empty() {
        parts.push(cell(rest));
    }

    let member = |name: String, at, value| Member { name: name.into(), at, value };
    let kind = match &field.ty {
        Type::Union(_) if parts.len() == 2 => {
            let (value, name) = parts.pop().zip(parts.pop())?;
            Kind::Tagged(Box::new(member(name.text()?.into(), name.span, value)))
        }
        Type::Union(_) => return parts.pop(),
        Type::Group(fields) => {
            let surplus = (fields.len() + 1..).map(|count| format!("part {count}"));
            let named = fields.keys().cloned().chain(surplus).zip(parts);
            Kind::Map(named.map(|(name, value)| member(name, value.span, value)).collect())
        }
        _ => Kind::List(parts),
    };
    Some(Node { span: node.span, kind })
}

/// Only one comma in a `number` can be meant as part of it.
fn may_be_several_numbers(text: &str, ty: &Type) -> bool {
    let is_gap = |c: char| c.is_whitespace() || ",;，".contains(c);
    let is_numeric = text.chars().all(|c| c.is_ascii_digit() || is_gap(c) || "+-.".contains(c));
    let is_fraction = text.matches(is_gap).eq([","]) && !text.contains('.');
    let takes_it = match ty {
        Type::Number(_) => is_fraction,
        Type::Ref(ty) => !ty.names_numbers,
        Type::Int(_) => false,
        _ => true,
    };
    is_numeric && text.contains(is_gap) && !takes_it
}

/// The items of a list in a sheet: `fly|reed`, which may end in a bar. For a list of groups, each
/// part has a column of such cells.
pub(crate) fn in_cell<'n>(node: &'n Node) -> Vec<Node<'n>> {
    let text = match &node.kind {
        Kind::Cell(text) | Kind::Text(text) => text,
        Kind::Map(columns) if has_cells(node) => return side_by_side(columns, node),
        _ => return node.one_or_many().into(),
    };

    let items = text.trim_end().split_terminator('|');
    items.map(|item| part_as_cell(item, text, node.span)).collect()
}

/// A `part` of a `text` that is written `at`. It has a place of its own, unless that has escapes.
fn part_as_cell<'n>(part: &'n str, text: &'n str, at: Span) -> Node<'n> {
    let is_verbatim = at.range().is_some_and(|range| range.len() == text.len());
    let part = Piece { text, span: at }.part(part).trim();
    Node::cell(part.text, if is_verbatim { part.span } else { at })
}

fn has_cells(node: &Node) -> bool {
    match &node.kind {
        Kind::Map(columns) => columns.iter().any(|column| has_cells(&column.value)),
        kind => matches!(kind, Kind::Cell(_)),
    }
}

/// `fly|reed` beside `10|25`.
fn side_by_side<'n>(columns: &'n [Member], whole: &Node) -> Vec<Node<'n>> {
    let cells: Vec<_> = columns.iter().map(|column| in_cell(&column.value)).collect();
    let item = |position: usize| {
        let parts = columns.iter().zip(&cells).filter_map(|(column, cells)| {
            let value = cells.get(position).filter(|cell| !cell.is_empty())?.clone();
            Some(Member { name: column.name.as_ref().into(), at: value.span, value })
        });
        let members: Vec<_> = parts.collect();
        match members.first() {
            Some(first) => Node { span: first.value.span, kind: Kind::Map(members) },
            None => Node::empty(whole.span),
        }
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(item).collect()
}
