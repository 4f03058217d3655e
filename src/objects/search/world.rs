//! A soup on its way: a [`Field`], and the ships that fly above it.
//!
//! An escaping glider would keep tiles awake for ever. So a ship with nothing near it *takes off*:
//! it leaves the field, and its place is worked out when it is needed. It *lands* again before
//! anything in the field could reach it. Ships in flight can never meet each other, so the field
//! and the ships together are always exactly the pattern.

use crate::engine::kernel::Kernel;
use crate::engine::tiles;
use crate::objects::ash::{Area, Body, Catalogue, Cell};

/// Tiles of 48 cells, which are stepped eight generations at a time.
pub(super) type Tile = tiles::Tile<24>;
type Field = tiles::Field<24>;

/// Cells further than this from a ship's path cannot affect it within a stride.
const REACH: i64 = Tile::STRIDE as i64 + 1;
/// A ship takes off only with this much room around its last stride, so that it seldom lands at once.
const CLEARANCE: i64 = REACH + 3;
/// Ships of longer periods stay in the field.
const LONGEST_PERIOD: u64 = 12;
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
    kernel: Kernel,
    /// The generation, which is even.
    pub time: u64,
    flights: Vec<Flight>,
    sightings: Vec<Area>,
}

impl World {
    pub fn new(kernel: Kernel) -> Self {
        Self { field: Field::new(Cell::ZERO, Area::PLANE), kernel, time: 0, flights: Vec::new(), sightings: Vec::new() }
    }

    pub fn load(&mut self, cells: &[Cell], time: u64) {
        self.field.clear();
        self.field.flip(cells);
        self.flights.clear();
        self.time = time;
    }

    /// Advances [`Tile::STRIDE`] generations.
    pub fn stride(&mut self) {
        self.land_ships();
        self.field.stride(&self.kernel, false, None);
        self.time += Tile::STRIDE;
    }

    /// As [`Self::stride`], and then lets the ships that it has seen take off.
    pub fn stride_and_launch(&mut self, catalogue: &mut Catalogue) {
        self.land_ships();
        self.field.stride(&self.kernel, false, Some(&mut self.sightings));
        self.time += Tile::STRIDE;
        while let Some(area) = self.sightings.pop() {
            self.launch(area.grown(1), catalogue);
        }
    }

    fn launch(&mut self, area: Area, catalogue: &mut Catalogue) {
        let mut cells = Vec::new();
        let is_alone = self.field.all_in(area.grown(CLEARANCE), |cell| {
            cells.push(cell);
            area.holds(cell)
        });
        if !is_alone || self.flights.len() == MOST_FLIGHTS {
            return;
        }
        cells.sort_unstable();
        // The catalogue may know of a longer period, but nothing here may depend on earlier soups.
        let is_ship = |body: &Body| body.species.moves() && body.species.period <= LONGEST_PERIOD;
        let Some(body) = catalogue.body(&cells, LONGEST_PERIOD).filter(is_ship) else { return };
        let flight = Flight { body, since: self.time, safe_until: 0 };
        if self.flights.iter().all(|other| flight.never_meets(other, self.time)) {
            self.field.flip(&cells);
            self.flights.push(flight);
        }
    }

    fn land_ships(&mut self) {
        let Self { field, time, flights, .. } = self;
        flights.retain_mut(|flight| {
            let flies_on = *time < flight.safe_until || flight.has_room(field, *time);
            if !flies_on {
                field.flip(&Vec::from_iter(flight.body.cells_at((*time - flight.since) as i64)));
            }
            flies_on
        });
    }

    pub fn population(&mut self) -> usize {
        let size = |flight: &Flight| flight.body.cells_at((self.time - flight.since) as i64).len();
        self.flights.iter().map(size).sum::<usize>() + self.field.population()
    }

    /// The live cells, in reading order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(256);
        self.field.list(&mut cells);
        for flight in &self.flights {
            cells.extend(flight.body.cells_at((self.time - flight.since) as i64));
        }
        cells.sort_unstable();
        cells
    }
}

impl Flight {
    /// A box around the one that moves evenly with it.
    fn area(&self, time: u64) -> Area {
        let (period, far) = (self.body.species.period as i64, self.body.species.shift * (time - self.since) as i64);
        self.body.swept().moved(Cell::new(far.x / period, far.y / period)).grown(1)
    }

    /// Whether nothing in the field can affect it in the next stride.
    fn has_room(&mut self, field: &Field, time: u64) -> bool {
        let path = self.area(time).union(self.area(time + Tile::STRIDE)).grown(REACH);
        let Some(extent) = field.extent() else { return true };
        let (ahead, behind) = (path.low - extent.high, extent.low - path.high);
        let gap = ahead.x.max(ahead.y).max(behind.x).max(behind.y);
        if gap <= 0 {
            return field.all_in(path, |_| false);
        }
        // Neither the ship nor the field's influence moves more than a cell a generation.
        self.safe_until = time + gap as u64 / 2;
        true
    }

    /// Whether along some axis two ships are apart at `time`, and not closing.
    fn never_meets(&self, other: &Self, time: u64) -> bool {
        let leaves_behind = |first: &Self, second: &Self| {
            let gap = first.area(time).low - second.area(time).high;
            let (own, others) = (&first.body.species, &second.body.species);
            let gain = own.shift * others.period as i64 - others.shift * own.period as i64;
            (gap.x > 2 && gain.x >= 0) || (gap.y > 2 && gain.y >= 0)
        };
        leaves_behind(self, other) || leaves_behind(other, self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Monitor;
    use crate::engine::kernel::Simd;
    use crate::reference::CellSet;
    use crate::rule::Rule;

    /// Small scattered soups send ships at each other and into each other's ash.
    #[test]
    fn the_field_and_its_ships_are_what_the_set_stepper_gives() {
        let (mut random, mut landings) = (fastrand::Rng::with_seed(1), 0);
        let rules =
            [("B3/S23", 800), ("B3/S23", 800), ("B36/S23", 400), ("B2-a/S12", 400), ("B0124/S013", 48), ("B1/S", 32)];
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
            let mut world = World::new(Kernel::new(&rule, Simd::detect()));
            let mut set: CellSet = cells.iter().map(|cell| cell.pair()).collect();
            world.load(&cells, 0);
            while world.time < generations {
                (world.time..world.time + Tile::STRIDE).for_each(|generation| set.step(&rule, generation));
                let flying = world.flights.len();
                world.stride_and_launch(&mut catalogue);
                landings += flying - world.flights.iter().filter(|flight| flight.since < world.time).count();
                let cells: Vec<_> = world.cells().into_iter().map(Cell::pair).collect();
                assert_eq!((world.population(), &cells), (cells.len(), &set.cells()), "{rule} at {}", world.time);
            }
        }
        assert!(landings > 5, "only {landings} ships landed");
    }
}
