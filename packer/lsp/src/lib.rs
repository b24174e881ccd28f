//! The language server. Internal to modpacker: this API changes without notice.
//!
//! The main thread keeps the open documents and the latest `Analysis` of each mod, and answers
//! requests from them. The `worker` keeps the workspaces, and makes the analyses. Nothing here
//! knows a game.

mod client;
mod diagnostics;
mod documents;
mod features;
mod lines;
mod mods;
mod server;
mod uris;
mod worker;

use std::error::Error;

use lsp_server::Connection;
use serde_json::json;

use crate::server::Server;

/// Serves one editor over standard input and output. False if that left without saying `shutdown`.
/// `jobs` is the number of threads for an analysis.
pub fn serve(jobs: Option<usize>) -> Result<bool, Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start()?;
    let about = json!({"name": "modpacker", "version": env!("CARGO_PKG_VERSION")});
    let answer = json!({"capabilities": features::capabilities(), "serverInfo": about});
    connection.initialize_finish(id, answer)?;
    let was_shut_down = Server::new(connection.sender, params, jobs).run(&connection.receiver);
    threads.join()?;
    Ok(was_shut_down)
}
