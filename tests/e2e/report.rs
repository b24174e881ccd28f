//! What can be said of `report` without a browser. `tests/browser` has the rest.

use crate::sandbox::Sandbox;

#[test]
fn every_link_and_picture_in_each_examples_report_exists() {
    for (example, views) in [
        ("LanternFen", &["paperdolls", "sprite-gallery", "jukebox", "event-graph"][..]),
        ("Teacup", &["atlas", "monster-strips", "item-icons", "experience", "classes"]),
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

#[test]
fn a_use_in_a_file_that_is_included_twice_has_its_scene() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.write("Teacup/inn.txt", "SCENE 20, lawn, SCENE, \"Inn\"\nTAKE I10\nEND\n");
    sandbox.edit("Teacup/quest.txt", "-SCENES", "#include inn.txt\n#include inn.txt\n-SCENES");

    sandbox.run("where item 10 Teacup").exits(0).says("scene 20 (Inn): TAKE I10");
    sandbox.run("report Teacup --out site").exits(0);
    assert_eq!(sandbox.text("site/table-items.html").matches("inn.txt:2").count(), 1);
}

/// The text of each cell in each row of the page's tables, with `|` between the cells.
fn rows(sandbox: &Sandbox, page: &str) -> Vec<String> {
    let row = |html: &str| {
        let html = html.split("</tr>").next().unwrap().replace("</th>", "|").replace("</td>", "|");
        let texts = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        String::from_iter(texts).replace('\n', "").replace("&#x2f;", "/")
    };
    sandbox.text(page).replace("<tr", "\0<tr").split('\0').skip(1).map(row).collect()
}

fn world(tables: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("World/quest.txt", tables);
    sandbox.run("report World --game well-of-souls --out site").exits(0);
    sandbox
}

#[test]
fn kills_are_counted_against_the_middle_monster_of_each_level() {
    let monster = |id, experience, level| {
        format!("{id}, \"M{id}\", skin, 0, 0, 0, 0, 0, 0, {experience}, 0, {level}\n")
    };
    let monsters = [(1, 3, 2), (2, 5, 2), (3, 900, 2), (4, -2, 3), (5, 0, 10)];
    let monsters = String::from_iter(monsters.map(|(id, xp, level)| monster(id, xp, level)));
    let rows = rows(&world(&format!("+MONSTERS\n{monsters}-MONSTERS\n")), "site/experience.html");

    // The first step is capped at 4.5 + 10, and the next ones grow by half.
    assert_eq!(rows[1], "1|0|14|3|5|M2 level 2, one of 3|");
    assert_eq!(rows[3], "3|35|31|7|5|M2 level 2, one of 3|");
    // 116 × 40% = 46, × 321/300 = 49, × 256/200 = 62, × 383/300 = 79, × 80/70 = 90.
    assert_eq!(rows[10], "10|1,015|519|6|≈ 90|M5 level 10|");
    // 450,000 × 0.64^2.5 + 10.
    assert!(rows[64].contains("|147,466|1,639|"), "{}", rows[64]);
}

#[test]
fn a_class_adds_up_its_rows_and_marks_what_the_table_does_not_give() {
    let sandbox = world(
        "+LEVELS\n100, 0, 30, 10, \"Cook\"\n101, 0, 4, 2, \"Lad|Lass\"\n102, 0, 5, 0, \"\"\n104, 0, 9, 1, \"Chef\"\n\
         200, 0, 20, 0, \"Baker\"\nAUTO_MAX 20, 1000, 0, 98\n201, 0, 7, 7, \"Baker\"\n-LEVELS\n",
    );
    let rows = rows(&sandbox, "site/classes.html");
    for row in [
        "2|39|5|12|0|Lad / Lass|",
        "3|≈ 44|5|≈ 12|0|Lad / Lass|",
        "4|≈ 53|9|≈ 13|1|Chef|",
        "2 Baker|20|≈ 260|≈ 510|1,000|0|≈ 24|≈ 49|98|",
    ] {
        assert!(rows.contains(&row.into()), "no {row} in {rows:#?}");
    }
    assert!(!sandbox.exists("site/experience.html"), "there is nothing to kill");
}

#[test]
fn the_largest_numbers_break_no_balance_page() {
    let (most, least) = (i64::MAX, i64::MIN + 1);
    let sandbox = world(&format!(
        "+LEVELS\n100, 0, {most}, {least}, A\n101, 0, {most}, {least}, A\n\
         200, 0, 1, 1, B\nAUTO_MAX {least}, {most}, {most}, {least}\n-LEVELS\n\
         +MONSTERS\n1, M, skin, 0, 0, 0, 0, 0, 0, {most}, 0, {least}\n-MONSTERS\n"
    ));
    assert!(sandbox.exists("site/classes.html") && sandbox.exists("site/experience.html"));
}
