//! `rename`, `add` and `check --fix` that fail, are killed, or race one another.

use std::io;
use std::path::Path;
use std::sync::Mutex;

use modpacker_analysis::{Error, Kind, Progress, Purpose, Silent, plan_addition, plan_rename};
use modpacker_pipeline::{Observer, SourceWriter, open_workspace, real_path};

use crate::sandbox::{Sandbox, options};

/// Fails one write, and keeps the folder as a kill at that moment would leave it.
struct StopAt<'a> {
    sandbox: &'a Sandbox,
    /// The writes that may still pass, and the copy once there is one.
    state: Mutex<(usize, Option<Sandbox>)>,
}

impl<'a> StopAt<'a> {
    fn step(step: usize, sandbox: &'a Sandbox) -> Self {
        Self { sandbox, state: Mutex::new((step, None)) }
    }

    fn killed(self) -> Option<Sandbox> {
        self.state.into_inner().unwrap().1
    }
}

impl Progress for StopAt<'_> {}

impl Observer for StopAt<'_> {
    fn before_write(&self, _: &Path) -> io::Result<()> {
        let (left, killed) = &mut *self.state.lock().unwrap();
        if *left > 0 {
            *left -= 1;
            return Ok(());
        }
        killed.get_or_insert_with(|| self.sandbox.copy());
        Err(io::ErrorKind::StorageFull.into())
    }
}

fn rename(
    sandbox: &Sandbox,
    [kind, old, new]: [&str; 3],
    observer: &dyn Observer,
) -> Result<(), Error> {
    let mut workspace = open_workspace(&sandbox.path("Fen"), &options(Purpose::Query))?;
    let writer = SourceWriter::open(&workspace.unread().root, observer)?;
    let analysis = workspace.analyze(&Silent)?;
    let kind = Kind::named(kind, &modpacker_schemas::HEARTWOOD)?;
    let rename = plan_rename(&mut workspace, &analysis, kind, old, new, false)?;
    writer.write(&rename.edited, rename.moved.as_ref())
}

const OF_A_SPRITE: [&str; 3] = ["sprite", "newt", "eft"];

/// `Fen`, with `monsters.txt` renamed and `sprites.txt` not yet.
fn half_renamed() -> Sandbox {
    let killed_at = |step| {
        let sandbox = Sandbox::with_mod("Fen");
        let stop = StopAt::step(step, &sandbox);
        rename(&sandbox, OF_A_SPRITE, &stop).unwrap_err();
        stop.killed().unwrap()
    };
    (0..).map(killed_at).find(|it| it.text("Fen/monsters.txt").contains("eft")).unwrap()
}

#[test]
fn a_failure_or_a_kill_at_any_write_of_a_rename_leaves_all_of_it_or_none() {
    for names in [OF_A_SPRITE, ["file", "art/newt.png", "pics/small/eft.png"]] {
        let command = format!("rename {} Fen", names.join(" "));
        let done = Sandbox::with_mod("Fen");
        let before = done.tree("Fen");
        done.run(&command).exits(0);
        let after = done.tree("Fen");

        let mut halves = 0;
        for step in 0.. {
            let failed = Sandbox::with_mod("Fen");
            let stop = StopAt::step(step, &failed);
            let result = rename(&failed, names, &stop);
            let Some(killed) = stop.killed() else { break };
            if result.is_err() {
                assert!(failed.tree("Fen") == before && !failed.exists("Fen/pics"), "step {step}");
            }

            let mut visible = killed.tree("Fen");
            visible.retain(|path, _| !path.starts_with('.'));
            if visible != before && visible != after {
                halves += 1;
                killed.run("pack Fen").exits(1).says("error[unfinished-change]");
                killed.run(&format!("{command} --dry-run")).exits(1).says("only some of its files");
            }

            // Only a rename that is complete may be refused the second time.
            killed.run(&command).exits(if result.is_ok() { 1 } else { 0 });
            assert!(killed.tree("Fen") == after, "step {step}");
            assert!(!killed.exists("Fen/.modpacker-change"));
        }
        assert!(halves > 0);
    }
}

#[test]
fn taking_a_rename_back_can_be_stopped_too() {
    let before = Sandbox::with_mod("Fen").tree("");
    for step in 0.. {
        let sandbox = half_renamed();
        let stop = StopAt::step(step, &sandbox);
        drop(SourceWriter::open(&real_path(&sandbox.path("Fen")).unwrap(), &stop));
        let Some(killed) = stop.killed() else { return assert!(step > 1) };

        killed.run("check Fen --fix").exits(0);
        assert!(killed.tree("") == before, "step {step}");
    }
}

