//! A soup on its way: a [`Field`], and the ships that fly above it.
//!
//! An escaping glider would keep tiles awake for ever. So a ship with nothing near it *takes off*:
//! it leaves the field, and its place is worked out when it is needed. It *lands* again before
//! anything in the field could reach it. Ships in flight can never meet each other, so the field
//! and the ships together are always exactly the pattern.

use crate::engine::kernel::{Kernel, Layered, Simd, Task, Vector, depth_for};
use crate::engine::tiles;
use crate::objects::ash::{Area, Body, Catalogue, Cell, part_for_good};
use crate::rule::{Family, Rule};

/// Tiles of 48 cells, which are stepped eight generations at a time.
pub(super) type Tile = tiles::Tile<24>;
type Field = tiles::Field<24>;

/// Cells further than this from a ship's path cannot affect it within a stride.
const REACH: i64 = Tile::STRIDE as i64 + 1;
/// A ship takes off only with this much room around its last stride, so that it seldom lands at once.
const CLEARANCE: i64 = REACH + 3;
/// Ships of longer periods stay in the field.
const LONGEST_PERIOD: u64 = 12;
const FAR_AHEAD: u64 = 4 * Tile::STRIDE;
const MOST_FLIGHTS: usize = 512;

struct Flight {
    /// The ship as it was when it took off, at time `since`.
    body: Body,
    since: u64,
    /// Nothing in the field can come near it before this time.
    safe_until: u64,
}

pub(super) struct World {
    pub field: Field,
    pub kernel: Kernel,
    /// In Generations: how cells age, and the slices that this takes.
    ageing: Option<(Layered, usize)>,
    /// The generation, which is even.
    pub time: u64,
    flights: Vec<Flight>,
    sightings: Vec<Area>,
    /// Room for the cells of one.
    sighted: Vec<Cell>,
}

struct Stride<'a> {
    field: &'a mut Field,
    kernel: &'a Kernel,
    ageing: Option<(Layered, usize)>,
    sightings: Option<&'a mut Vec<Area>>,
}

impl Task for Stride<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, zero: V) {
        let advance = |windows: &mut _| match self.ageing {
            None => self.kernel.advance(windows, Tile::STRIDE as u32, false),
            Some((ageing, depth)) => ageing.advance(self.kernel, windows, depth, Tile::STRIDE as u32, false),
        };
        self.field.stride(zero, advance, self.sightings);
    }
}

impl World {
    /// `None` unless the rule is binary or Generations, on the plane.
    pub fn new(rule: &Rule, simd: Simd) -> Option<Self> {
        let (Family::Binary(tables) | Family::Generations(tables)) = rule.family() else { return None };
        let (depth, last) = (depth_for(rule.states()), (rule.states() - 1) as u8);
        (!rule.has_grid()).then(|| Self {
            field: Field::new(Cell::ZERO, Area::PLANE, depth),
            kernel: Kernel::of_tables(tables, simd),
            ageing: (depth > 1).then_some((Layered::Ageing { last }, depth)),
            time: 0,
            flights: Vec::new(),
            sightings: Vec::new(),
            sighted: Vec::new(),
        })
    }

    pub fn load(&mut self, cells: &[Cell], time: u64) {
        self.field.clear();
        self.field.flip(cells);
        self.flights.clear();
        self.time = time;
    }

    /// Advances [`Tile::STRIDE`] generations.
    pub fn stride(&mut self) {
        self.advance(false);
    }

    fn advance(&mut self, notes_sightings: bool) {
        self.land_ships();
        let Self { field, kernel, ageing, sightings, .. } = self;
        kernel.perform(Stride { field, kernel, ageing: *ageing, sightings: notes_sightings.then_some(sightings) });
        self.time += Tile::STRIDE;
    }

    /// As [`Self::stride`], and then lets the ships that it has seen take off.
    pub fn stride_and_launch(&mut self, catalogue: &mut Catalogue) {
        self.advance(true);
        while let Some(area) = self.sightings.pop() {
            self.launch(area.grown(1), catalogue);
        }
    }

    fn launch(&mut self, area: Area, catalogue: &mut Catalogue) {
        let mut cells = std::mem::take(&mut self.sighted);
        cells.clear();
        let is_alone = self.field.all_in(area.grown(CLEARANCE), |cell| {
            cells.push(cell);
            area.holds(cell)
        });
        if is_alone && self.flights.len() < MOST_FLIGHTS {
            cells.sort_unstable();
            self.launch_cells(&cells, catalogue);
        }
        self.sighted = cells;
    }

    fn launch_cells(&mut self, cells: &[Cell], catalogue: &mut Catalogue) {
        // The catalogue may know of a longer period, but nothing here may depend on earlier soups.
        let is_ship = |body: &Body| body.species.moves() && body.species.period <= LONGEST_PERIOD;
        let Some(body) = catalogue.body(cells, LONGEST_PERIOD).filter(is_ship) else { return };
        let flight = Flight { body, since: self.time, safe_until: 0 };
        if self.flights.iter().all(|other| flight.never_meets(other, self.time)) {
            self.field.flip(cells);
            self.flights.push(flight);
        }
    }

    fn land_ships(&mut self) {
        let Self { field, time, flights, .. } = self;
        flights.retain_mut(|flight| {
            let flies_on = *time + Tile::STRIDE <= flight.safe_until || flight.has_room(field, *time);
            if !flies_on {
                field.flip(&Vec::from_iter(flight.cells(*time)));
            }
            flies_on
        });
    }

    pub fn population(&mut self) -> usize {
        let size = |flight: &Flight| flight.cells(self.time).len();
        let in_field = self.kernel.vectorised(
            #[inline(always)]
            || self.field.population(),
        );
        self.flights.iter().map(size).sum::<usize>() + in_field
    }

