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
/// The states of a tile and of those within some reach of it, in reading order.
pub(super) type Window = Box<[State]>;

/// Windows that have no proposal. With each are those of the 3x3 tiles around one place where it occurs.
pub(super) type Examples = HashMap<Window, [Window; 9]>;

/// The slots for recent proposals, and for recent proofs.
const RECENT: usize = 1 << 14;

/// Where an example's neighbour gets its history from.
#[derive(Clone, Copy)]
enum Source {
    Known(History),
    Example(usize),
}

pub(super) struct Knowledge {
    pub catalogue: Catalogue,
    pub states: Numbering<Tile>,
    /// For each window, the history of its middle tile, and the state in which that ends.
    pub proposals: HashMap<Window, (History, State)>,
    /// Those of a period.
    slices: usize,
    histories: Numbering<Arc<[Tile]>>,
    /// The blocks of 2x2 histories that agree where they meet.
    proved: HashSet<[History; 4]>,
    /// The latest of the proposals for a reach of 1, and of the proofs, each in a slot that its hash gives.
    /// Looking in the maps would be most of a run.
    recent_proposals: Box<[([u64; 3], (History, State))]>,
    recent_proofs: Box<[[History; 4]]>,
    lease: Lease,
}

impl Knowledge {
    /// It knows that an `empty` window stays so.
    pub fn new(catalogue: Catalogue, slices: usize, empty: Window, lease: Lease) -> Self {
        Self {
            catalogue,
            states: Numbering::starting_with(0),
            proposals: [(empty, (0, 0))].into(),
            slices,
            histories: Numbering::starting_with(vec![0; slices + 1].into()),
            proved: HashSet::new(),
            // Every slot starts with what holds for empty tiles.
            recent_proposals: vec![Default::default(); RECENT].into(),
            recent_proofs: vec![Default::default(); RECENT].into(),
            lease,
        }
    }

    pub fn state_of(&mut self, tile: Tile) -> Result<State, Halt> {
        State::try_from(self.states.number(tile)).map_err(|_| Halt::Spent)
    }

    /// The proposal for a window of 3x3 states, given as one word for each row.
    #[inline]
    pub fn proposal_of_three_rows(&mut self, rows: [u64; 3]) -> Option<(History, State)> {
        let (window, proposal) = &mut self.recent_proposals[slot_of(rows)];
        if (0..3).any(|row| window[row] != rows[row]) {
            let states: [State; 9] = std::array::from_fn(|part| (rows[part / 3] >> (16 * (part % 3))) as State);
            (*window, *proposal) = (rows, *self.proposals.get(&states[..])?);
        }
        Some(*proposal)
    }

    /// Takes one tile for each example through a period, all together. Its neighbours are not there, but
    /// each has a known window or that of another example, whose history stands in for its own.
    pub fn propose(&mut self, examples: &Examples) -> Result<(), Halt> {
        let Some(any_window) = examples.keys().next() else { return Ok(()) };
        self.make_room(examples.len(), size_of_val(&any_window[..]))?;
        let numbers: HashMap<&Window, usize> = examples.keys().zip(0..).collect();
        let source = |window: &Window| match self.proposals.get(window) {
            Some(&(history, _)) => Source::Known(history),
            None => Source::Example(numbers[window]),
        };
        let neighbourhoods: Vec<[Source; 9]> = examples.values().map(|nine| nine.each_ref().map(source)).collect();
        let middle_tile = |window: &Window| self.states.values[usize::from(window[window.len() / 2])];
        let mut histories: Vec<Vec<Tile>> = examples.keys().map(|window| vec![middle_tile(window)]).collect();

        for slice in 0..self.slices {
            self.lease.monitor().check()?;
            for (example, neighbourhood) in neighbourhoods.iter().enumerate() {
                let nine = neighbourhood.map(|source| match source {
                    Source::Known(history) => self.histories.values[history as usize][slice],
                    Source::Example(other) => histories[other][slice],
                });
                histories[example].push(self.catalogue.next_tile(nine)?);
            }
        }
        for (window, history) in examples.keys().zip(histories) {
            let end = self.state_of(history[self.slices])?;
            self.proposals.insert(window.clone(), (self.histories.number(history.into()), end));
        }
        Ok(())
    }

    /// Halts unless four histories agree with each other in every slice.
    #[inline]
    pub fn prove(&mut self, four: [History; 4]) -> Result<(), Halt> {
        let slot = slot_of(four.map(u64::from));
        if self.recent_proofs[slot] != four {
            self.prove_anew(four)?;
            self.recent_proofs[slot] = four;
        }
        Ok(())
    }

    fn prove_anew(&mut self, four: [History; 4]) -> Result<(), Halt> {
        if self.proved.contains(&four) {
            return Ok(());
        }
        let after = |slices: usize| four.map(|history| self.histories.values[history as usize][slices]);
        for slice in 0..self.slices {
            if !self.catalogue.leads_to(after(slice), after(slice + 1))? {
                return Err(Halt::Spent);
            }
        }
        self.proved.insert(four);
        Ok(())
    }

    /// Leases what it holds and what so many more windows need, allowing for its containers to double.
    fn make_room(&mut self, windows: usize, window_bytes: usize) -> Result<(), Halt> {
        let maps = self.histories.bytes() + self.proposals.allocation_size() + self.proved.allocation_size();
        let histories = (self.histories.values.len() + windows) * self.slices * size_of::<Tile>();
        let recent = size_of_val(&*self.recent_proposals) + size_of_val(&*self.recent_proofs);
        self.lease.resize(recent + 2 * (maps + histories + (self.proposals.len() + windows) * window_bytes))
    }
}

#[inline]
fn slot_of<const N: usize>(words: [u64; N]) -> usize {
    let hash = words.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (hash >> (u64::BITS - RECENT.ilog2())) as usize
}
