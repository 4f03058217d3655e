//! The rule that takes a grid of numbered tiles through whole periods.

use super::catalogue::Catalogue;
use super::knowledge::{Examples, Knowledge, State, Window};
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::step::TileRule;
use crate::engine::store::{Cache, Id, Quad, Root, Store};
use crate::engine::tree::tiling::{self, NUMBERS, leaf_of_numbers, number_at};
use crate::engine::tree::{Tree, expand};
use hashbrown::HashMap;
use std::array::from_fn;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The tiles along the side of four leaves.
const SIDE: usize = 2 * NUMBERS;
/// The tiles between their edge and their centre leaf.
const MARGIN: usize = NUMBERS / 2;

/// The states in four leaves, row by row.
type Grid = [[State; SIDE]; SIDE];

/// Why an automaton cannot go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// It has met a window that it has yet to [learn](Automaton::learn).
    NewWindow,
    /// A proof has failed, or learning has run out of work or memory. That is for good.
    Failure,
}

pub(crate) struct Automaton {
    /// A tile's history is proposed from the tiles up to this far from it.
    pub reach: usize,
    inner: Mutex<Inner>,
}

struct Inner {
    knowledge: Knowledge,
    obstacle: Option<Obstacle>,
    /// The blocks of squares in which every window has a proposal.
    learnt: Cache<Quad, ()>,
    /// The first states, as tiles of the main store.
    laid: Vec<Root>,
}

impl Automaton {
    /// The proof needs one more ring of tiles than the step does.
    pub const MOST_REACH: usize = MARGIN - 1;

    /// For a period of so many `slices`.
    pub fn new(main: &Store, catalogue: Catalogue, slices: usize, reach: usize) -> Self {
        let empty_window = vec![0; (2 * reach + 1).pow(2)].into();
        let knowledge = Knowledge::new(catalogue, slices, empty_window, main.monitor.lease());
        let inner = Inner { knowledge, obstacle: None, learnt: Cache::new(&main.monitor), laid: Vec::new() };
        Self { reach, inner: inner.into() }
    }

    /// What it has found out that would serve another automaton.
    pub fn into_catalogue(self) -> Catalogue {
        self.inner.into_inner().unwrap_or_else(PoisonError::into_inner).knowledge.catalogue
    }

    /// The most periods that four leaves can be stepped by.
    pub fn full_step(&self) -> u32 {
        (Self::MOST_REACH / self.reach) as u32
    }

    /// What has halted it, if anything. A new window is told only once.
    pub fn take_obstacle(&self) -> Option<Obstacle> {
        let mut inner = self.inner();
        inner.obstacle.take_if(|obstacle| *obstacle == Obstacle::NewWindow).or(inner.obstacle)
    }

    /// Lets it spend this much more work on learning.
    pub fn allow(&self, work: u64) {
        self.inner().knowledge.catalogue.allow(work);
    }

    /// The tree of the states of a pattern's tiles.
    pub fn lift(&self, main: &mut Store, pattern: Tree) -> Result<Tree, Halt> {
        let knowledge = &mut self.inner().knowledge;
        let (level, mut states) = (knowledge.catalogue.level, HashMap::<Id, State>::from([(Id::EMPTY, 0)]));
        let pattern = expand(main, pattern, level + 1)?;
        let ids: Vec<Id> = tiling::tiles(main, pattern, level)?.keys().copied().collect();
        for (&id, tile) in ids.iter().zip(knowledge.catalogue.take_in(main, &ids)?) {
            states.insert(id, knowledge.state_of(tile)?);
        }
        tiling::number_tiles(main, pattern, level, |id| states[&id])
    }

    /// The reverse of [`Self::lift`].
    pub fn lower(&self, main: &mut Store, states: Tree) -> Result<Tree, Halt> {
        let Inner { knowledge: Knowledge { catalogue, states: tiles, .. }, laid, .. } = &mut *self.inner();
        laid.extend(catalogue.give_out(main, &tiles.values[laid.len()..])?);
        tiling::lay_tiles(main, states, catalogue.level, |state| laid[usize::from(state)].id())
    }

