//! The plane as tiles.
//!
//! A tile whose window is as it was a stride ago would become what it already is, so it sleeps.
//! Still lifes, and oscillators whose period divides the stride, therefore cost nothing.

use super::tile::{Change, Tile};
use crate::base::cell::{Area, Cell};
use crate::engine::kernel::{Kernel, Window, bits};
use hashbrown::HashMap;

/// The plot that stands for every one that has not been made. It stays empty.
const BLANK: u32 = 0;
/// A change no wider or taller than this may be a ship's. A heavyweight spaceship's is 11 wide.
const SMALL: i64 = 14;

/// A tile in its place.
struct Plot {
    place: Cell,
    /// The nine plots around it in reading order, with itself in the middle.
    around: [u32; 9],
    is_awake: bool,
    /// `None` if it has changed since it was counted.
    population: Option<u32>,
}

pub(crate) struct Field<const HALF: usize> {
    /// The first cell of the tile whose place is (0, 0).
    origin: Cell,
    /// The places at which tiles are made.
    places: Area,
    tiles: Vec<Tile<HALF>>,
    plots: Vec<Plot>,
    by_place: HashMap<Cell, u32>,
    /// The box around the places of all plots.
    extent: Option<Area>,
    awake: Vec<u32>,
    stepped: Vec<u32>,
    windows: Vec<Window>,
    /// The windows stepped since it was cleared.
    pub work: usize,
}

impl<const HALF: usize> Field<HALF> {
    const SIDE: i64 = Tile::<HALF>::SIDE;

    /// An empty field, whose first tile starts at `origin`. Only cells `within` an area will matter.
    pub fn new(origin: Cell, within: Area) -> Self {
        Self {
            origin,
            places: Area { low: Self::place_of(within.low - origin), high: Self::place_of(within.high - origin) },
            tiles: vec![Tile::EMPTY],
            plots: vec![Plot { place: Cell::ZERO, around: [BLANK; 9], is_awake: false, population: Some(0) }],
            by_place: HashMap::new(),
            extent: None,
            awake: Vec::new(),
            stepped: Vec::new(),
            windows: Vec::new(),
            work: 0,
        }
    }

