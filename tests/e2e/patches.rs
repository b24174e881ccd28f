//! `patch` and `apply`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use modpacker_format::{Hash, Patch};
use proptest::prelude::*;

use crate::sandbox::{Sandbox, seeded};

type Files = BTreeMap<String, Vec<u8>>;

fn noise(seed: u8, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(&[seed]).finalize_xof().fill(&mut bytes);
    bytes
}

/// The two packed as `1/Mod.pack` and `2/Mod.pack`, the patch `p`, and the first installed in `Mod`.
fn between(old: &Files, new: &Files) -> Sandbox {
    let sandbox = Sandbox::new();
    for (out, files) in [("2", new), ("1", old)] {
        sandbox.write("Mod/.keep", "").remove("Mod").write("Mod/same.txt", "as ever");
        files.iter().for_each(|(path, bytes)| _ = sandbox.write(&format!("Mod/{path}"), bytes));
        sandbox.run(&format!("pack Mod --game files --out {out}")).exits(0);
    }
    sandbox.run("patch 1/Mod.pack 2/Mod.pack --out p").exits(0);
    sandbox
}

/// A file changes, one is renamed, one goes, one comes, and a file and a folder swap kinds.
fn releases() -> (Files, Files) {
    let files = |all: &[(&str, Vec<u8>)]| {
        all.iter().map(|(path, bytes)| (path.to_string(), bytes.clone())).collect()
    };
    let (long, small) = (noise(1, 50_000), |seed| noise(seed, 40));
    let old = [
        ("a.bin", long.clone()),
        ("art/b.bin", noise(2, 50_000)),
        ("gone", small(3)),
        ("x", small(4)),
        ("y/z", small(5)),
    ];
    let new = [
        ("a.bin", [&long[..], b"!"].concat()),
        ("pics/b.bin", noise(2, 50_000)),
        ("new", small(6)),
        ("x/w", small(7)),
        ("y", small(8)),
    ];
    (files(&old), files(&new))
}

fn installed(mut files: Files) -> Files {
    files.insert("same.txt".into(), "as ever".into());
    files
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn a_patch_between_random_releases_gives_the_new_one_exactly(
        sides in prop::array::uniform2(prop::collection::btree_map(0..5usize, (0..3usize, 0..3u8, 0..3usize), 0..5)),
    ) {
        // Each place holds one of its paths, so that no release has two that collide.
        const PLACES: [[&str; 3]; 5] = [["a", "A", "a/b"], ["c/d", "C/d", "c"], ["e"; 3], ["f/g/h", "f/g", "f"], ["é i", "j", "k/j"]];
        let content = |seed, size| [noise(seed, size * 700), b"text ".repeat(size * 300)].concat();
        let [old, new] = sides.map(|side| Files::from_iter(side.into_iter().map(|(at, (path, seed, size))| (PLACES[at][path].into(), content(seed, size)))));
        let sandbox = between(&old, &new);
        sandbox.run("apply p Mod").exits(0);
        prop_assert_eq!(sandbox.tree("Mod"), installed(new));
        sandbox.run("apply p Mod").exits(0).says("already");
        sandbox.run("patch 1/Mod.pack 2/Mod.pack --out p --pack").exits(0);
        sandbox.run("apply p 1/Mod.pack").exits(0);
        prop_assert_eq!(sandbox.read("1/Mod.pack"), sandbox.read("2/Mod.pack"));
    }
}

#[test]
fn a_patch_is_small_and_leaves_a_players_own_files_alone() {
    let (old, new) = releases();
    let sandbox = between(&old, &new);
    assert!(sandbox.read("p").len() < 1200);
    sandbox.write("Mod/art/mine.txt", "mine");
    let run = sandbox.run("apply p Mod").exits(0).says("`art/mine.txt`");
    assert!(!run.stdout.contains("Updated"));

    let mut expected = installed(new);
    expected.insert("art/mine.txt".into(), "mine".into());
    assert_eq!(sandbox.tree("Mod"), expected);
}

