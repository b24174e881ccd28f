//! Loading against a plain model of the merge, over random games, updates and mods.

use std::cell::Cell;
use std::collections::BTreeMap;

use modpacker_format::{Error, Layers};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, seeded};

const NEWTS: usize = 5;
const FOODS: usize = 4;

#[derive(Clone, Debug)]
enum Edit {
    Hp(i64),
    Increase(i64),
    Double,
    Pace(i64),
    UnsetPace,
    Stat(&'static str, i64),
    Eats(usize),
    AddFood(usize),
    Replace(i64),
    Delete,
}

#[derive(Clone, Debug)]
struct Game {
    /// Each with whether the one before it is its parent, and its own `hp`.
    newts: Vec<(bool, Option<i64>)>,
    rows: Vec<usize>,
    most_hp: i64,
    has_last_food: bool,
    /// `pace` is `speed` then, the food `f0` is `fly`, and there is a field `age`.
    is_renamed: bool,
}

#[derive(Clone, Debug)]
struct Mod {
    edits: BTreeMap<usize, Edit>,
    rows: Vec<usize>,
    deletes_food: Option<usize>,
}

fn game(is_update: bool) -> impl Strategy<Value = Game> {
    let newts = vec((any::<bool>(), proptest::option::of(5..20i64)), NEWTS);
    (newts, vec(0..2usize, 0..3), any::<[bool; 3]>()).prop_map(move |(newts, rows, changes)| Game {
        newts,
        rows,
        most_hp: if is_update && changes[0] { 30 } else { 60 },
        has_last_food: !(is_update && changes[1]),
        is_renamed: is_update && changes[2],
    })
}

fn a_mod() -> impl Strategy<Value = Mod> {
    let edit = prop_oneof![
        (1..40i64).prop_map(Edit::Hp),
        (-8..15i64).prop_map(Edit::Increase),
        Just(Edit::Double),
        (1..9i64).prop_map(Edit::Pace),
        Just(Edit::UnsetPace),
        (prop_oneof![Just("leap"), Just("swim")], 1..9i64).prop_map(|(it, n)| Edit::Stat(it, n)),
        (0..FOODS).prop_map(Edit::Eats),
        (0..FOODS).prop_map(Edit::AddFood),
        (1..40i64).prop_map(Edit::Replace),
        Just(Edit::Delete),
    ];
    let deletes_food = proptest::option::weighted(0.2, 1..FOODS);
    (btree_map(0..NEWTS, edit, 1..4), vec(0..NEWTS, 0..2), deletes_food)
        .prop_map(|(edits, rows, deletes_food)| Mod { edits, rows, deletes_food })
}

impl Game {
    fn food(&self, number: usize) -> String {
        if number == 0 && self.is_renamed { "fly".into() } else { format!("f{number}") }
    }

    fn foods(&self) -> impl Iterator<Item = usize> {
        0..FOODS - usize::from(!self.has_last_food)
    }

    fn pace(&self) -> &str {
        if self.is_renamed { "speed" } else { "pace" }
    }

    fn parent(&self, newt: usize) -> Option<usize> {
        if self.newts[newt].0 { newt.checked_sub(1) } else { None }
    }

    /// What a newt of the game says itself.
    fn written(&self, newt: usize) -> Value {
        let mut fields = match self.parent(newt) {
            Some(_) => json!({}),
            None => json!({"hp": 10, self.pace(): 1, "eats": [self.food(0)], "stats": {"leap": 1}}),
        };
        if let Some(hp) = self.newts[newt].1 {
            fields["hp"] = hp.into();
        }
        fields
    }

