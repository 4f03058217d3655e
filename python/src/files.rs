//! Rules and patterns from text and files, and back.

use crate::call;
use crate::errors::Failure;
use crate::handle::Handle;
use crate::output::Output;
use crate::turns::{POLL, lock};
use hashlife::{Error, Format, ReadOptions, RuleLibrary, builtin, program, replace_file};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::RecvTimeoutError;

/// The bytes of a file that is read whole.
const SMALL_FILE: u64 = 1 << 20;

/// The `folders` come before the working directory, and that before those of the environment.
fn library(markings: bool, folders: Vec<PathBuf>) -> RuleLibrary {
    let mut library = RuleLibrary::from_environment();
    library.folders.splice(..0, folders.into_iter().chain([".".into()]));
    library.markings = markings;
    library
}

/// A pattern whose rule outranks the file's, one whose rule serves if there is none, and the [`library`].
type Reading<'py> = (Option<PyRef<'py, Handle>>, Option<PyRef<'py, Handle>>, bool, Vec<PathBuf>);

fn read_options((like, beside, markings, folders): Reading) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.rule = like.map(|like| like.0.rule().clone());
    options.default_rule = beside.map(|beside| beside.0.rule().without_grid()).unwrap_or_default();
    options.rules = library(markings, folders);
    options
}

/// An empty pattern in the rule.
#[pyfunction]
pub fn rule(py: Python, text: String, markings: bool, folders: Vec<PathBuf>) -> PyResult<Handle> {
    let library = library(markings, folders);
    call::run(py, move |space| space.parse_rule(&text, &library).map(|rule| Handle(space.empty(rule))))
}

#[pyfunction]
pub fn read_bytes(py: Python, bytes: PyBackedBytes, reading: Reading) -> PyResult<Handle> {
    let options = read_options(reading);
    call::run(py, move |space| space.read_bytes(&bytes, &options).map(Handle))
}

/// The path must name a regular file, as it may be read more than once. A number may follow, as in `guns.rle:2`.
#[pyfunction]
pub fn read_file(py: Python, path: PathBuf, reading: Reading) -> PyResult<Handle> {
    let (mut options, mut file) = (read_options(reading), path.clone());
    if let Some((name, number)) = ReadOptions::numbered(&path).filter(|_| !path.exists()) {
        (file, options.number) = (name.into(), Some(number));
    }
    call::run_long(py, Some(&path), move |space| {
        // To be sure of reading a stream at one go, a store that is half full gives up its results.
        let is_small = fs::metadata(&file)?.len() <= SMALL_FILE;
        let read = if is_small {
            space.read_bytes(&fs::read(&file)?, &options)
        } else {
            space.read(File::open(&file)?, &options)
        };
        read.map(Handle)
    })
}

/// The patterns of some paths.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Collection(Mutex<hashlife::Collection>);

#[pymethods]
impl Collection {
    #[new]
    fn new(paths: Vec<PathBuf>) -> PyResult<Self> {
        // The shared space is stopped whenever a call makes way for another, which must not end the reading.
        let monitor = hashlife::Space::default().monitor();
        let opened = hashlife::Collection::open(paths, std::io::stdin(), monitor);
        opened.map(|collection| Self(collection.into())).map_err(|error| Failure::Error(error).exception(None))
    }

    /// The source of the next pattern, and the pattern or else an exception. `None` at the end.
    fn next(&self, py: Python, reading: Reading) -> PyResult<Option<(String, Py<PyAny>)>> {
        let next = loop {
            match py.detach(|| lock(&self.0).next_within(POLL)) {
                Ok(next) => break next,
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        };
        let (source, read) = match next {
            Ok(excerpt) => {
                let (source, mut options) = (excerpt.source.clone(), read_options(reading));
                options.rules.folders.splice(..0, excerpt.folder.clone());
                (source, call::run(py, move |space| space.read_excerpt(&excerpt, &options).map(Handle)))
            }
            Err(unread) => {
                (unread.source.clone(), Err(Failure::Error(unread.error).exception(Some(unread.source.as_ref()))))
            }
        };
        Ok(Some((source, read.map_or_else(|error| error.into_py_any(py), |handle| handle.into_py_any(py))?)))
    }
}

/// Writes a picture, as atomically as a pattern is saved.
#[pyfunction]
pub fn write_file(py: Python, path: PathBuf, bytes: &[u8]) -> PyResult<()> {
    let written = py.detach(|| replace_file(&path, |mut file| file.write_all(bytes)));
    written.map_err(|error| Failure::Error(Error::Io(error)).exception(Some(&path)))
}

#[pyfunction]
pub fn builtin_names(word: Option<&str>) -> Vec<&'static str> {
    word.map_or_else(|| builtin::names().collect(), |word| builtin::matching(word).collect())
}

#[pyfunction]
pub fn inline_pattern(name: &str) -> Option<String> {
    program::inline_pattern(name).map(Into::into)
}

#[pyfunction]
pub fn no_such_pattern(name: &str) -> String {
    program::no_such_pattern(name, std::iter::empty())
}

impl Handle {
    fn text(&self, py: Python, format: Format) -> PyResult<String> {
        let bytes = self.run(py, move |space, pattern| {
            let bytes = Output::of(|out| space.write(pattern, format, out))?;
            if format == Format::Board {
                // That a board has no place for the generation is no news to whoever asks for one.
                space.take_warnings();
            }
            Ok(bytes)
        })?;
        Ok(String::from_utf8(bytes)?)
    }
}

#[pymethods]
impl Handle {
    fn rle(&self, py: Python) -> PyResult<String> {
        self.text(py, Format::Rle)
    }

    fn board(&self, py: Python) -> PyResult<String> {
        self.text(py, Format::Board)
    }

    fn pack(&self, py: Python) -> PyResult<Vec<u8>> {
        self.run(py, |space, pattern| space.pack(pattern))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let (pattern, file) = (self.0.clone(), path.clone());
        call::run_long(py, Some(&path), move |space| space.save(&pattern, &file))
    }
}
