//! What the page's console shows: the latest commands and their output, from the page or from the terminal.

use serde_json::{Value, json};
use std::collections::VecDeque;

const MOST_ENTRIES: usize = 500;
/// An entry is cut short after so many bytes.
const LONGEST_ENTRY: usize = 32 << 10;

struct Entry {
    id: u64,
    /// The console's version when it last changed.
    version: u64,
    kind: &'static str,
    text: String,
    /// How many times in a row this command was run.
    times: u64,
}

#[derive(Default)]
pub struct Console {
    entries: VecDeque<Entry>,
    /// It grows with every change.
    pub version: u64,
}

impl Console {
    /// A command that `continues` a gesture joins the one before, so that a run or a stroke is one line.
    pub fn add_command(&mut self, text: &str, continues: bool) {
        match self.last_of("command").filter(|_| continues) {
            Some(last) if last.text == text => last.times += 1,
            Some(last) if last.times == 1 => append(&mut last.text, &format!("; {text}")),
            _ => self.add("command", text),
        }
    }

    pub fn add_result(&mut self, text: &str) {
        match self.last_of("result") {
            Some(last) => append(&mut last.text, text),
            None => self.add("result", text),
        }
    }

    pub fn add(&mut self, kind: &'static str, text: &str) {
        self.version += 1;
        let mut entry = Entry { id: self.version, version: self.version, kind, text: String::new(), times: 1 };
        append(&mut entry.text, text);
        self.entries.push_back(entry);
        self.entries.drain(..self.entries.len().saturating_sub(MOST_ENTRIES));
    }

    /// The entries that have changed since a version.
    pub fn since(&self, version: u64) -> Value {
        let changed = self.entries.iter().filter(|entry| entry.version > version);
        changed
            .map(|Entry { id, kind, text, times, .. }| json!({ "id": id, "kind": kind, "text": text, "times": times }))
            .collect()
    }

    /// The last entry, to be changed, if it is of this kind.
    fn last_of(&mut self, kind: &str) -> Option<&mut Entry> {
        let last = self.entries.back_mut().filter(|last| last.kind == kind)?;
        self.version += 1;
        last.version = self.version;
        Some(last)
    }
}

fn append(entry: &mut String, text: &str) {
    if let Some(room) = LONGEST_ENTRY.checked_sub(entry.len()) {
        *entry += &text[..text.floor_char_boundary(room)];
        if text.len() > room {
            *entry += " … and more than the console shows";
        }
    }
}
