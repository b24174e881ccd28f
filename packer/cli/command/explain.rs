//! `explain`.

use modpacker_analysis::rules;
use modpacker_core::Game;

use super::terminal::{STRONG, Terminal};

pub(super) fn run(name: Option<&str>, terminal: &Terminal) {
    let games = modpacker_games::registry();
    let title = |game: Option<&dyn Game>| {
        game.map_or("every game".into(), |game| game.schema().settings.title.clone())
    };
    let all: Vec<_> = rules::every(&games).map(|(rule, game)| (rule, title(game))).collect();
    if let Some((rule, game)) = all.iter().find(|(rule, _)| Some(rule.name) == name) {
        terminal.line(format_args!(
            "{STRONG}{}{STRONG:#} ({}; {})\n",
            rule.name,
            rule.severity.as_str(),
            game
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
        terminal.line(format_args!("{STRONG}In {}{STRONG:#}", rules[0].1));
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
