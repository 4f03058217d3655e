//! A copy of a tree outside the store, which any thread can draw while the engine is busy.
//!
//! Each square carries its own density, so a picture costs only as much as it has pixels.

use super::{Fold, Part, Tree, among_sixteen};
use crate::base::budget::Lease;
use crate::base::error::Halt;
use crate::engine::kernel::{Leaf, joined};
use crate::engine::store::Store;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};
use std::array::from_fn;

/// A picture has at most 2^this pixels along a side.
pub(crate) const PICTURE_BITS: u32 = 13;

/// The place of a square in a replica. The empty one has 0.
type Index = u32;

#[derive(Clone, Copy)]
enum Content {
    Quadrants([Index; 4]),
    /// So many slices, from this place among them all.
    Slices {
        first: u32,
        count: u32,
    },
}

#[derive(Clone, Copy)]
struct Square {
    content: Content,
    /// The share of its cells that are live. Only the empty square has 0.
    density: f32,
    /// The state that stands for it from afar: the commonest in its densest leaf.
    state: u8,
}

pub(crate) struct Replica {
    level: u32,
    root: Index,
    squares: Vec<Square>,
    slices: Vec<Leaf>,
    /// For each level, the greatest density of any square.
    densest: Vec<f32>,
    leases: [Lease; 2],
}

impl Replica {
    pub fn of(store: &Store, tree: Tree) -> Result<Self, Halt> {
        let mut replica = Self {
            level: tree.level,
            root: 0,
            squares: vec![Square { content: Content::Quadrants([0; 4]), density: 0.0, state: 0 }],
            slices: Vec::new(),
            densest: vec![0.0; tree.level as usize + 1],
            leases: from_fn(|_| store.monitor.lease()),
        };
        replica.root = Fold::new(&store.monitor).value(store, tree.id, tree.level, |part| match part {
            Part::Leaf(_, id) => replica.add_leaf((0..store.depth(id)).map(|number| store.slice(id, number))),
            Part::Node(level, quadrants) => replica.add_node(level, quadrants),
        })?;
        Ok(replica)
    }

