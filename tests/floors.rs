//! Imports point downward, and the modules of a folder import each other in no cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// From the top down. The crate's own re-exports are not followed.
const FLOORS: [&[&str]; 9] = [
    &["queens", "tiling"],
    &["adapter"],
    &["solver"],
    &["proof"],
    &["methods"],
    &["engine"],
    &["analysis"],
    &["format", "graph", "problem"],
    &["bitset", "count", "dag", "digest", "limits", "random", "sort", "svg", "work"],
];

/// The rooms of the solver, from the top down.
const ROOMS: [&str; 8] = ["front", "goals", "search", "session", "store", "limits", "query", "api"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.iter().any(|part| part == "tests" || part == "tests.rs") => Vec::new(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The names that follow a prefix in the code of a file or a folder, outside comments and tests.
fn named(path: &str, prefix: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in sources(Path::new(path)).into_iter().filter(|file| file.exists()) {
        let text = fs::read_to_string(file).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code = String::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
        for rest in code.split(prefix).skip(1) {
            let list = rest.strip_prefix('{').map_or(rest, |list| list.split('}').next().unwrap());
            let words = list.split(',').take(if rest.starts_with('{') { usize::MAX } else { 1 });
            let name = |word: &str| {
                word.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
            };
            names.extend(words.map(name));
        }
    }
    names
}

#[test]
fn no_floor_imports_from_one_above() {
    for (depth, floor) in FLOORS.iter().enumerate() {
        for module in *floor {
            let mut used = named(&format!("src/{module}"), "crate::");
            used.extend(named(&format!("src/{module}.rs"), "crate::"));
            let above: Vec<_> =
                FLOORS[..depth].concat().into_iter().filter(|name| used.contains(*name)).collect();
            assert!(above.is_empty(), "{module} imports {above:?}");
        }
    }
    let used = named("src/queens", "crate::");
    assert!(
        used.contains("adapter")
            && ["solver", "methods", "engine"].iter().all(|name| !used.contains(*name))
    );
}

#[test]
fn no_room_of_the_solver_imports_from_one_above() {
    for (depth, room) in ROOMS.iter().enumerate() {
        let folder = format!("src/solver/{room}");
        let used: BTreeSet<_> =
            ["solver::", "super::"].iter().flat_map(|prefix| named(&folder, prefix)).collect();
        assert!(
            ROOMS[..depth].iter().all(|above| !used.contains(*above)),
            "{room} imports {used:?}"
        );
    }
}

#[test]
fn the_files_of_a_folder_import_each_other_in_no_cycle() {
    let folders = ["src/solver", "src/methods", "src/queens", "src/bin"];
    let files: Vec<_> = folders.iter().flat_map(|folder| sources(Path::new(folder))).collect();
    let mut imports: BTreeMap<&PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for file in files.iter().filter(|file| !file.ends_with("mod.rs")) {
        let prefix = if file.starts_with("src/bin") { "crate::" } else { "super::" };
        let siblings = named(file.to_str().unwrap(), prefix);
        imports.insert(
            file,
            siblings.iter().map(|name| file.with_file_name(format!("{name}.rs"))).collect(),
        );
    }
    assert!(imports.values().flatten().any(|file| imports.contains_key(file)));
    while let Some(&leaf) =
        imports.keys().find(|file| imports[*file].iter().all(|other| !imports.contains_key(other)))
    {
        imports.remove(leaf);
    }
    assert!(imports.is_empty(), "{:?}", imports.keys());
}

#[test]
fn no_method_knows_another() {
    let entries = fs::read_dir("src/methods").unwrap().map(|entry| entry.unwrap().path());
    let methods: BTreeMap<String, PathBuf> =
        entries.map(|path| (path.file_stem().unwrap().to_string_lossy().into(), path)).collect();
    for (name, path) in methods.iter().filter(|(name, _)| *name != "mod") {
        let path = path.to_str().unwrap();
        let mut used = named(path, "methods::");
        used.extend(named(
            &if path.ends_with(".rs") { path.into() } else { format!("{path}/mod.rs") },
            "super::",
        ));
        used.retain(|other| methods.contains_key(other) && other != name);
        used.retain(|other| !["engine", "goal", "method", "task"].contains(&other.as_str()));
        assert!(used.is_empty(), "{name} imports {used:?}");
    }
}
