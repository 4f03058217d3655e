//! The plane as tiles.
//!
//! A tile whose window is as it was a stride ago would become what it already is, so it sleeps.
//! Still lifes, and oscillators whose period divides the stride, therefore cost nothing.
//! With more than two states, each place has a tile for each *slice*, as a leaf has.

use super::tile::{Change, Tile};
use crate::base::cell::{Area, Cell};
use crate::engine::kernel::{Kernel, Portable, Vector, Window, bits};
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
    /// A bit for each of those that may yet be made.
    missing: u64,
    /// A bit for each column that may have live cells.
    columns: u64,
    /// It holds only if the tile has not changed since it was counted.
    population: u32,
    is_counted: bool,
}

impl Plot {
    const BLANK: Self =
        Self { place: Cell::ZERO, around: [BLANK; 9], missing: 0, columns: 0, population: 0, is_counted: true };
}

pub(crate) struct Field<const HALF: usize> {
    /// The first cell of the tile whose place is (0, 0).
    origin: Cell,
    /// The places at which tiles are made.
    places: Area,
    /// The slices of each plot, in a row.
    tiles: Vec<Tile<HALF>>,
    depth: usize,
    plots: Vec<Plot>,
    by_place: HashMap<Cell, u32>,
    /// The box around the places of all plots.
    extent: Option<Area>,
    /// A bit for each plot that the next stride must step.
    awake: Vec<u64>,
    stepped: Vec<u32>,
    windows: Vec<Window>,
    /// The windows stepped since it was cleared.
    pub work: usize,
}

impl<const HALF: usize> Field<HALF> {
    const SIDE: i64 = Tile::<HALF>::SIDE;

    /// An empty field, whose first tile starts at `origin`. Only cells `within` an area will matter.
    pub fn new(origin: Cell, within: Area, depth: usize) -> Self {
        Self {
            origin,
            places: Area { low: Self::place_of(within.low - origin), high: Self::place_of(within.high - origin) },
            tiles: vec![Tile::EMPTY; depth],
            depth,
            plots: vec![Plot::BLANK],
            by_place: HashMap::new(),
            extent: None,
            awake: vec![0],
            stepped: Vec::new(),
            windows: Vec::new(),
            work: 0,
        }
    }

    pub fn clear(&mut self) {
        self.tiles.truncate(self.depth);
        self.plots.truncate(1);
        self.by_place.clear();
        self.awake.truncate(1);
        self.awake[0] = 0;
        self.extent = None;
        self.work = 0;
    }

    pub fn is_asleep(&self) -> bool {
        self.awake[0] >> 1 == 0 && self.awake[1..].iter().all(|&word| word == 0)
    }

    /// The first slice of each plot that has been made, with its first cell.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (Cell, &Tile<HALF>)> {
        self.plots.iter().map(|plot| self.corner_of(plot.place)).zip(self.tiles.iter().step_by(self.depth)).skip(1)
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

    /// Puts in some cells, or takes out those that are there in the same states.
    pub fn flip(&mut self, cells: &[Cell]) {
        let origin = self.origin;
        for run in cells.chunk_by(|&a, &b| Self::place_of(a - origin) == Self::place_of(b - origin)) {
            let place = Self::place_of(run[0] - origin);
            let number = self.by_place.get(&place).copied().unwrap_or_else(|| self.make(place));
            let (corner, mut change) = (self.corner_of(place), Change::default());
            for (slice, tile) in self.tiles[number as usize * self.depth..][..self.depth].iter_mut().enumerate() {
                for cell in run.iter().filter(|cell| slice == 0 || (cell.state - 1) >> (slice - 1) & 1 == 1) {
                    change = change | tile.flip(1 << (cell.x - corner.x), (cell.y - corner.y) as usize);
                }
            }
            self.note(number, change);
        }
    }

    /// Advances [`Tile::STRIDE`] generations, which is what `advance` must do to the slices of each window. To
    /// `sightings` it adds the box of each tile's change, if that is small and off its edges.
    #[inline(always)]
    pub fn stride<V: Vector>(
        &mut self,
        zero: V,
        advance: impl FnOnce(&mut [Window]),
        sightings: Option<&mut Vec<Area>>,
    ) {
        // Two states have code of their own.
        match self.depth {
            1 => self.stride_at_depth(zero, 1, advance, sightings),
            depth => self.stride_at_depth(zero, depth, advance, sightings),
        }
    }

