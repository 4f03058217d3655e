//! Imports go one way: each folder uses only those listed before it.

use std::fs;
use std::path::{Path, PathBuf};

/// For each folder that has an order: its parts, the lowest first.
const LAYERS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "base",
            "rule",
            "reference",
            "engine",
            "format",
            "space",
            "objects",
            "front",
            "universe",
            "program",
            "properties",
        ],
    ),
    ("engine/", &["kernel", "options", "store", "tree", "step", "tiles", "lift", "stride"]),
    ("objects/", &["ash", "builtin", "trend", "analysis", "identify", "search", "workbench"]),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then(|| path.into())),
    }
}

/// What follows each `prefix` in a file, outside its comments and its tests.
fn names_after(prefix: &str, file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code =
        text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
    let paths = code.flat_map(|line| line.split(prefix).skip(1));
    paths.map(|path| path.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect()).collect()
}

#[test]
fn each_folder_uses_only_those_below_it() {
    for (folder, order) in LAYERS {
        let prefix = format!("crate::{}", folder.replace('/', "::"));
        for part in fs::read_dir(format!("src/{folder}")).unwrap().map(|entry| entry.unwrap().path()) {
            let name = part.file_stem().unwrap().to_str().unwrap();
            if ["lib", "main", "mod"].contains(&name) {
                continue;
            }
            let rank = order.iter().position(|known| *known == name).unwrap_or_else(|| panic!("{name} has no layer"));
            for file in sources(&part) {
                // A name that is no folder, as in `crate::Universe`, would hide where it comes from.
                for used in names_after(&prefix, &file).into_iter().filter(|_| name != "properties") {
                    assert!(order[..=rank].contains(&&*used), "{} uses {prefix}{used}", file.display());
                }
                let depth = file.strip_prefix(&part).unwrap().components().count();
                let climbs = "super::".repeat(depth + usize::from(!file.ends_with("mod.rs")));
                assert!(names_after(&climbs, &file).is_empty(), "{} leaves its folder by {climbs}", file.display());
            }
        }
    }
}
