//! Edits a game file so that it says what something was called.

use std::ops::Range;

use modpacker_core::adding::line_at;
use modpacker_core::schema::{GameFile, NamedId};
use modpacker_core::tree::{self, Member, Node};
use modpacker_core::{FileId, Piece, Registry, Span, shown};

use crate::bind::only_place_of;
use crate::escape::{toml_key, toml_string};
use crate::game_file::{load, members};
use crate::parse::RepeatedKeys;

/// Bytes of the game file's text, and what takes their place.
pub type TextEdits = Vec<(Range<usize>, String)>;

/// What is renamed.
#[derive(Clone, Copy)]
pub enum Renaming<'a> {
    Id {
        table: &'a str,
        old: &'a str,
    },
    Table(&'a str),
    /// A field, a variant or a choice's word, after the table or the type that it is in, with dots.
    Path(&'a str),
}

/// Gives the name that it has had too. The error says why the game file has no such thing.
pub fn rename(text: &str, what: Renaming, new: &str) -> Result<(String, TextEdits), String> {
    let piece = Piece::new(FileId(0), text);
    let root = tree::toml(piece).into_result().map_err(|fault| fault.message)?;
    let mut editor = Editor { text, root: &root, edits: TextEdits::new() };
    let table = |name: &str| {
        let mut tables = members(&root, "tables").iter();
        tables
            .find(|it| it.name == name)
            .ok_or_else(|| format!("there is no table `{}`", shown(name)))
    };

    let old = match what {
        Renaming::Id { table: name, old } => {
            editor.add_renamed(&table(name)?.value, old, new)?;
            old
        }
        Renaming::Table(old) => editor.rename_key(table(old)?, new),
        Renaming::Path(path) => match editor.find(path) {
            Some(Definition::Key(member)) => editor.rename_key(member, new),
            Some(Definition::Word { choice, word }) => {
                let old = word.text().unwrap_or_default();
                editor.replace(word.span, new, toml_string);
                editor.add_renamed(choice, old, new)?;
                old
            }
            None => {
                let forms = "TABLE.FIELD, or TABLE.FIELD.WORD";
                return Err(format!("the game file has nothing there: write {forms}"));
            }
        },
    };
    Ok((old.into(), editor.edits))
}

/// For the places in `text` that still say `old`, and so are mistakes: keys such as `id` and `to`,
/// defaults, and rules. Empty once it loads. The error is a mistake that is something else.
pub fn follow_rename(
    text: &str,
    old: &str,
    new: &str,
    games: &Registry,
) -> Result<TextEdits, String> {
    let Err(findings) = load(text, games) else { return Ok(TextEdits::new()) };
    let edit = |at: Span| {
        let range = at.range()?;
        let written = text.get(range.clone())?;
        let bare = written.trim_matches(['`', '\'', '"']);
        let start = range.start + written.find(bare)?;
        if bare == old { Some((start..start + old.len(), new.to_owned())) } else { None }
    };

    let edits = TextEdits::from_iter(findings.iter().filter_map(|finding| edit(finding.at)));
    if edits.is_empty() { Err(findings[0].message.clone()) } else { Ok(edits) }
}

/// For the defaults and the rules that name the id `old` of `table`. Where it is not clear how to
/// write `new`, there is no edit, and a check then reports the old id.
pub fn follow_id(file: &GameFile, table: &str, old: &str, new: &str) -> TextEdits {
    if new.contains(['"', '\'', '\\']) {
        return TextEdits::new();
    }

    let edit = |named: &NamedId| {
        let start = named.at.start + only_place_of(old, file.text.get(named.at.clone())?)?;
        Some((start..start + old.len(), new.to_owned()))
    };
    let is_old = |named: &&NamedId| named.id == old && named.tables.iter().any(|it| it == table);
    let mut edits = TextEdits::from_iter(file.named_ids.iter().filter(is_old).filter_map(edit));
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup();
    edits
}

/// For the places where `text` names the file `old` by its path, and not by a pattern: among
/// `files` and `sheets`, and in defaults.
pub fn follow_file(text: &str, old: &str, new: &str) -> TextEdits {
    let piece = Piece::new(FileId(0), text);
    let root = tree::toml(piece).root;
    let mut editor = Editor { text, root: &root, edits: TextEdits::new() };

    for Member { value: node, .. } in
        members(&root, "tables").iter().chain(members(&root, "atlases"))
    {
        let patterns = node.get("files").into_iter().flat_map(Node::one_or_many);
        for path in patterns.filter(|it| it.text() == Some(old)) {
            editor.replace(path.span, new, toml_string);
        }
        for sheet in members(node, "sheets").iter().filter(|it| it.name == old) {
            editor.replace_key(sheet.at, new);
        }
    }

    let mut waiting = vec![(&root, false)];
    while let Some((node, is_default)) = waiting.pop() {
        if is_default && node.text() == Some(old) {
            editor.replace(node.span, new, toml_string);
        }
        let members = node.members().unwrap_or_default().iter();
        waiting.extend(members.map(|it| (&it.value, is_default || it.name == "default")));
        waiting.extend(node.items().unwrap_or_default().iter().map(|item| (item, is_default)));
    }
    editor.edits
}

enum Definition<'n> {
    Key(&'n Member<'n>),
    Word { choice: &'n Node<'n>, word: &'n Node<'n> },
}

