//! Questions about the cells as they are.

use super::Universe;
use super::edit::check_bits;
use crate::error::{Error, Fault, Limit};
use crate::geometry::Rect;
use crate::leaf::Simd;
use crate::limits;
use crate::tree::{self, Held};
use num_bigint::{BigInt, BigUint};

/// What the engine holds, and how it runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// Bytes in use.
    pub memory: usize,
    /// Bytes allowed.
    pub memory_limit: usize,
    /// Quadtree nodes, each with room for a full-speed result.
    pub nodes: usize,
    /// Bitmaps of 32x32 cells.
    pub leaves: usize,
    /// Results of partial steps, and of StreamLife's pairs.
    pub memos: usize,
    /// Collections so far.
    pub collections: u64,
    /// Threads that share wide batches.
    pub threads: usize,
    /// The vector path in use.
    pub simd: Simd,
    /// Whether the last step ended under StreamLife.
    pub streamlife: bool,
}

impl Universe {
    /// Whether a cell is live.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        tree::get(&self.store, self.now.tree(), &x.into(), &y.into())
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        tree::bounds(&self.store, self.now.tree())
    }

    /// The number of live cells.
    pub fn population(&mut self) -> Result<BigUint, Error> {
        self.with_room(|store, now| tree::population(store, now))
    }

    /// The number of live cells in a rectangle.
    pub fn population_in(&mut self, rect: &Rect) -> Result<BigUint, Error> {
        let part = self.part(Some(rect))?;
        self.with_room(|store, _| tree::population(store, part.tree()))
    }

    /// Calls `visit` with the x and y of each live cell, or of each `within` a rectangle, in
    /// reading order, until it fails.
    pub fn for_each_cell(
        &mut self,
        within: Option<&Rect>,
        mut visit: impl FnMut(BigInt, BigInt) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let part = self.part(within)?;
        if self.with_room(|store, _| tree::population(store, part.tree()))? > limits::LISTED_CELLS.into() {
            return Err(Limit::ListedCells.into());
        }
        // If memory runs short on the way, the next attempt skips the cells already visited.
        let mut visited = 0u64;
        self.with_room(|store, _| {
            let mut reached = 0;
            tree::for_each_cell(store, part.tree(), |x, y| {
                reached += 1;
                if reached > visited {
                    visited = reached;
                    visit(x.to_big(), y.to_big())?;
                }
                Ok::<(), Fault>(())
            })
        })
    }

    /// A SHA-256 digest of the cells, the same wherever they lie and in every release.
    pub fn digest(&mut self) -> Result<[u8; 32], Error> {
        self.digest_of(&self.now.cells.clone())
    }

    pub(crate) fn digest_of(&mut self, cells: &Held) -> Result<[u8; 32], Error> {
        let (x, y) =
            tree::bounds(&self.store, cells.tree()).map_or_else(Default::default, |bounds| (-bounds.x, 1 - bounds.y));
        self.with_room(|store, _| tree::shift(store, cells.tree(), &x, &y).and_then(|moved| tree::digest(store, moved)))
    }

    /// The share of live cells, from 0 to 1, in each of `width` x `height` pixels in reading
    /// order. A pixel is 2^`zoom` cells a side, and the first has its corner at that of `rect`;
    /// cells outside `rect` count as dead. Only a pixel with no live cell is 0.
    pub fn densities(&mut self, rect: &Rect, zoom: u32, width: usize, height: usize) -> Result<Vec<f32>, Error> {
        check_bits(rect.bits().max(zoom.into()).saturating_sub(4))?;
        let mut lease = self.store.monitor.lease();
        let rect = Rect {
            width: (BigUint::from(width) << zoom).min(rect.width.clone()),
            height: (BigUint::from(height) << zoom).min(rect.height.clone()),
            ..rect.clone()
        };
        self.with_room(|store, now| {
            lease.resize(width.saturating_mul(height).saturating_mul(size_of::<f32>()))?;
            tree::densities(store, now, &rect, zoom, (width, height))
        })
    }

    /// What the engine holds, and how it runs.
    pub fn stats(&self) -> Stats {
        Stats {
            memory: self.store.monitor.memory(),
            memory_limit: self.options.memory,
            nodes: self.store.nodes.len() - 1,
            leaves: self.store.leaves.len() - 1,
            memos: self.store.memos.len() - 1,
            collections: self.store.monitor.collections(),
            threads: self.options.threads,
            simd: self.options.simd,
            streamlife: self.strategy.is_paired(),
        }
    }

    fn part(&mut self, within: Option<&Rect>) -> Result<Held, Error> {
        let Some(rect) = within else { return Ok(self.now.cells.clone()) };
        check_bits(rect.bits())?;
        self.build(|store, now| tree::crop(store, now, rect))
    }
}
