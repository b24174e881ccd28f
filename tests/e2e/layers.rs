//! A game's pack with its mods' packs on top.

use std::io::{Read, Write};

use modpacker_format::internal::{Blob, Entries, Extras, Writer, encode, part};
use modpacker_format::{Error, Hash, Layers, Value};

use crate::own_games::pond;
use crate::sandbox::Sandbox;

/// `Pond`, and the mods `A`, `B` and `C`, which all give `f1` and `note.txt`. `B` depends on `A`.
fn with_mods() -> Sandbox {
    let sandbox = pond(300);
    sandbox.run("pack Pond --out out").exits(0);
    for (name, hp, more) in [("A", 11, ""), ("B", 22, "depends = ['../out/A.pack']"), ("C", 33, "")]
    {
        sandbox
            .write(&format!("{name}/modpacker.toml"), format!("game = '../out/Pond.pack'\n{more}"));
        sandbox.write(&format!("{name}/frogs.csv"), format!("id,hp\nf1,{hp}\n{name},1\n"));
        sandbox.write(&format!("{name}/note.txt"), name.repeat(9000));
        sandbox.run(&format!("pack {name} --out out")).exits(0);
    }
    sandbox
}

fn open(sandbox: &Sandbox, mods: &[&str]) -> Result<Layers, Error> {
    let mut layers = Layers::open(sandbox.path("out/Pond.pack"))?;
    mods.iter().try_for_each(|name| layers.add_mod(sandbox.path(&format!("out/{name}.pack"))))?;
    Ok(layers)
}

#[test]
fn a_later_pack_overrides_and_the_game_can_ask_who_gave_what() {
    let sandbox = with_mods();
    let mut layers = open(&sandbox, &["A"]).unwrap();
    layers.add_mod_from_bytes(sandbox.read("out/B.pack")).unwrap();
    let all = layers.records::<Value>("frogs").unwrap();
    assert_eq!(
        (all.len(), &all[3].0, all[3].1.get("hp")),
        (302, &"f1".into(), Some(&Value::Int(22)))
    );
    let origins = ["f0", "f1", "A"].map(|id| layers.origin_of_record("frogs", id).unwrap().name());
    assert_eq!(origins, ["Pond", "B", "A"]);
    assert_eq!(layers.file("note.txt").unwrap()[0], b'B');
    assert_eq!(layers.collisions().unwrap(), []);

    let collisions = open(&sandbox, &["A", "C"]).unwrap().collisions().unwrap();
    assert_eq!(Vec::from_iter(collisions.iter().map(|it| &it.id)), ["note.txt", "f1"]);
    assert_eq!(collisions[1].mods, ["A", "C"]);
    assert_eq!(collisions[1].field.as_deref(), Some("hp"));

    let inspect = |more: &str| {
        sandbox.run(&format!("inspect out/Pond.pack out/A.pack out/C.pack {more}")).exits(0)
    };
    inspect("").says("`hp` of `f1` in `frogs` is given by A and C");
    inspect("frogs f1").says("f1 from C").says("33");
    assert_eq!(inspect("--format json").json()["origins"]["frogs"]["A"], "A");
}

#[test]
fn a_game_can_refuse_a_mod_that_is_not_signed() {
    let sandbox = with_mods();
    sandbox.run("keygen me --no-password").exits(0);
    sandbox.run("pack A --out out --sign me.key").exits(0);
    let key = modpacker_format::PublicKey::parse(&sandbox.text("me.pub")).unwrap();
    let mut layers = open(&sandbox, &[]).unwrap();
    layers.add_signed_mod(sandbox.path("out/A.pack"), &key).unwrap();
    assert!(matches!(
        layers.add_signed_mod(sandbox.path("out/B.pack"), &key),
        Err(Error::Signature(_))
    ));
    assert_eq!(layers.origin_of_record("frogs", "f1").unwrap().name(), "A");
}

#[test]
fn threads_read_one_pack_at_once_from_a_file_or_from_bytes() {
    let sandbox = pond(5000);
    sandbox.run("pack Pond --out out").exits(0);
    for layers in
        [open(&sandbox, &[]).unwrap(), Layers::from_bytes(sandbox.read("out/Pond.pack")).unwrap()]
    {
        let read = |first: i64| {
            for number in (first..5000).step_by(97) {
                let frog: Value = layers.record("frogs", &format!("f{number}")).unwrap();
                assert_eq!(frog.get("hp"), Some(&Value::Int(number)));
            }
            let mut streamed = Vec::new();
            layers.open_file("frogs.csv").unwrap().read_to_end(&mut streamed).unwrap();
            assert_eq!(streamed, sandbox.read("Pond/frogs.csv"));
        };
        std::thread::scope(|scope| (1..5).for_each(|first| _ = scope.spawn(move || read(first))));
    }
}

