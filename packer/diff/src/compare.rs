//! Compares two releases, step by step.

use std::sync::Arc;

use modpacker_core::Game;

use crate::release::Missing;
use crate::{
    Bump, Change, ChangedTable, Diff, LanguageChange, Release, Side, breaking, files, for_mods,
    languages, large_tables, layered, loading, records, scripts, version,
};

/// The error says why the two cannot be compared.
pub fn diff(old: &Release, new: &Release) -> Result<Diff, String> {
    if let Some(why) = why_only_files(old, new) {
        let mut diff = compare(&old.only_files(), &new.only_files())?;
        let note = format!(
            "{why}, so only files are compared: to compare records, give the release's pack"
        );
        diff.notes.insert(0, note);
        let game = new.manifest.game.clone();
        return Ok(Diff { game, records_compared: false, has_only_new_version: false, ..diff });
    }

    let alike = [old.read_like(new), new.read_like(old)];
    let (old, new) = (alike[0].as_ref().unwrap_or(old), alike[1].as_ref().unwrap_or(new));
    let mut diff = match layered::sides(old, new)? {
        Some([without, with]) => Diff { is_on_its_game: true, ..compare(&without, &with)? },
        None => compare(old, new)?,
    };
    for (side, which) in [(old, "older"), (new, "newer")] {
        if side.missing == Some(Missing::SomeValues) {
            let note =
                format!("the {which} release has errors, so some of its values may be missing");
            diff.notes.push(note);
        }
    }
    Ok(diff)
}

/// A change note from the files alone could tell players that nothing has changed.
pub fn why_no_note(old: &Release, new: &Release) -> Option<String> {
    let why = why_only_files(old, new)?;
    Some(format!("{why}, and a change note needs the records: give the release's pack"))
}

/// Why no records of the two can be compared, if that is so.
pub fn why_only_files(old: &Release, new: &Release) -> Option<&'static str> {
    if [old.missing, new.missing].contains(&Some(Missing::Records)) {
        return Some("the zip lacks what the records are made from");
    }

    let has_manifest = old.records.is_none() || new.records.is_none();
    let is_same_game = old.manifest.game == new.manifest.game;
    let may_differ = is_same_game && old.manifest.records != new.manifest.records;
    if has_manifest && (old.lacks_config || new.lacks_config) && may_differ {
        return Some("neither a zip nor a manifest has the settings that records are read with");
    }
    None
}

/// The game by whose schema the two are compared.
fn common_game(old: &Release, new: &Release) -> Result<Arc<dyn Game>, String> {
    let (before, after) = (&old.manifest, &new.manifest);
    // A game file may change in any way, its title too, and the records still compare.
    let have_game_files = before.game_file.is_some() && after.game_file.is_some();
    let is_renamed = have_game_files && before.name == after.name;
    if before.game != after.game && !is_renamed {
        return Err(format!(
            "they are for different games, `{}` and `{}`",
            before.game, after.game
        ));
    }

    match new.game.clone().or(old.game.clone()) {
        Some(game) => Ok(game),
        None if have_game_files => Ok(modpacker_tables::files_only()),
        None => {
            Err(format!("this version does not know the game `{}`: update modpacker", after.game))
        }
    }
}

fn compare(old: &Release, new: &Release) -> Result<Diff, String> {
    let (before, after) = (&old.manifest, &new.manifest);
    let game = &*common_game(old, new)?;
    let have_game_files = before.game_file.is_some() && after.game_file.is_some();

    let mut read_again = [None, None];
    if before.schema != after.schema && !have_game_files {
        read_again = [old, new].map(|side| side.up_to_date(game));
    }
    let (old, new) = (read_again[0].as_ref().unwrap_or(old), read_again[1].as_ref().unwrap_or(new));
    let (old, new, tables) = large_tables::read_changed(old, new);
    let (old, new) = (&*old, &*new);

    let files = files::compare(old, new, game);
    let mut notes = Vec::from_iter(tables.iter().map(ChangedTable::note));
    let has_new_game_file = before.game_file != after.game_file;
    if has_new_game_file {
        notes.push("the game file changed".into());
    }

    let comparable = old.manifest.schema == new.manifest.schema || have_game_files;
    let mut records = Vec::new();
    if comparable {
        records = records::compare(old, new, &files, game);
    } else {
        notes.push(format!(
            "the two were read with different schemas ({} and {}), so only files are compared: to compare \
             records, give the packs",
            before.schema, after.schema
        ));
    }

    let shared = scripts::take_shared(&mut records, [old, new], &files);
    let mut breaking = breaking::find(&records, old, new);
    breaking.extend(for_mods::find(&records, &files, &breaking, [old, new], &mut notes));
    let languages = languages::compare(before, after);
    let loading = loading::notes(old, new);

    let has_additions = records.iter().any(|record| record.change == Change::Added)
        || languages.iter().any(|language| language.change == Change::Added);
    let has_same_content = records.is_empty() && files.is_empty() && languages.is_empty();
    let bump = if !breaking.is_empty() {
        Bump::Major
    } else if has_additions {
        Bump::Minor
    } else if has_same_content && !has_new_game_file && tables.is_empty() && loading.is_empty() {
        Bump::None
    } else {
        Bump::Patch
    };

    let settings = &game.schema().settings;
    notes.extend(languages.iter().map(LanguageChange::note));
    notes.extend(loading);
    notes.extend(version::notes(before, after, bump, settings));
    Ok(Diff {
        name: after.name.clone(),
        game: after.game.clone(),
        has_only_new_version: version::is_all_that_changed(&records, &files, game.schema()),
        is_on_its_game: false,
        old: Side::of(before),
        new: Side::of(after),
        download: files.download(),
        download_zipped: None,
        files,
        records_compared: comparable && tables.is_empty(),
        tables,
        records,
        languages,
        shared,
        breaking,
        bump,
        suggested_version: before
            .version
            .as_deref()
            .and_then(|old| version::bumped(old, bump, settings.decimal_version)),
        notes,
    })
}
