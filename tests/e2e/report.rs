//! What can be said of `report` without a browser. `tests/browser` has the rest.

use crate::sandbox::Sandbox;

#[test]
fn every_link_and_picture_in_each_examples_report_exists() {
    for (example, views) in [
        ("LanternFen", &["paperdolls", "sprite-gallery", "jukebox", "event-graph"][..]),
        ("Teacup", &["atlas", "monster-strips", "item-icons"]),
        ("Teakettle", &["stat-cards", "ability-decks", "area-patterns"]),
        ("MidnightPantry", &["event-graph"]),
        ("MarmaladeVaults", &["monster-cards"]),
    ] {
        let sandbox = Sandbox::with_example(example);
        sandbox.run(&format!("report {example} --out site")).exits(0);
        assert!(views.iter().all(|view| sandbox.exists(&format!("site/{view}.html"))), "{example}");
        for page in sandbox.tree("site").keys().filter(|path| path.ends_with(".html")) {
            let html = sandbox.text(&format!("site/{page}")).replace("&#x2f;", "/");
            let targets = html.split(" href=\"").skip(1).chain(html.split(" src=\"").skip(1));
            for file in targets.filter_map(|rest| rest.split(['"', '#']).next()) {
                assert!(
                    file == "data:," || sandbox.exists(&format!("site/{file}")),
                    "{file} in {page}"
                );
            }
        }
    }
}

#[test]
fn a_mod_with_errors_gets_its_report_and_no_markup_of_its_own_in_it() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.edit("Fen/monsters.txt", "Newt", "<script>1</script>").edit(
        "Fen/monsters.txt",
        "40",
        "<b>",
    );
    sandbox
        .write("Fen/art/newt.png", "<svg onload='1'/>")
        .run("report Fen --out Fen/site")
        .exits(0);
    assert!(sandbox.text("Fen/site/index.html").contains(r#"["\u003cb>","","marked"]"#));
    let everything =
        String::from_utf8(sandbox.tree("Fen/site").into_values().flatten().collect()).unwrap();
    assert!(!everything.contains("<script>1") && !everything.contains("svg onload"));
    assert!(!sandbox.run("check Fen").stdout.contains("site/"), "the site is no part of the mod");
}

#[test]
fn a_report_replaces_an_earlier_one_and_nothing_else() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("site/index.html", "mine")
        .run("report Fen --out site")
        .exits(2)
        .says("not from a report");
    sandbox.remove("site/index.html").write("site/notes.md", "mine").run("pack Fen").exits(0);
    sandbox
        .write("Fen/art/newt.png", crate::media::make("png 9x9"))
        .run("report Fen --out site --since dist/Fen.pack")
        .exits(0);
    assert_eq!(sandbox.tree("site/media").len(), 2);
    sandbox.run("report Fen --out site").exits(0);
    assert!(
        sandbox.tree("site/media").len() == 1
            && !sandbox.exists("site/changes.html")
            && sandbox.exists("site/notes.md")
    );
}