    #[inline(always)]
    fn stride_at_depth<V: Vector>(
        &mut self,
        zero: V,
        depth: usize,
        advance: impl FnOnce(&mut [Window]),
        mut sightings: Option<&mut Vec<Area>>,
    ) {
        let mut stepped = std::mem::take(&mut self.stepped);
        stepped.clear();
        self.awake[0] &= !(1 << BLANK);
        for (word, first) in self.awake.iter_mut().zip((0..).step_by(64)) {
            bits(std::mem::take(word)).for_each(|bit| stepped.push(first + bit));
        }
        self.work += stepped.len();
        advance(self.windows_of(zero, &stepped, depth, depth));
        for (index, &number) in stepped.iter().enumerate() {
            let windows = &mut self.windows[index * depth..][..depth];
            let mut change = Change::default();
            for (tile, window) in self.tiles[number as usize * depth..][..depth].iter_mut().zip(&mut *windows) {
                change = change | tile.take_from(zero, window);
            }
            if let Some(sightings) = &mut sightings
                && let Some(area) = Tile::<HALF>::small_change(&windows[0], change, SMALL)
            {
                sightings.push(area.moved(self.corner_of(self.plots[number as usize].place)));
            }
            self.note(number, change);
        }
        self.stepped = stepped;
    }

    /// The windows of the first so many `slices` of some plots. The `depth` is its own.
    #[inline(always)]
    fn windows_of<V: Vector>(&mut self, zero: V, numbers: &[u32], slices: usize, depth: usize) -> &mut [Window] {
        let count = numbers.len() * slices;
        if self.windows.len() < count {
            self.windows.resize(count, Window::EMPTY);
        }
        for (index, &number) in numbers.iter().enumerate() {
            let plot = &self.plots[number as usize];
            for slice in 0..slices {
                let mut around = [&Tile::EMPTY; 9];
                for (tile, &neighbour) in around.iter_mut().zip(&plot.around) {
                    *tile = &self.tiles[neighbour as usize * depth + slice];
                }
                Tile::surround(zero, around, &mut self.windows[index * slices + slice]);
            }
        }
        &mut self.windows[..count]
    }

    /// Whether any cell is in a state above 1.
    pub fn has_higher_states(&self) -> bool {
        self.tiles.chunks(self.depth).any(|slices| slices[1..].iter().any(|tile| tile.columns() != 0))
    }

    /// For a sleeping field without higher states: shows each tile that has cells now or that the kernel gives
    /// some, as it is in both generations, with its first cell.
    #[inline(always)]
    pub fn foresee(&mut self, kernel: &Kernel, mut visit: impl FnMut(Cell, [&Tile<HALF>; 2])) {
        // A cell can be born in an empty tile only across its edge.
        let has =
            |plot: &Plot, side: usize, columns: u64| self.plots[plot.around[side] as usize].columns & columns != 0;
        let edges = [1 << (Self::SIDE - 1), !0, 1];
        let may_have_cells =
            |&number: &u32| (0..9).any(|side| has(&self.plots[number as usize], side, edges[side % 3]));
        let numbers: Vec<u32> = (1..self.plots.len() as u32).filter(may_have_cells).collect();
        kernel.advance(self.windows_of(Portable::default(), &numbers, 1, self.depth), 1, false);
        for (index, &number) in numbers.iter().enumerate() {
            let (plot, mut next) = (&self.plots[number as usize], Tile::EMPTY);
            let change = next.take_from(Portable::default(), &mut self.windows[index]);
            if Tile::<HALF>::changed_columns(change) | plot.columns != 0 {
                visit(self.corner_of(plot.place), [&self.tiles[number as usize * self.depth], &next]);
            }
        }
    }

