//! A rule, as it acts on lists of cells.

use super::cells::{Area, Cell, linked, sweep};
use super::sites::{Site, for_each_site};
use crate::reference::cell::{after_count, aged, next_state};
use crate::rule::{Family, Parity, Rule, Symmetry, Table};

/// A cell that bears on some site, with the number of the group or body that it belongs to.
pub(crate) type Parent = (usize, Cell);

/// How a rule acts on the plane from some generation on. Times count from that generation. A list's cells must
/// keep the parity of their true places.
#[derive(Clone)]
pub(crate) struct Law {
    pub rule: Rule,
    pub reach: i64,
    pub parity: Parity,
    pub has_even_periods: bool,
    starts_odd: bool,
    is_hexagonal: bool,
    /// For a binary rule: its tables, for even times and for odd ones.
    tables: Option<[Table; 2]>,
    /// For Larger than Life: its weights together.
    total_weight: i32,
    /// For Larger than Life of two states that counts the plain square: the weight of its centre.
    own_weight: Option<i32>,
}

impl Law {
    pub fn new(rule: &Rule, starts_odd: bool) -> Self {
        let from_now = |[even, odd]: [Table; 2]| if starts_odd { [odd, even] } else { [even, odd] };
        Self {
            rule: rule.without_grid(),
            reach: rule.reach().into(),
            parity: rule.parity(),
            has_even_periods: rule.has_even_periods(),
            starts_odd,
            is_hexagonal: Symmetry::are_hexagonal(rule.symmetries()),
            tables: rule.is_binary().then(|| from_now(*rule.tables())),
            total_weight: if let Family::Larger(larger) = rule.family() { larger.weights.iter().sum() } else { 0 },
            own_weight: match rule.family() {
                Family::Larger(larger) if rule.states() == 2 && larger.counts_square() => {
                    Some(larger.weight((0, 0), (0, 0)))
                }
                _ => None,
            },
        }
    }

    /// What stepping a cell costs, where that is 1 at a short range.
    pub fn cost(&self) -> usize {
        ((2 * self.reach as usize + 1).pow(2) / 16).max(1)
    }

    /// In a binary rule: whether a cell with this neighbourhood at `time` is live in the next generation.
    #[inline]
    pub fn next(&self, time: u64, neighbourhood: u16) -> bool {
        self.tables.as_ref().expect("the caller saw a binary rule")[(time % 2) as usize].next(neighbourhood)
    }

    /// The next state of a site that has just these parents at `time`.
    #[inline]
    pub fn next_among(&self, time: u64, site: Cell, parents: impl Iterator<Item = Cell> + Clone) -> u8 {
        let (generation, index) =
            (time + u64::from(self.starts_odd), |(dx, dy): (i64, i64)| (3 * dy + dx + 4) as usize);
        let parents = parents.map(|cell| ((cell - site).pair(), cell.state));
        match self.rule.family() {
            Family::Binary(_) => {
                self.next(time, parents.fold(0, |bits, (offset, _)| bits | 256 >> index(offset))).into()
            }
            Family::Generations(tables) => {
                let (own, live) = parents.fold((0, 0), |(own, live), (offset, state)| {
                    (if offset == (0, 0) { state } else { own }, live | u16::from(state == 1) << (8 - index(offset)))
                });
                aged(own, tables[(generation % 2) as usize].next(live), self.rule.states())
            }
            Family::Larger(rule) => {
                let own = parents.clone().find(|&(offset, _)| offset == (0, 0)).map_or(0, |(_, state)| state);
                let empty = rule.state_weight(own, 0);
                let weigh =
                    |(offset, state)| rule.weight(site.pair(), offset) * (rule.state_weight(own, state) - empty);
                let count = parents.map(weigh).sum::<i32>() + empty * self.total_weight;
                after_count(rule, self.rule.states(), generation, own, count)
            }
            _ => {
                let mut block = [0; 9];
                parents.for_each(|(offset, state)| block[index(offset)] = state);
                next_state(&self.rule, generation, site.pair(), |offset| block[index(offset)])
            }
        }
    }

    /// The next state of a site of some cells. On a plain square it is enough to know how many parents it has.
    #[inline]
    pub fn next_at(&self, time: u64, site: Site, cells: &[Cell]) -> u8 {
        let (Some(own_weight), Family::Larger(rule)) = (self.own_weight, self.rule.family()) else {
            return self.next_among(time, site.place, site.parents().map(|index| cells[index]));
        };
        let own_row = site.rows_of(cells).find(|row| row.first().is_some_and(|cell| cell.y == site.place.y));
        let is_live = own_row.is_some_and(|row| row.iter().any(|cell| cell.x == site.place.x));
        let count =
            site.rows_of(cells).map(<[Cell]>::len).sum::<usize>() as i32 + i32::from(is_live) * (own_weight - 1);
        after_count(rule, 2, self.is_odd(time).into(), is_live.into(), count)
    }

    /// The cells that follow those of `time`.
    pub fn step(&self, time: u64, cells: &[Cell]) -> Vec<Cell> {
        let mut next = Vec::with_capacity(cells.len() + 4);
        if self.rule.is_binary() {
            sweep(cells, |around| next.extend(self.next(time, around.bits).then_some(around.cell)));
        } else {
            for_each_site(cells, self.reach, |site| {
                let state = self.next_at(time, site, cells);
                next.extend((state != 0).then_some(site.place.in_state(state)));
            });
        }
        next
    }

