//! The action's script, and the workflow that the manual gives to mods.

use std::fs;

use crate::sandbox::{Sandbox, project};

#[test]
fn the_workflows_summary_does_not_compare_a_tag_with_the_configs_version() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.write("Bog/modpacker.toml", "version = '0.1.0'");
    sandbox.run("pack Bog --set-version v1.0.0 --out last").exits(0);
    sandbox.edit("Bog/monsters.txt", "40", "41");

    let manual = fs::read_to_string(project("docs/ci.md")).unwrap();
    let (_, rest) = manual.split_once("modpacker diff \"$RUNNER_TEMP/last\" . ").unwrap();
    let (flags, _) = rest.split_once(">>").unwrap();
    let summary = sandbox.run(&format!("diff last Bog {flags}")).exits(0).says("newt").stdout;
    assert!(!summary.contains("went down") && !summary.contains("still"), "{summary}");
    sandbox.run("diff last Bog").says("went down");
}

#[cfg(unix)]
#[test]
fn the_action_asks_its_own_repository_for_its_own_version_whatever_it_is_pinned_to() {
    use crate::sandbox::Run;

    let (sandbox, action) = (Sandbox::new(), "_actions/frog/modpacker/0123abc");
    for file in ["Cargo.toml", ".github/install"] {
        sandbox.write(&format!("{action}/{file}"), fs::read(project(file)).unwrap());
    }
    let definition = fs::read_to_string(project("action.yml")).unwrap();
    let (_, script) = definition.split_once("run: |").unwrap();

    for (input, version) in [("", env!("CARGO_PKG_VERSION")), ("v7.0", "7.0")] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-e", "-c", script]).env("VERSION", input).env("REPOSITORY", "toad/outer");
        bash.env("SERVER", format!("file://{}", sandbox.path("server").display()));
        bash.env("GITHUB_ACTION_PATH", sandbox.path(action))
            .env("GITHUB_PATH", sandbox.path("path"));
        bash.env("RUNNER_TEMP", sandbox.path("temp"));
        Run::of(&mut bash)
            .exits(1)
            .says(&format!("frog/modpacker/releases/download/v{version}/SHA256SUMS"));
    }
}