    pub fn clear(&mut self) {
        self.tiles.truncate(1);
        self.plots.truncate(1);
        self.by_place.clear();
        self.awake.clear();
        self.extent = None;
        self.work = 0;
    }

    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    /// Each tile that has been made, with its first cell.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (Cell, &Tile<HALF>)> {
        self.plots.iter().map(|plot| self.corner_of(plot.place)).zip(&self.tiles).skip(1)
    }

    /// The box of all those tiles, in cells.
    pub fn extent(&self) -> Option<Area> {
        let last = Cell::new(Self::SIDE - 1, Self::SIDE - 1);
        self.extent.map(|places| Area { low: self.corner_of(places.low), high: self.corner_of(places.high) + last })
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.tiles.capacity() * (size_of::<Tile<HALF>>() + 2 * size_of::<Plot>())
            + self.windows.capacity() * size_of::<Window>()
    }

    /// Inverts some cells.
    pub fn flip(&mut self, cells: &[Cell]) {
        let origin = self.origin;
        for run in cells.chunk_by(|&a, &b| Self::place_of(a - origin) == Self::place_of(b - origin)) {
            let place = Self::place_of(run[0] - origin);
            let number = self.by_place.get(&place).copied().unwrap_or_else(|| self.make(place));
            let (corner, tile) = (self.corner_of(place), &mut self.tiles[number as usize]);
            let within = run.iter().map(|&cell| cell - corner);
            let change = within.fold(Change::default(), |all, cell| all | tile.flip(1 << cell.x, cell.y as usize));
            self.note(number, change);
        }
    }

    /// Advances [`Tile::STRIDE`] generations from an even or an `odd` one. To `sightings` it adds
    /// the box of each tile's change, if that is small.
    pub fn stride(&mut self, kernel: &Kernel, odd: bool, mut sightings: Option<&mut Vec<Area>>) {
        let stepped = std::mem::replace(&mut self.awake, std::mem::take(&mut self.stepped));
        self.awake.clear();
        self.work += stepped.len();
        if self.windows.len() < stepped.len() {
            self.windows.resize(stepped.len(), Window::EMPTY);
        }
        for (&number, window) in stepped.iter().zip(&mut self.windows) {
            let plot = &mut self.plots[number as usize];
            plot.is_awake = false;
            let mut around = [&Tile::EMPTY; 9];
            for (tile, &neighbour) in around.iter_mut().zip(&plot.around) {
                *tile = &self.tiles[neighbour as usize];
            }
            Tile::surround(around, window);
        }
        kernel.advance(&mut self.windows[..stepped.len()], Tile::<HALF>::STRIDE as u32, odd);
        for (index, &number) in stepped.iter().enumerate() {
            let tile = &mut self.tiles[number as usize];
            let before = sightings.as_ref().map(|_| *tile);
            let change = tile.take_from(&self.windows[index]);
            if Tile::<HALF>::changed_columns(change) == 0 {
                continue;
            }
            if let (Some(sightings), Some(before)) = (&mut sightings, &before) {
                let corner = self.origin + self.plots[number as usize].place * Self::SIDE;
                sightings.extend(small_change(before, tile, change).map(|area| area.moved(corner)));
            }
            self.note(number, change);
        }
        self.stepped = stepped;
    }

    /// Kills the cells outside an area. Only the tiles of the last stride may have any.
    pub fn crop(&mut self, area: Area) {
        for index in 0..self.stepped.len() {
            let number = self.stepped[index];
            let within_tile = area.moved(Cell::ZERO - self.corner_of(self.plots[number as usize].place));
            if !within_tile.holds(Cell::ZERO) || !within_tile.holds(Cell::new(Self::SIDE - 1, Self::SIDE - 1)) {
                let change = self.tiles[number as usize].crop(within_tile);
                self.note(number, change);
            }
        }
    }

    pub fn wake_all(&mut self) {
        self.awake.clear();
        self.awake.extend(1..self.plots.len() as u32);
        self.plots.iter_mut().for_each(|plot| plot.is_awake = true);
    }

    /// Wakes the plots that can see a change.
    #[inline]
    fn note(&mut self, number: u32, change: Change) {
        self.plots[number as usize].population = None;
        for side in bits(Tile::<HALF>::seen_by(change)) {
            let plot = &self.plots[number as usize];
            let neighbour = match plot.around[side as usize] {
                BLANK if !self.places.holds(plot.place + offset(side as usize)) => continue,
                BLANK => self.make(plot.place + offset(side as usize)),
                made => made,
            };
            if !std::mem::replace(&mut self.plots[neighbour as usize].is_awake, true) {
                self.awake.push(neighbour);
            }
        }
    }

    #[cold]
    fn make(&mut self, place: Cell) -> u32 {
        let number = self.plots.len() as u32;
        self.by_place.insert(place, number);
        let around = std::array::from_fn(|side| self.by_place.get(&(place + offset(side))).copied().unwrap_or(BLANK));
        self.tiles.push(Tile::EMPTY);
        self.plots.push(Plot { place, around, is_awake: false, population: Some(0) });
        for (side, neighbour) in around.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != BLANK) {
            self.plots[neighbour as usize].around[8 - side] = number;
        }
        let alone = Area { low: place, high: place };
        self.extent = Some(self.extent.map_or(alone, |extent| extent.union(alone)));
        number
    }

    pub fn population(&mut self) -> usize {
        let counted =
            |(plot, tile): (&mut Plot, &Tile<HALF>)| *plot.population.get_or_insert_with(|| tile.population());
        self.plots.iter_mut().zip(&self.tiles).map(counted).sum::<u32>() as usize
    }

    /// Adds all its live cells to `cells`, in no order.
    pub fn list(&self, cells: &mut Vec<Cell>) {
        for (plot, tile) in self.plots.iter().zip(&self.tiles).filter(|(plot, _)| plot.population != Some(0)) {
            tile.cells(self.corner_of(plot.place)).for_each(|cell| cells.push(cell));
        }
    }

    /// Whether every live cell in `area`, taken in no order, passes a test.
    pub fn all_in(&self, area: Area, mut passes: impl FnMut(Cell) -> bool) -> bool {
        let places =
            Area { low: Self::place_of(area.low - self.origin), high: Self::place_of(area.high - self.origin) };
        places.squares(0).all(|place| {
            let Some(&number) = self.by_place.get(&place) else { return true };
            let (tile, corner) = (&self.tiles[number as usize], self.corner_of(place));
            let Area { low, high } = area.moved(Cell::ZERO - corner);
            let columns = Tile::<HALF>::lines(low.x, high.x);
            (low.y.max(0)..high.y.min(Self::SIDE - 1) + 1)
                .all(|y| bits(tile.row(y as usize) & columns).all(|x| passes(corner + Cell::new(x.into(), y))))
        })
    }

    fn corner_of(&self, place: Cell) -> Cell {
        self.origin + place * Self::SIDE
    }

    /// The place of the tile that holds a cell, which is counted from the origin.
    fn place_of(cell: Cell) -> Cell {
        Cell::new(cell.x.div_euclid(Self::SIDE), cell.y.div_euclid(Self::SIDE))
    }
}

/// Where one of nine plots in reading order is, from the middle one.
fn offset(side: usize) -> Cell {
    Cell::new(side as i64 % 3 - 1, side as i64 / 3 - 1)
}

/// The box of the cells in which two tiles differ, if it is small.
fn small_change<const HALF: usize>(before: &Tile<HALF>, after: &Tile<HALF>, change: Change) -> Option<Area> {
    let ends = |lines: u64| {
        let (first, last) = (i64::from(lines.trailing_zeros()), i64::from(lines.ilog2()));
        (last - first < SMALL).then_some((first, last))
    };
    let (left, right) = ends(Tile::<HALF>::changed_columns(change))?;
    let (top, bottom) = ends((0..2 * HALF).map(|y| u64::from(before.row(y) != after.row(y)) << y).sum())?;
    Some(Area { low: Cell::new(left, top), high: Cell::new(right, bottom) })
}
