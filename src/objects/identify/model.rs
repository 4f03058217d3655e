//! A guess at all that an engine will ever do, read from one of its periods.
//!
//! Seen from the engine, once a period, the pattern has three parts: a *core* that is always the
//! same, *ash* that was there already and goes its own way, and an *output* that is added afresh.
//! After n periods it should be the core, the ash n periods on, and the output at each age below n.

use super::trial::{Cut, Trial};
use crate::base::error::Error;
use crate::base::limits;
use crate::engine::tree::Op;
use crate::objects::analysis::{Ash, CensusEntry, cells_of, census_entries, corner_of, draw_bodies, take_apart};
use crate::objects::ash::{Area, Body, Cell, Effort, Frame};
use crate::rule::Rule;
use crate::space::Pattern;
use hashbrown::HashMap;
use num_integer::Integer;
use std::collections::BTreeMap;

/// The effort that goes into the output of one period.
const OUTPUT_EFFORT: Effort = Effort { generations: 4096, steps: 10_000_000 };

/// An engine returns after `period` generations, moved by `shift`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Motion {
    pub period: u64,
    pub shift: Cell,
}

/// Bodies that have one velocity and return together, as the engine sees them once in each of its periods.
pub(super) struct Convoy {
    bodies: Vec<Body>,
    /// The engine's periods after which they are the same again.
    pub cycle: u64,
    /// How far they move from the engine in that time.
    pub drift: Cell,
    /// Their cells at those ages below `cycle` that have been needed.
    drawn: HashMap<u64, Pattern>,
}

pub(super) struct Model {
    /// The pattern at period 0.
    pub origin: Pattern,
    pub motion: Motion,
    core: Pattern,
    pub ash: Vec<Convoy>,
    pub output: Vec<Convoy>,
    /// The objects of the output.
    pub objects: Vec<CensusEntry>,
    /// A box that holds the core, and each convoy for ever if the box drifts evenly with it.
    pub area: Area,
}

impl Motion {
    /// Whether cells that have moved so have the same future.
    pub fn suits(self, rule: &Rule) -> bool {
        (self.period.is_multiple_of(2) || !rule.has_even_periods()) && rule.parity().allows(self.shift)
    }

    /// The `cycle` and the `drift` of a body's convoy.
    fn against(self, body: &Body) -> (u64, Cell) {
        let common = self.period.gcd(&body.species.period);
        let (cycle, own_cycles) = (body.species.period / common, self.period / common);
        (cycle, body.species.shift * own_cycles as i64 - self.shift * cycle as i64)
    }

    /// Where the engine sees the cells of a body a period later; `None` if it is too large to list.
    fn image(self, body: &Body) -> Option<impl Iterator<Item = Cell>> {
        let (cells, moved) = body.species.at(self.period)?;
        Some(cells.iter().map(move |&cell| cell + body.at + moved - self.shift))
    }

    fn convoys(self, bodies: Vec<Body>) -> Vec<Convoy> {
        let mut convoys = BTreeMap::new();
        for body in bodies {
            let (cycle, drift) = self.against(&body);
            let empty = || Convoy { bodies: Vec::new(), cycle, drift, drawn: HashMap::new() };
            convoys.entry((cycle, drift)).or_insert_with(empty).bodies.push(body);
        }
        convoys.into_values().collect()
    }

