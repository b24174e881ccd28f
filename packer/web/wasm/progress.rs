//! Tells the worker how far the work has come.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use modpacker_analysis::Progress;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(work: Option<&str>, share: f64);
}

#[derive(Default)]
pub(crate) struct Reporter {
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress for Reporter {
    fn begin(&self, work: &str, bytes: u64) {
        self.done.store(0, Relaxed);
        self.total.store(bytes, Relaxed);
        report_progress(Some(work), 0.0);
    }

    fn advance(&self, bytes: u64) {
        let done = self.done.fetch_add(bytes, Relaxed) + bytes;
        report_progress(None, done as f64 / self.total.load(Relaxed).max(1) as f64);
    }
}
