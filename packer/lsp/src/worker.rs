//! The thread that keeps a workspace for each mod, and analyses it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use lsp_server::RequestId;
use modpacker_analysis::{
    Analysis, Error, Kind, Options, Progress, Purpose, Rename, Silent, Workspace, fingerprint,
    plan_rename,
};
use modpacker_core::{CodePage, Registry, Source, as_saved};
use modpacker_format::Hash;
use modpacker_pipeline::{DiskVfs, SourceWriter, with_threads};

use crate::documents::{Document, Documents};

/// Not every editor reports changes on the disk, and none those outside its folders. So the worker
/// looks for them when it has been idle for this long.
const IDLE: Duration = Duration::from_secs(2);

pub(crate) enum Job {
    Analyze { revision: Revision, documents: Documents, has_disk_changed: bool },
    Rename(RequestId, Arc<Analysis>, RenameJob),
    Close,
}

pub(crate) struct RenameJob {
    /// The name of the kind, and for a label its script.
    pub kind: (String, Option<usize>),
    pub old: String,
    pub new: String,
    pub writer: Writer,
}

impl RenameJob {
    fn plan(&self, workspace: &mut Workspace, analysis: &Analysis) -> Result<Rename, Error> {
        let schema = analysis.summary.schema().ok_or_else(|| analysis.summary.not_a_mod())?;
        let kind = Kind::of(&self.kind.0, schema).in_script(self.kind.1);
        plan_rename(workspace, analysis, kind, &self.old, &self.new, false)
    }
}

/// Who changes the files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    Editor,
    Server,
}

pub(crate) enum Event {
    Analyzed(u64, Result<Arc<Analysis>, Error>),
    Renamed(RequestId, Arc<Analysis>, Box<Result<Rename, Error>>),
    DiskChanged,
}

/// One state of a mod. Work on it is stale once there is a later one.
pub(crate) struct Revision {
    pub number: u64,
    pub latest: Arc<AtomicU64>,
}

impl Progress for Revision {
    fn is_cancelled(&self) -> bool {
        self.latest.load(Relaxed) != self.number
    }
}

/// Jobs and events go with the folder of their mod.
type OfMod<T> = (PathBuf, T);

pub(crate) fn start(
    games: Registry,
    threads: Option<usize>,
) -> (Sender<OfMod<Job>>, Receiver<OfMod<Event>>) {
    let ((to_worker, jobs), (events, from_worker)) = (unbounded(), unbounded());
    std::thread::spawn(move || with_threads(threads, || work(&games, &jobs, &events)));
    (to_worker, from_worker)
}

