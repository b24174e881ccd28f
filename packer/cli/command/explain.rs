//! `explain`.

use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::config::{self, Level};
use modpacker_analysis::game_file::GAME_FILE;
use modpacker_analysis::{Error, Options, Purpose, Silent, Summary, rules};
use modpacker_build::render::printable;
use modpacker_core::{Game, Registry, Rule, nearest, shell_word, shown};
use modpacker_pipeline::{DiskVfs, is_in_zip, open_workspace};

use super::status::{Failure, Status};
use super::terminal::{STRONG, Terminal};

/// The mod that the rules are explained for.
struct Subject {
    summary: Arc<Summary>,
    game: Arc<dyn Game>,
}

pub(super) fn run(
    word: Option<&str>,
    folder: Option<&Path>,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let games = modpacker_games::registry();
    let mut all = Vec::from_iter(rules::every(&games).map(|(rule, _)| rule));
    let is_mod = |word: &str| {
        let path = Path::new(word);
        all.iter().all(|rule| rule.name != word) && (path.is_dir() || is_in_zip(path))
    };
    let (name, folder) = match (word, folder) {
        (Some(word), None) if is_mod(word) => (None, Some(Path::new(word))),
        given => given,
    };

    let subject = Subject::of(folder, &games)?;
    if let Some(subject) = &subject {
        all.extend(subject.game.rules().into_iter().filter(|rule| rule.is_users));
    }
    let Some(name) = name else {
        list(&all, subject.as_ref(), &games, terminal);
        return Ok(());
    };

    let Some(rule) = all.iter().find(|rule| rule.name == name) else {
        let help = match nearest(name, all.iter().map(|rule| rule.name)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if subject.is_some() => "`modpacker explain` lists them".into(),
            None => format!(
                "for a rule of a game file, give the mod too: `modpacker explain {} MOD`",
                shell_word(&shown(name))
            ),
        };
        return Err(Failure(Status::Failed, format!("no such rule; {help}")));
    };
    explain(rule, subject.as_ref().filter(|it| it.has(rule, &games)), &games, terminal);
    Ok(())
}

impl Subject {
    /// The current folder may be anything, so it is looked into only if it says that it is a mod.
    fn of(folder: Option<&Path>, games: &Registry) -> Result<Option<Self>, Error> {
        let read = |folder| {
            let mut workspace =
                open_workspace(folder, &Options::new(games.clone(), Purpose::Check))?;
            let summary = workspace.check(&Silent)?.summary;
            let game = summary.game.clone().ok_or_else(|| summary.not_a_mod())?;
            Ok(Self { summary, game })
        };

        let here = Path::new(".");
        match folder {
            Some(folder) => read(folder).map(Some),
            None if config::find(&DiskVfs, here).is_some() || here.join(GAME_FILE).is_file() => {
                Ok(read(here).ok())
            }
            None => Ok(None),
        }
    }

    /// Whether `rule` is its game's, or every game's.
    fn has(&self, rule: &Rule, games: &Registry) -> bool {
        self.game.rules().contains(&rule)
            || games.all().iter().all(|it| !it.rules().contains(&rule))
    }

    fn severities(&self, rule: &Rule) -> String {
        match self.summary.verdict.level(rule.name) {
            Some(Level::Allow) => "allowed".into(),
            Some(Level::Warn) => "warning".into(),
            Some(Level::Deny) => "error".into(),
            None => rules::severities_in(self.game.schema(), rule),
        }
    }
}

fn explain(rule: &Rule, subject: Option<&Subject>, games: &Registry, terminal: &Terminal) {
    terminal.line(format_args!("{STRONG}{}{STRONG:#}\n", rule.name));
    rule.doc.lines().for_each(|line| terminal.line(printable(line.trim())));

    terminal.line(format_args!("\n{STRONG}Severity{STRONG:#}"));
    let line = |severities: &str, place: &str| {
        terminal.line(format_args!("  {severities} in {}", printable(place)));
    };
    match subject {
        Some(subject) if subject.summary.verdict.level(rule.name).is_some() => {
            line(&subject.severities(rule), "this mod, by its modpacker.toml");
        }
        Some(subject) => line(&subject.severities(rule), &subject.game.schema().settings.title),
        None => {
            for (severities, titles) in rules::severities_by_game(rule, games) {
                line(&severities, &named(&titles, games));
            }
        }
    }

    if !rules::is_always_an_error(rule) {
        terminal.line(format_args!(
            "\nTo change that, put this in modpacker.toml:\n\n  [rules]\n  \
             {} = \"allow\"   # or \"warn\", or \"deny\"",
            rule.name
        ));
    }
}

fn named(titles: &[&str], games: &Registry) -> String {
    if titles.len() == games.all().len() { "every game".into() } else { titles.join(", ") }
}

/// By the games that they hold in, each rule with its usual severity.
fn list(all: &[&Rule], subject: Option<&Subject>, games: &Registry, terminal: &Terminal) {
    let mut sections: Vec<(String, Vec<(&Rule, String)>)> = Vec::new();
    for &rule in all {
        let (place, severities) = match subject {
            Some(subject) if !subject.has(rule, games) => continue,
            Some(subject) => {
                (subject.game.schema().settings.title.clone(), subject.severities(rule))
            }
            None => {
                let groups = rules::severities_by_game(rule, games);
                let titles = Vec::from_iter(groups.iter().flat_map(|(_, titles)| titles).copied());
                let severities = if groups.len() == 1 { &groups[0].0 } else { "by game" };
                (named(&titles, games), severities.into())
            }
        };
        match sections.iter_mut().find(|(known, _)| *known == place) {
            Some((_, rules)) => rules.push((rule, severities)),
            None => sections.push((place, vec![(rule, severities)])),
        }
    }

    let width = all.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    for (place, rules) in sections {
        terminal.line(format_args!("{STRONG}In {}{STRONG:#}", printable(&place)));
        for (rule, severities) in rules {
            let usual = severities.split(" or ").next().unwrap_or_default();
            let what = printable(rule.explanation().0);
            terminal.line(format_args!("  {:width$}  {usual:7}  {what}", rule.name));
        }
        terminal.line("");
    }
    terminal.line(
        "`modpacker explain RULE` says why one matters, how to fix it, and how serious it can be.",
    );
}
