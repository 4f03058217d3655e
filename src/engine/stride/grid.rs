//! A stride on a bounded grid.
//!
//! Far from every edge a grid is the plane, so the recursion runs for as many generations as there
//! are cells to spare. Near an edge, [`GridTiles`] take one generation at a time. Rules of more
//! states or a longer reach take a [`rim`] in place of tiles.

use super::{Snapshot, anchor, rim};
use crate::base::error::Fault;
use crate::engine::step::{Layers, Recursion};
use crate::engine::store::{Keep, Store};
use crate::engine::tiles::GridTiles;
use crate::engine::tree::{self, Held};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// With fewer cells than this to the nearest edge, tiles are used.
const LEAST_MARGIN: u64 = 48;
/// Tiles run this many generations between updates of the tree, which makes copying them cheap.
const TILE_STRIDE: u64 = 256;

/// The present and the cell that it is counted from, if the last stride ran on tiles.
#[derive(Default)]
pub(super) struct GridWalk(Option<(GridTiles, (BigInt, BigInt))>);

impl GridWalk {
    /// The cells of `now`, which has some, after at most `remaining` generations, and how many.
    /// The recursion takes at most `stride`.
    pub fn stride(
        &mut self,
        store: &mut Store,
        recursion: &mut Recursion,
        now: &Snapshot,
        stride: &BigUint,
        remaining: &BigUint,
    ) -> Result<(Held, BigUint), Fault> {
        let grid = now.rule.grid().expect("the caller saw a grid");
        let bounds = tree::bounds(store, now.tree()).expect("the caller saw cells");
        let margin = grid.margin(&bounds).expect("edits keep cells inside the grid");
        let (last_tiles, odd) = (self.0.take(), now.generation.bit(0));

        let (tree, generations) = if !now.rule.is_binary() {
            rim::stride(store, recursion, now, margin, stride.to_u64().unwrap_or(u64::MAX))?
        } else if margin >= LEAST_MARGIN {
            let generations = stride.to_u64().unwrap_or(u64::MAX).min(margin & !1);
            (recursion.advance(store, Layers::single(now.tree()), &generations.into(), odd)?.trees[0], generations)
        } else {
            let (mut tiles, (x, y)) = match last_tiles {
                Some(last) => last,
                None => {
                    let origin = anchor(Some(grid), &bounds);
                    (GridTiles::new(store, now.tree(), &now.rule, odd, &origin)?, origin)
                }
            };
            let generations = remaining.to_u64().unwrap_or(u64::MAX).min(TILE_STRIDE);
            recursion.work += tiles.run(recursion.kernel(), generations)?;
            let drawn = tiles.draw(store)?;
            let drawn = Held::new(store, drawn);
            let placed = store.retrying(Keep::Nothing, |store| tree::shift(store, drawn.tree(), &x, &y))?;
            self.0 = (!tiles.are_mostly_empty()).then_some((tiles, (x, y)));
            (placed, generations)
        };
        Ok((Held::new(store, tree), generations.into()))
    }
}
