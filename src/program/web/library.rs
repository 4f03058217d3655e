//! The patterns that the page offers to open.

use crate::program::shell::quoted;
use hashlife::{Collection, builtin};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// So many entries of a folder and of those within it are looked at.
const MOST_ENTRIES: usize = 20_000;
/// A larger file would take too long to read for a thumbnail. A compressed one counts tenfold.
const LARGEST_SKETCHED: u64 = 1 << 20;

/// Shelves of patterns. Golly's lie beside its folder of rules.
pub fn list(rule_folders: &[PathBuf]) -> Value {
    let named = |name| item(name, builtin::about(name).0, name, true);
    let (built_in, objects) = (builtin::names().map(named), builtin::objects().map(named));
    let gollys =
        rule_folders.iter().filter(|folder| folder.ends_with("Rules")).map(|rules| rules.with_file_name("Patterns"));
    json!([
        { "title": "Built in", "items": Vec::from_iter(built_in) },
        { "title": "This folder", "items": files_in(Path::new("."), 2) },
        { "title": "Golly", "items": Vec::from_iter(gollys.flat_map(|folder| files_in(&folder, 6))) },
        { "title": "Named objects", "items": Vec::from_iter(objects) },
    ])
}

fn item(name: &str, about: &str, source: &str, is_small: bool) -> Value {
    json!({ "name": name, "about": about, "typed": quoted(source), "source": source, "isSmall": is_small })
}

fn files_in(folder: &Path, depth: usize) -> Vec<Value> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.take(MOST_ENTRIES).flatten().filter_map(|entry| file_item(folder, entry.path())).collect()
}

/// `None` for what is no pattern file, or has a name that no command could give.
fn file_item(folder: &Path, path: &Path) -> Option<Value> {
    let (whole, name) = (path.to_str()?, path.file_name()?.to_str()?);
    let lower = name.to_lowercase();
    if !Collection::takes(path) || whole.contains(|letter: char| letter == '"' || letter.is_control()) {
        return None;
    }
    let bytes = path.metadata().ok().filter(|file| file.is_file())?.len();
    let weight = if lower.ends_with(".gz") || lower.ends_with(".zip") { 10 } else { 1 };
    let within = path.parent()?.strip_prefix(folder).ok()?.to_str()?;
    Some(item(name, within, whole, bytes.saturating_mul(weight) <= LARGEST_SKETCHED))
}
