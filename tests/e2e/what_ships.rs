//! What must never go into a release by accident.

use crate::sandbox::Sandbox;

#[test]
fn the_games_own_folder_is_refused_and_its_mods_are_named() {
    let layouts: [&[&str]; 3] = [
        &["Heartwood.exe", "saves/slot1.sav"],
        &["heartwood", "saves/slot1.sav"],
        &["Heartwood.exe", "modpacker.toml"],
    ];
    for files in layouts {
        let sandbox = Sandbox::with_mod("Game/mods/Bog");
        sandbox.add_mod("Game/mods/Fen");
        for path in files {
            sandbox.write(&format!("Game/{path}"), "");
        }

        let before = sandbox.tree("");
        for command in ["pack Game", "pack Game --game heartwood"] {
            let run = sandbox.run(&format!("{command} --format json")).exits(1);
            assert_eq!(run.says("`mods/Bog`, `mods/Fen`").findings(), [".:1 error[game-folder]"]);
        }
        assert!(sandbox.tree("") == before);
        sandbox.run("pack Game/mods/Bog").exits(0);
    }

    let sandbox = Sandbox::with_mod("Heartwood_Data/StreamingAssets");
    sandbox.write("Heartwood.exe", "").run("pack").exits(1).says("error[game-folder]");
}

#[test]
fn a_mod_may_have_a_program_or_a_folder_called_mods_and_a_maker_may_ship_both() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.write("Bog/setup.exe", "MZ").run("pack Bog").exits(0);
    sandbox.remove("Bog/setup.exe").write("Bog/mods/old/README.md", "Hi").run("pack Bog").exits(0);
    sandbox.write("Bog/game.exe", "MZ").run("pack Bog --game files").exits(0);
}

fn verdict(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/file", bytes).run("check Mod --game files --format json").findings()
}

#[test]
fn a_private_key_of_any_usual_form_is_an_error() {
    let body = "aB3+".repeat(16);
    let pem =
        |kind: &str| format!("-----BEGIN {kind}-----\n{body}\n{body}\n-----END {kind}-----\n");
    let der = |content: &[u8]| [&[0x30, content.len() as u8], content].concat();
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let bag = |kind: u8| {
        [b"\x02\x01\x03\x30\0\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01", &[kind][..]].concat()
    };
    let store = |tag: u8| [b"\xfe\xed\xfe\xed\0\0\0\x02\0\0\0\x01\0\0\0", &[tag][..]].concat();
    let web_key =
        |member: &str| format!(r#"{{"kty": "OKP", "{member}": "{}"}}"#, "aB3-".repeat(11));

    let keys: [Vec<u8>; 14] = [
        pem("PRIVATE KEY").into(),
        pem("OPENSSH PRIVATE KEY").into(),
        pem("PGP PRIVATE KEY BLOCK").replacen('\n', "\nComment: mine\n\n", 1).into(),
        format!("{{\"private_key\": {:?}}}", pem("RSA PRIVATE KEY")).into(),
        utf16(format!("\u{feff}{}", pem("EC PRIVATE KEY"))),
        format!("PuTTY-User-Key-File-3: ssh-ed25519\r\nPrivate-Lines: 1\r\n{body}").into(),
        format!("AGE-SECRET-KEY-1{}", "Q7".repeat(29)).into(),
        format!("<RSAKeyValue><InverseQ>a</InverseQ><D>{body}</D></RSAKeyValue>").into(),
        web_key("d").into(),
        der(b"\x02\x01\0\x30\x05\x06\x03\x2b\x65\x70\x04\0"),
        der(b"\x02\x01\x01\x04\x02\0\0"),
        der(&bag(2)),
        store(1),
        b"\x07\x02\0\0\0\x24\0\0RSA2\0\x04\0\0".into(),
    ];
    for (number, key) in keys.iter().enumerate() {
        assert_eq!(verdict(key), ["file:1 error[secret-key]"], "key {number}");
    }

    let others: [Vec<u8>; 7] = [
        pem("PUBLIC KEY").into(),
        pem("CERTIFICATE").into(),
        format!("Never share your PRIVATE KEY. The download's hash is\n{body}").into(),
        pem("PRIVATE KEY").replace(&body, &"x".repeat(64)).into(),
        web_key("x").into(),
        der(&bag(3)),
        store(2),
    ];
    for (number, other) in others.iter().enumerate() {
        assert_eq!(verdict(other), [""; 0], "other {number}");
    }
}

#[test]
fn an_env_file_is_left_out() {
    let sandbox = Sandbox::with_mod("Bog");
    sandbox.write("Bog/Steam.ENV", "PASSWORD=frog").write("Bog/env/swamp.dat", "mud");
    sandbox.run("pack Bog").exits(0);
    let manifest = sandbox.text("dist/Bog.manifest.json");
    assert!(!manifest.contains("Steam.ENV") && manifest.contains("env/swamp.dat"));
}
