//! Proposing the history of a tile from its window, and proving that neighbouring histories agree.

use super::catalogue::{Catalogue, Tile};
use super::numbering::Numbering;
use crate::base::budget::Lease;
use crate::base::error::Halt;
use hashbrown::{HashMap, HashSet};
use std::sync::Arc;

/// The number of a tile that occurs between two periods. The empty tile has 0.
pub(super) type State = u16;
/// The number of a tile's history, which is its contents before and after each slice of a period.
pub(super) type History = u32;
/// The number of a window, which is the states of a tile and of those within some reach of it, in
/// reading order. The empty window has 0.
pub(super) type Window = u32;

/// Windows that have no proposal. With each are those of the 3x3 tiles around one place where it occurs.
pub(super) type Examples = HashMap<Window, [Window; 9]>;

/// The history of a [bare](Knowledge::bare_window) window, in which no time passes.
const NO_HISTORY: History = History::MAX;

/// What the middle tile of a window does in a period.
#[derive(Clone, Copy, Default)]
pub(super) struct Proposal {
    pub history: History,
    pub end: State,
}

/// Where an example's neighbour gets its history from.
#[derive(Clone, Copy)]
enum Source {
    Known(History),
    Example(usize),
}

pub(super) struct Knowledge {
    pub catalogue: Catalogue,
    pub states: Numbering<Tile>,
    pub windows: Numbering<Arc<[State]>>,
    /// By the number of their window.
    proposals: Vec<Option<Proposal>>,
    /// Those of a period.
    slices: usize,
    histories: Numbering<Arc<[Tile]>>,
    /// The blocks of 2x2 histories that agree where they meet.
    proved: HashSet<[History; 4]>,
    lease: Lease,
}

impl Knowledge {
    /// It knows that an empty window, of so many tiles, stays empty.
    pub fn new(catalogue: Catalogue, slices: usize, tiles_in_window: usize, lease: Lease) -> Self {
        Self {
            catalogue,
            states: Numbering::starting_with(0),
            windows: Numbering::starting_with(vec![0; tiles_in_window].into()),
            proposals: vec![Some(Proposal::default())],
            slices,
            histories: Numbering::starting_with(vec![0; slices + 1].into()),
            proved: HashSet::new(),
            lease,
        }
    }

    /// A window of one tile alone. One step turns a grid of those into the true windows of the same tiles.
    pub fn bare_window(&mut self, tile: Tile) -> Result<Window, Halt> {
        let end = self.state_of(tile)?;
        let window = self.windows.number(&[end][..]);
        self.adopt(window, Proposal { history: NO_HISTORY, end });
        Ok(window)
    }

    pub fn middle_of(&self, window: Window) -> State {
        let states = &self.windows.values[window as usize];
        states[states.len() / 2]
    }

    #[inline]
    pub fn proposal(&self, window: Window) -> Option<Proposal> {
        *self.proposals.get(window as usize)?
    }

    /// Takes one tile for each example through a period, all together. Its neighbours are not there, but
    /// each has a known window or that of another example, whose history stands in for its own.
    pub fn propose(&mut self, examples: &Examples) -> Result<(), Halt> {
        self.make_room(examples.len())?;
        let numbers: HashMap<Window, usize> = examples.keys().copied().zip(0..).collect();
        let source = |window: &Window| match self.proposal(*window) {
            Some(known) => Ok(Source::Known(known.history)),
            None => numbers.get(window).map(|&number| Source::Example(number)).ok_or(Halt::Spent),
        };
        let sources = examples.values().flatten().map(source).collect::<Result<Vec<Source>, Halt>>()?;
        let middle_tile = |&window: &Window| self.states.values[usize::from(self.middle_of(window))];
        let mut histories: Vec<Vec<Tile>> = examples.keys().map(|window| vec![middle_tile(window)]).collect();

        for slice in 0..self.slices {
            self.lease.monitor().check()?;
            for (example, neighbourhood) in sources.as_chunks::<9>().0.iter().enumerate() {
                let nine = neighbourhood.map(|source| match source {
                    Source::Known(history) => self.histories.values[history as usize][slice],
                    Source::Example(other) => histories[other][slice],
                });
                histories[example].push(self.catalogue.next_tile(nine)?);
            }
        }
        for (&window, history) in examples.keys().zip(histories) {
            let end = self.state_of(history[self.slices])?;
            let history = self.histories.number(&history[..]);
            self.adopt(window, Proposal { history, end });
        }
        Ok(())
    }

    /// Halts unless four histories agree with each other in every slice.
    #[inline]
    pub fn prove(&mut self, four: [History; 4]) -> Result<(), Halt> {
        if self.proved.contains(&four) || four.contains(&NO_HISTORY) {
            return Ok(());
        }
        self.make_room(0)?;
        let after = |slices: usize| four.map(|history| self.histories.values[history as usize][slices]);
        for slice in 0..self.slices {
            if !self.catalogue.leads_to(after(slice), after(slice + 1))? {
                return Err(Halt::Spent);
            }
        }
        self.proved.insert(four);
        self.lease.monitor().check()
    }

    fn state_of(&mut self, tile: Tile) -> Result<State, Halt> {
        State::try_from(self.states.number(&tile)).map_err(|_| Halt::Spent)
    }

    fn adopt(&mut self, window: Window, proposal: Proposal) {
        self.proposals.resize(self.windows.values.len(), None);
        self.proposals[window as usize] = Some(proposal);
    }

    /// Leases what it holds and what so many more histories need, allowing for its containers to double.
    fn make_room(&mut self, more: usize) -> Result<(), Halt> {
        let maps = self.histories.bytes() + self.windows.bytes() + self.proved.allocation_size();
        let histories = (self.histories.values.len() + more) * self.slices * size_of::<Tile>();
        let each_window = size_of_val(&*self.windows.values[0]) + size_of::<Option<Proposal>>();
        self.lease.resize(2 * (maps + histories + self.windows.values.len() * each_window))
    }
}
