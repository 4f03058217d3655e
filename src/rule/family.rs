//! The families of rules, each in the form that the steppers read.

use super::Table;
use std::ops::RangeInclusive;

/// How cells change. Empty space always stays empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Two states on the 3x3 neighbourhood, in whatever notation. The tables are for steps from
    /// even and from odd generations; see [`Table::without_b0`].
    Binary([Table; 2]),
    /// Only state 1 counts. A cell that does not survive ages through the other states to 0.
    Generations(Table),
    /// History and Super: odd states follow the table, and the others are markings.
    Marked(Underlying),
    Investigator(Underlying),
    /// A rule file's table or tree.
    Decided(DecisionTree),
    /// Larger than Life, and HROT.
    Larger(Larger),
}

/// The two-state rule under a rule with markings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Underlying {
    /// Without B0.
    pub table: Table,
    /// The cells that count as next to the centre, as bits of a [`Table`]'s neighbourhood.
    pub neighbours: u16,
}

/// A cell's next state, found by asking for the state of one cell after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DecisionTree {
    /// The cells asked about, in order, as offsets of at most 1 from the centre.
    pub inputs: Vec<(i8, i8)>,
    /// A node is one entry for each state of the rule. An entry is where the next node starts, or
    /// after the last input the new state.
    pub entries: Vec<u32>,
    /// Where the first node starts.
    pub root: u32,
}

impl DecisionTree {
    /// The same rule as a table, if it has two states.
    pub(super) fn two_state_table(&self) -> Table {
        Table::from_fn(|cells| {
            let state = |&(x, y): &(i8, i8)| usize::from(cells >> (4 - 3 * y - x) & 1);
            self.inputs.iter().fold(self.root, |node, input| self.entries[node as usize + state(input)]) == 1
        })
    }
}

/// A weighted count over a large neighbourhood. Cells age as in Generations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Larger {
    /// No weight lies further from the centre, along either axis.
    pub reach: u32,
    /// The square of side 2 `reach` + 1 in reading order, with the centre.
    pub weights: Vec<i32>,
    /// Whether the weights are upside down for cells whose coordinates have an odd sum, counted
    /// from (0, 0) or from a grid's top-left cell.
    pub flips: bool,
    /// A cell adds its weight times this for its state. Usually that is 1 for state 1 alone.
    pub state_weights: Vec<i32>,
    /// For steps from even and from odd generations. They differ only under B0 without full survival.
    pub conditions: [Conditions; 2],
}

/// The counts at which state 0 becomes 1, and at which state 1 stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conditions {
    pub birth: Vec<RangeInclusive<i32>>,
    pub survival: Vec<RangeInclusive<i32>>,
}
