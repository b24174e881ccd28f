//! Generated code, and the example game. What runs cargo takes minutes, and is left to `--ignored`.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::books::xlsx;
use crate::sandbox::{Run, Sandbox, project, tree};

const ODD: &str = r##"title = "*/ \" fn main() {"
[tables.type]
files = "type.json"
id = "self"
doc = "```\nstd::process::exit(1)\n```\n\u202E [link] <b>"
[tables.type.fields]
self = { type = "int" }
"2nd go" = { type = "number", doc = "    panic!()" }
"HP" = { type = "int", default = 1 }
hp = { type = "range", list = true }
"größe" = { type = "choice", values = ["Self", "a", "A", "1", "é\"", "水", "a b"], default = "水" }
"\")] evil: u8, //" = { type = "ref", to = "option", list = true }
either = { type = "ref", to = ["type", "option"] }
or_none = { type = "ref", to = "type", values = ["none"] }
a_field_whose_name_goes_on_and_on_until_no_line_can_hold_it_beside_its_type = { type = "data" }
box = { type = "group", list = true, fields = { fn = { type = "ref", to = "rows" } } }
[tables.option]
files = "option.csv"
id = "id"
fields = { id = { type = "text" } }
[tables.rows]
files = "rows.csv"
noun = "Tables"
fields = { "-" = { type = "bool" } }
"##;

fn odd_game() -> Sandbox {
    let sandbox = Sandbox::new();
    let record = r#"[{"self": 7, "2nd go": 2, "hp": ["1-2"], "either": 7, "or_none": "none", "box": [{"fn": 10}]}]"#;
    sandbox
        .write("Odd/game.toml", ODD)
        .write("Odd/type.json", record)
        .write("Odd/option.csv", "id\na");
    sandbox.write("Odd/rows.csv", format!("-\n{}", "yes\n".repeat(300)));
    sandbox.run("pack Odd --out dist").exits(0);
    sandbox
}

/// With the versions that we lock, and a folder for its outputs that lasts from run to run.
pub(crate) fn cargo(sandbox: &Sandbox, args: &str) -> Command {
    if !sandbox.exists("Cargo.lock") {
        sandbox.write("Cargo.lock", std::fs::read(project("Cargo.lock")).unwrap());
    }
    let mut command = Command::new(env!("CARGO"));
    command.args(args.split(' ')).current_dir(sandbox.path(""));
    command.env("CARGO_TARGET_DIR", format!("{}/games", env!("CARGO_TARGET_TMPDIR")));
    command.env("CARGO_PROFILE_DEV_DEBUG", "false");
    command
}

/// A program that prints one table of a pack, with the code in `src/lib.rs`.
fn write_printer(sandbox: &Sandbox, pack: &str, table: &str) {
    let format = project("packer/format");
    let package = format!("[package]\nname = '{}'\nedition = '2024'", pack.to_lowercase());
    sandbox.write(
        "Cargo.toml",
        format!("{package}\n[dependencies]\nmodpacker-format.path = {format:?}\n"),
    );
    let main = [
        "fn main() -> Result<(), modpacker_format::Error> {",
        &format!("    let packs = modpacker_format::Layers::open(\"dist/{pack}.pack\")?;"),
        &format!(
            "    println!(\"{{:?}}\", {}::Tables::load(&packs)?.{table});",
            pack.to_lowercase()
        ),
        "    Ok(())\n}\n",
    ];
    sandbox.write("src/main.rs", main.join("\n"));
}

#[test]
fn a_folder_and_its_pack_give_the_same_code_and_no_other_file_is_replaced() {
    let sandbox = odd_game();
    sandbox.run("codegen Odd --out src/a.rs").exits(0);
    sandbox.run("codegen dist/Odd.pack --out src/b.rs").exits(0);
    assert_eq!(sandbox.text("src/a.rs"), sandbox.text("src/b.rs"));
    sandbox.write("src/main.rs", "fn main() {}").run("codegen Odd --out src/main.rs").exits(2);
    assert_eq!(sandbox.text("src/main.rs"), "fn main() {}");
    sandbox.add_mod("Bog").run("codegen Bog --out c.rs").exits(1).says("no game file");
    sandbox
        .edit("Odd/game.toml", "\"number\"", "\"nmber\"")
        .run("codegen Odd --out c.rs")
        .exits(1)
        .says("game.toml:8");
}

