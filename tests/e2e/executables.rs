//! The executable bit: from content and config, into the zip, the folders and a patch.

use std::io::Cursor;

use crate::sandbox::Sandbox;

const EXECUTABLE: [(&str, &[u8]); 6] = [
    ("run.sh", b"#!/bin/sh\necho 1\n"),
    ("spaced", b"#! /usr/bin/env python3\n"),
    ("linux", b"\x7fELF\x02\x01\x01\0\0\0"),
    ("mac", b"\xcf\xfa\xed\xfe\x07\0\0\x01"),
    ("universal", b"\xca\xfe\xba\xbe\0\0\0\x02"),
    ("bin/listed.jar", b"PK"),
];
const PLAIN: [(&str, &[u8]); 3] = [
    ("Main.class", b"\xca\xfe\xba\xbe\0\0\0\x34"),
    ("frogs.ron", b"#![enable(implicit_some)]\n"),
    ("notes.txt", b"echo 1\n"),
];

fn tools() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Tools/modpacker.toml", "game = 'files'\nexecutable = ['bin/*']");
    for (path, bytes) in EXECUTABLE.iter().chain(&PLAIN) {
        sandbox.write(&format!("Tools/{path}"), bytes);
    }
    sandbox
}

fn mode_in_zip(sandbox: &Sandbox, path: &str) -> u32 {
    let mut zip = zip::ZipArchive::new(Cursor::new(sandbox.read("dist/Tools.zip"))).unwrap();
    zip.by_name(&format!("Tools/{path}")).unwrap().unix_mode().unwrap() & 0o777
}

#[test]
fn content_and_config_decide_the_modes_in_the_zip() {
    let sandbox = tools();
    sandbox.run("pack Tools --deny-warnings").exits(0);
    for (path, _) in EXECUTABLE {
        assert_eq!(mode_in_zip(&sandbox, path), 0o755, "{path}");
    }
    for (path, _) in PLAIN {
        assert_eq!(mode_in_zip(&sandbox, path), 0o644, "{path}");
    }

    sandbox.edit("Tools/modpacker.toml", "bin/*", "*.txt").run("pack Tools").exits(0);
    assert_eq!(mode_in_zip(&sandbox, "notes.txt"), 0o755);
    assert_eq!(mode_in_zip(&sandbox, "bin/listed.jar"), 0o644);
    sandbox
        .edit("Tools/modpacker.toml", "*.txt", "nothing")
        .run("check Tools")
        .says("unmatched-pattern");
}

#[cfg(unix)]
mod on_disk {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn set_bit(sandbox: &Sandbox, path: &str) {
        std::fs::set_permissions(sandbox.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn has_bit(sandbox: &Sandbox, path: &str) -> bool {
        sandbox.path(path).metadata().unwrap().permissions().mode() & 0o100 != 0
    }

    #[test]
    fn a_files_own_mode_changes_no_byte_and_is_noted_where_it_is_lost() {
        let sandbox = tools();
        sandbox.run("pack Tools --out a").exits(0);
        set_bit(&sandbox, "Tools/run.sh");
        set_bit(&sandbox, "Tools/notes.txt");
        let run = sandbox.run("pack Tools --out b --format json").exits(0);
        assert_eq!(run.findings(), ["notes.txt:1 note[lost-mode]"]);
        assert!(sandbox.release("a/Tools") == sandbox.release("b/Tools"));

        for (path, _) in EXECUTABLE.iter().chain(&PLAIN) {
            set_bit(&sandbox, &format!("Tools/{path}"));
        }
        assert_eq!(sandbox.run("check Tools --format json").findings(), [""; 0]);
    }

    #[test]
    fn the_bit_comes_through_a_patch_an_install_and_unpack() {
        let sandbox = tools();
        sandbox.write("Old/run.sh", "#!/bin/sh\n").write("Old/bin/listed.jar", "PK");
        sandbox.run("pack Old --game files").exits(0);
        sandbox.run("pack Tools --since dist/Old.pack --patch --install mods").exits(0);
        sandbox.run("apply dist/Tools.patch Old").exits(0);
        sandbox.run("unpack dist/Tools.pack --out unpacked").exits(0);

        for folder in ["Old", "mods/Tools", "unpacked"] {
            assert!(EXECUTABLE.iter().all(|it| has_bit(&sandbox, &format!("{folder}/{}", it.0))));
            assert!(!PLAIN.iter().any(|it| has_bit(&sandbox, &format!("{folder}/{}", it.0))));
        }
    }
}