    fn write(&self, sandbox: &Sandbox, folder: &str) {
        let (pace, renamed) = if self.is_renamed {
            (
                "speed = { type = 'int', was = 'pace' }\nage = { type = 'int', default = 7 }",
                "f0 = 'fly'",
            )
        } else {
            ("pace = { type = 'int' }", "")
        };
        let game_file = format!(
            "title = 'Mere'
            [tables.foods]
            files = 'foods.json'
            id = 'id'
            renamed = {{ {renamed} }}
            fields.id.type = 'text'
            [tables.rows]
            files = 'rows.json'
            fields.newt = {{ type = 'ref', to = 'newts' }}
            [tables.newts]
            files = 'newts.json'
            id = 'id'
            inherit = 'like'
            [tables.newts.fields]
            id.type = 'text'
            hp = {{ type = 'int', min = 1, max = {} }}
            eats = {{ type = 'ref', to = 'foods', list = true }}
            stats = {{ type = 'group', fields = {{ leap.type = 'int', swim.type = 'int' }} }}
            {pace}",
            self.most_hp
        );
        sandbox.write(&format!("{folder}/game.toml"), game_file);

        let newts = (0..NEWTS).map(|newt| {
            let mut fields = self.written(newt);
            if let Some(parent) = self.parent(newt) {
                fields["like"] = format!("n{parent}").into();
            }
            with_id(fields, newt)
        });
        let foods = self.foods().map(|food| json!({"id": self.food(food)}));
        write_tables(sandbox, folder, newts.collect(), foods.collect(), &self.rows);
    }
}

impl Mod {
    fn write(&self, sandbox: &Sandbox, folder: &str) {
        let newts = self.edits.iter().map(|(newt, edit)| {
            let fields = match edit {
                Edit::Hp(hp) => json!({"hp": hp}),
                Edit::Increase(by) => json!({"_increase": {"hp": by}}),
                Edit::Double => json!({"_multiply": {"hp": 2}}),
                Edit::Pace(pace) => json!({"pace": pace}),
                Edit::UnsetPace => json!({"_unset": ["pace"]}),
                Edit::Stat(name, value) => json!({"stats": {*name: value}}),
                Edit::Eats(food) => json!({"eats": [format!("f{food}")]}),
                Edit::AddFood(food) => json!({"_add": {"eats": [format!("f{food}")]}}),
                Edit::Replace(hp) => json!({"_replace": true, "hp": hp, "eats": ["f0"]}),
                Edit::Delete => json!({"_delete": true}),
            };
            with_id(fields, *newt)
        });
        let foods =
            self.deletes_food.map(|food| json!({"id": format!("f{food}"), "_delete": true}));

        sandbox.write(&format!("{folder}/modpacker.toml"), "game = '../out/Old.pack'");
        write_tables(sandbox, folder, newts.collect(), foods.into_iter().collect(), &self.rows);
    }
}

fn with_id(mut fields: Value, newt: usize) -> Value {
    fields["id"] = format!("n{newt}").into();
    fields
}

fn row(newt: &usize) -> Value {
    json!({"newt": format!("n{newt}")})
}

fn write_tables(sandbox: &Sandbox, folder: &str, newts: Value, foods: Value, rows: &[usize]) {
    let rows = rows.iter().map(row).collect();
    for (name, records) in [("newts", newts), ("foods", foods), ("rows", rows)] {
        sandbox.write(&format!("{folder}/{name}.json"), records.to_string());
    }
}

/// The fields of a newt after `mods`, and whether it exists. `None` if it is changed while deleted.
fn newt(game: &Game, mods: &[&Mod], number: usize) -> Option<(Value, bool)> {
    let mut fields = match game.parent(number) {
        Some(parent) => newt(game, mods, parent)?.0,
        None => json!({}),
    };
    for (name, value) in game.written(number).as_object().unwrap() {
        fields[name] = value.clone();
    }

    let (mut exists, mut added) = (true, Vec::new());
    for edit in mods.iter().filter_map(|it| it.edits.get(&number)) {
        if !exists && !matches!(edit, Edit::Replace(_) | Edit::Delete) {
            return None;
        }
        exists = !matches!(edit, Edit::Delete);

        if matches!(edit, Edit::Eats(_) | Edit::Replace(_)) {
            added.clear();
        }

        let hp = fields["hp"].as_i64().unwrap();
        match edit {
            Edit::Hp(hp) => fields["hp"] = json!(hp),
            Edit::Increase(by) => fields["hp"] = json!(hp + by),
            Edit::Double => fields["hp"] = json!(hp * 2),
            Edit::Pace(pace) => fields[game.pace()] = json!(pace),
            Edit::UnsetPace => _ = fields.as_object_mut().unwrap().remove(game.pace()),
            Edit::Stat(name, value) => fields["stats"][name] = json!(value),
            Edit::Eats(food) => fields["eats"] = json!([game.food(*food)]),
            Edit::AddFood(food) if added.contains(food) => {}
            Edit::AddFood(food) => {
                added.push(*food);
                fields["eats"].as_array_mut().unwrap().push(game.food(*food).into())
            }
            Edit::Replace(hp) => fields = json!({"hp": hp, "eats": [game.food(0)]}),
            Edit::Delete => {}
        }
    }
    Some((fields, exists))
}

/// All tables, worked out from the start. `None` if the last of `mods` must be refused.
fn model(game: &Game, mods: &[&Mod]) -> Option<Value> {
    let mut tables = json!({"foods": {}, "newts": {}, "rows": {}});
    for food in game.foods().filter(|food| mods.iter().all(|it| it.deletes_food != Some(*food))) {
        tables["foods"][game.food(food)] = json!({"id": game.food(food)});
    }

    for number in 0..NEWTS {
        let (mut fields, true) = newt(game, mods, number)? else { continue };
        if !(1..=game.most_hp).contains(&fields["hp"].as_i64().unwrap()) {
            return None;
        }
        for food in fields["eats"].as_array().unwrap() {
            tables["foods"].get(food.as_str().unwrap())?;
        }
        if game.is_renamed {
            fields["age"] = json!(7);
        }
        tables["newts"][format!("n{number}")] = with_id(fields, number);
    }

    for (number, newt) in (1..).zip(game.rows.iter().chain(mods.iter().flat_map(|it| &it.rows))) {
        tables["newts"].get(format!("n{newt}"))?;
        tables["rows"][format!("{number}")] = row(newt);
    }
    Some(tables)
}

fn packs(sandbox: &Sandbox, folder: &str) -> bool {
    let build = modpacker::Build::new(sandbox.path(folder)).out(sandbox.path("out"));
    build.pack().unwrap()[0].outputs.is_some()
}

fn loaded(layers: &Layers) -> Value {
    let table = |name| (name, Value::from_iter(layers.records::<Value>(name).unwrap()));
    ["foods", "newts", "rows"].map(table).into_iter().collect()
}

#[test]
fn mods_load_on_a_later_game_as_the_model_says() {
    let (taken, refused) = (Cell::new(0), Cell::new(0));
    let check = |(old, new, mods): (Game, Game, Vec<Mod>)| {
        let sandbox = Sandbox::new();
        for (game, folder) in [(&old, "Old"), (&new, "New")] {
            game.write(&sandbox, folder);
            prop_assert!(packs(&sandbox, folder));
        }

        let (mut layers, mut kept) = (Layers::open(sandbox.path("out/New.pack")).unwrap(), vec![]);
        for (number, one) in mods.iter().enumerate() {
            let name = format!("M{number}");
            one.write(&sandbox, &name);
            let is_sound = model(&old, &[one]).is_some();
            prop_assert_eq!(packs(&sandbox, &name), is_sound, "{}", name);
            if !is_sound {
                continue;
            }

            kept.push(one);
            let added = layers.add_mod(sandbox.path(&format!("out/{name}.pack")));
            if model(&new, &kept).is_some() {
                prop_assert!(added.is_ok(), "{name}: {added:?}");
                taken.set(taken.get() + 1);
            } else {
                prop_assert!(matches!(added, Err(Error::Refused(_))), "{name}: {added:?}");
                kept.pop();
                refused.set(refused.get() + 1);
            }
            prop_assert_eq!(Some(loaded(&layers)), model(&new, &kept), "{}", name);
        }
        Ok(())
    };

    let inputs = (game(false), game(true), vec(a_mod(), 1..6));
    TestRunner::new(seeded(100)).run(&inputs, check).unwrap();
    assert!(taken.get() > 50 && refused.get() > 20, "{taken:?} {refused:?}");
}
