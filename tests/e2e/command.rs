//! What the command prints, and how it exits.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};

fn with_typo() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.edit("Fen/monsters.txt", "gfx: newt", "gfx: nwet").write("Fen/README.md", "Hello");
    sandbox
}

#[test]
fn a_finding_reads_like_rustcs() {
    let expected = r#"warning[unknown-id]: no sprite is named `nwet`
 --> Fen/monsters.txt:3:6
  |
3 | gfx: nwet
  |      ^^^^
  |
  = help: did you mean `newt`? (sprites.txt:1)
  = help: if the base game has it, our list lacks it: add `sprites = ["nwet"]` under `[known]` in modpacker.toml

        Read as monsters: monsters.txt
        Read as sprites: sprites.txt
   Unchecked README.md
"#;
    let run = with_typo()
        .run("check Fen")
        .exits(0)
        .says(expected)
        .says("Checked Fen for Heartwood Heroes: 1 warning\n");
    assert_eq!(run.stderr, "");
}

#[test]
fn short_is_one_line_a_finding_and_quiet_drops_the_summary() {
    let sandbox = with_typo();
    let short = sandbox.run("check Fen --format short").stdout;
    assert_eq!(short, "Fen/monsters.txt:3:6: warning[unknown-id]: no sprite is named `nwet`\n");
    assert!(!sandbox.run("check Fen -q").says("nwet").stdout.contains("Checked"));
}

#[test]
fn the_exit_status_tells_whose_fault_it_is() {
    let sandbox = with_typo();
    sandbox.run("check Fen --deny-warnings").exits(1).says("warnings are denied");
    for args in [
        "check Nowhere",
        "check Fen/monsters.txt",
        "check Fen --game chess",
        "check Fen -j0",
        "inspect gone.pack",
        "frobnicate",
    ] {
        assert_eq!(sandbox.run(args).exits(2).stdout, "");
    }
    sandbox.run("inspect Fen/monsters.txt").exits(1).says("it is not a pack");
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let sandbox = with_typo();
    let coloured = |args: &str, variable: &str| {
        Run::of(sandbox.command(args).env(variable, "1")).stdout.contains('\x1b')
    };
    assert!(
        !coloured("check Fen", "UNRELATED")
            && !coloured("check Fen --color never", "CLICOLOR_FORCE")
    );
    assert!(coloured("check Fen --color always", "NO_COLOR"));
}

#[test]
fn many_findings_are_grouped_and_a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.edit(
        "Fen/monsters.txt",
        "hp: 40\n",
        &format!("hp: 40\n{}", "colour: green\n".repeat(2000)),
    );
    let shown = |args| sandbox.run(args).exits(0).stdout.matches("has no field").count();
    assert_eq!(
        [
            shown("check Fen"),
            shown("check Fen --show unknown-field"),
            shown("check Fen --show syntax")
        ],
        [3, 2000, 0]
    );
    sandbox.run("check Fen").says("and 1997 more of warning[unknown-field], 2000 in all");
    let mut child = sandbox
        .command("check Fen --show all")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.edit("Fen/monsters.txt", "Newt\ngfx: newt", "\x1b[2J\u{9b}\ngfx: \x1b]0;x\x07\u{202e}");
    for args in [
        "pack Fen --color always",
        "check Fen --format short",
        "check Fen --format json",
        "inspect dist/Fen.pack monsters --color always",
    ] {
        let printed = sandbox.run(args).exits(0).stdout;
        assert!(
            !printed.contains("\x1b]")
                && !printed.contains("\x1b[2J")
                && !printed.contains(['\x07', '\u{9b}']),
            "{printed:?}"
        );
    }
}

#[test]
fn inspect_shows_a_table_or_a_record() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen").exits(0);
    sandbox.run("inspect dist/Fen.pack").exits(0).says("1  monsters");
    sandbox.run("inspect dist/Fen.pack monsters newt").exits(0).says("  hp: 40\n");
    let json = sandbox.run("inspect dist/Fen.pack sprites newt --format json").json();
    assert_eq!(
        (&json["tables"]["sprites"]["newt"]["width"], json["tables"].get("monsters")),
        (&8.into(), None)
    );
    sandbox.run("inspect dist/Fen.pack monster").exits(1).says("did you mean `monsters`?");
}

#[test]
fn the_library_gives_findings_as_values() {
    let sandbox = with_typo();
    let build =
        modpacker::Build::new(sandbox.path("Fen")).out(sandbox.path("out")).set_version("3.0");
    let [outcome] = &build.pack().unwrap()[..] else { panic!("one mod, one outcome") };
    let [finding] = &outcome.findings[..] else { panic!("one typo, one finding") };
    assert_eq!(
        (finding.rule.as_str(), finding.severity, finding.line),
        ("unknown-id", modpacker::Severity::Warning, 3)
    );
    assert!(finding.to_string().contains("3 | gfx: nwet"));
    assert_eq!(outcome.outputs.as_ref().unwrap().zip, sandbox.path("out").join("Fen-3.0.zip"));
    assert!(!build.clone().deny_warnings(true).check().unwrap()[0].passed);
    assert!(build.game("chess").check().is_err());
}

#[test]
fn a_folder_dropped_on_the_program_is_checked() {
    let sandbox = with_typo();
    let checked = sandbox.run("check Fen").stdout;
    let mut command = sandbox.command("Fen");
    let (input, mut keyboard) = std::io::pipe().unwrap();
    let piped = Stdio::piped;
    let mut running = command.stdin(input).stdout(piped()).stderr(piped()).spawn().unwrap();
    if cfg!(windows) {
        let mut lines = BufReader::new(running.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Press Enter")));
        assert!(running.try_wait().unwrap().is_none());
        keyboard.write_all(b"\r\n").unwrap();
    }
    assert_eq!(String::from_utf8(running.wait_with_output().unwrap().stdout).unwrap(), checked);

    // A folder with the name of a command does not hide that command.
    sandbox.write("explain/a.txt", "").run("explain").exits(0).says("unknown-id");
    sandbox.run("chek").exits(2).says("check");
}

#[test]
fn check_and_playtest_say_the_same_of_a_folder_that_is_no_mod() {
    let sandbox = Sandbox::new();
    sandbox.write("Soup/recipe.md", "Boil water.");
    for (folder, status) in [("Soup", 1), ("Missing", 2)] {
        let [checked, played] = ["check", "playtest"].map(|command| {
            sandbox.run(&format!("{command} {folder} --format json")).exits(status).json()
        });
        for key in ["passed", "findings", "error"] {
            assert_eq!(checked[key], played[key], "{key} of {folder}");
        }
    }
}

#[test]
fn timings_name_each_step_beside_the_output() {
    let sandbox = Sandbox::with_mod("Fen");
    let steps = |args: &str| {
        let run = sandbox.run(args).exits(0);
        assert_eq!(run.findings(), [""; 0]);
        let timed = run.stderr.lines().filter(|line| line.ends_with(" ms"));
        Vec::from_iter(timed.filter_map(|line| line.split_whitespace().next())).join(" ")
    };

    assert_eq!(
        steps("pack Fen --format json --timings"),
        "cache list survey read resolve conclude records files index commit total"
    );
    assert_eq!(steps("pack Fen --format json"), "");
}
