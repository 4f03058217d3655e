//! Where the program seeks a rule that has only a name.

use hashlife::{Rule, RuleError, RuleLibrary, Warning};
use std::path::{Path, PathBuf};

pub struct Rules {
    /// The folders of `--rules`, and then those of the environment.
    library: RuleLibrary,
    /// The folder of the pattern file loaded last.
    pub(super) pattern_folder: Option<PathBuf>,
}

impl Rules {
    pub fn new(folders: &[PathBuf], markings: bool, pattern: Option<&Path>) -> Self {
        let mut library = RuleLibrary::from_environment();
        library.folders.splice(..0, folders.iter().cloned());
        library.markings = markings;
        Self { library, pattern_folder: pattern.and_then(folder_of) }
    }

    pub fn markings(&self) -> bool {
        self.library.markings
    }

    pub(super) fn set_markings(&mut self, markings: bool) {
        self.library.markings = markings;
    }

    /// The library for a pattern in `folder`; for one in no file, that of the last pattern loaded.
    pub(super) fn library(&self, folder: Option<PathBuf>) -> RuleLibrary {
        let mut library = self.library.clone();
        if let Some(first) = folder.or_else(|| self.pattern_folder.clone()) {
            library.folders.retain(|other| *other != first);
            library.folders.insert(0, first);
        }
        library
    }

    pub fn parse(&self, text: &str) -> Result<(Rule, Option<Warning>), RuleError> {
        self.library(None).parse(text)
    }
}

/// The folder that holds a file, if there is such a file.
pub(super) fn folder_of(path: &Path) -> Option<PathBuf> {
    let folder = path.parent().filter(|_| path.is_file())?;
    Some(if folder.as_os_str().is_empty() { ".".into() } else { folder.into() })
}
