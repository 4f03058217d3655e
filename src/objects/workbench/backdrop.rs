//! A signal among still lifes and oscillators. Only the *disturbance* is stepped: the cells that differ from what
//! those would be alone. So a step costs the same in a circuit of any size.

use super::ships::either;
use crate::base::error::Error;
use crate::objects::ash::{self, Area, Body, Catalogue, Cell, Effort, Frame, Law, have_parted, sweep};
use hashbrown::HashMap;

/// Enough to tell the ships that leave, and the ash of a circuit that has failed.
const EFFORT: Effort = Effort { generations: 128, steps: 1_000_000 };

/// The circuit at rest.
pub(super) struct Backdrop {
    law: Law,
    /// `None` if it is empty.
    body: Option<Body>,
    pub period: usize,
    /// For each cell that ever has a live neighbour, its neighbourhood in each phase.
    neighbourhoods: HashMap<Cell, Box<[u16]>>,
}

impl Backdrop {
    pub fn new(law: Law, body: Option<Body>) -> Self {
        let period = body.as_ref().map_or(law.rule.period_unit() as usize, |body| body.species.period as usize);
        let mut backdrop = Self { law, body, period, neighbourhoods: HashMap::new() };
        for phase in 0..period {
            sweep(&backdrop.cells_at(phase as i64), |around| {
                backdrop.neighbourhoods.entry(around.cell).or_insert_with(|| vec![0; period].into())[phase] =
                    around.bits;
            });
        }
        backdrop
    }

    /// About the memory that the backdrop of a body takes.
    pub fn bytes_for(body: &Body) -> usize {
        9 * body.species.envelope().map_or(0, <[Cell]>::len) * (64 + 2 * body.species.period as usize)
    }

    fn cells_at(&self, time: i64) -> Vec<Cell> {
        self.body.iter().flat_map(|body| body.cells_at(time)).collect()
    }

    pub fn area(&self) -> Option<Area> {
        self.body.as_ref().map(Body::swept)
    }

    fn neighbourhood(&self, time: i64, cell: Cell) -> u16 {
        self.neighbourhoods.get(&cell).map_or(0, |phases| phases[time.rem_euclid(self.period as i64) as usize])
    }

    /// The disturbance that follows the one at `time`.
    pub fn step(&self, time: i64, disturbance: &[Cell]) -> Vec<Cell> {
        let mut next = Vec::with_capacity(disturbance.len() + 4);
        sweep(disturbance, |around| {
            let calm = self.neighbourhood(time, around.cell);
            let differs = self.law.next(time as u64, calm ^ around.bits) != self.law.next(time as u64, calm);
            next.extend(differs.then_some(around.cell));
        });
        next
    }

    /// Whether some cells are live, belong to the disturbance, and touch no other live cell.
    pub fn has_alone(&self, time: i64, disturbance: &[Cell], cells: &[Cell]) -> bool {
        cells.iter().all(|cell| disturbance.binary_search(cell).is_ok())
            && cells.iter().all(|&cell| {
                self.neighbourhood(time, cell) ^ cell.neighbourhood_in(disturbance) == cell.neighbourhood_in(cells)
            })
    }

    /// The least period of all that a signal feels, if it has only these cells.
    pub fn period_around(&self, cells: impl Iterator<Item = Cell>) -> usize {
        let felt: Vec<&[u16]> =
            cells.filter_map(|cell| self.neighbourhoods.get(&cell)).map(|phases| &phases[..]).collect();
        let is_period = |&period: &usize| {
            let is_in_step = self.period.is_multiple_of(period) && (period % 2 == 0 || !self.law.has_even_periods);
            is_in_step && felt.iter().all(|phases| phases[period..] == phases[..self.period - period])
        };
        (1..self.period).find(is_period).unwrap_or(self.period)
    }

    /// The disturbance at an even time, if it is only ships that have left each other and the circuit for good.
    pub fn departed(&self, disturbance: &[Cell], catalogue: &mut Catalogue) -> Result<Option<Vec<Body>>, Error> {
        if self.area().is_some_and(|area| area.select(disturbance).next().is_some()) {
            return Ok(None);
        }
        let ships =
            parted_bodies(disturbance, catalogue)?.filter(|bodies| bodies.iter().all(|body| body.species.moves()));
        Ok(ships.filter(|ships| have_parted(&Vec::from_iter(ships.iter().chain(&self.body).cloned()), 1)))
    }

    /// Whether the whole pattern, at an even time, is objects that have left each other for good.
    pub fn has_settled(&self, time: i64, disturbance: &[Cell], catalogue: &mut Catalogue) -> Result<bool, Error> {
        Ok(parted_bodies(&either(&self.cells_at(time), disturbance), catalogue)?.is_some())
    }
}

fn parted_bodies(cells: &[Cell], catalogue: &mut Catalogue) -> Result<Option<Vec<Body>>, Error> {
    let parts = ash::take_apart(cells, &Frame::default(), EFFORT, catalogue, &mut ())?;
    Ok((parts.is_clear && have_parted(&parts.bodies, 1)).then_some(parts.bodies))
}
