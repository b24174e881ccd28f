//! Finds the pieces that are in each other's way.
//!
//! Much is stacked on purpose: a letter on anything, a monster on a trap or a throne, all of it on
//! a room's tile. So only those pieces count that cannot both be on one square of a real board.

use std::collections::{HashMap, HashSet};

use modpacker_core::{Finding, Reading, Record, Span, shown};
use modpacker_format::{Fields, Value};

use super::rules::SHARED_SQUARE;
use crate::aliases::Context;

/// A piece that is further off the grid than this was moved there to make room.
const NEAR_THE_GRID: f64 = 0.25;
/// In squares. No figure, furniture or trap is longer, so a larger icon is something else.
const LONGEST: f64 = 12.0;

/// A piece on a board.
#[derive(Clone)]
pub(super) struct Placed {
    id: String,
    at: Span,
    left: f64,
    top: f64,
    rotation: String,
}

impl Placed {
    /// `None` if it lacks its icon or its square, which has a finding of its own.
    pub(super) fn of(piece: &Record) -> Option<Self> {
        let number = |name| piece.fields.get(name)?.as_float();
        Some(Self {
            id: piece.text("id")?.into(),
            at: piece.span_of("id"),
            left: number("left")? + number("xoffset")?,
            top: number("top")? + number("yoffset")?,
            rotation: piece.text("rotation")?.into(),
        })
    }

    /// The columns and rows that it covers. Without any if it is between the squares.
    fn squares(&self, icon: Icon) -> Vec<(i32, i32)> {
        let corner = [self.left, self.top];
        if corner.iter().any(|it| (it - it.round()).abs() > NEAR_THE_GRID) {
            return Vec::new();
        }

        let is_sideways = matches!(self.rotation.as_str(), "leftward" | "rightward");
        let (across, down) =
            if is_sideways { (icon.height, icon.width) } else { (icon.width, icon.height) };
        let [left, top] = corner.map(|it| it.round() as i32);
        let rows = top..top.saturating_add(down);
        let columns = left..left.saturating_add(across);
        columns.flat_map(|column| rows.clone().map(move |row| (column, row))).collect()
    }
}

/// What takes up a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occupant {
    Figure,
    Furniture,
    /// Furniture that a figure may be on or in.
    Seat,
    Rock,
    Trap,
}

impl Occupant {
    fn named(name: &str) -> Option<Self> {
        match name {
            "figure" => Some(Self::Figure),
            "furniture" => Some(Self::Furniture),
            "seat" => Some(Self::Seat),
            "rock" => Some(Self::Rock),
            "trap" => Some(Self::Trap),
            _ => None,
        }
    }

    /// Of an icon that does not come with HeroScribe. Packs have kinds such as `colormonster`.
    fn of_own(icon: &Fields, has_stats: bool) -> Option<Self> {
        let kind = icon.get("kind").and_then(Value::as_str).unwrap_or_default();
        if has_stats || kind.ends_with("monster") || ["hero", "man-at-arms"].contains(&kind) {
            Some(Self::Figure)
        } else if kind == "furniture" {
            // Nothing tells a bed from a wardrobe.
            Some(Self::Seat)
        } else if icon.get("trap") == Some(&Value::from(true)) {
            Some(Self::Trap)
        } else {
            None
        }
    }

    /// What cannot be on its square.
    fn excludes(self) -> &'static [Self] {
        match self {
            Self::Figure => &[Self::Figure, Self::Furniture, Self::Rock],
            Self::Furniture | Self::Rock => {
                &[Self::Figure, Self::Furniture, Self::Seat, Self::Rock]
            }
            Self::Seat => &[Self::Furniture, Self::Seat, Self::Rock],
            Self::Trap => &[Self::Trap],
        }
    }
}

/// An icon that takes up its squares.
#[derive(Clone, Copy)]
struct Icon {
    occupant: Occupant,
    width: i32,
    height: i32,
}

/// Each of `boards` is the pieces on one board.
pub(super) fn check<'a>(
    boards: impl Iterator<Item = &'a Vec<Placed>>,
    context: &Context,
    reading: &mut Reading,
) {
    let icons = occupying_icons(context, &reading.records);
    for pieces in boards {
        reading.findings.extend(clashes(pieces, &icons));
    }
}

fn occupying_icons(context: &Context, records: &[Record]) -> HashMap<String, Icon> {
    let table = |name| records.iter().filter(move |record| record.table == name);
    let with_stats: HashSet<_> =
        table("monsters").filter_map(|monster| monster.text("heroscribe_symbol_id")).collect();
    let elsewhere =
        context.external_records("icons").filter_map(|(id, it)| Some((id, it.as_map()?)));
    let own = table("icons").rev().map(|icon| (&icon.id, &icon.fields));
    let listed: HashMap<_, _> = elsewhere.chain(own).collect();
    let standard = &context.schema.ids["icons"];

    let describe = |id: &String| {
        let fields = listed.get(id);
        let occupant = if standard.ids.contains(id) {
            Occupant::named(standard.fact(id, "occupant")?.as_str()?)?
        } else {
            Occupant::of_own(fields?, with_stats.contains(id.as_str()))?
        };
        let [width, height] = ["width", "height"].map(|side| {
            let size = fields.and_then(|it| it.get(side)).or_else(|| standard.fact(id, side));
            size.and_then(Value::as_float).unwrap_or(1.0)
        });
        if width.max(height) > LONGEST {
            return None;
        }
        Some((id.clone(), Icon { occupant, width: width as i32, height: height as i32 }))
    };
    standard.ids.iter().chain(listed.keys().copied()).filter_map(describe).collect()
}

/// One finding for each piece that is put where an earlier one is in its way.
fn clashes(pieces: &[Placed], icons: &HashMap<String, Icon>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut originals = HashMap::new();
    let mut taken = HashMap::new();
    for piece in pieces {
        let place = (&piece.id, piece.left.to_bits(), piece.top.to_bits(), &piece.rotation);
        if let Some(original) = originals.get(&place) {
            findings.push(twice(piece, *original));
            continue;
        }
        originals.insert(place, piece.at);

        let Some(&icon) = icons.get(&piece.id) else { continue };
        let squares = piece.squares(icon);
        let clash = squares.iter().find_map(|&square| {
            let mut excluded = icon.occupant.excludes().iter();
            excluded.find_map(|&occupant| Some((square, *taken.get(&(square, occupant))?)))
        });
        if let Some((square, earlier)) = clash {
            findings.push(in_the_way(piece, earlier, square));
        }
        for square in squares {
            taken.entry((square, icon.occupant)).or_insert(piece);
        }
    }
    findings
}

fn twice(piece: &Placed, original: Span) -> Finding {
    let message = format!("`{}` is placed twice on the same square", shown(&piece.id));
    let finding = SHARED_SQUARE.at(piece.at, message).related(original, "first placed here");
    finding.help("one hides the other: move it, or remove it")
}

fn in_the_way(piece: &Placed, earlier: &Placed, (column, row): (i32, i32)) -> Finding {
    let message = format!(
        "`{}` and `{}` are both on the square in column {column}, row {row}",
        shown(&piece.id),
        shown(&earlier.id)
    );
    let finding = SHARED_SQUARE.at(piece.at, message).related(earlier.at, "the other is here");
    finding.help("the square has room for only one of them: move the other")
}
