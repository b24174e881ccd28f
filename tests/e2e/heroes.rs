//! The hero of `play`: what is assumed of one, and those that a mod keeps.

use std::collections::BTreeSet;

use crate::play::{events, play, scenes, texts};
use crate::sandbox::Sandbox;

/// The example world, with these lines at the top of its scene 10, which one link of map 0 opens.
/// It has a second map and a second class, and a second spoon for the hero's hand.
pub(crate) fn teacup(lines: &str) -> Sandbox {
    let sandbox = Sandbox::with_example("Teacup");
    std::fs::rename(sandbox.path("Teacup"), sandbox.path("Mod")).unwrap();
    let add = |path: &str, before: &str, rows: &str| {
        let text = sandbox.text(path);
        let (above, below) = text.split_at(text.find(before).unwrap());
        sandbox.write(path, format!("{above}{rows}\n{below}"));
    };
    add("Mod/tables/all.txt", "-MAPS", "4, \"teacup.jpg\", \"saucer\", \"Saucer\", 8");
    add("Mod/tables/all.txt", "-LEVELS", "700, 0, 9, 9, \"Moth\", 0, 0\n701, 0, 1, 1, \"Grub\"");
    add(
        "Mod/tables/all.txt",
        "-ITEMS",
        "11, \"Ladle\", 13, 0, 9, 1, 0, 0, 0, 1, 0, 0, 0, 0, \"Deep.\"",
    );

    let scenes = sandbox.text("Mod/story/teahouse.txt");
    let header = scenes.lines().find(|line| line.starts_with("SCENE 10")).unwrap();
    sandbox.edit("Mod/story/teahouse.txt", header, &format!("{header}\n{lines}\nEND"));
    sandbox
}

/// What the scene says, with each of 20 seeds.
fn said(sandbox: &Sandbox, args: &str) -> BTreeSet<String> {
    let with_seed = |seed| {
        let played = sandbox.run(&format!("play {args} Mod --format json --seed {seed}")).json();
        texts(&played, "text").join(" ")
    };
    (0..20).map(with_seed).collect()
}

fn says(sandbox: &Sandbox, args: &str) -> String {
    texts(&sandbox.run(&format!("play 10 Mod --format json {args}")).json(), "text").join(" ")
}

#[test]
fn what_only_the_game_knows_is_drawn_from_the_world() {
    let sandbox = teacup(
        "N: #<num.hostClass> on #<num.mapNum> (#<str.mapName>, #<num.mapFlags>) at #<num.closestLink>.\n\
         IF F8 @flag\nN: #<scene.bkgnd>\n@flag",
    );
    let on_the_island =
        ["1", "7"].map(|class| format!("{class} on 0 (Teacup Island, 32) at 0. lawn"));
    assert_eq!(said(&sandbox, "10"), on_the_island.into());
    assert_eq!(
        says(&sandbox, "--set num.mapNum=4 --set num.hostClass=3 --set num.closestLink=9"),
        "3 on 4 (Saucer, 8) at 9."
    );

    let clock =
        scenes("N: #<num.serverTimeDay> #<num.timeMonth> #<num.peopleInScene> #<num.hostLevel>");
    for line in said(&clock, "0") {
        let numbers = Vec::from_iter(line.split(' ').map(|it| it.parse::<u32>().unwrap()));
        assert!(matches!(numbers[..], [1..=31, 1..=12, 1, 1]), "{line}");
    }
}

#[test]
fn a_row_is_looked_up_by_the_cookie_that_names_it() {
    let sandbox = teacup(
        "SET item.id, 10\nN: #<item.name>, #<item.class>.\nSET item.id, 3\nN: [#<item.name>]\n\
         ACTOR 2, Pip, mirror\nN: #<str.actorName2>[#<str.actorName3>]",
    );
    assert_eq!(says(&sandbox, ""), "Silver Spoon, 12. [] Pip[]");

    let handed_over = said(&teacup("N: #<item.id> #<item.name>"), "10");
    let items = ["1 Warm Scone", "2 Strong Brew", "10 Silver Spoon", "11 Ladle"].map(String::from);
    assert_eq!(handed_over, items.into());
}

