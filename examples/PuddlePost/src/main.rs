//! Puddle Post. Each argument is the pack of a mod, or a language such as `de`.

mod tables;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use modpacker_format::Layers;

use self::tables::{Hazard, Perk, Phrase, Stop, StopId, Tables, ToolId};

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/dist/PuddlePost-1.0.0.pack");
const MINUTES: i64 = 12;

#[derive(Default)]
struct Frog {
    bag: Vec<ToolId>,
    minutes: i64,
    coins: i64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut packs =
        Layers::open(PACK).map_err(|error| format!("run `cargo xtask pack` first: {error}"))?;
    let (mods, languages): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.ends_with(".pack"));
    for left_out in packs.add_mods(mods) {
        println!("Playing without a mod: {left_out}.");
    }
    for collision in packs.collisions()? {
        println!("Two mods disagree: {collision}.");
    }

    let tables = Tables::load_in(&packs, languages.last().map_or("", String::as_str))?;
    let phrases = tables.phrases.values().next().ok_or("the phrases are missing")?;
    let (mut frog, mut next) = (Frog::default(), Some(StopId("post_office".into())));
    while let Some(id) = next {
        let stop = tables.stops.get(&id).ok_or("a stop is missing")?;
        show_arrival(&id, &tables)?;
        frog.arrive(stop, &tables, phrases);
        if frog.minutes > MINUTES {
            println!("{}", phrases.late);
            return Ok(());
        }
        next = choose(stop, &tables, phrases)?;
    }
    println!("{}", fill(&phrases.done, &[("minutes", &frog.minutes), ("coins", &frog.coins)]));
    Ok(())
}

fn fill(phrase: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut text = phrase.to_owned();
    for (name, value) in values {
        text = text.replace(&format!("{{{name}}}"), &value.to_string());
    }
    text
}

/// Draws the water up to the stop's jetty, and then a mark for each frame of the frog's animation.
fn show_arrival(stop: &StopId, tables: &Tables) -> io::Result<()> {
    // A mod may add a stop that is not on the map.
    let Some(jetty) = tables.jetties.values().find(|jetty| jetty.stop == *stop) else {
        return Ok(());
    };

    print!("\n{}", "~".repeat((jetty.x / 4.0).min(60.0) as usize));
    for milliseconds in &tables.animations[&jetty.arrival].durations {
        print!("o");
        io::stdout().flush()?;
        std::thread::sleep(Duration::from_millis(milliseconds.unsigned_abs()));
    }
    Ok(())
}

impl Frog {
    fn arrive(&mut self, stop: &Stop, tables: &Tables, phrases: &Phrase) {
        println!("\n== {} ==", stop.name);
        if let Some(hazard) = stop.hazard.as_ref().and_then(|id| tables.hazards.get(id)) {
            self.meet(hazard, tables, phrases);
        }
        if let Some(tool) = stop.lends.as_ref().and_then(|id| tables.gear.get(id)) {
            println!("{}", fill(&phrases.borrow, &[("tool", &tool.name)]));
            self.bag.push(tool.id.clone());
            match &tool.perk {
                Some(Perk::Shortcut(shortcut)) => self.minutes -= shortcut.minutes,
                Some(Perk::Treat(treat)) => self.coins += treat.coins,
                None => {}
            }
        }
        self.coins += stop.tip;
    }

    fn meet(&mut self, hazard: &Hazard, tables: &Tables, phrases: &Phrase) {
        let fitting = self.bag.iter().find(|id| hazard.beaten_by.contains(id));
        let tool = fitting.and_then(|id| tables.gear.get(id));
        let delay = if tool.is_some() { hazard.delay.min } else { hazard.delay.max };
        let help = tool.map_or(&phrases.no_help, |tool| &tool.name);
        let values: [(_, &dyn Display); 3] =
            [("hazard", &hazard.name), ("help", help), ("minutes", &delay)];
        println!("{}", fill(&phrases.hazard, &values));
        self.minutes += delay;
        if let Some(spent) = tool.filter(|tool| tool.used_up) {
            self.bag.retain(|id| *id != spent.id);
        }
    }
}

/// `None` at the last stop, and when the input ends.
fn choose(stop: &Stop, tables: &Tables, phrases: &Phrase) -> io::Result<Option<StopId>> {
    let ways: Vec<_> = stop.next.iter().filter_map(|id| tables.stops.get(id)).collect();
    if ways.is_empty() {
        return Ok(None);
    }
    for (number, way) in (1..).zip(&ways) {
        println!("  {number}. {}", fill(&phrases.hop, &[("stop", &way.name)]));
    }
    for line in io::stdin().lines() {
        let number = line?.trim().parse::<usize>().unwrap_or(0);
        match number.checked_sub(1).and_then(|position| ways.get(position)) {
            Some(way) => return Ok(Some(way.id.clone())),
            None => println!("{}", fill(&phrases.retry, &[("last", &ways.len())])),
        }
    }
    Ok(None)
}
