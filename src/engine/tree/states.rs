//! The states of a tree's cells: reading, counting and replacing them.

use super::measure::{Tally, leaf_at, tally};
use super::rebuild::{Recipe, rebuild};
use super::{Fold, Part, Tree, trim};
use crate::base::error::Halt;
use crate::engine::store::{Id, Quad, Store};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

pub(crate) fn state(store: &Store, tree: Tree, x: &BigInt, y: &BigInt) -> u8 {
    leaf_at(store, tree, x, y).map_or(0, |(leaf, x, y)| store.patch(leaf)[y][x])
}

pub(crate) fn highest_state(store: &Store, tree: Tree) -> Result<u8, Halt> {
    Fold::new(&store.monitor).value(store, tree.id, tree.level, |part| {
        Ok(match part {
            Part::Leaf(_, id) if id.is_sliced() => store.patch(id).as_flattened().iter().copied().fold(0, u8::max),
            Part::Leaf(..) => 1,
            Part::Node(_, quadrants) => quadrants.into_iter().fold(0, u8::max),
        })
    })
}

/// Each state but 0 that occurs, with the number of its cells.
pub(crate) fn state_counts(store: &Store, tree: Tree) -> Result<Vec<(u8, BigUint)>, Halt> {
    let mut totals = vec![BigUint::ZERO; 256];
    tally(store, tree, |Tally::<BigUint> { leaves, times }| {
        let mut counts = [0u32; 256];
        for leaf in leaves.into_iter().filter(|leaf| !leaf.is_empty()) {
            store.patch(leaf).as_flattened().iter().for_each(|&state| counts[usize::from(state)] += 1);
        }
        for (total, count) in totals.iter_mut().zip(counts).skip(1).filter(|(_, count)| *count > 0) {
            *total += &times * count;
        }
    })?;
    Ok((0..=255).zip(totals).filter(|(_, total)| !total.is_zero()).collect())
}

/// The new state for each state.
struct Recolouring<'a>(&'a [u8; 256]);

impl Recipe for Recolouring<'_> {
    type Key = Id;

    fn shortcut(&self, square: Id, _: u32) -> Option<Id> {
        square.is_empty().then_some(square)
    }

    fn leaf(&self, store: &mut Store, leaf: Id) -> Result<Id, Halt> {
        store.leaf_of(&store.patch(leaf).map(|row| row.map(|state| self.0[usize::from(state)])))
    }

    fn quadrants(&self, store: &Store, square: Id, _: u32) -> Quad {
        store.children(square)
    }
}

/// Replaces each state by its entry in `states`, whose first is 0.
pub(crate) fn recolour(store: &mut Store, tree: Tree, states: &[u8; 256]) -> Result<Tree, Halt> {
    let [id] = rebuild(store, &Recolouring(states), [tree.id], tree.level)?;
    trim(store, Tree { id, ..tree })
}

/// Gives every occupied cell one state.
pub(crate) fn paint(store: &mut Store, tree: Tree, state: u8) -> Result<Tree, Halt> {
    recolour(store, tree, &std::array::from_fn(|old| if old == 0 { 0 } else { state }))
}
