//! From a PATTERN or a SOURCE, as it is written, to the pattern that it names.

use super::argument::{expand_home, locate};
use super::language::{Failure, suggestion};
use super::rules::folder_of;
use super::state::Shell;
use crate::program::stoppable::{self, Stoppable};
use hashlife::{Error, Pattern, ReadOptions, builtin};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

impl Shell {
    /// A SOURCE: a stored name, or else a PATTERN.
    pub fn source(&mut self, name: &str) -> Result<Pattern, Failure> {
        if let Some(stored) = self.stored.get(name) {
            return Ok(stored.clone());
        }
        // Cells that name no rule may use the states of the present one.
        let default_rule = self.universe.rule().without_grid();
        let options = ReadOptions { rule: self.settings.rule.clone(), default_rule, ..ReadOptions::default() };
        self.read_named(&expand_home(name), options).map(|(pattern, _)| pattern)
    }

    /// Text that was copied from anywhere, as a source.
    pub fn source_from(&mut self, text: &[u8]) -> Result<Pattern, Failure> {
        let (default_rule, rules) = (self.universe.rule().without_grid(), self.settings.rules.library(None));
        self.read(text, &ReadOptions { default_rule, rules, ..ReadOptions::default() }, "read the pattern")
    }

    /// A PATTERN: standard input for `-`, a file, or else a built-in pattern, an apgcode or RLE.
    /// With it comes its file.
    pub(super) fn read_named(
        &mut self,
        name: &Path,
        mut options: ReadOptions,
    ) -> Result<(Pattern, Option<PathBuf>), Failure> {
        let text = name.to_string_lossy();
        let mut path = locate(name, self.folder.as_deref());
        if let Some((file, number)) = ReadOptions::numbered(name).filter(|_| !path.exists()) {
            let file = locate(file, self.folder.as_deref());
            if file.exists() {
                (path, options.number) = (file, Some(number));
            }
        }
        let action = format!("load {}", if text == "-" { "standard input" } else { &text });
        let monitor = self.universe.monitor();
        let input: Box<dyn Read> = match inline_pattern(&text).filter(|_| !path.is_file()) {
            _ if text == "-" && self.output.is_for_page => return Err(Failure::new("the page has no standard input")),
            _ if text == "-" => Box::new(Stoppable::new(io::stdin(), monitor.clone())),
            Some(inline) => Box::new(inline.as_bytes()),
            None => match stoppable::open(&path) {
                Ok(file) => Box::new(Stoppable::new(file, monitor.clone())),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    return Err(Failure::new(no_such_pattern(&text, self.stored_names())));
                }
                Err(cause) => return Err(Failure::during(&action, cause)),
            },
        };
        self.journal.iter_mut().for_each(|journal| journal.note_reading(&path));
        let folder = folder_of(&path);
        options.rules = self.settings.rules.library(folder.clone());
        options.refuses_several = folder.is_none();
        Ok((self.read(input, &options, &action)?, folder.map(|_| path)))
    }

    /// Reads a pattern. A failure says that it was part of `action`.
    pub(super) fn read(&mut self, input: impl Read, options: &ReadOptions, action: &str) -> Result<Pattern, Failure> {
        match self.universe.read(input, options) {
            Ok(pattern) => Ok(pattern),
            Err(_) if self.universe.monitor().is_stopped() => Err(Error::Stopped.into()),
            // A fault in the file's own rule comes as an error of reading, with its line.
            Err(Error::Rule(cause)) => Err(self.refuse_imposed_rule(&cause)),
            Err(error) => Err(Failure::during(action, error)),
        }
    }
}

/// The text of what a name means if no file has it: a built-in pattern, or the name itself as an
/// apgcode or RLE.
pub fn inline_pattern(name: &str) -> Option<&str> {
    builtin::find(name).or((is_apgcode(name) || is_rle(name)).then_some(name))
}

/// The message for a name that means nothing, with the nearest built-in or `other` name.
pub fn no_such_pattern<'a>(name: &str, others: impl Iterator<Item = &'a str>) -> String {
    format!(
        "there is no file or built-in pattern '{name}'{}",
        suggestion(name, builtin::names().chain(others).chain(builtin::objects()))
    )
}

fn is_apgcode(text: &str) -> bool {
    ["xs", "xp", "xq"].iter().any(|prefix| text.starts_with(prefix)) && text.contains('_') && !text.contains('.')
}

/// Narrower than what the reader accepts, as the name of a missing file must not pass for cells.
fn is_rle(text: &str) -> bool {
    let has_header = text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='));
    let is_state = |c: char| text.ends_with('!') && matches!(c, 'A'..='X' | 'p'..='y');
    let is_data = text.chars().all(|c| c.is_ascii_digit() || "bo.A$! ".contains(c) || is_state(c));
    (has_header && text.ends_with('!')) || (is_data && text.contains(['$', '!']))
}
