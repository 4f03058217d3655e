//! Rules, and the grids they run on.
//!
//! Every notation ends up in a [`Family`]; only the canonical name remembers the notation.

mod alternating;
mod blocks;
mod catagolue;
mod counts;
mod decision;
mod extended;
mod family;
mod file;
mod foreign;
mod games;
mod generations;
mod grid;
mod hensel;
mod larger;
mod library;
mod look;
mod map;
mod marked;
mod names;
mod parity;
mod parse;
mod range;
mod symmetry;
mod table;
mod tiling;
mod triangular;

pub use crate::base::rule_error::RuleError;
pub(crate) use decision::DecisionTree;
pub(crate) use family::{Conditions, Family, Larger, Underlying};
pub(crate) use file::{SURPLUS_ALLOWED, SURPLUS_CAUSE};
pub(crate) use games::standing_alone;
pub(crate) use grid::Grid;
pub use library::RuleLibrary;
pub(crate) use library::{PackedFile, decoded, file_name};
pub(crate) use names::LONGEST as LONGEST_NAME;
pub(crate) use parity::Parity;
pub(crate) use parse::{is_named, parse, split_grid, yields_to_file};
pub use range::{RuleBound, RuleRange};
pub(crate) use symmetry::Symmetry;
pub(crate) use table::Table;
pub(crate) use tiling::Tiling;

use crate::base::answer::{Value, data};
use crate::base::geometry::Rect;
use std::sync::{Arc, OnceLock};
use std::{fmt, str::FromStr};

/// A rule, with its bounded grid if it has one. Parse it from a string as Golly writes them;
/// it displays in canonical form. The default is Conway's Life. Rules are equal if they have one
/// name and grid, and step alike: the comments and colours in a rule's file play no part.
///
/// ```
/// let rule: hashlife::Rule = "23/36:t30".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T30,30");
/// # Ok::<(), hashlife::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Rule(Arc<Definition>);

#[derive(Clone)]
struct Definition {
    name: String,
    /// From 2 to 256.
    states: u32,
    family: Arc<Family>,
    /// B0 without S8: the background is live in odd generations.
    strobes: bool,
    /// As it is written: whether it has B0 of any kind, and on the 3x3 square, which cells are neighbours.
    has_b0: bool,
    neighbours: u16,
    /// Whether Golly knows the notation that it was read from.
    is_gollys: bool,
    symmetries: Arc<OnceLock<Vec<Symmetry>>>,
    grid: Option<Grid>,
    /// Golly runs it with one of its multi-state algorithms.
    state_leaves: bool,
    file: Option<Arc<RuleFile>>,
    /// For a History or Super rule whose markings do not count: the rule, without a grid, in which they do.
    marked: Option<Rule>,
    /// The rule files that came with the pattern that named this rule, for [`RuleLibrary::learn_from`].
    packed_files: Arc<[PackedFile]>,
}

/// What a rule keeps of its file, besides the transitions.
struct RuleFile {
    /// By state. Those beyond the end have their default colours.
    colours: Vec<[u8; 3]>,
    names: Vec<Option<String>>,
    source: Arc<str>,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        let Self { name, states, family, strobes, grid, .. } = self;
        (name, states, family, strobes, grid)
            == (&other.name, &other.states, &other.family, &other.strobes, &other.grid)
    }
}

impl Eq for Definition {}

impl Definition {
    /// A rule that Golly's two-state algorithms run.
    fn binary(name: String, table: Table) -> Self {
        let family = Family::Binary(table.without_b0());
        Self { strobes: table.strobes(), has_b0: table.next(0), state_leaves: false, ..Self::new(name, 2, family) }
    }

    /// A rule whose tree has one root.
    fn decided(name: String, states: u32, tree: DecisionTree) -> Result<Self, String> {
        match states {
            2 => Ok(Self::binary(name, tree.two_state_table())),
            _ if tree.keeps_space_empty() => Ok(Self::new(name, states, Family::Decided(tree))),
            _ => Err("empty space would come to life".into()),
        }
    }

