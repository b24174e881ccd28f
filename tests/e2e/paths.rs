//! File names and links as they occur on real disks.

use crate::sandbox::Sandbox;

fn findings(sandbox: &Sandbox) -> Vec<String> {
    let mut findings = sandbox.run("check Fen --format json").findings();
    findings.retain(|finding| !finding.contains("note["));
    findings
}

#[test]
fn a_long_path_is_a_warning() {
    let sandbox = Sandbox::with_mod("Fen");
    let path = format!("{}a.dat", "a_rather_long_name/".repeat(15));
    sandbox.write(&format!("Fen/{path}"), "a").run("pack Fen").exits(0);
    assert_eq!(findings(&sandbox), [format!("{path}:1 warning[long-path]")]);
}

#[test]
fn an_accent_resolves_whether_composed_or_not() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/art/nin\u{303}o.png", sandbox.read("Fen/art/newt.png")).edit(
        "Fen/sprites.txt",
        "newt.png",
        "ni\u{f1}o.png",
    );
    assert_eq!(findings(&sandbox), ["sprites.txt:2 warning[wrong-case]"]);
    sandbox.run("pack Fen").exits(0).says("how an accent is stored");
}

/// Only Linux can hold all of these.
#[cfg(target_os = "linux")]
mod on_linux {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    use super::{Sandbox, findings};

    #[test]
    fn names_that_windows_cannot_hold_are_refused() {
        for name in
            ["aux.dat", "COM1", "what?.dat", "a:b", "back\\slash", "dot./a", "space ", "tab\there"]
        {
            let sandbox = Sandbox::with_mod("Fen");
            assert_eq!(
                findings(sandbox.write(&format!("Fen/{name}"), "a")),
                [format!("{name}:1 error[bad-file-name]")]
            );
        }
        let sandbox = Sandbox::with_mod("Fen");
        sandbox.write("Fen/auxiliary.dat", "a").write("Fen/com10", "a");
        std::fs::write(sandbox.path("Fen").join(std::ffi::OsStr::from_bytes(b"caf\xe9")), "a")
            .unwrap();
        assert_eq!(findings(&sandbox), ["caf\u{fffd}:1 error[bad-file-name]"]);
    }

    #[test]
    fn names_that_collide_elsewhere_are_refused() {
        for (one, other) in [("A.dat", "a.dat"), ("e\u{301}", "\u{e9}"), ("Data", "data/a")] {
            let sandbox = Sandbox::with_mod("Fen");
            sandbox.write(&format!("Fen/{one}"), "a").write(&format!("Fen/{other}"), "b");
            assert_eq!(findings(&sandbox), [format!("{other}:1 error[path-collision]")]);
        }
    }

    #[test]
    fn links_that_loop_dangle_or_lead_outside_are_refused_by_name() {
        for (target, rule) in [
            ("..", "unreadable"),
            ("link", "unreadable"),
            ("gone", "unreadable"),
            ("../../secret", "outside-mod"),
        ] {
            let sandbox = Sandbox::with_mod("Fen");
            sandbox.write("secret", "a").write("Fen/more.txt", "tex t { path: art/link }");
            symlink(target, sandbox.path("Fen/art/link")).unwrap();
            assert_eq!(findings(&sandbox), [format!("art/link:1 error[{rule}]")]);
        }
        let sandbox = Sandbox::with_mod("Fen");
        symlink("gone", sandbox.path("Fen/link")).unwrap();
        sandbox.run("pack Fen").exits(1).says("error[unreadable]");
    }

    #[test]
    fn a_linked_folder_is_rebuilt_when_its_target_changes() {
        let sandbox = Sandbox::with_mod("Fen");
        sandbox.write("Fen/.one/a.dat", "one").write("Fen/.two/a.dat", "two");
        for target in ["one", "two"] {
            symlink(format!(".{target}"), sandbox.path("Fen/current")).unwrap();
            sandbox.run("pack Fen").exits(0);
            assert_eq!(sandbox.text("dist/steam_uploads/Fen/current/a.dat"), target);
            sandbox.remove("Fen/current");
        }
    }

    #[test]
    fn a_socket_is_named_and_left_out() {
        let sandbox = Sandbox::with_mod("Fen");
        let _socket =
            std::os::unix::net::UnixListener::bind(sandbox.path("Fen/socket.txt")).unwrap();
        assert_eq!(findings(&sandbox), ["socket.txt:1 warning[special-file]"]);
        sandbox.run("pack Fen").exits(0);
    }
}
