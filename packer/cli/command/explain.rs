//! `explain`.

use modpacker_analysis::rules;

use super::terminal::{STRONG, Terminal};

pub(super) fn run(name: Option<&str>, terminal: &Terminal) {
    let title = |game: Option<&str>| {
        game.and_then(|name| modpacker_games::Registry::default().get(name))
            .map_or("every game", |game| &game.schema().settings.title)
    };
    let all: Vec<_> = rules::every().collect();
    if let Some((rule, game)) = all.iter().find(|(rule, _)| Some(rule.name) == name) {
        terminal.line(format_args!(
            "{STRONG}{}{STRONG:#} ({}; {})\n",
            rule.name,
            rule.severity.as_str(),
            title(*game)
        ));
        rule.doc.lines().for_each(|line| terminal.line(line.trim()));
        if !rules::is_always_an_error(rule) {
            terminal.line(format_args!(
                "\nTo change its level, put this in modpacker.toml:\n\n  [rules]\n  \
                 {} = \"allow\"   # or \"warn\", or \"deny\"",
                rule.name
            ));
        }
        return;
    }
    let width = all.iter().map(|(rule, _)| rule.name.len()).max().unwrap_or(0);
    for rules in all.chunk_by(|a, b| a.1 == b.1) {
        terminal.line(format_args!("{STRONG}In {}{STRONG:#}", title(rules[0].1)));
        for (rule, _) in rules {
            terminal.line(format_args!(
                "  {:width$}  {:7}  {}",
                rule.name,
                rule.severity.as_str(),
                rule.explanation().0
            ));
        }
        terminal.line("");
    }
    terminal.line("`modpacker explain RULE` says why one matters, and how to fix it.");
}
