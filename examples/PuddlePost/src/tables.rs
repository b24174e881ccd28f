// Written by `modpacker codegen`. Edit the game file instead.
// Checksum: d4fc83c4687327de

/// Every table of Puddle Post.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(dead_code)]
pub struct Tables {
    /// The places on the round. It starts at `post_office`, and ends where none is next.
    pub stops: std::collections::BTreeMap<StopId, Stop>,
    /// What slows the post down.
    pub hazards: std::collections::BTreeMap<HazardId, Hazard>,
    /// What the frog can carry.
    pub gear: std::collections::BTreeMap<ToolId, Tool>,
    /// Where the stops are on the map of the pond.
    pub jetties: std::collections::BTreeMap<JettyId, Jetty>,
    /// What the game itself says.
    pub phrases: std::collections::BTreeMap<PhraseId, Phrase>,
    /// Where each picture of an atlas is.
    pub frames: std::collections::BTreeMap<PictureId, Picture>,
    /// Each animated file of an atlas, and each of its tags.
    pub animations: std::collections::BTreeMap<AnimationId, Animation>,
}

#[rustfmt::skip]
#[allow(dead_code)]
impl Tables {
    /// Reads them all. It fails if a pack was built from a game file that does not fit these types.
    pub fn load(packs: &modpacker_format::Layers) -> Result<Self, modpacker_format::Error> {
        let mut tables = Self::default();
        let mut loader = modpacker_format::generated::Loader::new(packs);
        loader.table(&mut tables.stops, "stops", StopId, "{\"id\":[\"id\"],\"fields\":{\"hazard\":{\"type\":\"ref\",\"to\":[\"hazards\"]},\"id\":{\"type\":\"text\",\"always\":true},\"lends\":{\"type\":\"ref\",\"to\":[\"gear\"]},\"name\":{\"type\":\"text\",\"always\":true},\"next\":{\"type\":\"list\",\"always\":true,\"of\":[{\"type\":\"ref\",\"to\":[\"stops\"]}]},\"tip\":{\"type\":\"int\",\"always\":true}}}");
        loader.table(&mut tables.hazards, "hazards", HazardId, "{\"id\":[\"id\"],\"fields\":{\"beaten_by\":{\"type\":\"list\",\"always\":true,\"of\":[{\"type\":\"ref\",\"to\":[\"gear\"]}]},\"delay\":{\"type\":\"range\",\"always\":true},\"id\":{\"type\":\"text\",\"always\":true},\"kind\":{\"type\":\"choice\",\"always\":true,\"values\":[\"animal\",\"weather\"]},\"name\":{\"type\":\"text\",\"always\":true},\"picture\":{\"type\":\"file\",\"always\":true}}}");
        loader.table(&mut tables.gear, "gear", ToolId, "{\"id\":[\"id\"],\"fields\":{\"id\":{\"type\":\"text\",\"always\":true},\"name\":{\"type\":\"text\",\"always\":true},\"perk\":{\"type\":\"Perk\"},\"picture\":{\"type\":\"file\",\"always\":true},\"used_up\":{\"type\":\"bool\",\"always\":true}},\"types\":{\"Perk\":{\"type\":\"union\",\"fields\":{\"shortcut\":{\"type\":\"group\",\"fields\":{\"minutes\":{\"type\":\"int\",\"always\":true}}},\"treat\":{\"type\":\"group\",\"fields\":{\"coins\":{\"type\":\"int\",\"always\":true}}}},\"tag\":\"kind\"}}}");
        loader.table(&mut tables.jetties, "jetties", JettyId, "{\"id\":[],\"fields\":{\"arrival\":{\"type\":\"ref\",\"always\":true,\"to\":[\"animations\"]},\"stop\":{\"type\":\"ref\",\"always\":true,\"to\":[\"stops\"]},\"x\":{\"type\":\"number\",\"always\":true}}}");
        loader.table(&mut tables.phrases, "phrases", PhraseId, "{\"id\":[],\"fields\":{\"borrow\":{\"type\":\"text\",\"always\":true},\"done\":{\"type\":\"text\",\"always\":true},\"hazard\":{\"type\":\"text\",\"always\":true},\"hop\":{\"type\":\"text\",\"always\":true},\"late\":{\"type\":\"text\",\"always\":true},\"no_help\":{\"type\":\"text\",\"always\":true},\"retry\":{\"type\":\"text\",\"always\":true}}}");
        loader.table(&mut tables.frames, "frames", PictureId, "{\"id\":[\"source\"],\"fields\":{\"border\":{\"type\":\"group\",\"fields\":{\"bottom\":{\"type\":\"int\",\"always\":true},\"left\":{\"type\":\"int\",\"always\":true},\"right\":{\"type\":\"int\",\"always\":true},\"top\":{\"type\":\"int\",\"always\":true}}},\"full_height\":{\"type\":\"int\",\"always\":true},\"full_width\":{\"type\":\"int\",\"always\":true},\"height\":{\"type\":\"int\",\"always\":true},\"left\":{\"type\":\"int\",\"always\":true},\"page\":{\"type\":\"text\",\"always\":true},\"pivot\":{\"type\":\"group\",\"fields\":{\"x\":{\"type\":\"int\",\"always\":true},\"y\":{\"type\":\"int\",\"always\":true}}},\"pixels\":{\"type\":\"text\",\"always\":true},\"slices\":{\"type\":\"list\",\"of\":[{\"type\":\"group\",\"fields\":{\"border\":{\"type\":\"group\",\"fields\":{\"bottom\":{\"type\":\"int\",\"always\":true},\"left\":{\"type\":\"int\",\"always\":true},\"right\":{\"type\":\"int\",\"always\":true},\"top\":{\"type\":\"int\",\"always\":true}}},\"height\":{\"type\":\"int\",\"always\":true},\"name\":{\"type\":\"text\",\"always\":true},\"pivot\":{\"type\":\"group\",\"fields\":{\"x\":{\"type\":\"int\",\"always\":true},\"y\":{\"type\":\"int\",\"always\":true}}},\"width\":{\"type\":\"int\",\"always\":true},\"x\":{\"type\":\"int\",\"always\":true},\"y\":{\"type\":\"int\",\"always\":true}}}]},\"source\":{\"type\":\"text\",\"always\":true},\"top\":{\"type\":\"int\",\"always\":true},\"width\":{\"type\":\"int\",\"always\":true},\"x\":{\"type\":\"int\",\"always\":true},\"y\":{\"type\":\"int\",\"always\":true}}}");
        loader.table(&mut tables.animations, "animations", AnimationId, "{\"id\":[\"name\"],\"fields\":{\"direction\":{\"type\":\"choice\",\"always\":true,\"values\":[\"forward\",\"reverse\",\"pingpong\",\"pingpong_reverse\"]},\"durations\":{\"type\":\"list\",\"always\":true,\"of\":[{\"type\":\"int\"}]},\"frames\":{\"type\":\"list\",\"always\":true,\"of\":[{\"type\":\"ref\",\"to\":[\"frames\"]}]},\"name\":{\"type\":\"text\",\"always\":true},\"pixels\":{\"type\":\"text\",\"always\":true},\"repeat\":{\"type\":\"int\",\"always\":true}}}");
        loader.load()?;
        Ok(tables)
    }

