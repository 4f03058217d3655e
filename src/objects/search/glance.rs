//! Takes apart the usual ash, whose cells are all in state 1, on its bitmaps, which is ten times as quick as on lists.
//!
//! The cells of two generations are drawn on one sheet, where they form *clumps* that share no neighbour. If each clump
//! alone is bodies of period 1 or 2, it never leaves its marks on the sheet. So no two will ever meet.

use super::world::{Tile, World};
use crate::base::error::Error;
use crate::engine::kernel::bits;
use crate::objects::ash::{self, Body, Catalogue, Cell, Effort, Frame};
use hashbrown::HashMap;

/// A clump is sought in so many rows of 64 cells, with its first cell in the middle of the top one.
const ROWS: usize = 40;
const MIDDLE: usize = 28;
/// Only these bits of such a row are read, and a clump must keep off the two at each end.
const READ: u64 = (1 << (2 * MIDDLE)) - 1;
const INNER: u64 = READ >> 4 << 2;
/// The empty bytes before and after each row of the sheet.
const BORDER: usize = 8;
/// Ash that has spread further is left to the lists.
const MOST_BYTES: usize = 1 << 17;
/// The clumps are forgotten once there are so many. With their bodies they take about this much memory.
const MOST_CLUMPS: usize = 1 << 14;
pub(super) const BYTES: usize = MOST_CLUMPS * 256 + 2 * MOST_BYTES;
const EFFORT: Effort = Effort { generations: 8, steps: 20_000 };

#[derive(Default)]
pub(super) struct Glance {
    /// The cells of this generation, and those of this or the next: a bit each, in reading order.
    now: Vec<u8>,
    marks: Vec<u8>,
    /// The bytes of a row.
    pitch: usize,
    /// The bodies of each clump, by its rows. `None` if they are not as they must be.
    clumps: HashMap<Box<[u64]>, Option<Vec<Body>>>,
}

impl Glance {
    /// The bodies of a world whose field is asleep, if it is plain that they never meet.
    pub fn bodies(&mut self, world: &mut World, catalogue: &mut Catalogue) -> Result<Option<Vec<Body>>, Error> {
        let Some(corner) = self.draw(world) else { return Ok(None) };
        let (mut bodies, mut start) = (Vec::with_capacity(32), 0);
        while let Some(words) = self.marks[start..].as_chunks::<8>().0.iter().position(|word| *word != [0; 8]) {
            start += 8 * words;
            let left = 8 * start + word_at(&self.marks, start).trailing_zeros() as usize - MIDDLE;
            let Some((rows, height)) = self.take_clump(left) else { return Ok(None) };
            let Some(own) = self.bodies_of(&rows[..height], catalogue)? else { return Ok(None) };
            let first = bodies.len();
            bodies.extend_from_slice(own);
            let at = corner + Cell::new((left % (8 * self.pitch)) as i64, (left / (8 * self.pitch)) as i64);
            bodies[first..].iter_mut().for_each(|body: &mut Body| body.at = body.at + at);
        }
        Ok(world.ships_passing(&bodies, catalogue).map(|ships| bodies.into_iter().chain(ships).collect()))
    }

    /// Draws the field, and gives the cell of the sheet's first bit.
    fn draw(&mut self, World { field, kernel, .. }: &mut World) -> Option<Cell> {
        const TILE_BYTES: usize = Tile::SIDE as usize / 8;
        let extent = field.extent().filter(|_| !field.has_higher_states())?;
        self.pitch = extent.size().x as usize / 8 + 2 * BORDER;
        let bytes = self.pitch.checked_mul(extent.size().y as usize + ROWS).filter(|&bytes| bytes <= MOST_BYTES)?;
        for sheet in [&mut self.now, &mut self.marks] {
            sheet.clear();
            sheet.resize(bytes, 0);
        }
        let draw_tile = |corner: Cell, [now, next]: [&Tile; 2]| {
            let Cell { x, y, .. } = corner - extent.low;
            for row in 0..Tile::SIDE as usize {
                let at = (y as usize + row) * self.pitch + BORDER + x as usize / 8;
                self.now[at..][..TILE_BYTES].copy_from_slice(&now.row(row).to_le_bytes()[..TILE_BYTES]);
                self.marks[at..][..TILE_BYTES]
                    .copy_from_slice(&(now.row(row) | next.row(row)).to_le_bytes()[..TILE_BYTES]);
            }
        };
        kernel.vectorised(
            #[inline(always)]
            || field.foresee(kernel, draw_tile),
        );
        Some(extent.low - Cell::new(8 * BORDER as i64, 0))
    }

    /// Rubs out the marks of the clump whose top row starts at a bit. It gives the rows of its present cells, and how
    /// many there are, unless it is too large.
    fn take_clump(&mut self, left: usize) -> Option<([u64; ROWS], usize)> {
        let row_of = |sheet: &[u8], y: usize| word_at(sheet, left / 8 + y * self.pitch) >> (left % 8) & READ;
        // It has two empty rows above it, and two below.
        let mut found = [0; ROWS + 4];
        found[2] = 1 << MIDDLE;
        let (mut height, mut has_grown) = (1, true);
        while std::mem::take(&mut has_grown) {
            let mut y = 0;
            while y < (height + 2).min(ROWS) {
                let near = found[y..y + 5].iter().fold(0, |all, row| all | row);
                let row = (near << 2 | near << 1 | near | near >> 1 | near >> 2) & row_of(&self.marks, y);
                if row != found[y + 2] {
                    (found[y + 2], height, has_grown) = (row, height.max(y + 1), true);
                }
                y += 1;
            }
        }
        let mut rows = [0; ROWS];
        for (y, &marks) in found[2..][..height].iter().enumerate() {
            if marks & !INNER != 0 || height + 2 > ROWS {
                return None;
            }
            rows[y] = row_of(&self.now, y) & marks;
            let at = left / 8 + y * self.pitch;
            let rest = word_at(&self.marks, at) ^ marks << (left % 8);
            self.marks[at..][..8].copy_from_slice(&rest.to_le_bytes());
        }
        Some((rows, height))
    }

    fn bodies_of(&mut self, rows: &[u64], catalogue: &mut Catalogue) -> Result<Option<&[Body]>, Error> {
        if !self.clumps.contains_key(rows) {
            let cells = rows.iter().zip(0..).flat_map(|(&row, y)| bits(row).map(move |x| Cell::new(x.into(), y)));
            let parts = ash::take_apart(&Vec::from_iter(cells), &Frame::default(), EFFORT, catalogue, &mut ())?;
            let is_calm =
                parts.is_clear && parts.bodies.iter().all(|body| body.species.period <= 2 && !body.species.moves());
            if self.clumps.len() == MOST_CLUMPS {
                self.clumps.clear();
            }
            self.clumps.insert(rows.into(), is_calm.then_some(parts.bodies));
        }
        Ok(self.clumps[rows].as_deref())
    }
}

#[inline]
fn word_at(sheet: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*sheet[at..].first_chunk().expect("the sheet has a border"))
}