    /// Which bodies are free of the engine; `None` if the other cells, the core, are not in `next`,
    /// which is what the engine sees a period later.
    ///
    /// A body belongs to the core if it keeps step with it, or is disturbed within the period, or
    /// ends the period where a part of the core is. So does a glider on its way to a reflector.
    fn free_bodies(self, ash: &Ash, next: &[Cell]) -> Option<Vec<Body>> {
        let bodies = &ash.parts.bodies;
        let is_in_next = |cell: Cell| next.binary_search(&cell).is_ok();
        let mut core = ash.parts.strays.concat();
        let mut is_free = vec![false; bodies.len()];
        let mut arrivals = HashMap::new();
        for (number, body) in bodies.iter().enumerate() {
            let keeps_step = self.against(body) == (1, Cell::ZERO);
            is_free[number] = !keeps_step && self.image(body).is_some_and(|mut image| image.all(is_in_next));
            match self.image(body).filter(|_| is_free[number]) {
                Some(image) => arrivals.extend(image.map(|cell| (cell, number))),
                None => core.extend(body.cells()),
            }
        }
        while let Some(cell) = core.pop() {
            if !is_in_next(cell) {
                return None;
            }
            if let Some(&number) = arrivals.get(&cell).filter(|&&number| is_free[number]) {
                is_free[number] = false;
                core.extend(bodies[number].cells());
            }
        }
        Some(bodies.iter().zip(is_free).filter(|(_, is_free)| *is_free).map(|(body, _)| body.clone()).collect())
    }
}

impl Convoy {
    /// Its cells after so many of the engine's periods.
    fn aged(&mut self, trial: &mut Trial, like: &Pattern, motion: Motion, age: u64) -> Result<Pattern, Cut> {
        let (cycles, phase) = age.div_rem(&self.cycle);
        if !self.drawn.contains_key(&phase) {
            trial.charge(self.bodies.len() as u64)?;
            let time = (phase * motion.period).into();
            self.drawn.insert(phase, draw_bodies(trial.space, like, &Frame::default(), &self.bodies, &time)?);
        }
        Ok(trial.moved(&self.drawn[&phase], self.drift * cycles as i64 - motion.shift * phase as i64)?)
    }

    /// Its cells at every age below `count`.
    fn ray(&mut self, trial: &mut Trial, like: &Pattern, motion: Motion, count: u64) -> Result<Pattern, Cut> {
        let (cycle, cycles) = (self.cycle, count / self.cycle);
        let mut at_ages = |trial: &mut Trial, ages: std::ops::Range<u64>| {
            let mut all = trial.space.empty(like.rule.clone());
            for age in ages {
                let cells = self.aged(trial, like, motion, age)?;
                all = trial.combine(Op::Or, &all, &cells)?;
            }
            Ok::<Pattern, Cut>(all)
        };
        let (mut block, mut ray) = (at_ages(trial, 0..cycle.min(count))?, at_ages(trial, cycles * cycle..count)?);
        // The block doubles, and is laid down once for each bit that is set in the number of cycles.
        for bit in 0..u64::BITS - cycles.leading_zeros() {
            let length = 1 << bit;
            if cycles & length != 0 {
                let placed = trial.moved(&block, self.drift * (cycles % length) as i64)?;
                ray = trial.combine(Op::Or, &ray, &placed)?;
            }
            let copy = trial.moved(&block, self.drift * length as i64)?;
            block = trial.combine(Op::Or, &block, &copy)?;
        }
        Ok(ray)
    }
}

