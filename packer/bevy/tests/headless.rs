//! The real asset server, without a window.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetLoader, AssetMode, AssetPlugin, AssetServer, Assets, Handle, LoadContext,
    LoadedFolder,
};
use bevy_image::{CompressedImageFormats, Image, ImageLoader, TextureAtlasLayout};
use bevy_reflect::TypePath;
use modpacker_bevy::{Loaded, PackPlugin, Packs, Sprites, SpritesPlugin, TablesPlugin};
use modpacker_format::{Error, Layers, Value};

const GAME: &str = "[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'\nfields = { id = { type = 'text' }, hp = { type = 'int' } }";

/// Packs a folder whose frog has `hp`, and whose picture is one of the example's.
fn pack(folder: &Path, game: &Path, hp: i64, picture: &str) -> PathBuf {
    let art = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/PuddlePost/assets/art");
    fs::create_dir_all(folder.join("art")).unwrap();
    fs::copy(art.join(picture), folder.join("art/frog.png")).unwrap();
    fs::write(folder.join("frogs.csv"), format!("id,hp\nbull,{hp}\n")).unwrap();
    let build = modpacker_build::Build::new(folder)
        .game(game.to_str().unwrap())
        .out(folder.with_file_name("out"));
    build.pack().unwrap().remove(0).outputs.unwrap().pack
}

fn hp(layers: &Layers) -> Result<Option<i64>, Error> {
    Ok(layers.record::<Value>("frogs", "bull")?.get("hp").and_then(Value::as_int))
}

fn update_until(app: &mut App, is_done: impl Fn(&App) -> bool) {
    for _ in 0..6000 {
        app.update();
        if is_done(app) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never came about");
}

#[test]
fn a_mods_picture_and_record_load_and_are_reloaded() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name);
    fs::write(path("game.toml"), GAME).unwrap();
    let base = pack(&path("Pond"), &path("game.toml"), 1, "pike.png");
    let mut packs = PackPlugin::open(&base).unwrap().reloading();
    packs.add_mod(pack(&path("Storm"), &base, 2, "fog.png")).unwrap();
    let tables = TablesPlugin::new(&packs, hp).unwrap();

    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), packs, AssetPlugin::default(), tables));
    app.init_asset::<Image>().register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    let server = app.world().resource::<AssetServer>().clone();
    let (frog, absent): (Handle<Image>, Handle<Image>) =
        (server.load("pack://art/frog.png"), server.load("pack://art/toad.png"));
    let folder = server.load_folder("pack://art");
    let pixel = |app: &App| {
        let picture = app.world().resource::<Assets<Image>>().get(&frog)?;
        Some(picture.data.as_ref()?[4 * (2 * 16 + 6)..][..4].to_vec())
    };
    let loaded_hp = |app: &App| **app.world().resource::<Loaded<Option<i64>>>();
    update_until(&mut app, |app| {
        pixel(app).is_some() && server.load_state(&absent).is_failed() && server.is_loaded(&folder)
    });
    assert_eq!((pixel(&app).unwrap(), loaded_hp(&app)), (vec![170, 175, 185, 255], Some(2)));

    pack(&path("Storm"), &base, 3, "umbrella.png");
    update_until(&mut app, |app| {
        pixel(app).unwrap() == [245, 245, 235, 255] && loaded_hp(app) == Some(3)
    });
}

#[test]
fn a_pack_can_take_the_place_of_the_assets_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let game = scratch.path().join("game.toml");
    fs::write(&game, GAME).unwrap();
    let base = pack(&scratch.path().join("Pond"), &game, 1, "pike.png");
    let packs = PackPlugin::open(base).unwrap().replacing_assets_folder();

    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), packs, AssetPlugin::default()));
    app.init_asset::<Image>().register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    let server = app.world().resource::<AssetServer>().clone();
    let frog: Handle<Image> = server.load("art/frog.png");
    update_until(&mut app, |_| server.is_loaded(&frog));
    assert_eq!(app.world().resource::<Assets<Image>>().get(&frog).unwrap().width(), 16);
}

#[test]
fn an_animation_steps_through_the_frames_of_its_layout_and_is_reloaded() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("Pond");
    let game = scratch.path().join("game.toml");
    let pack = |tag: &str| {
        let sheet =
            format!("[atlases.all.sheets.'art/frog.png']\ngrid = [16, 16]\ntags.hop = {tag}");
        fs::write(&game, format!("{GAME}\n{sheet}")).unwrap();
        pack(&folder, &game, 1, "frog.png")
    };
    let packs = PackPlugin::open(pack("[0, 2]")).unwrap().reloading();
    let sprites = SpritesPlugin::new(&packs);

    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), packs, AssetPlugin::default()));
    app.init_asset::<Image>().register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    app.add_plugins(sprites);

    // The height of what is drawn, and how far its top is above the anchor.
    let shown = |app: &App, milliseconds| {
        let (world, elapsed) = (app.world(), Duration::from_millis(milliseconds));
        let frame = world.resource::<Sprites>().frame_at("art/frog.png#hop", elapsed)?;
        let layout = world.resource::<Assets<TextureAtlasLayout>>().get(&frame.atlas.layout)?;
        let page = world.resource::<Assets<Image>>().get(&frame.image)?;
        assert_eq!(layout.size, page.size());

        let height = layout.textures[frame.atlas.index].height();
        Some((height, ((0.5 - frame.anchor.y) * height as f32).round() as u32))
    };
    update_until(&mut app, |app| shown(app, 0).is_some());
    let steps = [0, 99, 100, 200, 300].map(|milliseconds| shown(&app, milliseconds).unwrap());
    assert_eq!(steps, [(7, 0), (7, 0), (9, 3), (9, 7), (7, 0)]);

    pack("[2, 0]");
    update_until(&mut app, |app| shown(app, 0) == Some((9, 7)));
}

