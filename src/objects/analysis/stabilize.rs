//! Finds the generation at which a pattern has settled.
//!
//! First it runs ahead, with a look each time the generations have doubled, until the pattern is
//! provably bodies that never meet, or returns as a whole. Either can be run backwards, and the
//! pattern settled when it first agreed with that for good.

use super::Period;
use super::apart::{Ash, draw_bodies, take_apart};
use super::looks::{Look, Planner, SMALL_POPULATION};
use super::period::{first_cycling, full_period};
use crate::base::error::Error;
use crate::base::geometry::abs_diff;
use crate::engine::stride::Run;
use crate::objects::ash::{Doubt, Traffic};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

/// The generations before the second look.
const FIRST_STRIDE: u32 = 128;

/// Where a pattern has settled, or else where it is at the limit.
pub(crate) struct Settling {
    pub pattern: Pattern,
    pub proof: Option<Proof>,
}

pub(crate) enum Proof {
    /// The pattern at this or a later generation, as bodies that are clear.
    Apart(Box<Ash>),
    /// It returns as a whole.
    Cycle(Period),
}

/// A run that looks for the generation at which it has settled. It goes the same way from any
/// generation on, given its start and its looks so far, so a checkpoint keeps just those.
pub(crate) struct Stabilizing {
    pub start: Pattern,
    pub now: Pattern,
    pub looks: Vec<Look>,
    /// The pattern at the last look, or where the run was taken up.
    before: Pattern,
    limit: BigUint,
}

impl Stabilizing {
    pub fn new(start: Pattern, limit: BigUint) -> Self {
        Self::resumed(start.clone(), start, Vec::new(), limit)
    }

    pub fn resumed(start: Pattern, now: Pattern, looks: Vec<Look>, limit: BigUint) -> Self {
        Self { start, before: now.clone(), now, looks, limit }
    }

    /// The generations from the start to the next look.
    fn next_look(&self) -> BigUint {
        let Some(Look { elapsed, .. }) = self.looks.last() else { return BigUint::ZERO };
        // A look at a grid costs about as much as the run so far, so they are rarer.
        let stride = if self.start.rule.has_grid() { elapsed * 3u32 } else { elapsed.clone() };
        (elapsed + stride.max(FIRST_STRIDE.into())).min(self.limit.clone())
    }
}

