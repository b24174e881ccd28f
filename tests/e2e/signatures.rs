//! Signed releases. One test needs `minisign` itself, and is left to `--ignored`.

use std::process::Command;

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
