//! Builds a tree from cells drawn in any order, in bounded memory.

use super::{Held, Op, Tree, combine, paint, rectangle, shift};
use crate::base::budget::Lease;
use crate::base::error::Halt;
use crate::base::geometry::{Coord, Rect};
use crate::engine::kernel::{Leaf, bits};
use crate::engine::store::{Id, Keep, Quad, Store};
use hashbrown::HashMap;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use std::cmp::Ordering;
use std::hint::select_unpredictable;

/// Longer runs go straight into the tree, at a cost that follows the digits of their length.
const LONG_RUN: u128 = 1024;
/// The most scattered cells that are sorted together. A sort cannot be stopped.
const SORTED: usize = 1 << 21;
/// Bitmaps are drawn within 2^`NEAR` of the canvas's origin, which moves to stay close.
const NEAR: u32 = 60;

/// A bitmap's column and row, counted in leaves from the tree's centre, and which slice it is.
type Place = (i64, i64, u32);

/// Cells gather in bitmaps, which are merged into the tree whenever there are many. A canvas
/// collects when it must, so other ids do not survive its use.
pub(crate) struct Canvas<'a> {
    store: &'a mut Store,
    drawn: Held,
    origin: (BigInt, BigInt),
    bitmaps: Vec<(Place, Leaf)>,
    places: HashMap<Place, usize>,
    /// The bitmap drawn on last.
    current: usize,
    capacity: usize,
    lease: Lease,
}

impl<'a> Canvas<'a> {
    /// What a bitmap costs while it waits, allowing for the growth of its containers.
    const BITMAP_BYTES: usize = 400;

    pub fn new(store: &'a mut Store) -> Self {
        Self {
            drawn: Held::new(store, Tree::EMPTY),
            origin: (BigInt::ZERO, BigInt::ZERO),
            bitmaps: Vec::new(),
            places: HashMap::new(),
            current: 0,
            capacity: (store.monitor.limit() / 16 / Self::BITMAP_BYTES).clamp(1, 1 << 15),
            lease: store.monitor.lease(),
            store,
        }
    }

    /// Makes `length` cells live, from (`x`, `y`) rightwards.
    #[inline]
    pub fn draw(&mut self, x: &Coord, y: &Coord, length: u128) -> Result<(), Halt> {
        self.draw_state(x, y, length, 1)
    }

    /// As [`Self::draw`], in any state. No cell may be drawn in two states.
    #[inline]
    pub fn draw_state(&mut self, x: &Coord, y: &Coord, length: u128, state: u8) -> Result<(), Halt> {
        if state == 0 {
            return Ok(());
        }
        if length > LONG_RUN {
            let run = Rect::new(x.to_big(), y.to_big(), length, 1u32);
            return self.merge(|store| rectangle(store, &run).and_then(|run| paint(store, run, state)));
        }
        let (x, y) = self.near(x, y)?;
        let (length, slices) = (length as i64, slices_of(state));
        for done in (0..length).step_by(64) {
            self.make_room()?;
            let cells = !0 >> (64 - (length - done).min(64));
            bits(slices).try_for_each(|slice| self.draw_near(x + done, y, cells, slice))?;
        }
        Ok(())
    }

    /// Makes the cells in `bits` live: bit 0 is (`x`, `y`), and the others follow rightwards.
    #[inline]
    pub fn draw_bits(&mut self, x: i64, y: i64, bits: u64) -> Result<(), Halt> {
        self.store.monitor.check()?;
        let (x, y) = self.near(&Coord::Small(x), &Coord::Small(y))?;
        self.make_room()?;
        self.draw_near(x, y, bits, 0)
    }

    /// Gives up to 64 cells their states, from (`x`, `y`) rightwards.
    pub fn draw_states(&mut self, x: i64, y: i64, states: &[u8]) -> Result<(), Halt> {
        self.store.monitor.check()?;
        let (x, y) = self.near(&Coord::Small(x), &Coord::Small(y))?;
        self.make_room()?;
        let in_use = states.iter().fold(0, |all, &state| all | slices_of(state));
        bits(in_use).try_for_each(|slice| {
            let cells = states.iter().rev().fold(0, |cells, &state| 2 * cells + (slices_of(state) >> slice & 1));
            self.draw_near(x, y, cells, slice)
        })
    }

