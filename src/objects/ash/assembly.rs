//! Finds out which clusters belong together, by running them side by side.
//!
//! Every live cell carries the number of its group. Two groups become one when they make a cell
//! do what they would not make it do apart, and a group is done when its first cells come back.
//! Nothing ever restarts, and bodies at rest sleep until something comes near, so the cost
//! follows what is still undecided.
//!
//! All this only proposes. If a group fails, its members stay as they were known before.

use super::cells::{Area, Cell, sweep};
use super::labels::LabelWindow;
use super::law::{Law, Parent, groups_of};
use super::sets::Sets;
use super::sites::for_each_site;
use super::species::{Body, Catalogue};
use super::{Effort, Host, Parts};
use crate::base::error::Error;
use hashbrown::{HashMap, HashSet};

/// Who is awake is decided anew after this many generations.
const WATCH: u64 = 8;
/// At range 1, sleepers are listed by squares of this level, which are 16 cells wide.
const SQUARE: u32 = 4;
/// A group is given up when it has grown to eight times its first cells.
const OVERGROWN_FACTOR: usize = 8;
/// It may have this many cells besides, as a small oscillator can have a large spark.
const OVERGROWN_SLACK: usize = 400;
/// From this generation on, a group that keeps to itself and to its size is offered to the host.
const FIRST_OFFER: u64 = 256;
/// The host looks for periods of up to 256 times the generations run so far.
const FORESIGHT: u64 = 256;
const LONGEST_PERIOD: u64 = 1 << 20;
/// A group keeps to its size while its width and height together grow by no more than this.
const SLACK: i64 = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// It is one body.
    Cycling,
    /// It may yet return.
    Pending,
    /// It has fallen into another cycle, or died. Only another group can help it.
    Stuck,
    /// It has joined another group, or been given up.
    #[default]
    Gone,
}

#[derive(Default)]
struct Group {
    state: State,
    /// The best account so far of its first cells.
    members: Parts,
    /// How its run is going, unless it has been a body from the start.
    trial: Option<Box<Trial>>,
}

#[derive(Default)]
struct Trial {
    first: Vec<Cell>,
    is_sorted: bool,
    now: Vec<Cell>,
    /// An earlier time and its cells, for Brent's way of finding a cycle.
    landmark: Option<(u64, Vec<Cell>)>,
    joined_at: u64,
    /// The most that its width and height came to, before the landmark and since.
    widest: [i64; 2],
}

impl Group {
    fn trial(&mut self) -> &mut Trial {
        self.trial.get_or_insert_with(|| {
            let first = self.members.cells().collect();
            Trial { first, is_sorted: true, ..Trial::default() }.into()
        })
    }

    /// The body that it is, if that can be drawn at any time.
    fn listed_body(&self) -> Option<&Body> {
        self.members.bodies.first().filter(|body| self.state == State::Cycling && body.species.phases().is_some())
    }
}

pub(super) struct Assembly<'a> {
    catalogue: &'a mut Catalogue,
    law: Law,
    /// The level of the squares by which sleepers are listed.
    square: u32,
    host: &'a mut dyn Host,
    groups: Vec<Group>,
    sets: Sets,
    time: u64,
    /// The cells of the groups that are awake, and the group of each.
    cells: Vec<Cell>,
    labels: Vec<u32>,
    /// Groups that have been pending, ships, or at rest in some square. Some no longer are.
    pending: Vec<usize>,
    ships: Vec<usize>,
    sleepers: HashMap<Cell, Vec<usize>>,
    /// The group that each of the first cells was in, once that is needed.
    owners: HashMap<Cell, usize>,
    /// Groups that have been stuck at rest, perhaps as a reflector is until its next glider.
    waiting: Vec<usize>,
}

impl<'a> Assembly<'a> {
    /// The bodies become the first groups, in their order, and the strays the others.
    pub fn new(parts: Parts, catalogue: &'a mut Catalogue, host: &'a mut dyn Host) -> Self {
        let count = parts.bodies.len() + parts.strays.len();
        let mut assembly = Self {
            law: catalogue.law.clone(),
            square: SQUARE + catalogue.law.rule.reach().next_power_of_two().ilog2(),
            catalogue,
            host,
            groups: std::iter::repeat_with(Group::default).take(count).collect(),
            sets: Sets::new(count),
            time: 0,
            cells: Vec::new(),
            labels: Vec::new(),
            pending: (parts.bodies.len()..count).collect(),
            ships: Vec::new(),
            sleepers: HashMap::new(),
            owners: HashMap::new(),
            waiting: Vec::new(),
        };
        for (number, stray) in (parts.bodies.len()..).zip(parts.strays) {
            assembly.wake(number, stray.iter().copied());
            let members = Parts { strays: vec![stray], ..Parts::default() };
            assembly.groups[number] = Group { state: State::Pending, members, trial: None };
        }
        parts.bodies.into_iter().enumerate().for_each(|(number, body)| assembly.resolve(number, body));
        assembly
    }

