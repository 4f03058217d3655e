//! Cells and rectangles whose coordinates fit in a machine word.

use std::ops::{Add, Mul, Sub};

/// A cell in some state. In state 1 it also serves as a position, or a move. Cells compare in reading order, and
/// one that is moved keeps its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

impl Default for Cell {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Cell {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x, state: 1 }
    }

    /// Its position alone.
    pub fn place(self) -> Self {
        self.in_state(1)
    }

    pub fn in_state(self, state: u8) -> Self {
        Self { state, ..self }
    }

    /// Whether its place is that of one of some cells, in any state.
    pub fn is_among(self, cells: &[Self]) -> bool {
        cells.binary_search_by_key(&self.place(), |cell| cell.place()).is_ok()
    }

    /// The square of 2^`level` cells a side that it lies in.
    pub fn square(self, level: u32) -> Self {
        Self::new(self.x >> level, self.y >> level)
    }

    /// Its neighbourhood among some cells, as a rule's table takes it.
    pub fn neighbourhood_in(self, cells: &[Self]) -> u16 {
        let around = Area::of(&[self]).grown(1).squares(0);
        around.fold(0, |bits, cell| bits << 1 | u16::from(cells.binary_search(&cell).is_ok()))
    }

    /// The scalar product. With a move of one cell, it is the line that this lies on, counted that way.
    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    pub fn pair(self) -> (i64, i64) {
        (self.x, self.y)
    }
}

impl From<(i64, i64)> for Cell {
    fn from((x, y): (i64, i64)) -> Self {
        Self::new(x, y)
    }
}

impl Add for Cell {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, ..self }
    }
}

impl Sub for Cell {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, ..self }
    }
}

impl Mul<i64> for Cell {
    type Output = Self;
    fn mul(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A rectangle, by its top-left and its bottom-right cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub low: Cell,
    pub high: Cell,
}

impl Area {
    /// All the cells that a list may hold.
    pub const PLANE: Self = Self { low: Cell::new(-1 << 61, -1 << 61), high: Cell::new(1 << 61, 1 << 61) };

    /// The bounding box of some cells; of none, it is the cell (0, 0).
    pub fn of(cells: &[Cell]) -> Self {
        let alone = |&cell: &Cell| Self { low: cell.place(), high: cell.place() };
        cells.iter().map(alone).reduce(Self::union).unwrap_or(alone(&Cell::ZERO))
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: Cell::new(self.low.x.min(other.low.x), self.low.y.min(other.low.y)),
            high: Cell::new(self.high.x.max(other.high.x), self.high.y.max(other.high.y)),
        }
    }

    pub fn moved(self, by: Cell) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    pub fn grown(self, margin: i64) -> Self {
        let margin = Cell::new(margin, margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn holds(self, cell: Cell) -> bool {
        self.overlaps(Self { low: cell, high: cell })
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low.x <= other.high.x
            && other.low.x <= self.high.x
            && self.low.y <= other.high.y
            && other.low.y <= self.high.y
    }

    /// Its width and height.
    pub fn size(self) -> Cell {
        self.high - self.low + Cell::new(1, 1)
    }

    /// The squares of 2^`level` cells a side that it meets.
    pub fn squares(self, level: u32) -> impl Iterator<Item = Cell> {
        let (low, high) = (self.low.square(level), self.high.square(level));
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
    }

    /// Those of `cells` that it holds.
    pub fn select(self, cells: &[Cell]) -> impl Iterator<Item = Cell> {
        let rows = &cells[cells.partition_point(|cell| cell.y < self.low.y)..];
        rows.iter().copied().take_while(move |cell| cell.y <= self.high.y).filter(move |&cell| self.holds(cell))
    }
}
