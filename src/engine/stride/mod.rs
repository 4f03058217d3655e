//! A step of any length, taken in *strides*. Each ends at an exact generation, where the step can stop.
//!
//! [`run`] takes them. [`pace`] chooses their length, [`strategy`] their algorithm and [`race`] their
//! lattice, and [`grid`] takes those near the edge of a bounded grid. Between strides, [`jump`] watches
//! for a pattern that [`returns`], which makes all the rest of the step one shift, and [`lifting`] for
//! a grid of metapixels.

mod engine;
mod grid;
mod jump;
mod ledger;
mod lifted;
mod lifting;
mod pace;
mod race;
mod returns;
mod rim;
mod run;
mod runner;
mod scaled;
mod strategy;
mod survey;

pub(crate) use engine::Engine;
pub(crate) use returns::{Cycle, anchor, find_cycle, shift_between};
pub(crate) use run::{Keepsake, Run, StrideState};

use crate::engine::tree::{Held, Tree};
use crate::rule::Rule;
use num_bigint::BigUint;

/// All that decides a pattern's future.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub cells: Held,
    pub generation: BigUint,
    pub rule: Rule,
}

impl Snapshot {
    pub fn tree(&self) -> Tree {
        self.cells.tree()
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.tree() == other.tree() && self.generation == other.generation && self.rule == other.rule
    }

    /// What it becomes, given the cells after so many generations.
    fn after(&self, generations: BigUint, cells: Held) -> Self {
        Self { cells, generation: &self.generation + generations, rule: self.rule.clone() }
    }
}
