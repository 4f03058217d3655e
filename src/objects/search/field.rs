//! The plane as tiles, stepped eight generations at a time with nothing remembered.
//!
//! A tile whose window is as it was a stride ago would become what it already is, so it sleeps.
//! Still lifes, and oscillators of period 2, 4 or 8, therefore cost nothing.

use crate::engine::kernel::{Change, Kernel, Tile, Window, bits};
use crate::objects::ash::{Area, Cell};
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

pub(super) struct Field {
    kernel: Kernel,
    tiles: Vec<Tile>,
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

impl Field {
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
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

    /// How many tiles have been made.
    pub fn tiles(&self) -> usize {
        self.by_place.len()
    }

    /// The box of all those tiles, in cells.
    pub fn extent(&self) -> Option<Area> {
        let last = Cell::new(Tile::SIDE - 1, Tile::SIDE - 1);
        self.extent.map(|places| Area { low: places.low * Tile::SIDE, high: places.high * Tile::SIDE + last })
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.tiles.capacity() * (size_of::<Tile>() + 2 * size_of::<Plot>())
            + self.windows.capacity() * size_of::<Window>()
    }

    /// Inverts some cells.
    pub fn flip(&mut self, cells: &[Cell]) {
        for run in cells.chunk_by(|a, b| place_of(*a) == place_of(*b)) {
            let place = place_of(run[0]);
            let number = self.by_place.get(&place).copied().unwrap_or_else(|| self.make(place));
            let tile = &mut self.tiles[number as usize];
            let within = run.iter().map(|&cell| cell - place * Tile::SIDE);
            let change = within.fold(Change::default(), |all, cell| all | tile.flip(cell.x as usize, cell.y as usize));
            self.note(number, change);
        }
    }

    /// Advances [`Tile::STRIDE`] generations from an even one. To `sightings` it adds the box of
    /// each tile's change, if that is small.
    pub fn stride(&mut self, mut sightings: Option<&mut Vec<Area>>) {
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
        self.kernel.advance(&mut self.windows[..stepped.len()], Tile::STRIDE as u32, false);
        for (index, &number) in stepped.iter().enumerate() {
            let tile = &mut self.tiles[number as usize];
            let before = sightings.as_ref().map(|_| *tile);
            let change = tile.take_from(&self.windows[index]);
            if change.columns() == 0 {
                continue;
            }
            if let (Some(sightings), Some(before)) = (&mut sightings, &before) {
                let corner = self.plots[number as usize].place * Tile::SIDE;
                sightings.extend(small_change(before, tile, change).map(|area| area.moved(corner)));
            }
            self.note(number, change);
        }
        self.stepped = stepped;
    }

    /// Wakes the plots that can see a change.
    #[inline]
    fn note(&mut self, number: u32, change: Change) {
        self.plots[number as usize].population = None;
        for side in bits(change.seen_by()) {
            let plot = &self.plots[number as usize];
            let neighbour = match plot.around[side as usize] {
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
        let counted = |(plot, tile): (&mut Plot, &Tile)| *plot.population.get_or_insert_with(|| tile.population());
        self.plots.iter_mut().zip(&self.tiles).map(counted).sum::<u32>() as usize
    }

    /// Adds all its live cells to `cells`, in no order.
    pub fn list(&self, cells: &mut Vec<Cell>) {
        for (plot, tile) in self.plots.iter().zip(&self.tiles).filter(|(plot, _)| plot.population != Some(0)) {
            let corner = plot.place * Tile::SIDE;
            for y in 0..Tile::SIDE {
                cells.extend(bits(tile.row(y as usize)).map(|x| corner + Cell::new(x.into(), y)));
            }
        }
    }

    /// Whether every live cell in `area`, taken in no order, passes a test.
    pub fn all_in(&self, area: Area, mut passes: impl FnMut(Cell) -> bool) -> bool {
        let places = Area { low: place_of(area.low), high: place_of(area.high) };
        places.squares(0).all(|place| {
            let Some(&number) = self.by_place.get(&place) else { return true };
            let (tile, corner) = (&self.tiles[number as usize], place * Tile::SIDE);
            let Area { low, high } = area.moved(Cell::ZERO - corner);
            let columns = (2 << high.x.min(Tile::SIDE - 1)) - (1 << low.x.max(0));
            (low.y.max(0)..high.y.min(Tile::SIDE - 1) + 1)
                .all(|y| bits(tile.row(y as usize) & columns).all(|x| passes(corner + Cell::new(x.into(), y))))
        })
    }
}

fn place_of(cell: Cell) -> Cell {
    Cell::new(cell.x.div_euclid(Tile::SIDE), cell.y.div_euclid(Tile::SIDE))
}

/// Where one of nine plots in reading order is, from the middle one.
fn offset(side: usize) -> Cell {
    Cell::new(side as i64 % 3 - 1, side as i64 / 3 - 1)
}

/// The box of the cells in which two tiles differ, if it is small.
fn small_change(before: &Tile, after: &Tile, change: Change) -> Option<Area> {
    let ends = |lines: u64| {
        let (first, last) = (i64::from(lines.trailing_zeros()), i64::from(lines.ilog2()));
        (last - first < SMALL).then_some((first, last))
    };
    let (left, right) = ends(change.columns())?;
    let (top, bottom) = ends((0..Tile::SIDE as usize).map(|y| u64::from(before.row(y) != after.row(y)) << y).sum())?;
    Some(Area { low: Cell::new(left, top), high: Cell::new(right, bottom) })
}
