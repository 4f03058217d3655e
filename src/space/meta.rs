//! Patterns whose cells are patterns themselves.

use super::{Space, check_backgrounds};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::limits::check_bits;
use crate::engine::tree::{self, Held, Op, Tree};
use crate::space::Pattern;
use num_bigint::{BigInt, BigUint};

impl Space {
    /// With a copy of `on` for each live cell, and of `off` for each dead one in the bounding box.
    /// The copy for (x, y) is moved by (x, y) times `pitch`, a power of two. Copies may overlap.
    pub fn metafy(
        &mut self,
        pattern: &Pattern,
        on: &Pattern,
        off: &Pattern,
        pitch: impl Into<BigUint>,
    ) -> Result<Pattern, Error> {
        let (on, off) = (&self.live_cells_alone(on, "metafying")?, &self.live_cells_alone(off, "metafying")?);
        require_two_states(pattern, "metafying")?;
        [on, off].into_iter().try_for_each(|tile| check_backgrounds(pattern, tile))?;
        let zoom = zoom_of(&pitch.into())?;
        let (on, off) =
            (&self.with_rule(on, pattern.rule.without_grid())?, &self.with_rule(off, pattern.rule.without_grid())?);
        let Some(bounds) = self.bounding_box(pattern)? else { return Ok(pattern.clone()) };
        check_bits(bounds.bits() + u64::from(zoom) - 1)?;
        let dead = self.build(|store| {
            let solid = tree::rectangle(store, &bounds)?;
            tree::combine(store, Op::Minus, solid, pattern.tree())
        })?;
        let ons = self.copies(&on.cells, &pattern.cells, zoom)?;
        let offs = self.copies(&off.cells, &dead, zoom)?;
        self.edit(pattern, |store, _| tree::combine(store, Op::Or, ons.tree(), offs.tree()))
    }

    /// The reverse of [`metafy`](Self::metafy): the cell (`x` + i `pitch`, `y` + j `pitch`) becomes
    /// the cell (i, j).
    pub fn sample(
        &mut self,
        pattern: &Pattern,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        pitch: impl Into<BigUint>,
    ) -> Result<Pattern, Error> {
        require_two_states(pattern, "sampling")?;
        let (x, y, zoom) = (x.into(), y.into(), zoom_of(&pitch.into())?);
        check_bits(x.bits().max(y.bits()))?;
        // The tree scales about (0, 1).
        self.edit(pattern, |store, now| {
            let aligned = tree::shift(store, now, &-&x, &(1 - &y))?;
            let sampled = tree::block_corners(store, aligned, zoom)?;
            tree::shift(store, sampled, &BigInt::ZERO, &BigInt::from(-1))
        })
    }

    /// A copy of `tile` for each cell of `places`, 2^`zoom` apart. The tile is halved until each
    /// piece lies within one block, because the copies of such a piece cannot overlap.
    fn copies(&mut self, tile: &Held, places: &Held, zoom: u32) -> Result<Held, Error> {
        let mut all = Held::new(&mut self.engine.store, Tree::EMPTY);
        let mut pieces = vec![tile.clone()];
        while let Some(piece) = pieces.pop() {
            self.heed_stop()?;
            let Some(bounds) = tree::bounds(&self.engine.store, piece.tree()) else { continue };
            if let Some(half) = first_half(&bounds, zoom) {
                for op in [Op::And, Op::Minus] {
                    pieces.push(self.build(|store| {
                        let solid = tree::rectangle(store, &half)?;
                        tree::combine(store, op, piece.tree(), solid)
                    })?);
                }
                continue;
            }
            let (column, row) = block_of(&bounds.x, &bounds.y, zoom);
            all = self.build(|store| {
                let block = tree::shift(store, piece.tree(), &-(&column << zoom), &-(&row << zoom))?;
                let moved_places = tree::shift(store, places.tree(), &column, &(&row + 1))?;
                let copies = tree::substitute(store, moved_places, block, zoom)?;
                tree::combine(store, Op::Or, all.tree(), copies)
            })?;
        }
        Ok(all)
    }
}

fn require_two_states(pattern: &Pattern, what: &str) -> Result<(), Error> {
    match pattern.rule.states() {
        2 => Ok(()),
        states => {
            Err(Error::Invalid(format!("{what} serves only rules of two states, and {} has {states}", pattern.rule)))
        }
    }
}

fn zoom_of(pitch: &BigUint) -> Result<u32, Error> {
    if pitch.count_ones() != 1 {
        return Err(Error::Invalid("the pitch must be a power of two".into()));
    }
    check_bits(pitch.bits())?;
    Ok(pitch.bits() as u32 - 1)
}

/// The column and row of a cell's block, counted from the block whose corner is (0, 1).
fn block_of(x: &BigInt, y: &BigInt, zoom: u32) -> (BigInt, BigInt) {
    (x >> zoom, (y - BigInt::from(1)) >> zoom)
}

/// The left or upper part of a rectangle, cut between blocks; `None` if it lies within one.
fn first_half(rect: &Rect, zoom: u32) -> Option<Rect> {
    let (left, top) = block_of(&rect.x, &rect.y, zoom);
    let (right, bottom) = block_of(&(rect.right() - 1), &(rect.bottom() - 1), zoom);
    let cut = |first: BigInt, last: BigInt| -> BigInt { (((first + last) >> 1u32) + 1) << zoom };
    if left < right {
        Some(Rect { width: (cut(left, right) - &rect.x).into_parts().1, ..rect.clone() })
    } else if top < bottom {
        Some(Rect { height: (cut(top, bottom) + 1u32 - &rect.y).into_parts().1, ..rect.clone() })
    } else {
        None
    }
}
