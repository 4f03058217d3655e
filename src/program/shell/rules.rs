//! Where the program seeks a rule that has only a name, and which rule a load gets.

use super::language::Failure;
use super::state::Shell;
use hashlife::{Error, Pattern, Rule, RuleError, RuleLibrary};
use std::path::{Path, PathBuf};

/// The commands that can run before the file of `--rule` is found, as a pattern may still bring it.
const NEED_NO_RULE: [&str; 12] =
    ["load", "pattern", "markings", "let", "default", "echo", "if", "for", "while", "source", "help", "quit"];
/// With those, the commands that make no use of the rule: they neither run it, nor make cells in it.
const IGNORE_RULE: [&str; 14] = [
    "rule",
    "new",
    "assert",
    "patterns",
    "generation",
    "population",
    "states",
    "bbox",
    "cells",
    "get",
    "hash",
    "info",
    "stats",
    "show",
];

pub struct Rules {
    /// The folders of `--rules`, the working directory, and then those of the environment.
    library: RuleLibrary,
    /// The same, with the rule files that were embedded or zipped in the patterns loaded so far.
    learnt: RuleLibrary,
    /// The folder of the pattern file loaded last.
    pattern_folder: Option<PathBuf>,
    /// What `rule` has set, until something uses it.
    pub(super) unused: Option<Rule>,
    /// Why `--rule` has no rule yet.
    missing: Option<RuleError>,
    /// Whether a command has failed for that, which is wrong usage.
    pub(super) is_misused: bool,
}

impl Rules {
    pub fn new(folders: &[PathBuf], markings: bool, pattern: Option<&Path>) -> Self {
        let mut library = RuleLibrary::from_environment();
        library.folders.splice(..0, folders.iter().cloned().chain([".".into()]));
        library.markings = markings;
        let pattern_folder = pattern.and_then(folder_of);
        Self { learnt: library.clone(), library, pattern_folder, unused: None, missing: None, is_misused: false }
    }

    pub fn markings(&self) -> bool {
        self.library.markings
    }

    pub(super) fn set_markings(&mut self, markings: bool) {
        self.library.markings = markings;
        self.learnt.markings = markings;
    }

    /// The library for a pattern in `folder`; for one in no file, that of the patterns loaded before.
    pub(super) fn library(&self, folder: Option<PathBuf>) -> RuleLibrary {
        let mut library = if folder.is_some() { &self.library } else { &self.learnt }.clone();
        if let Some(first) = folder.or_else(|| self.pattern_folder.clone()) {
            library.folders.retain(|other| *other != first);
            library.folders.insert(0, first);
        }
        library
    }
}

impl Shell {
    /// Parses a rule as `rule` does.
    pub(super) fn parse_rule(&mut self, text: &str) -> Result<Rule, Error> {
        let library = self.settings.rules.library(None);
        self.universe.ask(|space, _| space.parse_rule(text, &library))
    }

    /// Starts in the rule of `--rule`, if there is one. A name that has no file waits for a load.
    pub fn impose_rule(&mut self) -> Result<(), Failure> {
        let Some(text) = self.settings.rule_text.clone() else { return Ok(()) };
        self.supervised("rule", |shell| {
            match shell.parse_rule(&text) {
                Ok(rule) => {
                    shell.universe.load_empty(rule.clone());
                    shell.universe.clear_history();
                    shell.settings.rule = Some(rule);
                }
                Err(Error::Rule(cause)) if cause.is_missing() => shell.settings.rules.missing = Some(cause),
                Err(Error::Rule(cause)) => return Err(shell.refuse_imposed_rule(&cause)),
                Err(error) => return Err(error.into()),
            }
            Ok(())
        })
    }

    /// Fails if `--rule` names a rule file that has not been found.
    pub fn check_imposed_rule(&mut self) -> Result<(), Failure> {
        self.settings.rules.missing.clone().map_or(Ok(()), |cause| Err(self.refuse_imposed_rule(&cause)))
    }

    pub(super) fn refuse_imposed_rule(&mut self, cause: &RuleError) -> Failure {
        self.settings.rules.is_misused = true;
        let text = self.settings.rule_text.as_deref().unwrap_or_default();
        Failure::new(format!("invalid value '{text}' for '--rule <RULE>': {cause}").replace(char::is_control, " "))
    }

    /// Runs a command's work if the rule that it needs is known, and notes that the rule was used.
    pub(super) fn using_rule<T>(
        &mut self,
        command: &str,
        work: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if NEED_NO_RULE.contains(&command) {
            return work(self);
        }
        self.check_imposed_rule()?;
        let result = work(self);
        // A step that was stopped has used it too.
        if !IGNORE_RULE.contains(&command) && !matches!(result, Err(Failure::Problem(_))) {
            self.settings.rules.unused = None;
        }
        result
    }

    /// Loads a pattern that was just read, from a `file` or from none.
    pub(super) fn load_pattern(&mut self, pattern: &Pattern, file: Option<&Path>) -> Result<(), Failure> {
        self.universe.load(pattern)?;
        if self.settings.rule_text.is_some() {
            self.settings.rule = Some(pattern.rule().clone());
        }
        self.note_load(file);
        let rules = &mut self.settings.rules;
        rules.learnt.learn_from(pattern.rule());
        rules.pattern_folder = file.and_then(folder_of).or(rules.pattern_folder.take());
        rules.unused = None;
        rules.missing = None;
        rules.is_misused = false;
        Ok(())
    }
}

/// The folder that holds a file, if there is such a file.
pub(super) fn folder_of(path: &Path) -> Option<PathBuf> {
    let folder = path.parent().filter(|_| path.is_file())?;
    Some(if folder.as_os_str().is_empty() { ".".into() } else { folder.into() })
}
