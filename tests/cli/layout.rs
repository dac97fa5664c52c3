//! What the code map says of the layout, where Cargo can't enforce it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

type Module = Vec<String>;

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each module below a folder, with its source up to its tests.
fn modules(folder: &Path, parent: &[String]) -> Vec<(Module, String)> {
    let mut all = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut module = parent.to_vec();
        module.extend((!["lib", "main", "mod"].contains(&&*name)).then_some(name.clone()));
        if ["tests", "testing", "bin"].contains(&&*name) {
            continue;
        } else if path.is_dir() {
            all.extend(modules(&path, &module));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let source = std::fs::read_to_string(&path).unwrap();
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            all.push((module, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")));
        }
    }
    all
}

/// The paths in this crate that a module names. Of a group in braces, each item's first name is taken.
fn named_paths(module: &[String], code: &str) -> Vec<Module> {
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let mut paths = Vec::new();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..at].ends_with(is_in_path) {
            continue;
        }
        let (written, rest) = code[at..].split_at(code[at..].find(|c| !is_in_path(c)).unwrap());
        let mut path = module.to_vec();
        for name in written.split("::").filter(|name| !name.is_empty()) {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                name => path.push(name.to_owned()),
            }
        }
        let group = rest.strip_prefix('{').map_or("", |rest| rest.split(';').next().unwrap());
        for item in group.split([',', '}']) {
            paths.push([&path[..], &[item.trim().split("::").next().unwrap().to_owned()]].concat());
        }
    }
    paths
}

/// The modules that are left when those that use no sibling, or that no sibling uses, are taken away one by one.
fn modules_in_cycles(root: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, code) in modules(root, &[]) {
        for path in named_paths(&module, &code) {
            if let Some(fork) = module.iter().zip(&path).position(|(own, other)| own != other) {
                uses.entry(module[..=fork].join("::")).or_default().insert(path[..=fork].join("::"));
            }
        }
    }
    loop {
        let before = uses.clone();
        for used in uses.values_mut() {
            used.retain(|other| before.contains_key(other));
        }
        uses.retain(|module, used| !used.is_empty() && before.values().any(|used| used.contains(module)));
        if uses == before {
            return uses;
        }
    }
}

#[test]
fn no_sibling_modules_use_each_other_in_a_cycle() {
    let mut roots: Vec<_> =
        std::fs::read_dir(crates()).unwrap().map(|entry| entry.unwrap().path().join("src")).collect();
    roots.push(crates().join("driver/src/bin/cmodel"));
    let cycles: Vec<_> =
        roots.iter().map(|root| (root, modules_in_cycles(root))).filter(|(_, left)| !left.is_empty()).collect();
    assert!(cycles.is_empty(), "{cycles:?}");
}

#[test]
fn a_cycle_is_found() {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in [("a.rs", "use crate::{b::B, c};"), ("b.rs", "use super::a::A;"), ("c.rs", "use crate::d;")] {
        std::fs::write(folder.path().join(name), code).unwrap();
    }
    assert_eq!(Vec::from_iter(modules_in_cycles(folder.path()).into_keys()), ["a", "b"]);
}

#[test]
fn the_command_uses_the_api_alone() {
    for (module, code) in modules(&crates().join("driver/src/bin/cmodel"), &[]) {
        let is_internal = |word: &str| word.starts_with("cmodel_") && word.contains("::");
        assert!(!code.split([' ', '(', '&', '<']).any(is_internal), "{module:?}");
    }
}

/// The released enums, and the variants of those from another crate. `cargo-semver-checks` holds the rest of the API.
const _: () = {
    use cmodel::{Amount, Backend, ErrorKind, ExportFormat, Status};
    let _: Option<(Backend, ErrorKind, ExportFormat)> = None;
    let _ = [Amount::One, Amount::AtMost(1u64), Amount::All, Amount::Improving, Amount::Random { draws: 1, seed: 1 }];
    let _ = [Status::Solved, Status::Optimal, Status::Unsatisfiable, Status::NoneWithinBound, Status::Unknown];
};
