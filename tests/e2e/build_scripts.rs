//! `Build` in a build script.

use std::process::Command;

use crate::sandbox::{Run, Sandbox};

/// Runs itself again with cargo's variables, since only another process has an output to read.
#[test]
fn cargo_is_told_to_watch_the_tables_that_were_packed() {
    const NAME: &str = "build_scripts::cargo_is_told_to_watch_the_tables_that_were_packed";
    if std::env::var_os("AS_BUILD_SCRIPT").is_some() {
        modpacker::Build::new("Pond").pack().unwrap();
        return;
    }

    let sandbox = Sandbox::new();
    sandbox
        .write("Pond/game.toml", "[tables.frogs]\nfiles = ['frogs.csv']\nfields.id.type = 'text'");
    sandbox.write("Pond/frogs.csv", "id\nbull\n");
    let watched = |variables: &[&str]| {
        let mut script = Command::new(std::env::current_exe().unwrap());
        script.args(["--exact", NAME, "--nocapture"]).current_dir(sandbox.path(""));
        script.env_remove("OUT_DIR").envs(variables.iter().map(|name| (name, "x")));

        let output = Run::of(&mut script).exits(0).stdout;
        let mut paths =
            output.lines().filter_map(|line| line.split_once("cargo:rerun-if-changed="));
        paths.any(|(_, path)| path.ends_with("Pond"))
    };

    assert!(watched(&["AS_BUILD_SCRIPT", "OUT_DIR", "TARGET"]));
    assert!(!watched(&["AS_BUILD_SCRIPT"]));
}
