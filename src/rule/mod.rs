//! Two-state rules on the 3x3 neighbourhood, and the grids they run on.
//!
//! Every notation ends up as a [`Table`]; only the canonical name remembers the notation.

mod counts;
mod grid;
mod hensel;
mod map;
mod names;
mod parse;
mod range;
mod symmetry;
mod table;

pub(crate) use grid::Grid;
pub(crate) use parse::{is_named, parse};
pub(crate) use symmetry::Symmetry;
pub(crate) use table::Table;

use crate::geometry::Rect;
use crate::warning::Warning;
use std::{fmt, str::FromStr, sync::Arc};

/// A rule, with its bounded grid if it has one. Parse it from a string as Golly writes them;
/// it displays in canonical form. The default is Conway's Life.
///
/// ```
/// let rule: hashlife::Rule = "23/36:t30".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T30,30");
/// # Ok::<(), hashlife::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Rule(Arc<Definition>);

#[derive(PartialEq, Eq)]
struct Definition {
    name: String,
    /// The tables for steps from even and from odd generations; see [`Table::without_b0`].
    tables: [Table; 2],
    /// B0 without S8: the background is live in odd generations.
    strobes: bool,
    grid: Option<Grid>,
}

/// A rule string that is malformed, or names a family of rules that is not supported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The string breaks the rules of its notation.
    #[error("{cause} in the rule {rule}")]
    #[non_exhaustive]
    Malformed {
        /// The string.
        rule: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The rule has more than two states, another neighbourhood, or a notation that is not read.
    #[error("{rule} is {} {family} rule, and those are not supported", article(.family))]
    #[non_exhaustive]
    Unsupported {
        /// The string.
        rule: String,
        /// The name of its family.
        family: &'static str,
    },
    /// The string is in no known notation; Golly would look for a rule file.
    #[error("the rule {0} is unknown, and rule files (rule tables and trees) are not supported")]
    Unknown(String),
}

fn article(noun: &str) -> &'static str {
    if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" }
}

impl Rule {
    fn new(name: String, table: Table, grid: Option<Grid>) -> Self {
        Self(Arc::new(Definition { name, tables: table.without_b0(), strobes: table.strobes(), grid }))
    }

    /// Parses a rule as [`str::parse`] does, and tells what the string names that the rule
    /// does not keep: the markings of a History or Super rule.
    ///
    /// ```
    /// use hashlife::{Rule, Warning};
    /// let parsed = Rule::parse_with_warning("LifeHistory")?;
    /// assert_eq!(parsed, (Rule::default(), Some(Warning::MarkingsDropped)));
    /// # Ok::<(), hashlife::RuleError>(())
    /// ```
    pub fn parse_with_warning(text: &str) -> Result<(Rule, Option<Warning>), RuleError> {
        let parsed = parse(text)?;
        Ok((parsed.rule, (parsed.states > 2).then_some(Warning::MarkingsDropped)))
    }

    /// Whether the rule has a bounded grid, even one with an infinite side.
    pub fn has_grid(&self) -> bool {
        self.grid().is_some()
    }

    /// The cells of the grid, if both of its sides are finite.
    pub fn bounds(&self) -> Option<Rect> {
        let grid = self.grid().filter(|grid| grid.width > 0 && grid.height > 0)?;
        Some(Rect::new(grid.left(), grid.top(), grid.width, grid.height))
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.0.grid.as_ref()
    }

    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self(Arc::new(Definition { name: self.0.name.clone(), grid, ..*self.0 }))
    }

    /// The tables for steps from even and from odd generations. Both leave empty space empty.
    pub(crate) fn tables(&self) -> &[Table; 2] {
        &self.0.tables
    }

    /// Whether odd and even generations step differently, as under B0 without S8.
    pub(crate) fn alternates(&self) -> bool {
        self.0.tables[0] != self.0.tables[1]
    }

    /// Whether the rule has B0 without S8. Even so its two tables may be equal.
    pub(crate) fn strobes(&self) -> bool {
        self.0.strobes
    }

    /// Whether cells evolve as in Conway's Life, whatever the name and the grid.
    pub(crate) fn is_life(&self) -> bool {
        self.0.tables == [Table::LIFE; 2]
    }

    /// The rotations and reflections that the rule cannot tell apart.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::of(&self.0.tables)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::new("B3/S23".into(), Table::LIFE, None)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// A History or Super rule gives the two-state rule that its live cells follow.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        parse(text).map(|parsed| parsed.rule)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)?;
        self.grid().map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
