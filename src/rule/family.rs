//! The families of rules, each in the form that the steppers read.

use super::{DecisionTree, Table};
use std::ops::RangeInclusive;

/// How cells change. Empty space always stays empty. A pair of tables is for steps from even and from odd generations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Two states on the 3x3 neighbourhood, in whatever notation. For B0, see [`Table::without_b0`].
    Binary([Table; 2]),
    /// Only state 1 counts. A cell that does not survive ages through the other states to 0.
    Generations([Table; 2]),
    /// History and Super: odd states follow the table, and the others are markings.
    Marked(Underlying),
    Investigator(Underlying),
    /// A rule file's table or tree, and any other rule of range 1.
    Decided(DecisionTree),
    /// Larger than Life, and HROT.
    Larger(Larger),
}

/// The two-state rule under a rule with markings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Underlying {
    /// Without B0.
    pub tables: [Table; 2],
    /// The cells that count as next to the centre, as bits of a [`Table`]'s neighbourhood.
    pub neighbours: u16,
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
    /// For steps from even and from odd generations.
    pub conditions: [Conditions; 2],
    /// If so, nothing ages. A cell counts those in the state after its own, and takes that state where one is born.
    pub is_cyclic: bool,
}

impl Larger {
    /// The weight of an offset from a cell, whose place is counted as for `flips`.
    pub fn weight(&self, (x, y): (i64, i64), (dx, dy): (i64, i64)) -> i32 {
        let (reach, dy) = (i64::from(self.reach), if self.flips && (x ^ y) & 1 == 1 { -dy } else { dy });
        if dx.abs().max(dy.abs()) > reach {
            0
        } else {
            self.weights[((dy + reach) * (2 * reach + 1) + dx + reach) as usize]
        }
    }

    /// Whether it just counts the cells of state 1 in the square, with or without the centre.
    pub fn counts_square(&self) -> bool {
        let centre = self.weights.len() / 2;
        let is_square = self.weights.iter().enumerate().all(|(at, &weight)| weight == 1 || (at, weight) == (centre, 0));
        let counts_live = self.state_weights.iter().zip(0..).all(|(&weight, state)| weight == i32::from(state == 1));
        is_square && counts_live && !self.is_cyclic
    }

    /// What a `state` weighs in the count of a cell that is in its `own`.
    pub fn state_weight(&self, own: u8, state: u8) -> i32 {
        match self.is_cyclic {
            true => (usize::from(state) == (usize::from(own) + 1) % self.state_weights.len()).into(),
            false => self.state_weights[usize::from(state)],
        }
    }
}

/// The counts at which state 0 becomes 1, and at which state 1 stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conditions {
    pub birth: Vec<RangeInclusive<i32>>,
    pub survival: Vec<RangeInclusive<i32>>,
}
