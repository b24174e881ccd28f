//! Finds the files of an icon list: each is a prefix, an icon's path and a suffix.

use std::collections::HashSet;

use modpacker_core::rules::WRONG_CASE;
use modpacker_core::schema::{Media, Severity};
use modpacker_core::{FileUse, Findings, Folder, Format, Piece, Record, Span, fold, plural, shown};

use super::rules::NO_ICON_FILES;
use crate::aliases::Context;

/// One of the three forms in which a list has each icon.
struct Form {
    name: &'static str,
    prefix: String,
    suffix: String,
    /// The mod has files of this form, so one that is missing was meant to be there.
    shipped: bool,
}

pub(super) struct IconFiles<'a> {
    context: &'a Context<'a>,
    /// The list's own folder, and where it gives the prefix of its rasters.
    from: &'a str,
    at: Span,
    forms: [Form; 3],
    /// Two regions often share a file, and its fault is reported once.
    seen: HashSet<String>,
    /// The rasters that are left to HeroScribe's own folder.
    absent: Vec<String>,
}

impl<'a> IconFiles<'a> {
    pub(super) fn new(list: &Record, context: &'a Context<'a>) -> Self {
        let from = context.folder.entry(list.span.file).parent();
        let forms = ["raster", "sample", "vector"].map(|name| {
            let part = |part| list.text(&format!("{name}{part}")).unwrap_or_default().to_owned();
            let (prefix, suffix) = (part("Prefix"), part("Suffix"));
            let start = Folder::join(from, &prefix).map(|start| fold(&start));
            let shipped = context.folder.files().any(|(_, entry)| {
                let is_art = Format::promised_by(&entry.path).is_some() && name != "vector"
                    || fold(&entry.path).ends_with(&fold(&suffix));
                is_art && start.as_ref().is_some_and(|start| fold(&entry.path).starts_with(start))
            });
            Form { name, prefix, suffix, shipped }
        });
        let at = list.span_of("rasterPrefix");
        Self { context, from, at, forms, seen: HashSet::new(), absent: Vec::new() }
    }

    /// Gives `picture`, an `<icon>` of `owner`, its files.
    pub(super) fn find(&mut self, picture: &mut Record, owner: &Record, findings: &mut Findings) {
        let Some(path) = picture.text("path").map(|path| path.replace('\\', "/")) else { return };
        let (folder, at) = (self.context.folder, picture.span_of("path"));
        // A mistyped path misses every form, and is one mistake.
        let mut reported = false;
        for Form { name, prefix, suffix, shipped } in &self.forms {
            let (written, needed) = (format!("{prefix}{path}{suffix}"), *name == "raster");
            let joined = Folder::join(self.from, &written);
            let file = joined.as_ref().and_then(|joined| folder.find(joined));
            if let Some(file) = file {
                let media = (*name != "vector").then_some(Media::Picture);
                picture.files.push(FileUse::at(file, at, media));
                picture.fields.insert(*name, folder.entry(file).path.as_str());
            }
            if !self.seen.insert(written.clone()) {
                continue;
            }
            let Some(joined) = joined else {
                if needed {
                    folder.follow(self.from, Piece { text: &written, span: at }, findings);
                }
                continue;
            };
            if let Some(real) = file.map(|file| folder.entry(file).path.as_str()) {
                if real != joined {
                    let message = format!(
                        "`{}` differs from the file `{real}` in letter case",
                        shown(&joined)
                    );
                    let finding = WRONG_CASE.at(at, message);
                    findings.push(
                        finding.help("not every system ignores that: spell both the same way"),
                    );
                }
            } else if self.in_base(&written) || *name == "sample" && owner.table == "boards" {
                // HeroScribe's own boards have no preview.
            } else if *shipped && !self.comes_with_heroscribe(owner) {
                let finding = folder.missing(&joined, at);
                let finding = if needed { finding } else { finding.severity(Severity::Warning) };
                if !reported {
                    findings.push(finding);
                    reported = true;
                }
            } else if needed {
                self.absent.push(joined);
            }
        }
        picture.fields.insert("path", path);
    }

    fn in_base(&self, written: &str) -> bool {
        let path = Folder::join("", written);
        self.context.base.zip(path).is_some_and(|(base, path)| base.find(&path).is_some())
    }

    /// A list often starts as a copy of the standard one, and ships only the pictures that it adds.
    fn comes_with_heroscribe(&self, owner: &Record) -> bool {
        let standard_board = self.context.schema.tables["boards"].fields["name"].default.as_ref();
        self.context.exists_elsewhere(owner.table, &owner.id)
            || owner.table == "boards" && owner.fields.get("name") == standard_board
    }

    pub(super) fn report(self, findings: &mut Findings) {
        let Some(first) = self.absent.first() else { return };
        let count = plural(self.absent.len(), "icon file");
        let message =
            format!("the mod lacks {count} that this list names, such as `{}`", shown(first));
        let mut finding = NO_ICON_FILES.at(self.at, message);
        // If the pictures stand under another prefix, this names one.
        finding.help = self.context.folder.missing(first, self.at).help;
        findings.push(
            finding
                .help("an icon pack ships its pictures")
                .option_help("if they are HeroScribe's own, give its folder as `--base`"),
        );
    }
}
