//! A bounded grid as sparse bitmaps, stepped one generation at a time by the kernel.
//!
//! A tile is 62x62 cells, in a window whose outer ring copies its neighbours. The positions just
//! outside the grid are ordinary cells of some tile: before each generation they take the state
//! of the cells that they stand for, and afterwards they are cleared.

use crate::base::budget::Lease;
use crate::base::error::{Error, Fault, Halt};
use crate::base::geometry::Coord;
use crate::engine::kernel::{Kernel, Window, bits};
use crate::engine::store::Store;
use crate::engine::tree::{self, Canvas, Tree};
use crate::rule::Grid;
use crate::space::Pattern;
use hashbrown::HashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

const SIDE: i64 = 62;
/// The columns of a window that are its tile's own.
const OWN: u64 = !0 >> 2 << 1;
/// What a tile costs: two windows (one for the landmark), with slack for growth.
const TILE_BYTES: usize = 2400;

/// A tile's column and row.
type Place = (i64, i64);
type Cell = (i64, i64);

#[derive(Clone, Copy)]
struct Tile {
    place: Place,
    /// West, east, north and south; 0 if there is none.
    neighbours: [usize; 4],
    /// The columns and the rows of its window that are its own, and inside the grid.
    columns: u64,
    rows: u64,
    /// Those of them that are on the grid's edge.
    edge_columns: u64,
    edge_rows: u64,
}

pub(super) struct Tiles {
    grid: Grid,
    /// Number 0 is always empty, and stands in for missing neighbours.
    tiles: Vec<Tile>,
    windows: Vec<Window>,
    numbers: HashMap<Place, usize>,
    odd: bool,
    alternates: bool,
    age: u64,
    /// The windows at an earlier age.
    landmark: (u64, Vec<(Place, Window)>),
    lease: Lease,
}

impl Tiles {
    /// The cells of `pattern`, counted from `origin`.
    pub fn new(store: &Store, pattern: &Pattern, grid: Grid, origin: &(BigInt, BigInt)) -> Result<Self, Fault> {
        let nowhere =
            Tile { place: (i64::MAX, 0), neighbours: [0; 4], columns: 0, rows: 0, edge_columns: 0, edge_rows: 0 };
        let mut tiles = Self {
            grid,
            tiles: vec![nowhere],
            windows: vec![Window::EMPTY],
            numbers: HashMap::new(),
            odd: pattern.generation.bit(0),
            alternates: pattern.rule.alternates(),
            age: 0,
            landmark: (0, Vec::new()),
            lease: store.monitor.lease(),
        };
        let origin = [&origin.0, &origin.1].map(|at| (at, at.to_i64().filter(|at| at.unsigned_abs() < 1 << 60)));
        let relative = |at: &Coord, (origin, small): (&BigInt, Option<i64>)| {
            let offset = match (at, small) {
                (Coord::Small(at), Some(small)) => at.checked_sub(small),
                _ => (at.to_big() - origin).to_i64(),
            };
            offset
                .filter(|offset| offset.unsigned_abs() < 1 << 60)
                .ok_or_else(|| Error::Invalid("on a bounded grid, cells must lie less than 2^60 apart".into()))
        };
        tree::for_each_cell(store, pattern.tree(), |x, y| {
            Ok::<(), Fault>(tiles.set((relative(x, origin[0])?, relative(y, origin[1])?))?)
        })?;
        tiles.mark();
        Ok(tiles)
    }

    /// Runs so many generations, and returns a period if the cells have begun to repeat.
    pub fn run(&mut self, kernel: &Kernel, generations: u64) -> Result<Option<u64>, Halt> {
        self.drop_empty_tiles()?;
        let mut period = None;
        for _ in 0..generations {
            self.generation(kernel)?;
            let since = self.age - self.landmark.0;
            if period.is_none() && (since.is_multiple_of(2) || !self.alternates) && self.is_at_landmark() {
                period = Some(since);
            } else if self.age.is_power_of_two() {
                self.mark();
            }
        }
        Ok(period)
    }

