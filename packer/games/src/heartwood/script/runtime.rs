//! The functions and the variables that the game supplies, as far as the mod can tell them.

use compact_str::format_compact;
use modpacker_core::schema::Schema;
use modpacker_core::{Name, StoredRecord, shown};
use modpacker_script::flow::{Dialect, Semantics};
use modpacker_script::play::{Machine, Runtime, Story, Value};

pub(in super::super) struct HeartwoodRuntime;

impl Semantics for HeartwoodRuntime {
    fn schema(&self) -> &'static Schema {
        &modpacker_schemas::HEARTWOOD
    }

    fn dialect(&self) -> &'static Dialect {
        &Dialect {
            allows_unset_variables: false,
            skips_failed_jumps: false,
            pastes_lines: false,
            has_locals: true,
            has_types: true,
            runs_beside_scripts: false,
            ignores_division_by_zero: false,
        }
    }
}

impl Runtime for HeartwoodRuntime {
    fn function(&self, machine: &mut Machine, name: &str, args: &[Value]) -> Option<Value> {
        function(machine, name, args)
    }

    fn outcomes(&self) -> &'static [(&'static str, &'static str)] {
        &[("win", "win_ev"), ("lose", "lose_ev"), ("escape", "esc_ev")]
    }

    fn name_arguments(&self, arguments: Vec<Value>) -> Vec<(Name, Value)> {
        let mut locals = vec![("argc".into(), Value::Int(arguments.len() as i64))];
        for (number, argument) in arguments.iter().enumerate() {
            locals.push((format_compact!("arg_{number}"), argument.clone()));
        }
        locals.push(("argv".into(), Value::List(arguments.into())));
        locals
    }

    fn write_gift(&self, kind: &str, thing: &str) -> Option<String> {
        if kind == self.settings().items { Some(thing.into()) } else { None }
    }

    fn opens_game(&self, story: &Story, id: &str) -> bool {
        let starts_it = |scenario: &StoredRecord| {
            scenario.get("start_event").is_some_and(|event| event.as_str() == Some(id))
        };
        story.field("events", id, "starter") == Some(true.into())
            || story.table("scenarios").iter().any(starts_it)
    }

    fn condition(&self, _: &Story, name: &str, number: i64) -> Option<String> {
        let event = name.strip_prefix("add_ee(")?.strip_suffix(')')?;
        let verb = if number == 0 { "cannot" } else { "can" };
        Some(format!("if the tile {verb} take `{}`", shown(event)))
    }
}

fn function(machine: &mut Machine, name: &str, args: &[Value]) -> Option<Value> {
    let story = machine.story;
    // The base game's own records are shown by their ids.
    let field = |table, field, id: &Value| {
        let value = story.field(table, &id.to_string(), field);
        value.and_then(|it| Some(Value::Text(it.as_str()?.into()))).unwrap_or_else(|| id.clone())
    };
    Some(match (name, args) {
        ("pl_name", []) => Value::Text("Hero".into()),
        ("stats", []) => {
            Value::List(["vio", "tou", "mag", "sne", "soc", "coo"].map(Value::typed).into())
        }
        ("argc", []) => Value::Int(0),
        ("argv", []) => Value::List([].into()),
        ("get_name", [id]) => field("names", "text", id),
        ("monster_name", [id]) => field("monsters", "name", id),
        ("monster_gfx", [id]) => field("monsters", "gfx", id),
        ("rand", [limit]) => Value::Int(machine.draw_number(limit.number())),
        ("rand_entry", [Value::List(items)]) => items.get(machine.draw(items.len()))?.clone(),
        ("#jobarea", []) => Value::typed(name),
        _ => return None,
    })
}
