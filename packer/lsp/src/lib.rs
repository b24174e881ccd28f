//! The language server. Internal to modpacker: this API changes without notice.
//!
//! The main thread keeps the open documents and the latest `Analysis` of each mod, and answers
//! requests from them. The `worker` keeps the workspaces, and makes the analyses. Nothing here
//! knows a game.

mod client;
mod diagnostics;
mod documents;
mod edits;
mod features;
mod lines;
mod mods;
mod params;
mod server;
mod status;
mod support;
mod transport;
mod uris;
mod view;
mod worker;

use std::error::Error;

use lsp_types::{InitializeResult, ServerInfo};
use modpacker_core::Registry;

use crate::client::Client;
use crate::params::Initialize;
use crate::server::Server;
use crate::support::Support;

/// Serves one editor over standard input and output. False if that left without saying `shutdown`.
/// `jobs` is the number of threads for an analysis.
pub fn serve(games: Registry, jobs: Option<usize>) -> Result<bool, Box<dyn Error>> {
    let (connection, writer) = transport::stdio();
    let (id, params) = connection.initialize_start()?;
    let params: Initialize = serde_json::from_value(params)?;
    let support = Support::of(&params.capabilities);

    let answer = InitializeResult {
        capabilities: features::capabilities(&support),
        server_info: Some(ServerInfo::new(
            "modpacker".into(),
            Some(env!("CARGO_PKG_VERSION").into()),
        )),
    };
    connection.initialize_finish(id, serde_json::to_value(answer)?)?;

    let client = Client::new(connection.sender, support);
    let was_shut_down = Server::new(client, &params, games, jobs).run(&connection.receiver);
    writer.join().map_err(|_| "the thread that writes to it has failed")??;
    Ok(was_shut_down)
}
