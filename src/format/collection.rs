//! Many patterns, from files, folders, archives and streams.

use super::pieces::{Piece, for_each_piece};
use super::text::Text;
use super::{Loaded, ReadOptions, archive, markup, read_text};
use crate::base::budget::Monitor;
use crate::base::error::{Error, Fault, Halt};
use crate::engine::store::Store;
use crate::rule::PackedFile;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use walkdir::{DirEntry, WalkDir};

/// The files of a folder that are taken, with or without `.gz`.
const EXTENSIONS: [&str; 8] = ["rle", "mc", "cells", "lif", "life", "mcl", "zip", "apg"];
/// The reader is at most so many patterns ahead.
const AHEAD: usize = 8;

/// The patterns of some files, in order. A thread of its own reads them, a few ahead, so a stream may be endless.
#[derive(Debug)]
pub struct Collection(Receiver<Result<Excerpt, Unread>>);

/// The text of one pattern of a [`Collection`], for [`Space::read_excerpt`](crate::Space::read_excerpt).
#[derive(Debug)]
pub struct Excerpt {
    /// Its name: `FILE`, or `FILE:2` if the file has several.
    pub source: String,
    /// The folder of its file, where its rule's may lie.
    pub folder: Option<PathBuf>,
    piece: Piece,
    rule_files: Arc<[PackedFile]>,
}

/// A file of a [`Collection`] that could not be read, or not to its end.
#[derive(Debug)]
#[non_exhaustive]
pub struct Unread {
    /// Its name.
    pub source: String,
    /// Why.
    pub error: Error,
}

impl Collection {
    /// Each path is a file, a zip archive, a folder with all those within it, or `-` for `standard_input`.
    /// The texts in hand count towards the monitor's memory, and its stop ends the reading.
    pub fn open(
        paths: Vec<PathBuf>,
        mut standard_input: impl Read + Send + 'static,
        monitor: Monitor,
    ) -> Result<Self, Error> {
        let (sender, receiver) = mpsc::sync_channel(AHEAD);
        let reader = Reader { sender, monitor };
        std::thread::Builder::new().spawn(move || {
            paths.iter().try_for_each(|path| match path.to_str() {
                Some("-") => reader.send_file(Ok(&mut standard_input), "-", None),
                _ => reader.send_path(path),
            })
        })?;
        Ok(Self(receiver))
    }

    /// Whether a file in a folder is taken for patterns, as its name says.
    pub fn takes(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
    }

    /// The next pattern, if it comes within a time.
    pub fn next_within(&self, patience: Duration) -> Result<Result<Excerpt, Unread>, RecvTimeoutError> {
        self.0.recv_timeout(patience)
    }
}

impl Excerpt {
    pub(crate) fn read(&self, store: &mut Store, options: &ReadOptions) -> Result<Loaded, Fault> {
        self.piece.read(store, options, &self.rule_files)
    }
}

impl Piece {
    pub(super) fn read(
        &self,
        store: &mut Store,
        options: &ReadOptions,
        rule_files: &[PackedFile],
    ) -> Result<Loaded, Fault> {
        let mut read = read_text(store, &mut &self.bytes[..], options, rule_files);
        if let Err(Fault::Error(Error::Read(error))) = &mut read {
            error.line = error.line.map(|line| line + self.lines_before);
        }
        read
    }
}

/// Its methods fail once nobody wants more.
struct Reader {
    sender: SyncSender<Result<Excerpt, Unread>>,
    monitor: Monitor,
}

impl Reader {
    fn send_path(&self, path: &Path) -> Result<(), Fault> {
        let send = |path: &Path| {
            let source = path.to_string_lossy();
            let folder =
                path.parent().map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
            match File::open(path) {
                Ok(mut file) => self.send_file(Ok(&mut file), &source, folder),
                Err(cause) => self.send_file(Err(cause.into()), &source, folder),
            }
        };
        if !path.is_dir() {
            return send(path);
        }
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if Collection::takes(entry.path()) && entry.path().is_file() => send(entry.path())?,
                Ok(_) => {}
                Err(cause) => {
                    let source = cause.path().unwrap_or(path).to_string_lossy().into_owned();
                    self.report(&source, Err(std::io::Error::from(cause).into()))?;
                }
            }
        }
        Ok(())
    }

    fn send_file(&self, input: Result<&mut dyn Read, Fault>, source: &str, folder: Option<&Path>) -> Result<(), Fault> {
        let sent = input.and_then(|input| {
            let mut start = Vec::new();
            input.take(4).read_to_end(&mut start)?;
            let mut input = start.as_slice().chain(input);
            if !archive::MAGIC.contains(&start.as_slice()) {
                return self.send_text(&mut input, source, folder, &Arc::default());
            }
            let mut opened = archive::Opened::new(input, &self.monitor)?;
            let rule_files = opened.rule_files.as_slice().into();
            opened.for_each_pattern(|member, number| {
                let source = numbered(source, number);
                self.report(&source, member.and_then(|member| self.send_text(member, &source, folder, &rule_files)))
            })
        });
        self.report(source, sent)
    }

    fn send_text(
        &self,
        input: &mut dyn Read,
        source: &str,
        folder: Option<&Path>,
        rule_files: &Arc<[PackedFile]>,
    ) -> Result<(), Fault> {
        let mut text = Text::open(input, &self.monitor)?;
        markup::unwrap(&mut text)?;
        for_each_piece(&mut text, &self.monitor, |piece| {
            let (source, folder) = (numbered(source, piece.number), folder.map(Into::into));
            self.send(Ok(Excerpt { source, folder, piece, rule_files: rule_files.clone() }))
        })
    }

    /// Passes on the fault of one file, so that the others are still read.
    fn report(&self, source: &str, outcome: Result<(), Fault>) -> Result<(), Fault> {
        self.monitor.check()?;
        outcome.or_else(|fault| self.send(Err(Unread { source: source.into(), error: self.monitor.explain(fault) })))
    }

    fn send(&self, item: Result<Excerpt, Unread>) -> Result<(), Fault> {
        self.sender.send(item).map_err(|_| Halt::Stopped.into())
    }
}

fn numbered(source: &str, number: Option<usize>) -> String {
    number.map_or(source.into(), |number| format!("{source}:{number}"))
}
