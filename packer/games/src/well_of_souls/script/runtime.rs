//! What the game's own tests, commands and percent codes do while a scene is played.

use compact_str::format_compact;
use modpacker_core::scalar::{leading, number};
use modpacker_core::schema::{Form, Schema};
use modpacker_core::{FileId, Folder, Loader, Name, Piece, fold};
use modpacker_script::flow::{Dialect, Semantics, Step};
use modpacker_script::play::{Machine, Runtime, Story, Value};

use super::{cookies, hero, parse};
use crate::aliases::Context;
use crate::well_of_souls::dynamic::{Gives, NameCode};

pub(in super::super) struct WorldRuntime;

impl Semantics for WorldRuntime {
    fn schema(&self) -> &'static Schema {
        &modpacker_schemas::WELL_OF_SOULS
    }

    fn dialect(&self) -> &'static Dialect {
        &Dialect {
            allows_unset_variables: true,
            skips_failed_jumps: true,
            pastes_lines: true,
            has_locals: false,
            has_types: false,
            runs_beside_scripts: true,
            ignores_division_by_zero: true,
        }
    }
}

impl Runtime for WorldRuntime {
    fn function(&self, machine: &mut Machine, name: &str, args: &[Value]) -> Option<Value> {
        function(machine, name, args)
    }

    fn outcomes(&self) -> &'static [(&'static str, &'static str)] {
        &[("win", ""), ("lose", "")]
    }

    fn name_arguments(&self, arguments: Vec<Value>) -> Vec<(Name, Value)> {
        let mut cookies = vec![("numargs".into(), Value::Int(arguments.len() as i64))];
        for (number, argument) in arguments.into_iter().take(10).enumerate() {
            cookies.push((format_compact!("arg{number}"), argument));
        }
        cookies
    }

    fn read_line(&self, line: &str) -> Option<Step> {
        Some(read_line(line, self.schema()))
    }

    fn read_gift(&self, gift: &str) -> Option<Step> {
        self.read_line(&format!("GIVE {gift}"))
    }

    fn write_gift(&self, kind: &str, thing: &str) -> Option<String> {
        let gives = |form: &Form| {
            let table = form.fields.get("id").and_then(|field| field.to().first());
            form.gives.as_ref().or(table).is_some_and(|given| given == kind)
        };
        let mut objects = self.schema().vocabularies["objects"].forms.iter();
        let (letter, _) = objects.find(|(_, form)| gives(form))?;
        Some(format!("{letter}{thing}"))
    }

    /// Nobody can click an actor who is not there. A draft may have no actors yet.
    fn may_jump_to(&self, machine: &Machine, label: &str) -> bool {
        let Some(event) = label.strip_prefix("eventactor") else { return true };
        let Ok(actor) = event.trim_start_matches(char::is_alphabetic).parse() else { return true };
        !machine.story.has_actors() || machine.actors().contains_key(&actor)
    }

    fn describe_event(&self, machine: &Machine, label: &str) -> Option<String> {
        let event = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &label[event.len()..];
        let actor = number.parse().ok().and_then(|number| machine.actors().get(&number));
        let name = actor.and_then(|actor| actor.name.as_deref()).filter(|name| !name.is_empty());
        let actor = name.map_or_else(|| format!("actor {number}"), String::from);

        Some(match event {
            "eventactorclick" => format!("Click {actor}"),
            "eventactorgive" => format!("Give something to {actor}"),
            "eventactorattack" => format!("Attack {actor}"),
            "eventactorspell" => format!("Cast a spell on {actor}"),
            "eventtimer" => format!("Wait for timer {number}"),
            "eventhostgive" => "Give something to the host".into(),
            "eventmissionaccepted" => "Accept a mission".into(),
            "eventmissionabandoned" => "Abandon a mission".into(),
            "eventmissionrewarded" => "Take a mission's reward".into(),
            "eventpkattackdone" => "End a fight with another player".into(),
            _ => return None,
        })
    }

    fn kind_tested_by(&self, name: &str) -> Option<&'static str> {
        hero::kind_tested_by(name)
    }

    fn names_test(&self, name: &str) -> bool {
        hero::names_test(name)
    }

    fn is_consistent(&self, machine: &Machine) -> bool {
        hero::is_consistent(machine)
    }

    fn thing_implied_by(&self, name: &str, value: &Value) -> Option<(&'static str, Name)> {
        Some(("items", hero::worn_item(name, value)?.into()))
    }

    fn condition(&self, story: &Story, name: &str, number: i64) -> Option<String> {
        hero::condition(story, name, number).or_else(|| cookies::condition(story, name, number))
    }
}

struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: FileId) -> Option<Vec<u8>> {
        None
    }
}

/// The line stands in no file, and what is wrong with it is not reported.
fn read_line(line: &str, schema: &'static Schema) -> Step {
    let folder = Folder::new(schema, Vec::new(), &[], None, &NoFiles, None);
    let context = Context { is_for_playing: true, ..Context::new(schema, &folder) };
    parse::line(Piece::new(FileId(0), line).trim(), &context).step
}

fn function(machine: &mut Machine, name: &str, args: &[Value]) -> Option<Value> {
    if name.starts_with('%') {
        return Some(percent_code(machine, name, args.first()));
    }
    if name.contains('.') {
        return cookies::read(machine, name);
    }
    if let Some(holds) = test(machine, name, args).or_else(|| hero::test(machine, name, args)) {
        return Some(holds.into());
    }
    calculate(name, args).or_else(|| match (name, args) {
        ("POP", _) => machine.memory.stack.pop().or_else(|| {
            machine.remark_on_problem("the stack is empty".into(), true);
            args.first().cloned()
        }),
        // Until a call or a question sets these, they are empty like any other cookie.
        (_, []) => Some(Value::Text("".into())),
        _ => None,
    })
}

fn test(machine: &mut Machine, name: &str, args: &[Value]) -> Option<bool> {
    const YES: [&str; 6] = ["yes", "yeah", "sure", "si", "ok", "ja"];
    let reply = || fold(&machine.variable("lastask").map(Value::to_string).unwrap_or_default());
    let first = args.first().map_or(0, Value::number);
    Some(match name {
        "YES" => YES.iter().any(|word| reply().starts_with(word)) || reply() == "da",
        "NO" => reply().starts_with('n'),
        "Q" => reply().contains(&fold(&args.first()?.to_string().replace('^', " "))),
        "R" => machine.has_luck(first),
        "IFEVEN" => first % 2 == 0,
        "IFODD" => first % 2 != 0,
        _ => return None,
    })
}

/// For a command that sets a cookie, the first of `args` is what that holds so far.
fn calculate(name: &str, args: &[Value]) -> Option<Value> {
    // Adding 0 turns -0 into 0, which must neither show its sign nor compare as less.
    let fraction =
        |value: &Value| number(leading(value.to_string().trim(), true).0).unwrap_or(0.0) + 0.0;
    let text = |result: f64| Value::typed(&(result + 0.0).to_string());
    Some(match (name, args) {
        ("AND", [a, b]) => Value::Int(a.number() & b.number()),
        ("OR", [a, b]) => Value::Int(a.number() | b.number()),
        ("XOR", [a, b]) => Value::Int(a.number() ^ b.number()),
        ("NOT", [.., last]) => Value::Int(!last.number()),
        ("F_ADD", [a, b]) => text(fraction(a) + fraction(b)),
        ("F_SUB", [a, b]) => text(fraction(a) - fraction(b)),
        ("F_MUL", [a, b]) => text(fraction(a) * fraction(b)),
        ("F_DIV" | "F_MOD", [a, b]) if fraction(b) == 0.0 => a.clone(),
        ("F_DIV", [a, b]) => text(fraction(a) / fraction(b)),
        ("F_MOD", [a, b]) => text(fraction(a) % fraction(b)),
        ("F_COMPARE", [a, b]) => Value::Int(fraction(a).total_cmp(&fraction(b)) as i64),
        ("STRSTR", [a, b]) => fold(&a.to_string()).contains(&fold(&b.to_string())).into(),
        ("SET_LEN", [_, rest @ ..]) => {
            Value::Int(rest.first().map_or(0, |it| it.to_string().chars().count()) as i64)
        }
        ("STRLWR", [.., last]) => last.to_string().to_lowercase().into(),
        ("SET_SUBSTR", [_, start, length, whole]) => {
            let [start, length] =
                [start, length].map(|it| usize::try_from(it.number()).unwrap_or(0));
            String::from_iter(whole.to_string().chars().skip(start).take(length)).into()
        }
        _ => return None,
    })
}

/// A code that only the game can fill in is shown as it stands.
fn percent_code(machine: &mut Machine, code: &str, id: Option<&Value>) -> Value {
    if let ("%R", Some(limit)) = (code, id) {
        return Value::Int(machine.draw_number(limit.number()) + 1);
    }

    let id = id.map(Value::to_string).unwrap_or_default();
    let known = NameCode::starting(code).filter(|code| code.gives == Gives::RowName);
    let name = known.and_then(|code| machine.story.display_name(code.table, &id));
    name.unwrap_or_else(|| format!("{code}{id}")).into()
}
