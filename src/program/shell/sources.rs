//! From a PATTERN or a SOURCE, as it is written, to the pattern that it names.

use super::args::{expand_home, locate};
use super::language::{Failure, suggestion};
use super::rules::folder_of;
use super::state::Shell;
use crate::program::stoppable::{self, Stoppable};
use hashlife::{Error, Pattern, ReadOptions, Rule, builtin};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

impl Shell {
    /// A SOURCE: a stored name, or else a PATTERN.
    pub(super) fn source(&mut self, name: &str) -> Result<Pattern, Failure> {
        match self.stored.get(name) {
            Some(stored) => Ok(stored.clone()),
            None => {
                // Cells that name no rule may use the states of the present one.
                let present = self.universe.rule();
                let default_rule = if present.states() > 2 { present.without_grid() } else { Rule::default() };
                self.read_named(&expand_home(name), default_rule)
            }
        }
    }

    /// A PATTERN: standard input for `-`, a file, or else a built-in pattern, an apgcode or RLE.
    pub(super) fn read_named(&mut self, name: &Path, default_rule: Rule) -> Result<Pattern, Failure> {
        let (path, text) = (locate(name, self.folder.as_deref()), name.to_string_lossy());
        let action = format!("load {}", if text == "-" { "standard input" } else { &text });
        let monitor = self.universe.monitor();
        let input: Box<dyn Read> = match inline_pattern(&text).filter(|_| !path.is_file()) {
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
        let read = self.universe.read(input, &self.read_options(default_rule, folder_of(&path)));
        read.map_err(|error| Failure::during(&action, if monitor.is_stopped() { Error::Stopped } else { error }))
    }

    /// For a pattern in a file in `folder`, or in none.
    pub(super) fn read_options(&self, default_rule: Rule, folder: Option<PathBuf>) -> ReadOptions {
        ReadOptions { rule: self.settings.rule.clone(), default_rule, rules: self.settings.rules.library(folder) }
    }
}

/// The text of what a name means if no file has it: a built-in pattern, or the name itself as an
/// apgcode or RLE.
pub fn inline_pattern(name: &str) -> Option<&str> {
    builtin::find(name).or((is_apgcode(name) || is_rle(name)).then_some(name))
}

/// The message for a name that means nothing, with the nearest built-in or `other` name.
pub fn no_such_pattern<'a>(name: &str, others: impl Iterator<Item = &'a str>) -> String {
    format!("there is no file or built-in pattern '{name}'{}", suggestion(name, builtin::names().chain(others)))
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