#[test]
fn what_was_edited_after_the_kill_is_never_overwritten() {
    let sandbox = half_renamed();
    sandbox.edit("Fen/sprites.txt", "sprite", "// mine\nsprite");
    sandbox.run("rename sprite newt eft Fen").exits(0).says("was taken back");
    assert!(sandbox.text("Fen/sprites.txt").starts_with("// mine\nsprite eft"));

    let sandbox = half_renamed();
    let before = sandbox.edit("Fen/monsters.txt", "40", "41").tree("");
    sandbox.run("rename sprite newt eft Fen").exits(1).says("`monsters.txt` was edited since");
    assert!(sandbox.tree("") == before);
}

#[test]
fn a_journal_that_came_with_a_mod_changes_nothing_outside_it() {
    let sandbox = half_renamed();
    sandbox.write("mine.txt", sandbox.read("Fen/monsters.txt"));
    sandbox.edit("Fen/.modpacker-change/journal.json", "monsters.txt", "../mine.txt");
    let before = sandbox.tree("");
    sandbox.run("check Fen --fix").exits(1).says("outside the mod");
    assert!(sandbox.tree("") == before);
}

#[test]
fn two_renames_at_once_both_take_effect() {
    let commands = ["rename sprite newt eft Fen", "rename file art/newt.png art/eft.png Fen"];
    let in_turn = Sandbox::with_mod("Fen");
    for command in commands {
        in_turn.run(command).exits(0);
    }

    for _ in 0..10 {
        let sandbox = Sandbox::with_mod("Fen");
        let statuses = sandbox.run_at_once(commands).map(|run| run.status);
        assert_eq!(statuses, [0, 0]);
        assert!(sandbox.tree("") == in_turn.tree(""));
    }
}

#[test]
fn a_fix_that_cannot_be_written_leaves_the_other_files_as_they_were() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.edit("Fen/sprites.txt", "art/newt", "Art/newt");
    sandbox.write("Fen/z.txt", "sprite eft {\n  path: Art/newt.png\n}\n");
    let before = sandbox.tree("");
    let writable = sandbox.path("Fen/z.txt").metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);

    std::fs::set_permissions(sandbox.path("Fen/z.txt"), read_only).unwrap();
    sandbox.run("check Fen --fix").exits(2).says("read-only");
    assert!(sandbox.tree("") == before);

    std::fs::set_permissions(sandbox.path("Fen/z.txt"), writable).unwrap();
    sandbox.run("check Fen --fix").exits(0).says("Fixed Fen/sprites.txt").says("Fixed Fen/z.txt");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_part_of_a_new_file() {
    let sandbox = Sandbox::new();
    let before = sandbox.write("Pond/frogs.csv", "id,hp\nbull,1\n").tree("");
    for args in ["new Pond --infer", "new Bog --game heartwood", "keygen me --no-password"] {
        // No file may grow, and the attempt is an error and not a signal.
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {args}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_modpacker")]).current_dir(sandbox.path(""));
        crate::sandbox::Run::of(&mut shell).exits(2).says("cannot write");

        assert!(sandbox.tree("") == before, "{args}");
    }
}

#[test]
fn a_failure_or_a_kill_at_any_write_of_new_files_leaves_all_of_them_or_none() {
    let pond = || {
        let sandbox = Sandbox::new();
        let table = "[tables.frogs]\nfiles = ['data/frogs/*.json']\nid = 'id'\nlayout = 'record'\n";
        let fields = "[tables.frogs.fields]\nid = { type = 'text' }\nart = { type = 'file' }";
        sandbox.write("Pond/game.toml", [table, fields].concat());
        for name in ["bull", "tree"] {
            sandbox.write(&format!("Pond/art/{name}.png"), crate::media::make("png 2x2"));
        }
        sandbox
    };
    let add = |sandbox: &Sandbox, observer: &dyn Observer| {
        let mut workspace = open_workspace(&sandbox.path("Pond"), &options(Purpose::Edit))?;
        let writer = SourceWriter::open(&workspace.unread().root, observer)?;
        let analysis = workspace.analyze(&Silent)?;
        let added = plan_addition(&mut workspace, &analysis, "frog", "art")?;
        writer.add(&added.edited, &added.created)
    };
    let done = pond();
    let before = done.tree("Pond");
    done.run("add frog art Pond").exits(0);
    assert_eq!(done.tree("Pond/data/frogs").len(), 2);

    let mut halves = 0;
    for step in 0.. {
        let failed = pond();
        let stop = StopAt::step(step, &failed);
        let result = add(&failed, &stop);
        let Some(killed) = stop.killed() else { break };
        if result.is_err() {
            assert!(failed.tree("Pond") == before && !failed.exists("Pond/data"), "step {step}");
        }

        let is_half = killed.exists("Pond/data/frogs/bull.json")
            && !killed.exists("Pond/data/frogs/tree.json");
        if is_half {
            halves += 1;
            killed.run("pack Pond").exits(1).says("error[unfinished-change]");
        }
        killed.run("add frog art Pond").exits(0);
        assert!(killed.tree("Pond") == done.tree("Pond"), "step {step}");
    }
    assert!(halves > 0);
}
