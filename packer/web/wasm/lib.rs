//! The compiler, as the web page's worker calls it. A structure crosses as JSON, which
//! `src/types.ts` describes. An error crosses as a string, which is a message for the user.

mod check_result;
mod discover;
mod files;
mod guess;
mod missing;
mod older;
mod open_mod;
mod play;
mod progress;
mod release;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::layout::Built;
use modpacker_analysis::zipped::{Limits, Names, unzip};
use modpacker_analysis::{MemoryVfs, Verdict, config};
use modpacker_report::{Outputs, Since, for_the_browser, media_name};
use wasm_bindgen::prelude::wasm_bindgen;

use self::files::Files;
use self::older::OlderRelease;
use self::open_mod::OpenMod;
use self::progress::Reporter;

type Result<T> = std::result::Result<T, String>;

fn message(error: impl ToString) -> String {
    error.to_string()
}

/// The files that the page was given, and the mod among them that is open.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    memory: MemoryVfs,
    /// The workspace's, so that a file that has not changed is not probed again.
    cache: Vec<u8>,
    open: Option<OpenMod>,
    older: Option<OlderRelease>,
    report: Option<Outputs>,
    built: Option<Built>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Grows the memory in one step. The allocator would grow it by 64 kB at a time, and each step
    /// costs the browser so much that a large mod took a second longer.
    pub fn reserve(&self, bytes: usize) {
        let mut room = Vec::<u8>::new();
        let _ = room.try_reserve_exact(bytes);
        std::hint::black_box(room);
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.memory.insert(path, bytes);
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
        unzip(&mut zip, Path::new(folder), &mut self.memory, how, &Reporter::default())
    }

    /// Removes a file or a folder.
    pub fn remove(&mut self, path: &str) {
        self.memory.forget(Path::new(path));
    }

    /// The folders in `root` that can be checked, the likeliest first.
    pub fn mods(&self, root: &str, is_from_zip: bool) -> Vec<String> {
        let vfs = Arc::new(self.memory.clone());
        let mods = discover::mods(vfs, Path::new(root), is_from_zip);
        mods.iter().map(|folder| folder.display().to_string()).collect()
    }

    /// Opens the mod in `folder`, and gives a `CheckResult`. What it builds on is looked for in the
    /// folders `drops`, and among `mods`. With `together`, it is checked for conflicts with those.
    pub fn check(
        &mut self,
        folder: &str,
        drops: Vec<String>,
        mods: Vec<String>,
        together: bool,
    ) -> Result<String> {
        (self.open, self.report, self.built) = (None, None, None);
        let paths = |names: Vec<String>| Vec::from_iter(names.into_iter().map(PathBuf::from));
        let (folder, mods) = (Path::new(folder), paths(mods));
        let files = Files::new(self.memory.clone(), &paths(drops));

        if let Some(Err(findings)) = config::members(&files, &modpacker_games::registry(), folder) {
            let mut verdict = Verdict::default();
            verdict.report(findings);
            let summary = open_mod::workspace(&files, folder, None)?.unread();
            return Ok(check_result::of_verdict(&summary, &verdict).to_string());
        }

        let mut open = OpenMod::check(files.clone(), folder, &mods, &mut self.cache)?;
        if together {
            open.report_conflicts(&files, &mods)?;
        }
        Ok(check_result::of_mod(self.open.insert(open)).to_string())
    }

    /// Draws the report, unless that is done, and gives the names of its files.
    pub fn report(&mut self) -> Result<Vec<String>> {
        if self.report.is_none() {
            let open = self.open()?;
            // An edit may have made it a mod for another game. The release tab says so.
            let older = self.older.as_ref().filter(|older| older.diff(open).is_ok());
            let mut older = older.map(|older| (&older.release, older.files()));
            let since = older.as_mut().map(|(release, file)| Since { release, file });

            let report = modpacker_report::draw(&open.analysis, &open.verdict, since);
            self.report = Some(report.map_err(message)?);
        }
        Ok(self.report.iter().flatten().map(|(name, _)| name.clone()).collect())
    }

    /// A file of the report, or a picture or a song by the name that a report would give it.
    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        if let Some(output) = self.report.as_ref().and_then(|report| report.get(name)) {
            return output.bytes(name).map_err(message);
        }

        let summary = &self.open()?.analysis.summary;
        let mut files = summary.files.iter();
        let file = files.find(|file| media_name(file, summary).is_some_and(|it| it == name));
        let file = file.ok_or_else(|| format!("the report has no file `{name}`"))?;
        for_the_browser(file, name).map_err(message)
    }

    /// Gives the `Starts`.
    pub fn starts(&self) -> Result<String> {
        Ok(play::starts(&self.open()?.analysis)?.to_string())
    }

    /// Takes a `Run`, and gives the `Moment` that it comes to.
    pub fn play(&self, run: &str) -> Result<String> {
        let run = serde_json::from_str(run).map_err(message)?;
        Ok(play::moment(&self.open()?.analysis, &run)?.to_string())
    }

    /// The release's `zip`, `manifest.json` or `pack`.
    pub fn output(&mut self, extension: &str) -> Result<Vec<u8>> {
        let built = match self.built.take() {
            Some(built) => built,
            None => release::build(self.open()?)?,
        };
        let built = self.built.insert(built);
        Ok(match extension {
            "zip" => built.zip.clone(),
            "pack" => built.pack.clone(),
            _ => built.manifest.clone(),
        })
    }

    /// From now on, compares with the release that is in `root`, and gives its name. If that cannot
    /// be compared, nothing changes.
    pub fn set_older(&mut self, root: &str) -> Result<String> {
        let older = OlderRelease::open(self.memory.clone(), Path::new(root), self.open()?)?;
        self.report = None;
        Ok(self.older.insert(older).name.clone())
    }

    pub fn forget_older(&mut self) {
        (self.older, self.report) = (None, None);
    }

    /// Gives the `Changes` since the older release.
    pub fn changes(&self) -> Result<String> {
        let older = self.older.as_ref().ok_or("no older release is open")?;
        Ok(release::changes(older, self.open()?)?.to_string())
    }

    fn open(&self) -> Result<&OpenMod> {
        self.open.as_ref().ok_or_else(|| "the mod could not be read: see its findings".into())
    }
}