    /// The next state of a site, if only the parents of one group are there.
    pub fn next_by(&self, time: u64, site: Cell, parents: &[Parent], group: usize) -> u8 {
        self.next_among(time, site, parents.iter().filter(|parent| parent.0 == group).map(|parent| parent.1))
    }

    /// Whether several groups decide the next state of a site together just as they would apart. The parents are
    /// in reading order.
    pub fn is_harmless(&self, time: u64, site: Cell, parents: &[Parent]) -> bool {
        if parents.windows(2).any(|pair| pair[0].1.place() == pair[1].1.place()) {
            return false;
        }
        let together = self.next_among(time, site, parents.iter().map(|parent| parent.1));
        let mut apart =
            groups_of(parents).map(|group| self.next_by(time, site, parents, group)).filter(|&state| state != 0);
        (apart.next().unwrap_or(0), apart.next()) == (together, None)
    }

    /// Visits the sites that have parents in both of two lists, each moved as given. Those are the groups 0 and 1.
    pub fn for_each_shared_site(&self, lists: [(&[Cell], Cell); 2], mut visit: impl FnMut(Cell, &[Parent])) {
        let near = |(cells, moved): (&[Cell], Cell), others: Area| -> Vec<Cell> {
            others.grown(2 * self.reach).moved(moved * -1).select(cells).map(|cell| cell + moved).collect()
        };
        let own = near(lists[0], Area::of(lists[1].0).moved(lists[1].1));
        let others = if own.is_empty() { return } else { near(lists[1], Area::of(&own)) };
        let mut both: Vec<Parent> =
            own.iter().map(|&cell| (0, cell)).chain(others.iter().map(|&cell| (1, cell))).collect();
        both.sort_by_key(|parent| parent.1);
        let (cells, mut parents) = (Vec::from_iter(both.iter().map(|parent| parent.1)), Vec::new());
        for_each_site(&cells, self.reach, |site| {
            parents.clear();
            parents.extend(site.parents().map(|index| both[index]));
            if parents.iter().any(|parent| parent.0 != parents[0].0) {
                visit(site.place, &parents);
            }
        });
    }

    /// Whether a cell at this offset, which is within reach, counts as touching.
    pub fn touches(&self, offset: Cell) -> bool {
        !self.is_hexagonal || (offset.x - offset.y).abs() <= self.reach
    }

    /// The groups of cells that are linked by shared neighbours, in reading order.
    pub fn clusters(&self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        linked(cells, 2 * self.reach)
    }

    /// The groups of cells that are within reach of each other, in reading order.
    pub fn islands(&self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        linked(cells, self.reach)
    }

    pub fn is_odd(&self, time: u64) -> bool {
        self.starts_odd != (time % 2 == 1)
    }

    /// Whether the cells of `time` are the live ones. Under B0, in odd generations they are the dead.
    pub fn shows_live_cells(&self, time: u64) -> bool {
        !(self.rule.strobes() && self.is_odd(time))
    }

    /// How far `cells` are from `earlier`, if they are the same shape and, being `generations`
    /// later, have the same future.
    pub fn recurrence(&self, earlier: &[Cell], cells: &[Cell], generations: u64) -> Option<Cell> {
        let in_step = generations.is_multiple_of(2) || !self.has_even_periods;
        shift_between(earlier, cells).filter(|&shift| in_step && self.parity.allows(shift))
    }

    /// The least period of a cycle's cells, and their shift. Two rules that alternate may both take them round.
    pub fn least_period(&self, phases: &[Vec<Cell>], shift: Cell) -> (u64, Cell) {
        let (period, half) = (phases.len() as u64, Cell::new(shift.x / 2, shift.y / 2));
        let (earlier, later) = phases.split_at(phases.len() / 2);
        let repeats = || earlier.iter().zip(later).all(|(earlier, later)| shift_between(earlier, later) == Some(half));
        if half * 2 == shift && self.rule.may_halve_period(half) && repeats() {
            (period / 2, half)
        } else {
            (period, shift)
        }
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
        let mut same = self.rule.is_binary();
        sweep(cells, |around| same = same && self.next(time, around.bits) == Table::LIFE.next(around.bits));
        same
    }
}

/// Each group that some parents belong to, once.
pub(super) fn groups_of(parents: &[Parent]) -> impl Iterator<Item = usize> {
    let after = |last: Option<usize>| parents.iter().map(|parent| parent.0).filter(|&group| Some(group) > last).min();
    std::iter::successors(after(None), move |&last| after(Some(last)))
}

/// How far `later` is from `earlier`, if they are the same shape in the same states.
pub(crate) fn shift_between(earlier: &[Cell], later: &[Cell]) -> Option<Cell> {
    let shift = earlier.first().zip(later.first()).map_or(Cell::ZERO, |(&from, &to)| to.place() - from);
    (earlier.len() == later.len() && earlier.iter().zip(later).all(|(&from, &to)| from + shift == to)).then_some(shift)
}
