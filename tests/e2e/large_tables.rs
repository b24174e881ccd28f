//! Large tables, which an editor and a build's cache keep between edits: of a game, and of a mod.

use std::path::Path;

use modpacker_analysis::layout::Contents;
use modpacker_analysis::{Purpose, Silent};
use modpacker_pipeline::open_workspace;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::cache::warm_equals_cold;
use crate::sandbox::{Sandbox, options, seeded_by_run};
use crate::workspace::{edited, learnt};

const GAME: &str = "title = 'Orchard'
[tables.kinds]
files = 'kinds*.csv'
id = 'id'
fields = { id = { type = 'text' }, size = { type = 'int', max = 99 } }
[tables.trees]
files = 'trees*.csv'
id = 'id'
[tables.trees.fields]
id = { type = 'text' }
size = { type = 'int', default = 5 }
kind = { type = 'ref', to = 'kinds' }
name = { type = 'text', unique = true }
[tables.visits]
files = 'visits*.csv'
[tables.visits.fields]
note = { type = 'text' }
size = { type = 'int' }
trees = { type = 'ref', to = 'trees', list = true }
[tables.pests]
files = 'pests*.csv'
id = 'id'
inherit = 'like'
fields = { id = { type = 'text' }, size = { type = 'int' }, eats = { type = 'ref', to = 'tools' } }
[tables.tools]
files = 'tools*.csv'
id = 'id'
rules = [{ name = 'light', assert = 'size < 95', severity = 'warning' }]
fields = { id = { type = 'text' }, size = { type = 'int', required = true } }
[tables.fairs]
files = 'fairs*.csv'
id = 'id'
fields = { id = { type = 'text' }, size = { type = 'int' } }
";

/// Each table's file, its header, and its row, in which `#` is the row's number and `%` a digit.
const TABLES: [(&str, &str, &str); 8] = [
    ("Orchard/kinds.csv", "id,size", "kind#,%"),
    ("Orchard/trees.csv", "id,size,kind,name", "tree#,%,kind%,Tree #"),
    ("Orchard/visits.csv", "note,size,trees", "visit#,%,tree%|tree2%"),
    ("Orchard/pests.csv", "id,size,like,eats", "pest#,%,,tool%"),
    ("Orchard/tools.csv", "id,size", "tool#,%"),
    ("Orchard/fairs.csv", "id,size", "fair#,%"),
    ("Graft/trees.csv", "id,size,kind,name", "scion#,%,kind1%,Scion #"),
    ("Graft/kinds.csv", "id,size", "kind#,1%"),
];

fn table(header: &str, row: &str, numbers: std::ops::Range<usize>) -> String {
    let line = |n: usize| row.replace('#', &n.to_string()).replace('%', &(n % 10).to_string());
    format!("{header}\n{}\n", Vec::from_iter(numbers.map(line)).join("\n"))
}

/// The game `Orchard`, and `Graft`, a mod of it.
fn orchard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Orchard/game.toml", GAME).write("Graft/modpacker.toml", "game = '../Orchard'");
    for (path, header, row) in TABLES {
        sandbox.write(path, table(header, row, 0..80));
    }
    sandbox.edit("Orchard/pests.csv", "pest70,0,,tool0", "pest70,,pest3,");
    sandbox
}

/// Most of these leave the tables without an error, so that a release is written.
fn edit(sandbox: &Sandbox, kind: u8, [file, one, other]: [Index; 3]) {
    let (path, header, row) = *file.get(&TABLES);
    let text = sandbox.read(path);
    let mut lines = Vec::from_iter(text.split_inclusive(|it| *it == b'\n').map(<[u8]>::to_vec));
    let at = 1 + one.index(lines.len() - 1);
    let comma = lines[at].iter().position(|it| *it == b',').unwrap_or(0);
    let second = path.replace('.', "2.");

    match kind {
        0..3 => lines[at].insert(comma + 1, b'9'),
        3 => lines[at].insert(comma, b'x'),
        4 => lines[at].insert(comma, b'\xe9'),
        5 => lines.truncate(lines.len() - 1),
        6 => lines.swap(1, at),
        7 if sandbox.exists(&second) => _ = sandbox.remove(&second),
        7 => _ = sandbox.write(&second, table(header, row, 100..103)),
        8 => {
            let default = format!("default = {}", other.index(9));
            sandbox.write("Orchard/game.toml", GAME.replace("default = 5", &default));
        }
        _ => lines = vec![edited(&text, kind % 8, one, other)],
    }
    sandbox.write(path, lines.concat());
}

proptest! {
    #![proptest_config(seeded_by_run(6))]

    #[test]
    fn after_any_edits_a_game_and_its_mod_are_the_same_live_cached_and_cold(
        edits in prop::collection::vec((0..13u8, any::<[Index; 3]>()), 10),
    ) {
        let sandbox = orchard();
        let open = |name, purpose| open_workspace(&sandbox.path(name), &options(purpose)).unwrap();
        let mut live = ["Orchard", "Graft"].map(|name| (name, open(name, Purpose::Edit)));
        let mut passing = sandbox.tree("");
        prop_assert!(live.iter().all(|(name, _)| warm_equals_cold(&sandbox, name, "")));

        for (kind, choices) in edits {
            edit(&sandbox, kind, choices);
            let mut passes = true;
            for (name, workspace) in &mut live {
                passes &= warm_equals_cold(&sandbox, name, "");
                workspace.refresh();
                let cold = open(name, Purpose::Query).analyze(&Silent).unwrap();
                prop_assert_eq!(learnt(&workspace.analyze(&Silent).unwrap()), learnt(&cold));
            }

            if passes {
                passing = sandbox.tree("");
            } else {
                // An error is taken back, as its maker would do.
                for (path, ..) in TABLES {
                    sandbox.write(path, &passing[path]);
                }
            }
        }
    }
}

#[test]
fn a_table_that_did_not_change_is_told_of_an_id_that_went() {
    let sandbox = orchard();
    sandbox.run("pack Orchard").exits(0);
    sandbox.edit("Orchard/trees.csv", "tree29,", "tree290,");
    let findings = sandbox.run("pack Orchard --format json").exits(1).findings();
    assert_eq!(findings[0], "visits.csv:11 error[unknown-id]");
}

#[test]
fn a_release_reads_only_the_tables_that_an_edit_bears_on() {
    let needs_visits_after = |path: &str, old: &str, new: &str| {
        let sandbox = orchard();
        let folder = sandbox.path("Orchard");
        let mut workspace = open_workspace(&folder, &options(Purpose::Check)).unwrap();
        let analysis = workspace.analyze(&Silent).unwrap();
        let kept = Contents::of(&analysis, &analysis.summary.files).kept_tables();

        let text = sandbox.text(&format!("Orchard/{path}")).replace(old, new);
        workspace.set_unsaved(Path::new(path), text.as_bytes());
        sandbox.remove("Orchard/visits.csv");
        workspace.check_for_release(&kept, &Silent).is_err()
    };

    assert!(!needs_visits_after("trees.csv", "tree70,0", "tree70,1"));
    assert!(!needs_visits_after("kinds.csv", "kind70,", "kind700,"));
    assert!(needs_visits_after("trees.csv", "tree70,", "tree700,"));
}