    /// Finds a proposal for each window in a tree of states that has none. If it cannot, that is a failure.
    pub fn learn(&self, main: &mut Store, states: Tree) -> Result<(), Halt> {
        let states = expand(main, states, states.level + 1)?;
        let Inner { knowledge, learnt, obstacle, .. } = &mut *self.inner();
        let mut examples = Examples::new();
        let collect = |leaves: [&Leaf; 4]| self.collect_examples(knowledge, &grid_of(leaves), &mut examples);
        let outcome =
            tiling::for_each_new_block(main, states, learnt, collect).and_then(|()| knowledge.propose(&examples));
        outcome.map_err(|halt| {
            *obstacle = Some(Obstacle::Failure);
            if matches!(halt, Halt::Full) { Halt::Spent } else { halt }
        })
    }

    fn inner(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks at a leaf's worth of places, whose neighbours' windows all lie within the grid.
    fn collect_examples(&self, knowledge: &Knowledge, grid: &Grid, examples: &mut Examples) {
        let (places, mut window) = (self.reach + 1..self.reach + 1 + NUMBERS, Vec::new());
        for (x, y) in places.clone().flat_map(|y| places.clone().map(move |x| (x, y))) {
            self.read_window(grid, x, y, &mut window);
            if !knowledge.proposals.contains_key(&window[..]) && !examples.contains_key(&window[..]) {
                let nine: [Window; 9] = from_fn(|part| {
                    self.read_window(grid, x + part % 3 - 1, y + part / 3 - 1, &mut window);
                    window[..].into()
                });
                examples.insert(nine[4].clone(), nine);
            }
        }
    }

    #[inline]
    fn read_window(&self, grid: &Grid, x: usize, y: usize, window: &mut Vec<State>) {
        window.clear();
        for row in &grid[y - self.reach..=y + self.reach] {
            window.extend(row[x - self.reach..=x + self.reach].iter().copied());
        }
    }

    /// The centre of four leaves, so many periods on. It proves the meeting at the south-east corner of
    /// each tile of the centre. The centres of a step cover the plane, so they prove every meeting.
    fn advance_square(&self, knowledge: &mut Knowledge, leaves: [&Leaf; 4], periods: usize) -> Result<Leaf, Obstacle> {
        let (mut states, mut histories, mut window) = (grid_of(leaves), [[0; SIDE]; SIDE], Vec::new());
        for periods_after in (0..periods).rev() {
            let spare = self.reach * periods_after;
            let (needed, before) = (MARGIN - spare..MARGIN + NUMBERS + 1 + spare, states);
            for y in needed.clone() {
                for x in needed.clone() {
                    let proposal = if self.reach == 1 {
                        knowledge.proposal_of_three_rows(from_fn(|row| three_states(&before[y + row - 1], x - 1)))
                    } else {
                        self.read_window(&before, x, y, &mut window);
                        knowledge.proposals.get(&window[..]).copied()
                    };
                    (histories[y][x], states[y][x]) = proposal.ok_or(Obstacle::NewWindow)?;
                }
            }
            for y in MARGIN..MARGIN + NUMBERS {
                for x in MARGIN..MARGIN + NUMBERS {
                    let four = from_fn(|part| histories[y + part / 2][x + part % 2]);
                    knowledge.prove(four).map_err(|_| Obstacle::Failure)?;
                }
            }
        }
        Ok(leaf_of_numbers(|x, y| states[MARGIN + y][MARGIN + x]))
    }
}

/// Three states of a row in one word, the first lowest.
#[inline]
fn three_states(row: &[State; SIDE], first: usize) -> u64 {
    row[first..first + 3].iter().rev().fold(0, |word, &state| word << State::BITS | u64::from(state))
}

fn grid_of(leaves: [&Leaf; 4]) -> Grid {
    from_fn(|y| from_fn(|x| number_at(leaves[y / NUMBERS * 2 + x / NUMBERS], x % NUMBERS, y % NUMBERS)))
}

impl TileRule for Automaton {
    fn advance(&self, squares: &[[&Leaf; 4]], centres: &mut [Leaf], periods: u32) -> bool {
        let Inner { knowledge, obstacle, .. } = &mut *self.inner();
        let advance = |(&square, centre): (_, &mut Leaf)| {
            self.advance_square(knowledge, square, periods as usize).map(|leaf| *centre = leaf)
        };
        if obstacle.is_none() {
            *obstacle = squares.iter().zip(centres).try_for_each(advance).err();
        }
        obstacle.is_none()
    }
}