    /// The ships in flight, as they are now, if each will plainly pass by all these bodies at rest.
    pub fn ships_passing(&self, at_rest: &[Body], catalogue: &mut Catalogue) -> Option<Vec<Body>> {
        let ship = |flight: &Flight| {
            let (own, shift) = (flight.area(self.time), flight.body.species.shift);
            at_rest.iter().all(|body| never_reaches(own, shift, body.swept())).then_some(())?;
            catalogue.body(&Vec::from_iter(flight.cells(self.time)), LONGEST_PERIOD)
        };
        self.flights.iter().map(ship).collect()
    }

    /// The live cells, in reading order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = self.unsorted_cells();
        cells.sort_unstable();
        cells
    }

    pub fn unsorted_cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(256);
        self.field.list(&mut cells);
        for flight in &self.flights {
            cells.extend(flight.cells(self.time));
        }
        cells
    }
}

impl Flight {
    fn cells(&self, time: u64) -> impl ExactSizeIterator<Item = Cell> {
        self.body.cells_at((time - self.since) as i64)
    }

    fn area(&self, time: u64) -> Area {
        self.body.swept_at((time - self.since) as i64)
    }

    /// Whether nothing in the field can affect it in the next stride. Now and then it looks further ahead.
    fn has_room(&mut self, field: &Field, time: u64) -> bool {
        let Some(extent) = field.extent() else { return true };
        let now = self.area(time);
        let (ahead, behind) = (now.low - extent.high, extent.low - now.high);
        // Neither the ship nor the field's influence moves more than a cell a generation.
        let unreached_for = (ahead.x.max(ahead.y).max(behind.x).max(behind.y) - 2).max(0) as u64 / 2;
        let is_clear_for =
            |span: u64| field.all_in(now.union(self.area(time + span)).grown(span as i64 + 1), |_| false);
        let span = match () {
            _ if unreached_for >= Tile::STRIDE => unreached_for,
            _ if time.is_multiple_of(FAR_AHEAD) && time > self.since + FAR_AHEAD && is_clear_for(FAR_AHEAD) => {
                FAR_AHEAD
            }
            _ if is_clear_for(Tile::STRIDE) => Tile::STRIDE,
            _ => return false,
        };
        self.safe_until = time + span;
        true
    }

    /// Whether along some axis two ships are apart at `time`, and not closing.
    fn never_meets(&self, other: &Self, time: u64) -> bool {
        let course =
            |flight: &Self| (flight.area(time), (flight.body.species.shift, flight.body.species.period as i64));
        part_for_good([self, other].map(course), 1)
    }
}

/// Whether a box that keeps moving in some direction stays more than two cells from one at rest.
fn never_reaches(moving: Area, direction: Cell, at_rest: Area) -> bool {
    // The moves that would bring it that near.
    let Area { low, high } = Area { low: at_rest.low - moving.high, high: at_rest.high - moving.low }.grown(2);
    let is_behind = |low: i64, high: i64, speed: i64| (high < 0 && speed >= 0) || (low > 0 && speed <= 0);
    let sides = [(low.x, low.y), (low.x, high.y), (high.x, low.y), (high.x, high.y)]
        .map(|(x, y)| (x * direction.y - y * direction.x).signum());
    is_behind(low.x, high.x, direction.x)
        || is_behind(low.y, high.y, direction.y)
        || sides == [1; 4]
        || sides == [-1; 4]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Monitor;
    use crate::reference::StateMap;

    /// Small scattered soups send ships at each other and into each other's ash.
    #[test]
    fn the_field_and_its_ships_are_what_the_set_stepper_gives() {
        let (mut random, mut landings) = (fastrand::Rng::with_seed(1), 0);
        let rules = [
            ("B3/S23", 800),
            ("B3/S23", 800),
            ("B36/S23", 400),
            ("B2-a/S12", 400),
            ("B0124/S013", 48),
            ("B1/S", 32),
            ("/2/3", 48),
            ("23/3/7", 200),
            ("B3/S23|B36/S23", 400),
        ];
        for (rule, generations) in rules {
            let rule: Rule = rule.parse().unwrap();
            let mut cells = Vec::new();
            for place in 0..16 {
                let corner =
                    Cell::new(place % 4 * 50 - 100 + random.i64(0..9), place / 4 * 50 - 100 + random.i64(0..9));
                // Ships that close in on each other never take off, so most go the same way.
                let flip = Cell::new(if place == 7 { -1 } else { 1 }, if place == 14 { -1 } else { 1 });
                let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Cell::new(x * flip.x, y * flip.y));
                let soup = (0..36).filter(|_| random.bool()).map(|at| Cell::new(at % 6, at / 6));
                let shape: Vec<Cell> = if place % 3 == 0 { soup.collect() } else { glider.into() };
                cells.extend(shape.into_iter().map(|cell| cell + corner));
            }
            let mut catalogue = Catalogue::new(&rule, false, 1 << 20, &Monitor::new(1 << 20));
            let mut world = World::new(&rule, Simd::detect()).unwrap();
            let mut set: StateMap = cells.iter().map(|cell| (cell.pair(), 1)).collect();
            world.load(&cells, 0);
            while world.time < generations {
                (world.time..world.time + Tile::STRIDE).for_each(|generation| set.step(&rule, generation));
                let flying = world.flights.len();
                world.stride_and_launch(&mut catalogue);
                landings += flying - world.flights.iter().filter(|flight| flight.since < world.time).count();
                let cells: Vec<_> = world.cells().into_iter().map(|cell| (cell.pair(), cell.state)).collect();
                assert_eq!((world.population(), &cells), (cells.len(), &set.cells()), "{rule} at {}", world.time);
            }
        }
        assert!(landings > 5, "only {landings} ships landed");
    }
}