    /// Runs so many generations, and returns every cell that was live before one of them.
    pub fn trace(&mut self, kernel: &Kernel, generations: u64) -> Result<Vec<Cell>, Halt> {
        let mut seen: Vec<Window> = Vec::new();
        for _ in 0..generations {
            seen.resize(self.windows.len(), Window::EMPTY);
            for (seen, window) in seen.iter_mut().zip(&self.windows) {
                seen.words_mut().iter_mut().zip(window.words()).for_each(|(seen, word)| *seen |= word);
            }
            self.generation(kernel)?;
        }
        let mut cells = Vec::new();
        for (tile, window) in self.tiles.iter().zip(&seen).skip(1) {
            let (left, top) = self.window_corner(tile.place);
            (1..63).for_each(|y| cells.extend(bits(window.row(y)).map(|x| (left + i64::from(x), top + y as i64))));
        }
        Ok(cells)
    }

    pub fn draw(&self, store: &mut Store) -> Result<Tree, Halt> {
        let mut canvas = Canvas::new(store);
        for (tile, window) in self.tiles.iter().zip(&self.windows).skip(1) {
            let (left, top) = self.window_corner(tile.place);
            let rows: [u64; 64] = std::array::from_fn(|y| window.row(y));
            canvas.draw_rows(left, top + 1, &rows[1..63])?;
        }
        canvas.finish()
    }

    fn generation(&mut self, kernel: &Kernel) -> Result<(), Halt> {
        if self.grid.wraps() {
            self.fill_outside()?;
        }
        self.add_neighbours()?;
        self.fill_rings();
        for (tiles, windows) in self.tiles[1..].chunks(16).zip(self.windows[1..].chunks_mut(16)) {
            self.lease.monitor().check()?;
            kernel.advance(windows, 1, self.odd);
            for (tile, window) in tiles.iter().zip(windows) {
                window.words_mut().iter_mut().for_each(|word| *word &= tile.columns);
                bits(!tile.rows).for_each(|y| *window.row_mut(y as usize) = 0);
            }
        }
        (self.age, self.odd) = (self.age + 1, !self.odd);
        Ok(())
    }

    /// Makes live each position just outside the grid that stands for a live cell.
    fn fill_outside(&mut self) -> Result<(), Halt> {
        let grid = self.grid;
        let mut outside = Vec::new();
        for (tile, window) in
            self.tiles.iter().zip(&self.windows).filter(|(tile, _)| tile.edge_columns | tile.edge_rows != 0)
        {
            let (left, top) = self.window_corner(tile.place);
            let mut add = |x: u32, y: u32| outside.extend(grid.stand_ins((left + i64::from(x), top + i64::from(y))));
            for y in bits(tile.edge_rows) {
                bits(window.row(y as usize)).for_each(|x| add(x, y));
            }
            for x in bits(tile.edge_columns) {
                bits(window.column(x)).for_each(|y| add(x, y));
            }
        }
        outside.extend(grid.outer_corners().filter(|&corner| grid.cell_at(corner).is_some_and(|cell| self.get(cell))));
        outside.into_iter().try_for_each(|position| self.set(position))
    }

    /// Adds the tiles into which cells could spread.
    fn add_neighbours(&mut self) -> Result<(), Halt> {
        for number in 1..self.tiles.len() {
            let Tile { place: (column, row), neighbours, .. } = self.tiles[number];
            let window = &self.windows[number];
            let all =
                if neighbours[..2].contains(&0) { window.words().iter().fold(0, |all, word| all | word) } else { 0 };
            let (top, bottom) = (window.row(1), window.row(62));
            let (west, east) = (1 << 1, 1 << 62);
            let sides = [(all & west, -1, 0), (all & east, 1, 0), (top, 0, -1), (bottom, 0, 1)];
            let missing =
                sides.into_iter().zip(neighbours).filter(|(_, neighbour)| *neighbour == 0).map(|(side, _)| side);
            let corners = [(top & west, -1, -1), (top & east, 1, -1), (bottom & west, -1, 1), (bottom & east, 1, 1)];
            for (_, dx, dy) in missing.chain(corners).filter(|reach| reach.0 != 0) {
                self.number((column + dx, row + dy))?;
            }
        }
        Ok(())
    }

    /// Copies each tile's surroundings into its window's ring: the sides, then the top and
    /// bottom rows, which by then include the corners.
    fn fill_rings(&mut self) {
        for (number, tile) in self.tiles.iter().enumerate().skip(1) {
            let [west, east] = [0, 1].map(|side| self.windows[tile.neighbours[side]].words());
            let mut ringed = self.windows[number];
            for (word, (west, east)) in ringed.words_mut().iter_mut().zip(west.iter().zip(east)) {
                *word |= (west >> 62 & 1) | (east >> 1) << 63;
            }
            self.windows[number] = ringed;
        }
        for (number, tile) in self.tiles.iter().enumerate().skip(1) {
            *self.windows[number].row_mut(0) = self.windows[tile.neighbours[2]].row(62);
            *self.windows[number].row_mut(63) = self.windows[tile.neighbours[3]].row(1);
        }
    }