    /// Kills the cells outside an area, which have two states. Only the tiles of the last stride may have any.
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
        (1..self.plots.len()).for_each(|number| self.awake[number / 64] |= 1 << (number % 64));
    }

    /// Wakes the plots that can see a change. Which those are cannot be predicted, so it does not branch on them.
    #[inline(always)]
    fn note(&mut self, number: u32, change: Change) {
        let (seen_by, columns) = (Tile::<HALF>::seen_by(change), Tile::<HALF>::changed_columns(change));
        let Plot { place, missing, .. } = self.plots[number as usize];
        for side in bits(seen_by & missing) {
            self.make(place + offset(side as usize));
        }
        let plot = &mut self.plots[number as usize];
        (plot.is_counted, plot.columns) = (plot.is_counted & (columns == 0), plot.columns | columns);
        let awake = &mut self.awake[..];
        if let [only] = awake {
            *only |= (0..9).fold(0, |all, side| all | (seen_by >> side & 1) << plot.around[side]);
        } else {
            for (side, neighbour) in plot.around.into_iter().enumerate() {
                awake[neighbour as usize / 64] |= (seen_by >> side & 1) << (neighbour % 64);
            }
        }
    }

    #[cold]
    fn make(&mut self, place: Cell) -> u32 {
        let number = self.plots.len() as u32;
        self.by_place.insert(place, number);
        let mut plot = Plot { place, ..Plot::BLANK };
        for side in 0..9 {
            match self.by_place.get(&(place + offset(side))) {
                Some(&neighbour) => plot.around[side] = neighbour,
                None => plot.missing |= u64::from(self.places.holds(place + offset(side))) << side,
            }
        }
        let around = plot.around;
        self.tiles.extend(std::iter::repeat_n(Tile::EMPTY, self.depth));
        self.plots.push(plot);
        self.awake.resize(self.plots.len().div_ceil(64), 0);
        for (side, neighbour) in around.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != BLANK) {
            let neighbour = &mut self.plots[neighbour as usize];
            neighbour.around[8 - side] = number;
            neighbour.missing &= !(256 >> side);
        }
        let alone = Area { low: place, high: place };
        self.extent = Some(self.extent.map_or(alone, |extent| extent.union(alone)));
        number
    }

    #[inline(always)]
    pub fn population(&mut self) -> usize {
        let mut population = 0;
        for (number, plot) in self.plots.iter_mut().enumerate() {
            if !plot.is_counted {
                let tile = &self.tiles[number * self.depth];
                (plot.population, plot.columns, plot.is_counted) = (tile.population(), tile.columns(), true);
            }
            population += plot.population as usize;
        }
        population
    }

    /// Adds all its live cells to `cells`, in no order.
    pub fn list(&self, cells: &mut Vec<Cell>) {
        for (number, plot) in self.plots.iter().enumerate().filter(|(_, plot)| plot.columns != 0) {
            let within = self.tiles[number * self.depth].cells(Cell::ZERO);
            within.for_each(|cell| cells.push(self.cell_of(number, cell) + self.corner_of(plot.place)));
        }
    }

    /// Whether every live cell in `area`, taken in no order, passes a test.
    pub fn all_in(&self, area: Area, mut passes: impl FnMut(Cell) -> bool) -> bool {
        let (first, last) = (Self::place_of(area.low - self.origin), Self::place_of(area.high - self.origin));
        for down in first.y..last.y + 1 {
            for across in first.x..last.x + 1 {
                let Some(&number) = self.by_place.get(&Cell::new(across, down)) else { continue };
                let (number, corner) = (number as usize, self.corner_of(Cell::new(across, down)));
                let Area { low, high } = area.moved(corner * -1);
                let columns = Tile::<HALF>::lines(low.x, high.x) & self.plots[number].columns;
                for y in low.y.max(0)..if columns == 0 { 0 } else { high.y.min(Self::SIDE - 1) + 1 } {
                    let mut live = bits(self.tiles[number * self.depth].row(y as usize) & columns);
                    if !live.all(|x| passes(self.cell_of(number, Cell::new(x.into(), y)) + corner)) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// A live place within a plot, in its state.
    #[inline]
    fn cell_of(&self, number: usize, within: Cell) -> Cell {
        let digits = self.tiles[number * self.depth..][1..self.depth].iter().rev();
        within.in_state(1 + digits.fold(0, |age, tile| age << 1 | (tile.row(within.y as usize) >> within.x & 1) as u8))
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
