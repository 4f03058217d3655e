//! A tree as pixels.
//!
//! The pixels have a quadtree of their own, which starts at the picture's corner and so is out
//! of step with the pattern's. Each of its squares straddles four of the pattern's, always at
//! the same offset, and is known by those four. So no shifted copy of the pattern is built.

use super::edit::straddling_quadrants;
use super::ink::{Brush, Ink, Window};
use super::{Tree, bounds, crop, expand};
use crate::base::budget::Lease;
use crate::base::error::Halt;
use crate::base::geometry::Rect;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Cache, Id, Quad, Store};
use num_bigint::BigUint;

const NOTHING: Quad = [Id::EMPTY; 4];
/// Below this level ink is found again rather than remembered, which keeps the table to
/// a small part of the pattern's size.
const LOWEST_REMEMBERED: u32 = Leaf::LEVEL + 2;

/// The ink in each pixel of 2^`zoom` cells a side, in reading order, from the corner of `rect`
/// and leaving out what is beyond it. Only an empty pixel has none.
pub(crate) fn raster<B: Brush>(
    store: &mut Store,
    brush: &B,
    tree: Tree,
    rect: &Rect,
    zoom: u32,
    (width, height): (usize, usize),
) -> Result<Vec<B::Ink>, Halt> {
    debug_assert!(rect.width <= BigUint::from(width) << zoom && rect.height <= BigUint::from(height) << zoom);
    let visible = if lies_within(store, tree, rect) { tree } else { crop(store, tree, rect)? };
    let root = expand(store, visible, zoom.max(rect.bits() as u32 + 2))?;
    let mut view = View::new(store, brush, root.offset_of(&rect.x, &rect.y).expect("the level was chosen to cover it"));

    let mut pixels = vec![B::Ink::NONE; width * height];
    let mut squares = vec![([root.id, Id::EMPTY, Id::EMPTY, Id::EMPTY], root.level, 0, 0)];
    while let Some((square, level, x, y)) = squares.pop() {
        if square == NOTHING || x >= width || y >= height {
            continue;
        }
        store.monitor.check()?;
        if level == zoom {
            pixels[y * width + x] = view.ink(square, level)?;
        } else if level == Leaf::LEVEL {
            let one_cell = 1.0 / (1 << (2 * zoom)) as f32;
            brush.for_each_cell(&view.window(square), |dx, dy, ink| {
                let pixel = &mut pixels[(y + (dy >> zoom)) * width + x + (dx >> zoom)];
                *pixel = pixel.plus(ink.thinned(one_cell));
            });
        } else {
            let [nw, ne, sw, se] = view.quadrants(square, level);
            let below = level - 1;
            squares.push((nw, below, x, y));
            // The other quadrants of a vast square are beyond any picture.
            if let Some(half) = 1usize.checked_shl(below - zoom) {
                squares.extend([(ne, below, x + half, y), (sw, below, x, y + half), (se, below, x + half, y + half)]);
            }
        }
    }
    Ok(pixels)
}

fn lies_within(store: &Store, tree: Tree, rect: &Rect) -> bool {
    bounds(store, tree).is_none_or(|cells| {
        cells.x >= rect.x && cells.y >= rect.y && cells.right() <= rect.right() && cells.bottom() <= rect.bottom()
    })
}

/// The pattern, as squares that are in step with the pixels.
struct View<'a, B: Brush> {
    store: &'a Store,
    brush: &'a B,
    /// The picture's corner from the tree's. Their low bits are a square's offset in its four.
    x: BigUint,
    y: BigUint,
    /// Up to this level both offsets are zero.
    aligned: u64,
    known: Cache<Quad, B::Ink>,
    /// The squares whose inks are being added up, each a quadrant of the one before.
    path: Vec<Sum<B::Ink>>,
    lease: Lease,
}

struct Sum<I> {
    square: Quad,
    quadrants_done: usize,
    total: I,
}

impl<'a, B: Brush> View<'a, B> {
    fn new(store: &'a Store, brush: &'a B, (x, y): (BigUint, BigUint)) -> Self {
        let aligned = [&x, &y].into_iter().filter_map(BigUint::trailing_zeros).min().unwrap_or(u64::MAX);
        let monitor = &store.monitor;
        Self { store, brush, x, y, aligned, known: Cache::new(monitor), path: Vec::new(), lease: monitor.lease() }
    }

    fn quadrants(&self, square: Quad, level: u32) -> [Quad; 4] {
        let below = u64::from(level) - 1;
        let [left, top] = [&self.x, &self.y].map(|offset| usize::from(offset.bit(below)));
        let quadrants = straddling_quadrants(self.store, square, left, top);
        if below > self.aligned {
            return quadrants;
        }
        // Leaving out neighbours that are not reached lets equal squares be known as equal.
        quadrants.map(|[own, ..]| [own, Id::EMPTY, Id::EMPTY, Id::EMPTY])
    }

    fn window(&self, square: Quad) -> Window<'a> {
        let [x, y] = [&self.x, &self.y].map(|offset| offset.iter_u32_digits().next().unwrap_or(0) % 32);
        Window { store: self.store, leaves: square, x, y: y as usize }
    }

    /// The mean ink of a square.
    fn ink(&mut self, square: Quad, level: u32) -> Result<B::Ink, Halt> {
        if let Some(ink) = self.ready_ink(square, level) {
            return Ok(ink);
        }
        self.lease.reserve(&mut self.path, level as usize)?;
        let mut sum = Sum { square, quadrants_done: 0, total: B::Ink::NONE };
        loop {
            let level = level - self.path.len() as u32;
            if sum.quadrants_done < 4 {
                let quadrant = self.quadrants(sum.square, level)[sum.quadrants_done];
                sum.quadrants_done += 1;
                if let Some(ink) = self.ready_ink(quadrant, level - 1) {
                    sum.total = sum.total.plus(ink);
                } else {
                    self.path.push(sum);
                    sum = Sum { square: quadrant, quadrants_done: 0, total: B::Ink::NONE };
                }
                continue;
            }
            let ink = sum.total.thinned(0.25);
            if level >= LOWEST_REMEMBERED {
                self.known.insert(sum.square, ink)?;
            }
            let Some(parent) = self.path.pop() else { return Ok(ink) };
            sum = Sum { total: parent.total.plus(ink), ..parent };
        }
    }

    /// The ink of a square, if it takes no look at its quadrants.
    fn ready_ink(&self, square: Quad, level: u32) -> Option<B::Ink> {
        match level {
            _ if square == NOTHING => Some(B::Ink::NONE),
            Leaf::LEVEL => Some(self.brush.total(&self.window(square)).thinned(1.0 / 1024.0)),
            LOWEST_REMEMBERED.. => self.known.get(&square).copied(),
            _ => None,
        }
    }
}
