//! Splits a body into objects as Catagolue does: the most parts that each cycle alone just as
//! they do together. So a bi-block is two blocks, and a pulsar is one object.
//!
//! Cells that touch, or are parent and child, form *islands* through all phases. Islands affect
//! each other only by keeping a dead cell from being born, which decides which belong together.

use super::orbit::{Cell, Law, Orbit, Sets, influence};
use crate::error::Halt;
use crate::monitor::Monitor;
use hashbrown::HashMap;

/// The search for the best partition stops improving after this many merges tried.
const EFFORT: usize = 2000;

/// A cell that stays dead in some phase, and what each island adds to its neighbourhood.
struct Contest {
    phase: usize,
    islands: Vec<(usize, u16)>,
}

/// The first phase of each object, sorted.
pub(super) fn objects(orbit: &Orbit, law: Law, monitor: &Monitor) -> Result<Vec<Vec<Cell>>, Halt> {
    let (mut sets, contests) = islands(orbit);
    // A contest between two islands leaves no choice.
    for contest in contests.iter().filter(|contest| contest.islands.len() == 2) {
        if contest.islands.iter().any(|&(_, bits)| law.next(contest.phase, bits)) {
            sets.join(contest.islands[0].0, contest.islands[1].0);
        }
    }
    let mut search = Search { law, contests: &contests, effort: EFFORT, best: None, monitor };
    search.explore(sets, 0)?;
    let (_, mut sets) = search.best.expect("merging every island always works");

    let mut objects: HashMap<usize, Vec<Cell>> = HashMap::new();
    for (number, &cell) in orbit.phases[0].iter().enumerate() {
        objects.entry(sets.find(number)).or_default().push(cell);
    }
    Ok(objects.into_values().collect())
}

/// Numbers the cells of all phases in order, and joins them into islands.
fn islands(orbit: &Orbit) -> (Sets, Vec<Contest>) {
    let mut starts = vec![0];
    orbit.phases.iter().for_each(|phase| starts.push(starts[starts.len() - 1] + phase.len()));
    let mut sets = Sets::new(starts[orbit.phases.len()]);
    let mut contests = Vec::new();
    for (phase, cells) in orbit.phases.iter().enumerate() {
        let next = (phase + 1) % orbit.phases.len();
        let (dx, dy) = if next == 0 { orbit.shift } else { (0, 0) };
        let numbered = (starts[phase]..).zip(cells);
        let mut around: Vec<(Cell, usize, u16)> =
            numbered.flat_map(|(number, &cell)| influence(cell).map(move |(near, bit)| (near, number, bit))).collect();
        around.sort_unstable();
        for parents in around.chunk_by(|a, b| a.0 == b.0) {
            let (x, y) = parents[0].0;
            let now = cells.binary_search(&(x, y)).map(|at| starts[phase] + at);
            match orbit.phases[next].binary_search(&(x - dx, y - dy)).map(|at| starts[next] + at).or(now) {
                Ok(live) => parents.iter().for_each(|parent| sets.join(live, parent.1)),
                Err(_) => contests
                    .push(Contest { phase, islands: parents.iter().map(|parent| (parent.1, parent.2)).collect() }),
            }
        }
    }
    contests.retain_mut(|contest| {
        contest.islands = contest.parts(&mut sets);
        contest.islands.len() > 1
    });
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
    law: Law,
    contests: &'a [Contest],
    effort: usize,
    /// The fewest merges that settle every contest, and their result.
    best: Option<(usize, Sets)>,
    monitor: &'a Monitor,
}

impl Search<'_> {
    /// Finds a part that alone would give birth, and tries each of its rivals as the cure.
    fn explore(&mut self, mut sets: Sets, mut merges: usize) -> Result<(), Halt> {
        let mut lease = self.monitor.lease();
        lease.resize(sets.bytes())?;
        while self.best.as_ref().is_none_or(|best| merges < best.0) {
            self.monitor.check()?;
            let unsettled = self.contests.iter().find_map(|contest| {
                let mut parts = contest.parts(&mut sets);
                let at = parts.iter().position(|&(_, bits)| self.law.next(contest.phase, bits))?;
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