    /// The position of bit 0 of row 0 of a window. The outer corner of the grid is the first
    /// cell of tile (0, 0).
    fn window_corner(&self, (column, row): Place) -> Cell {
        (self.grid.left() - 2 + column * SIDE, self.grid.top() - 2 + row * SIDE)
    }

    /// The tile that owns a position, and the column and row in its window.
    #[inline]
    fn locate(&self, (x, y): Cell) -> (Place, u32, usize) {
        let (x, y) = (x - self.grid.left() + 1, y - self.grid.top() + 1);
        ((x.div_euclid(SIDE), y.div_euclid(SIDE)), x.rem_euclid(SIDE) as u32 + 1, y.rem_euclid(SIDE) as usize + 1)
    }

    fn get(&self, cell: Cell) -> bool {
        let (place, x, y) = self.locate(cell);
        self.numbers.get(&place).is_some_and(|&number| self.windows[number].row(y) >> x & 1 == 1)
    }

    #[inline]
    fn set(&mut self, cell: Cell) -> Result<(), Halt> {
        let (place, x, y) = self.locate(cell);
        let number = self.number(place)?;
        *self.windows[number].row_mut(y) |= 1 << x;
        Ok(())
    }

    /// The number of the tile at a place, which is added if it is new.
    #[inline]
    fn number(&mut self, place: Place) -> Result<usize, Halt> {
        self.numbers.get(&place).copied().map_or_else(|| self.add(place), Ok)
    }

    fn add(&mut self, place: Place) -> Result<usize, Halt> {
        let number = self.tiles.len();
        self.lease.resize(self.lease.bytes().max(number * TILE_BYTES))?;
        let (left, top) = self.window_corner(place);
        // Of a window's 64 lines, those inside the grid and those on its edge.
        let lines = |start: i64, first: i64, side: u32| {
            let last = first + i64::from(side) - 1;
            let those = |test: &dyn Fn(i64) -> bool| {
                (0..64).map(|line| u64::from(test(start + line)) << line).sum::<u64>() & OWN
            };
            (
                those(&|at| side == 0 || (first..=last).contains(&at)),
                those(&|at| side > 0 && (at == first || at == last)),
            )
        };
        let (columns, edge_columns) = lines(left, self.grid.left(), self.grid.width);
        let (rows, edge_rows) = lines(top, self.grid.top(), self.grid.height);
        let neighbours = [(-1, 0), (1, 0), (0, -1), (0, 1)]
            .map(|(dx, dy)| self.numbers.get(&(place.0 + dx, place.1 + dy)).copied().unwrap_or(0));
        for (side, &neighbour) in neighbours.iter().enumerate().filter(|(_, neighbour)| **neighbour != 0) {
            self.tiles[neighbour].neighbours[side ^ 1] = number;
        }
        self.tiles.push(Tile { place, neighbours, columns, rows, edge_columns, edge_rows });
        self.windows.push(Window::EMPTY);
        self.numbers.insert(place, number);
        Ok(number)
    }

    fn occupied(&self) -> impl Iterator<Item = (Place, &Window)> {
        self.tiles.iter().map(|tile| tile.place).zip(&self.windows).filter(|(_, window)| **window != Window::EMPTY)
    }

    fn drop_empty_tiles(&mut self) -> Result<(), Halt> {
        if self.occupied().count() * 3 / 2 + 8 >= self.tiles.len() {
            return Ok(());
        }
        let kept: Vec<(Place, Window)> = self.occupied().map(|(place, window)| (place, *window)).collect();
        self.tiles.truncate(1);
        self.windows.truncate(1);
        self.numbers.clear();
        kept.into_iter().try_for_each(|(place, window)| self.add(place).map(|number| self.windows[number] = window))
    }

    fn mark(&mut self) {
        self.landmark = (self.age, self.occupied().map(|(place, window)| (place, *window)).collect());
    }

    fn is_at_landmark(&self) -> bool {
        let unchanged = |(place, window): &(Place, Window)| {
            self.numbers.get(place).is_some_and(|&number| self.windows[number] == *window)
        };
        self.landmark.1.iter().all(unchanged) && self.occupied().count() == self.landmark.1.len()
    }
}
