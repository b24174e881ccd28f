//! The compiler, as the web page's worker calls it. A structure crosses as JSON, which
//! `src/types.ts` describes. An error crosses as a string, which is a message for the user.

mod findings;
mod mods;
mod play;
mod progress;
mod release;

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::layout::Built;
use modpacker_analysis::zipped::{Limits, Names, unzip};
use modpacker_analysis::{
    Analysis, MemoryVfs, Options, Purpose, Verdict, Workspace, config, workshop,
};
use modpacker_report::{Outputs, Since};
use wasm_bindgen::prelude::wasm_bindgen;

use self::progress::Reporter;
use self::release::Older;

type Result<T> = std::result::Result<T, String>;

fn message(error: impl ToString) -> String {
    error.to_string()
}

/// The files that the page was given, and the mod among them that is open.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    files: MemoryVfs,
    /// The workspace's, so that a file that has not changed is not probed again.
    cache: Vec<u8>,
    open: Option<Checked>,
    older: Option<Older>,
    report: Option<Outputs>,
    built: Option<Built>,
}

struct Checked {
    analysis: Arc<Analysis>,
    verdict: Verdict,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Grows the memory in one step. The allocator would grow it by 64 kB at a time, and each step
    /// costs the browser so much that a large mod took a second longer.
    pub fn make_room(&self, bytes: usize) {
        let mut room = Vec::<u8>::new();
        let _ = room.try_reserve_exact(bytes);
        std::hint::black_box(room);
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.files.insert(path, bytes);
    }

    /// Adds what the zip holds as `folder`, unless that is past one of the limits.
    pub fn unzip(
        &mut self,
        folder: &str,
        zip: &[u8],
        max_bytes: u32,
        max_files: usize,
    ) -> Result<()> {
        let advice = "extract it, and use the `modpacker` program";
        let limits = Limits { bytes: max_bytes.into(), files: max_files, advice };
        let names = self.open.as_ref().map(|open| Names::like(&open.analysis.summary));
        let (mut zip, how) = (Cursor::new(zip), (limits, names.unwrap_or_default()));
        unzip(&mut zip, Path::new(folder), &mut self.files, how, &Reporter::default())
    }

    /// Removes a file or a folder.
    pub fn remove(&mut self, path: &str) {
        self.files.forget(Path::new(path));
    }

    /// The folders in `root` that can be checked, the likeliest first.
    pub fn mods(&self, root: &str, is_from_zip: bool) -> Vec<String> {
        let mods =
            mods::likeliest_first(Arc::new(self.files.clone()), Path::new(root), is_from_zip);
        mods.iter().map(|folder| folder.display().to_string()).collect()
    }

    /// Opens the mod in `folder`, and gives a `Checked`.
    pub fn check(&mut self, folder: &str) -> Result<String> {
        (self.open, self.report, self.built) = (None, None, None);
        let (vfs, folder) = (Arc::new(self.files.clone()), Path::new(folder));
        let options = Options::new(modpacker_games::registry(), Purpose::Play);
        let mut workspace =
            Workspace::open(vfs.clone(), folder, options).map_err(message)?.restored(&self.cache);
        if let Some(Err(findings)) = config::members(&*vfs, &modpacker_games::registry(), folder) {
            let mut verdict = Verdict::default();
            verdict.report(findings);
            return Ok(findings::checked(&workspace.unread(), &verdict, &*vfs).to_string());
        }
        let analysis = workspace.analyze(&Reporter::default()).map_err(message)?;
        self.cache = workspace.save();
        let summary = &analysis.summary;
        let mut verdict = summary.verdict.clone();
        if summary.has_bundle() {
            workshop::check(summary, &mut verdict, &*vfs, Path::new("/no-bundle-yet"));
        }
        let checked = findings::checked(summary, &verdict, &*vfs);
        self.open = Some(Checked { analysis, verdict });
        Ok(checked.to_string())
    }

    /// Draws the report, unless that is done, and gives the names of its files.
    pub fn report(&mut self) -> Result<Vec<String>> {
        if self.report.is_none() {
            let Checked { analysis, verdict } = self.checked()?;
            let mut older = self.older.as_ref().map(|it| (&it.release, it.files()));
            let since = older.as_mut().map(|(release, file)| Since { release, file });
            self.report = Some(modpacker_report::draw(analysis, verdict, since).map_err(message)?);
        }
        Ok(self.report.iter().flatten().map(|(name, _)| name.clone()).collect())
    }

    /// A file of the report, or a picture or a song by the name that a report would give it.
    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        if let Some(output) = self.report.as_ref().and_then(|report| report.get(name)) {
            return output.bytes(name).map_err(message);
        }
        let summary = &self.checked()?.analysis.summary;
        let is_named =
            |file: &_| modpacker_report::media_name(file, summary).is_some_and(|it| it == name);
        let file = summary.files.iter().find(|file| is_named(file));
        let file = file.ok_or_else(|| format!("the report has no file `{name}`"))?;
        modpacker_report::for_the_browser(file, name).map_err(message)
    }

    /// Gives a `Start` for each script.
    pub fn starts(&self) -> Result<String> {
        Ok(play::starts(&self.checked()?.analysis)?.to_string())
    }

    /// Takes a `Run`, and gives the `Moment` that it comes to.
    pub fn play(&self, run: &str) -> Result<String> {
        let run = serde_json::from_str(run).map_err(message)?;
        Ok(play::moment(&self.checked()?.analysis, &run)?.to_string())
    }

    /// The release's `zip`, `manifest.json` or `pack`.
    pub fn output(&mut self, extension: &str) -> Result<Vec<u8>> {
        let built = match self.built.take() {
            Some(built) => built,
            None => release::build(self.checked()?)?,
        };
        let built = self.built.insert(built);
        Ok(match extension {
            "zip" => built.zip.clone(),
            "pack" => built.pack.clone(),
            _ => built.manifest.clone(),
        })
    }

    /// From now on, compares with the pack, the manifest or the mod that is in `root`.
    pub fn set_older(&mut self, root: &str) -> Result<()> {
        let vfs = Arc::new(self.files.clone());
        self.older = Some(Older::open(vfs, Path::new(root), &self.checked()?.analysis)?);
        self.report = None;
        Ok(())
    }

    pub fn forget_older(&mut self) {
        (self.older, self.report) = (None, None);
    }

    /// Gives the `Changes` since the older release.
    pub fn changes(&self) -> Result<String> {
        let older = self.older.as_ref().ok_or("no older release is open")?;
        Ok(older.changes(self.checked()?)?.to_string())
    }

    fn checked(&self) -> Result<&Checked> {
        self.open.as_ref().ok_or_else(|| "the mod could not be read: see its findings".into())
    }
}
