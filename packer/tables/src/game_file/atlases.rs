//! The atlases of a game file, and the tables that they add.

use modpacker_core::schema::{ANIMATIONS, Atlas, ByName, FRAMES, Sheet, Table};
use modpacker_core::tree::{self, Member, Node};
use modpacker_core::{FileId, Piece, Tag, fold};
use modpacker_format::{Direction, ModPath};

use super::{Loader, get, members, patterns};

/// The largest texture that common graphics cards take.
const LARGEST_PAGE: u32 = 16_384;
const WIDEST_GAP: u32 = 64;

/// An hour, in milliseconds.
const LONGEST_FRAME: u32 = 3_600_000;

impl Loader<'_, '_> {
    pub(super) fn atlases(&mut self, root: &Node, tables: &mut ByName<Table>) -> ByName<Atlas> {
        let all = members(root, "atlases");
        if !all.is_empty() {
            if let Some(own) = self.tables.values().find(|table| fold(&table.name) == FRAMES) {
                let help = "give your table another name";
                self.fault(own.at, "atlases add a table of this name", help);
            }
            self.add_tables(tables);
        }
        let mut folded = std::collections::BTreeSet::new();
        for Member { name, at, .. } in all {
            let is_file_name = !name.contains('/') && name.len() <= 100 && !name.starts_with('.');
            if !is_file_name || ModPath::new(&**name).is_err() || !folded.insert(fold(name)) {
                let help = "use letters and digits";
                self.fault(*at, "an atlas needs a name that its pages' files can have", help);
            }
        }
        all.iter().map(|member| (member.name.to_string(), self.atlas(member))).collect()
    }

    /// A game that has a table `animations` of its own keeps that.
    fn add_tables(&mut self, tables: &mut ByName<Table>) {
        let ours = tree::toml(Piece::new(FileId(0), include_str!("atlas_tables.toml"))).root;
        let has_animations = tables.keys().any(|name| fold(name) == ANIMATIONS);
        for member in ours.members().unwrap_or_default() {
            if member.name == ANIMATIONS && has_animations {
                continue;
            }

            let mut table = self.table(member);
            table.fixed_ids = true;
            let source = table.source.as_mut().expect("a game file's table has a source");
            source.is_of_atlases = true;
            for (name, field) in &mut table.fields {
                // Where a picture stands changes with the others, and is no change to it.
                field.derived = ["page", "x", "y"].contains(&name.as_str());
                // Most frames have no slices, and no older pack has the field.
                field.default = None;
            }
            tables.insert(member.name.to_string(), table);
        }
    }

    fn within(&mut self, node: &Node, key: &str, default: u32, (least, most): (u32, u32)) -> u32 {
        let value = get(node, key).unwrap_or(default);
        if let Some(written) = node.get(key)
            && !(least..=most).contains(&value)
        {
            self.fault(written.span, format!("`{key}` is from {least} to {most}"), "correct it");
        }
        value.clamp(least, most)
    }

    fn atlas(&mut self, Member { at, value: node, .. }: &Member) -> Atlas {
        let (mut files, mut sheets) = (patterns(node, "files"), ByName::default());
        for Member { name, at, value } in members(node, "sheets") {
            files.push((name.to_string(), at.range().unwrap_or_default()));
            sheets.insert(name.to_string(), self.sheet(value));
        }
        if node.members().is_some() && node.get("files").or(node.get("sheets")).is_none() {
            let help = "name its pictures, as in `files = \"art/**\"`";
            self.fault(*at, "this atlas has no `files`", help);
        }

        let max_size = self.within(node, "max_size", 2048, (1, LARGEST_PAGE));
        let power_of_two = get(node, "power_of_two").unwrap_or(false);
        Atlas {
            files,
            max_size: if power_of_two { 1 << max_size.ilog2() } else { max_size },
            padding: self.within(node, "padding", 1, (0, WIDEST_GAP)),
            extrude: self.within(node, "extrude", 1, (0, WIDEST_GAP)),
            trim: get(node, "trim").unwrap_or(true),
            power_of_two,
            ship_sources: get(node, "ship_sources").unwrap_or(false),
            has_json: get(node, "json").unwrap_or(false),
            sheets,
        }
    }

    fn sheet(&mut self, node: &Node) -> Sheet {
        let (width, height): (u32, u32) = get(node, "grid").unwrap_or((1, 1));
        if let Some(grid) = node.get("grid")
            && (width.min(height) == 0 || width.max(height) > LARGEST_PAGE)
        {
            let help = "correct it";
            self.fault(grid.span, format!("a cell's side is from 1 to {LARGEST_PAGE}"), help);
        }

        let mut tags = Vec::new();
        for Member { name, at, value } in members(node, "tags") {
            self.check_name(name, *at);
            let numbers = node.get("tags").and_then(|tags| get::<Vec<u32>>(tags, name));
            let (first, last) = match numbers.as_deref() {
                Some(&[first, last]) => (first as usize, last as usize),
                _ => {
                    let help = "write `[0, 3]`";
                    self.fault(value.span, "a tag has its first and its last frame", help);
                    continue;
                }
            };

            let direction = if first > last { Direction::Reverse } else { Direction::Forward };
            let frames = first.min(last)..first.max(last).saturating_add(1);
            tags.push(Tag { name: Some(name.trim().into()), frames, direction, repeat: 0 });
        }

        Sheet {
            grid: (width, height),
            margin: self.within(node, "margin", 0, (0, LARGEST_PAGE)),
            spacing: self.within(node, "spacing", 0, (0, LARGEST_PAGE)),
            duration: self.within(node, "duration", 100, (1, LONGEST_FRAME)),
            tags,
        }
    }
}
