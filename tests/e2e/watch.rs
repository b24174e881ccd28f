//! `watch`, through saves, errors and removed folders.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::sandbox::Sandbox;

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn each_change_gives_one_build_and_none_stops_it() {
    let sandbox = Sandbox::with_mod("Fen");
    let mut watch = Stopped(
        sandbox
            .command("watch Fen --out Fen/dist --format json")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let (sender, builds) = mpsc::channel();
    let lines = BufReader::new(watch.0.stdout.take().unwrap()).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The limit only keeps a failure from hanging.
    let until =
        |text: &str| while !builds.recv_timeout(Duration::from_secs(60)).unwrap().contains(text) {};

    until("\"passed\":true");
    assert!(
        builds.recv_timeout(Duration::from_millis(700)).is_err(),
        "its own outputs start no build"
    );
    sandbox.write("Fen/.saving", sandbox.text("Fen/monsters.txt").replace("40", "many"));
    std::fs::rename(sandbox.path("Fen/.saving"), sandbox.path("Fen/monsters.txt")).unwrap();
    until("wrong-type");
    sandbox.remove("Fen/art");
    until("missing-file");
    sandbox.remove("Fen").add_mod("Fen").edit("Fen/monsters.txt", "40", "77");
    until("\"passed\":true");
    assert!(sandbox.text("Fen/dist/steam_uploads/Fen/monsters.txt").contains("77"));
}