    /// As [`Self::draw_bits`] for each of `rows`, from `y` downwards, but a leaf at a time.
    pub fn draw_rows(&mut self, x: i64, y: i64, mut rows: &[u64]) -> Result<(), Halt> {
        self.store.monitor.check()?;
        let (x, mut y) = self.near(&Coord::Small(x), &Coord::Small(y))?;
        while !rows.is_empty() {
            self.make_room()?;
            let first = (y - 1) as usize % 32;
            let band = rows.split_off(..rows.len().min(32 - first)).expect("there are so many");
            let occupied = band.iter().fold(0, |all, row| all | row);
            for column in 0..3 {
                let part = |row: u64| (u128::from(row) << (x & 31) >> (32 * column)) as u32;
                if part(occupied) != 0 {
                    let leaf = self.bitmap(((x >> 5) + column, (y - 1) >> 5, 0))?;
                    leaf.0[first..].iter_mut().zip(band).for_each(|(cells, &row)| *cells |= part(row));
                }
            }
            y += band.len() as i64;
        }
        Ok(())
    }

    /// Makes cells live that come in no order. Once they are scattered over so many bitmaps that the
    /// same ones would be merged again and again, they are sorted first, as many as fit at a time.
    pub fn draw_scattered(&mut self, mut cells: impl Iterator<Item = (i64, i64)>) -> Result<(), Halt> {
        while self.bitmaps.len() + 1 < self.capacity {
            let Some((x, y)) = cells.next() else { return Ok(()) };
            self.draw_bits(x, y, 1)?;
        }
        let (mut batch, mut lease) = (Vec::new(), self.store.monitor.lease());
        let most = (self.store.monitor.spare() / 8 / size_of::<(i64, i64)>()).clamp(1, SORTED);
        self.store.retrying(Keep::Nothing, |_| lease.reserve(&mut batch, most))?;
        loop {
            batch.extend(cells.by_ref().take(most));
            if batch.is_empty() {
                return Ok(());
            }
            batch.sort_unstable_by_key(|&(_, y)| y.wrapping_sub(1) >> Leaf::LEVEL);
            batch.drain(..).try_for_each(|(x, y)| self.draw_bits(x, y, 1))?;
        }
    }

    pub fn finish(mut self) -> Result<Tree, Halt> {
        self.flush()?;
        Ok(self.drawn.tree())
    }

    /// A cell's place from the origin, which moves first if it is far.
    #[inline]
    fn near(&mut self, x: &Coord, y: &Coord) -> Result<(i64, i64), Halt> {
        let is_near = |at: &i64| at.unsigned_abs() < 1 << NEAR;
        if let (Coord::Small(x), Coord::Small(y)) = (x, y)
            && is_near(x)
            && is_near(y)
            && self.origin.0.is_zero()
            && self.origin.1.is_zero()
        {
            return Ok((*x, *y));
        }
        let (x, y) = (x.to_big(), y.to_big());
        loop {
            let from = |at: &BigInt, origin: &BigInt| (at - origin).to_i64().filter(is_near);
            if let Some(place) = from(&x, &self.origin.0).zip(from(&y, &self.origin.1)) {
                return Ok(place);
            }
            self.flush()?;
            let nearest = |at: &BigInt| (at + (1i64 << (NEAR - 1))) >> NEAR << NEAR;
            self.origin = (nearest(&x), nearest(&y));
        }
    }

    #[inline]
    fn draw_near(&mut self, x: i64, y: i64, bits: u64, slice: u32) -> Result<(), Halt> {
        let (mut column, mut rest) = (x >> 5, u128::from(bits) << (x & 31));
        while rest != 0 {
            if rest as u32 != 0 {
                self.bitmap((column, (y - 1) >> 5, slice))?.0[(y - 1) as usize % 32] |= rest as u32;
            }
            (column, rest) = (column + 1, rest >> 32);
        }
        Ok(())
    }

    #[inline]
    fn bitmap(&mut self, place: Place) -> Result<&mut Leaf, Halt> {
        if self.bitmaps.get(self.current).is_none_or(|bitmap| bitmap.0 != place) {
            self.current = match self.places.get(&place) {
                Some(&index) => index,
                None => self.add_bitmap(place)?,
            };
        }
        Ok(&mut self.bitmaps[self.current].1)
    }

