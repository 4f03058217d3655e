//! Looks at every part of a tree with its surroundings, once for each distinct part.
//!
//! A *window* is four squares. Its *core* is the square of their size at its centre, and the
//! cores of all windows tile the plane.

use super::edit::straddling_quadrants;
use super::rebuild::{Recipe, rebuild};
use super::{Tree, expand, shift};
use crate::base::error::{Fault, Halt};
use crate::engine::kernel::Leaf;
use crate::engine::store::{Cache, Id, Quad, Store};
use num_bigint::{BigInt, BigUint};

const NOTHING: Quad = [Id::EMPTY; 4];

/// What a listed cell is taken to cost, with what is made of it, and its share of the memory.
const CELL_BYTES: usize = 128;
const SHARE: usize = 8;

type Cell = (i64, i64);

/// Calls `keep` with the cells of each distinct window whose core is of `level`, counted from the
/// corner of the core, and with how often it occurs. The tree returned has the cells of each core
/// that `keep` gives back. `None` if some level has more than `most` distinct windows, if one has
/// too many cells to list in a small part of the memory, or if `keep` gives up.
pub(crate) fn sift(
    store: &mut Store,
    tree: Tree,
    level: u32,
    most: usize,
    mut keep: impl FnMut(Vec<Cell>, &BigUint) -> Result<Option<Vec<Cell>>, Fault>,
) -> Result<Option<Tree>, Fault> {
    let tree = expand(store, tree, tree.level.max(level) + 2)?;
    let whole = [tree.id, Id::EMPTY, Id::EMPTY, Id::EMPTY];
    let Some(windows) = count_windows(store, whole, tree.level - level, most)? else { return Ok(None) };
    let side = 1i64 << level;
    let mut cores = Cores { level, known: Cache::new(&store.monitor) };
    let mut lease = store.monitor.lease();
    for (&window, times) in windows.iter() {
        let count = count_four(store, window);
        if count * CELL_BYTES > store.monitor.limit() / SHARE {
            return Ok(None);
        }
        lease.resize(count * CELL_BYTES)?;
        let mut cells = Vec::with_capacity(count);
        list_four(store, window, level, (-side / 2, -side / 2), &mut cells);
        let Some(kept) = keep(cells, times)? else { return Ok(None) };
        cores.known.insert(window, square_of(store, &kept, level)?)?;
    }
    // Each core now stands where the first square of its window did.
    let [id] = rebuild(store, &cores, [whole], tree.level)?;
    let back = BigInt::from(side / 2);
    Ok(Some(shift(store, Tree { id, ..tree }, &back, &back)?))
}

/// How often each window occurs, so many `levels` below `whole`.
fn count_windows(store: &Store, whole: Quad, levels: u32, most: usize) -> Result<Option<Cache<Quad, BigUint>>, Halt> {
    let mut windows = Cache::new(&store.monitor);
    windows.insert(whole, BigUint::from(1u32))?;
    let mut digits = store.monitor.lease();
    for depth in 0..levels as usize {
        digits.resize(5 * windows.len() * (depth / 4))?;
        let mut below: Cache<Quad, BigUint> = Cache::new(&store.monitor);
        for (&window, times) in windows.iter() {
            for part in straddling_quadrants(store, window, 0, 0).into_iter().filter(|&part| part != NOTHING) {
                *below.get_or_default(part)? += times;
            }
        }
        if below.len() > most {
            return Ok(None);
        }
        windows = below;
    }
    Ok(Some(windows))
}

/// The population of four squares of a low level.
fn count_four(store: &Store, four: Quad) -> usize {
    let count = |square: Id| match square.is_leaf() {
        true => store.bitmap(square).population() as usize,
        false => count_four(store, store.children(square)),
    };
    four.into_iter().filter(|square| !square.is_empty()).map(count).sum()
}

/// Lists the cells of four squares of `level`, which is low.
fn list_four(store: &Store, four: Quad, level: u32, (left, top): Cell, cells: &mut Vec<Cell>) {
    for (square, (column, row)) in four.into_iter().zip([(0, 0), (1, 0), (0, 1), (1, 1)]) {
        let (left, top) = (left + (column << level), top + (row << level));
        if square.is_leaf() {
            cells.extend(store.bitmap(square).cells().map(|(x, y)| (left + i64::from(x), top + i64::from(y))));
        } else if !square.is_empty() {
            list_four(store, store.children(square), level - 1, (left, top), cells);
        }
    }
}

/// The square of `level`, which is low, that holds these cells modulo its side.
fn square_of(store: &mut Store, cells: &[Cell], level: u32) -> Result<Id, Halt> {
    if level == Leaf::LEVEL || cells.is_empty() {
        let mut leaf = Leaf::EMPTY;
        cells.iter().for_each(|&(x, y)| leaf.0[y as usize % 32] |= 1 << (x % 32));
        return store.leaf(&leaf);
    }
    let mut quadrants = NOTHING;
    for (quadrant, place) in quadrants.iter_mut().zip([(0, 0), (1, 0), (0, 1), (1, 1)]) {
        let is_here = |&(x, y): &Cell| (x >> (level - 1) & 1, y >> (level - 1) & 1) == place;
        *quadrant = square_of(store, &Vec::from_iter(cells.iter().copied().filter(is_here)), level - 1)?;
    }
    store.node(quadrants)
}

/// Puts in place of each window of one level the core that is known for it.
struct Cores {
    level: u32,
    known: Cache<Quad, Id>,
}

impl Recipe for Cores {
    type Key = Quad;

    fn shortcut(&self, window: Quad, level: u32) -> Option<Id> {
        if window == NOTHING { Some(Id::EMPTY) } else { (level == self.level).then(|| self.known[&window]) }
    }

    fn leaf(&self, _: &mut Store, _: Quad) -> Result<Id, Halt> {
        unreachable!("cores are no smaller than leaves")
    }

    fn quadrants(&self, store: &Store, window: Quad, _: u32) -> [Quad; 4] {
        straddling_quadrants(store, window, 0, 0)
    }
}
