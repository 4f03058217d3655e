//! A rule, as it acts on lists of cells.

use super::cells::{Cell, sweep};
use crate::rule::{Rule, Table};

/// How a rule acts from some generation on. Times count from that generation.
#[derive(Clone, Copy)]
pub(crate) struct Law {
    /// For even times and for odd ones.
    tables: [Table; 2],
    starts_odd: bool,
    /// Whether the background is live in odd generations. If so, every period is even.
    pub strobes: bool,
}

impl Law {
    pub fn new(rule: &Rule, starts_odd: bool) -> Self {
        let [even, odd] = *rule.tables();
        Self { tables: if starts_odd { [odd, even] } else { [even, odd] }, starts_odd, strobes: rule.strobes() }
    }

    /// Whether a cell with this neighbourhood at `time` is live in the next generation.
    #[inline]
    pub fn next(&self, time: u64, neighbourhood: u16) -> bool {
        self.tables[(time % 2) as usize].next(neighbourhood)
    }

    /// The cells that follow those of `time`.
    pub fn step(&self, time: u64, cells: &[Cell]) -> Vec<Cell> {
        let mut next = Vec::with_capacity(cells.len() + 4);
        sweep(cells, |around| next.extend(self.next(time, around.bits).then_some(around.cell)));
        next
    }

    /// Whether several bodies, each of which gives a cell one of these neighbourhoods, decide
    /// its next state together just as they would apart.
    #[inline]
    pub fn is_harmless(&self, time: u64, neighbourhoods: &[u16]) -> bool {
        let together = neighbourhoods.iter().fold(0, |all, bits| all | bits);
        let overlap = together != neighbourhoods.iter().sum::<u16>();
        let live_apart = neighbourhoods.iter().filter(|&&bits| self.next(time, bits)).count();
        !overlap && live_apart == usize::from(self.next(time, together))
    }

    /// Whether the cells of `time` are the live ones. Under B0, in odd generations they are the dead.
    pub fn shows_live_cells(&self, time: u64) -> bool {
        !self.strobes || self.starts_odd == (time % 2 == 1)
    }

    /// How far `cells` are from `earlier`, if they are the same shape and, being `generations`
    /// later, have the same future.
    pub fn recurrence(&self, earlier: &[Cell], cells: &[Cell], generations: u64) -> Option<Cell> {
        let in_step = generations.is_multiple_of(2) || !self.strobes;
        if !in_step || earlier.len() != cells.len() {
            return None;
        }
        let mut shifts = earlier.iter().zip(cells).map(|(&from, &to)| to - from);
        let first = shifts.next().unwrap_or_default();
        shifts.all(|shift| shift == first).then_some(first)
    }

    /// The phases of `cells` and their shift, if they return within `limit` generations and
    /// `room` cells in all.
    pub fn cycle(&self, cells: Vec<Cell>, limit: u64, mut room: usize) -> Option<(Vec<Vec<Cell>>, Cell)> {
        let mut phases = vec![cells];
        for time in 0..limit {
            let last = &phases[phases.len() - 1];
            room = room.checked_sub(last.len())?;
            let next = self.step(time, last);
            if let Some(shift) = self.recurrence(&phases[0], &next, time + 1) {
                return Some((phases, shift));
            }
            phases.push(next);
        }
        None
    }

    /// Whether cells that follow this law at `time` do just what they would in Conway's Life.
    pub fn acts_as_life(&self, time: u64, cells: &[Cell]) -> bool {
        let mut same = true;
        sweep(cells, |around| same &= self.next(time, around.bits) == Table::LIFE.next(around.bits));
        same
    }
}
