//! Signed releases. One test needs `minisign` itself, and is left to `--ignored`.

use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use modpacker_format::{Layers, PublicKey};

use crate::sandbox::{Run, Sandbox};

fn with_password(sandbox: &Sandbox, args: &str, password: &str) -> Run {
    Run::of(sandbox.command(args).env("MODPACKER_KEY_PASSWORD", password))
}

/// Version 1 is installed in `mods`, and version 2 is signed with `me.key`, with a patch.
fn signed() -> Sandbox {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.run("keygen me --no-password").exits(0);
    sandbox.run("pack Bog --set-version 1 --release --install mods").exits(0);
    sandbox.edit("Bog/monsters.txt", "40", "41");
    sandbox.run("pack Bog --set-version 2 --release --since last --patch --sign me.key").exits(0);
    sandbox
}

#[test]
fn the_library_writes_a_signed_patch_as_the_command_does() {
    let sandbox = signed();
    let build = modpacker::Build::new(sandbox.path("Bog")).out(sandbox.path("out"));
    let build = build.set_version("2").patch(true);
    assert!(build.pack().unwrap_err().to_string().contains("needs `since`"));

    let build = build.since(sandbox.path("dist/releases/Bog-1.pack"));
    assert!(build.sign(sandbox.path("me.key"), None).unwrap().pack().unwrap()[0].passed);
    assert_eq!(sandbox.read("out/Bog-2.patch"), sandbox.read("dist/Bog-2.patch"));
    sandbox.run("apply out/Bog-2.patch mods/Bog --key me.pub").exits(0);
}

#[test]
fn a_signed_release_verifies_with_its_key_and_with_nothing_else() {
    let sandbox = signed();
    sandbox.run("keygen me --no-password").exits(2).says("never replaced");
    sandbox.run("keygen other --no-password").exits(0);
    for file in ["Bog-2.pack", "Bog-2.zip", "releases/Bog-2.pack"] {
        sandbox.run(&format!("verify dist/{file} --key me.pub")).exits(0).says("signed");
        sandbox.run(&format!("verify dist/{file} --key other.pub")).exits(1).says("another key");
    }
    sandbox.run("verify dist/Bog-1.pack --key me.pub").exits(1).says("is missing");
    sandbox.run("apply dist/Bog-2.patch mods/Bog --key other.pub").exits(1);
    let line = sandbox.text("me.pub").lines().last().unwrap().to_owned();
    sandbox.run(&format!("apply dist/Bog-2.patch mods/Bog --key {line}")).exits(0);

    let key = PublicKey::parse(&line).unwrap();
    let open = || {
        Layers::open_signed(sandbox.path("dist/Bog-2.pack"), &key)
            .map_err(|error| error.to_string())
    };
    assert!(open().is_ok());
    sandbox.write("dist/Bog-2.pack", sandbox.read("dist/Bog-1.pack"));
    assert!(open().unwrap_err().contains("not the release that was signed"));
    sandbox.run("verify dist/Bog-2.pack --key me.pub").exits(1);
    sandbox.edit("dist/Bog-2.manifest.json", "\"schema\": 1", "\"schema\": 7");
    sandbox.run("verify dist/Bog-2.zip --key me.pub").exits(1).says("changed after it was signed");
}

#[test]
fn a_signature_goes_when_its_manifest_changes() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.run("keygen me --no-password").exits(0);
    sandbox.run("pack Bog --sign me.pub").exits(2).says("it is the public key");
    sandbox.run("pack Bog --sign me.key").exits(0);
    sandbox.run("pack Bog").exits(0);
    sandbox.run("verify dist/Bog.pack --key me.pub").exits(0);
    sandbox.edit("Bog/monsters.txt", "40", "41").run("pack Bog").exits(0);
    assert!(!sandbox.exists("dist/Bog.manifest.json.minisig"));
}

#[test]
fn a_secret_key_in_a_mod_is_an_error_and_a_public_one_is_not() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.run("keygen Bog/me --no-password").exits(0);
    sandbox
        .rename("Bog/me.key", "Bog/notes.txt")
        .run("pack Bog")
        .exits(1)
        .says("error[secret-key]");
    assert!(!sandbox.exists("dist"));
    sandbox.remove("Bog/notes.txt").run("pack Bog").exits(0);
}

