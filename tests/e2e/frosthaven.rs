//! Frosthaven Manager: what the case notation cannot express.

use proptest::prelude::*;

use crate::sandbox::{Sandbox, project, seeded, tree};
use crate::saved::utf16;

const AOE: &str = "#lang frosthaven-manager/aoe\n";
const BESTIARY: &str = "#lang frosthaven-manager/bestiary\n";

fn findings(bytes: impl AsRef<[u8]>) -> Vec<String> {
    Sandbox::new().write("Mod/a.rkt", bytes).run("check Mod --format json").findings()
}

#[test]
fn a_formula_is_stored_with_its_values() {
    let tables = Sandbox::with_example("Teakettle").tables("Teakettle");
    assert_eq!(tables["monsters"]["Old Whistler"]["stats"][2]["hp"]["values"][2], 32);
}

#[test]
fn bytes_are_judged_as_the_app_decodes_them() {
    let utf16 = utf16(&format!("{AOE}x"), u16::to_le_bytes);
    assert_eq!(findings(utf16), ["a.rkt:1 error[wrong-encoding]"]);
    assert_eq!(findings(format!("{AOE}x\u{a0}x\r x")), ["a.rkt:2 warning[stray-cr]"]);
    assert_eq!(findings(format!("{AOE}x\n\x1a")), ["a.rkt:3 error[syntax]"]);
    assert_eq!(findings(format!("{AOE}x ; a\rhidden")), ["a.rkt:2 warning[wrong-encoding]"]);
    // In Windows-1252, the last byte would be a blank.
    assert_eq!(
        findings([AOE.as_bytes(), b"x ; \xe9\xe9\xe9\xe9\n\xa0\n\n\n"].concat()),
        ["a.rkt:2 warning[wrong-encoding]", "a.rkt:3 error[syntax]"]
    );
}

#[test]
fn deep_input_does_not_overflow_the_stack() {
    const DEPTH: usize = 50_000;
    for opener in ["(", "'", "#;", "#ci"] {
        assert_eq!(
            findings(format!("{AOE}{}", opener.repeat(DEPTH))),
            ["a.rkt:2 error[over-limit]"]
        );
    }
    let sandbox = Sandbox::with_example("Teakettle");
    let formula = format!("{}C{}", "up(".repeat(DEPTH), ")".repeat(DEPTH));
    sandbox.edit("Teakettle/bestiary/kettle.rkt", "C * (L + 7)", &formula);
    for link in 0..2000 {
        let import = format!("import-monsters \"{}.rkt\"", link + 1);
        sandbox.write(&format!("Teakettle/{link}.rkt"), format!("{BESTIARY}{import}"));
    }
    sandbox.write("Teakettle/2000.rkt", BESTIARY);
    assert_eq!(sandbox.run("check Teakettle --format json").findings(), [""; 0]);
}

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", " ", "\n", "\r", "\"", "“", "(", ")", "[", "]", "{", "}", "<", ">", "-", "–", "/0", ".", ",", ";", "#", "#;", "#|",
    "#\\", "#<<", "#e", "|", "\\", "\\u", "é", "\u{feff}", "\x1a", "aoe(", "up(", "Infuse ", "end-foe", "begin-monster",
    "import-monsters\"scenario.rkt\"", "99999999999999999999", "1e9999",
];

proptest! {
    #![proptest_config(seeded(24))]

    /// Each run checks twenty damaged copies of the example, as one mod.
    #[test]
    fn no_edit_panics(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, prop::sample::select(SCRAPS)), 20 * 6 * 3)) {
        let mut files = tree(&project("examples/Teakettle"));
        files.retain(|path, _| path.ends_with(".rkt"));
        let sandbox = Sandbox::new();
        for (number, (edits, (path, bytes))) in edits.chunks(3).zip(files.iter().cycle()).enumerate() {
            let mut bytes = bytes.clone();
            for (at, length, scrap) in edits {
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + length), scrap.bytes());
            }
            sandbox.write(&format!("Mod/{}/{path}", number / files.len()), bytes);
        }
        sandbox.run("check Mod").exits(1).says("Frosthaven Manager");
    }
}
