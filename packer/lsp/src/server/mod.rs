//! The main loop: what each message and each finished job leads to.

mod notifications;
mod requests;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, select_biased};
use lsp_server::{Message, Request, RequestId};
use lsp_types::{
    CodeLensRefreshRequest, DidChangeWatchedFilesRegistrationOptions, FileSystemWatcher,
    InlayHintRefreshRequest, LspNotificationMethod, Registration, RegistrationParams,
    RegistrationRequest, SemanticTokensRefreshRequest,
};
use modpacker_analysis::junk::is_mod_material;
use modpacker_analysis::{Analysis, Error};
use modpacker_core::Registry;
use modpacker_pipeline::DiskVfs;

use crate::client::Client;
use crate::diagnostics::Diagnostics;
use crate::documents::Documents;
use crate::mods::{self, Mod, Mods};
use crate::params::Initialize;
use crate::status::{Status, StatusNotification};
use crate::uris::Uris;
use crate::view::View;
use crate::worker::{self, Event, Job, Writer};

/// With fewer bytes to read, the analysis itself is there within a keystroke.
const LARGE_MOD: u64 = 256 << 10;

pub(crate) struct Server {
    client: Client,
    games: Registry,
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
    /// The renames that the worker has, and that have not become stale.
    renaming: HashMap<RequestId, Writer>,
    is_shut_down: bool,
}

impl Server {
    pub(crate) fn new(
        client: Client,
        params: &Initialize,
        games: Registry,
        threads: Option<usize>,
    ) -> Self {
        let (jobs, events) = worker::start(games.clone(), threads);
        let mut uris = Uris::default();
        let named = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        let folders =
            named.chain(&params.root_uri).filter_map(|uri| uris.learn(uri.as_ref())).collect();
        Self {
            client,
            games,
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
            renaming: HashMap::new(),
            is_shut_down: false,
        }
    }

    /// Gives whether the editor has said `shutdown`.
    pub(crate) fn run(mut self, messages: &Receiver<Message>) -> bool {
        self.search_folders();
        if self.client.support.watches_files {
            self.ask_to_watch_files();
        }

        loop {
            select_biased! {
                recv(messages) -> message => match message {
                    Ok(Message::Request(request)) => self.request(request),
                    Ok(Message::Notification(it)) if it.method != "exit" => self.notification(it),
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

    fn ask_to_watch_files(&self) {
        let watchers = vec![FileSystemWatcher::new(String::from("**/*").into(), None)];
        let registration = Registration {
            id: "files".into(),
            method: LspNotificationMethod::WorkspaceDidChangeWatchedFiles.into(),
            register_options: serde_json::to_value(DidChangeWatchedFilesRegistrationOptions {
                watchers,
            })
            .ok(),
        };
        self.client.request::<RegistrationRequest>(RegistrationParams::new(vec![registration]));
    }

    fn disk_changed(&mut self, paths: &[PathBuf]) {
        self.analyze_readers(paths, true);
        let is_in_a_mod =
            |path: &PathBuf| self.mods.keys().any(|root| path.starts_with(root) && path != root);
        let may_make_a_mod = |path: &PathBuf| {
            let mut folders = path.ancestors().skip(1).take_while(|it| !self.folders.contains(*it));
            folders.all(|folder| is_mod_material(&DiskVfs, folder))
                && (!is_in_a_mod(path) || path.extension().is_some_and(|it| it == "toml"))
        };
        if paths.iter().any(may_make_a_mod) || self.mods.keys().any(|root| !root.exists()) {
            self.search_folders();
        }
    }

    fn search_folders(&mut self) {
        self.in_folders = mods::in_folders(&self.folders, &self.games);
        self.open_and_close_mods();
    }

    fn open_and_close_mods(&mut self) {
        let mut wanted = self.in_folders.clone();
        for path in self.documents.keys() {
            wanted.extend(mods::of_file(path, &wanted, &self.games));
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
            Event::Renamed(id, analysis, result) => self.renamed(id, root, &analysis, *result),
            Event::DiskChanged => self.disk_changed(&[root.into()]),
        }
    }

    fn analyzed(&mut self, root: &Path, revision: u64, result: Result<Arc<Analysis>, Error>) {
        let Some(open) = self.mods.get_mut(root) else { return };
        open.finished = revision;
        let read = |open: &Mod| self.documents.keys().filter(|it| open.reads(root, it)).count();
        let read_before = read(open);
        let (analysis, failure) = match result {
            Ok(analysis) => (Some(analysis), None),
            Err(Error::Cancelled) => return,
            Err(error) => (None, Some(error.to_string())),
        };
        // It takes a while to free, which can wait until the editor has its findings.
        let _old = std::mem::replace(&mut open.analysis, analysis.clone());
        if let Some(why) = &failure
            && failure != open.failure
            && root.exists()
        {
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

    /// In a large mod, gives the findings of a file that was just edited, as far as its own lines
    /// tell. The rest follow with the analysis.
    fn preview(&mut self, path: &Path) {
        let mut readers = self.mods.iter().filter(|(root, open)| open.reads(root, path));
        let (Some((root, open)), None) = (readers.next(), readers.next()) else { return };
        let (Some(analysis), Some(file)) = (&open.analysis, open.file(path)) else { return };

        let read = analysis.summary.files.iter().filter(|file| file.read_as.is_some());
        if read.map(|file| file.facts.size).sum::<u64>() < LARGE_MOD {
            return;
        }

        let text = &self.documents[path].text;
        if let Some(preview) = analysis.preview(file.id, text) {
            let view = View::new(analysis, &self.uris).with_text(file.id, text);
            self.diagnostics.preview(root, file, preview, &view, &self.client.support);
            self.diagnostics.send(path, &self.documents, &self.uris, &self.client);
        }
    }

    /// Tells the editor all that follows from a mod's new analysis, or from its going.
    fn publish(&mut self, root: &Path, analysis: Option<Arc<Analysis>>) {
        let view = analysis.as_deref().map(|analysis| View::new(analysis, &self.uris));
        let is_our_extension = self.client.support.is_our_extension;
        self.diagnostics.update(root, view.as_ref(), &self.client.support);
        if is_our_extension && let Some(view) = view {
            self.diagnostics.fade_dead_text(&view, &self.documents);
        }
        if self.mods.values().all(Mod::is_settled) {
            self.diagnostics.update_conflicts(&self.mods, &self.uris, &self.client.support);
        }
        self.diagnostics.publish(root, &self.mods, &self.documents, &self.uris, &self.client);
        if is_our_extension {
            let status = Status::of(&self.mods, &self.documents, &self.uris);
            self.client.notify::<StatusNotification>(status);
        }

        for request in std::mem::take(&mut self.waiting) {
            self.request(request);
        }

        // An edit in one file may change the names and the dead lines in another.
        let client = &self.client;
        if client.support.refreshes_tokens {
            client.request::<SemanticTokensRefreshRequest>(());
        }
        if client.support.refreshes_hints {
            client.request::<InlayHintRefreshRequest>(());
        }
        if client.support.refreshes_lenses && is_our_extension {
            client.request::<CodeLensRefreshRequest>(());
        }
    }
}
