//! The rule that takes a grid of tiles through whole periods.
//!
//! Each place holds the number of its tile's whole window. So a square knows the history of every tile in
//! it, and can prove their meetings, with no wider margin than the step itself needs.

use super::catalogue::Catalogue;
use super::knowledge::{Examples, Knowledge, Proposal, Window};
use crate::base::budget::Lease;
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::step::TileRule;
use crate::engine::store::{Id, Root, Store};
use crate::engine::tree::tiling::{self, NUMBERS, leaf_of_numbers, number_at};
use crate::engine::tree::{Tree, expand};
use hashbrown::HashMap;
use std::array::from_fn;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The tiles along the side of four leaves.
const SIDE: usize = 2 * NUMBERS;
/// The tiles between their edge and their centre leaf.
const MARGIN: usize = NUMBERS / 2;

/// The places of four leaves, row by row.
type Grid<T> = [[T; SIDE]; SIDE];

/// Why a square cannot be advanced.
enum Obstacle {
    NewWindow,
    /// A proof has failed, or has been cut short.
    Halt(Halt),
}

pub(crate) struct Automaton {
    /// A tile's history is proposed from the tiles up to this far from it.
    pub reach: usize,
    inner: Mutex<Inner>,
}

struct Inner {
    knowledge: Knowledge,
    /// The squares of the present batch that have a new window.
    unlearnt: Vec<Grid<Window>>,
    room_for_unlearnt: Lease,
    /// What has halted the present batch.
    halt: Option<Halt>,
    /// A proof has failed, or learning has run out of work or memory. That is for good.
    has_failed: bool,
    /// The first states, as tiles of the main store.
    laid: Vec<Root>,
}

impl Automaton {
    pub const MOST_REACH: usize = MARGIN;

    /// For a period of so many `slices`.
    pub fn new(main: &Store, catalogue: Catalogue, slices: usize, reach: usize) -> Self {
        let knowledge = Knowledge::new(catalogue, slices, (2 * reach + 1).pow(2), main.monitor.lease());
        let (unlearnt, halt, has_failed, laid) = Default::default();
        let inner = Inner { knowledge, unlearnt, room_for_unlearnt: main.monitor.lease(), halt, has_failed, laid };
        Self { reach, inner: inner.into() }
    }

    /// What it has found out that would serve another automaton.
    pub fn into_catalogue(self) -> Catalogue {
        self.inner.into_inner().unwrap_or_else(PoisonError::into_inner).knowledge.catalogue
    }

    /// The most periods that four leaves can be stepped by.
    pub fn full_step(&self) -> u32 {
        (MARGIN / self.reach) as u32
    }

    pub fn has_failed(&self) -> bool {
        self.inner().has_failed
    }

    /// Lets it spend this much more work on learning.
    pub fn allow(&self, work: u64) {
        self.inner().knowledge.catalogue.allow(work);
    }

    /// A pattern's tiles as bare windows. One step makes them true ones, and no time passes in it.
    pub fn lift(&self, main: &mut Store, pattern: Tree) -> Result<Tree, Halt> {
        let knowledge = &mut self.inner().knowledge;
        let (level, mut windows) = (knowledge.catalogue.level, HashMap::<Id, Window>::from([(Id::EMPTY, 0)]));
        let pattern = expand(main, pattern, level + 1)?;
        let ids: Vec<Id> = tiling::tiles(main, pattern, level)?.keys().copied().collect();
        for (&id, tile) in ids.iter().zip(knowledge.catalogue.take_in(main, &ids)?) {
            windows.insert(id, knowledge.bare_window(tile)?);
        }
        tiling::number_tiles(main, pattern, level, |id| windows[&id])
    }

    /// The pattern that a tree of windows stands for.
    pub fn lower(&self, main: &mut Store, windows: Tree) -> Result<Tree, Halt> {
        let Inner { knowledge, laid, .. } = &mut *self.inner();
        laid.extend(knowledge.catalogue.give_out(main, &knowledge.states.values[laid.len()..])?);
        let tile = |window| laid[usize::from(knowledge.middle_of(window))].id();
        tiling::lay_tiles(main, windows, knowledge.catalogue.level, tile)
    }

