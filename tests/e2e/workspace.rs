//! A live workspace against a cold one, and the analysis without a disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use modpacker_analysis::{
    Analysis, Finding, MemoryVfs, Options, Purpose, Silent, Summary, Workspace, layout,
};
use modpacker_core::schema::{Schema, Severity};
use modpacker_core::syntax::{Document, Syntax};
use modpacker_core::{Compiled, Content, Context, Game, Registry, Rule};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::sandbox::{Sandbox, options, project, seeded_by_run, tree};

pub(crate) const EXAMPLES: [&str; 5] =
    ["LanternFen", "Teacup", "Teakettle", "MidnightPantry", "MarmaladeVaults"];

const OWN_GAME: &str = "PuddlePost/assets";

type Files = BTreeMap<String, Vec<u8>>;

pub(crate) fn in_memory(name: &str, files: &Files, options: Options) -> Workspace {
    let (root, mut vfs) = (Path::new("/").join(name), MemoryVfs::default());
    for (path, bytes) in files {
        vfs.insert(root.join(path), bytes);
    }
    Workspace::open(Arc::new(vfs), &root, options).unwrap()
}

fn live() -> Options {
    options(Purpose::Edit)
}

fn printed(summary: &Summary) -> Vec<String> {
    let findings = summary.verdict.findings.iter().map(|it| {
        format!(
            "{:?}",
            (it.rule.name, it.severity, &it.at, &it.message, &it.help, &it.related, &it.fix)
        )
    });
    let files = summary.files.iter().map(|file| format!("{} {:?}", file.path, file.read_as));
    findings.chain(files).chain([format!("{} {:?}", summary.title(), summary.tables)]).collect()
}

/// All that it has learnt, without the ids of files.
pub(crate) fn learnt(analysis: &Analysis) -> Vec<String> {
    let occurrences = analysis
        .occurrences()
        .map(|it| format!("{:?}", (it.kind, &it.name, it.role, it.owner, analysis.place(it.span))));
    let scripts = (0..analysis.records().len()).flat_map(|record| analysis.script(record));
    let mut all: Vec<_> = occurrences.collect();
    all.sort();
    all.push(layout::Contents::of(analysis, &analysis.summary.files).key.to_string());
    all.into_iter().chain(scripts).chain(printed(&analysis.summary)).collect()
}

pub(crate) fn edited(text: &[u8], kind: u8, one: Index, other: Index) -> Vec<u8> {
    let mut lines: Vec<_> = text
        .split_inclusive(|byte| *byte == b'\n')
        .map(<[u8]>::to_vec)
        .chain([b"\n".into()])
        .collect();
    let (at, to) = (one.index(lines.len()), other.index(lines.len()));
    match kind {
        0 => drop(lines.remove(at)),
        1 => lines.insert(to, lines[at].clone()),
        2 => lines.swap(at, to),
        _ => *other.get_mut(&mut lines[at]) = b"7x\"{"[usize::from(kind % 4)],
    }
    lines.concat()
}

proptest! {
    #![proptest_config(seeded_by_run(6))]

    #[test]
    fn after_any_edits_a_live_workspace_and_its_cache_equal_a_cold_one(edits in prop::collection::vec((0..11u8, any::<[Index; 3]>()), 8)) {
        for name in EXAMPLES.into_iter().chain([OWN_GAME]) {
            let (sandbox, mut files) = (Sandbox::with_example(name), tree(&project("examples").join(name)));
            let mut workspace = modpacker_pipeline::open_workspace(&sandbox.path(name), &live()).unwrap();
            workspace.analyze(&Silent).unwrap();
            for (kind, [file, one, other]) in &edits {
                let texts: Vec<_> = files.keys().filter(|path| modpacker_core::is_text(&files[*path])).cloned().collect();
                let path = file.get(&texts);
                let text = edited(&files[path], *kind, *one, *other);
                let saved = workspace.save();
                match kind {
                    0..8 => {
                        workspace.set_unsaved(Path::new(path), &text);
                        files.insert(path.clone(), text);
                    }
                    8 => {
                        let copy = path.replacen('.', "2.", 1);
                        sandbox.write(&format!("{name}/{copy}"), &text);
                        workspace.discard_unsaved(Path::new(&copy));
                        files.insert(copy, text);
                    }
                    _ => {
                        let gone = one.get(&Vec::from_iter(files.keys().cloned())).clone();
                        sandbox.remove(&format!("{name}/{gone}"));
                        workspace.discard_unsaved(Path::new(&gone));
                        files.remove(&gone);
                    }
                }
                let cold = in_memory(name, &files, options(Purpose::Query)).analyze(&Silent).unwrap();
                prop_assert_eq!(learnt(&workspace.analyze(&Silent).unwrap()), learnt(&cold));
                for cache in [saved, workspace.save()] {
                    let warm = in_memory(name, &files, options(Purpose::Check)).restored(&cache).check(&Silent).unwrap().summary;
                    prop_assert_eq!(printed(&warm), printed(&cold.summary));
                }
            }
        }
    }
}

