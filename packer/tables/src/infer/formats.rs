//! Which format the files have whose extension does not tell.

use std::collections::BTreeMap;

use modpacker_core::schema::Schema;
use modpacker_core::tree::Node;
use modpacker_core::{Content, Entry, Folder};

use crate::parse::Format;

/// Prose and code can be valid YAML, and tools' files valid JSON.
const NOT_DATA: &str = "txt md rst log html css js ts lua py rs cs gd sh bat ini cfg conf lock meta import manifest map gltf ipynb \
    po pot properties unity prefab mat controller anim ldtk tiled-project tiled-session";
/// Of each extension, this many files are tried.
const ENOUGH: usize = 20;

/// The files that may hold tables, each with its format.
pub(super) fn table_files<'a>(
    folder: &'a Folder,
    existing: Option<&Schema>,
) -> Vec<(&'a Entry, Format)> {
    let (mut files, mut unknown) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (_, entry) in folder.files().filter(|(_, entry)| entry.declared.is_none()) {
        let tables = existing
            .iter()
            .flat_map(|schema| entry.tables.iter().map(|name| &schema.tables[*name]));
        match Format::for_tables(&entry.path, &Vec::from_iter(tables)) {
            Some(format) => files.push((entry, format)),
            None if entry.content == Content::Text && !entry.is_for_people() => {
                unknown.entry(entry.extension()).or_default().push(entry);
            }
            None => {}
        }
    }

    unknown.retain(|extension, _| {
        !extension.is_empty() && !NOT_DATA.split_whitespace().any(|it| it == extension)
    });
    for entries in unknown.into_values() {
        let fits = |format: &Format| {
            // `None` if the file is no list and no map in this format.
            let has_records = |entry: &&Entry| {
                let root = format.tree(folder.text(entry.id)?).ok()?.into_result().ok()?;
                if root.is_scalar() { None } else { Some(has_depth(&root)) }
            };
            let outcomes = Vec::from_iter(entries.iter().take(ENOUGH).map(has_records));
            outcomes.contains(&Some(true))
                && outcomes.iter().flatten().count() * 10 >= outcomes.len() * 9
        };
        if let Some(format) = [Format::Json, Format::Yaml].into_iter().find(fits) {
            files.extend(entries.into_iter().map(|entry| (entry, format)));
        }
    }

    files.sort_by_key(|(entry, _)| entry.id);
    files
}

/// Whether it has a map of several keys within a list or a map, which a text has not by chance.
fn has_depth(node: &Node) -> bool {
    let values = node.members().into_iter().flatten().map(|member| &member.value);
    let mut inner = values.chain(node.items().into_iter().flatten());
    inner.any(|it| it.members().is_some_and(|members| members.len() > 1) || has_depth(it))
}