    /// Before the run, makes one group of two bodies.
    pub fn put_together(&mut self, pair: [usize; 2]) {
        for number in pair {
            if self.groups[number].state == State::Cycling {
                let body = self.groups[number].members.bodies[0].clone();
                self.wake(number, body.cells());
            }
        }
        self.join(pair[0], pair[1]);
    }

    /// Runs for at least so many generations, and until every group is decided or the effort spent.
    pub fn run(mut self, at_least: u64, effort: &mut Effort) -> Result<Parts, Error> {
        let mut parts = Parts::default();
        while self.time < effort.generations && (self.time < at_least || self.has_hope()) {
            self.catalogue.heed_stop()?;
            if self.time.is_multiple_of(WATCH) {
                self.change_watch();
            }
            let Some(steps) = effort.steps.checked_sub(self.cells.len() * self.law.cost()) else {
                parts.is_cut_short = true;
                break;
            };
            effort.steps = steps;
            self.step();
            self.review_all()?;
        }
        for Group { members, .. } in self.groups {
            parts.bodies.extend(members.bodies);
            parts.strays.extend(members.strays);
        }
        Ok(parts)
    }

    fn has_hope(&self) -> bool {
        !self.pending.is_empty() || (!self.waiting.is_empty() && !self.ships.is_empty())
    }

    fn wake(&mut self, number: usize, cells: impl Iterator<Item = Cell>) {
        self.cells.extend(cells);
        self.labels.resize(self.cells.len(), number as u32);
    }

    /// Keeps awake the groups that are undecided, the ships, and whatever those could reach
    /// before the next watch.
    fn change_watch(&mut self) {
        let (cells, labels) = (std::mem::take(&mut self.cells), std::mem::take(&mut self.labels));
        for (cell, label) in cells.into_iter().zip(labels) {
            let number = self.sets.find(label as usize);
            if let State::Pending | State::Stuck = self.groups[number].state {
                self.wake(number, [cell].into_iter());
            }
        }
        self.ships.sort_unstable();
        self.ships.dedup();
        self.ships.retain(|&number| self.groups[number].listed_body().is_some_and(|body| body.species.moves()));
        self.ships.clone().into_iter().for_each(|number| self.wake_body(number));

        let restless: HashSet<Cell> = self.cells.iter().map(|cell| cell.square(self.square)).collect();
        let within_reach = restless.iter().flat_map(|&square| Area::of(&[square]).grown(1).squares(0));
        let mut near: Vec<usize> =
            within_reach.filter_map(|square| self.sleepers.get(&square)).flatten().copied().collect();
        near.sort_unstable();
        near.dedup();
        near.retain(|&number| self.groups[number].listed_body().is_some_and(|body| !body.species.moves()));
        near.into_iter().for_each(|number| self.wake_body(number));

        let mut awake: Vec<(Cell, u32)> = self.cells.iter().copied().zip(self.labels.iter().copied()).collect();
        awake.sort();
        awake.dedup_by_key(|(cell, _)| cell.place());
        (self.cells, self.labels) = awake.into_iter().unzip();
    }

    fn wake_body(&mut self, number: usize) {
        let body = self.groups[number].members.bodies[0].clone();
        let (cells, moved) = body.species.at(self.time).expect("only listed bodies are woken");
        self.wake(number, cells.iter().map(|&cell| cell + moved + body.at));
    }

