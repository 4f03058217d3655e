//! Questions about the cells as they are.

use super::Space;
use crate::base::answer::answer;
use crate::base::error::{Error, Fault, Limit};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::limits::check_bits;
use crate::engine::kernel::Simd;
use crate::engine::options::Algorithm;
use crate::engine::tree::{self};
use crate::space::Pattern;
use num_bigint::{BigInt, BigUint};

answer! {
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
        /// The one that the last step ended under.
        pub algorithm: Algorithm,
        /// The unit of the lattice that it ended on: 16, or 15, 12 or 10 where the pattern's periods fit that better.
        pub lattice: u32,
        /// The period of the metapixels that it ended by running as whole tiles, if it did.
        pub lifted_period: Option<u64>,
    }
}

impl Space {
    /// The state of a cell. Here and below, a cell is *live* in any state but 0.
    pub fn state(&self, pattern: &Pattern, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<u8, Error> {
        self.check_owner(pattern)?;
        Ok(tree::state(&self.engine.store, pattern.tree(), &x.into(), &y.into()))
    }

    /// Each state but 0 that occurs, from the lowest, with the number of its cells.
    pub fn states(&mut self, pattern: &Pattern) -> Result<Vec<(u8, BigUint)>, Error> {
        self.check_owner(pattern)?;
        self.with_room(|store| tree::state_counts(store, pattern.tree()))
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self, pattern: &Pattern) -> Result<Option<Rect>, Error> {
        self.check_owner(pattern)?;
        Ok(self.bounds(pattern))
    }

    /// The same, for a pattern that is known to be this space's.
    pub(crate) fn bounds(&self, pattern: &Pattern) -> Option<Rect> {
        tree::bounds(&self.engine.store, pattern.tree())
    }

    /// The width and the height of a pattern together.
    pub(crate) fn girth(&self, pattern: &Pattern) -> BigUint {
        self.bounds(pattern).map(|bounds| bounds.width + bounds.height).unwrap_or_default()
    }

    /// The number of live cells.
    pub fn population(&mut self, pattern: &Pattern) -> Result<BigUint, Error> {
        self.check_owner(pattern)?;
        self.with_room(|store| tree::population(store, pattern.tree()))
    }

    /// The number of live cells in a rectangle.
    pub fn population_in(&mut self, pattern: &Pattern, rect: &Rect) -> Result<BigUint, Error> {
        self.crop(&pattern.without_marks(), rect).and_then(|part| self.population(&part))
    }

    /// Calls `visit` with the x, the y and the state of each live cell, in reading order, until it fails.
    pub fn for_each_state(
        &mut self,
        pattern: &Pattern,
        mut visit: impl FnMut(BigInt, BigInt, u8) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.population(pattern)? > limits::LISTED_CELLS.into() {
            return Err(Limit::ListedCells.into());
        }
        // If memory runs short on the way, the next attempt skips the cells already visited.
        let mut visited = 0u64;
        self.with_room(|store| {
            let mut reached = 0;
            tree::for_each_state_run(store, pattern.tree(), |x, y, length, state| {
                for along in 0..length {
                    store.monitor.check()?;
                    reached += 1;
                    if reached > visited {
                        visited = reached;
                        visit(x.plus(along).to_big(), y.to_big(), state)?;
                    }
                }
                Ok::<(), Fault>(())
            })
        })
    }

    /// A SHA-256 digest of the cells, the same wherever they lie and in every release.
    pub fn digest(&mut self, pattern: &Pattern) -> Result<[u8; 32], Error> {
        self.check_owner(pattern)?;
        let (x, y) = self.bounds(pattern).map_or_else(Default::default, |bounds| (-bounds.x, 1 - bounds.y));
        self.with_room(|store| tree::shift(store, pattern.tree(), &x, &y).and_then(|moved| tree::digest(store, moved)))
    }

    /// The share of live cells, from 0 to 1, in each of `width` x `height` pixels in reading
    /// order. A pixel is 2^`zoom` cells a side, and the first has its corner at that of `rect`;
    /// cells outside `rect` count as dead. Only a pixel with no live cell is 0.
    pub fn densities(
        &mut self,
        pattern: &Pattern,
        rect: &Rect,
        zoom: u32,
        width: usize,
        height: usize,
    ) -> Result<Vec<f32>, Error> {
        self.raster(pattern, &tree::Plain, rect, zoom, (width, height))
    }

    pub(crate) fn raster<B: tree::Brush>(
        &mut self,
        pattern: &Pattern,
        brush: &B,
        rect: &Rect,
        zoom: u32,
        (width, height): (usize, usize),
    ) -> Result<Vec<B::Ink>, Error> {
        self.check_owner(pattern)?;
        check_bits(rect.bits().max(zoom.into()).saturating_sub(4))?;
        let mut lease = self.engine.store.monitor.lease();
        let rect = Rect {
            width: (BigUint::from(width) << zoom).min(rect.width.clone()),
            height: (BigUint::from(height) << zoom).min(rect.height.clone()),
            ..rect.clone()
        };
        self.with_room(|store| {
            lease.resize(width.saturating_mul(height).saturating_mul(size_of::<B::Ink>()))?;
            tree::raster(store, brush, pattern.tree(), &rect, zoom, (width, height))
        })
    }

    /// What the engine holds, and how it runs.
    pub fn stats(&self) -> Stats {
        Stats {
            memory: self.engine.store.monitor.memory(),
            memory_limit: self.engine.options.memory,
            nodes: self.engine.store.nodes.len() - 1,
            leaves: self.engine.store.leaves.len() - 1,
            memos: self.engine.store.memos.len() - 1,
            collections: self.engine.store.monitor.collections(),
            threads: self.engine.options.threads,
            simd: self.engine.options.simd,
            algorithm: if self.engine.uses_streamlife() { Algorithm::StreamLife } else { Algorithm::Hashlife },
            lattice: self.engine.lattice().unit(),
            lifted_period: self.engine.lifted_period(),
        }
    }
}
