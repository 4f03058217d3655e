//! Takes a pattern apart into bodies that each cycle on their own.
//!
//! Cells that share a neighbour start as one group. All groups are then stepped in isolation,
//! each claiming the cells that it influences; two that claim the same cell are merged and start
//! again. If every group comes back to its first shape, they are the bodies, and those that
//! stay in place can never touch.

use super::orbit::{Cell, Law, Orbit, Sets, influence, neighbourhoods};
use crate::error::{Error, Halt};
use crate::geometry::Coord;
use crate::monitor::Monitor;
use crate::pattern::Pattern;
use crate::space::Space;
use crate::store::{Cache, Store};
use crate::tree::{Canvas, Tree};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::VecDeque;

/// Gaps between cells are shortened to this, which no group can cross within its budget.
const FAR: u128 = 1 << 32;

/// Cells that cycle on their own: one object, or several that lie close together.
pub(super) struct Body {
    /// Where its cell (0, 0) is.
    pub origin: (BigInt, BigInt),
    pub orbit: Orbit,
}

impl Body {
    /// The same body, a generation on.
    pub fn one_later(mut self) -> Self {
        let Orbit { phases, shift } = &mut self.orbit;
        phases[0].iter_mut().for_each(|cell| *cell = (cell.0 + shift.0, cell.1 + shift.1));
        phases.rotate_left(1);
        self
    }

    /// Its cells `time` generations from now, which may be in the past, and their origin.
    pub fn at(&self, time: &BigInt) -> (&[Cell], (BigInt, BigInt)) {
        let Orbit { phases, shift } = &self.orbit;
        let (cycles, phase) = time.div_mod_floor(&phases.len().into());
        (
            &phases[phase.to_usize().expect("it is below the period")],
            (&self.origin.0 + &cycles * shift.0, &self.origin.1 + &cycles * shift.1),
        )
    }
}

/// All bodies as they would be `time` generations from now if none touched another.
pub(super) fn drawn_at(store: &mut Store, bodies: &[Body], time: &BigInt) -> Result<Tree, Halt> {
    let mut canvas = Canvas::new(store);
    for body in bodies {
        let (cells, (left, top)) = body.at(time);
        cells.iter().try_for_each(|(x, y)| canvas.draw(&(&left + x).into(), &(&top + y).into(), 1))?;
    }
    canvas.finish()
}

impl Space {
    /// A pattern as bodies on the unbounded plane, if that is found with `effort` cell steps
    /// beyond a few for each cell.
    pub(super) fn bodies(&mut self, pattern: &Pattern, effort: usize) -> Result<Option<Vec<Body>>, Error> {
        let Some((cells, _lease)) = self.listed(&pattern.cells, crate::limits::ANALYSED_CELLS)? else {
            return Ok(None);
        };
        let (xs, ys) = (squeezed(cells.iter().map(|cell| &cell.0)), squeezed(cells.iter().map(|cell| &cell.1)));
        let near: Vec<Cell> = xs.into_iter().zip(ys).collect();
        let law = Law::new(&pattern.rule, pattern.generation.bit(0));
        let orbits = self.with_room(|store| separate(&near, law, effort + 12 * near.len(), &store.monitor))?;
        let body = |(member, mut orbit): (usize, Orbit)| {
            let (left, top) = near[member];
            orbit.phases.iter_mut().flatten().for_each(|cell| *cell = (cell.0 - left, cell.1 - top));
            Body { origin: (cells[member].0.to_big(), cells[member].1.to_big()), orbit }
        };
        Ok(orbits.map(|orbits| orbits.into_iter().map(body).collect()))
    }
}

/// Coordinates in the same order and at the same distances, up to [`FAR`].
fn squeezed<'a>(coordinates: impl Iterator<Item = &'a Coord>) -> Vec<i64> {
    let mut order: Vec<(&Coord, usize)> = coordinates.zip(0..).collect();
    order.sort_unstable_by(|a, b| match (a.0, b.0) {
        (Coord::Small(a), Coord::Small(b)) => a.cmp(b),
        (a, b) => a.to_big().cmp(&b.to_big()),
    });
    let mut squeezed = vec![0; order.len()];
    for pair in order.windows(2) {
        squeezed[pair[1].1] = squeezed[pair[0].1] + pair[1].0.beyond(pair[0].0).map_or(FAR, |gap| gap.min(FAR)) as i64;
    }
    squeezed
}

/// A group on its way: its phases so far, and its shift once it has come back.
#[derive(Default)]
struct Group {
    phases: Vec<Vec<Cell>>,
    shift: Option<Cell>,
    queued: bool,
}

/// The orbits of the groups, each with the index of one of its cells.
fn separate(cells: &[Cell], law: Law, budget: usize, monitor: &Monitor) -> Result<Option<Vec<(usize, Orbit)>>, Halt> {
    let mut sets = Sets::new(cells.len());
    let mut owners: Cache<Cell, Option<usize>> = Cache::new(monitor);
    for (index, &cell) in cells.iter().enumerate() {
        for (near, _) in influence(cell) {
            sets.join(*owners.get_or_default(near)?.get_or_insert(index), index);
        }
    }
    let mut groups: Vec<Group> = cells.iter().map(|_| Group::default()).collect();
    let mut queue = VecDeque::new();
    for (index, &cell) in cells.iter().enumerate() {
        let number = sets.find(index);
        if !std::mem::replace(&mut groups[number].queued, true) {
            queue.push_back(number);
            groups[number].phases.push(Vec::new());
        }
        groups[number].phases[0].push(cell);
    }
    groups.iter_mut().flat_map(|group| &mut group.phases).for_each(|first| first.sort_unstable());

    let (mut spent, mut lease) = (0, monitor.lease());
    while let Some(number) = queue.pop_front() {
        let Some(current) = groups[number].phases.last() else { continue };
        spent += current.len() + 2;
        if spent > budget {
            return Ok(None);
        }
        lease.resize(spent * size_of::<Cell>())?;
        let around = neighbourhoods(current);
        let mut met = Vec::new();
        for (cell, _) in &around {
            let owner = sets.find(*owners.get_or_default(*cell)?.get_or_insert(number));
            if owner != number {
                sets.join(number, owner);
                met.push(owner);
            }
        }
        let joining: Vec<Cell> =
            met.iter().flat_map(|&other| std::mem::take(&mut groups[other]).phases.swap_remove(0)).collect();
        let Group { phases, shift, .. } = &mut groups[number];
        if !met.is_empty() {
            phases.truncate(1);
            phases[0].extend(joining);
            phases[0].sort_unstable();
            queue.push_back(number);
            continue;
        }
        let age = phases.len();
        let next = law.step(age - 1, &around);
        *shift = law.recurrence(&phases[0], &next, age);
        // A group that cycles without its first phase can only be helped by another.
        let landmark = age.next_power_of_two() / 2;
        if shift.is_none() && law.recurrence(&phases[landmark], &next, age - landmark).is_none() {
            phases.push(next);
            queue.push_back(number);
        }
    }
    let groups = groups.into_iter().enumerate().filter(|(_, group)| !group.phases.is_empty());
    Ok(groups.map(|(number, group)| Some((number, Orbit { shift: group.shift?, phases: group.phases }))).collect())
}
