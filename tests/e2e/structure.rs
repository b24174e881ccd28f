//! The layers that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};

use crate::sandbox::{project, tree};

/// Each crate, and all that it may depend on.
const LAYERS: [(&str, &str); 14] = [
    ("packer/format", ""),
    ("packer/c", "format"),
    ("packer/core", "format"),
    ("packer/script", "format core"),
    ("packer/tables", "format core"),
    ("packer/lang", "format core"),
    ("schemas", "core"),
    ("packer/games", "format core script tables schemas"),
    ("packer/analysis", "format core tables lang"),
    ("packer/diff", "format core tables analysis"),
    ("packer/pipeline", "format core tables analysis diff"),
    ("packer/report", "format core script tables analysis diff"),
    ("packer/lsp", "format core script analysis pipeline"),
    ("packer/build", "core tables analysis pipeline"),
];

#[test]
fn a_crate_depends_only_on_those_below_it() {
    for (folder, allowed) in LAYERS {
        let manifest = std::fs::read_to_string(project(&format!("{folder}/Cargo.toml"))).unwrap();
        for line in manifest.lines().filter_map(|line| line.strip_prefix("modpacker")) {
            let name = line.trim_start_matches('-').split(['.', ' ']).next().unwrap();
            assert!(allowed.split(' ').any(|it| it == name), "{folder} depends on `{name}`");
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path in `code` that starts with `root`.
fn names_after<'a>(root: &str, code: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(root).skip(1) {
        if !rest.starts_with('{') {
            names.extend(words(rest).next());
            continue;
        }

        let mut depth = 0;
        for (at, sign) in rest[..rest.find(';').unwrap()].match_indices(['{', '}', ',']) {
            depth += i32::from(sign == "{") - i32::from(sign == "}");
            if depth == 1 && sign != "}" && !rest[at + 1..].trim_start().starts_with('}') {
                names.extend(words(&rest[at..]).next());
            }
        }
    }
    names
}

/// For each module at the top of a crate, the others that it names.
fn uses(files: &BTreeMap<String, String>) -> BTreeMap<&str, BTreeSet<&str>> {
    let module_of = |path: &str| path.split(['/', '.']).next().unwrap().to_owned();
    let modules: BTreeSet<_> = files.keys().map(|path| &path[..module_of(path).len()]).collect();
    let mut owners: BTreeMap<_, _> = modules.iter().map(|module| (*module, *module)).collect();
    for export in files["lib.rs"].split("pub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap()).skip_while(|it| *it == "self");
        let module = names.next().unwrap();
        for name in names {
            owners.entry(name).or_insert(module);
        }
    }

    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, code) in files.iter().filter(|(path, _)| *path != "lib.rs") {
        let depth = path.split('/').filter(|name| *name != "mod.rs").count();
        let (module, up) =
            (&path[..module_of(path).len()], format!(" {}", "super::".repeat(depth)));
        let names = [names_after("crate::", code), names_after(&up, code)].concat();
        let others = names.iter().filter_map(|name| owners.get(name)).filter(|it| **it != module);
        uses.entry(module).or_default().extend(others);
    }
    uses
}

/// The modules that are in a circle, or that use one.
fn in_circles(files: &BTreeMap<String, String>) -> Vec<&str> {
    let mut left = uses(files);
    loop {
        let is_free = |used: &BTreeSet<_>| used.iter().all(|it| !left.contains_key(it));
        match left.iter().find(|(_, used)| is_free(used)) {
            Some((&module, _)) => left.remove(module),
            None => return left.into_keys().collect(),
        };
    }
}

#[test]
fn no_modules_of_a_crate_use_one_another() {
    let code = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
    };
    for (folder, _) in LAYERS {
        let files = tree(&project(&format!("{folder}/src")))
            .into_iter()
            .map(|(path, bytes)| (path, code(bytes)));
        assert_eq!(in_circles(&files.collect()), [""; 0], "{folder}");
    }
}

#[test]
fn a_circle_is_found_through_an_export() {
    let files = [
        ("lib.rs", "pub use a::A;"),
        ("a.rs", "use crate::{b::B, c};"),
        ("b/mod.rs", "use super::A;"),
        ("c.rs", ""),
    ];
    assert_eq!(
        in_circles(&files.map(|(path, code)| (path.into(), code.into())).into()),
        ["a", "b"]
    );
}