fn work(games: &Registry, jobs: &Receiver<OfMod<Job>>, events: &Sender<OfMod<Event>>) {
    let mut mods = BTreeMap::<PathBuf, LiveMod>::new();
    loop {
        match jobs.recv_timeout(IDLE) {
            Ok((root, Job::Close)) => drop(mods.remove(&root)),
            Ok((root, job)) => {
                if let Some(event) = mods.entry(root.clone()).or_default().run(&root, games, job) {
                    events.send((root, event)).ok();
                }
            }
            Err(RecvTimeoutError::Timeout) => {
                for (root, _) in
                    mods.iter().filter(|(root, it)| it.disk != Some(fingerprint_of(root, games)))
                {
                    events.send((root.clone(), Event::DiskChanged)).ok();
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn fingerprint_of(root: &Path, games: &Registry) -> Hash {
    fingerprint(&DiskVfs, games, root, None)
}

#[derive(Default)]
struct LiveMod {
    workspace: Option<Workspace>,
    /// The disk as it was before it was last listed. `None` if it must be listed again.
    disk: Option<Hash>,
    /// The texts that the workspace has, each with whether it differs from its file.
    texts: BTreeMap<PathBuf, (Arc<String>, bool)>,
    code_page: Option<CodePage>,
}

impl LiveMod {
    fn run(&mut self, root: &Path, games: &Registry, job: Job) -> Option<Event> {
        match job {
            Job::Analyze { revision, documents, has_disk_changed } => {
                if has_disk_changed {
                    self.disk = None;
                }
                if revision.is_cancelled() {
                    return None;
                }
                let mut analysis = self.analyze(root, games, &documents, &revision);
                // The config has just told in which code page the texts would be saved.
                let code_page =
                    analysis.as_ref().map_or(self.code_page, |it| it.summary.config.encoding);
                if code_page != self.code_page || matches!(analysis, Err(Error::Changed(_))) {
                    (self.code_page, self.disk) = (code_page, None);
                    analysis = self.analyze(root, games, &documents, &revision);
                }
                Some(Event::Analyzed(revision.number, analysis))
            }
            Job::Rename(request, analysis, job) => {
                let rename = match (job.writer, &mut self.workspace) {
                    (Writer::Server, _) => rename_on_disk(root, &analysis, &job),
                    (Writer::Editor, Some(workspace)) => job.plan(workspace, &analysis),
                    (Writer::Editor, None) => Err(Error::Cancelled),
                };
                Some(Event::Renamed(request, analysis, Box::new(rename)))
            }
            Job::Close => None,
        }
    }

    fn analyze(
        &mut self,
        root: &Path,
        games: &Registry,
        documents: &Documents,
        revision: &Revision,
    ) -> Result<Arc<Analysis>, Error> {
        let has_disk_changed = self.disk.is_none();
        self.disk.get_or_insert_with(|| fingerprint_of(root, games));
        let workspace = match &mut self.workspace {
            Some(workspace) => workspace,
            none => {
                let options = Options::new(games.clone(), Purpose::Edit);
                none.insert(Workspace::open(Arc::new(DiskVfs), root, options)?)
            }
        };
        if has_disk_changed {
            workspace.refresh();
        }
        let mut before = std::mem::take(&mut self.texts);
        for (path, document) in documents {
            let (text, mut differs) = before.remove(path).unwrap_or_default();
            if has_disk_changed || !Arc::ptr_eq(&text, &document.text) {
                let unsaved = unsaved_bytes(path, document, self.code_page);
                match &unsaved {
                    Some(bytes) => workspace.set_unsaved(path, bytes),
                    None if differs => workspace.discard_unsaved(path),
                    None => {}
                }
                differs = unsaved.is_some();
            }
            self.texts.insert(path.clone(), (document.text.clone(), differs));
        }
        for (closed, _) in before.iter().filter(|(_, (_, differs))| *differs) {
            workspace.discard_unsaved(closed);
        }
        workspace.analyze(revision)
    }
}

/// The name was picked in `shown`, the analysis of the editor's texts.
fn rename_on_disk(root: &Path, shown: &Analysis, job: &RenameJob) -> Result<Rename, Error> {
    let writer = SourceWriter::open(root, &Silent)?;
    let mut options = Options::new(shown.summary.games.clone(), Purpose::Edit);
    options.ignore_baseline = true;
    let mut workspace = Workspace::open(Arc::new(DiskVfs), root, options)?;
    let saved = workspace.analyze(&Silent)?;
    // A label's script is known by its position among the records.
    if saved.records().len() != shown.records().len() {
        return Err(Error::Input(
            "the editor's text differs from the saved files: try again".into(),
        ));
    }

    let rename = job.plan(&mut workspace, &saved)?;
    writer.write(&rename.edited, rename.moved.as_ref())?;
    Ok(rename)
}

/// What the editor would write for `document`, unless its file stands for it.
fn unsaved_bytes(path: &Path, document: &Document, page: Option<CodePage>) -> Option<Vec<u8>> {
    let Ok(saved) = std::fs::read(path) else {
        return document.is_unsaved.then(|| document.text.as_bytes().into());
    };
    let saved_text = Source::decode_with(&saved, page).text;
    // An editor that takes an ANSI file for UTF-8 shows U+FFFD for each letter that it cannot read.
    let is_shown_as =
        |(saved, shown)| saved == shown || !document.is_unsaved && shown == '\u{fffd}';
    let is_same = saved_text.chars().count() == document.text.chars().count()
        && saved_text.chars().zip(document.text.chars()).all(is_shown_as);
    (!is_same).then(|| as_saved(&document.text, &saved, page))
}