#[test]
fn any_untouched_file_that_differs_is_refused_unless_by_force() {
    let many = Files::from_iter((0..40).map(|n| (format!("f{n:02}"), vec![n])));
    let mut new = many.clone();
    new.insert("added".into(), "new".into());
    let start = between(&many, &new);

    for path in ["f01", "f22", "f38"] {
        let sandbox = start.copy();
        let before = sandbox.write(&format!("Mod/{path}"), "older").remove("Mod/f07").tree("Mod");
        let differs = format!("`{path}` differs");
        sandbox.run("apply p Mod").exits(1).says(&differs).says("`f07` is missing");
        assert_eq!(sandbox.tree("Mod"), before);

        let run =
            sandbox.run("apply p Mod --force").exits(0).says(&differs).says("`f07` is missing");
        assert!(!run.stdout.contains("Updated"));
        assert_eq!(sandbox.text("Mod/added") + &sandbox.text(&format!("Mod/{path}")), "newolder");
        sandbox.run("apply p Mod").exits(1).says(&differs);
    }
    start.run("apply p Mod").exits(0).says("Updated");
}

#[test]
fn of_two_runs_at_once_one_updates_and_the_other_finds_that_done() {
    let (old, new) = releases();
    let start = between(&old, &new);
    start.run("patch 1/Mod.pack 2/Mod.pack --out q --pack").exits(0);

    for _ in 0..10 {
        let sandbox = start.copy();
        for command in ["apply p Mod", "apply q 1/Mod.pack"] {
            let runs = sandbox.run_at_once([command; 2]).map(|run| run.exits(0).stdout);
            assert_eq!(runs.iter().filter(|said| said.contains("Updated")).count(), 1);
        }
        assert_eq!(sandbox.tree("Mod"), installed(new.clone()));
        assert!(sandbox.read("1/Mod.pack") == sandbox.read("2/Mod.pack"));
    }
}

#[test]
fn records_that_no_shipped_file_has_are_updated_by_the_packs_patch() {
    let sandbox = crate::own_games::pond(3);
    sandbox.edit("Pond/game.toml", "title", "ship_tables = false\ntitle");
    sandbox.run("pack Pond --set-version 1 --release").exits(0);
    sandbox.edit("Pond/frogs.csv", "Frog 1", "Toad 1");
    let in_update = |name: &str| {
        let zip = io::Cursor::new(sandbox.read("dist/Pond-2.update.zip"));
        let mut bytes = Vec::new();
        io::copy(&mut zip::ZipArchive::new(zip).unwrap().by_name(name).unwrap(), &mut bytes)
            .unwrap();
        bytes
    };

    sandbox.run("pack Pond --set-version 2 --since last --patch").exits(0);
    sandbox
        .run("patch dist/Pond-1.pack dist/Pond-2.pack --out p")
        .exits(0)
        .says("updates the pack");
    assert!(in_update("Pond-2.patch") == sandbox.read("dist/Pond-2.patch"));
    for patch in ["dist/Pond-2.patch", "p"] {
        sandbox.write("game.pack", sandbox.read("dist/Pond-1.pack"));
        sandbox.run(&format!("apply {patch} game.pack")).exits(0);
        assert!(sandbox.read("game.pack") == sandbox.read("dist/Pond-2.pack"));
    }

    let from_manifest = "pack Pond --set-version 2 --since dist/Pond-1.manifest.json";
    sandbox.run(&format!("{from_manifest} --patch")).exits(2).says("name a `.pack`");
    sandbox.run(from_manifest).exits(0);
    assert!(in_update("Pond-2.pack") == sandbox.read("dist/Pond-2.pack"));
}

