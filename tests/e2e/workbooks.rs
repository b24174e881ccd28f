//! Tables in XLSX and ODS.

use serde_json::json;

use crate::books::{ods, xlsx, xlsx_with};
use crate::sandbox::Sandbox;

const GAME: &str = "[tables.frogs]\nfiles = 'book.*'\nid = 'id'\n[tables.frogs.fields]\nid = { type = 'text' }\n\
    hp = { type = 'int' }\nrare = { type = 'bool' }\nmate = { type = 'ref', to = 'frogs' }\n";

fn with_book(name: &str, bytes: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", GAME).write(&format!("Pond/{name}"), bytes);
    sandbox
}

#[test]
fn a_workbook_gives_the_records_that_its_csv_does() {
    let rows = "Our frogs\n\n,ID,HP,Rare,Mate\n,bull,12,TRUE,7\n,,,,\n,7,3,,bull\n";
    let expected = json!({"frogs": {
        "bull": {"id": "bull", "hp": 12, "rare": true, "mate": "7"},
        "7": {"id": "7", "hp": 3, "mate": "bull"},
    }});
    let with_formula = rows.replace("12", "<c><f>0.1*120</f><v>12.000000000000002</v></c>");
    let books = [
        ("book.csv", rows.into()),
        ("book.ods", ods(rows, 1)),
        ("book.xlsx", xlsx(&[("Sheet1", rows), ("#Notes", "hp\nlots")])),
        ("book.xlsx", xlsx(&[("#Notes", "hp\nlots"), ("Frogs", &with_formula)])),
    ];
    for (name, bytes) in books {
        let sandbox = with_book(name, bytes);
        sandbox.write("Pond/~$book.xlsx", "a lock");
        assert_eq!(sandbox.tables("Pond"), expected, "{name}");
        assert!(sandbox.run("check Pond --format json").findings().is_empty(), "{name}");
    }
}

#[test]
fn a_finding_names_its_cell_and_what_the_spreadsheet_did() {
    let rows = "id,hp\n\n<c s='1'><v>45352</v></c>,1\n1e17,1\na,<c><f>B3+1</f></c>\nb,<c t='e'><v>#REF!</v></c>\nc,lots";
    let sandbox = with_book("book.xlsx", xlsx(&[("#Notes", "a\nb"), ("frogs", rows)]));
    let run = sandbox.run("check Pond --format json").exits(1);
    let unclear = (3..=6).map(|row| format!("book.xlsx:{row} error[unclear-value]"));
    assert_eq!(
        run.findings(),
        Vec::from_iter(unclear.chain(["book.xlsx:7 error[wrong-type]".into()]))
    );
    assert_eq!(run.json()["findings"][4]["column"], 2);
    run.says("`2024-03-01`").says("`1E+17`").says("never calculated").says("frogs!B7");
}

#[test]
fn rename_lists_a_workbooks_cells_and_leaves_it_alone() {
    let sandbox = with_book("book.xlsx", xlsx(&[("frogs", "id,mate\nbull,tree\ntree,bull")]));
    let before = sandbox.tree("Pond");
    sandbox.run("rename frog bull ox Pond").exits(1).says("frogs!A2").says("frogs!B3");
    assert_eq!(sandbox.tree("Pond"), before);
}

