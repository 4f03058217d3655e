//! Outputs that are no ships, such as Herschels. Each is taken away, as the next conduit would take it.
//!
//! That is done as it appears, unless the circuit needs it a little longer. A Herschel soon shoots a glider back, and in
//! some conduits that clears up what is left. The output is then taken once it has let that ship go, and the ship stays.

use super::backdrop::Backdrop;
use super::ships::either;
use crate::objects::ash::{Body, Catalogue, Cell};
use crate::rule::Symmetry;

/// An output's first ship is awaited for so many generations, and must then fly free for so many.
const LATEST_SHIP: usize = 32;
const FREE_FLIGHT: usize = 32;
const LONGEST_PERIOD: u64 = 8;
/// The output is taken so many generations after that ship has parted from it.
const WAITS: [usize; 2] = [0, 6];

/// An output that has appeared.
#[derive(Clone)]
pub(super) struct Output {
    pub time: i64,
    pub cells: Vec<Cell>,
    pub symmetry: Symmetry,
    pub removal: Removal,
}

/// The `cells` that are taken away at a `time`, and those of a `ship` that is left.
#[derive(Clone)]
pub(super) struct Removal {
    pub time: i64,
    pub cells: Vec<Cell>,
    pub ship: Vec<Cell>,
}

/// An object in each orientation that the rule allows, in reading order.
pub(super) struct Shapes(pub Vec<(Symmetry, Vec<Cell>)>);

impl Shapes {
    pub fn of(cells: &[Cell], symmetries: &[Symmetry]) -> Self {
        let mut shapes: Vec<(Symmetry, Vec<Cell>)> = Vec::new();
        for &symmetry in symmetries.iter().filter(|_| !cells.is_empty()) {
            let mut turned = symmetry.oriented(cells);
            turned.sort_unstable();
            if shapes.iter().all(|(_, earlier)| *earlier != turned) {
                shapes.push((symmetry, turned));
            }
        }
        Self(shapes)
    }

    /// Each copy in a disturbance that touches nothing, to be taken away at once.
    pub fn copies(&self, backdrop: &Backdrop, time: i64, disturbance: &[Cell]) -> Vec<Output> {
        let mut copies = Vec::new();
        for (&first, (symmetry, shape)) in
            disturbance.iter().flat_map(|first| self.0.iter().map(move |shape| (first, shape)))
        {
            let placed = || shape.iter().map(|&cell| cell - shape[0] + first);
            if placed().all(|cell| disturbance.binary_search(&cell).is_ok()) {
                let cells: Vec<Cell> = placed().collect();
                if backdrop.has_alone(time, disturbance, &cells) {
                    let removal = Removal { time, cells: cells.clone(), ship: Vec::new() };
                    copies.push(Output { time, cells, symmetry: *symmetry, removal });
                }
            }
        }
        copies
    }
}

impl Output {
    /// The ways to take it away once it has let its first ship go, if it soon does.
    pub fn after_first_ship(&self, catalogue: &mut Catalogue) -> Vec<Self> {
        let law = catalogue.law.clone();
        let alone = std::iter::successors(Some(self.cells.clone()), |cells| Some(law.step(0, cells)));
        let future: Vec<Vec<Cell>> = alone.take(LATEST_SHIP + FREE_FLIGHT + 1).collect();
        let first_ship = (1..=LATEST_SHIP).filter(|_| !law.has_even_periods).find_map(|parted| {
            let is_there = |cell: Cell, time: usize| future[parted + time].binary_search(&cell).is_ok();
            let mut bodies =
                law.islands(&future[parted]).into_iter().filter_map(|island| catalogue.body(&island, LONGEST_PERIOD));
            let flies_free =
                |ship: &Body| (0..=FREE_FLIGHT).all(|time| ship.cells_at(time as i64).all(|cell| is_there(cell, time)));
            Some((parted, bodies.find(|body| body.species.moves() && flies_free(body))?))
        });
        let Some((parted, ship)) = first_ship else { return Vec::new() };
        let taken_after = |wait: usize| {
            let ship: Vec<Cell> = ship.cells_at(wait as i64).collect();
            let (time, cells) = (self.time + (parted + wait) as i64, either(&future[parted + wait], &ship));
            Self { removal: Removal { time, cells, ship }, ..self.clone() }
        };
        WAITS.map(taken_after).into()
    }
}

/// A disturbance without those outputs that are taken away at this `time`, if it has them.
pub(super) fn without_outputs(disturbance: Vec<Cell>, outputs: &[Output], time: i64) -> Option<Vec<Cell>> {
    let mut due = outputs.iter().map(|output| &output.removal).filter(|removal| removal.time == time);
    due.try_fold(disturbance, |cells, removal| {
        Some(either(&cells, &removal.cells)).filter(|rest| rest.len() + removal.cells.len() == cells.len())
    })
}
