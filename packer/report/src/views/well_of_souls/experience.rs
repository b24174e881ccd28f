//! What the game's own `/doldrum` tells: the experience for each level, against kills.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{Inhabitants, LEVELS, automatic};
use crate::page::{Page, href, view_page};
use crate::plots::{Plot, Point};
use crate::site::Site;

const TITLE: &str = "Experience";
const FIRST_STEP: i64 = 20;

/// From one level to the next.
struct Step {
    level: i64,
    /// What a hero has gathered on reaching the level.
    total: i64,
    /// What the next level takes on top of that.
    points: i64,
    opponent: Option<Opponent>,
}

/// The monster that stands for those of its level.
#[derive(Clone, Copy)]
struct Opponent {
    monster: usize,
    level: i64,
    experience: i64,
    /// How many monsters it stands for, with itself.
    among: usize,
}

impl Step {
    fn kills(&self) -> Option<i64> {
        Some((self.points - 1) / self.opponent?.experience + 1)
    }
}

pub(super) struct Curve {
    steps: Vec<Step>,
    /// Whether it counts only the monsters on maps.
    is_of_maps: bool,
}

impl Curve {
    /// The formula is that of a reconstruction of the game's code, and was not tried in the game.
    pub(super) fn of(site: &Site, inhabitants: &Inhabitants) -> Self {
        // The others are bosses, pets and summons, which nobody kills by the dozen.
        let on_maps: BTreeSet<_> = inhabitants.values().flatten().copied().collect();
        let mut opponents = opponents_by_level(site, on_maps);
        let is_of_maps = !opponents.is_empty();
        if !is_of_maps {
            opponents = opponents_by_level(site, site.table("monsters"));
        }

        let (mut steps, mut total, mut points) = (Vec::new(), 0, FIRST_STEP);
        for level in LEVELS {
            // 450,000 × (level / 100)^2.5 + 10, in whole numbers that every system agrees on.
            let cap = (81 * level.pow(5) / 4).isqrt() + 10;
            points = (points * 3 / 2).min(cap);
            let nearest =
                opponents.range(..=level).next_back().or_else(|| opponents.first_key_value());
            steps.push(Step {
                level,
                total,
                points,
                opponent: nearest.map(|(_, opponent)| *opponent),
            });
            total += points;
        }
        Self { steps, is_of_maps }
    }

    /// `None` if no monster gives experience.
    pub(super) fn page(&self, site: &Site) -> Option<Page> {
        let most_kills = self.steps.iter().filter_map(Step::kills).max()?;
        let row = |step: &Step| {
            let (opponent, kills) = (step.opponent?, step.kills()?);
            Some(json!({
                "level": step.level,
                "total": step.total,
                "points": step.points,
                "kills": kills,
                "share": kills * 100 / most_kills,
                "monster": site.link(opponent.monster),
                "monster_level": opponent.level,
                "among": opponent.among,
                "experience": opponent.experience,
                "is_automatic": automatic::value(site, opponent.monster, "experience").is_some(),
            }))
        };
        let rows = Vec::from_iter(self.steps.iter().filter_map(row));
        Some(Page::view(
            TITLE,
            "experience.html",
            json!({"rows": rows, "is_of_maps": self.is_of_maps}),
        ))
    }

    pub(super) fn plots(&self, site: &Site) -> [Plot; 2] {
        let points = |number: fn(&Step) -> Option<i64>| {
            self.steps.iter().filter_map(move |step| {
                Some(Point {
                    name: format!("Fighting {}", site.title(step.opponent?.monster)),
                    href: href(&view_page(TITLE), &step.level.to_string()),
                    numbers: vec![Some(step.level as f64), Some(number(step)? as f64)],
                    probable: true,
                    outlier: false,
                })
            })
        };
        let about_kills = "How many monsters of a hero's own level probably lead to the next level. A peak is where the game drags.";
        let about_points =
            "What each level probably takes on top of the last. It is the same in every world.";
        [
            Plot::new("Kills for each level", about_kills, ["level", "kills"], points(Step::kills)),
            Plot::new(
                "Experience for each level",
                about_points,
                ["level", "experience"],
                points(|step| Some(step.points)),
            ),
        ]
    }
}

/// For each level that `monsters` have, the one whose experience is the median.
fn opponents_by_level(
    site: &Site,
    monsters: impl IntoIterator<Item = usize>,
) -> BTreeMap<i64, Opponent> {
    let mut by_level = BTreeMap::<_, Vec<_>>::new();
    for monster in monsters {
        let experience = automatic::written_or_automatic(site, monster, "experience");
        if let Some(level) = site.int(monster, "level")
            && experience > 0
            && site.record(monster).id != "0"
        {
            by_level.entry(level).or_default().push((experience, monster));
        }
    }

    let median = |(level, mut alike): (i64, Vec<(i64, usize)>)| {
        alike.sort_unstable();
        let (experience, monster) = alike[(alike.len() - 1) / 2];
        (level, Opponent { monster, level, experience, among: alike.len() })
    };
    by_level.into_iter().map(median).collect()
}
