//! Writes `docs/reference` from the schemas and the rules.

use std::fmt::Write;

use modpacker_analysis::{json_schemas, rules};
use modpacker_core::schema::{Field, FieldSet, Schema, TypeName};

use crate::{Result, root, write};

const NOTICE: &str =
    "<!-- Written by `cargo xtask docs`. Edit the schemas or the rules instead. -->";

/// With `check`, writes nothing, and fails if a page is stale.
pub(crate) fn run(check: bool) -> Result<()> {
    let mut pages = vec![
        ("rules.md".to_owned(), rules_page()?),
        (
            "modpacker.schema.json".into(),
            format!("{:#}\n", json_schemas::config(&modpacker_games::registry())),
        ),
        ("game.schema.json".into(), format!("{:#}\n", json_schemas::game())),
        ("manifest.schema.json".into(), format!("{:#}\n", json_schemas::manifest())),
    ];
    for game in
        modpacker_games::registry().all().iter().filter(|game| !game.schema().tables.is_empty())
    {
        pages.push((format!("{}.md", game.name()), game_page(game.schema())?));
    }
    for (name, page) in pages {
        let path = root().join("docs/reference").join(&name);
        if !check {
            write(&path, page)?;
        } else if std::fs::read_to_string(&path).ok() != Some(page) {
            return Err(format!("docs/reference/{name} is stale: run `cargo xtask docs`").into());
        }
    }
    Ok(())
}

fn rules_page() -> Result<String> {
    let mut page = format!(
        "{NOTICE}\n# Rules\n\nWhere a rule has several severities, the first is the usual one. \
         [`[rules]`](../config.md#rules) changes them.\n"
    );
    let games = modpacker_games::registry();
    let all = rules::every(&games).map(|(rule, game)| {
        (rule, game.map_or("Every game", |game| &game.schema().settings.title))
    });
    for rules in all.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1) {
        let title = rules[0].1;
        writeln!(page, "\n## {title}\n\n| Rule | Severity | What it means |\n|---|---|---|")?;
        for (rule, _) in rules {
            let firm = if rules::is_always_an_error(rule) { "; cannot be lowered" } else { "" };
            let severities = match &rules::severities_by_game(rule, &games)[..] {
                [(severities, _)] => severities.clone(),
                groups => {
                    let group = |(severities, titles): &(String, Vec<&str>)| {
                        format!("{severities} in {}", titles.join(", "))
                    };
                    Vec::from_iter(groups.iter().map(group)).join("; ")
                }
            };
            let (what, why) = rule.explanation();
            writeln!(
                page,
                "| `{}` | {severities}{firm} | {} |",
                rule.name,
                cell(&format!("{what} {why}"))
            )?;
        }
    }
    Ok(page)
}

fn game_page(schema: &Schema) -> Result<String> {
    let mut page = format!("{NOTICE}\n# {}: reference\n\n", schema.settings.title);
    writeln!(
        page,
        "[The game's page](../games/{}.md) says how files are recognised, and what is inferred.",
        schema.name
    )?;
    writeln!(
        page,
        "Under `[files]`, a file may be called {}.\n\n## Tables",
        words(schema.settings.file_kinds.iter().chain([&"text".into()]))
    )?;
    for (name, table) in &schema.tables {
        writeln!(
            page,
            "\n### `{name}`\n\n{}\n\n| Field | Holds | Meaning |\n|---|---|---|",
            table.doc
        )?;
        for (name, field) in flattened("", &table.fields) {
            writeln!(page, "| `{name}` | {} | {} |", cell(&holds(field)), cell(&field.doc))?;
        }
    }
    for vocabulary in schema.vocabularies.values() {
        writeln!(
            page,
            "\n## {}\n\n{}\n\n| Name | Kind | Meaning | Takes |\n|---|---|---|---|",
            vocabulary.title, vocabulary.doc
        )?;
        for (name, form) in &vocabulary.forms {
            let takes = flattened("", &form.fields)
                .into_iter()
                .map(|(name, field)| format!("`{name}` ({}): {}", holds(field), field.doc));
            let takes: Vec<_> = form
                .means
                .iter()
                .map(|means| format!("Short for `{means}`"))
                .chain(takes)
                .collect();
            let (names, inferred) = (
                words([name].into_iter().chain(&form.aliases)),
                if form.inferred { " (Inferred.)" } else { "" },
            );
            let kind = form.kind.as_deref().unwrap_or_default();
            writeln!(
                page,
                "| {} | {kind} | {}{inferred} | {} |",
                cell(&names),
                cell(&form.doc),
                cell(&takes.join("<br>"))
            )?;
        }
    }
    if !schema.ids.is_empty() {
        writeln!(
            page,
            "\n## The base game's ids\n\nAdd to any of them under `[known]`.\n\n| \
             Kind | List | Source | Ids |\n|---|---|---|---|"
        )?;
    }
    for (kind, list) in &schema.ids {
        let guessed = if list.guessed.is_empty() {
            String::new()
        } else {
            format!(" Guessed: {}", words(&list.guessed))
        };
        let whole = if list.whole { "whole" } else { "partial" };
        writeln!(
            page,
            "| `{kind}` | {whole} | {} | {}{guessed} |",
            cell(&list.doc),
            words(&list.ids)
        )?;
    }
    Ok(page)
}

/// Each field, and after a group its own fields as `group.field`.
fn flattened<'a>(prefix: &str, fields: &'a FieldSet) -> Vec<(String, &'a Field)> {
    let with_nested = |(name, field): (&String, &'a Field)| {
        std::iter::once((format!("{prefix}{name}"), field))
            .chain(flattened(&format!("{prefix}{name}."), field.fields()))
    };
    fields.iter().flat_map(with_nested).collect()
}

fn holds(field: &Field) -> String {
    let mut parts = vec![match field.type_name() {
        TypeName::Ref => format!("id in {}", words(field.to())),
        TypeName::Choice => format!("one of {}", words(field.values())),
        other => format!("{other:?}").to_lowercase(),
    }];
    let flags = [
        (field.is_list(), "a list"),
        (field.repeats, "repeats"),
        (field.required, "required"),
        (field.derived, "worked out"),
    ];
    parts.extend(flags.into_iter().filter(|(set, _)| *set).map(|(_, word)| word.into()));
    parts.extend(field.limits().min.map(|min| format!("from {min}")));
    parts.extend(field.limits().max.map(|max| format!("up to {max}")));
    parts.extend(field.default.as_ref().map(|default| format!("default `{default}`")));
    parts.join("; ")
}

fn words<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

fn cell(text: &str) -> String {
    text.trim().replace('|', "\\|").replace('\n', " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reference_is_not_stale() {
        assert_eq!(super::run(true).map_err(|error| error.to_string()), Ok(()));
    }
}
