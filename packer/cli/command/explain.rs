//! `explain`.

use std::path::Path;

use modpacker_analysis::game_file::GAME_FILE;
use modpacker_analysis::{named_game, rules};
use modpacker_core::{Game, Rule, nearest, shown};
use modpacker_pipeline::DiskVfs;

use super::status::{Failure, Status};
use super::terminal::{STRONG, Terminal};

pub(super) fn run(name: Option<&str>, folder: &Path, terminal: &Terminal) -> Result<(), Failure> {
    let games = modpacker_games::registry();
    let title = |game: Option<&dyn Game>| {
        game.map_or("every game".into(), |game| game.schema().settings.title.clone())
    };
    let mut all: Vec<_> = rules::every(&games).map(|(rule, game)| (rule, title(game))).collect();

    // The current folder may be anything, so it is looked into only if it says that it is a mod.
    let is_mod = ["modpacker.toml", GAME_FILE].iter().any(|file| folder.join(file).is_file());
    if is_mod && let Ok(Some(game)) = named_game(&DiskVfs, &games, folder, None).map(|it| it.game) {
        all.extend(
            game.rules()
                .into_iter()
                .filter(|rule| rule.is_users)
                .map(|rule| (rule, title(Some(&*game)))),
        );
    }

    let Some(name) = name else {
        list(&all, terminal);
        return Ok(());
    };
    if all.iter().all(|(rule, _)| rule.name != name) {
        let help = match nearest(name, all.iter().map(|(rule, _)| rule.name)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "for a rule of a game file, give the mod too: `modpacker explain {} MOD`",
                shown(name)
            ),
        };
        return Err(Failure(Status::Failed, format!("no such rule; {help}")));
    }

    for (rule, game) in all.iter().filter(|(rule, _)| rule.name == name) {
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
    }
    Ok(())
}

fn list(all: &[(&Rule, String)], terminal: &Terminal) {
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