impl Space {
    /// The pattern at the first generation from which there are only still lifes, oscillators,
    /// and ships that will never collide, and true. On a bounded grid, that is when the whole
    /// pattern starts to cycle. If that is undecided, the pattern after `limit` generations, and
    /// false.
    pub fn stabilize(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<(Pattern, bool), Error> {
        let run = Stabilizing::new(to_stabilize(self, pattern)?, limit.into());
        finish_settling(self, run).map(|settling| (settling.pattern, settling.proof.is_some()))
    }
}

/// The pattern, if it can be stabilized.
pub(crate) fn to_stabilize(space: &Space, pattern: &Pattern) -> Result<Pattern, Error> {
    space.live_cells_alone(pattern, "stabilizing")?;
    Ok(pattern.clone())
}

pub(crate) fn settle(space: &mut Space, start: &Pattern, limit: &BigUint) -> Result<Settling, Error> {
    space.check_owner(start)?;
    finish_settling(space, Stabilizing::new(start.clone(), limit.clone()))
}

fn finish_settling(space: &mut Space, mut run: Stabilizing) -> Result<Settling, Error> {
    loop {
        if let Some(settling) = settle_further(space, &mut run, Duration::MAX)? {
            return Ok(settling);
        }
    }
}

/// Runs on to the next look and takes it, unless the run has to `pause` first. It gives the
/// answer once there is one.
pub(crate) fn settle_further(
    space: &mut Space,
    run: &mut Stabilizing,
    pause: Duration,
) -> Result<Option<Settling>, Error> {
    let elapsed = run.next_look();
    let mut stride = Run::to(&run.start.generation + &elapsed, pause)?;
    space.run(&mut stride, &mut run.now, &mut ())?;
    if !stride.has_arrived(&run.now.generation) {
        return Ok(None);
    }
    let [start, before, now] = &[&run.start, &run.before, &run.now].map(Pattern::without_marks);
    let is_last = elapsed == run.limit;
    let (look, proof) = take_look(space, run, elapsed)?;
    let pattern = match &proof {
        Some(Proof::Apart(ash)) => first_agreeing(space, start, before, now, ash)?,
        Some(Proof::Cycle(found)) => first_cycling(space, start, now, found)?,
        None if is_last => now.clone(),
        None => {
            run.before = run.now.clone();
            run.looks.push(look);
            return Ok(None);
        }
    };
    Ok(Some(Settling { pattern: run.start.grown_into(pattern.cells, pattern.generation), proof }))
}

/// Tries whichever proofs the run so far makes worth trying.
fn take_look(space: &mut Space, run: &Stabilizing, elapsed: BigUint) -> Result<(Look, Option<Proof>), Error> {
    let (now, longest_period) = (&run.now.without_marks(), elapsed.to_u64().unwrap_or(u64::MAX).max(30));
    if now.rule.has_grid() {
        return Ok((Look { elapsed, ..Look::default() }, full_period(space, now, longest_period)?.map(Proof::Cycle)));
    }
    let population = space.population(now)?;
    let is_erratic =
        run.looks.is_empty() && population > SMALL_POPULATION.into() && is_erratic(space, now, &population)?;
    let look = Look { elapsed, population, girth: space.girth(now), is_erratic };
    let plan = Planner::plan(&[&run.looks[..], std::slice::from_ref(&look)].concat(), &run.limit);
    if let Some(effort) = plan.take_apart
        && let Some(ash) = take_apart(space, now, effort)?.filter(|ash| ash.parts.is_clear)
    {
        return Ok((look, Some(Proof::Apart(ash.into()))));
    }
    Ok((look, if plan.seek_period { full_period(space, now, longest_period)?.map(Proof::Cycle) } else { None }))
}

/// Whether the population changes as fast as a fresh soup's.
pub(super) fn is_erratic(space: &mut Space, pattern: &Pattern, population: &BigUint) -> Result<bool, Error> {
    let soon = space.step(pattern, 4u32)?;
    let later = space.population(&soon)?;
    Ok(abs_diff(&later, population) > population / 5u32)
}

/// The first generation from which a run agrees for good with `ash`, which is its `end` taken
/// apart. The run started at `start`, and passed `before`.
fn first_agreeing(
    space: &mut Space,
    start: &Pattern,
    before: &Pattern,
    end: &Pattern,
    ash: &Ash,
) -> Result<Pattern, Error> {
    let time = |at: &Pattern| BigInt::from(at.generation.clone()) - BigInt::from(end.generation.clone());
    let mut agrees = |space: &mut Space, at: &Pattern| {
        Ok(at.generation == end.generation || draw_bodies(space, at, &ash.frame, &ash.parts.bodies, &time(at))? == *at)
    };
    let (from, to) = if agrees(space, before)? { (start, before) } else { (before, end) };
    let first = space.first_passing(from, to, &mut agrees)?;

    // Agreement lasts, unless a ship disturbs something in passing that then recovers.
    let mut doubtful = BTreeSet::new();
    let traffic = Traffic::new(&ash.parts.bodies, &ash.frame, &ash.catalogue);
    traffic.survey(&time(&first), Some(&-BigInt::one()), &mut |doubt| {
        if let Doubt::At(when) = doubt {
            doubtful.extend([&when + 1, when]);
        }
        ControlFlow::Continue(())
    })?;
    for when in doubtful.into_iter().rev() {
        let then = space.step(&first, (when - time(&first)).into_parts().1)?;
        if !agrees(space, &then)? {
            return space.first_passing(&then, end, &mut agrees);
        }
    }
    Ok(first)
}
