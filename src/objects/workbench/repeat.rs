//! How soon a second signal may follow the first.
//!
//! Two signals can only disturb each other where both come near one cell. So no gap matters that is longer than the
//! time for which one signal is near any one cell, and each shorter gap is simply run.

use super::backdrop::Backdrop;
use super::outputs::{Output, without_outputs};
use super::ships::either;
use crate::base::error::Error;
use crate::objects::ash::{Area, Body, Cell, sweep};
use crate::space::{Reservation, Space};
use hashbrown::HashMap;
use num_integer::Integer;

/// Two signals have failed if they differ from two lone ones for this long after the second should be through.
const PATIENCE: usize = 256;

/// One signal's disturbance in each generation, from where it comes in until its ships are far away.
pub(super) struct Passage<'a> {
    backdrop: &'a Backdrop,
    taken: &'a [Output],
    disturbances: Vec<Vec<Cell>>,
    /// How many of them are before time 0.
    lead: usize,
    /// How many are before only ships are left.
    through: usize,
    /// Where paths can cross. Beyond it, they meet only if they are parallel.
    crossings: Area,
    room: Reservation,
}

impl<'a> Passage<'a> {
    /// The passage of a `signal`, which may be an `incoming` ship, and which leaves only some `ships` at a `time`.
    pub fn new(
        space: &mut Space,
        backdrop: &'a Backdrop,
        signal: Vec<Cell>,
        incoming: Option<&Body>,
        taken: &'a [Output],
        (ships, time): (&[Body], i64),
    ) -> Result<Self, Error> {
        let (crossings, room) = (Area::of(&signal), space.reserve(0)?);
        let mut passage =
            Self { backdrop, taken, disturbances: vec![signal], lead: 0, through: time as usize, crossings, room };
        passage.lengthen_to(space, time as usize + 1)?;
        let areas = passage.disturbances.iter().filter(|cells| !cells.is_empty()).map(|cells| Area::of(cells));
        let busy = areas.chain(backdrop.area()).fold(crossings, Area::union);
        // The more alike two slopes can be, the further away they cross.
        let slope = |ship: &Body| {
            let Cell { x, y, .. } = ship.species.shift;
            x.abs().max(y.abs()) / x.gcd(&y)
        };
        let steepest = ships.iter().chain(incoming).map(slope).max().unwrap_or(1);
        let margin = (busy.size().x + busy.size().y) * steepest * steepest;
        passage.crossings = busy.grown(margin);
        let outskirts = passage.crossings.grown(margin / 2 + 16);
        let is_inside = |cells: &[Cell]| outskirts.select(cells).next().is_some();
        while passage.disturbances.last().is_some_and(|last| is_inside(last)) {
            passage.lengthen_to(space, passage.disturbances.len() + 1)?;
        }

        // A ship comes from afar if it can. Otherwise each is put where the first is.
        let mut approach = Vec::new();
        for (time, ship) in (1..).map_while(|ago: i64| Some((-ago, incoming?))) {
            let cells: Vec<Cell> = ship.cells_at(time).collect();
            if backdrop.step(time, &cells) != *approach.last().unwrap_or(&passage.disturbances[0]) {
                approach.clear();
                break;
            }
            passage.pay_for(space, &cells)?;
            let has_left = !is_inside(&cells);
            approach.push(cells);
            if has_left {
                break;
            }
        }
        (passage.lead, passage.through) = (approach.len(), passage.through + approach.len());
        passage.disturbances.splice(..0, approach.into_iter().rev());
        Ok(passage)
    }

    /// The disturbance at a time.
    pub fn at(&self, time: i64) -> &[Cell] {
        &self.disturbances[(self.lead as i64 + time) as usize]
    }

    fn time_of(&self, index: usize) -> i64 {
        index as i64 - self.lead as i64
    }

    fn pay_for(&mut self, space: &mut Space, cells: &[Cell]) -> Result<(), Error> {
        space.heed_stop()?;
        // Each generation also brings a few new cells to the table of visits.
        let bytes = self.room.bytes() + 2 * size_of_val(cells) + 256;
        space.resize(&mut self.room, bytes)
    }

    fn lengthen_to(&mut self, space: &mut Space, length: usize) -> Result<(), Error> {
        for last in self.disturbances.len() - 1..length.saturating_sub(1) {
            let stepped = self.backdrop.step(self.time_of(last), &self.disturbances[last]);
            let next = without_outputs(stepped, self.taken, self.time_of(last + 1)).expect("they were found there");
            self.pay_for(space, &next)?;
            self.disturbances.push(next);
        }
        Ok(())
    }

    /// The repeat time, if there is one, and the smaller gaps that work.
    pub fn timing(&mut self, space: &mut Space) -> Result<(Option<u64>, Vec<u64>), Error> {
        // The first and the last time at which the signal is beside each cell.
        let mut visits: HashMap<Cell, (usize, usize)> = HashMap::new();
        for (index, cells) in self.disturbances.iter().enumerate() {
            sweep(cells, |around| visits.entry(around.cell).or_insert((index, index)).1 = index);
        }
        let longest_stay = |area: Area| {
            visits
                .iter()
                .filter(|(cell, _)| area.holds(**cell))
                .map(|(_, (first, last))| last - first)
                .max()
                .unwrap_or(0)
        };
        let (longest_nearby, longest) = (longest_stay(self.crossings), longest_stay(Area::PLANE));
        let (unit, length) = (self.backdrop.period_around(visits.keys().copied()), self.disturbances.len());
        self.lengthen_to(space, length + longest + PATIENCE + 1)?;

        let activity = space.monitor().begin_activity();
        let (mut last_failure, mut working) = (0, Vec::new());
        for gap in (unit..=longest).step_by(unit) {
            activity.report(format!("gap {gap} of {longest}"));
            if self.works(space, gap, length)? {
                working.push(gap as u64);
            } else if gap > longest_nearby {
                // They meet on parallel paths, and a longer gap only moves the meeting further out.
                return Ok((None, working));
            } else {
                last_failure = gap;
            }
        }
        working.retain(|&gap| gap < last_failure as u64);
        Ok((Some((last_failure + unit) as u64), working))
    }

    /// Whether two signals, `gap` apart, come to be what each would be alone, over the `length` of the second's passage.
    fn works(&self, space: &Space, gap: usize, length: usize) -> Result<bool, Error> {
        let alone = |second: usize| either(&self.disturbances[second + gap], &self.disturbances[second]);
        let (mut together, mut last_agreed) = (alone(0), 0);
        if together.len() < self.disturbances[gap].len() + self.disturbances[0].len() {
            return Ok(false);
        }
        for second in 1.. {
            space.heed_stop()?;
            let stepped = self.backdrop.step(self.time_of(second + gap - 1), &together);
            let after_first = without_outputs(stepped, self.taken, self.time_of(second + gap));
            let Some(next) = after_first.and_then(|cells| without_outputs(cells, self.taken, self.time_of(second)))
            else {
                break;
            };
            together = next;
            if together == alone(second) {
                if second + 1 >= length {
                    return Ok(true);
                }
                last_agreed = second;
            } else if second + gap < self.lead {
                // Ships that disturb each other on their way in are not two signals, whatever is left of them.
                break;
            } else if second >= last_agreed.max(self.through) + PATIENCE {
                break;
            }
        }
        Ok(false)
    }
}
