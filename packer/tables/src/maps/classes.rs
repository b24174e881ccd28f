//! The classes in a project of Tiled. A map holds only the values that differ from their defaults.

use foldhash::HashMap;
use modpacker_core::Finding;
use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::tree::{Kind, Member, Node};

use super::inherit::merge;
use super::model::{MapFile, Object, for_each, text, weight};
use super::tiled::property;

const MAX_DEPTH: usize = 32;
/// Of the values that one object, or all of a project's classes, take from the classes of their
/// properties.
pub(super) const MAX_VALUES: usize = 200_000;

type Classes = HashMap<String, Object>;

pub(super) fn read(project: &Node) -> Result<MapFile, Box<Finding>> {
    let (mut file, mut written) = (MapFile::default(), Classes::default());
    for_each(project, "propertyTypes", |node| {
        let (Some("class"), Some(name)) = (text(node, "type"), text(node, "name")) else { return };
        let mut class = Object::at(node);
        for_each(node, "members", |member| class.properties.extend(property(member, &mut file)));

        // Tiled gives every member a default, and an empty one stands for none.
        class
            .properties
            .retain(|it| !it.member.value.is_empty() && it.member.value.text() != Some(""));
        written.insert(name.into(), class);
    });
    file.links.sort_by_key(|link| link.at);

    let mut budget = MAX_VALUES;
    for (name, class) in &written {
        let Some(class) = completed(class, &written, MAX_DEPTH, &mut budget) else {
            let message = "these classes hold themselves, or too many other classes";
            let finding = OVER_LIMIT.at(project.span.file.whole(), message);
            return Err(finding.help("change their members in Tiled's Custom Types Editor").into());
        };
        file.classes.insert(name.clone(), class);
    }
    Ok(file)
}

/// With the defaults of its members' own classes. `None` past a limit.
fn completed(class: &Object, all: &Classes, depth: usize, budget: &mut usize) -> Option<Object> {
    let mut class = class.clone();
    for property in &mut class.properties {
        let Some(inner) = property.class.as_ref().and_then(|name| all.get(name)) else { continue };
        let inner = completed(inner, all, depth.checked_sub(1)?, budget)?;
        let defaults = Vec::from_iter(inner.properties.into_iter().map(|it| it.member));
        add_defaults(&mut property.member.value, &defaults, budget)?;
    }
    Some(class)
}

/// `value` is of a class that has these `defaults`, or is a list of such values. `None` if they
/// are more than is left of `budget`.
pub(super) fn add_defaults(
    value: &mut Node<'static>,
    defaults: &[Member<'static>],
    budget: &mut usize,
) -> Option<()> {
    if let Kind::List(items) = &mut value.kind {
        return items.iter_mut().try_for_each(|item| add_defaults(item, defaults, budget));
    }

    let defaults = Node { span: value.span, kind: Kind::Map(defaults.to_vec()) };
    *budget = budget.checked_sub(weight(&defaults))?;
    merge(value, defaults);
    Some(())
}
