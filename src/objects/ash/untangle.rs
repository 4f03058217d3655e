//! Parts a cycle into groups that lie apart in some phase, and never affect each other.
//!
//! Where the background strobes, objects swell in every other generation. Two that are well apart
//! at one parity may then touch at the other, to no effect. Looking for gaps in every phase makes
//! them two objects, whichever phase is the present.

use super::cells::{Area, Cell};
use super::law::Law;
use super::sets::Sets;
use crate::base::budget::Monitor;
use crate::base::error::Halt;

/// The most cells stepped in the search for gaps in one cycle. Each phase tried costs a period.
const MOST_STEPS: usize = 20_000_000;

/// The first phase of each independent group of a cycle, if it has more than one.
pub(super) fn independent_groups(
    phases: &[Vec<Cell>],
    shift: Cell,
    law: &Law,
    monitor: &Monitor,
) -> Result<Option<Vec<Vec<Cell>>>, Halt> {
    let cycle = Cycle { phases, shift, law };
    let steps_in_a_period = phases.iter().map(Vec::len).sum::<usize>() * law.cost();
    for start in (0..phases.len()).take(MOST_STEPS / steps_in_a_period.max(1)) {
        let mut groups = law.clusters(&phases[start]);
        while groups.len() > 1 {
            monitor.check()?;
            let Some(mut linked) = cycle.links(&groups, start) else {
                return Ok(Some(groups.into_iter().map(|group| cycle.first_phase(group, start)).collect()));
            };
            groups = linked.sort_out(groups).into_iter().map(sorted_union).collect();
        }
    }
    Ok(None)
}

struct Cycle<'a> {
    phases: &'a [Vec<Cell>],
    shift: Cell,
    law: &'a Law,
}

impl Cycle<'_> {
    /// Runs the groups of the phase `start` for a period, each alone, and links those that turn out
    /// to need each other. `None` if there are no such groups.
    fn links(&self, groups: &[Vec<Cell>], start: usize) -> Option<Sets> {
        let mut sets = Sets::new(groups.len());
        let mut now = groups.to_vec();
        for time in start..start + self.phases.len() {
            let next: Vec<Vec<Cell>> = now.iter().map(|group| self.law.step(time as u64, group)).collect();
            let wrong = self.wrong_cells(&sorted_union(next.clone()), time + 1);
            for &cell in &wrong {
                let around = Area::of(&[cell]).grown(self.law.reach);
                let parents: Vec<usize> =
                    (0..now.len()).filter(|&number| around.select(&now[number]).next().is_some()).collect();
                parents.iter().for_each(|&number| sets.join(parents[0], number));
            }
            if !wrong.is_empty() {
                return Some(sets);
            }
            now = next;
        }
        // A group that ends where another began has made it, as a ship makes its sparks.
        let mut is_linked = false;
        for (number, group) in now.iter().enumerate() {
            for &cell in group {
                let owner = groups.iter().position(|first| first.binary_search(&(cell - self.shift)).is_ok());
                if let Some(other) = owner.filter(|&other| other != number) {
                    sets.join(number, other);
                    is_linked = true;
                }
            }
        }
        is_linked.then_some(sets)
    }

    /// The cells that `cells`, which are in reading order, have twice, or do not share with the cycle at `time`.
    fn wrong_cells(&self, cells: &[Cell], time: usize) -> Vec<Cell> {
        let moved = self.shift * (time / self.phases.len()) as i64;
        let right: Vec<Cell> = self.phases[time % self.phases.len()].iter().map(|&cell| cell + moved).collect();
        let twice = cells.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| &pair[0]);
        let surplus = cells.iter().filter(|cell| right.binary_search(cell).is_err());
        let missing = right.iter().filter(|cell| cells.binary_search(cell).is_err());
        twice.chain(surplus).chain(missing).copied().collect()
    }

    /// An independent group of the phase `start`, as it is in the first phase.
    fn first_phase(&self, group: Vec<Cell>, start: usize) -> Vec<Cell> {
        let a_period_on = (start..self.phases.len()).fold(group, |cells, time| self.law.step(time as u64, &cells));
        a_period_on.into_iter().map(|cell| cell - self.shift).collect()
    }
}

fn sorted_union(groups: Vec<Vec<Cell>>) -> Vec<Cell> {
    let mut cells = groups.concat();
    cells.sort_unstable();
    cells
}
