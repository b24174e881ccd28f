//! Scripts as they are written: coloured, with each id named and linked.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Range, RangeInclusive};

use modpacker_analysis::{Colour, Kind, Named};
use modpacker_core::index::{FILES, LABELS};
use modpacker_core::schema::Role;
use modpacker_core::{FileId, Source, Span, shortened};
use rayon::prelude::*;
use serde_json::json;

use crate::page::{Page, source_page};
use crate::rich::Rich;
use crate::site::{Site, natural};

const MAX_HINT: usize = 40;

pub(crate) struct Sources {
    files: BTreeMap<FileId, ScriptFile>,
}

struct ScriptFile {
    lines: Vec<Rich>,
    /// The numbers of the lines that start a record, and of those that include a file.
    starts: Vec<usize>,
    includes: Vec<usize>,
}

fn class(colour: Colour) -> &'static str {
    match colour {
        Colour::Comment => "comment",
        Colour::Dead => "dead",
        Colour::Text | Colour::Path => "text",
        Colour::Number | Colour::Choice => "number",
        Colour::Keyword => "keyword",
        Colour::Instruction | Colour::Field => "instruction",
        Colour::Id | Colour::Definition => "id",
        Colour::Label | Colour::Variable => "variable",
    }
}

impl Sources {
    pub(crate) fn of(site: &Site) -> Self {
        let files = site
            .script_files
            .par_iter()
            .filter_map(|(&file, _)| Some((file, ScriptFile::of(file, site)?)));
        Self { files: files.collect() }
    }

    /// The number of the first line of a record's script, and the lines. An included file stands
    /// as its `#include`.
    pub(crate) fn script(&self, record: usize, site: &Site) -> Option<(usize, &[Rich])> {
        let (record, analysis) = (site.record(record), site.analysis);
        site.schema?.tables[record.table].script.as_ref()?;
        let (source, text) =
            (self.files.get(&record.span.file)?, analysis.source(record.span.file)?);
        let lines_of = |span: &Span| -> Option<RangeInclusive<usize>> {
            if span.file != record.span.file {
                return None;
            }
            let range = span.range()?;
            Some(text.line_of(range.start)..=text.line_of(range.end))
        };
        let first = *lines_of(&record.span)?.start();
        let next = source.starts.get(source.starts.partition_point(|line| *line <= first));
        let next = next.copied().unwrap_or(usize::MAX);
        let includes = &source.includes[..source.includes.partition_point(|line| *line < next)];
        let own = record.script().iter().filter_map(lines_of).map(|lines| *lines.end());
        let last = own.chain(includes.last().copied()).fold(first, usize::max);
        let mut lines = source.lines.get(first - 1..last)?;
        while let [rest @ .., last] = lines
            && last.is_empty()
        {
            lines = rest;
        }
        Some((first, lines))
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (FileId, &[Rich])> {
        self.files.iter().map(|(file, source)| (*file, &source.lines[..]))
    }

    pub(crate) fn pages(&self, site: &Site) -> Vec<Page> {
        let page = |(file, lines): (FileId, &[Rich])| {
            let path = &site.analysis.file(file).path;
            let mut includers = Vec::from_iter(site.script_files[&file].iter().copied());
            includers.sort_by_cached_key(|at| natural(&site.record(*at).id));
            let includers = Vec::from_iter(includers.into_iter().map(|at| site.link(at)));
            let content = json!({"includers": includers});
            let page = Page::view(path, "source.html", content).with_data(&lines);
            Page { file: source_page(path), is_in_menu: false, ..page }
        };
        self.files().map(page).collect()
    }
}

impl ScriptFile {
    fn of(file: FileId, site: &Site) -> Option<Self> {
        let (analysis, source) = (site.analysis, site.analysis.source(file)?);
        let (text, all) = (source.text.as_str(), 0..source.text.len());
        let mut names = analysis.names_in(file, all.clone());
        names.retain(Named::is_written);
        let line_of = |name: &Named| source.line_of(name.range.start);
        let is_script = |name: &&Named| {
            site.schema
                .and_then(|it| it.tables.get(name.kind))
                .is_some_and(|it| it.script.is_some())
        };
        let starts = names
            .iter()
            .filter(|it| it.role == Role::Defines)
            .filter(is_script)
            .map(line_of)
            .collect();
        let includes = names.iter().filter(|it| it.role == Role::Includes).map(line_of).collect();

        let labels = names.iter().filter(|it| it.kind == LABELS && it.role == Role::Defines);
        let labels: HashMap<_, _> = labels.map(|it| ((it.owner, it.id), line_of(it))).collect();
        let href = |name: &Named| match name.kind {
            FILES => {
                let file = site.summary.file(name.id)?;
                Some(
                    site.media
                        .url(name.id)
                        .map_or_else(|| site.source_href(file.id, 1), String::from),
                )
            }
            // One that follows a scene's number is not this script's own.
            LABELS
                if name.role == Role::Defines
                    || text[..name.range.start]
                        .trim_end_matches('@')
                        .ends_with(|c: char| c.is_ascii_digit()) =>
            {
                None
            }
            LABELS => Some(site.source_href(file, *labels.get(&(name.owner, name.id))?)),
            kind => site.href_of(Kind::of(kind, site.schema?), name.id),
        };
        names.dedup_by_key(|name| name.range.clone());
        let links =
            Vec::from_iter(names.iter().filter_map(|name| Some((name.range.clone(), href(name)?))));

        let colours = analysis.colours(file, all.clone(), true);
        let hints = analysis.name_hints(file, all);
        let lines = styled_lines(source, &links, &colours, hints);
        Some(Self { lines, starts, includes })
    }
}

/// Cuts the text wherever its colour or its link changes, a hint stands, or a line ends.
fn styled_lines(
    source: &Source,
    links: &[(Range<usize>, String)],
    colours: &[(Range<usize>, Colour)],
    hints: Vec<(usize, String)>,
) -> Vec<Rich> {
    let text = source.text.as_str();
    let ends = links
        .iter()
        .map(|it| &it.0)
        .chain(colours.iter().map(|it| &it.0))
        .flat_map(|it| [it.start, it.end]);
    let line_ends = text.match_indices('\n').flat_map(|(at, _)| [at, at + 1]);
    let mut cuts = Vec::from_iter(
        ends.chain(line_ends).chain(hints.iter().map(|it| it.0)).chain([0, text.len()]),
    );
    cuts.retain(|at| text.is_char_boundary(*at));
    cuts.sort_unstable();
    cuts.dedup();

    let mut lines = vec![Rich::default(); source.line_of(text.len())];
    let hints: HashMap<_, _> = hints.into_iter().collect();
    for cut in cuts.windows(2).filter(|cut| &text[cut[0]..cut[1]] != "\n") {
        let line = &mut lines[source.line_of(cut[0]) - 1];
        let href = covering(links, cut[0]).cloned().unwrap_or_default();
        line.part(
            &text[cut[0]..cut[1]],
            href,
            covering(colours, cut[0]).map_or("", |it| class(*it)),
        );
        if let Some(hint) = hints.get(&cut[1]) {
            line.styled(&shortened(hint, MAX_HINT), "hint");
        }
    }
    lines
}

/// What the stretch has that `offset` lies in. `stretches` are sorted.
fn covering<T>(stretches: &[(Range<usize>, T)], offset: usize) -> Option<&T> {
    let (range, value) =
        stretches[..stretches.partition_point(|it| it.0.start <= offset)].last()?;
    if range.contains(&offset) { Some(value) } else { None }
}
