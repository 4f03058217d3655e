//! Golly's rule files: a table or a tree of transitions, with colours and names for the states.
//!
//! [`table`] and [`tree`] read the two kinds of transitions, [`compile`] turns a table into a tree,
//! and [`looks`] reads the rest.

mod compile;
mod looks;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use table::{SURPLUS_ALLOWED, SURPLUS_CAUSE};

use super::{DecisionTree, Rule};
use crate::base::budget::Monitor;
use crate::base::error::Halt;

/// A line with its number, counted from 1.
type Line<'a> = (u64, &'a str);

/// Why a file gives no rule.
#[derive(Debug)]
pub(super) enum Flaw {
    Malformed {
        line: Option<u64>,
        cause: String,
    },
    /// Compiling it was stopped, or ran out of memory.
    Halted(Halt),
}

impl Flaw {
    fn at(line: u64, cause: impl Into<String>) -> Self {
        Self::Malformed { line: Some(line), cause: cause.into() }
    }

    fn overall(cause: impl Into<String>) -> Self {
        Self::Malformed { line: None, cause: cause.into() }
    }

    /// The same flaw, blamed on a line.
    fn on(self, line: u64) -> Self {
        match self {
            Self::Malformed { cause, .. } => Self::at(line, cause),
            halted => halted,
        }
    }
}

impl From<String> for Flaw {
    fn from(cause: String) -> Self {
        Self::overall(cause)
    }
}

/// The text of a rule file, with `\n` for line ends.
pub(super) struct File {
    text: String,
    /// The lines of `text` that were put before those of the file.
    added_lines: u64,
}

impl File {
    /// An older `.table` or `.tree` file is the body of that section.
    pub fn new(name: &str, extension: &str, text: &str) -> Self {
        let text =
            text.trim_start_matches('\u{feff}').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        match extension {
            "rule" => Self { text, added_lines: 0 },
            _ => Self { text: format!("@RULE {name}\n@{}\n{text}", extension.to_uppercase()), added_lines: 2 },
        }
    }

    /// The memory that reading it takes, before any table is compiled: the text, the rule's copy
    /// of it, a tree's entries, and a list of the lines.
    pub fn bytes_to_read(&self) -> usize {
        4 * self.text.len() + 2 * size_of::<Line>() * self.text.lines().count()
    }

    /// The heading and the trimmed lines of the first section that has one of these headings.
    fn section(&self, headings: &[&str]) -> Option<(&str, Vec<Line<'_>>)> {
        let mut lines =
            (1u64..).map(|number| number.saturating_sub(self.added_lines)).zip(self.text.lines().map(str::trim));
        let (_, heading) = lines.find(|(_, line)| headings.contains(line))?;
        Some((heading, lines.take_while(|(_, line)| !line.starts_with('@')).collect()))
    }

    /// The number of states and the transitions, unless the file has none.
    pub fn transitions(&self, monitor: &Monitor) -> Result<Option<(u32, DecisionTree)>, Flaw> {
        let (states, tree) = match self.section(&["@TABLE", "@TREE"]) {
            Some(("@TABLE", lines)) => table::read(&lines, self.text.contains(SURPLUS_ALLOWED), monitor)?,
            Some((_, lines)) => tree::read(&lines)?,
            None => return Ok(None),
        };
        if !tree.keeps_space_empty() {
            return Err(Flaw::overall("the rule brings empty space to life"));
        }
        Ok(Some((states, tree)))
    }

    /// The rule with this file's transitions, and the first colours and names that `styles` have.
    pub fn rule(&self, name: &str, (states, tree): (u32, DecisionTree), styles: &[&Self]) -> Rule {
        let lines = |heading: &str| styles.iter().find_map(|file| file.section(&[heading])).unwrap_or_default().1;
        let plain = Rule::from_file(name.into(), states, tree.clone(), Vec::new(), Vec::new(), "".into());
        let defaults = (0..states).map(|state| plain.colour(state as u8)).collect();
        let (colours, names) = (looks::colours(&lines("@COLORS"), defaults), looks::names(&lines("@NAMES"), states));
        Rule::from_file(name.into(), states, tree, colours, names, self.text.as_str().into())
    }
}

/// Some text from a file, fit for a message.
fn quoted(text: &str) -> String {
    text.chars().take(40).flat_map(char::escape_debug).collect()
}

fn number_of_states(text: &str, line: u64) -> Result<u32, Flaw> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Flaw::at(line, "the number of states must be from 2 to 256"))
}