    fn add_leaf<'a>(&mut self, slices: impl ExactSizeIterator<Item = &'a Leaf>) -> Result<Index, Halt> {
        let (first, count) = (self.slices.len(), slices.len());
        self.leases[1].reserve(&mut self.slices, count)?;
        self.slices.extend(slices);
        let square = Square {
            content: Content::Slices { first: first as u32, count: count as u32 },
            density: self.slices[first].population() as f32 / 1024.0,
            state: if count == 1 { 1 } else { commonest_state(&self.slices[first..]) },
        };
        self.add(Leaf::LEVEL, square)
    }

    fn add_node(&mut self, level: u32, quadrants: [Index; 4]) -> Result<Index, Halt> {
        let parts = quadrants.map(|index| self.squares[index as usize]);
        let density = (parts.iter().map(|part| part.density).sum::<f32>() / 4.0).max(f32::MIN_POSITIVE);
        let state = parts.iter().max_by(|a, b| a.density.total_cmp(&b.density)).map_or(1, |part| part.state);
        self.add(level, Square { content: Content::Quadrants(quadrants), density, state })
    }

    fn add(&mut self, level: u32, square: Square) -> Result<Index, Halt> {
        self.leases[0].reserve(&mut self.squares, 1)?;
        self.squares.push(square);
        self.densest[level as usize] = self.densest[level as usize].max(square.density);
        Ok(self.squares.len() as Index - 1)
    }

    fn quadrants(&self, index: Index) -> [Index; 4] {
        if let Content::Quadrants(quadrants) = self.squares[index as usize].content { quadrants } else { [0; 4] }
    }

    /// Calls `paint` with the column, the row, the state and the density of each pixel that has a live cell. The
    /// density is a share of the greatest at that zoom. A pixel is 2^`zoom` cells a side, and they are counted from
    /// the one whose corner is the cell (0, 1). The `first` must overlap the tree.
    pub fn draw(&self, zoom: u32, first: &[BigInt; 2], size: [usize; 2], mut paint: impl FnMut(usize, usize, u8, f32)) {
        // Pixels that are larger than the tree's quadrants still meet at its centre.
        let (mut level, mut four) = ((self.level - 1).max(zoom), self.quadrants(self.root));
        let offset = first.each_ref().map(|pixel| (pixel + (BigInt::one() << (level - zoom))).magnitude().clone());
        let half_of = |axis: usize, level: u32| usize::from(offset[axis].bit((level - zoom).into()));

        // Four squares are followed down for as long as one is as large as any picture.
        let [mut left, mut top] = [0, 1].map(|axis| half_of(axis, level));
        while level - zoom > PICTURE_BITS {
            let child = among_sixteen(four.map(|index| self.quadrants(index)));
            level -= 1;
            let (x, y) = (2 * left + half_of(0, level), 2 * top + half_of(1, level));
            four = from_fn(
                |part| if x + part % 2 < 4 && y + part / 2 < 4 { child(x + part % 2, y + part / 2) } else { 0 },
            );
            (left, top) = (0, 0);
        }
        let side = 1i64 << (level - zoom);
        let within = |axis: usize| (&offset[axis] % BigUint::from(side as u64)).to_i64().unwrap_or(0);
        let corner = [-within(0) - side * left as i64, -within(1) - side * top as i64];
        let mut clipped = |x: i64, y: i64, state: u8, density: f32| {
            if (0..size[0] as i64).contains(&x) && (0..size[1] as i64).contains(&y) {
                paint(x as usize, y as usize, state, density);
            }
        };
        self.draw_four(four, level, zoom, corner, size, &mut clipped);
    }

    /// Draws 2x2 squares of a `level`, the first of which has its corner at a pixel.
    fn draw_four(
        &self,
        four: [Index; 4],
        level: u32,
        zoom: u32,
        corner: [i64; 2],
        size: [usize; 2],
        paint: &mut impl FnMut(i64, i64, u8, f32),
    ) {
        let side = 1i64 << (level - zoom);
        for (part, index) in (0..).zip(four).filter(|&(_, index)| index != 0) {
            let (x, y, square) =
                (corner[0] + side * (part % 2), corner[1] + side * (part / 2), self.squares[index as usize]);
            if x + side <= 0 || y + side <= 0 || x >= size[0] as i64 || y >= size[1] as i64 {
                continue;
            }
            match square.content {
                _ if level == zoom => {
                    paint(x, y, square.state, square.density / self.densest[level.min(self.level - 1) as usize])
                }
                Content::Quadrants(quadrants) => self.draw_four(quadrants, level - 1, zoom, [x, y], size, paint),
                Content::Slices { first, count } => {
                    let slices = &self.slices[first as usize..][..count as usize];
                    draw_leaf(slices, zoom, |dx, dy, state, density| paint(x + dx, y + dy, state, density));
                }
            }
        }
    }
}

fn commonest_state(slices: &[Leaf]) -> u8 {
    let (states, mut counts) = (joined(slices.iter()), [0u16; 256]);
    slices[0].cells().for_each(|(x, y)| counts[usize::from(states[y as usize][x as usize])] += 1);
    (1..=u8::MAX).max_by_key(|&state| counts[usize::from(state)]).unwrap_or(1)
}

/// Draws a leaf of several pixels. Each has the state of one of its cells, and counts as densest once half are live.
fn draw_leaf(slices: &[Leaf], zoom: u32, mut paint: impl FnMut(i64, i64, u8, f32)) {
    let states = (slices.len() > 1).then(|| joined(slices.iter()));
    let side = 1usize << zoom;
    for (y, rows) in slices[0].0.chunks(side).enumerate() {
        let mut columns = rows.iter().fold(0, |all, row| all | row);
        while columns != 0 {
            let column = columns.trailing_zeros();
            let mask = ((1 << side) - 1) << (column >> zoom << zoom);
            let cells: u32 = rows.iter().map(|row| (row & mask).count_ones()).sum();
            let row = || y * side + rows.iter().position(|row| row >> column & 1 == 1).unwrap_or(0);
            let state = states.as_ref().map_or(1, |states| states[row()][column as usize]);
            paint((column >> zoom).into(), y as i64, state, (2.0 * cells as f32 / (side * side) as f32).min(1.0));
            columns &= !mask;
        }
    }
}
