//! The functions and the variables that the game supplies, as far as the mod can tell them.

use crate::shared::play::{Machine, Runtime, Value};

pub(super) static RUNTIME: Runtime = Runtime {
    function,
    read_line: None,
    write_gift: |_, _, _, _| None,
    outcomes: &[("win", "win_ev"), ("lose", "lose_ev"), ("escape", "esc_ev")],
};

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
        ("rand", [limit]) => {
            Value::Int(machine.draw(limit.number().clamp(0, i32::MAX.into()) as usize) as i64)
        }
        ("rand_entry", [Value::List(items)]) => items.get(machine.draw(items.len()))?.clone(),
        ("#jobarea", []) => Value::typed(name),
        _ => return None,
    })
}
