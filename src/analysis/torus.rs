//! Lays a torus out on the plane, so that objects across its edges are seen whole.

use super::ash::Body;
use super::orbit::{Cell, influence};
use crate::error::{Error, Halt};
use crate::geometry::{Coord, Rect};
use crate::limits;
use crate::monitor::Monitor;
use crate::pattern::Pattern;
use crate::rule::Grid;
use crate::space::Space;
use crate::store::{Cache, Store};
use crate::tree::{self, Canvas, Op, Tree};
use hashbrown::HashSet;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// Cells this close together stay together. It is enough for the parts of common oscillators.
const REACH: i64 = 4;

impl Space {
    /// A pattern with no grid around it. Cells that are close across an edge of a torus are put
    /// beside each other.
    pub(super) fn off_grid(&mut self, pattern: &Pattern) -> Result<Pattern, Error> {
        let mut plane = pattern.on_plane();
        if let Some(grid) = pattern.rule.grid().copied().filter(|grid| grid.lattice().is_some())
            && let Some((list, _lease)) = self.listed(&plane.cells, limits::ANALYSED_CELLS)?
            && let Some(cells) = list.iter().map(|(x, y)| near(&x.to_big(), &y.to_big())).collect::<Option<Vec<_>>>()
        {
            plane.cells = self.build(|store| unwrapped(store, &cells, &grid))?;
        }
        Ok(plane)
    }
}

/// A cell, unless it is very far along an infinite side.
fn near(x: &BigInt, y: &BigInt) -> Option<Cell> {
    let small = |at: &BigInt| at.to_i64().filter(|at| at.unsigned_abs() < 1 << 60);
    small(x).zip(small(y))
}

/// Draws each cluster of cells outwards from its first, wherever that leads.
fn unwrapped(store: &mut Store, cells: &[Cell], grid: &Grid) -> Result<Tree, Halt> {
    let mut left: HashSet<Cell> = cells.iter().copied().collect();
    let (mut canvas, mut found) = (Canvas::new(store), Vec::new());
    for first in cells {
        found.extend(left.take(first));
        while let Some((x, y)) = found.pop() {
            canvas.draw(&Coord::Small(x), &Coord::Small(y), 1)?;
            let around = (-REACH..=REACH).flat_map(|dy| (-REACH..=REACH).map(move |dx| (x + dx, y + dy)));
            found.extend(around.filter(|&position| grid.cell_at(position).is_some_and(|cell| left.remove(&cell))));
        }
    }
    canvas.finish()
}

/// Whether `grid` is a torus on which no two positions that the bodies influence in one cycle
/// are the same cell. They then behave on it as on the plane.
pub(super) fn wraps_without_overlap(bodies: &[Body], grid: &Grid, monitor: &Monitor) -> Result<bool, Halt> {
    let mut positions: Cache<Option<Cell>, Option<Cell>> = Cache::new(monitor);
    for body in bodies {
        let origin = grid.lattice().and_then(|_| near(&body.origin.0, &body.origin.1));
        let Some((left, top)) = origin else { return Ok(false) };
        for (position, _) in body.orbit.phases.iter().flatten().flat_map(|(x, y)| influence((left + x, top + y))) {
            if *positions.get_or_default(grid.cell_at(position))?.get_or_insert(position) != position {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The cells of a torus, with enough copies around them to hold anything that starts on it and is
/// no larger.
pub(super) fn tiled(store: &mut Store, mut tree: Tree, grid: &Grid) -> Result<Tree, Halt> {
    for (dx, dy) in grid.lattice().into_iter().flatten() {
        let row = tree;
        for turns in [-2, -1, 1, 2] {
            let copy = tree::shift(store, row, &(turns * dx).into(), &(turns * dy).into())?;
            tree = tree::combine(store, Op::Or, tree, copy)?;
        }
    }
    Ok(tree)
}

/// The cells that lie on the grid itself.
pub(super) fn cropped(store: &mut Store, tree: Tree, grid: &Grid) -> Result<Tree, Halt> {
    let Some(Rect { mut x, mut y, mut width, mut height }) = tree::bounds(store, tree) else { return Ok(tree) };
    if grid.width > 0 {
        (x, width) = (grid.left().into(), grid.width.into());
    }
    if grid.height > 0 {
        (y, height) = (grid.top().into(), grid.height.into());
    }
    tree::crop(store, tree, &Rect { x, y, width, height })
}
