//! A temporary folder, and the command run inside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use modpacker_analysis::{Options, Purpose};
use serde_json::Value;

pub(crate) struct Sandbox(tempfile::TempDir);

pub(crate) struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A path in the project's own tree.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file under `folder`, by its path from there.
pub(crate) fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()))
    {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if path.is_dir() {
            files.extend(
                tree(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else if name == ".modpacker-lock" && fs::File::open(&path).is_err() {
            // On Windows, a lock that is held. It goes with its process.
        } else {
            files.insert(name, fs::read(&path).unwrap());
        }
    }
    files
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds a small Heartwood mod in `folder`.
    pub(crate) fn with_mod(folder: &str) -> Self {
        let sandbox = Self::new();
        sandbox.add_mod(folder);
        sandbox
    }

    pub(crate) fn add_mod(&self, folder: &str) -> &Self {
        self.write(&format!("{folder}/monsters.txt"), "id: newt\nname: Newt\ngfx: newt\nhp: 40\n");
        self.write(&format!("{folder}/sprites.txt"), "sprite newt {\n  path: art/newt.png\n}\n");
        self.write(&format!("{folder}/art/newt.png"), crate::media::make("png 8x8"))
    }

    /// The bytes of the pack, the manifest and the zip that are called `stem`.
    pub(crate) fn release(&self, stem: &str) -> [Vec<u8>; 3] {
        ["pack", "manifest.json", "zip"].map(|suffix| self.read(&format!("{stem}.{suffix}")))
    }

    /// A sandbox that holds a copy of one of the examples, under its own name.
    pub(crate) fn with_example(name: &str) -> Self {
        let sandbox = Self::new();
        for (path, bytes) in tree(&project("examples").join(name)) {
            sandbox.write(&format!("{name}/{path}"), bytes);
        }
        sandbox
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub(crate) fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    /// Replaces `old`, which must be there, by `new`.
    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.text(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replacen(old, new, 1))
    }

    pub(crate) fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    pub(crate) fn rename(&self, from: &str, to: &str) -> &Self {
        self.write(to, self.read(from)).remove(from)
    }

    pub(crate) fn exists(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    pub(crate) fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path(folder))
    }

    /// The command with `args`, which are split at blanks.
    pub(crate) fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_modpacker"));
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("GITHUB_WORKSPACE");
        command
    }

    pub(crate) fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Starts all of `commands` before it waits for any.
    pub(crate) fn run_at_once<const N: usize>(&self, commands: [&str; N]) -> [Run; N] {
        std::thread::scope(|scope| {
            commands.map(|args| scope.spawn(|| self.run(args))).map(|run| run.join().unwrap())
        })
    }

    /// Another sandbox with the same files, hidden ones too.
    pub(crate) fn copy(&self) -> Self {
        let copy = Self::new();
        for (path, bytes) in self.tree("") {
            copy.write(&path, bytes);
        }
        copy
    }

    /// The `tables` of the mod in `folder`, which must pack.
    pub(crate) fn tables(&self, folder: &str) -> Value {
        let packed = self.run(&format!("pack {folder} --out out --format json")).exits(0).json();
        let mut inspect = self.command("inspect --format json");
        Run::of(inspect.arg(packed["outputs"]["pack"].as_str().unwrap())).exits(0).json()["tables"]
            .take()
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` was printed, on either stream.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }

    /// The findings of `--format json`, each as `path:line severity[rule]`.
    #[track_caller]
    pub(crate) fn findings(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let line = |it: &Value| {
            format!(
                "{}:{} {}[{}]",
                text(&it["path"]),
                it["line"],
                text(&it["severity"]),
                text(&it["rule"])
            )
        };
        self.json()["findings"].as_array().unwrap().iter().map(line).collect()
    }
}

/// Property tests try the same few inputs in every run.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// The same, unless `MODPACKER_SEED` names other inputs.
pub(crate) fn seeded_by_run(cases: u32) -> proptest::test_runner::Config {
    let seed = std::env::var("MODPACKER_SEED").map_or(1, |seed| seed.parse().unwrap());
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, ..seeded(cases) }
}

pub(crate) fn options(purpose: Purpose) -> Options {
    Options::new(modpacker_games::registry(), purpose)
}
