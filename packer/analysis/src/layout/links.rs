//! What each record uses, as the pack lists it.

use modpacker_core::Link;
use modpacker_format::internal::RecordWriter;

use crate::Analysis;

/// The bytes of the mod's [`Links`](modpacker_format::internal::Links), without building them.
pub(super) fn encode(analysis: &Analysis) -> Vec<u8> {
    let (resolved, schema) = (&analysis.model.resolved, analysis.summary.schema());
    let (mut tables, mut count) = (Vec::new(), 0);
    for records in analysis.records().tables() {
        let table = records[0].table;
        let to_files: Vec<_>;
        // A large table's links to records would outweigh the table, and its fields tell them.
        let links = if schema.is_some_and(|it| it.tables[table].is_large(records.len())) {
            let link = |(user, file)| (user as u32, Link::File(file));
            to_files = resolved.file_links(table).map(link).collect();
            &to_files
        } else {
            resolved.links(table)
        };

        if !links.is_empty() {
            write_table(table, links, analysis, &mut RecordWriter::new(&mut tables));
            count += 1;
        }
    }

    let mut head = Vec::new();
    RecordWriter::new(&mut head).start_map(count);
    tables.splice(..0, head);
    tables
}

fn write_table(table: &str, links: &[(u32, Link)], analysis: &Analysis, out: &mut RecordWriter) {
    let by_user = || links.chunk_by(|a, b| a.0 == b.0);
    out.text(table);
    out.start_map(by_user().count());

    let (mut files, mut records) = (Vec::new(), Vec::new());
    for links in by_user() {
        for (_, link) in links {
            match *link {
                Link::File(file) if analysis.file(file).why_not_shipped.is_some() => {}
                Link::File(file) => files.push(analysis.file(file)),
                Link::Record(at) => records.push(&analysis.records()[at as usize]),
            }
        }

        out.text(&analysis.records()[links[0].0 as usize].id);
        out.start_map(2);
        out.text("files");
        out.start_list(files.len());
        for file in files.drain(..) {
            out.text(&file.path);
        }

        out.text("records");
        out.start_list(records.len());
        for record in records.drain(..) {
            out.start_list(2);
            out.text(record.table);
            out.text(&record.id);
        }
    }
}
