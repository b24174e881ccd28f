//! Makes workbooks.

use std::io::{Cursor, Write};

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet has a line for a row and commas between cells. A cell that starts with `<` is its own XML.
/// A sheet is hidden if its name says so, or ends in `_`.
/// The styles from 1 are a date, `000`, `[h]:mm:ss`, `0.00`, `h:mm:ss` and `0%`.
pub(crate) fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    xlsx_with(sheets, "", "")
}

/// The same with `new` in the place of `old`, in all its XML.
pub(crate) fn xlsx_with(sheets: &[(&str, &str)], old: &str, new: &str) -> Vec<u8> {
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
        let state =
            if name.starts_with("Hidden") || name.ends_with("_") { "hidden" } else { "visible" };
        list += &format!("<sheet name='{name}' state='{state}' r:id='r{number}'/>");
        links += &format!(
            "<Relationship Id='r{number}' Type='{KIND}/worksheet' Target='worksheets/{number}.xml'/>"
        );
    }
    let main =
        format!("<Relationship Id='r' Type='{KIND}/officeDocument' Target='xl/workbook.xml'/>");
    let styles = [14, 164, 46, 2, 21, 9].map(|id| format!("<xf numFmtId='{id}'/>")).concat();
    let others = [
        ("_rels/.rels", format!("<Relationships>{main}</Relationships>")),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r='{KIND}'><sheets>{list}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            format!(
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='000'/></numFmts><cellXfs><xf/>{styles}</cellXfs></styleSheet>"
            ),
        ),
    ];
    parts.extend(others.map(|(name, text)| (name.into(), text)));
    for (_, text) in &mut parts {
        *text = text.replace(old, new);
    }
    zipped(&parts)
}

/// One sheet, written in the same way. Every row stands `repeats` times.
pub(crate) fn ods(rows: &str, repeats: usize) -> Vec<u8> {
    let cell = |text: &str| {
        let value = match text {
            _ if text.starts_with('<') => return text.into(),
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
