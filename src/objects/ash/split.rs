//! Splits a body into objects as Catagolue does: the most parts that each cycle alone just as
//! they do together. So a bi-block is two blocks, and a pulsar is one object.
//!
//! Cells that touch, or are parent and child, form *islands* through all phases. Islands affect
//! each other only by keeping a dead cell from being born, which decides which belong together.

use super::cells::{Cell, sweep};
use super::law::Law;
use super::sets::Sets;
use crate::base::budget::Monitor;
use crate::base::error::Halt;

/// The search for the best partition stops improving after this many merges tried.
const EFFORT: usize = 2000;

/// A cell that stays dead in some phase, and what each island adds to its neighbourhood.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contest {
    /// The parity of the phase.
    time: u64,
    islands: Vec<(usize, u16)>,
}

/// The first phase of each object. Cells touch if they are `adjacent` bits of a neighbourhood.
pub(super) fn objects(
    phases: &[Vec<Cell>],
    law: &Law,
    adjacent: u16,
    monitor: &Monitor,
) -> Result<Vec<Vec<Cell>>, Halt> {
    let (mut cells, mut contests) = islands(phases, law, adjacent);
    let (island_of, count) = cells.numbered();
    let mut sets = Sets::new(count);
    contests.retain_mut(|contest| {
        contest.islands.iter_mut().for_each(|(member, _)| *member = island_of[*member] as usize);
        contest.islands = contest.parts(&mut sets);
        contest.islands.len() > 1
    });
    contests.sort_unstable();
    contests.dedup();

    // A contest between two islands leaves no choice.
    for contest in contests.iter().filter(|contest| contest.islands.len() == 2) {
        if contest.islands.iter().any(|&(_, bits)| law.next(contest.time, bits)) {
            sets.join(contest.islands[0].0, contest.islands[1].0);
        }
    }
    let mut search = Search { law, contests: &contests, effort: EFFORT, best: None, monitor };
    search.explore(sets, 0)?;
    let (_, mut sets) = search.best.expect("merging every island always works");

    let (object_of, count) = sets.numbered();
    let mut objects = vec![Vec::new(); count];
    for (&cell, &island) in phases[0].iter().zip(&island_of) {
        objects[object_of[island as usize] as usize].push(cell);
    }
    objects.retain(|object| !object.is_empty());
    Ok(objects)
}

/// Numbers the cells of all phases in order, joins them into islands, and lists the contests
/// among the cells.
fn islands(phases: &[Vec<Cell>], law: &Law, adjacent: u16) -> (Sets, Vec<Contest>) {
    let total = phases.iter().map(Vec::len).sum();
    let (mut sets, mut contests, mut parents) = (Sets::new(total), Vec::new(), Vec::new());
    let mut start = 0;
    for (time, cells) in (0..).zip(phases) {
        // The sweep meets the cells of the next phase in their order.
        let mut child = (start + cells.len()) % total;
        sweep(cells, |around| {
            parents.clear();
            around.for_each_parent(|index, bit| parents.extend((bit & adjacent != 0).then_some((start + index, bit))));
            let is_born = law.next(time, around.bits);
            if is_born {
                parents.push((child, 0));
                child += 1;
            }
            if is_born || around.is_live() {
                parents.iter().for_each(|&(member, _)| sets.join(parents[0].0, member));
            } else if parents.iter().any(|&(member, _)| sets.find(member) != sets.find(parents[0].0)) {
                contests.push(Contest { time: time % 2, islands: parents.clone() });
            }
        });
        start += cells.len();
    }
    (sets, contests)
}

impl Contest {
    /// What each part of a partition adds to the neighbourhood.
    fn parts(&self, sets: &mut Sets) -> Vec<(usize, u16)> {
        let mut parts: Vec<(usize, u16)> = Vec::new();
        for &(island, bits) in &self.islands {
            let part = sets.find(island);
            match parts.iter_mut().find(|known| known.0 == part) {
                Some(known) => known.1 |= bits,
                None => parts.push((part, bits)),
            }
        }
        parts
    }
}

struct Search<'a> {
    law: &'a Law,
    contests: &'a [Contest],
    effort: usize,
    /// The fewest merges that settle every contest, and their result.
    best: Option<(usize, Sets)>,
    monitor: &'a Monitor,
}

impl Search<'_> {
    /// Finds a part that alone would give birth, and tries each of its rivals as the cure.
    fn explore(&mut self, mut sets: Sets, mut merges: usize) -> Result<(), Halt> {
        while self.best.as_ref().is_none_or(|best| merges < best.0) {
            self.monitor.check()?;
            let unsettled = self.contests.iter().find_map(|contest| {
                let mut parts = contest.parts(&mut sets);
                let at = parts.iter().position(|&(_, bits)| self.law.next(contest.time, bits))?;
                Some((parts.swap_remove(at).0, parts))
            });
            let Some((part, rivals)) = unsettled else {
                self.best = Some((merges, sets));
                break;
            };
            merges += 1;
            for &(rival, _) in &rivals[1..] {
                if self.effort > 0 {
                    self.effort -= 1;
                    let mut merged = sets.clone();
                    merged.join(part, rival);
                    self.explore(merged, merges)?;
                }
            }
            sets.join(part, rivals[0].0);
        }
        Ok(())
    }
}
