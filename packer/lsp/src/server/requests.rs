//! What the editor asks.

use std::path::Path;

use lsp_server::{ErrorCode, Request, RequestId};
use lsp_types::{LspRequestMethod as Method, WorkspaceSymbolParams};
use modpacker_analysis::{Analysis, Error, Rename};
use serde::Deserialize;

use super::Server;
use crate::features::{self, Answer, Feature, Query};
use crate::mods::Mod;
use crate::params::DocumentParams;
use crate::uris::Uris;
use crate::view::View;
use crate::worker::{Job, Writer};

impl Server {
    pub(super) fn request(&mut self, request: Request) {
        if self.is_shut_down {
            return self.client.refuse(
                request.id,
                ErrorCode::InvalidRequest,
                "the server is shut down",
            );
        }

        match (Method::from(request.method.as_str()), features::find(&request.method)) {
            (Method::Shutdown, _) => {
                self.drop_waiting(ErrorCode::RequestCanceled, |_| true);
                self.is_shut_down = true;
                self.client.answer(request.id, ());
            }
            (Method::WorkspaceSymbol, _) => self.search(request),
            (_, Some(feature)) => self.ask(feature, request),
            (method, None) => {
                let why = format!("modpacker does not know `{method}`");
                self.client.refuse(request.id, ErrorCode::MethodNotFound, why);
            }
        }
    }

    fn search(&mut self, request: Request) {
        if !self.mods.values().all(Mod::is_settled) {
            return self.waiting.push(request);
        }

        let analyses = self.mods.values().filter_map(|open| open.analysis.as_deref());
        let views = Vec::from_iter(analyses.map(|it| View::new(it, &self.uris)));
        let client = &self.client;
        match WorkspaceSymbolParams::deserialize(&request.params) {
            Ok(params) => {
                client.answer(request.id, features::search(&views, &params.query, &client.support))
            }
            Err(error) => client.refuse(request.id, ErrorCode::InvalidParams, error.to_string()),
        }
    }

    /// Answers a request about one file, or has it wait.
    fn ask(&mut self, feature: Feature, request: Request) {
        let params = match DocumentParams::deserialize(&request.params) {
            Ok(params) => params,
            Err(error) => {
                return self.client.refuse(request.id, ErrorCode::InvalidParams, error.to_string());
            }
        };
        let path = Uris::path(params.text_document.uri.as_ref()).unwrap_or_default();

        // The innermost mod comes first, and one that ships the file before one that does not.
        let readers = self.mods.iter().filter(|(root, open)| open.reads(root, &path));
        let reader =
            readers.max_by_key(|(root, open)| (open.file(&path).is_some(), path.starts_with(root)));
        let Some((root, open)) = reader else { return self.client.answer(request.id, ()) };
        let file = open.file(&path);
        let is_enough = feature.is_for_typing && file.is_some_and(|file| file.read_as.is_some());
        if !open.is_settled() && !is_enough {
            return self.waiting.push(request);
        }
        let Some(analysis) = &open.analysis else {
            return self.client.answer(request.id, ());
        };
        let query = Query {
            view: View::new(analysis, &self.uris),
            path: &path,
            file: file.map(|file| file.id),
            params: &params,
            documents: &self.documents,
            support: &self.client.support,
        };
        match (feature.answer)(&query) {
            Some(Answer::Ready(result)) => self.client.answer(request.id, result),
            Some(Answer::Rename(job)) => {
                self.renaming.insert(request.id.clone(), job.writer);
                self.jobs.send((root.clone(), Job::Rename(request.id, analysis.clone(), job))).ok();
            }
            None => self.client.answer(request.id, ()),
        }
    }

    pub(super) fn renamed(
        &mut self,
        id: RequestId,
        root: &Path,
        analysis: &Analysis,
        result: Result<Rename, Error>,
    ) {
        // A stale one has had its answer.
        let Some(writer) = self.renaming.remove(&id) else { return };
        let rename = match result {
            Ok(rename) => rename,
            Err(Error::NeedsForce { refusal, .. }) => {
                return self.client.refuse(id, ErrorCode::RequestFailed, refusal);
            }
            Err(why) => return self.client.refuse(id, ErrorCode::RequestFailed, why.to_string()),
        };

        if writer == Writer::Server {
            self.client.answer(id, rename.edited.iter().map(|file| file.count).sum::<usize>());
            self.disk_changed(&[root.into()]);
        } else {
            let edits = features::edits_of(&rename, &View::new(analysis, &self.uris));
            match edits.for_editor(&self.documents, &self.uris, &self.client.support) {
                Ok(edit) => self.client.answer(id, edit),
                Err(why) => {
                    let why = format!("will not rename here, since {why}. Use `modpacker rename`");
                    return self.client.refuse(id, ErrorCode::RequestFailed, why);
                }
            }
        }
        features::warn_of_what_stays(&rename, &self.client);
    }

    pub(super) fn drop_waiting(&mut self, code: ErrorCode, is_stale: impl Fn(&Request) -> bool) {
        for request in self.waiting.extract_if(.., |request| is_stale(request)) {
            self.client.refuse(request.id, code, "the request is stale");
        }
    }
}