    fn new(name: String, states: u32, family: Family) -> Self {
        Self {
            name,
            states,
            family: Arc::new(family),
            strobes: false,
            has_b0: false,
            neighbours: table::MOORE,
            is_gollys: false,
            symmetries: Arc::default(),
            grid: None,
            state_leaves: true,
            file: None,
            marked: None,
            packed_files: Arc::default(),
        }
    }
}

impl Rule {
    /// The rule that a file defines. In `tree`, empty space must stay empty.
    pub(crate) fn from_file(
        name: String,
        states: u32,
        tree: DecisionTree,
        colours: Vec<[u8; 3]>,
        names: Vec<Option<String>>,
        source: Arc<str>,
    ) -> Self {
        let family = if states == 2 { Family::Binary([tree.two_state_table(); 2]) } else { Family::Decided(tree) };
        let file = Some(Arc::new(RuleFile { colours, names, source }));
        Self(Arc::new(Definition { file, ..Definition::new(name, states, family) }))
    }

    /// The text of the rule's file, if it comes from one.
    pub(crate) fn source(&self) -> Option<&str> {
        self.0.file.as_ref().map(|file| &*file.source)
    }

    /// The same rule, of a pattern that came with these rule files.
    pub(crate) fn with_packed_files(&self, files: Vec<PackedFile>) -> Self {
        Self(Arc::new(Definition { packed_files: files.into(), ..(*self.0).clone() }))
    }

    /// Whether Golly wants macrocell leaves of the form `1 nw ne sw se`, as it may even for two states.
    pub(crate) fn has_state_leaves(&self) -> bool {
        self.0.state_leaves
    }

    /// The same name and grid, with other states and another way to step them.
    pub(crate) fn with_family(&self, states: u32, family: Family) -> Self {
        Self(Arc::new(Definition { states, family: Arc::new(family), symmetries: Arc::default(), ..(*self.0).clone() }))
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u32 {
        self.0.states
    }

    pub(crate) fn family(&self) -> &Family {
        &self.0.family
    }

    /// Whether cells evolve alike on the plane, whatever the names and the grids.
    pub(crate) fn steps_like(&self, other: &Self) -> bool {
        self.0.states == other.0.states && self.0.family == other.0.family
    }

    /// How far a cell can be felt in one generation.
    pub(crate) fn reach(&self) -> u32 {
        if let Family::Larger(larger) = self.family() { larger.reach } else { 1 }
    }

    fn is_larger(&self) -> bool {
        matches!(self.family(), Family::Larger(_))
    }

    /// Whether the rule has two states and the 3x3 neighbourhood.
    pub(crate) fn is_binary(&self) -> bool {
        matches!(self.family(), Family::Binary(_))
    }

    /// Whether it is binary, and the same at every place and in every generation.
    pub(crate) fn is_uniform(&self) -> bool {
        self.is_binary() && !self.alternates() && !self.has_grid()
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

    /// The same rule on the unbounded plane.
    pub fn without_grid(&self) -> Self {
        self.with_grid(None)
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.0.grid.as_ref()
    }

    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self(Arc::new(Definition { grid, ..(*self.0).clone() }))
    }

    /// The tables of a [binary](Self::is_binary) rule, for steps from even and from odd generations.
    pub(crate) fn tables(&self) -> &[Table; 2] {
        let Family::Binary(tables) = self.family() else { unreachable!("the caller saw a binary rule") };
        tables
    }

    /// Whether cells evolve as in Conway's Life, whatever the name and the grid.
    pub(crate) fn is_life(&self) -> bool {
        *self.family() == Family::Binary([Table::LIFE; 2])
    }

    /// The rotations and reflections that the rule cannot tell apart.
    pub(crate) fn symmetries(&self) -> &[Symmetry] {
        self.0.symmetries.get_or_init(|| Symmetry::of(self))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self(Arc::new(Definition::binary("B3/S23".into(), Table::LIFE)))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// A History or Super rule gives the two-state rule that its live cells follow, with
    /// the [marks](Self::with_marks) beside it.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        parse(text)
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

data!(Rule as Text: |rule| Value::Text(rule.to_string()));
