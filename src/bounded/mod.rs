//! Steps patterns on bounded grids.
//!
//! Far from every edge a grid is the plane, so Hashlife runs for as many generations as there
//! are cells to spare. Near an edge, [`Tiles`] take one generation at a time. Both look out for
//! a state that returns (by Brent's method, which keeps one earlier state), and then skip all
//! the whole cycles that remain. Rules of more states or a longer reach take a [`rim`] in place
//! of tiles.

mod rim;
mod tiles;

use crate::base::error::{Fault, Halt};
use crate::base::geometry::Rect;
use crate::engine::kernel::Kernel;
use crate::engine::step::{Layers, Recursion};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{self, Held, Tree};
use crate::rule::Grid;
use crate::space::Pattern;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use tiles::Tiles;

/// With fewer cells than this to the nearest edge, tiles are used.
const LEAST_MARGIN: u64 = 48;
/// Tiles run this many generations between updates of the tree: enough to make copying them
/// cheap, and even, so that a state that returns does so with its parity.
const TILE_STRIDE: u64 = 256;

/// What one step on a grid remembers between its strides.
#[derive(Default)]
pub(crate) struct Walk {
    /// The present, if the last stride ran on tiles, and their origin.
    tiles: Option<(Tiles, (BigInt, BigInt))>,
    landmark: Option<Landmark>,
    strides: u64,
}

/// An earlier state, moved to the origin along any infinite side.
struct Landmark {
    cells: Held,
    anchor: (BigInt, BigInt),
    generation: BigUint,
}

/// The corner of a pattern's box along the axes on which it could move for ever, and 0 on the
/// others.
pub(crate) fn anchor(grid: Option<&Grid>, bounds: &Rect) -> (BigInt, BigInt) {
    let along = |side: Option<u32>, start: &BigInt| if side.unwrap_or(0) == 0 { start.clone() } else { BigInt::ZERO };
    (along(grid.map(|grid| grid.width), &bounds.x), along(grid.map(|grid| grid.height), &bounds.y))
}

/// Every cell that is live in the next so many generations of a pattern near the origin of the
/// plane, in no order. The plane is a grid with two infinite sides.
pub(crate) fn trace(
    store: &Store,
    kernel: &Kernel,
    pattern: &Pattern,
    generations: u64,
) -> Result<Vec<(i64, i64)>, Fault> {
    Ok(Tiles::new(store, pattern, Grid::plane(0, 0), &Default::default())?.trace(kernel, generations)?)
}

impl Walk {
    /// The cells of `now`, which has some, after at most `remaining` generations, and how many.
    /// Hashlife takes at most `stride`.
    pub fn stride(
        &mut self,
        store: &mut Store,
        engine: &mut Recursion,
        now: &Pattern,
        stride: &BigUint,
        remaining: &BigUint,
    ) -> Result<(Held, BigUint), Fault> {
        let grid = now.rule.grid().expect("the caller saw a grid");
        let bounds = tree::bounds(store, now.tree()).expect("the caller saw cells");
        let anchor = anchor(Some(grid), &bounds);
        let margin = grid.margin(&bounds).expect("edits keep cells inside the grid");
        let odd = now.generation.bit(0);

        let (tree, generations) = if let Some(skipped) = self.skip_cycles(store, now, &anchor, remaining)? {
            self.tiles = None;
            skipped
        } else if !now.rule.is_binary() {
            let (tree, generations) = rim::stride(store, engine, now, margin, stride.to_u64().unwrap_or(u64::MAX))?;
            (tree, generations.into())
        } else if margin >= LEAST_MARGIN {
            self.tiles = None;
            let generations = stride.clone().min((margin & !1).into());
            (engine.advance(store, Layers::single(now.tree()), &generations, odd)?.trees[0], generations)
        } else {
            let (tiles, (x, y)) = match &mut self.tiles {
                Some(tiles) => tiles,
                none => none.insert((Tiles::new(store, now, *grid, &anchor)?, anchor)),
            };
            let taken = remaining.to_u64().unwrap_or(u64::MAX).min(TILE_STRIDE);
            let period = tiles.run(engine.kernel(), taken)?;
            let skipped = period.map_or(BigUint::ZERO, |period| (remaining - taken) / period * period);
            let drawn = tiles.draw(store)?;
            let drawn = Held::new(store, drawn);
            (store.retrying(Keep::Nothing, |store| tree::shift(store, drawn.tree(), x, y))?, skipped + taken)
        };
        Ok((Held::new(store, tree), generations))
    }

    /// If the present repeats the landmark, perhaps further along an infinite side: the cells
    /// after all the whole cycles that remain, and their generations.
    fn skip_cycles(
        &mut self,
        store: &mut Store,
        now: &Pattern,
        anchor: &(BigInt, BigInt),
        remaining: &BigUint,
    ) -> Result<Option<(Tree, BigUint)>, Halt> {
        let anchored = tree::shift(store, now.tree(), &-&anchor.0, &-&anchor.1)?;
        if let Some(landmark) = self.landmark.as_ref().filter(|landmark| landmark.cells.tree() == anchored) {
            let period = &now.generation - &landmark.generation;
            if !period.is_zero() && period <= *remaining && (period.is_even() || !now.rule.alternates()) {
                let cycles = remaining / &period;
                let moved = |now: &BigInt, then: &BigInt| (now - then) * BigInt::from(cycles.clone());
                let tree = tree::shift(
                    store,
                    now.tree(),
                    &moved(&anchor.0, &landmark.anchor.0),
                    &moved(&anchor.1, &landmark.anchor.1),
                )?;
                *self = Self::default();
                return Ok(Some((tree, cycles * period)));
            }
        }
        self.strides += 1;
        if self.strides.is_power_of_two() {
            self.landmark = Some(Landmark {
                cells: Held::new(store, anchored),
                anchor: anchor.clone(),
                generation: now.generation.clone(),
            });
        }
        Ok(None)
    }
}