#[test]
#[ignore = "it needs minisign"]
fn keys_and_signatures_pass_between_minisign_and_us() {
    let sandbox = signed();
    let minisign = |args: &str, typed: &str| {
        sandbox.write("typed", typed);
        let mut command = Command::new("minisign");
        let input = std::fs::File::open(sandbox.path("typed")).unwrap();
        Run::of(command.args(args.split(' ')).current_dir(sandbox.path("")).stdin(input)).exits(0);
    };
    with_password(&sandbox, "keygen locked", "frog").exits(0);
    minisign("-G -W -p theirs.pub -s theirs.key", "");
    minisign("-G -p theirs-locked.pub -s theirs-locked.key", "frog\nfrog\n");
    let cost = |name: &str| {
        BASE64.decode(sandbox.text(name).lines().last().unwrap()).unwrap()[38..54].to_vec()
    };
    assert_eq!(cost("locked.key"), cost("theirs-locked.key"));
    with_password(&sandbox, "pack Bog --sign locked.key", "toad").exits(2).says("password");
    sandbox.run("pack Bog --sign locked.key").exits(2).says("MODPACKER_KEY_PASSWORD");
    minisign("-V -p me.pub -m dist/Bog-2.patch", "");
    for name in ["me", "locked", "theirs", "theirs-locked"] {
        with_password(&sandbox, &format!("pack Bog --sign {name}.key"), "frog").exits(0);
        minisign(&format!("-V -p {name}.pub -m dist/Bog.manifest.json"), "");
        sandbox.remove("dist/Bog.manifest.json.minisig");
        minisign(&format!("-S -s {name}.key -m dist/Bog.manifest.json"), "frog\n");
        sandbox.run(&format!("verify dist/Bog.zip --key {name}.pub")).exits(0);
    }
}

#[test]
fn no_signature_stays_beside_a_file_that_it_does_not_fit() {
    let sandbox = signed();
    let patch = "patch dist/Bog-1.pack dist/Bog-2.pack --out p";
    sandbox.run(&format!("{patch} --sign me.key")).exits(0);
    sandbox.run(patch).exits(0);
    sandbox.run("apply p mods/Bog --key me.pub").exits(0);
    sandbox.run(&format!("{patch} --pack")).exits(0);
    assert!(!sandbox.exists("p.minisig"));

    // One that somebody made with minisign goes too, and a copy is kept.
    sandbox.run("pack Bog --set-version 3 --since last --patch").exits(0);
    sandbox.write("dist/Bog-3.patch.minisig", sandbox.read("dist/Bog-2.patch.minisig"));
    sandbox.edit("Bog/monsters.txt", "41", "42");
    sandbox.run("pack Bog --set-version 3 --since last --patch").exits(0).says("a copy is kept");
    assert!(!sandbox.exists("dist/Bog-3.patch.minisig"));
}

#[test]
fn a_damaged_key_signs_nothing() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.run("keygen me --no-password").exits(0);
    let key = BASE64.decode(sandbox.text("me.key").lines().last().unwrap()).unwrap();
    let without_checksum = [&key[..126], &[0; 32]].concat();
    let sign = |key: &[u8]| sandbox.write("k", BASE64.encode(key)).run("pack Bog --sign k");

    for (whole, at) in [(&key, 56), (&key, 70), (&without_checksum, 70), (&without_checksum, 100)] {
        let mut damaged = whole.clone();
        damaged[at] ^= 1;
        sign(&damaged).exits(2).says("it is damaged");
        sign(whole).exits(0);
    }
}

#[test]
fn keygen_takes_no_empty_password_and_leaves_no_half_of_a_pair() {
    let sandbox = Sandbox::new();
    with_password(&sandbox, "keygen me", "").exits(2).says("--no-password");
    sandbox.write("me.pub/file", "").run("keygen me --no-password").exits(2);
    assert!(!sandbox.exists("me.key"));
}

#[test]
fn a_comment_in_another_encoding_is_not_taken_for_tampering() {
    let sandbox = signed();
    let signature = sandbox.text("dist/Bog-2.patch.minisig");
    let (head, tail) = signature.split_once("file:").unwrap();
    sandbox.write("dist/Bog-2.patch.minisig", [head.as_bytes(), b"\xf6", tail.as_bytes()].concat());
    sandbox.run("apply dist/Bog-2.patch mods/Bog --key me.pub").exits(1).says("not UTF-8");
}
