//! What the cases in `tests/cases/heartwood` cannot say about scripts.

use proptest::prelude::*;

use crate::sandbox::{Sandbox, project, seeded, tree};

fn event(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/events.txt", format!("id: tale\nstarter\n{body}\n"));
    sandbox
}

const SHORTHANDS: [(&str, &str); 48] = [
    ("nm Old Wick", r#"name "Old Wick""#),
    ("nm_p", "name pl_name"),
    ("nm_n wick", r#"name get_name("wick")"#),
    ("nm_m wail", r#"name monster_name("wail")"#),
    ("fight wail|chiller", r#"start_fight "wail"|"chiller""#),
    (r#"fight "wail""#, r#"start_fight: "wail""#),
    ("add_quest_all", "add_quest all"),
    ("add_quest_main", "add_quest main"),
    ("scene Intro", r#"run_scene "Intro""#),
    ("bkg Fen", r#"set_bkg "Fen""#),
    ("port None", r#"set_port "None""#),
    ("port_m wail", r#"set_port monster_gfx("wail")"#),
    ("port_rank_pl 1 + 1", "port_pl ranked_player(1+1)"),
    ("fxp: confetti", r#"play_fx "confetti""#),
    ("music: Eerie", r#"play_music "Eerie""#),
    ("music_next Eerie", r#"set_next_music "Eerie""#),
    ("map_music Eerie", r#"set_map_music "Eerie""#),
    ("map_music_next Eerie", r#"set_next_map_music "Eerie""#),
    ("sfx EventPop", r#"play_snd "EventPop""#),
    ("dsfx EventPop", r#"play_snd_ducked "EventPop""#),
    ("+vio 1", r#"add_stat "vio", 1"#),
    ("+tou 2", r#"add_stat "tou", 2"#),
    ("+mag -3", r#"add_stat "mag", -3"#),
    ("+sne 4", r#"add_stat "sne", 4"#),
    ("+soc 5", r#"add_stat "soc", 5"#),
    ("+coo 6", r#"add_stat("coo", 6)"#),
    ("+rst 1", "add_stat rand_entry(stats), 1"),
    ("+xp 5", "add_exp 5"),
    ("+hp -5", "add_hp (-5)"),
    ("+item: twig", r#"add_item "twig""#),
    ("-item: twig", r#"rem_item "twig""#),
    ("-item", r#"rem_item_type "all""#),
    ("-weapon", r#"rem_item_type "weapon""#),
    ("-armor", r#"rem_item_type "armor""#),
    ("-relic", r#"rem_item_type "relic""#),
    ("-magic", r#"rem_item_type "magic""#),
    ("-gear", r#"rem_item_type "gear""#),
    ("+s lucky", r#"add_status "lucky""#),
    ("-s lucky", r#"rem_status "lucky""#),
    ("+job delinquent", r#"set_job "delinquent""#),
    ("+reward: #jobarea", r##"give_reward "#jobarea""##),
    ("addvar n 1 - 2", "setvar n (n + (1 - 2))"),
    ("subvar n 1", "setvar n n - 1"),
    ("addlocal m 1", "setlocal m m + 1"),
    ("sublocal m 1", "setlocal m (m - (1))"),
    ("ch_0 Go\nchoice\n+xp 1", "ch_str \"Go\"\nchoice\n{\n+xp 1\n}"),
    ("rng box\nbox A\nbox B\n+xp 1", "rng 2\nbox A\nbox B\n+xp 1"),
    ("jump on\n@on", "jump on\nlabel on"),
];

#[test]
fn a_shorthand_and_its_long_form_give_one_record() {
    let (short, long): (Vec<_>, Vec<_>) = SHORTHANDS.into_iter().unzip();
    let script = |lines: Vec<&str>| event(&lines.join("\n")).tables("Mod")["events"]["tale"].take();
    let (short, long) = (script(short), script(long));
    assert!(short["script"].as_array().unwrap().len() >= SHORTHANDS.len());
    assert_eq!(short, long);
}

#[test]
fn every_instruction_and_attribute_in_the_schema_has_a_case() {
    let cases =
        String::from_utf8(tree(&project("tests/cases/heartwood"))["language.txt"].clone()).unwrap();
    let lines = cases.lines().chain(SHORTHANDS.iter().flat_map(|(short, _)| short.lines()));
    let words: Vec<_> = lines.filter_map(|line| line.trim().split([' ', '(']).next()).collect();
    let schema = &*modpacker_schemas::HEARTWOOD;
    let attributes = schema.tables["events"]
        .fields
        .iter()
        .filter(|(_, field)| !field.derived)
        .map(|(name, _)| name);
    let all = schema.vocabularies["instructions"].forms.keys().chain(attributes);
    let missing: Vec<_> = all
        .filter(|name| {
            !words.iter().any(|word| word == name || word.trim_end_matches(':') == *name)
        })
        .collect();
    assert!(missing.is_empty(), "no case has {missing:?}");
}

#[test]
fn nesting_has_a_limit_and_the_deepest_script_reads_back() {
    let deepest =
        format!("{}+xp {}1{}", "if rand(2)\n".repeat(99), "rand(".repeat(99), ")".repeat(99));
    let sandbox = event(&deepest);
    sandbox.run("pack Mod").exits(0);
    sandbox.run("inspect dist/Mod.pack --format json").exits(0).says(r#""do":"add_exp""#);
    let deep = |opener: &str| opener.repeat(100_000);
    for body in [
        deep("{\n"),
        deep("exhaust\n"),
        deep("if 1 "),
        deep("else\n"),
        format!("+xp {}", deep("(")),
        format!("+xp {}", deep("!")),
        format!("+xp a{}", deep("[0]")),
        format!("goto {}", deep("[0: ")),
    ] {
        let findings = event(&body).run("check Mod --format json").exits(1).findings();
        assert_eq!(
            findings.iter().filter(|it| it.ends_with("error[over-limit]")).count(),
            1,
            "{}",
            &body[..20]
        );
    }
    let long =
        format!("+xp 1{}\n{}end", " + 1".repeat(5000), "if rand(2) +xp 1 else ".repeat(5000));
    event(&long).run("pack Mod").exits(0);
    // Each would take hours if a step looked through the rest of its line.
    for line in [
        format!("+xp 1{}", "+1".repeat(150_000)),
        format!("message 1{}", ",1".repeat(150_000)),
        format!("nag {}", "\\\"".repeat(150_000)),
    ] {
        event(&line).run("check Mod").exits(0);
    }
}

fn example_scripts() -> String {
    String::from_utf8(
        tree(&project("examples/LanternFen/events")).into_values().flatten().collect(),
    )
    .unwrap()
}

const SCRAPS: [&str; 44] = [
    "\n",
    "\n",
    "\n",
    " ",
    " ",
    "id: a\n",
    "global ",
    "if ",
    "else ",
    "while ",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ":",
    ",",
    "|",
    "\\",
    "\"",
    "“",
    "…",
    "–",
    "é",
    "//",
    "---",
    "@",
    "#",
    "rng ",
    "ch_0 ",
    "choice",
    "+hp ",
    "-item",
    "goto ",
    "call ",
    "a",
    "1",
    "9999999999999999999",
    ".",
    "not_in_quests ",
    "diff ",
    "tex t {",
    "spell: s\n>status: ",
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_input_panics_a_parser(files in prop::collection::vec(prop::collection::vec(prop::sample::select(&SCRAPS[..]), 0..60), 120)) {
        let sandbox = Sandbox::new();
        let kinds = ["events", "events", "events", "resources", "monsters", "rewards", "names"];
        let mut config = String::from("game = \"heartwood\"\n[files]\n");
        for (number, scraps) in files.iter().enumerate() {
            sandbox.write(&format!("Mod/{number}.txt"), format!("id: e{number}\n{}", scraps.concat()));
            config += &format!("\"{number}.txt\" = \"{}\"\n", kinds[number % kinds.len()]);
        }
        sandbox.write("Mod/modpacker.toml", config);
        prop_assert_eq!(sandbox.run("check Mod --show all").exits(1).stderr, "");
    }

    #[test]
    fn comments_indentation_and_line_ends_change_no_record(
        dressing in prop::collection::vec(("[ \t]{0,4}", "( *| // [a-z{\"]{0,9}|\t--- x|\n// id: ghost|\n\n)"), 200),
        line_end in "\n|\r\n|\r",
    ) {
        let plain = example_scripts();
        let dressed = plain.lines().zip(&dressing).map(|(line, (before, after))| format!("{before}{}{after}\n", line.trim()));
        let records = |script: String| {
            let sandbox = Sandbox::new();
            sandbox.write("Mod/events.txt", script).run("pack Mod").exits(0);
            modpacker_format::Manifest::from_json(&sandbox.read("dist/Mod.manifest.json")).unwrap().records
        };
        prop_assert_eq!(records(dressed.collect::<String>().replace('\n', &line_end)), records(plain));
    }
}

#[test]
fn two_mods_with_one_event_clash_when_they_are_checked_together() {
    let sandbox = event("box One.");
    sandbox.write("Other/events.txt", "id: tale\nstarter\nbox Two.\n");
    sandbox.run("check Mod Other").exits(0);
    sandbox.run("check Mod Other --together").exits(1).says("defines the event `tale` too");

    sandbox.edit("Other/events.txt", "tale", "fable").run("check Mod Other --together").exits(0);
}
