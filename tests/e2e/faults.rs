//! Builds that fail, are killed, race one another, or have the ground moved under them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};

use modpacker_analysis::{Error, Options, Progress, Purpose};
use modpacker_pipeline::{Observer, PackOptions};

use crate::outputs::noise;
use crate::sandbox::{Sandbox, options};

type Tree = BTreeMap<String, Vec<u8>>;

const FLAGS: &str = "pack Fen --install mods --release --since old.pack --optimize --set-version 2";

/// A mod with a release in place, and every kind of change since.
fn changed_mod() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/modpacker.toml", "[workshop]\napp_id = 1\nitem_id = 2")
        .write("Fen/gone/a.dat", "a");
    sandbox.run("pack Fen --install mods --set-version 2").exits(0);
    sandbox
        .write("old.pack", sandbox.read("dist/Fen-2.pack"))
        .write("dist/steam_uploads/Fen/modinfo.dat", "precious");
    sandbox
        .edit("Fen/monsters.txt", "40", "41")
        .remove("Fen/gone")
        .write("Fen/new/b.dat", "b")
        .write("mods/Fen/sprites.txt", "edited");
    sandbox
}

/// All that people see. The upload file names its own folder, and so differs between sandboxes.
fn visible(sandbox: &Sandbox) -> Tree {
    let mut tree = sandbox.tree("");
    tree.retain(|path, _| !path.contains("/.") && !path.ends_with(".vdf"));
    tree
}

/// Each file is whole, as it was or as it will be, and the manifest is never ahead of the rest.
fn assert_nothing_is_torn(sandbox: &Sandbox, before: &Tree, after: &Tree) {
    let now = visible(sandbox);
    for (path, bytes) in &now {
        assert!(
            before.get(path) == Some(bytes) || after.get(path) == Some(bytes),
            "{path} is torn"
        );
    }
    assert!(
        before.keys().filter(|path| after.contains_key(*path)).all(|path| now.contains_key(path))
    );
    let manifest = "dist/Fen-2.manifest.json";
    assert!(now[manifest] == before[manifest] || now == *after);
}

fn assert_the_next_build_fixes_all(sandbox: &Sandbox, after: &Tree) {
    assert!(!sandbox.run(FLAGS).exits(0).stdout.contains("[stranger-file]"));
    assert!(visible(sandbox) == *after);
    assert_eq!(sandbox.tree("").into_keys().find(|path| path.contains("staging")), None);
}

/// Calls a function before each write.
struct Hook<F>(F);

impl<F: Sync> Progress for Hook<F> {}

impl<F: Fn(&Path) -> io::Result<()> + Sync> Observer for Hook<F> {
    fn before_write(&self, path: &Path) -> io::Result<()> {
        self.0(path)
    }
}

fn build(sandbox: &Sandbox, hook: impl Fn(&Path) -> io::Result<()> + Sync) -> Result<(), Error> {
    let path = |path| Some(sandbox.path(path));
    let pack = PackOptions {
        out: path("dist"),
        install: path("mods"),
        since: path("old.pack"),
        release: true,
        optimize: true,
        ..PackOptions::default()
    };
    let options = Options { version: Some("2".into()), ..options(Purpose::Query) };
    modpacker_pipeline::run(&[sandbox.path("Fen")], &options, Some(&pack), &Hook(hook))
        .remove(0)
        .map(drop)
        .map_err(Into::into)
}

#[test]
fn a_failure_at_any_write_tears_nothing_and_the_next_build_completes() {
    let (sandbox, steps) = (changed_mod(), AtomicUsize::new(0));
    let before = visible(&sandbox);
    build(&sandbox, |_| Ok(_ = steps.fetch_add(1, Ordering::SeqCst))).unwrap();
    let (after, steps) = (visible(&sandbox), steps.into_inner());
    println!("{steps} write steps");
    assert!(steps > 40);
    for failing in 0..steps {
        let (sandbox, step) = (changed_mod(), AtomicUsize::new(0));
        let full = |_: &Path| {
            if step.fetch_add(1, Ordering::SeqCst) < failing {
                Ok(())
            } else {
                Err(io::ErrorKind::StorageFull.into())
            }
        };
        match build(&sandbox, full) {
            Ok(()) => assert!(visible(&sandbox) == after, "only the cache may fail in silence"),
            Err(error) => assert!(error.to_string().contains("free some space"), "{error}"),
        }
        assert_nothing_is_torn(&sandbox, &before, &after);
        assert_the_next_build_fixes_all(&sandbox, &after);
    }
}

#[test]
fn a_kill_at_any_moment_tears_nothing_and_the_next_build_clears_up() {
    let sandbox = changed_mod();
    let (before, started) = (visible(&sandbox), std::time::Instant::now());
    sandbox.run(FLAGS).exits(0);
    let (whole_run, after) = (started.elapsed(), visible(&sandbox));
    for moment in 1..=12 {
        let sandbox = changed_mod();
        let mut child = sandbox.command(FLAGS).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * moment / 14);
        _ = (child.kill(), child.wait());
        assert_nothing_is_torn(&sandbox, &before, &after);
        sandbox.write("dist/.Fen.release.staging/output-0", "left by a kill");
        assert_the_next_build_fixes_all(&sandbox, &after);
    }
}

