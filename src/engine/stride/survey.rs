//! Finding the tiles and the period of a grid of metapixels, from the pattern itself.
//!
//! These are only guesses. Nothing that is wrong here can make a result wrong.

use super::Snapshot;
use super::runner::advance_by;
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::lift::Catalogue;
use crate::engine::step::{Recursion, Scale};
use crate::engine::store::{Cache, Id, Store};
use crate::engine::tree::{Tree, tiling};
use num_bigint::BigUint;
use std::ops::RangeInclusive;

/// The slices that a period may have. In the least, light crosses two tiles.
const SLICES: RangeInclusive<usize> = 8..=256;

/// A pattern at some point of its period.
pub(super) struct Phase {
    pub pattern: Snapshot,
    pub different_tiles: usize,
}

/// The highest of the `levels` at which the pattern looks like a grid of tiles. They combine into half as
/// many different blocks again, some small square lies in a third of them, and no quarter lies in each twice.
pub(super) fn tile_level(store: &Store, pattern: Tree, levels: RangeInclusive<u32>) -> Result<Option<u32>, Halt> {
    let commonest =
        |level: u32| Ok::<_, Halt>(tiling::tiles(store, pattern, level)?.values().copied().max().unwrap_or(0));
    for level in levels.rev().filter(|level| level + 2 <= pattern.level) {
        let (tiles, blocks) = (tiling::tiles(store, pattern, level)?, tiling::tiles(store, pattern, level + 1)?);
        if 2 * blocks.len() >= 3 * tiles.len()
            && commonest((level - 3).max(Leaf::LEVEL))? >= count(&tiles) / 3
            && commonest(level - 1)? / 2 < count(&tiles)
        {
            return Ok(Some(level));
        }
    }
    Ok(None)
}

/// The pattern after each slice, up to the first that is made mostly of the same tiles as `now`.
pub(super) fn phases_of_a_period(
    store: &mut Store,
    recursion: &mut Recursion,
    now: &Snapshot,
    catalogue: &Catalogue,
    longest_period: &BigUint,
) -> Result<Option<Vec<Phase>>, Halt> {
    let (mut phases, mut pattern, slice) = (Vec::new(), now.clone(), BigUint::from(catalogue.slice()));
    // A collection changes the ids of the tiles.
    let (mut first, mut collections) =
        (tiling::tiles(store, now.tree(), catalogue.level)?, store.monitor.collections());
    while phases.len() < *SLICES.end() && &slice * (phases.len() + 1) <= *longest_period {
        let cells = advance_by(store, recursion, (&now.rule, &Scale::PLAIN), pattern.cells.clone(), &slice)?;
        pattern = pattern.after(slice.clone(), cells);
        if store.monitor.collections() != collections {
            (first, collections) = (tiling::tiles(store, now.tree(), catalogue.level)?, store.monitor.collections());
        }
        let latest = tiling::tiles(store, pattern.tree(), catalogue.level)?;
        phases.push(Phase { pattern: pattern.clone(), different_tiles: latest.len() });
        let shared = first.iter().map(|(tile, &times)| latest.get(tile).map_or(0, |&later| later.min(times)));
        if shared.fold(0, u64::saturating_add) >= count(&first) / 4 * 3 {
            return Ok(SLICES.contains(&phases.len()).then_some(phases));
        }
    }
    Ok(None)
}

fn count(tiles: &Cache<Id, u64>) -> u64 {
    tiles.values().copied().fold(0, u64::saturating_add)
}
