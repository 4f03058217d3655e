//! Counts the objects of a pattern that is too large to list, where it repeats itself.
//!
//! Each distinct window of the tree is looked at once. A *clump* of cells that is small, stands
//! apart, and cycles alone is counted as often as its window occurs, and taken out. Wide clumps go
//! first, so that an oscillator is not robbed of its blocks. What remains is usually little.

use crate::base::error::{Error, Fault};
use crate::engine::kernel::Leaf;
use crate::engine::tree::{self, Held};
use crate::objects::ash::{self, Area, Body, Catalogue, Cell, Effort, Frame, Species, linked};
use crate::space::{Pattern, Space};
use hashbrown::HashMap;
use num_bigint::BigUint;
use std::sync::Arc;

/// Clumps are clusters of squares. These are the levels of those squares: 16, then 4, then 1 cell wide.
const GRAINS: [u32; 3] = [4, 2, 0];
/// A clump is small if it spans at most this many of those squares. A window reaches 16 beyond
/// its core, so it shows such a clump whole, with the two empty lines that end it.
const SMALL: i64 = 14;
/// A pattern does not repeat itself enough if one grain needs more windows, or cells in them.
const WINDOWS: usize = 30_000;
const CELLS: usize = 3_000_000;
/// What is spent on one clump.
const EFFORT: Effort = Effort { generations: 128, steps: 30_000 };

/// Each species, and how many there are of it.
pub(super) type Repeated = Vec<(Arc<Species>, BigUint)>;

/// The clumps whose bodies are all `wanted`, and the pattern without them.
pub(super) fn take_out_repeats(
    space: &mut Space,
    pattern: &Pattern,
    catalogue: &mut Catalogue,
    wanted: fn(&Species) -> bool,
) -> Result<(Repeated, Pattern), Error> {
    let (mut repeated, mut rest) = (Vec::new(), pattern.clone());
    // Windows show only which cells are live, and only what is next to them.
    for grain in GRAINS.into_iter().filter(|_| pattern.rule.is_binary()) {
        let sifted = space.with_room(|store| {
            // What is kept of clumps is a small part of the cells that are looked at.
            let allowance = CELLS.min(store.monitor.limit() / 32);
            let mut sieve = Sieve { grain, wanted, catalogue, clumps: HashMap::new(), allowance };
            let keep = |cells, times: &BigUint| sieve.rest_of(cells, times).map_err(Fault::from);
            let tree = tree::sift(store, rest.tree(), Leaf::LEVEL + grain, WINDOWS, keep)?;
            Ok::<_, Fault>(tree.map(|tree| (Held::new(store, tree), sieve.clumps)))
        })?;
        let Some((cells, clumps)) = sifted else { continue };
        rest.cells = cells;
        for (bodies, times) in clumps.into_values().flatten() {
            repeated.extend(bodies.into_iter().map(|body| (body.species, times.clone())));
        }
    }
    repeated.retain(|(_, times)| *times != BigUint::ZERO);
    Ok((repeated, rest))
}

struct Sieve<'a> {
    grain: u32,
    wanted: fn(&Species) -> bool,
    catalogue: &'a mut Catalogue,
    /// Each small shape met: its bodies and its count, if it is taken out.
    clumps: HashMap<Vec<Cell>, Option<(Vec<Body>, BigUint)>>,
    /// The cells that may still be looked at.
    allowance: usize,
}

impl Sieve<'_> {
    /// Counts the clumps that start in a window's core, and returns the core's other cells.
    fn rest_of(&mut self, cells: Vec<(i64, i64)>, times: &BigUint) -> Result<Option<Vec<(i64, i64)>>, Error> {
        let Some(allowance) = self.allowance.checked_sub(cells.len()) else { return Ok(None) };
        self.allowance = allowance;
        let side = 1 << (Leaf::LEVEL + self.grain);
        let core = Area { low: Cell::ZERO, high: Cell::new(side - 1, side - 1) };
        let mut rest = Vec::new();
        for (clump, is_small) in self.clumps_of(cells) {
            if !clump.iter().any(|&cell| core.holds(cell)) {
                continue;
            }
            match if is_small { self.tally_of(&clump)? } else { None } {
                Some(count) if core.holds(clump[0]) => *count += times,
                Some(_) => {}
                None => rest.extend(core.select(&clump).map(Cell::pair)),
            }
        }
        Ok(Some(rest))
    }

    /// Each clump in reading order, and whether it is small.
    fn clumps_of(&self, cells: Vec<(i64, i64)>) -> Vec<(Vec<Cell>, bool)> {
        let mut cells: Vec<Cell> = cells.into_iter().map(Cell::from).collect();
        cells.sort_unstable();
        let mut squares: Vec<Cell> = cells.iter().map(|cell| cell.square(self.grain)).collect();
        squares.sort_unstable();
        squares.dedup();
        let (mut clumps, mut numbers) = (Vec::new(), HashMap::new());
        for cluster in linked(&squares, 2) {
            let size = Area::of(&cluster).size();
            numbers.extend(cluster.into_iter().map(|square| (square, clumps.len())));
            clumps.push((Vec::new(), size.x.max(size.y) <= SMALL));
        }
        cells.into_iter().for_each(|cell| clumps[numbers[&cell.square(self.grain)]].0.push(cell));
        clumps
    }

    /// The count of a clump's shape, if it is one that is taken out.
    fn tally_of(&mut self, clump: &[Cell]) -> Result<Option<&mut BigUint>, Error> {
        let shape: Vec<Cell> = clump.iter().map(|&cell| cell - clump[0]).collect();
        if !self.clumps.contains_key(&shape) {
            self.allowance = self.allowance.saturating_sub(16 * shape.len());
            let parts = ash::take_apart(&shape, &Frame::default(), EFFORT, self.catalogue, &mut ())?;
            let is_taken = parts.strays.is_empty() && parts.bodies.iter().all(|body| (self.wanted)(&body.species));
            self.clumps.insert(shape.clone(), is_taken.then_some((parts.bodies, BigUint::ZERO)));
        }
        Ok(self.clumps.get_mut(&shape).and_then(Option::as_mut).map(|(_, count)| count))
    }
}