#[derive(Asset, TypePath)]
struct Note(String);

/// A note is its text, or for `see PATH` that file's. The label `loud` has it in capitals.
#[derive(TypePath)]
struct NoteLoader;

impl AssetLoader for NoteLoader {
    type Asset = Note;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<Note> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut text = String::from_utf8(bytes).unwrap();
        if let Some(path) = text.strip_prefix("see ") {
            text = String::from_utf8(context.read_asset_bytes(path.to_owned()).await.unwrap())
                .unwrap();
        }
        context.add_labeled_asset("loud", Note(text.to_uppercase()));
        Ok(Note(text))
    }

    fn extensions(&self) -> &[&str] {
        &["note"]
    }
}

fn pack_notes(scratch: &Path, notes: &[(&str, &str)]) -> PathBuf {
    let folder = scratch.join("Pond");
    fs::create_dir_all(folder.join("notes")).unwrap();
    for (path, text) in notes {
        fs::write(folder.join(path), text).unwrap();
    }
    let build = modpacker_build::Build::new(folder).game("files").out(scratch.join("out"));
    build.pack().unwrap().remove(0).outputs.unwrap().pack
}

fn app_for_notes(packs: PackPlugin, assets: AssetPlugin) -> (App, AssetServer) {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), packs, assets));
    app.init_asset::<Note>().register_asset_loader(NoteLoader);
    let server = app.world().resource::<AssetServer>().clone();
    (app, server)
}

fn says(app: &App, note: &Handle<Note>, text: &str) -> bool {
    app.world().resource::<Assets<Note>>().get(note).is_some_and(|note| note.0 == text)
}

#[test]
fn paths_are_found_as_in_a_folder_in_either_mode() {
    let scratch = tempfile::tempdir().unwrap();
    let pack = pack_notes(scratch.path(), &[("notes/a.note", "frog")]);
    for mode in [AssetMode::Unprocessed, AssetMode::Processed] {
        let assets = AssetPlugin { mode, ..AssetPlugin::default() };
        let (mut app, server) = app_for_notes(PackPlugin::open(&pack).unwrap(), assets);
        let notes =
            ["pack://maps/../notes/a.note", "pack://./notes/a.note"].map(|it| server.load(it));
        let typo = server.load_folder("pack://noets");

        update_until(&mut app, |app| {
            notes.iter().all(|note| says(app, note, "frog")) && server.load_state(&typo).is_failed()
        });
    }
}

#[test]
fn labels_folders_and_what_was_made_from_a_file_are_reloaded() {
    let scratch = tempfile::tempdir().unwrap();
    let first = [
        ("a.note", "frog"),
        ("b.note", "see pack://b.txt"),
        ("b.txt", "newt"),
        ("notes/1.note", ""),
    ];
    let packs = PackPlugin::open(pack_notes(scratch.path(), &first)).unwrap().reloading();
    let assets = AssetPlugin { watch_for_changes_override: Some(true), ..AssetPlugin::default() };
    let (mut app, server) = app_for_notes(packs, assets);

    let (label, made) = (server.load("pack://a.note#loud"), server.load("pack://b.note"));
    let folder = server.load_folder("pack://notes");
    let count = |app: &App| {
        Some(app.world().resource::<Assets<LoadedFolder>>().get(&folder)?.handles.len())
    };
    update_until(&mut app, |app| {
        says(app, &label, "FROG") && says(app, &made, "newt") && count(app) == Some(1)
    });

    pack_notes(scratch.path(), &[("a.note", "toad"), ("b.txt", "olm"), ("notes/2.note", "")]);
    update_until(&mut app, |app| {
        says(app, &label, "TOAD") && says(app, &made, "olm") && count(app) == Some(2)
    });
}

#[test]
fn the_tables_follow_the_language_also_after_a_reload() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("Pond");
    let pack = |german: &str| {
        let game =
            GAME.replace("hp = { type = 'int' }", "name = { type = 'text', translate = true }");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("game.toml"), game).unwrap();
        fs::write(folder.join("frogs.csv"), format!("id,name,name.de\nbull,Bull,{german}"))
            .unwrap();
        let build = modpacker_build::Build::new(&folder).out(scratch.path().join("out"));
        build.pack().unwrap().remove(0).outputs.unwrap().pack
    };
    let name = |layers: &Layers| Ok(layers.record::<Value>("frogs", "bull")?.get("name").cloned());
    let is_named = |app: &App, name: &str| {
        **app.world().resource::<Loaded<Option<Value>>>() == Some(name.into())
    };

    let mut packs = PackPlugin::open(pack("Ochse")).unwrap().reloading();
    packs.set_language("de-AT").unwrap();
    let tables = TablesPlugin::new(&packs, name).unwrap();
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), packs, AssetPlugin::default(), tables));
    assert!(is_named(&app, "Ochse"));

    pack("Ochsenfrosch");
    update_until(&mut app, |app| is_named(app, "Ochsenfrosch"));
    app.world_mut().resource_mut::<Packs>().set_language("").unwrap();
    update_until(&mut app, |app| is_named(app, "Bull"));
}
