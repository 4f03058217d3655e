//! A bounded grid as a piece of the plane, for the rules that tiles cannot step.
//!
//! The cells get a rim of those that they see across the edges. The engine steps them for as long
//! as the rim lasts, and what then lies outside is cut off.

use super::Snapshot;
use crate::base::error::{Fault, Halt};
use crate::base::geometry::{Coord, Rect};
use crate::engine::step::{Layers, Recursion};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{self, Canvas, Held, Op, Tree, torus};
use crate::rule::Grid;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A torus gets a rim of an eighth of its side, or of this many cells if it has them.
const LEAST_RIM: u32 = 32;

/// The cells of `now`, which has `margin` cells to spare, after at `most` so many generations, and how many.
pub(super) fn stride(
    store: &mut Store,
    recursion: &mut Recursion,
    now: &Snapshot,
    margin: u64,
    most: u64,
) -> Result<(Tree, u64), Fault> {
    let grid = now.rule.grid().expect("the caller saw a grid");
    let reach = u64::from(now.rule.reach());
    let keeps_parity = grid.lattice().into_iter().flatten().all(|shift| now.rule.parity().allows(shift.into()));
    let lasting = if keeps_parity { lasting(grid, reach) } else { 1 };
    let generations = most.min(lasting.max(margin / reach));
    let rimmed = match grid.lattice() {
        _ if generations * reach <= margin || !grid.wraps() => now.tree(),
        Some(_) => torus::surrounded(store, now.tree(), grid, generations * reach)?,
        None => with_stand_ins(store, &now.cells, grid)?,
    };
    // The engine counts parity from (0, 0), and a grid from its corner.
    let offset = now.rule.parity().residue(now.rule.first_cell());
    let [dx, dy] = [offset.x, offset.y].map(BigInt::from);
    let start = Layers::single(tree::shift(store, rimmed, &dx, &dy)?);
    let stepped = recursion.advance(store, start, &generations.into(), now.generation.bit(0))?.trees[0];
    let stepped = Held::new(store, stepped);
    let cells = store.retrying(Keep::ResultsOnly, |store| {
        let back = tree::shift(store, stepped.tree(), &-&dx, &-&dy)?;
        torus::cropped(store, back, grid)
    })?;
    Ok((cells, generations))
}

/// The generations that one rim is good for. Only a torus is the same beyond its edges as within.
fn lasting(grid: &Grid, reach: u64) -> u64 {
    let shortest = [grid.width, grid.height].into_iter().filter(|&side| side > 0).min();
    let rim = shortest.filter(|_| grid.lattice().is_some()).map_or(0, |side| (side / 8).max(LEAST_RIM).min(side));
    1 << (u64::from(rim) / reach).max(1).ilog2()
}

/// The cells of a finite grid, with a copy of each on every position just outside that stands for it.
fn with_stand_ins(store: &mut Store, cells: &Held, grid: &Grid) -> Result<Tree, Halt> {
    let inside =
        Rect::new(grid.left() + 1, grid.top() + 1, grid.width.saturating_sub(2), grid.height.saturating_sub(2));
    let inside = tree::rectangle(store, &inside)?;
    let edges = tree::combine(store, Op::Minus, cells.tree(), inside)?;
    let (mut outside, mut lease) = (Vec::new(), store.monitor.lease());
    tree::for_each_state_run(store, edges, |x, y, length, state| {
        let [x, y] = [x, y].map(|at| at.to_big().to_i64().expect("it is on the grid"));
        for cell in (x..x + length as i64).map(|x| (x, y)) {
            let corners = grid.outer_corners().filter(|&corner| grid.cell_at(corner) == Some(cell));
            for position in grid.stand_ins(cell).chain(corners) {
                lease.reserve(&mut outside, 1)?;
                outside.push((position, state));
            }
        }
        Ok::<(), Halt>(())
    })?;
    let mut canvas = Canvas::new(store);
    outside
        .into_iter()
        .try_for_each(|((x, y), state)| canvas.draw_state(&Coord::Small(x), &Coord::Small(y), 1, state))?;
    let rim = canvas.finish()?;
    tree::combine(store, Op::Or, cells.tree(), rim)
}
