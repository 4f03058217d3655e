//! Splits a body into objects as Catagolue does: the most parts that each cycle alone just as
//! they do together. So a bi-block is two blocks, and a pulsar is one object.
//!
//! Cells that touch, or are parent and child, form *islands* through all phases. Islands affect
//! each other only by keeping a dead cell from being born, which decides which belong together.

use super::cells::Cell;
use super::law::{Law, Parent, groups_of};
use super::sets::Sets;
use super::sites::for_each_site;
use crate::base::budget::Monitor;
use crate::base::error::Halt;

/// The search for the best partition stops improving after this many merges tried.
const EFFORT: usize = 2000;

/// A site that stays dead in some phase, though it has parents in several islands.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contest {
    /// The parity of the phase. The site, too, is moved as near to (0, 0) as its parity allows.
    time: u64,
    site: Cell,
    parents: Vec<Parent>,
}

/// The first phase of each object.
pub(super) fn objects(phases: &[Vec<Cell>], law: &Law, monitor: &Monitor) -> Result<Vec<Vec<Cell>>, Halt> {
    let (mut cells, mut contests) = islands(phases, law);
    let (island_of, count) = cells.numbered();
    let mut sets = Sets::new(count);
    contests.retain_mut(|contest| {
        contest.parents.iter_mut().for_each(|(member, _)| *member = island_of[*member] as usize);
        groups_of(&contest.parents).nth(1).is_some()
    });
    contests.sort_unstable();
    contests.dedup();

    // A contest between two islands leaves no choice.
    for Contest { time, site, parents } in &contests {
        if let [first, second] = Vec::from_iter(groups_of(parents))[..]
            && [first, second].iter().any(|&island| law.next_by(*time, *site, parents, island) != 0)
        {
            sets.join(first, second);
        }
    }
    contests
        .retain(|contest| contest.parents.iter().any(|parent| sets.find(parent.0) != sets.find(contest.parents[0].0)));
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
fn islands(phases: &[Vec<Cell>], law: &Law) -> (Sets, Vec<Contest>) {
    let total = phases.iter().map(Vec::len).sum();
    let (mut sets, mut contests, mut parents) = (Sets::new(total), Vec::new(), Vec::new());
    let mut start = 0;
    for (time, cells) in (0..).zip(phases) {
        // The sweep meets the cells of the next phase in their order.
        let mut child = (start + cells.len()) % total;
        for_each_site(cells, law.reach, |site| {
            parents.clear();
            let touching = site.parents().filter(|&index| law.touches(cells[index] - site.place));
            parents.extend(touching.map(|index| (start + index, cells[index])));
            let is_born = law.next_among(time, site.place, parents.iter().map(|parent| parent.1)) != 0;
            if is_born {
                parents.push((child, site.place));
                child += 1;
            }
            if parents.iter().any(|parent| parent.1.place() == site.place) {
                parents.iter().for_each(|&(member, _)| sets.join(parents[0].0, member));
            } else if parents.iter().any(|&(member, _)| sets.find(member) != sets.find(parents[0].0)) {
                let anchor = law.parity.anchor(site.place);
                let parents = parents.iter().map(|&(member, cell)| (member, cell - anchor)).collect();
                contests.push(Contest { time: time % 2, site: site.place - anchor, parents });
            }
        });
        start += cells.len();
    }
    (sets, contests)
}

impl Contest {
    /// A part of a partition that alone would give birth here, and its rivals.
    fn unsettled(&self, law: &Law, sets: &mut Sets) -> Option<(usize, Vec<usize>)> {
        let parents: Vec<Parent> = self.parents.iter().map(|&(island, cell)| (sets.find(island), cell)).collect();
        let mut parts: Vec<usize> = Vec::new();
        for &(part, _) in parents.iter().rev() {
            parts.extend((!parts.contains(&part)).then_some(part));
        }
        let at = parts.iter().position(|&part| law.next_by(self.time, self.site, &parents, part) != 0)?;
        Some((parts.swap_remove(at), parts))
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
            let unsettled = self.contests.iter().find_map(|contest| contest.unsettled(self.law, &mut sets));
            let Some((part, rivals)) = unsettled else {
                self.best = Some((merges, sets));
                break;
            };
            merges += 1;
            for &rival in &rivals[1..] {
                if self.effort > 0 {
                    self.effort -= 1;
                    let mut merged = sets.clone();
                    merged.join(part, rival);
                    self.explore(merged, merges)?;
                }
            }
            sets.join(part, rivals[0]);
        }
        Ok(())
    }
}