struct Editor<'n> {
    text: &'n str,
    root: &'n Node<'n>,
    edits: TextEdits,
}

impl<'n> Editor<'n> {
    fn find(&self, path: &str) -> Option<Definition<'n>> {
        let starts = members(self.root, "tables").iter().chain(members(self.root, "types"));
        starts.into_iter().find_map(|it| {
            self.find_in(&it.value, path.strip_prefix(&*it.name)?.strip_prefix('.')?)
        })
    }

    fn find_in(&self, node: &'n Node<'n>, path: &str) -> Option<Definition<'n>> {
        let (mut waiting, mut seen) = (vec![node], Vec::new());
        while let Some(node) = waiting.pop() {
            for member in members(node, "fields").iter().chain(members(node, "variants")) {
                let found = match path.strip_prefix(&*member.name) {
                    Some("") => Some(Definition::Key(member)),
                    rest => {
                        rest.and_then(|rest| self.find_in(&member.value, rest.strip_prefix('.')?))
                    }
                };
                if found.is_some() {
                    return found;
                }
            }

            let ty = node.get("type").and_then(Node::text);
            let mut words = node.get("values").into_iter().flat_map(Node::one_or_many);
            if ty == Some("choice")
                && let Some(word) = words.find(|word| word.text() == Some(path))
            {
                return Some(Definition::Word { choice: node, word });
            }

            let inner = ["of", "key", "value"].into_iter().filter_map(|key| node.get(key));
            waiting.extend(inner.flat_map(Node::one_or_many));
            if !seen.contains(&ty) {
                seen.push(ty);
                waiting.extend(ty.and_then(|name| self.root.get("types")?.get(name)));
            }
        }
        None
    }

    /// Replaces a key or a value with its quotes. `spell` gives the new one those that it needs.
    fn replace(&mut self, at: Span, new: &str, spell: fn(&str) -> String) {
        self.edits.push((self.with_quotes(at), spell(new)));
    }

    fn with_quotes(&self, at: Span) -> Range<usize> {
        let range = at.range().unwrap_or_default();
        let is_quote = |c: &char| ['"', '\''].contains(c);
        let count = self.text[..range.start].chars().rev().take_while(is_quote).count();
        range.start - count..range.end + count
    }

    fn insert(&mut self, offset: usize, text: String) {
        self.edits.push((offset..offset, text));
    }

    fn replace_key(&mut self, at: Span, new: &str) {
        let repeated = RepeatedKeys::of_game_file(Piece::new(FileId(0), self.text));
        repeated.others(at).chain([at]).for_each(|at| self.replace(at, new, toml_key));
    }

    /// Gives the old name.
    fn rename_key(
        &mut self,
        Member { name: old, at, value }: &'n Member<'n>,
        new: &str,
    ) -> &'n str {
        self.replace_key(*at, new);
        match value.get("was") {
            Some(was) => {
                let earlier =
                    was.one_or_many().iter().filter_map(Node::text).filter(|it| *it != new);
                let names = Vec::from_iter(earlier.chain([&**old]).map(toml_string));
                self.edits.push((self.with_quotes(was.span), format!("[{}]", names.join(", "))));
            }
            None => self.add(value, format!("was = {}", toml_string(old))),
        }
        old
    }

    fn add_renamed(&mut self, node: &Node, old: &str, new: &str) -> Result<(), String> {
        let entry = format!("{} = {}", toml_key(old), toml_string(new));
        let Some(renamed) = node.get("renamed") else {
            self.add(node, format!("renamed = {{ {entry} }}"));
            return Ok(());
        };

        let mut is_added = false;
        for Member { name, at, value } in renamed.members().unwrap_or_default() {
            if name == new {
                if let Some(other) = value.text().filter(|present| *present != old) {
                    let (new, other) = (shown(new), shown(other));
                    return Err(format!(
                        "older mods mean `{other}` by `{new}`; to use it again, take it out of `renamed`"
                    ));
                }

                // It gets its earlier name back.
                self.replace(*at, old, toml_key);
                is_added = true;
            }
            if name == new || value.text() == Some(old) {
                self.replace(value.span, new, toml_string);
            }
        }
        if !is_added {
            self.add(renamed, entry);
        }
        Ok(())
    }

    /// Adds `entry` to a map, in the way that its other keys are written.
    fn add(&mut self, map: &Node, entry: String) {
        let (text, range) = (self.text, map.span.range().unwrap_or_default());
        if let Some(inside) =
            text[range.clone()].strip_prefix('{').and_then(|it| it.strip_suffix('}'))
        {
            let inside = inside.trim_end().trim_end_matches(',');
            let entry = if inside.is_empty() { format!(" {entry} ") } else { format!(", {entry}") };
            return self.insert(range.start + 1 + inside.len(), entry);
        }

        let plain =
            map.members().unwrap_or_default().iter().filter(|it| it.value.members().is_none());
        let last = plain.filter(|it| it.name != "rules").max_by_key(|member| member.at);
        let (end, dotted) = match last {
            Some(Member { at, value, .. }) => {
                let start = self.with_quotes(*at).start;
                (self.with_quotes(value.span).end, &text[line_at(text, start).start..start])
            }
            None => (range.end, ""),
        };
        self.insert(line_at(text, end).end, format!("\n{dotted}{entry}"));
    }
}
