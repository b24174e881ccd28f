//! The atlases of a game file, and the table that they add.

use modpacker_core::fold;
use modpacker_core::schema::{Atlas, ByName, FRAMES, FieldSpec, Table, TableSource, TypeName};
use modpacker_core::tree::{Member, Node};
use modpacker_format::ModPath;

use super::{Loader, get, members, texts};

/// The largest texture that common graphics cards take.
const LARGEST_PAGE: u32 = 16_384;
const WIDEST_GAP: u32 = 64;

/// In the order of the values that `frames` gives them.
const FIELDS: [(&str, TypeName, &str); 11] = [
    ("source", TypeName::Text, "The path of the picture."),
    ("page", TypeName::Text, "The path of the page that holds it."),
    ("x", TypeName::Int, "Its left edge on the page."),
    ("y", TypeName::Int, "Its top edge on the page."),
    ("width", TypeName::Int, "Its width on the page."),
    ("height", TypeName::Int, "Its height on the page."),
    ("left", TypeName::Int, "How many transparent columns were cut from its left."),
    ("top", TypeName::Int, "How many transparent rows were cut from its top."),
    ("full_width", TypeName::Int, "Its width before it was trimmed."),
    ("full_height", TypeName::Int, "Its height before it was trimmed."),
    ("pixels", TypeName::Text, "The start of the hash of its pixels."),
];

impl Loader<'_, '_> {
    pub(super) fn atlases(&mut self, root: &Node, tables: &mut ByName<Table>) -> ByName<Atlas> {
        let all = members(root, "atlases");
        if !all.is_empty() {
            if let Some(own) = self.tables.values().find(|table| fold(&table.name) == FRAMES) {
                self.fault(
                    own.at,
                    "atlases add a table of this name",
                    "give your table another name",
                );
            }
            tables.insert(FRAMES.into(), frames());
        }
        let mut folded = std::collections::BTreeSet::new();
        for Member { name, at, .. } in all {
            let is_file_name = !name.contains('/') && name.len() <= 100 && !name.starts_with('.');
            if !is_file_name || ModPath::new(&**name).is_err() || !folded.insert(fold(name)) {
                self.fault(
                    *at,
                    "an atlas needs a name that its pages' files can have",
                    "use letters and digits",
                );
            }
        }
        all.iter().map(|member| (member.name.to_string(), self.atlas(&member.value))).collect()
    }

    fn atlas(&mut self, node: &Node) -> Atlas {
        let mut within = |key: &str, default: u32, least: u32, most: u32| {
            let value = get(node, key).unwrap_or(default);
            if let Some(written) = node.get(key)
                && !(least..=most).contains(&value)
            {
                self.fault(
                    written.span,
                    format!("`{key}` is from {least} to {most}"),
                    "correct it",
                );
            }
            value.clamp(least, most)
        };
        let (max_size, padding, extrude) = (
            within("max_size", 2048, 1, LARGEST_PAGE),
            within("padding", 1, 0, WIDEST_GAP),
            within("extrude", 1, 0, WIDEST_GAP),
        );
        let power_of_two = get(node, "power_of_two").unwrap_or(false);
        let files = texts(node, "files").into_iter();
        Atlas {
            files: files.map(|(it, at)| (it.into(), at.range().unwrap_or_default())).collect(),
            max_size: if power_of_two { 1 << max_size.ilog2() } else { max_size },
            padding,
            extrude,
            trim: get(node, "trim").unwrap_or(true),
            power_of_two,
            ship_sources: get(node, "ship_sources").unwrap_or(false),
        }
    }
}

fn frames() -> Table {
    let field = |(name, ty, doc): (&str, TypeName, &str)| {
        // Where a picture stands changes with the others, and is no change to it.
        let derived = ["page", "x", "y"].contains(&name);
        (
            name.to_owned(),
            FieldSpec { ty, doc: doc.into(), required: true, derived, ..FieldSpec::default() }
                .into_field(),
        )
    };
    let mut table = Table::default();
    table.doc = "Where each picture of an atlas is.".into();
    table.noun = "picture".into();
    table.fixed_ids = true;
    table.fields = FIELDS.into_iter().map(field).collect();
    table.source = Some(TableSource { id: vec![0], ..TableSource::default() });
    table
}