#[test]
fn one_edit_costs_one_parse_and_an_unchanged_mod_none() {
    for name in ["LanternFen", "Teacup"] {
        let mut workspace = in_memory(name, &tree(&project("examples").join(name)), live());
        let first = workspace.analyze(&Silent).unwrap().summary.clone();
        assert!(workspace.take_parsed(&first).len() > 5);
        workspace.analyze(&Silent).unwrap();
        assert!(workspace.take_parsed(&first).is_empty());
        for file in first
            .files
            .iter()
            .filter(|file| file.read_as.is_some() && file.facts.content == Content::Text)
        {
            workspace.set_unsaved(&file.source, &[file.read().unwrap(), b"\n".into()].concat());
            let next = workspace.analyze(&Silent).unwrap().summary.clone();
            assert_eq!(workspace.take_parsed(&next), [&file.path]);
        }
    }
}

#[test]
fn a_tables_rows_are_kept_until_its_file_or_the_game_file_changes() {
    let files = tree(&project("examples").join(OWN_GAME));
    let mut workspace = in_memory(OWN_GAME, &files, live());
    let mut parsed_after_edit_of = |path: &str| {
        workspace.set_unsaved(Path::new(path), &[&files[path][..], b"\n"].concat());
        let summary = workspace.analyze(&Silent).unwrap().summary.clone();
        Vec::from_iter(workspace.take_parsed(&summary).iter().map(ToString::to_string)).join(" ")
    };

    let all = "data/gear.json data/hazards.toml data/phrases.toml data/stops.csv lang/de.po \
        maps/pond.tmj";
    assert_eq!(parsed_after_edit_of("data/gear.json"), all);
    assert_eq!(parsed_after_edit_of("data/stops.csv"), "data/stops.csv");
    assert_eq!(parsed_after_edit_of("game.toml"), all);
}

#[test]
fn a_kept_scene_or_map_follows_an_edit_elsewhere_and_its_undoing() {
    let mut saved = tree(&project("examples/Teacup"));
    saved.get_mut("story/clock.txt").unwrap().extend(b"WAIT soon\n");
    let cold = |files: &Files| {
        learnt(&in_memory("Teacup", files, options(Purpose::Query)).analyze(&Silent).unwrap())
    };
    let mut workspace = in_memory("Teacup", &saved, live());
    let before = learnt(&workspace.analyze(&Silent).unwrap());
    let edits = [
        // The scene in `teahouse.txt` is now the first to have the faulty line.
        ("story/basics.txt", "#include story\\clock.txt", ""),
        ("story/clock.txt", "IF T2 @onTime", "IF T2 @onTine"),
        ("story/teahouse.txt", "SCENE 10,", "SCENE 12,"),
        ("story/teahouse.txt", "SCENE 10,", "N: 10,"),
        ("tables/all.txt", "0, teacup.jpg", "7, teacup.jpg"),
    ];
    for (path, old, new) in edits {
        let text = String::from_utf8_lossy(&saved[path]).replace(old, new);
        workspace.set_unsaved(Path::new(path), text.as_bytes());
        let mut edited = saved.clone();
        edited.insert(path.into(), text.into());
        let after = learnt(&workspace.analyze(&Silent).unwrap());
        assert_ne!(after, before, "{old}");
        assert_eq!(after, cold(&edited), "{old}");
        workspace.discard_unsaved(Path::new(path));
        assert_eq!(learnt(&workspace.analyze(&Silent).unwrap()), before, "{old}");
    }
}

#[test]
fn a_map_that_could_not_be_read_is_not_kept_as_an_empty_one() {
    let sandbox = Sandbox::with_example("Teacup");
    let open = || modpacker_pipeline::open_workspace(&sandbox.path("Teacup"), &live()).unwrap();
    let (links, away) = (sandbox.path("Teacup/maps/teacup.obl"), sandbox.path("away"));
    let maps = std::fs::read_to_string(sandbox.path("Teacup/tables/all.txt")).unwrap();
    let renumber = |workspace: &mut Workspace| {
        let text = maps.replace("0, teacup.jpg", "7, teacup.jpg");
        workspace.set_unsaved(Path::new("tables/all.txt"), text.as_bytes());
    };
    let mut workspace = open();
    workspace.analyze(&Silent).unwrap();
    renumber(&mut workspace);
    std::fs::rename(&links, &away).unwrap();
    assert!(workspace.analyze(&Silent).is_err());
    std::fs::rename(&away, &links).unwrap();

    let mut fresh = open();
    renumber(&mut fresh);
    assert_eq!(
        learnt(&workspace.analyze(&Silent).unwrap()),
        learnt(&fresh.analyze(&Silent).unwrap())
    );
}