#[test]
fn a_patch_from_another_release_is_kept_with_its_signature_while_it_fits() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.run("keygen me --no-password").exits(0);
    sandbox.run("pack Bog --set-version 1 --install one").exits(0);
    sandbox
        .edit("Bog/monsters.txt", "40", "41")
        .run("pack Bog --set-version 2 --install two")
        .exits(0);
    sandbox.edit("Bog/monsters.txt", "41", "42");

    sandbox.run("pack Bog --set-version 3 --since dist/Bog-1.pack --patch --sign me.key").exits(0);
    sandbox
        .run("pack Bog --set-version 3 --since dist/Bog-2.pack --patch")
        .says("Kept dist/Bog-1-to-3.patch");
    sandbox.run("apply dist/Bog-1-to-3.patch one/Bog --key me.pub").exits(0);
    sandbox.run("apply dist/Bog-3.patch two/Bog").exits(0);
    assert!(!sandbox.exists("dist/Bog-3.patch.minisig"));

    sandbox.edit("Bog/monsters.txt", "42", "43").run("pack Bog --set-version 3").exits(0);
    assert!(!sandbox.tree("dist").keys().any(|name| name.contains(".patch")));
}

#[test]
fn a_target_that_is_edited_or_another_release_is_refused_and_unchanged() {
    let (old, new) = releases();
    for path in ["a.bin", "gone", "new", "art/b.bin", "y/mine", "pics"] {
        let sandbox = between(&old, &new);
        let before = sandbox.write(&format!("Mod/{path}"), "mine").tree("Mod");
        sandbox.run("apply p Mod").exits(1).says(&format!("`{}`", path.trim_end_matches("/mine")));
        assert_eq!(sandbox.tree("Mod"), before);
    }
    let sandbox = between(&Files::new(), &new);
    sandbox.write("Other/file", "").run("apply p Other").exits(1).says("`same.txt` is missing");
    sandbox.run("apply p 1/Mod.pack").exits(1).says("for an installed folder");
    sandbox
        .run("patch 1/Mod.pack 2/Mod.pack --out Other/../Mod/same.txt")
        .exits(2)
        .says("is not a patch");
    sandbox.run("patch 1/Mod.pack 2/Mod.pack --out q --pack").exits(0);
    sandbox.run("pack Other --game files --out 3").exits(0);
    sandbox.run("apply q 3/Other.pack").exits(1).says("another release");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let (old, new) = releases();
    for link in ["pics", ".modpacker-apply"] {
        let sandbox = between(&old, &new);
        sandbox.write("outside/kept", "kept");
        std::os::unix::fs::symlink(sandbox.path("outside"), sandbox.path(&format!("Mod/{link}")))
            .unwrap();
        sandbox.run("apply p Mod").exits(1).says(link);
        assert_eq!(sandbox.tree("outside").len(), 1);
    }
}

#[test]
fn a_failure_or_a_kill_at_any_write_tears_nothing_and_the_next_run_completes() {
    let (old, new) = releases();
    let start = between(&old, &new);
    start.run("patch 1/Mod.pack 2/Mod.pack --out q --pack").exits(0);
    let (old, new) = (installed(old), installed(new));
    for (patch, target, least) in [("p", "Mod", 15), ("q", "1/Mod.pack", 2)] {
        for step in 0.. {
            let (failed, killed, count) = (Sandbox::new(), Sandbox::new(), Cell::new(0));
            start.tree("").into_iter().for_each(|(path, bytes)| _ = failed.write(&path, bytes));
            let hook = |_: &Path| {
                if count.replace(count.get() + 1) < step {
                    return Ok(());
                }
                // A process that is killed here clears nothing up.
                failed
                    .tree("")
                    .into_iter()
                    .for_each(|(path, bytes)| _ = killed.write(&path, bytes));
                Err(io::ErrorKind::StorageFull.into())
            };
            let apply = |sandbox: &Sandbox, hook: &dyn Fn(&Path) -> io::Result<()>| {
                Patch::open(sandbox.path(patch))
                    .unwrap()
                    .apply_with_hook(&sandbox.path(target), hook)
            };
            if apply(&failed, &hook).is_ok() {
                assert!(step >= least, "{step}");
                break;
            }
            for sandbox in [&failed, &killed] {
                let is_whole = |(path, bytes): (&String, _)| {
                    path.starts_with('.')
                        || [&old, &new].iter().any(|it| it.get(path) == Some(bytes))
                };
                assert!(sandbox.tree("Mod").iter().all(is_whole), "step {step}");
                apply(sandbox, &|_| Ok(())).unwrap();
                assert!(!sandbox.exists("Mod/.modpacker-apply"));
                match patch {
                    "p" => assert_eq!(sandbox.tree("Mod"), new, "step {step}"),
                    _ => assert_eq!(sandbox.read(target), sandbox.read("2/Mod.pack")),
                }
            }
        }
    }
}

