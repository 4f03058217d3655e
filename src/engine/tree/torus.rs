//! A torus as a part of the plane that repeats.

use crate::base::error::Halt;
use crate::base::geometry::Rect;
use crate::engine::store::Store;
use crate::engine::tree::{self, Op, Tree};
use crate::rule::Grid;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// By how many cells a box can grow, across and down, with no cell having two of its copies for
/// neighbours. It is 0 on any grid but a torus.
pub(crate) fn room_around(grid: &Grid, bounds: &Rect) -> u64 {
    let along = |side: u32, size: &BigUint| match side {
        0 => u64::MAX,
        _ => u64::from(side).saturating_sub(size.to_u64().unwrap_or(u64::MAX)).saturating_sub(2),
    };
    grid.lattice().map_or(0, |_| along(grid.width, &bounds.width).min(along(grid.height, &bounds.height)))
}

type Turn = (i64, i64);

/// A torus's turn across, and both its turns. One over a shifted edge goes first, as it moves the
/// other way too.
fn turns_in_order(grid: &Grid) -> (Turn, [Turn; 2]) {
    let [across, down] = grid.lattice().expect("the grid is a torus");
    (across, if across.1 == 0 { [down, across] } else { [across, down] })
}

/// Cells moved any distance: round the grid if that is a torus, and otherwise as on the plane.
pub(crate) fn shift_on(
    store: &mut Store,
    tree: Tree,
    grid: Option<&Grid>,
    dx: &BigInt,
    dy: &BigInt,
) -> Result<Tree, Halt> {
    match grid.filter(|grid| grid.lattice().is_some()) {
        Some(grid) => rolled(store, tree, grid, dx.clone(), dy.clone()),
        None => tree::shift(store, tree, dx, dy),
    }
}

/// The cells of a torus, moved any distance round it.
pub(crate) fn rolled(store: &mut Store, tree: Tree, grid: &Grid, mut dx: BigInt, mut dy: BigInt) -> Result<Tree, Halt> {
    let (across, order) = turns_in_order(grid);
    // Whole turns change nothing.
    for turn in order.into_iter().filter(|&turn| turn != (0, 0)) {
        let turns = if turn == across { dx.div_floor(&turn.0.into()) } else { dy.div_floor(&turn.1.into()) };
        dx -= &turns * turn.0;
        dy -= &turns * turn.1;
    }
    let moved = tree::shift(store, tree, &dx, &dy)?;
    let copies = tiled(store, moved, grid)?;
    cropped(store, copies, grid)
}

/// Cells that lie anywhere, brought onto a torus. They stay where they are if the grid is no torus,
/// or if they are too wide or too high for it, as some might then land on others.
pub(crate) fn wrapped(store: &mut Store, tree: Tree, grid: &Grid) -> Result<Tree, Halt> {
    let fits = |side: u32, size: &BigUint| side == 0 || *size <= side.into();
    match tree::bounds(store, tree) {
        Some(Rect { x, y, width, height })
            if grid.lattice().is_some() && fits(grid.width, &width) && fits(grid.height, &height) =>
        {
            let in_the_corner = tree::shift(store, tree, &(grid.left() - &x), &(grid.top() - &y))?;
            rolled(store, in_the_corner, grid, x - grid.left(), y - grid.top())
        }
        _ => Ok(tree),
    }
}

/// The cells of a torus, with enough copies around them to hold anything that starts on it and is
/// no larger.
pub(crate) fn tiled(store: &mut Store, mut tree: Tree, grid: &Grid) -> Result<Tree, Halt> {
    for (dx, dy) in grid.lattice().into_iter().flatten() {
        let row = tree;
        for turns in [-2, -1, 1, 2] {
            let copy = tree::shift(store, row, &(turns * dx).into(), &(turns * dy).into())?;
            tree = tree::combine(store, Op::Or, tree, copy)?;
        }
    }
    Ok(tree)
}

/// The cells of a torus with those of its copies that lie `within` so many cells, at most a side.
pub(crate) fn surrounded(store: &mut Store, mut tree: Tree, grid: &Grid, within: u64) -> Result<Tree, Halt> {
    let (across, order) = turns_in_order(grid);
    // The copies across a shifted edge stick out, so the others must reach further.
    let is_shifted = order[0].0 != 0 && order[0].1 != 0;
    for (number, (dx, dy)) in order.into_iter().enumerate().filter(|&(_, turn)| turn != (0, 0)) {
        let (row, is_across) = (tree, (dx, dy) == across);
        let Some(bounds) = tree::bounds(store, row) else { break };
        for &turns in if is_shifted && number == 1 { &[-2, -1, 1, 2][..] } else { &[-1, 1] } {
            let mut wanted = bounds.clone();
            if is_across {
                (wanted.x, wanted.width) =
                    ((grid.left() - within as i64 - turns * dx).into(), (u64::from(grid.width) + 2 * within).into());
            } else {
                (wanted.y, wanted.height) =
                    ((grid.top() - within as i64 - turns * dy).into(), (u64::from(grid.height) + 2 * within).into());
            }
            let strip = tree::crop(store, row, &wanted)?;
            let copy = tree::shift(store, strip, &(turns * dx).into(), &(turns * dy).into())?;
            tree = tree::combine(store, Op::Or, tree, copy)?;
        }
    }
    Ok(tree)
}

/// The cells that lie on the grid itself.
pub(crate) fn cropped(store: &mut Store, tree: Tree, grid: &Grid) -> Result<Tree, Halt> {
    let Some(Rect { mut x, mut y, mut width, mut height }) = tree::bounds(store, tree) else { return Ok(tree) };
    if grid.width > 0 {
        (x, width) = (grid.left().into(), grid.width.into());
    }
    if grid.height > 0 {
        (y, height) = (grid.top().into(), grid.height.into());
    }
    tree::crop(store, tree, &Rect { x, y, width, height })
}
