//! A [`Field`] within the edges of a grid, which are dealt with in each generation.
//!
//! The positions just outside the grid are ordinary cells of the field. Before a generation they take
//! the states of the cells that they stand for, and afterwards they are cleared.

use super::Field;
use super::tile::Tile;
use crate::base::budget::Lease;
use crate::base::cell::{Area, Cell};
use crate::base::error::{Error, Fault, Halt};
use crate::base::geometry::Coord;
use crate::engine::kernel::{Kernel, Task, Vector, bits};
use crate::engine::store::Store;
use crate::engine::tree::{self, Canvas, Tree};
use crate::rule::{Grid, Rule};
use num_bigint::BigInt;

/// A tile is 62 cells wide, so that its window lasts for just one generation.
const HALF: usize = 31;
const SIDE: i64 = Tile::<HALF>::SIDE;
/// What a tile costs, with its window and with room for the lists to grow.
const TILE_BYTES: usize = 2400;

pub(crate) struct GridTiles {
    field: Field<HALF>,
    grid: Grid,
    /// The cells of the grid.
    inside: Area,
    odd: bool,
    alternates: bool,
    lease: Lease,
}

struct Generation<'a> {
    field: &'a mut Field<HALF>,
    kernel: &'a Kernel,
    odd: bool,
}

impl Task for Generation<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, zero: V) {
        self.field.stride(zero, |windows| self.kernel.advance(windows, 1, self.odd), None);
    }
}

impl GridTiles {
    /// The cells of a tree, counted from `origin`. The plane is a grid with two infinite sides.
    pub fn new(store: &Store, tree: Tree, rule: &Rule, odd: bool, origin: &(BigInt, BigInt)) -> Result<Self, Fault> {
        let grid = rule.grid().copied().unwrap_or(Grid::plane(0, 0));
        let mut inside = Area::PLANE;
        if grid.width > 0 {
            (inside.low.x, inside.high.x) = (grid.left(), grid.left() + i64::from(grid.width) - 1);
        }
        if grid.height > 0 {
            (inside.low.y, inside.high.y) = (grid.top(), grid.top() + i64::from(grid.height) - 1);
        }
        // A small grid then fits in one tile, with the positions around it.
        let outer_corner = Cell::new(grid.left() - 1, grid.top() - 1);
        let (field, lease) = (Field::new(outer_corner, inside.grown(1), 1), store.monitor.lease());
        let mut tiles = Self { field, grid, inside, odd, alternates: rule.alternates(), lease };

        let origin: (Coord, Coord) = (origin.0.clone().into(), origin.1.clone().into());
        let too_far = || Error::Invalid("on a bounded grid, cells must lie less than 2^60 apart".into());
        tree::for_each_cell(store, tree, |x, y| {
            let cell = x.near_offset_from(&origin.0).zip(y.near_offset_from(&origin.1)).ok_or_else(too_far)?;
            tiles.field.flip(&[cell.into()]);
            Ok::<(), Fault>(tiles.pay()?)
        })?;
        Ok(tiles)
    }

    /// Runs so many generations, and returns how many tiles it has stepped.
    pub fn run(&mut self, kernel: &Kernel, generations: u64) -> Result<u64, Halt> {
        let work_before = self.field.work;
        for _ in 0..generations {
            self.lease.monitor().check()?;
            if self.grid.wraps() {
                self.field.flip(&self.stand_ins());
            }
            // A tile that one table leaves as it is may be changed by the other.
            if self.alternates {
                self.field.wake_all();
            }
            kernel.perform(Generation { field: &mut self.field, kernel, odd: self.odd });
            self.field.crop(self.inside);
            self.odd = !self.odd;
            self.pay()?;
        }
        Ok((self.field.work - work_before) as u64)
    }

    /// Runs so many generations, and returns every cell that was live before one of them, in no order.
    pub fn trace(&mut self, kernel: &Kernel, generations: u64) -> Result<Vec<Cell>, Halt> {
        let mut seen: Vec<Tile<HALF>> = Vec::new();
        for _ in 0..generations {
            seen.resize(self.field.tiles().len(), Tile::EMPTY);
            seen.iter_mut().zip(self.field.tiles()).for_each(|(seen, (_, tile))| seen.add(tile));
            self.run(kernel, 1)?;
        }
        Ok(self.field.tiles().zip(&seen).flat_map(|((corner, _), seen)| seen.cells(corner)).collect())
    }

    pub fn draw(&self, store: &mut Store) -> Result<Tree, Halt> {
        let mut canvas = Canvas::new(store);
        for (corner, tile) in self.field.tiles() {
            canvas.draw_rows(corner.x, corner.y, &std::array::from_fn::<_, { 2 * HALF }, _>(|y| tile.row(y)))?;
        }
        canvas.finish()
    }

    /// Whether the cells have left so many tiles behind that it pays to start afresh.
    pub fn are_mostly_empty(&self) -> bool {
        const ALWAYS_KEPT: usize = 64;
        self.field.tiles().len()
            > ALWAYS_KEPT + 4 * self.field.tiles().filter(|(_, tile)| tile.population() > 0).count()
    }

    /// Each position just outside the grid that stands for a live cell.
    fn stand_ins(&self) -> Vec<Cell> {
        let mut outside = Vec::new();
        for (corner, tile) in self.field.tiles() {
            let Area { low, high } = self.inside.moved(Cell::ZERO - corner);
            let edges = |first: i64, last: i64| Tile::<HALF>::lines(first, first) | Tile::<HALF>::lines(last, last);
            let (edge_columns, edge_rows) = (edges(low.x, high.x), edges(low.y, high.y));
            let mut add = |y: u32, on_edge: u64| {
                for cell in bits(on_edge).map(|x| (corner + Cell::new(x.into(), y.into())).pair()) {
                    outside.extend(self.grid.stand_ins(cell).map(Cell::from));
                }
            };
            bits(edge_rows).for_each(|y| add(y, tile.row(y as usize)));
            if edge_columns != 0 && tile.columns() & edge_columns != 0 {
                (0..SIDE as u32).for_each(|y| add(y, tile.row(y as usize) & edge_columns));
            }
        }
        let is_live = |cell: (i64, i64)| !self.field.all_in(Area::of(&[cell.into()]), |_| false);
        let corners = self.grid.outer_corners().filter(|&corner| self.grid.cell_at(corner).is_some_and(is_live));
        outside.extend(corners.map(Cell::from));
        // A position that is flipped twice would be dead again.
        outside.sort_unstable();
        outside.dedup();
        outside
    }

    fn pay(&mut self) -> Result<(), Halt> {
        let bytes = self.field.tiles().len() * TILE_BYTES;
        if bytes > self.lease.bytes() { self.lease.resize(bytes) } else { Ok(()) }
    }
}