    /// Advances the cells that are awake by a generation. Each new cell takes the label of its parents.
    fn step(&mut self) {
        let (cells, labels) = (std::mem::take(&mut self.cells), std::mem::take(&mut self.labels));
        let time = self.time;
        let mut next = Vec::with_capacity(cells.len() + cells.len() / 4);
        let parent = |index: usize| (labels[index] as usize, cells[index]);
        if self.law.rule.is_binary() {
            let mut window = LabelWindow::default();
            sweep(&cells, |around| {
                let label = window.slide_to(around, &labels);
                let label = label.unwrap_or_else(|| self.meet(around.cell, around.parents().map(parent).collect()));
                // Whether it lives cannot be predicted, so it is written anyway and then taken back.
                next.push((around.cell, label));
                next.truncate(next.len() - usize::from(!self.law.next(time, around.bits)));
            });
        } else {
            for_each_site(&cells, self.law.reach, |site| {
                let differences =
                    |first: u32| site.rows_of(&labels).flatten().fold(0, |all, label| all | label ^ first);
                let label = site.parents().next().map(|index| labels[index]).filter(|&first| differences(first) == 0);
                let label = label.unwrap_or_else(|| self.meet(site.place, site.parents().map(parent).collect()));
                let state = self.law.next_at(time, site, &cells);
                next.extend((state != 0).then_some((site.place.in_state(state), label)));
            });
        }
        (self.cells, self.labels) = next.into_iter().unzip();
        self.time += 1;
    }

    /// Joins the groups around a site unless they are two that leave each other alone, and
    /// returns the one that its cell would belong to.
    #[cold]
    fn meet(&mut self, site: Cell, mut parents: Vec<Parent>) -> u32 {
        parents.iter_mut().for_each(|(group, _)| *group = self.sets.find(*group));
        let mut groups = groups_of(&parents);
        match [groups.next(), groups.next(), groups.next()] {
            [Some(first), Some(second), None] if self.law.is_harmless(self.time, site, &parents) => {
                (if self.law.next_by(self.time, site, &parents, first) != 0 { first } else { second }) as u32
            }
            _ => parents.iter().fold(parents[0].0, |all, &(group, _)| self.join(all, group)) as u32,
        }
    }

    /// Makes one pending group of two, and returns its number.
    fn join(&mut self, first: usize, second: usize) -> usize {
        let mut pair = [first, second].map(|number| self.sets.find(number));
        if pair[0] == pair[1] {
            return pair[0];
        }
        pair.sort_by_cached_key(|&number| self.groups[number].trial().first.len());
        let [smaller, kept] = pair;
        self.sets.join(kept, smaller);
        let mut smaller = std::mem::take(&mut self.groups[smaller]);
        let group = &mut self.groups[kept];
        let trial = group.trial();
        trial.first.append(&mut smaller.trial().first);
        trial.is_sorted = false;
        trial.landmark = None;
        trial.joined_at = self.time;
        group.members.bodies.append(&mut smaller.members.bodies);
        group.members.strays.append(&mut smaller.members.strays);
        if std::mem::replace(&mut group.state, State::Pending) != State::Pending {
            self.pending.push(kept);
        }
        kept
    }

    /// Records that a group is one body.
    fn resolve(&mut self, number: usize, body: Body) {
        if body.species.moves() {
            self.ships.push(number);
        } else if body.species.phases().is_some() {
            body.swept().squares(self.square).for_each(|square| self.sleepers.entry(square).or_default().push(number));
        }
        let members = Parts { bodies: vec![body], ..Parts::default() };
        self.groups[number] = Group { state: State::Cycling, members, trial: None };
    }

    /// Hands each pending group its cells, and sees how it stands.
    fn review_all(&mut self) -> Result<(), Error> {
        for (&cell, label) in self.cells.iter().zip(&mut self.labels) {
            *label = self.sets.find(*label as usize) as u32;
            let group = &mut self.groups[*label as usize];
            if group.state == State::Pending {
                group.trial().now.push(cell);
            }
        }
        for number in self.pending.clone() {
            if self.groups[number].state == State::Pending {
                self.review(number)?;
            }
        }
        self.pending.retain(|&number| self.groups[number].state == State::Pending);
        self.waiting.retain(|&number| self.groups[number].state == State::Stuck);
        self.pending.sort_unstable();
        self.pending.dedup();
        Ok(())
    }

