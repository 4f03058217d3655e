//! The commands that led to each pattern of the history, so that a command file can make the present one again.
//!
//! A command is noted as it was written if that says all: no variable, stored name or chance plays a part.
//! Any way of stepping is noted as a `goto`. After anything else, the file spells the pattern out.

use hashbrown::{HashMap, HashSet};
use hashlife::{Error, Format, Pattern, Revision, Space};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Past so many bytes of commands, or so many patterns to spell out, it starts again.
const MOST_BYTES: usize = 32 << 20;
const MOST_PATTERNS: usize = 64;

enum Entry {
    /// A line that needs nothing before it.
    Load(String),
    /// Cells that no command is known to make.
    Cells(Pattern),
    /// A line, and the entry whose pattern it changes.
    Edit(String, usize),
    Goto(String, usize),
}

#[derive(Default)]
pub struct Journal {
    entries: Vec<Entry>,
    /// The last entry of the way to each revision, by its number.
    ways: HashMap<u64, usize>,
    /// The files that its commands read.
    files: HashSet<PathBuf>,
    bytes: usize,
    patterns: usize,
}

/// A pattern of the history.
pub type Moment<'a> = (Revision, &'a Pattern);

impl Journal {
    pub fn note_load(&mut self, line: String, now: Revision) {
        self.start_again_if_full();
        self.add(Entry::Load(line), now);
    }

    pub fn note_edit(&mut self, before: Moment, line: String, now: Revision) {
        let earlier = self.way_to(before);
        self.add(Entry::Edit(line, earlier), now);
    }

    pub fn note_steps(&mut self, before: Moment, (now, pattern): Moment) {
        let last = self.way_to(before);
        let earlier = if let Entry::Goto(_, earlier) = self.entries[last] { earlier } else { last };
        self.add(Entry::Goto(format!("goto {}", pattern.generation()), earlier), now);
    }

    /// The present is again what was last loaded.
    pub fn note_reset(&mut self, before: Revision, now: Revision) {
        let first = self.ways.get(&before.number).and_then(|&last| self.way_back(last).last());
        if let Some(load) = first.filter(|&first| matches!(self.entries[first], Entry::Load(_))) {
            self.ways.insert(now.number, load);
        }
    }

    pub fn note_reading(&mut self, file: &Path) {
        self.files.extend(file.canonicalize());
    }

    /// The commands that read this file would now give something else.
    pub fn note_writing(&mut self, file: &Path) {
        if file.canonicalize().is_ok_and(|file| self.files.contains(&file)) {
            *self = Self::default();
        }
    }

    /// Writes the command file that makes a pattern.
    pub fn write(&mut self, space: &mut Space, now: Moment, out: &mut dyn Write) -> Result<(), Error> {
        let last = self.way_to(now);
        let way: Vec<usize> = self.way_back(last).collect();
        for &entry in way.iter().rev() {
            match &self.entries[entry] {
                Entry::Cells(pattern) => space.write(pattern, Format::Rle, &mut *out)?,
                Entry::Load(line) | Entry::Edit(line, _) | Entry::Goto(line, _) => writeln!(out, "{line}")?,
            }
        }
        Ok(())
    }

    fn way_to(&mut self, (revision, pattern): Moment) -> usize {
        self.start_again_if_full();
        self.ways.get(&revision.number).copied().unwrap_or_else(|| self.add(Entry::Cells(pattern.clone()), revision))
    }

    fn way_back(&self, last: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(last), |&entry| match self.entries[entry] {
            Entry::Edit(_, earlier) | Entry::Goto(_, earlier) => Some(earlier),
            Entry::Load(_) | Entry::Cells(_) => None,
        })
    }

    fn add(&mut self, entry: Entry, now: Revision) -> usize {
        match &entry {
            Entry::Cells(_) => self.patterns += 1,
            Entry::Load(line) | Entry::Edit(line, _) | Entry::Goto(line, _) => {
                self.bytes += size_of::<Entry>() + line.len()
            }
        }
        self.ways.insert(now.number, self.entries.len());
        self.entries.push(entry);
        self.entries.len() - 1
    }

    fn start_again_if_full(&mut self) {
        if self.bytes > MOST_BYTES || self.patterns > MOST_PATTERNS {
            *self = Self::default();
        }
    }
}
