//! Gives each path an id that it keeps while other files come and go.

use std::collections::HashMap;

use modpacker_core::FileId;
use modpacker_format::ModPath;

/// Ids rise with the paths, so that spans sort as places do. Gaps between them leave room.
#[derive(Default)]
pub(crate) struct FileIds(HashMap<ModPath, u32>);

impl FileIds {
    /// `paths` must be sorted. All ids change only when a gap is used up.
    pub(crate) fn assign(&mut self, paths: &[&ModPath]) -> Vec<FileId> {
        let known: Vec<_> = paths.iter().map(|path| self.0.get(*path).copied()).collect();
        let ids = fill(&known).or_else(|| fill(&vec![None; paths.len()])).unwrap_or_default();
        if self.0.len() != paths.len() || known.contains(&None) {
            self.0 = paths.iter().map(|path| (*path).clone()).zip(ids.iter().copied()).collect();
        }
        ids.into_iter().map(FileId).collect()
    }
}

/// Spreads each run of new files evenly over its gap. `None` if one does not fit.
fn fill(known: &[Option<u32>]) -> Option<Vec<u32>> {
    let mut ids: Vec<u32> = Vec::with_capacity(known.len());
    for run in known.split_inclusive(Option::is_some) {
        let next = run.last().copied().flatten();
        let new = (run.len() - usize::from(next.is_some())) as u32;
        let previous = ids.last().copied().unwrap_or(0);
        let step = (next.unwrap_or(u32::MAX) - previous) / (new + 1);
        if step == 0 {
            return None;
        }
        ids.extend((1..=new).map(|number| previous + number * step));
        ids.extend(next);
    }
    Some(ids)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_rise_and_stay_until_a_gap_is_used_up() {
        let mut ids = FileIds::default();
        let mut paths = ["a", "z"].map(|path| ModPath::new(path).unwrap()).to_vec();
        let mut before = ids.assign(&Vec::from_iter(&paths));
        let mut renumbered = Vec::new();
        for round in 0..40 {
            paths.insert(paths.len() - 1, ModPath::new(format!("m{round:02}")).unwrap());
            let after = ids.assign(&Vec::from_iter(&paths));
            assert!(after.is_sorted_by(|a, b| a < b));
            if !before.iter().all(|id| after.contains(id)) {
                renumbered.push(round);
            }
            before = after;
        }
        assert!(matches!(renumbered[..], [round] if round > 25), "{renumbered:?}");
    }
}
