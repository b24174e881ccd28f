//! Tables in XLSX and ODS.

use std::io::{Cursor, Write};

use serde_json::json;

use crate::sandbox::Sandbox;

const GAME: &str = "[tables.frogs]\nfiles = 'book.*'\nid = 'id'\n[tables.frogs.fields]\nid = { type = 'text' }\n\
    hp = { type = 'int' }\nrare = { type = 'bool' }\nmate = { type = 'ref', to = 'frogs' }\n";

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet has a line for a row and commas between cells. A cell that starts with `<` is its own XML.
/// A sheet is hidden if its name says so.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |text: &str| match text {
        _ if text.starts_with('<') => text.into(),
        "" => "<c/>".into(),
        "TRUE" => "<c t='b'><v>1</v></c>".into(),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let (mut parts, mut list, mut links) = (Vec::new(), String::new(), String::new());
    for (number, (name, rows)) in sheets.iter().enumerate() {
        let rows = rows
            .lines()
            .map(|row| format!("<row>{}</row>", String::from_iter(row.split(',').map(cell))));
        let sheet =
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", String::from_iter(rows));
        parts.push((format!("xl/worksheets/{number}.xml"), sheet));
        let state = if name.starts_with("Hidden") { "hidden" } else { "visible" };
        list += &format!("<sheet name='{name}' state='{state}' r:id='r{number}'/>");
        links += &format!(
            "<Relationship Id='r{number}' Type='{KIND}/worksheet' Target='worksheets/{number}.xml'/>"
        );
    }
    let main =
        format!("<Relationship Id='r' Type='{KIND}/officeDocument' Target='xl/workbook.xml'/>");
    let others = [
        ("_rels/.rels", format!("<Relationships>{main}</Relationships>")),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r='{KIND}'><sheets>{list}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf/><xf numFmtId='14'/></cellXfs></styleSheet>".into(),
        ),
    ];
    parts.extend(others.map(|(name, text)| (name.into(), text)));
    zipped(&parts)
}

/// One sheet. Every row stands `repeats` times.
fn ods(rows: &str, repeats: usize) -> Vec<u8> {
    let cell = |text: &str| {
        let value = match text {
            "" => String::new(),
            "TRUE" => "office:value-type='boolean' office:boolean-value='true'".into(),
            _ if text.parse::<f64>().is_ok() => {
                format!("office:value-type='float' office:value='{text}'")
            }
            _ => "office:value-type='string'".into(),
        };
        format!("<table:table-cell {value}><text:p>{text}</text:p></table:table-cell>")
    };
    let row = |row: &str| {
        let cells = String::from_iter(row.split(',').map(cell));
        format!("<table:table-row table:number-rows-repeated='{repeats}'>{cells}</table:table-row>")
    };
    let table = format!(
        "<table:table table:name='Sheet1'>{}</table:table>",
        String::from_iter(rows.lines().map(row))
    );
    zipped(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        (
            "content.xml".into(),
            format!("<office:document-content>{table}</office:document-content>"),
        ),
    ])
}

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
        ("book.xlsx", xlsx(&[("Sheet1", rows), ("Notes", "hp\nlots")])),
        ("book.xlsx", xlsx(&[("Notes", "hp\nlots"), ("Frogs", &with_formula)])),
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
    let rows = "id,hp\n\n<c s='1'><v>45352</v></c>,1\n1e15,1\na,<c><f>B3+1</f></c>\nb,<c t='e'><v>#REF!</v></c>\nc,lots";
    let sandbox = with_book("book.xlsx", xlsx(&[("Notes", "a\nb"), ("frogs", rows)]));
    let run = sandbox.run("check Pond --format json").exits(1);
    let unclear = (3..=6).map(|row| format!("book.xlsx:{row} error[unclear-value]"));
    assert_eq!(
        run.findings(),
        Vec::from_iter(unclear.chain(["book.xlsx:7 error[wrong-type]".into()]))
    );
    assert_eq!(run.json()["findings"][4]["column"], 2);
    run.says("`2024-03-01`").says("`1E+15`").says("never calculated").says("frogs!B7");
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