    fn review(&mut self, number: usize) -> Result<(), Error> {
        let (time, law) = (self.time, &self.law);
        let trial = self.groups[number].trial();
        let now = std::mem::take(&mut trial.now);
        if now.len() > OVERGROWN_FACTOR * trial.first.len() + OVERGROWN_SLACK {
            self.groups[number].state = State::Gone;
            return Ok(());
        }
        if now.len() == trial.first.len() && law.recurrence(trial.sorted_first(), &now, time).is_some() {
            let first = trial.first.clone();
            return self.propose(number, &first, time);
        }
        let earlier = trial.landmark.as_ref();
        let cycle = earlier.and_then(|(then, cells)| Some((time - then, law.recurrence(cells, &now, time - then)?)));
        if let Some((period, shift)) = cycle {
            let cycles = time.div_ceil(period);
            let in_phase = (time..cycles * period).fold(now, |cells, time| law.step(time, &cells));
            let origin: Vec<Cell> = in_phase.into_iter().map(|cell| cell - shift * cycles as i64).collect();
            self.waiting.extend((shift == Cell::ZERO && !origin.is_empty()).then_some(number));
            return self.account_for(number, &origin, period);
        }
        if let Some(now) = trial.note_progress(time, now) {
            let limit = (FORESIGHT * time).min(LONGEST_PERIOD);
            match self.host.wind_back(now, time, limit)? {
                Some((origin, period)) => return self.account_for(number, &origin, period),
                None if limit == LONGEST_PERIOD => self.groups[number].state = State::Gone,
                None => {}
            }
        }
        Ok(())
    }

    /// A group has fallen into a cycle, which run back to the start is `origin`. If that is its
    /// first cells and those of some other groups, then those were its sparks. If not, it is stuck.
    fn account_for(&mut self, number: usize, origin: &[Cell], period: u64) -> Result<(), Error> {
        self.groups[number].state = State::Stuck;
        let first = self.groups[number].trial().sorted_first();
        let sparks: Vec<Cell> = origin.iter().copied().filter(|cell| first.binary_search(cell).is_err()).collect();
        if first.len() + sparks.len() != origin.len() {
            return Ok(());
        }
        let Some(owners) = self.groups_made_of(&sparks) else { return Ok(()) };
        let whole = owners.into_iter().fold(number, |whole, owner| self.join(whole, owner));
        self.propose(whole, origin, period)
    }

    /// The undecided groups whose first cells are together just these.
    fn groups_made_of(&mut self, cells: &[Cell]) -> Option<Vec<usize>> {
        if self.owners.is_empty() && !cells.is_empty() {
            for (number, group) in self.groups.iter().enumerate() {
                self.owners.extend(group.members.cells().map(|cell| (cell, number)));
            }
        }
        let owner = |cell: &Cell| self.owners.get(cell).map(|&number| self.sets.find(number));
        let mut owners: Vec<usize> = cells.iter().map(owner).collect::<Option<_>>()?;
        owners.sort_unstable();
        owners.dedup();
        let theirs: usize = owners.iter().map(|&number| self.groups[number].trial().first.len()).sum();
        (theirs == cells.len()).then_some(owners)
    }

    /// Has it proved that a group returns within `limit` generations, or else gives it up.
    fn propose(&mut self, number: usize, first: &[Cell], limit: u64) -> Result<(), Error> {
        let may_be_listed = limit.saturating_mul(first.len() as u64) <= self.catalogue.listable() as u64;
        let mut body = if may_be_listed { self.catalogue.body(first, limit) } else { None };
        if body.is_none() {
            let at = self.law.parity.anchor(first[0]);
            let shape: Vec<Cell> = first.iter().map(|&cell| cell - at).collect();
            let species = self.host.species(&shape, limit)?;
            body = species.map(|species| Body { at, species: self.catalogue.add(species) });
        }
        match body {
            Some(body) => self.resolve(number, body),
            None => self.groups[number].state = State::Gone,
        }
        Ok(())
    }
}

impl Trial {
    fn sorted_first(&mut self) -> &[Cell] {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.first.sort();
        }
        &self.first
    }

    /// Takes note of the cells at `time`, and returns them if they are worth offering to the host.
    fn note_progress(&mut self, time: u64, mut now: Vec<Cell>) -> Option<&[Cell]> {
        if time.is_multiple_of(WATCH) {
            let size = Area::of(&now).size();
            self.widest[1] = self.widest[1].max(size.x + size.y);
        }
        if !time.is_power_of_two() {
            now.clear();
            self.now = now;
            return None;
        }
        let [before, since] = self.widest;
        self.widest = [before.max(since), 0];
        let keeps_to_itself = time >= FIRST_OFFER && self.joined_at < time / 2 && since <= before + SLACK;
        let (_, now) = self.landmark.insert((time, now));
        keeps_to_itself.then_some(now)
    }
}
