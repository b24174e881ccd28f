//! The main loop: what each message and each finished job leads to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, select_biased};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use modpacker_analysis::{Analysis, Error};
use modpacker_schemas::Severity;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::Client;
use crate::diagnostics::Diagnostics;
use crate::documents::{Change, Document, Documents, with_plain_line_ends};
use crate::features::{self, Answer, Feature, Query, View};
use crate::mods::{self, Mods};
use crate::uris::Uris;
use crate::worker::{self, Event, Job};

pub(crate) struct Server {
    client: Client,
    jobs: Sender<(PathBuf, Job)>,
    events: Receiver<(PathBuf, Event)>,
    uris: Uris,
    folders: BTreeSet<PathBuf>,
    /// The mods in those folders.
    in_folders: BTreeSet<PathBuf>,
    documents: Documents,
    mods: Mods,
    revisions: u64,
    diagnostics: Diagnostics,
    /// The requests that wait for an analysis.
    waiting: Vec<Request>,
    is_shut_down: bool,
}

fn uri_in(params: &Value) -> &str {
    params["textDocument"]["uri"].as_str().unwrap_or_default()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Server {
    /// `params` are those of `initialize`.
    pub(crate) fn new(sender: Sender<Message>, mut params: Value, threads: Option<usize>) -> Self {
        let (jobs, events) = worker::start(threads);
        let mut uris = Uris::default();
        let named = items(&params["workspaceFolders"]).iter().map(|folder| &folder["uri"]);
        let named = named.chain([&params["rootUri"]]).filter_map(Value::as_str);
        let folders = named.filter_map(|uri| uris.learn(uri)).collect();
        let capabilities = params.get_mut("capabilities").map(Value::take).unwrap_or_default();
        Self {
            client: Client::new(sender, capabilities),
            jobs,
            events,
            uris,
            folders,
            in_folders: BTreeSet::new(),
            documents: Documents::new(),
            mods: Mods::new(),
            revisions: 0,
            diagnostics: Diagnostics::default(),
            waiting: Vec::new(),
            is_shut_down: false,
        }
    }

    /// Gives whether the editor has said `shutdown`.
    pub(crate) fn run(mut self, messages: &Receiver<Message>) -> bool {
        self.search_folders();
        if self.client.has("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            let (method, options) =
                ("workspace/didChangeWatchedFiles", json!({"watchers": [{"globPattern": "**/*"}]}));
            let watching = json!({"id": "files", "method": method, "registerOptions": options});
            self.client.request("client/registerCapability", json!({"registrations": [watching]}));
        }
        loop {
            select_biased! {
                recv(messages) -> message => match message {
                    Ok(Message::Request(request)) => self.request(request),
                    Ok(Message::Notification(it)) if it.method != "exit" => self.notice(it),
                    Ok(Message::Response(_)) => {}
                    _ => return self.is_shut_down,
                },
                recv(self.events) -> event => match event {
                    Ok((root, event)) => self.event(&root, event),
                    Err(_) => return false,
                },
            }
        }
    }

    fn notice(&mut self, Notification { method, params }: Notification) {
        let version = params["textDocument"]["version"].as_i64().unwrap_or(0);
        match (method.as_str(), Uris::path(uri_in(&params))) {
            ("textDocument/didOpen", Some(path)) => {
                self.uris.learn(uri_in(&params));
                let text = params["textDocument"]["text"].as_str().unwrap_or_default();
                let text = Arc::new(with_plain_line_ends(text));
                let document = Document { text, version, is_unsaved: !path.exists() };
                self.documents.insert(path.clone(), document);
                self.diagnostics.send_again(&path);
                self.analyze_readers(std::slice::from_ref(&path), false);
                self.open_and_close_mods();
                self.warn_of_lost_letters(&path);
            }
            ("textDocument/didChange", Some(path)) => {
                let Some(document) = self.documents.get_mut(&path) else { return };
                let changes = items(&params["contentChanges"]).iter();
                changes.flat_map(Change::deserialize).for_each(|change| document.apply(&change));
                document.version = version;
                // Their positions are those of the old text.
                self.drop_waiting(ErrorCode::ContentModified, |it| {
                    uri_in(&it.params) == uri_in(&params)
                        && ["position", "range"].iter().any(|key| it.params.get(key).is_some())
                });
                self.diagnostics.send_again(&path);
                self.analyze_readers(&[path], false);
            }
            ("textDocument/didSave", Some(path)) => {
                self.documents.entry(path.clone()).and_modify(|it| it.is_unsaved = false);
                self.disk_changed(&[path]);
            }
            ("textDocument/didClose", Some(path)) => {
                self.documents.remove(&path);
                self.open_and_close_mods();
                self.analyze_readers(&[path], false);
            }
            ("workspace/didChangeWatchedFiles", _) => {
                let uris = items(&params["changes"]).iter().filter_map(|it| it["uri"].as_str());
                self.disk_changed(&Vec::from_iter(uris.filter_map(Uris::path)));
            }
            ("workspace/didChangeWorkspaceFolders", _) => {
                let uris =
                    |key| items(&params["event"][key]).iter().filter_map(|it| it["uri"].as_str());
                for removed in uris("removed").filter_map(Uris::path) {
                    self.folders.remove(&removed);
                }
                self.folders.extend(uris("added").filter_map(|uri| self.uris.learn(uri)));
                self.search_folders();
            }
            ("$/cancelRequest", _) => {
                let id = RequestId::deserialize(&params["id"]).ok();
                self.drop_waiting(ErrorCode::RequestCanceled, |it| Some(&it.id) == id.as_ref());
            }
            _ => {}
        }
    }

    fn warn_of_lost_letters(&self, path: &Path) {
        let is_in_a_mod = self.mods.iter().any(|(root, open)| open.reads(root, path));
        let is_garbled = self.documents.get(path).is_some_and(|it| it.text.contains('\u{fffd}'));
        if is_in_a_mod
            && is_garbled
            && std::fs::read(path).is_ok_and(|it| str::from_utf8(&it).is_err())
        {
            let name = path.file_name().unwrap_or_default().display();
            self.client.warn(&format!(
                "{name} is not UTF-8, and the editor cannot read some of its letters. Saving would \
                 destroy them. Reopen it with its own encoding, most likely Windows 1252."
            ));
        }
    }

    fn drop_waiting(&mut self, code: ErrorCode, is_stale: impl Fn(&Request) -> bool) {
        for request in self.waiting.extract_if(.., |request| is_stale(request)) {
            self.client.refuse(request.id, code, "the request is stale");
        }
    }

    fn disk_changed(&mut self, paths: &[PathBuf]) {
        self.analyze_readers(paths, true);
        let is_in_a_mod =
            |path: &PathBuf| self.mods.keys().any(|root| path.starts_with(root) && path != root);
        let may_make_a_mod = |path: &PathBuf| {
            let mut folders = path.ancestors().skip(1).take_while(|it| !self.folders.contains(*it));
            folders.all(|folder| {
                modpacker_analysis::junk::is_mod_material(&modpacker_pipeline::DiskVfs, folder)
            }) && (!is_in_a_mod(path) || path.extension().is_some_and(|it| it == "toml"))
        };
        if paths.iter().any(may_make_a_mod) || self.mods.keys().any(|root| !root.exists()) {
            self.search_folders();
        }
    }

    fn search_folders(&mut self) {
        self.in_folders = mods::in_folders(&self.folders);
        self.open_and_close_mods();
    }

    fn open_and_close_mods(&mut self) {
        let mut wanted = self.in_folders.clone();
        for path in self.documents.keys() {
            wanted.extend(mods::of_file(path, &wanted));
        }
        let closed = Vec::from_iter(self.mods.keys().filter(|it| !wanted.contains(*it)).cloned());
        for root in &closed {
            self.mods.remove(root);
            self.jobs.send((root.clone(), Job::Close)).ok();
            self.publish(root, None);
        }
        for root in wanted {
            if !self.mods.contains_key(&root) {
                self.mods.insert(root.clone(), Default::default());
                self.analyze(&root, true);
            }
        }
    }

    fn analyze_readers(&mut self, paths: &[PathBuf], has_disk_changed: bool) {
        let readers = self.mods.iter().filter(|(root, it)| {
            paths.iter().any(|path| it.reads(root, path) || root.starts_with(path))
        });
        for root in Vec::from_iter(readers.map(|(root, _)| root.clone())) {
            self.analyze(&root, has_disk_changed);
        }
    }

    fn analyze(&mut self, root: &Path, has_disk_changed: bool) {
        let Some(open) = self.mods.get(root) else { return };
        self.revisions += 1;
        let job = open.next_job(root, self.revisions, &self.documents, has_disk_changed);
        self.jobs.send((root.into(), job)).ok();
    }

    fn event(&mut self, root: &Path, event: Event) {
        match event {
            Event::Analyzed(revision, result) => self.analyzed(root, revision, result),
            Event::Renamed(id, analysis, Ok(rename)) => {
                let edit =
                    features::rename_edit(&View::new(&analysis, &self.uris), &rename, &self.client);
                self.client.answer(id, edit)
            }
            Event::Renamed(id, _, Err(why)) => {
                self.client.refuse(id, ErrorCode::RequestFailed, why.to_string())
            }
            Event::DiskChanged => self.disk_changed(&[root.into()]),
        }
    }

    fn analyzed(&mut self, root: &Path, revision: u64, result: Result<Arc<Analysis>, Error>) {
        let Some(open) = self.mods.get_mut(root) else { return };
        open.finished = revision;
        let read =
            |open: &mods::Mod| self.documents.keys().filter(|it| open.reads(root, it)).count();
        let read_before = read(open);
        let (analysis, failure) = match result {
            Ok(analysis) => (Some(analysis), None),
            Err(Error::Cancelled) => return,
            Err(error) => (None, Some(error.to_string())),
        };
        // It takes a while to free, which can wait until the editor has its findings.
        let _old = std::mem::replace(&mut open.analysis, analysis.clone());
        if let Some(why) = failure.as_ref().filter(|_| failure != open.failure && root.exists()) {
            self.client.warn(&format!("modpacker: {why}"));
        }
        open.failure = failure;
        if read(open) > read_before {
            // An open file has turned out to be included from elsewhere.
            return self.analyze(root, false);
        }
        if open.is_settled() && !self.is_shut_down {
            self.publish(root, analysis);
        }
    }

    /// Tells the editor all that follows from a mod's new analysis, or from its going.
    fn publish(&mut self, root: &Path, analysis: Option<Arc<Analysis>>) {
        let view = analysis.as_deref().map(|analysis| View::new(analysis, &self.uris));
        self.diagnostics.update(root, view.as_ref());
        if let Some(view) = view.filter(|_| self.client.is_our_extension()) {
            self.diagnostics.fade_dead_text(&view, &self.documents);
        }
        self.diagnostics.publish(root, &self.mods, &self.documents, &self.uris, &self.client);
        if self.client.is_our_extension() {
            self.client.notify("modpacker/status", self.status());
        }
        for request in std::mem::take(&mut self.waiting) {
            self.request(request);
        }
        // An edit in one file may change the names and the dead lines in another.
        for feature in ["semanticTokens", "inlayHint", "codeLens"] {
            if self.client.has(&format!("/workspace/{feature}/refreshSupport")) {
                self.client.request(&format!("workspace/{feature}/refresh"), Value::Null);
            }
        }
    }

    fn status(&self) -> Value {
        let mods = self.mods.iter().filter_map(|(root, open)| {
            let summary = &open.analysis.as_ref()?.summary;
            let [errors, warnings, notes] = Severity::ALL.map(|it| summary.verdict.count(it));
            Some(json!({
                "uri": self.uris.uri(root),
                "name": summary.name,
                "game": summary.game.map(|game| &game.schema().settings.title),
                "errors": errors,
                "warnings": warnings,
                "notes": notes,
            }))
        });
        json!({"mods": Vec::from_iter(mods)})
    }

    fn request(&mut self, request: Request) {
        match (request.method.as_str(), features::find(&request.method)) {
            _ if self.is_shut_down => {
                self.client.refuse(request.id, ErrorCode::InvalidRequest, "the server is shut down")
            }
            ("shutdown", _) => {
                self.drop_waiting(ErrorCode::RequestCanceled, |_| true);
                self.is_shut_down = true;
                self.client.answer(request.id, Value::Null)
            }
            ("workspace/symbol", _) if self.mods.values().all(mods::Mod::is_settled) => {
                let analyses = self.mods.values().filter_map(|open| open.analysis.as_deref());
                let views = Vec::from_iter(analyses.map(|it| View::new(it, &self.uris)));
                let wanted = request.params["query"].as_str().unwrap_or_default();
                self.client.answer(request.id, features::search(&views, wanted))
            }
            ("workspace/symbol", _) => self.waiting.push(request),
            (_, Some(feature)) => self.ask(feature, request),
            (method, None) => {
                let why = format!("modpacker does not know `{method}`");
                self.client.refuse(request.id, ErrorCode::MethodNotFound, why)
            }
        }
    }

    /// Answers a request about one file, or has it wait.
    fn ask(&mut self, feature: Feature, request: Request) {
        let path = Uris::path(uri_in(&request.params)).unwrap_or_default();
        // The innermost mod comes first, and one that ships the file before one that does not.
        let readers = self.mods.iter().filter(|(root, open)| open.reads(root, &path));
        let reader =
            readers.max_by_key(|(root, open)| (open.file(&path).is_some(), path.starts_with(root)));
        let Some((root, open)) = reader else { return self.client.answer(request.id, Value::Null) };
        let file = open.file(&path);
        let is_enough = feature.is_for_typing && file.is_some_and(|file| file.read_as.is_some());
        if !open.is_settled() && !is_enough {
            return self.waiting.push(request);
        }
        let Some(analysis) = &open.analysis else {
            return self.client.answer(request.id, Value::Null);
        };
        let query = Query {
            view: View::new(analysis, &self.uris),
            path: &path,
            file: file.map(|file| file.id),
            params: &request.params,
            documents: &self.documents,
            client: &self.client,
        };
        match (feature.answer)(&query) {
            Some(Answer::Ready(result)) => self.client.answer(request.id, result),
            Some(Answer::Rename { kind, old, new }) => {
                let job =
                    Job::Rename { request: request.id, analysis: analysis.clone(), kind, old, new };
                self.jobs.send((root.clone(), job)).ok();
            }
            None => self.client.answer(request.id, Value::Null),
        }
    }
}
