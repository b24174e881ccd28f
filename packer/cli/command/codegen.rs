//! `codegen`.

use modpacker_analysis::Purpose;
use modpacker_core::slashed;
use modpacker_pipeline as pipeline;

use super::args::{Codegen, Reading};
use super::next::mod_args;
use super::status::Failure;
use super::terminal::{GOOD, Terminal};

pub(super) fn run(args: &Codegen, terminal: &Terminal) -> Result<(), Failure> {
    let reading = Reading { game: args.game.clone(), base: None };
    let path = args.kept.resolve(&args.path)?;
    let generated = pipeline::write_code(&path, &reading.options(Purpose::Check), &args.out)?;

    for warning in generated.warnings {
        terminal.warn(&warning);
    }
    terminal.status(GOOD, "Wrote", slashed(&args.out));
    if path.is_dir() {
        terminal.next(format_args!("modpacker pack{}", mod_args(&path, &reading)));
    }
    Ok(())
}
