//! The list of commands in `--help`, grouped by job. clap can only make one list.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    ("Make a mod", &["new", "check", "explain", "where", "play", "playtest", "pack", "diff"]),
    ("As it grows", &["watch", "add", "rename", "translate", "report"]),
    ("Work with releases", &["inspect", "verify", "unpack", "patch", "apply", "keygen"]),
    ("Set up a game or a tool", &["codegen", "schema", "lsp", "completions"]),
];

pub(super) fn grouped(command: Command) -> Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (job, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{job}:{header:#}");
        for listed in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) =
                (listed.get_name(), listed.get_about().cloned().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:<12}{literal:#} {about}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::super::args::Cli;

    #[test]
    fn each_command_is_listed_once() {
        let help = super::grouped(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("\n  {} ", command.get_name());
            assert_eq!(help.matches(&start).count(), 1, "{start} in {help}");
        }
    }
}