#[test]
fn a_workbook_that_is_broken_or_past_a_limit_is_refused_by_name() {
    let sound = xlsx(&[("frogs", "id\nbull")]);
    let mut swollen = sound.clone();
    let entry = swollen.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    swollen[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    let books = [
        ("book.xlsx", sound[..sound.len() / 2].into(), "cannot be read as a workbook"),
        ("book.xlsx", b"id\nbull\n".into(), "cannot be read as a workbook"),
        ("book.csv", sound, "if it is a workbook"),
        ("book.xlsx", swollen, "256 MB unpacked"),
        ("book.xlsx", xlsx(&[("frogs", "id\n<c r='XFD1048576'><v>1</v></c>")]), "1000 columns"),
        ("book.ods", ods("a,b,c,d,e,f", 9_000_000), "5000000 cells"),
        ("book.csv", "\n".repeat(2_000_002).into(), "2000000 rows"),
    ];
    for (name, bytes, words) in books {
        let run = with_book(name, bytes).run("check Pond --format json").exits(1).says(words);
        assert_eq!(run.findings().len(), 1, "{words}");
    }
}

#[test]
fn a_workbook_of_tables_ships_only_if_the_game_file_asks() {
    let sandbox = with_book("book.xlsx", xlsx(&[("frogs", "id,hp\nbull,1"), ("Hidden", "pay")]));
    sandbox.write("Pond/extras/chart.xlsx", xlsx(&[("Chart", "a")]));
    let ships = |path: &str| {
        sandbox.run("pack Pond").exits(0);
        sandbox.text("dist/Pond.manifest.json").contains(path)
    };
    assert!(!ships("book.xlsx") && ships("extras/chart.xlsx"));

    sandbox.write("Pond/game.toml", format!("ship_tables = true\n{GAME}"));
    assert!(ships("book.xlsx"));
}

#[test]
fn infer_passes_over_hidden_sheets_and_names_them() {
    let sandbox = Sandbox::new();
    let sheets = [("Hidden pay", "name,salary\nann,9\nbo,8"), ("frogs", "id,hp\nbull,1\ntree,2")];
    sandbox.write("Pond/book.xlsx", xlsx(&sheets));
    sandbox
        .run("new Pond --infer")
        .exits(0)
        .says("the sheet `Hidden pay` of `book.xlsx` is hidden");
    assert!(!sandbox.text("Pond/game.toml").contains("salary"));
    assert_eq!(Vec::from_iter(sandbox.tables("Pond").as_object().unwrap().keys()), ["frogs"]);
}

#[test]
fn a_table_in_a_format_that_is_not_read_is_named() {
    let sandbox = with_book("book.csv", "id,hp\nbull,1");
    sandbox.write("Pond/book.xls", b"\xd0\xcf\x11\xe0\0\0").write("Pond/other.xls", b"\xd0\xcf\0");
    let unread = || {
        let findings = sandbox.run("check Pond --format json").exits(0).findings();
        Vec::from_iter(findings.into_iter().filter(|it| it.contains("unread-rows")))
    };
    sandbox.write("Pond/book.txt", "About these frogs.\nThey are green.");
    assert_eq!(unread(), ["book.xls:1 warning[unread-rows]"]);
    sandbox.write("Pond/book.txt", "id\thp\r\ntree\t2\r\n");
    assert_eq!(unread(), ["book.txt:1 warning[unread-rows]", "book.xls:1 warning[unread-rows]"]);

    sandbox
        .remove("Pond/game.toml")
        .run("new Pond --infer")
        .says("`other.xls` is not read")
        .says("`book.txt`");
}

/// The table `t`, with the text `id` and `v`, which is of the type `ty`.
fn with_value(ty: &str, name: &str, bytes: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = with_book(name, bytes);
    let fields = format!("fields = {{ id.type = 'text', v.type = '{ty}' }}");
    sandbox.write("Pond/game.toml", format!("[tables.t]\nfiles = 'book.*'\nid = 'id'\n{fields}"));
    sandbox
}

fn findings(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("check Pond --format json").findings()
}

#[test]
fn a_text_is_what_its_cell_shows_and_a_number_what_it_holds() {
    let of_ods = |ty: &str, key: &str, value: &str, shown: &str| {
        let value = format!("office:value-type='{ty}' office:{key}='{value}'");
        format!("<table:table-cell {value}><text:p>{shown}</text:p></table:table-cell>")
    };
    let number = |value, shown| of_ods("float", "value", value, shown);
    let time = |value| of_ods("time", "time-value", value, "any");
    let date = |value| of_ods("date", "date-value", value, "any");
    let cells = [
        ("007", (2, "7"), number("7", "007")),
        ("1.10", (4, "1.1"), number("1.1", "1.10")),
        ("25%", (6, "0.25"), of_ods("percentage", "value", "0.25", "25%")),
        ("1234567890123456", (0, "1234567890123456"), number("1234567890123456", "1.23457E+15")),
        ("00:00:00", (5, "0"), time("PT00H00M00S")),
        ("24:00:00", (5, "1"), time("PT24H00M00S")),
        ("36:00:00", (3, "1.5"), time("P1DT12H")),
        ("00:00:01.500", (5, "0.00001736111111111111"), time("PT00H00M01.5S")),
        ("2024-03-01", (1, "45352"), date("2024-03-01")),
        ("2024-03-01T12:00:00", (1, "45352.5"), date("2024-03-01T12:00:00")),
    ];
    let (mut in_xlsx, mut in_ods) = (String::from("id,v"), String::from("id,v"));
    for (row, (_, (style, value), of_ods)) in cells.iter().enumerate() {
        in_xlsx += &format!("\nr{row},<c s='{style}'><v>{value}</v></c>");
        in_ods += &format!("\nr{row},{of_ods}");
    }

    for (name, book) in [("book.xlsx", xlsx(&[("t", &in_xlsx)])), ("book.ods", ods(&in_ods, 1))] {
        let texts = with_value("text", name, &book).tables("Pond");
        for (row, (shown, ..)) in cells.iter().enumerate() {
            assert_eq!(texts["t"][format!("r{row}")]["v"], *shown, "{name}");
        }
    }

    let [in_xlsx, in_ods] = [&in_xlsx, &in_ods].map(|it| it.split("\nr3").next().unwrap());
    for (name, book) in [("book.xlsx", xlsx(&[("t", in_xlsx)])), ("book.ods", ods(in_ods, 1))] {
        let numbers = &with_value("number", name, &book).tables("Pond")["t"];
        assert_eq!(
            ["r0", "r1", "r2"].map(|id| numbers[id]["v"].as_f64()),
            [7.0, 1.1, 0.25].map(Some)
        );
    }
}

#[test]
fn a_formula_without_a_true_value_is_an_error() {
    let rows = "id,v\na,<c><f>1-1</f><v>0</v></c>\nb,0";
    assert!(findings(&with_value("int", "book.xlsx", xlsx(&[("t", rows)]))).is_empty());
    let of_script =
        xlsx_with(&[("t", rows)], "</workbook>", "<calcPr fullCalcOnLoad='1'/></workbook>");
    assert_eq!(
        findings(&with_value("int", "book.xlsx", of_script)),
        ["book.xlsx:2 error[unclear-value]"]
    );

    let cell =
        |rest: &str| format!("<table:table-cell table:formula='of:=1'{rest}</table:table-cell>");
    let failed = cell(" office:value-type='float' office:value='0'><text:p>#DIV/0!</text:p>");
    let rows = format!("id,v\na,{}\nb,{failed}\nc,{}", cell(">"), cell("><text:p/>"));
    assert_eq!(
        findings(&with_value("int", "book.ods", ods(&rows, 1))),
        ["book.ods:2 error[unclear-value]", "book.ods:3 error[unclear-value]"]
    );
}

#[test]
fn what_a_cell_does_not_show_is_not_its_value() {
    let merge = "<mergeCells><mergeCell ref='B2:B3'/></mergeCells></worksheet>";
    let in_xlsx = xlsx_with(&[("t", "id,v\na,cap\nb,under it")], "</worksheet>", merge);
    let in_ods = "id,v\n\
        a,<table:table-cell table:number-rows-spanned='2'><office:annotation><text:p>Why?</text:p>\
        </office:annotation><text:p>c<text:span>a</text:span>p</text:p><draw:frame><text:p>Look</text:p>\
        </draw:frame></table:table-cell>\n\
        b,<table:covered-table-cell><text:p>under it</text:p></table:covered-table-cell>";
    for (name, book) in [("book.xlsx", in_xlsx), ("book.ods", ods(in_ods, 1))] {
        let tables = with_value("text", name, book).tables("Pond");
        assert_eq!([&tables["t"]["a"]["v"], &tables["t"]["b"]["v"]], ["cap", "cap"], "{name}");
    }
}

#[test]
fn each_sheet_is_read_or_named() {
    let sheets = [
        ("Chart", ""),
        ("North", "id,hp\nbull,1"),
        ("South", "id,hp\ntree,2"),
        ("Ideas", "more"),
        ("#Old", "id,hp\nx,1"),
    ];
    let sandbox = with_book(
        "book.xlsx",
        xlsx_with(&sheets, "worksheet' Target='worksheets/0", "chartsheet' Target='chartsheets/0"),
    );
    let ids =
        || Vec::from_iter(sandbox.tables("Pond")["frogs"].as_object().unwrap().keys().cloned());
    assert_eq!(
        findings(&sandbox),
        ["book.xlsx:1 warning[unread-rows]", "book.xlsx:1 note[unread-rows]"]
    );
    assert_eq!(ids(), ["bull"]);

    sandbox.edit("Pond/game.toml", "id = 'id'", "id = 'id'\nsheet = ['North', 'South']");
    assert_eq!(findings(&sandbox), ["book.xlsx:1 note[unread-rows]"]);
    assert_eq!(ids(), ["bull", "tree"]);
}

#[test]
fn a_hidden_sheet_is_read_only_where_no_visible_one_has_the_headings() {
    for (visible, id) in [("id,hp\nnew,2", "new"), ("Welcome", "old")] {
        let sandbox =
            with_book("book.xlsx", xlsx(&[("frogs_", "id,hp\nold,1"), ("Sheet1", visible)]));
        assert_eq!(
            Vec::from_iter(sandbox.tables("Pond")["frogs"].as_object().unwrap().keys()),
            [id]
        );
        assert_eq!(findings(&sandbox).len(), 1);
    }
}

#[test]
fn a_mods_lone_sheet_goes_to_the_one_table_that_it_fits() {
    let sandbox =
        with_book("book.xlsx", xlsx(&[("frogs", "id,hp\nbull,1"), ("flies", "id,buzz\ngnat,1")]));
    let flies = "[tables.flies]\nfiles = 'book.*'\nid = 'id'\nfields = { id.type = 'text', buzz.type = 'int' }";
    sandbox.write("Pond/game.toml", format!("{GAME}{flies}")).run("pack Pond").exits(0);
    sandbox.write("Mod/modpacker.toml", "game = '../dist/Pond.pack'");

    sandbox.write("Mod/book.xlsx", xlsx(&[("Sheet1", "id,hp\ntree,2")]));
    assert_eq!(
        sandbox.tables("Mod"),
        json!({"flies": {}, "frogs": {"tree": {"_new": true, "id": "tree", "hp": 2}}})
    );
    sandbox.write("Mod/book.xlsx", xlsx(&[("Sheet1", "id\ntree")]));
    sandbox.run("check Mod").exits(1).says("could be for `flies` or `frogs`");
}