    fn add_bitmap(&mut self, place: Place) -> Result<usize, Halt> {
        self.store.monitor.check()?;
        let bytes = self.lease.bytes().max((self.bitmaps.len() + 1) * Self::BITMAP_BYTES);
        self.store.retrying(Keep::Nothing, |_| self.lease.resize(bytes))?;
        self.places.insert(place, self.bitmaps.len());
        self.bitmaps.push((place, Leaf::EMPTY));
        Ok(self.bitmaps.len() - 1)
    }

    /// Called between runs, so that all the slices of a cell reach the tree together.
    #[inline]
    fn make_room(&mut self) -> Result<(), Halt> {
        if self.bitmaps.len() >= self.capacity { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Halt> {
        let (mut bitmaps, (x, y)) = (std::mem::take(&mut self.bitmaps), self.origin.clone());
        if bitmaps.iter().any(|((.., slice), _)| *slice > 0) {
            bitmaps.sort_unstable_by_key(|(place, _)| *place);
        }
        self.places.clear();
        self.merge(|store| {
            let tree = assemble(store, &bitmaps)?;
            shift(store, tree, &x, &y)
        })
    }

    fn merge(&mut self, make: impl Fn(&mut Store) -> Result<Tree, Halt>) -> Result<(), Halt> {
        let merged = |store: &mut Store| make(store).and_then(|tree| combine(store, Op::Or, self.drawn.tree(), tree));
        let tree = self.store.retrying(Keep::Nothing, merged)?;
        self.drawn = Held::new(self.store, tree);
        Ok(())
    }
}

/// A bit for each slice in which a cell of this state is set.
#[inline]
fn slices_of(state: u8) -> u64 {
    (2 * u64::from(state)).saturating_sub(1)
}

/// Joins bitmaps into a tree, a level at a time. The slices of each leaf are together, in order.
fn assemble(store: &mut Store, bitmaps: &[(Place, Leaf)]) -> Result<Tree, Halt> {
    let mut squares = Vec::new();
    for slices in bitmaps.chunk_by(|((x, y, _), _), (next, _)| (*x, *y) == (next.0, next.1)) {
        let (x, y, last) = slices[slices.len() - 1].0;
        let slice = |number: usize| slices.iter().find(|(place, _)| place.2 as usize == number);
        let leaf = store
            .leaf_from_slices(last as usize + 1, |_, number| slice(number).map_or(Leaf::EMPTY, |slice| slice.1))?;
        squares.push(((x, y), leaf));
    }
    squares.sort_unstable_by(|(a, _), (b, _)| quadtree_order(*a, *b));
    let mut level = Tree::LOWEST;
    while squares.iter().any(|((x, y), _)| !(-1..1).contains(x) || !(-1..1).contains(y)) {
        let families = squares.chunk_by(|(a, _), (b, _)| (a.0 >> 1, a.1 >> 1) == (b.0 >> 1, b.1 >> 1));
        let (places, children): (Vec<_>, Vec<_>) =
            families.map(|family| ((family[0].0.0 >> 1, family[0].0.1 >> 1), quadrants(family, 0))).unzip();
        squares = places.into_iter().zip(store.nodes_of(&children)?).collect();
        level += 1;
    }
    Ok(Tree { id: store.node(quadrants(&squares, 1))?, level })
}

/// The order in which a walk of the tree meets two squares, so that families are together at every level.
/// The axis on which they part at the higher level decides.
fn quadtree_order((x, y): (i64, i64), (other_x, other_y): (i64, i64)) -> Ordering {
    let part_on_x = (x ^ other_x).leading_zeros() < (y ^ other_y).leading_zeros();
    let (one, other) = select_unpredictable(part_on_x, (x, other_x), (y, other_y));
    one.cmp(&other)
}

/// Up to four squares as a node's children; the north-west one has coordinates of parity `first`.
fn quadrants(family: &[((i64, i64), Id)], first: i64) -> Quad {
    let mut children = [Id::EMPTY; 4];
    for &((x, y), id) in family {
        children[(((y + first) & 1) * 2 + ((x + first) & 1)) as usize] = id;
    }
    children
}