    /// The same in a language such as `pt-BR`. A text that it lacks comes from `pt`, or else from the source.
    pub fn load_in(packs: &modpacker_format::Layers, language: &str) -> Result<Self, modpacker_format::Error> {
        let mut packs = packs.clone();
        packs.set_language(language)?;
        Self::load(&packs)
    }
}

/// The id of a record in `stops`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct StopId(pub String);

/// The places on the round. It starts at `post_office`, and ends where none is next.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Stop {
    pub id: StopId,
    pub name: String,
    /// Where the frog can hop from here.
    pub next: Vec<StopId>,
    /// What the frog meets on arriving.
    pub hazard: Option<HazardId>,
    /// What the frog picks up here.
    pub lends: Option<ToolId>,
    /// Coins for a letter that arrives.
    pub tip: i64,
}

/// The id of a record in `hazards`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct HazardId(pub String);

/// What slows the post down.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Hazard {
    pub id: HazardId,
    pub name: String,
    pub kind: HazardKind,
    /// Minutes lost: the fewest with the right gear, and the most without.
    pub delay: modpacker_format::generated::Range,
    pub beaten_by: Vec<ToolId>,
    pub picture: String,
}

#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
#[allow(clippy::enum_variant_names)]
pub enum HazardKind {
    #[serde(rename = "animal")]
    Animal,
    #[serde(rename = "weather")]
    Weather,
}

/// The id of a record in `gear`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct ToolId(pub String);