#[test]
fn a_file_that_is_saved_twice_in_a_moment_is_read_both_times() {
    let sandbox = Sandbox::with_mod("Fen");
    let mut workspace = modpacker_pipeline::open_workspace(&sandbox.path("Fen"), &live()).unwrap();
    for id in (10..30).map(|number| format!("eft{number}")) {
        sandbox.write("Fen/monsters.txt", format!("id: {id}\nname: Eft\ngfx: newt\nhp: 4\n"));
        workspace.discard_unsaved(Path::new("monsters.txt"));
        assert!(workspace.analyze(&Silent).unwrap().find("monsters", &id).is_some());
    }
}

#[test]
fn a_preview_has_the_findings_that_the_edited_line_gets() {
    let edits = [
        ("Teacup", "story/clock.txt", "IF T2 @onTime", "IFF T2 @onTime"),
        ("Teacup", "story/teahouse.txt", "SCENE 10,", "SCENE 10 ,"),
        ("LanternFen", "monsters.txt", "hp: ", "hp: many"),
        ("LanternFen", "monsters.txt", "gfx: ", "gfx: no_"),
    ];
    let mut count = 0;
    for (name, path, old, new) in edits {
        let mut workspace = in_memory(name, &tree(&project("examples").join(name)), live());
        let before = workspace.analyze(&Silent).unwrap();
        let file = before.summary.file(path).unwrap();
        let text = String::from_utf8(file.read().unwrap()).unwrap().replacen(old, new, 1);
        let preview = before.preview(file.id, &text).unwrap().findings;

        workspace.set_unsaved(Path::new(path), text.as_bytes());
        let after = workspace.analyze(&Silent).unwrap();
        let all = after.summary.verdict.findings.iter().filter(|it| it.at.path == path);
        let shown = |it: &Arc<Finding>| (it.at.range.clone(), it.message.clone());
        assert_eq!(Vec::from_iter(preview.iter().map(shown)), Vec::from_iter(all.map(shown)));
        count += preview.len();
    }
    assert_eq!(count, 3);
}

#[test]
fn a_file_keeps_its_id_and_an_analysis_its_text_while_the_mod_changes() {
    let mut workspace = in_memory("Fen", &tree(&project("examples/LanternFen")), live());
    let before = workspace.analyze(&Silent).unwrap();
    let seen = learnt(&before);
    workspace.set_unsaved(Path::new("a/new.txt"), b"id: eft\nname: Eft\ngfx: kaisernova\nhp: 4\n");
    workspace.set_unsaved(Path::new("items.txt"), b"");
    let after = workspace.analyze(&Silent).unwrap();
    assert!(after.find("monsters", "eft").is_some() && after.table("items").is_empty());
    assert!(before.summary.files.iter().all(|file| after.file(file.id).path == file.path));
    assert_eq!(learnt(&before), seen);
}

#[test]
fn a_release_built_in_memory_equals_the_one_on_the_disk() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/large.dat", [0, 1, 2, 3, 5].repeat(1_800_000)).run("pack Fen").exits(0);
    let analysis =
        in_memory("Fen", &sandbox.tree("Fen"), options(Purpose::Query)).analyze(&Silent).unwrap();
    let built = layout::build(&analysis, modpacker_pipeline::deflate).unwrap();
    assert!([built.pack, built.manifest, built.zip] == sandbox.release("dist/Fen"));
}

/// It has one rule, which each of its mods breaks.
struct Pedant;

modpacker_core::declare_rules! { pub(crate),
    /// A mod has a file.
    /// Nothing can be done about that.
    HAS_A_FILE = Note "has-a-file";
}

impl Game for Pedant {
    fn schema(&self) -> &Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
            Schema::load("pedant", &[("game", "title = 'Pedant'\nversion = 1")], "").unwrap()
        });
        &SCHEMA
    }

    fn rules(&self) -> Vec<&'static Rule> {
        ALL.into()
    }

    fn recognise(&self, path: &str, _: &str) -> u32 {
        u32::from(path.ends_with(".pedant"))
    }

    fn compile(&self, context: &Context) -> Compiled {
        let findings = context.folder.files().map(|(file, _)| HAS_A_FILE.at(file.whole(), "here"));
        Compiled { findings: findings.collect(), ..Compiled::default() }
    }

    fn syntax<'s>(&'s self, _: &Document<'_, 's>) -> Syntax<'s> {
        Syntax::default()
    }
}

#[test]
fn a_run_knows_the_games_and_the_rules_of_its_registry_and_no_others() {
    let findings = |config: &str| {
        let files = [("a.pedant", "a"), ("modpacker.toml", config)];
        let files = files.map(|(path, text)| (path.into(), text.into())).into();
        let options = Options::new(Registry::new(vec![Arc::new(Pedant)]), Purpose::Check);
        let checked = in_memory("Mod", &files, options).check(&Silent).unwrap();
        Vec::from_iter(checked.verdict.findings.iter().map(|it| (it.rule.name, it.severity)))
    };

    assert_eq!(findings(""), [("has-a-file", Severity::Note)]);
    assert_eq!(findings("rules.has-a-file = 'deny'"), [("has-a-file", Severity::Error)]);
    assert!(findings("game = 'heartwood'").contains(&("bad-config", Severity::Error)));
}