impl Model {
    /// The model of a pattern, taken apart as `ash`, if one period of this motion bears one out.
    pub fn propose(trial: &mut Trial, origin: &Pattern, ash: &Ash, motion: Motion) -> Result<Option<Self>, Cut> {
        if !motion.suits(&origin.rule) {
            return Ok(None);
        }
        let later = trial.step(origin, motion.period)?;
        let next = trial.moved(&later, motion.shift * -1)?;
        let Some(free) = trial.cells(&next)?.and_then(|next| motion.free_bodies(ash, &next)) else { return Ok(None) };
        if !Self::ignores_companions(trial, origin, ash, motion, &free)? {
            return Ok(None);
        }

        let loose = draw_bodies(trial.space, origin, &ash.frame, &free, &0.into())?;
        let core = trial.combine(Op::Minus, origin, &loose)?;
        let Some(core_cells) = trial.cells(&core)?.filter(|cells| !cells.is_empty()) else { return Ok(None) };
        let loose_later = draw_bodies(trial.space, origin, &ash.frame, &free, &motion.period.into())?;
        let loose_later = trial.moved(&loose_later, motion.shift * -1)?;
        let without_core = trial.combine(Op::Minus, &next, &core)?;
        let added = trial.combine(Op::Minus, &without_core, &loose_later)?;

        let Some(output) = take_apart(trial.space, &added, OUTPUT_EFFORT)? else { return Ok(None) };
        let leaves = |body: &Body| motion.against(body).1 != Cell::ZERO;
        let is_whole = !output.has_strays() && output.repeated.is_empty() && output.frame.is_plain();
        if added.is_empty() || !is_whole || !output.parts.bodies.iter().all(leaves) {
            return Ok(None);
        }
        let area = free.iter().chain(&output.parts.bodies).map(Body::swept).fold(Area::of(&core_cells), Area::union);
        Ok(Some(Self {
            origin: origin.clone(),
            motion,
            core,
            ash: motion.convoys(free),
            objects: census_entries(trial.space, &output)?,
            output: motion.convoys(output.parts.bodies),
            area,
        }))
    }

    /// Whether the engine runs without the free bodies that stay beside it. If it needs one, its
    /// period is longer.
    fn ignores_companions(
        trial: &mut Trial,
        origin: &Pattern,
        ash: &Ash,
        motion: Motion,
        free: &[Body],
    ) -> Result<bool, Cut> {
        let companions = motion.convoys(free.to_vec()).into_iter().filter(|convoy| convoy.drift == Cell::ZERO);
        for convoy in companions {
            let later = trial.step(origin, 2 * convoy.cycle * motion.period)?;
            if !trial.stand_by(origin, &later, ash, &convoy.bodies)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `actual`, which is a whole number of periods after the origin, is as the model says.
    pub fn foretells(&mut self, trial: &mut Trial, actual: &Pattern) -> Result<bool, Cut> {
        let Self { origin, motion, .. } = self;
        let periods =
            u64::try_from((&actual.generation - &origin.generation) / motion.period).map_err(|_| Cut::Spent)?;
        let mut cells = self.core.clone();
        for convoy in &mut self.ash {
            let aged = convoy.aged(trial, origin, *motion, periods)?;
            cells = trial.combine(Op::Or, &cells, &aged)?;
        }
        for convoy in &mut self.output {
            let ray = convoy.ray(trial, origin, *motion, periods)?;
            cells = trial.combine(Op::Or, &cells, &ray)?;
        }
        Ok(trial.moved(&cells, motion.shift * periods as i64)? == *actual)
    }

    pub fn convoys(&self) -> impl Iterator<Item = &Convoy> {
        self.ash.iter().chain(&self.output)
    }

    /// The longest period of any body outside the core.
    pub fn longest_period(&self) -> u64 {
        self.convoys().flat_map(|convoy| &convoy.bodies).map(|body| body.species.period).max().unwrap_or(1)
    }

    pub fn sends_ships(&self) -> bool {
        self.output.iter().flat_map(|convoy| &convoy.bodies).any(|body| body.species.moves())
    }
}

impl Trial<'_> {
    pub(super) fn moved(&mut self, pattern: &Pattern, by: Cell) -> Result<Pattern, Error> {
        self.space.moved(pattern, by.x, by.y)
    }

    /// The live cells in reading order, unless they are too many or too far out.
    pub(super) fn cells(&mut self, pattern: &Pattern) -> Result<Option<Vec<Cell>>, Cut> {
        let (x, y) = corner_of(self.space, pattern);
        let (Ok(x), Ok(y)) = (i32::try_from(x), i32::try_from(y)) else { return Ok(None) };
        let Some(cells) = cells_of(self.space, pattern, limits::ANALYSED_CELLS)? else { return Ok(None) };
        self.charge(cells.len() as u64)?;
        Ok(Some(cells.into_iter().map(|cell| cell + Cell::new(x.into(), y.into())).collect()))
    }
}