#[test]
fn only_what_is_owned_is_worn_and_one_thing_in_each_place() {
    let sandbox = teacup(
        "IF -I10 @a\nN: Owns.\n@a\nIF -E10 @b\nN: Spoon.\n@b\nIF -E11 @c\nN: Ladle.\n@c\n\
         IF -E1 @d\nN: Scone.\n@d\nTAKE I10\nIF -E10 @e\nN: Still.\n@e",
    );
    assert_eq!(said(&sandbox, "10"), [String::new()].into());
    assert_eq!(says(&sandbox, "--give I10"), "Owns.");
    assert_eq!(says(&sandbox, "--set E10=1 --set E11=1 --set E1=1"), "Owns. Spoon.");
}

#[test]
fn counts_agree_with_what_has_happened() {
    let sandbox = teacup(
        "GIVE G5\nGIVE I1.2\nN: #<num.hostGP> #<num.item1>\nFIGHT 1\nIF -KM1 @a\nN: Killed.\n@a\n\
         IF -KM1.2 @b\nN: Twice.\n@b\nIF -KB0 @c\nN: Died.\n@c",
    );
    assert_eq!(says(&sandbox, "--give G10 --choose win"), "15 2 Killed.");
    assert_eq!(says(&sandbox, "--set KM1=1 --choose win"), "5 2 Killed. Twice.");
    assert_eq!(says(&sandbox, "--choose lose"), "5 2 Died.");
}

#[test]
fn assumed_values_share_one_line_unless_they_are_asked_for() {
    let sandbox = scenes("N: Hello.\nIF V5|J1|M0|M2|M4|GS|P3 @end\nN: Bye.\n@end\nEND");
    let lines = |args: &str| {
        let output = sandbox.command(&format!("play 0 Mod {args}")).output().unwrap().stdout;
        let output = String::from_utf8(output).unwrap();
        Vec::from_iter(
            output.lines().filter_map(|line| Some(line.split_once("[assumed] ")?.1.to_owned())),
        )
    };
    assert_eq!(lines(""), ["num.hostLevel=1, M0=0, M2=0, M4=0 and 2 more; `--assumed` lists them"]);
    assert_eq!(lines("--assumed").len(), 6);
}

#[test]
fn a_mod_keeps_heroes_by_name() {
    let sandbox = teacup(
        "N: #<num.hostLevel> #<num.hostClass> #<num.item1> #<num.hostGP> #<visits>\nIF -T9-E10 @a\nN: Known.\n@a",
    );
    sandbox.write(
        "Mod/modpacker.toml",
        "[heroes.veteran]\nlevel = 50\nclass = 7\ngold = 20\nitems = [\"1.3\", 10]\ntokens = [9]\nset = { visits = 4, E10 = 1 }\n\
         [heroes.thief]\nitems = [77]\n",
    );
    sandbox.run("check Mod").exits(0);
    assert_eq!(says(&sandbox, "--hero veteran"), "50 7 3 20 4 Known.");
    assert_eq!(
        says(&sandbox, "--hero veteran --set num.hostLevel=2 --give I1"),
        "2 7 4 20 4 Known."
    );
    sandbox.edit("Mod/modpacker.toml", "visits = 4", "visits = 4, num.hostLevel = 51");
    assert_eq!(says(&sandbox, "--hero veteran"), "51 7 3 20 4 Known.");
    sandbox.run("play 10 Mod --set num.hostLevl=3").says("never looks at `num.hostLevl`");
    sandbox.run("play 10 Mod --hero thief").says("the hero has item 77, which the mod lacks");
    sandbox.run("play 10 Mod --hero veteren").exits(2).says("choose `thief` or `veteran`");

    sandbox.edit("Mod/modpacker.toml", "level = 50", "levle = 50");
    sandbox.run("check Mod").exits(1).says("did you mean `level`");
}

#[test]
fn a_hero_has_only_what_the_game_has() {
    let sandbox = events("message gifts[1]\nend\nid: b\nstarter\nsetvar gifts {}");
    sandbox.run("play a Mod --hero rich").exits(2).says("`[heroes.rich]`");

    let hero = "[heroes.rich]\nset = { gifts = '[1, \"a pear\"]' }\n";
    sandbox.write("Mod/modpacker.toml", hero);
    assert_eq!(texts(&play(&sandbox, "--hero rich"), "text"), ["a pear"]);

    sandbox.write("Mod/modpacker.toml", format!("{hero}tokens = [3]"));
    sandbox.run("play a Mod --hero rich").exits(1).says("Heartwood Heroes has no `tokens`");
}