#[test]
fn a_damaged_pack_gives_an_error_or_the_right_value() {
    let sandbox = pond(300);
    sandbox.run("pack Pond --out out").exits(0);
    let (whole, sound) = (sandbox.read("out/Pond.pack"), open(&sandbox, &[]).unwrap());
    let (records, mut errors) = (sound.records::<Value>("frogs").unwrap(), 0);
    for at in (0..whole.len()).step_by(13) {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x41;
        let Ok(layers) = Layers::from_bytes(bytes) else { continue };
        assert!(
            layers
                .records::<Value>("frogs")
                .inspect_err(|_| errors += 1)
                .ok()
                .is_none_or(|it| it == records)
        );
        for path in sound.paths() {
            let right = sound.file(path).unwrap();
            assert!(layers.file(path).ok().is_none_or(|it| it == right));
            // Even a reader that stops at the last byte learns of the damage.
            let mut streamed = vec![0; right.len()];
            assert!(
                layers.open_file(path).unwrap().read_exact(&mut streamed).is_err()
                    || streamed == right
            );
        }
    }
    assert!(errors > 0);
}

#[test]
fn a_mod_that_does_not_belong_is_refused_in_a_players_words() {
    let sandbox = with_mods();
    let refusal = |mods: &[&str]| open(&sandbox, mods).map(drop).map_err(|error| error.to_string());
    assert_eq!(
        refusal(&["B"]).unwrap_err(),
        "the mod “B” needs the mod “A”, which must be loaded before it"
    );
    assert_eq!(refusal(&["A", "A"]).unwrap_err(), "the mod “A” is loaded already");
    sandbox.run("inspect out/Pond.pack out/B.pack").exits(1).says("needs the mod “A”");

    let game = sandbox.text("Pond/game.toml");
    for (old, new, words) in [
        ("skin =", "age = { type = 'int' }\nskin =", None),
        ("'int'", "'number', max = 900", None),
        ("skin =", "age = { type = 'int', default = 1 }\nskin =", None),
        ("'int'", "'text'", Some("another version of “Pond”")),
        ("'Pond'", "'Lake'", Some("is for “Pond”, and not for “Lake”")),
    ] {
        sandbox.write("Pond/game.toml", game.replace(old, new)).run("pack Pond --out out").exits(0);
        let refusal = refusal(&["A"]).err();
        assert!(
            refusal
                .as_ref()
                .zip(words)
                .map_or(refusal.is_none() == words.is_none(), |(it, words)| it.contains(words)),
            "{new}: {refusal:?}"
        );
    }
}

/// A pack that modpacker would not write: it has the frog `toad`, and no shape. Both texts are JSON.
fn without_shape(name: &str, needs: &str, toad: &str) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), 3).unwrap();
    let [needs, toad] = [needs, toad].map(|json| {
        let bytes = encode(&serde_json::from_str(json).unwrap());
        let blob = Blob { size: bytes.len() as u64, hash: Hash::of(&bytes), deflated: None };
        writer.add(blob, |out| out.write_all(&bytes)).unwrap();
        blob.hash
    });

    let entries = Entries {
        format: 3,
        name,
        version: None,
        game: "Pond",
        schema: 1,
        files: Vec::new(),
        records: [("frogs", vec![("toad", toad)])].into_iter().collect(),
        large_tables: Default::default(),
        game_file: None,
        parts: [(part::NEEDS, needs)].into_iter().collect(),
    };
    writer.finish(&entries, needs, Extras::default()).unwrap()
}

#[test]
fn a_mod_can_delete_a_record_of_a_game_without_a_shape() {
    let mut layers = Layers::from_bytes(without_shape("Pond", "{}", r#"{"hp": 1}"#)).unwrap();
    assert!(layers.record::<Value>("frogs", "toad").is_ok());

    let drought = without_shape("Drought", r#"{"changes": true}"#, r#"{"_delete": true}"#);
    layers.add_mod_from_bytes(drought).unwrap();
    assert!(matches!(layers.record::<Value>("frogs", "toad"), Err(Error::NotFound(_))));
}
