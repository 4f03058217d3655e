//! The bottom of the recursion, which is all that differs between families of rules.
//!
//! | Family | Lowest level | Stepped as |
//! |---|---|---|
//! | Two states | 64x64 | one bitmap |
//! | Generations, History, Super, Investigator | 64x64 | several slices |
//! | Decision trees | 8x8 | four blocks of bytes |
//! | Larger than Life | 64x64, or more for a long reach | a sheet of bytes |

use super::scale::Scale;
use super::stack::Stage;
use crate::base::error::Halt;
use crate::engine::kernel::{Kernel, Layered, Leaf, Sheet, Simd, SummedAreaStepper, TreeStepper, depth_for};
use crate::engine::store::Store;
use crate::engine::tree::Tree;
use crate::rule::{Family, Rule, Table};
use std::sync::atomic::AtomicBool;

pub(super) enum Stepper {
    Bitmap,
    Slices(Layered),
    Blocks(Box<TreeStepper>),
    Sheet(Box<SummedAreaStepper>),
}

pub(super) struct Base {
    pub stepper: Stepper,
    /// The two-state rule, where there is one.
    pub kernel: Kernel,
    /// It is plain for all but a bitmap.
    pub scale: Scale,
    /// The level at which the recursion ends.
    pub lowest: u32,
    /// A cell reaches at most 2^this cells in a generation, so a full step is as much shorter.
    pub slowness: u32,
    /// The slices of a leaf.
    pub depth: usize,
    /// Set by a pass that left questions open: a sheet has heeded a stop, or tiles have yet to be learnt.
    pub was_cut_short: AtomicBool,
}

impl Base {
    pub fn new(rule: &Rule, scale: Scale, simd: Simd) -> Self {
        let (stepper, tables) = match rule.family() {
            Family::Binary(tables) => (Stepper::Bitmap, *tables),
            Family::Generations(tables) => {
                (Stepper::Slices(Layered::Ageing { last: (rule.states() - 1) as u8 }), *tables)
            }
            Family::Marked(under) => (Stepper::Slices(Layered::Marked { neighbours: under.neighbours }), under.tables),
            Family::Investigator(under) => {
                (Stepper::Slices(Layered::Investigator { neighbours: under.neighbours }), under.tables)
            }
            Family::Decided(tree) => (Stepper::Blocks(TreeStepper::new(tree).into()), [Table::LIFE; 2]),
            Family::Larger(larger) => {
                (Stepper::Sheet(SummedAreaStepper::new(larger, rule.states()).into()), [Table::LIFE; 2])
            }
        };
        let slowness = rule.reach().next_power_of_two().ilog2();
        let lowest = match stepper {
            Stepper::Blocks(_) => TreeStepper::LEVEL + 1,
            // A full step must be at least a generation, and end on an even one if that matters.
            _ => Tree::LOWEST.max(2 + slowness + u32::from(rule.alternates())),
        };
        let (kernel, depth) = (Kernel::of_tables(&tables, simd), depth_for(rule.states()));
        Self { stepper, kernel, scale, lowest, slowness, depth, was_cut_short: false.into() }
    }

    /// The memory that one for this rule takes, where that is worth counting.
    pub fn bytes(rule: &Rule) -> usize {
        if let Family::Larger(larger) = rule.family() { SummedAreaStepper::bytes(larger) } else { 0 }
    }

    /// The same for the working space of each thread.
    pub fn working_bytes(&self) -> usize {
        if let Stepper::Sheet(_) = self.stepper { Sheet::bytes(1 << self.lowest) } else { 0 }
    }

    /// The generations of a full step at the lowest level.
    #[inline]
    pub fn full_step(&self) -> u32 {
        if let Stepper::Bitmap = self.stepper { self.scale.full_step() } else { 1 << (self.lowest - 2 - self.slowness) }
    }

    /// The level of the nodes whose nine results are leaves or blocks.
    #[inline]
    pub fn above_leaves(&self) -> u32 {
        2 + if matches!(self.stepper, Stepper::Blocks(_)) { TreeStepper::LEVEL } else { Leaf::LEVEL }
    }

    /// The leaves in a result of the lowest level.
    #[inline]
    pub fn leaves_in_result(&self) -> usize {
        1 << (2 * self.lowest.saturating_sub(Tree::LOWEST))
    }

    /// The most tasks in a batch, where the `usual` number would make a leaf each. Tiles are learnt from all
    /// the new squares of one moment, so their batches are never parted.
    #[inline]
    pub fn most_tasks(&self, usual: usize) -> usize {
        if let Scale::Tiles { .. } = self.scale { usize::MAX } else { (usual / self.leaves_in_result()).max(2) }
    }

    /// What a task at the lowest level costs, where any other pass on a task costs one.
    #[inline]
    pub fn work(&self) -> u64 {
        match self.stepper {
            Stepper::Bitmap if matches!(self.scale, Scale::Tiles { .. }) => 16,
            Stepper::Bitmap => 8,
            Stepper::Blocks(_) => 3,
            Stepper::Slices(_) => 48,
            Stepper::Sheet(_) => 48 * self.leaves_in_result() as u64,
        }
    }

    /// Makes room for the leaves that a pass makes of so many `tasks`.
    #[inline]
    pub fn reserve(&self, store: &mut Store, stage: Stage, tasks: usize) -> Result<(), Halt> {
        let leaves = tasks * if stage == Stage::Base { self.leaves_in_result() } else { 4 };
        match self.stepper {
            Stepper::Bitmap => store.leaves.reserve(leaves),
            Stepper::Blocks(_) => store.blocks.reserve(leaves),
            Stepper::Slices(_) | Stepper::Sheet(_) => {
                store.leaves.reserve(leaves * self.depth)?;
                store.sliced.reserve(leaves)?;
                store.nodes.reserve(leaves)
            }
        }
    }
}
