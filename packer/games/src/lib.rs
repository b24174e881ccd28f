//! The five games that are built in. Internal to modpacker: this API changes without notice.
//!
//! No game knows another, and only a front end knows any of them.

mod aliases;
mod built_in;
mod centauri;
mod embedding;
mod frosthaven;
mod heartwood;
mod heroquest;
mod well_of_souls;

use std::sync::Arc;

use modpacker_core::Registry;

/// Every game that `--game` can name.
pub fn registry() -> Registry {
    Registry::new(vec![
        Arc::new(heartwood::GAME),
        Arc::new(well_of_souls::GAME),
        Arc::new(frosthaven::GAME),
        Arc::new(centauri::GAME),
        Arc::new(heroquest::GAME),
        modpacker_tables::files_only(),
    ])
}
