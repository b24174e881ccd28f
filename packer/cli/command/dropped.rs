//! Starting the program from a file manager: by dropping a folder or a zip on it, or by a double click.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

/// Turns `modpacker FOLDER` into `modpacker check FOLDER`. Returns whether to wait at the end:
/// Windows closes the window of a program that Explorer started as soon as the program ends.
pub(super) fn expand(args: &mut Vec<OsString>, command: &clap::Command) -> bool {
    let Some(first) = args.get(1) else {
        return cfg!(windows) && std::io::stdin().is_terminal();
    };
    let is_command = first == "help" || command.find_subcommand(first).is_some();
    if is_command || !args[1..].iter().all(|arg| Path::new(arg).exists()) {
        return false;
    }
    args.insert(1, "check".into());
    cfg!(windows)
}

pub(super) fn wait_for_enter() {
    anstream::eprintln!(
        "\nTo check a mod, drop its folder or its zip on modpacker.exe. Press Enter to close."
    );
    let _ = std::io::stdin().lines().next();
}
