//! A tree as pixels.
//!
//! The pixels have a quadtree of their own, which starts at the picture's corner and so is out
//! of step with the pattern's. Each of its squares straddles four of the pattern's, always at
//! the same offset, and is known by those four. So no shifted copy of the pattern is built.

use super::edit::straddling_quadrants;
use super::{Tree, bounds, crop, expand};
use crate::error::Halt;
use crate::geometry::Rect;
use crate::leaf::Leaf;
use crate::monitor::Lease;
use crate::store::{Cache, Id, Quad, Store};
use num_bigint::BigUint;

const NOTHING: Quad = [Id::EMPTY; 4];
/// Below this level a density is found again rather than remembered, which keeps the table to
/// a small part of the pattern's size.
const LOWEST_REMEMBERED: u32 = Leaf::LEVEL + 2;

/// The share of live cells in each pixel of 2^`zoom` cells a side, in reading order, from the
/// corner of `rect` and leaving out what is beyond it. Only an empty pixel is zero.
pub(crate) fn densities(
    store: &mut Store,
    tree: Tree,
    rect: &Rect,
    zoom: u32,
    (width, height): (usize, usize),
) -> Result<Vec<f32>, Halt> {
    debug_assert!(rect.width <= BigUint::from(width) << zoom && rect.height <= BigUint::from(height) << zoom);
    let visible = if lies_within(store, tree, rect) { tree } else { crop(store, tree, rect)? };
    let root = expand(store, visible, zoom.max(rect.bits() as u32 + 2))?;
    let mut view = View::new(store, root.offset_of(&rect.x, &rect.y).expect("the level was chosen to cover it"));

    let mut pixels = vec![0.0; width * height];
    let mut squares = vec![([root.id, Id::EMPTY, Id::EMPTY, Id::EMPTY], root.level, 0, 0)];
    while let Some((square, level, x, y)) = squares.pop() {
        if square == NOTHING || x >= width || y >= height {
            continue;
        }
        store.monitor.check()?;
        if level == zoom {
            pixels[y * width + x] = view.density(square, level)?;
        } else if level == Leaf::LEVEL {
            let one_cell = 1.0 / (1 << (2 * zoom)) as f32;
            for (dx, dy) in view.leaf(square).cells() {
                pixels[(y + (dy >> zoom) as usize) * width + x + (dx >> zoom) as usize] += one_cell;
            }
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
struct View<'a> {
    store: &'a Store,
    /// The picture's corner from the tree's. Their low bits are a square's offset in its four.
    x: BigUint,
    y: BigUint,
    /// Up to this level both offsets are zero.
    aligned: u64,
    known: Cache<Quad, f32>,
    /// The squares whose densities are being added up, each a quadrant of the one before.
    path: Vec<Sum>,
    lease: Lease,
}

struct Sum {
    square: Quad,
    quadrants_done: usize,
    total: f32,
}

impl<'a> View<'a> {
    fn new(store: &'a Store, (x, y): (BigUint, BigUint)) -> Self {
        let aligned = [&x, &y].into_iter().filter_map(BigUint::trailing_zeros).min().unwrap_or(u64::MAX);
        let monitor = &store.monitor;
        Self { store, x, y, aligned, known: Cache::new(monitor), path: Vec::new(), lease: monitor.lease() }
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

    fn leaf(&self, square: Quad) -> Leaf {
        let [x, y] = [&self.x, &self.y].map(|offset| offset.iter_u32_digits().next().unwrap_or(0) % 32);
        Leaf::straddling(self.store.bitmaps(square), x, y as usize)
    }

    /// The share of live cells in a square.
    fn density(&mut self, square: Quad, level: u32) -> Result<f32, Halt> {
        if let Some(density) = self.ready_density(square, level) {
            return Ok(density);
        }
        self.lease.reserve(&mut self.path, level as usize)?;
        let mut sum = Sum { square, quadrants_done: 0, total: 0.0 };
        loop {
            let level = level - self.path.len() as u32;
            if sum.quadrants_done < 4 {
                let quadrant = self.quadrants(sum.square, level)[sum.quadrants_done];
                sum.quadrants_done += 1;
                if let Some(density) = self.ready_density(quadrant, level - 1) {
                    sum.total += density;
                } else {
                    self.path.push(sum);
                    sum = Sum { square: quadrant, quadrants_done: 0, total: 0.0 };
                }
                continue;
            }
            let density = if sum.total > 0.0 { (sum.total / 4.0).max(f32::MIN_POSITIVE) } else { 0.0 };
            if level >= LOWEST_REMEMBERED {
                self.known.insert(sum.square, density)?;
            }
            let Some(parent) = self.path.pop() else { return Ok(density) };
            sum = Sum { total: parent.total + density, ..parent };
        }
    }

    /// The density of a square, if it takes no look at its quadrants.
    fn ready_density(&self, square: Quad, level: u32) -> Option<f32> {
        match level {
            _ if square == NOTHING => Some(0.0),
            Leaf::LEVEL => Some(self.leaf(square).population() as f32 / 1024.0),
            LOWEST_REMEMBERED.. => self.known.get(&square).copied(),
            _ => None,
        }
    }
}
