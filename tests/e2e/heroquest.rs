//! HeroQuest: encodings, zips, limits and damaged input, which the case notation cannot express.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::outputs::unzip;
use crate::sandbox::{Sandbox, seeded};
use crate::saved::{utf16, windows_1252};

const EXAMPLE: &str = "MarmaladeVaults";
const QUEST: &str = "MarmaladeVaults/Quests/02-TheGreatPreserve.xml";

fn findings_of(quest: impl AsRef<[u8]>) -> Vec<String> {
    Sandbox::new()
        .write("Mod/q.xml", quest)
        .run("check Mod --game heroquest --format json")
        .findings()
}

#[test]
fn only_an_icon_pack_has_its_files_at_the_root_of_the_zip() {
    let sandbox = Sandbox::with_example(EXAMPLE);
    let zipped = |path: &str| {
        sandbox.run("pack MarmaladeVaults --out out").exits(0);
        unzip(sandbox.read("out/MarmaladeVaults-1.0.0.zip")).contains_key(path)
    };
    assert!(zipped("Objects.xml") && zipped("Icons/Raster/Vaults/JarGolem.png"));
    sandbox.remove("MarmaladeVaults/Objects.xml");
    assert!(zipped(QUEST));
}

#[test]
fn the_starter_and_the_example_need_no_particular_editor() {
    let sandbox = Sandbox::with_example(EXAMPLE);
    sandbox.run("new Cellar --game heroquest").exits(0);
    for folder in ["Cellar", EXAMPLE] {
        let findings = sandbox.run(&format!("check {folder} --format json")).findings();
        assert!(findings.is_empty(), "{findings:?}");
        let tables = sandbox.tables(folder);
        let mut quests = tables["quests"].as_object().unwrap().values();
        assert!(quests.all(|quest| quest["version"] == 1 && quest["speech"].is_string()));
    }
}

#[test]
fn every_encoding_gives_the_same_quest() {
    let quest = "<quest name=\"Die Tür\">\r\n<board/></quest>";
    let declared = format!("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>{quest}");
    for (bytes, findings) in [
        (quest.into(), vec![]),
        (format!("\u{feff}{quest}").into(), vec![]),
        (utf16(quest, u16::to_le_bytes), vec![]),
        (windows_1252(&declared), vec![]),
        (windows_1252(quest), vec!["q.xml:1 warning[wrong-encoding]"]),
    ] {
        assert_eq!(findings_of(&bytes), findings);
        let tables = Sandbox::new().write("Mod/q.xml", bytes).tables("Mod");
        assert_eq!(tables["quests"]["q.xml"]["name"], "Die Tür");
    }
}

#[test]
fn a_place_after_a_fixed_mistake_is_exact() {
    let stat = "<monsterstat name=“Ä” attack=1 defend=\"1\" heroscribe_symbol_id=\"Orc\" \
                at_options=\"gang, rangd\"/>";
    let run = Sandbox::new().write("Mod/q.xml", stat).run("check Mod --format json").exits(1);
    let column = stat[..stat.find("rangd").unwrap()].chars().count() + 1;
    assert_eq!(run.json()["findings"][2]["column"], column);
}

#[test]
fn entities_and_attributes_are_bounded() {
    let levels =
        (1..9).map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10)));
    let nested = format!("<!ENTITY e0 \"ha\">{}", String::from_iter(levels));
    let long = format!("<!ENTITY e \"{}\">", "ha".repeat(50_000));
    for (entities, text) in [(nested, "&e8;".into()), (long, "&e;".repeat(50_000))] {
        let quest = format!("<!DOCTYPE quest [{entities}]><quest name=\"{text}\"/>");
        assert_eq!(findings_of(quest), ["q.xml:1 error[over-limit]"]);
    }
    let attributes = String::from_iter((0..1000).map(|n| format!(" a{n}=\"\"")));
    assert_eq!(findings_of(format!("<quest{attributes}/>")), ["q.xml:1 error[over-limit]"]);
}

#[test]
fn deep_nesting_is_read() {
    let stat = r#"<monsterstat name="Deep" attack="1" defend="1" heroscribe_symbol_id="Orc"/>"#;
    let (open, close) = ("<note><quest>".repeat(25_000), "</quest></note>".repeat(25_000));
    let quest = format!("<quest><board/>{open}down{stat}{close}</quest>");
    let tables = Sandbox::new().write("Mod/q.xml", quest).tables("Mod");
    assert_eq!(tables["quests"]["q.xml"]["monsters"][0], "Deep");
    assert_eq!(tables["quests"]["q.xml"]["notes"][0], "down");
}

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", "<", ">", "/>", "</", "\"", "'", "“", "”", "&", "&#", "&e;", "&nbsp;", "=", " ", "\u{a0}",
    "\u{200b}", "é", "İ", ",", ";", ":", "-", "\n", "<!--", "-->", "<![CDATA[", "<?", "<br>", "../",
    "immune:", "except", " card style=", "1e999", "<!DOCTYPE q [<!ENTITY e '<é a=\"ü\"/>'>]>",
];

proptest! {
    #![proptest_config(seeded(16))]

    /// Each run checks many damaged files, since starting the command costs more than reading them.
    #[test]
    fn no_damage_panics(
        files in prop::collection::vec(
            prop::collection::vec((any::<Index>(), 0..4usize, select(SCRAPS)), 1..4),
            100,
        ),
    ) {
        let sandbox = Sandbox::with_example(EXAMPLE);
        let whole = [sandbox.text(QUEST), sandbox.text("MarmaladeVaults/Objects.xml")];
        for (number, edits) in files.iter().enumerate() {
            let mut text = Vec::from_iter(whole[number % 2].chars());
            for (at, cut, scrap) in edits {
                let at = at.index(text.len());
                text.splice(at..text.len().min(at + cut), scrap.chars());
            }
            sandbox.write(&format!("{EXAMPLE}/{number}.xml"), String::from_iter(text));
        }
        sandbox.run("check MarmaladeVaults").exits(1).says("error[syntax]");
    }
}