/// What the frog can carry.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Tool {
    pub id: ToolId,
    pub name: String,
    /// It works once.
    pub used_up: bool,
    /// What a tool does when the frog picks it up.
    pub perk: Option<Perk>,
    pub picture: String,
}

/// The id of a record in `jetties`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct JettyId(pub modpacker_format::generated::RowId);

/// Where the stops are on the map of the pond.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Jetty {
    pub stop: StopId,
    /// Pixels from the near bank.
    pub x: f64,
    /// How the frog gets here.
    pub arrival: AnimationId,
}

/// The id of a record in `phrases`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PhraseId(pub modpacker_format::generated::RowId);

/// What the game itself says.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Phrase {
    pub borrow: String,
    /// {help} is a tool's name, or the phrase `no_help`.
    pub hazard: String,
    pub no_help: String,
    /// A line of the menu.
    pub hop: String,
    pub retry: String,
    pub late: String,
    pub done: String,
}

/// The id of a record in `frames`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PictureId(pub String);

/// Where each picture of an atlas is.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Picture {
    /// The path of the picture, or `PATH#N` for a frame of it.
    pub source: PictureId,
    /// The path of the page that holds it.
    pub page: String,
    /// Its left edge on the page.
    pub x: i64,
    /// Its top edge on the page.
    pub y: i64,
    /// Its width on the page.
    pub width: i64,
    /// Its height on the page.
    pub height: i64,
    /// How many transparent columns were cut from its left.
    pub left: i64,
    /// How many transparent rows were cut from its top.
    pub top: i64,
    /// Its width before it was trimmed.
    pub full_width: i64,
    /// Its height before it was trimmed.
    pub full_height: i64,
    /// The start of the hash of its pixels.
    pub pixels: String,
    /// From its corner before it was trimmed, if just one of its slices has a pivot.
    pub pivot: Option<PicturePivot>,
    /// From its own edges, if just one of its slices has nine patches.
    pub border: Option<PictureBorder>,
    /// The rectangles that the artist has marked on it.
    pub slices: Option<Vec<PictureSlices>>,
}

/// From its corner before it was trimmed, if just one of its slices has a pivot.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PicturePivot {
    pub x: i64,
    pub y: i64,
}

/// From its own edges, if just one of its slices has nine patches.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PictureBorder {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// The rectangles that the artist has marked on it.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PictureSlices {
    pub name: String,
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
    /// From the slice's own corner.
    pub pivot: Option<PictureSlicesPivot>,
    /// From the slice's own edges.
    pub border: Option<PictureSlicesBorder>,
}

/// From the slice's own corner.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PictureSlicesPivot {
    pub x: i64,
    pub y: i64,
}

/// From the slice's own edges.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PictureSlicesBorder {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// The id of a record in `animations`.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct AnimationId(pub String);

/// Each animated file of an atlas, and each of its tags.
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct Animation {
    /// `PATH#TAG`, or the path alone for all of a file's frames.
    pub name: AnimationId,
    /// In the order of the file.
    pub frames: Vec<PictureId>,
    /// How many milliseconds each frame is shown.
    pub durations: Vec<i64>,
    /// Which way it is played.
    pub direction: AnimationDirection,
    /// How often it is played. 0 is for ever.
    pub repeat: i64,
    /// The start of the hash of its frames.
    pub pixels: String,
}

/// Which way it is played.
#[rustfmt::skip]
#[derive(PartialOrd, Ord, Hash)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
#[allow(clippy::enum_variant_names)]
pub enum AnimationDirection {
    #[serde(rename = "forward")]
    Forward,
    #[serde(rename = "reverse")]
    Reverse,
    #[serde(rename = "pingpong")]
    Pingpong,
    #[serde(rename = "pingpong_reverse")]
    PingpongReverse,
}

#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PerkShortcut {
    pub minutes: i64,
}

#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
pub struct PerkTreat {
    pub coins: i64,
}

/// What a tool does when the frog picks it up.
#[rustfmt::skip]
#[derive(Clone, Debug, PartialEq, modpacker_format::generated::serde::Deserialize)]
#[serde(crate = "modpacker_format::generated::serde")]
#[allow(dead_code, clippy::upper_case_acronyms)]
#[serde(tag = "kind")]
#[allow(clippy::enum_variant_names, clippy::large_enum_variant)]
pub enum Perk {
    #[serde(rename = "shortcut")]
    Shortcut(PerkShortcut),
    #[serde(rename = "treat")]
    Treat(PerkTreat),
}