#[test]
fn a_patch_that_is_damaged_or_claims_absurd_sizes_is_refused() {
    let (old, new) = releases();
    let whole = between(&old, &new).read("p");
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 1;
        assert!(
            Patch::new(io::Cursor::new(bytes)).is_err()
                && Patch::new(io::Cursor::new(&whole[..at])).is_err()
        );
    }
    let start = whole.len()
        - 40
        - usize::from(u16::from_le_bytes([whole[whole.len() - 40], whole[whole.len() - 39]]));
    let mut index = Vec::new();
    io::copy(&mut flate2::read::DeflateDecoder::new(&whole[start..]), &mut index).unwrap();
    // With its hash made right again. The first is the size of `a.bin`.
    let forgeries: [(&[u8], &[u8], _); 3] = [
        (b"\x83\x19\xc3\x51", b"\x83\x1b\x00\x10\0\0\0\0\0\0", "claims to make more than"),
        (b"\x64gone", b"\x64../o", "cannot be read"),
        (b"\x64gone", b"\x6bmodinfo.dat", "does not fit"),
    ];
    for (old, new, words) in forgeries {
        let at = index.windows(old.len()).position(|bytes| bytes == old).unwrap();
        let stored = modpacker_pipeline::deflate(
            &[&index[..at], new, &index[at + old.len()..]].concat(),
            1,
            9999,
        )
        .unwrap();
        let mut forged = [&whole[..start], &stored, &(stored.len() as u64).to_le_bytes()].concat();
        forged.extend(*Hash::of(&forged).as_bytes());
        assert!(
            Patch::new(io::Cursor::new(forged)).unwrap_err().to_string().contains(words),
            "{words}"
        );
    }
}

#[test]
fn a_large_file_is_patched_in_windows() {
    let stretch = noise(1, 1 << 20);
    let old: Vec<u8> = (0..18).flat_map(|_| stretch.iter().copied()).collect();
    let new = [b"in front", &old[..]].concat();
    let sandbox =
        between(&[("big.bin".into(), old)].into(), &[("big.bin".into(), new.clone())].into());
    assert!(sandbox.read("p").len() < 20_000);
    sandbox.run("apply p Mod").exits(0);
    assert!(sandbox.read("Mod/big.bin") == new);
}

#[test]
fn pack_writes_a_patch_and_removes_it_once_it_no_longer_fits() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.run("pack Bog --set-version 1 --release --install mods").exits(0);
    sandbox
        .edit("Bog/monsters.txt", "40", "41")
        .run("pack Bog --set-version 2 --since last --patch")
        .exits(0);
    sandbox.run("apply dist/Bog-2.patch mods/Bog").exits(0).says("Bog 2");
    sandbox.run("verify mods/Bog --manifest dist/Bog-2.manifest.json").exits(0);
    sandbox.run("pack Bog --set-version 2").exits(0);
    assert!(sandbox.exists("dist/Bog-2.patch"));
    sandbox.edit("Bog/monsters.txt", "41", "42").run("pack Bog --set-version 2").exits(0);
    assert!(!sandbox.exists("dist/Bog-2.patch"));
}

#[test]
fn a_file_and_a_folder_can_swap_names_that_differ_in_case() {
    for (old, new) in [("A", "a/b"), ("a/b", "A")] {
        let [old, new] = [old, new].map(|path| Files::from([(path.into(), path.into())]));
        let sandbox = between(&old, &new);
        sandbox.run("apply p Mod").exits(0);
        assert_eq!(sandbox.tree("Mod"), installed(new));
    }
}
