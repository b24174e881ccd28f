//! What a pack says about the packs that it is loaded with.

use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};

use crate::sorted::SortedMap;

/// The names of the blobs that decide how a pack of format 3 loads.
pub mod part {
    pub const KNOWN: &str = "known";
    /// A language's code follows it.
    pub const LANGUAGE: &str = "lang/";
    pub const NEEDS: &str = "needs";
    pub const PARENTS: &str = "parents";
    pub const REPEATS: &str = "repeats";
    pub const ROWS: &str = "rows";
    pub const SHAPE: &str = "shape";
    pub const TEXT_KEYS: &str = "text_keys";

    pub fn language(code: &str) -> String {
        format!("{LANGUAGE}{code}")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Needs {
    /// Its tables hold changes, and not whole records.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub changes: bool,
    /// The name of the game's pack that it was built on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The versions of that which it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_version: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<Dependency>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub load_after: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependency {
    pub name: String,
    /// A range of versions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
}

/// For each table, the numbers that rows without ids had when a pack was built.
pub type RowRanges = SortedMap<String, Vec<RowRange>>;

/// The rows that one pack appends to a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowRange {
    pub pack: String,
    pub first: u64,
    pub count: u64,
}

/// Where the records with repeated ids stand: by table, mod, and the id in that mod's pack.
pub type Repeats = SortedMap<String, SortedMap<String, SortedMap<String, String>>>;

/// The error says why `range` is no range of versions.
pub fn check_range(range: &str) -> Result<(), String> {
    VersionReq::parse(range).map(drop).map_err(|error| error.to_string())
}

/// A version that does not start with a number is in no range.
pub fn is_in_range(version: Option<&str>, range: &str) -> bool {
    let parsed = version.and_then(release).zip(VersionReq::parse(range).ok());
    parsed.is_some_and(|(version, range)| range.matches(&version))
}

/// The first three numbers of `1.2`, `v1.2.3-beta` or `1.2.3.4`.
fn release(version: &str) -> Option<Version> {
    let version = version.trim_start_matches(['v', 'V']);
    let numbers = version.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let mut numbers = numbers.split('.').map_while(|number| number.parse().ok());
    Some(Version::new(numbers.next()?, numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)))
}

/// Orders versions as people do: 1.9 before 1.10, and 2.0-beta before 2.0.
pub fn version_order(one: &str, other: &str) -> std::cmp::Ordering {
    fn key(version: &str) -> (Vec<u64>, bool, Vec<u64>, &str) {
        let numbers = |text: &str| {
            let numbers = text.split(|c: char| !c.is_ascii_digit());
            numbers.filter_map(|number| number.parse().ok()).collect()
        };
        let (release, prerelease) = version.split_once('-').unwrap_or((version, ""));
        (numbers(release), prerelease.is_empty(), numbers(prerelease), version)
    }
    key(one).cmp(&key(other))
}