#[test]
fn no_variant_has_the_plain_name_of_another_word() {
    let sandbox = crate::own_games::pond(1);
    let words = "hp = { type = 'choice', values = ['A+', 'A', 'A-', '-1', '1', 'fire-ice', 'B+'] }";
    sandbox.edit("Pond/game.toml", "hp = { type = 'int' }", words);
    sandbox.run("codegen Pond --out t.rs").exits(0);

    let code = Vec::from_iter(sandbox.text("t.rs").split_whitespace()).concat();
    for variant in
        [r#""A+")]APlus,A,"#, r#""A-")]AMinus,"#, r#""-1")]Minus1,"#, r#""1")]N1,"#, "]FireIce,"]
    {
        assert!(code.contains(variant), "{variant}");
    }
}

#[test]
fn edits_to_generated_code_are_never_lost() {
    let sandbox = crate::own_games::pond(2);
    sandbox.run("codegen Pond --out t.rs").exits(0);
    let code = sandbox.text("t.rs");
    sandbox.edit("Pond/game.toml", "hp =", "health =");

    let edited = format!("{code}impl Frog {{}}\n");
    sandbox.write("t.rs", &edited).run("codegen Pond --out t.rs").exits(2).says("was edited");
    assert_eq!(sandbox.text("t.rs"), edited);

    let reformatted = code.replace('\n', "\r\n").replace("    ", "\t");
    sandbox.write("t.rs", reformatted).run("codegen Pond --out t.rs").exits(0);
    assert!(sandbox.text("t.rs").contains("health"));

    let lines = edited.split_inclusive('\n').filter(|line| !line.contains("Checksum"));
    let unchecked = String::from_iter(lines);
    sandbox
        .write("t.rs", &unchecked)
        .run("codegen Pond --out t.rs")
        .exits(0)
        .says("a copy is kept");
    assert!(sandbox.tree("").values().any(|bytes| *bytes == unchecked.as_bytes()));
}

#[test]
fn the_examples_generated_code_is_not_stale() {
    let sandbox = Sandbox::new();
    modpacker::Build::new(project("examples/PuddlePost/assets"))
        .codegen(sandbox.path("tables.rs"))
        .unwrap();
    assert_eq!(
        sandbox.read("tables.rs"),
        std::fs::read(project("examples/PuddlePost/src/tables.rs")).unwrap()
    );
}

#[test]
#[ignore = "it runs cargo"]
fn code_for_odd_names_is_clean_loads_its_pack_and_refuses_another() {
    let sandbox = odd_game();
    sandbox.run("codegen Odd --out src/lib.rs").exits(0);
    write_printer(&sandbox, "Odd", "type_");
    Run::of(&mut cargo(&sandbox, "fmt --check")).exits(0);
    Run::of(&mut cargo(&sandbox, "clippy -- -D warnings")).exits(0);
    Run::of(&mut cargo(&sandbox, "test --doc")).exits(0).says("running 0 tests");
    Run::of(&mut cargo(&sandbox, "run"))
        .exits(0)
        .says("n2nd_go: Some(2.0)")
        .says("U6c34")
        .says("Number(10)");
    sandbox.edit("Odd/game.toml", "\"number\"", "\"text\"").run("pack Odd --out dist").exits(0);
    Run::of(&mut cargo(&sandbox, "run")).exits(1).says("`type.2nd go` is `text`, and not `number`");
}

#[test]
#[ignore = "it runs cargo"]
fn code_for_nested_types_is_clean_and_loads_its_pack() {
    let sandbox = crate::real_data::pond();
    sandbox.run("pack Pond --out dist").exits(0);
    sandbox.run("codegen Pond --out src/lib.rs").exits(0);
    write_printer(&sandbox, "Pond", "frogs");

    Run::of(&mut cargo(&sandbox, "fmt --check")).exits(0);
    Run::of(&mut cargo(&sandbox, "clippy -- -D warnings")).exits(0);
    let printed = Run::of(&mut cargo(&sandbox, "run")).exits(0).stdout;
    for part in [
        "health: Some(3)",
        "Summon(EffectSummon { frog: Some(FrogId(\"bull\")) })",
        "moves: [Call(FrogId(\"bull\")), Nap]",
        "{IntKey(2): Water}",
        "grid: [[Some(1), None]]",
        "Text(\"green\")",
    ] {
        assert!(printed.contains(part), "no {part} in {printed}");
    }
}

#[test]
#[ignore = "it runs cargo"]
fn the_example_game_builds_elsewhere_and_plays_with_its_mods_and_the_manuals_code_runs() {
    let (sandbox, root) = (Sandbox::new(), project("").to_string_lossy().replace('\\', "/"));
    for folder in ["assets", "mods", "src", "xtask", ".cargo"] {
        for (path, bytes) in tree(&project("examples/PuddlePost").join(folder)) {
            sandbox.write(&format!("{folder}/{path}"), bytes);
        }
    }
    sandbox.write("Cargo.toml", std::fs::read(project("examples/PuddlePost/Cargo.toml")).unwrap());
    sandbox
        .edit("Cargo.toml", "../../", &root)
        .edit("xtask/Cargo.toml", "../../..", &root)
        .remove("src/tables.rs");
    Run::of(&mut cargo(&sandbox, "xtask pack")).exits(0);
    Run::of(&mut cargo(&sandbox, "clippy --workspace -- -D warnings")).exits(0);
    assert_is_light(&sandbox);

    let play = |args: &str, answers: &str| {
        let mut game =
            cargo(&sandbox, args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        game.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
        String::from_utf8(game.wait_with_output().unwrap().stdout).unwrap()
    };
    assert!(play("run -q", "1\nx\n1\n1\n").contains("over after 2 minutes, with 15 coins"));
    assert!(play("run -q", "1\n2\n1\n").contains("The post is late"));
    let stormy = play("run -q -- dist/Storm-1.0.0.pack", "1\n1\n2\n1\n");
    assert!(
        stormy.contains("A cloudburst") && stormy.contains("6 minutes, with 35 coins"),
        "{stormy}"
    );
    let both = play("run -q -- dist/Storm-1.0.0.pack dist/Whistler-1.0.0.pack", "1\n1\n1\n");
    assert!(both.contains("A cloudburst! Reed whistle helps. Minutes lost: 3."), "{both}");
    assert!(!both.contains("disagree"), "{both}");
    let german = play("run -q -- dist/Storm-1.0.0.pack de-AT", "1\n1\n2\n1\n");
    for part in ["Ein Wolkenbruch! Pilzschirm hilft.", "== Der Flaschenleuchtturm ==", "35 Münzen"]
    {
        assert!(german.contains(part), "{german}");
    }

    let page = std::fs::read_to_string(project("docs/loading-a-pack.md")).unwrap();
    let blocks: Vec<_> =
        page.split("```").filter_map(|block| block.strip_prefix("rust\n")).collect();
    let [xtask, game] = blocks[..] else { panic!("the page has {} blocks of Rust", blocks.len()) };
    sandbox.write("xtask/src/main.rs", xtask).write("src/main.rs", game);
    Run::of(&mut cargo(&sandbox, "xtask")).exits(0);
    Run::of(&mut cargo(&sandbox, "run"))
        .exits(0)
        .says("Reed Gate comes from Storm")
        .says("atlases/PuddlePost/icons-1.png");
}

/// The example's xtask has `modpacker-build` without any feature.
fn assert_is_light(sandbox: &Sandbox) {
    let args = "tree -p modpacker-build --edges no-dev --prefix none --no-dedupe";
    let tree = Run::of(&mut cargo(sandbox, args)).exits(0).stdout;
    let crates = BTreeSet::from_iter(tree.lines());
    assert!(crates.len() <= 111 && !tree.contains("modpacker-games"), "{}", crates.len());

    sandbox.write("assets/data/stops.xlsx", xlsx(&[("stops", "id\nweir")]));
    sandbox.edit("assets/game.toml", "stops*.csv", "stops*.*");
    Run::of(&mut cargo(sandbox, "xtask pack")).exits(1).says("turn on the feature `workbooks`");
    sandbox.remove("assets/data/stops.xlsx").edit("assets/game.toml", "stops*.*", "stops*.csv");
}