    fn inner(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The centre of a square, so many periods on. It proves the meeting at the south-east corner of
    /// each tile of the centre. The centres of a step cover the plane, so they prove every meeting.
    fn advance_square(
        &self,
        knowledge: &mut Knowledge,
        mut grid: Grid<Window>,
        periods: usize,
    ) -> Result<Leaf, Obstacle> {
        for periods_after in (0..periods).rev() {
            let proposals = self.take_a_period(knowledge, &mut grid, periods_after).ok_or(Obstacle::NewWindow)?;
            for (x, y) in centre_and(0) {
                knowledge
                    .prove(from_fn(|part| proposals[y + part / 2][x + part % 2].history))
                    .map_err(Obstacle::Halt)?;
            }
        }
        Ok(leaf_of_numbers(|x, y| grid[MARGIN + y][MARGIN + x]))
    }

    /// Advances the places on which the centre depends, so many periods after this one. It returns the
    /// proposals that it has followed, or `None` if a window has none.
    fn take_a_period(
        &self,
        knowledge: &mut Knowledge,
        grid: &mut Grid<Window>,
        periods_after: usize,
    ) -> Option<Grid<Proposal>> {
        let (reach, mut proposals, mut states) =
            (self.reach, Grid::<Proposal>::default(), Vec::with_capacity(SIDE * SIDE));
        for (x, y) in centre_and(reach * (periods_after + 1)) {
            proposals[y][x] = knowledge.proposal(grid[y][x])?;
        }
        for (x, y) in centre_and(reach * periods_after) {
            states.clear();
            for row in &proposals[y - reach..=y + reach] {
                states.extend(row[x - reach..=x + reach].iter().map(|proposal| proposal.end));
            }
            grid[y][x] = knowledge.windows.number(&states[..]);
        }
        Some(proposals)
    }

    /// Finds a proposal for each window that these squares meet in so many periods. Every new window is in the
    /// centre of one of them, as a square with a new window can have no known result.
    fn learn_windows(&self, knowledge: &mut Knowledge, grids: &mut [Grid<Window>], periods: usize) -> Result<(), Halt> {
        for periods_after in (0..periods).rev() {
            let mut examples = Examples::new();
            for grid in &*grids {
                let new = centre_and(0).filter(|&(x, y)| knowledge.proposal(grid[y][x]).is_none());
                examples
                    .extend(new.map(|(x, y)| (grid[y][x], from_fn(|part| grid[y + part / 3 - 1][x + part % 3 - 1]))));
            }
            knowledge.propose(&examples)?;
            for grid in &mut *grids {
                self.take_a_period(knowledge, grid, periods_after).ok_or(Halt::Spent)?;
            }
        }
        Ok(())
    }
}

/// The places of a grid's centre, and of so many `rings` around it.
fn centre_and(rings: usize) -> impl Iterator<Item = (usize, usize)> {
    let along = move || MARGIN - rings..MARGIN + NUMBERS + rings;
    along().flat_map(move |y| along().map(move |x| (x, y)))
}

impl TileRule for Automaton {
    fn advance(&self, squares: &[[&Leaf; 4]], centres: &mut [Leaf], periods: u32) -> bool {
        let Inner { knowledge, unlearnt, room_for_unlearnt, halt, .. } = &mut *self.inner();
        let unlearnt_before = unlearnt.len();
        for (leaves, centre) in squares.iter().zip(centres) {
            if halt.is_some() {
                break;
            }
            let window =
                |x: usize, y: usize| number_at(leaves[y / NUMBERS * 2 + x / NUMBERS], x % NUMBERS, y % NUMBERS);
            let grid = from_fn(|y| from_fn(|x| window(x, y)));
            match self.advance_square(knowledge, grid, periods as usize) {
                Ok(leaf) => *centre = leaf,
                Err(Obstacle::NewWindow) => {
                    *halt = room_for_unlearnt.reserve(unlearnt, 1).map(|()| unlearnt.push(grid)).err()
                }
                Err(Obstacle::Halt(cause)) => *halt = Some(cause),
            }
        }
        halt.is_none() && unlearnt.len() == unlearnt_before
    }

    fn learn(&self, periods: u32) -> Result<(), Halt> {
        let Inner { knowledge, unlearnt, halt, has_failed, .. } = &mut *self.inner();
        let outcome = halt.take().map_or_else(|| self.learn_windows(knowledge, unlearnt, periods as usize), Err);
        unlearnt.clear();
        match outcome {
            Err(Halt::Spent | Halt::Full) => {
                *has_failed = true;
                Err(Halt::Spent)
            }
            outcome => outcome,
        }
    }
}