#[test]
fn a_source_that_changes_during_the_build_is_never_shipped_unchecked() {
    let sandbox = changed_mod();
    let before = sandbox.release("dist/Fen-2");
    let spoil = |path: &Path| {
        Ok(_ = path
            .ends_with(".Fen.release.lock")
            .then(|| sandbox.edit("Fen/monsters.txt", "41", "no")))
    };
    assert!(
        build(&sandbox, spoil)
            .unwrap_err()
            .to_string()
            .contains("monsters.txt` changed during the build")
    );
    assert!(
        sandbox.release("dist/Fen-2") == before
            && sandbox.text("mods/Fen/monsters.txt").contains("40")
    );
}

#[test]
fn builds_at_once_take_turns() {
    let sandbox = Sandbox::with_mod("Fen");
    (0..60).for_each(|number| _ = sandbox.write(&format!("Fen/{number}.dat"), noise(number, 9000)));
    let children: Vec<_> = (0..4)
        .map(|_| {
            sandbox
                .command("pack Fen --no-cache --deny-warnings -q")
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    for output in ["Fen.pack", "Fen.zip", "steam_uploads/Fen"] {
        sandbox.run(&format!("verify dist/{output} --manifest dist/Fen.manifest.json")).exits(0);
    }
}

#[test]
fn an_output_that_cannot_be_replaced_stays_whole() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen").exits(0);
    let manifest = sandbox.read("dist/Fen.manifest.json");
    sandbox.edit("Fen/monsters.txt", "40", "41");
    #[cfg(windows)]
    let _open_elsewhere =
        std::os::windows::fs::OpenOptionsExt::share_mode(std::fs::File::options().read(true), 1)
            .open(sandbox.path("dist/Fen.zip"))
            .unwrap();
    #[cfg(not(windows))]
    sandbox.remove("dist/Fen.zip").write("dist/Fen.zip/mine.md", "mine");
    sandbox.run("pack Fen").exits(2).says("cannot replace");
    assert!(sandbox.read("dist/Fen.manifest.json") == manifest);
    sandbox.run("verify dist/Fen.pack").exits(0);
    sandbox.run("pack Fen --out dist/Fen.pack/below").exits(2).says("cannot create the folder");
}

#[cfg(unix)]
#[test]
fn a_low_limit_on_open_files_is_enough() {
    let sandbox = Sandbox::with_mod("Fen");
    (0..200).for_each(|number| _ = sandbox.write(&format!("Fen/{number}/a.dat"), [number]));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -n 24 && exec \"$0\" pack Fen -j4", env!("CARGO_BIN_EXE_modpacker")]);
    crate::sandbox::Run::of(shell.current_dir(sandbox.path(""))).exits(0);
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_that_nothing_is_lost() {
    let sandbox = Sandbox::with_mod("Fen");
    // The build gets as far as this lock, and waits there.
    let lock = std::fs::File::open(
        sandbox.write("dist/.Fen.release.lock", "").path("dist/.Fen.release.lock"),
    )
    .unwrap();
    lock.lock().unwrap();
    let mut child = sandbox.command("pack Fen").stderr(Stdio::piped()).spawn().unwrap();
    while !sandbox.exists("dist/.modpacker-output") && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no file is half written"));
    lock.unlock().unwrap();
    sandbox.run("pack Fen").exits(0);
}

#[cfg(unix)]
#[test]
fn an_unreadable_source_and_a_read_only_destination_are_named() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    let sandbox = Sandbox::with_mod("Fen");
    let mode = |path: &str, mode| {
        std::fs::set_permissions(sandbox.path(path), std::fs::Permissions::from_mode(mode)).unwrap()
    };
    std::fs::create_dir(sandbox.path("dist")).unwrap();
    [("", 0o755), ("dist", 0o555), ("Fen/monsters.txt", 0o000)]
        .into_iter()
        .for_each(|(path, bits)| mode(path, bits));
    // Root may read and write anything, so then somebody else runs a copy that they can reach.
    let is_root = std::fs::read(sandbox.path("Fen/monsters.txt")).is_ok();
    std::process::Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_modpacker"))
        .arg(sandbox.path("copy"))
        .status()
        .unwrap();
    let pack = || {
        let mut command = std::process::Command::new(sandbox.path("copy"));
        if is_root {
            command.uid(65534);
        }
        crate::sandbox::Run::of(command.args(["pack", "Fen"]).current_dir(sandbox.path("")))
    };
    pack().exits(1).says("error[unreadable]: `monsters.txt` cannot be read");
    mode("Fen/monsters.txt", 0o644);
    pack().exits(2).says("is it read-only");
}
