//! Finds the engine of a pattern whose population grows linearly.
//!
//! Some small multiple of the population's period is a multiple of the engine's. What is not a
//! plain object must be part of the engine, so where that turns up again gives the displacement.
//! The least divisor of that motion which yields a [`Model`] is then put to the proof.

use super::growth::Window;
use super::model::{Model, Motion};
use super::trial::{Cut, Trial, unless_spent};
use crate::base::error::Error;
use crate::objects::analysis::{Ash, take_apart};
use crate::objects::ash::{Cell, Effort, Frame};
use crate::space::{Pattern, Space};
use hashbrown::HashSet;
use num_bigint::BigUint;
use num_integer::Integer;
use std::collections::BTreeSet;

/// An engine's period is sought among this many multiples of its population's, and their divisors.
const MULTIPLES: u64 = 12;
/// A small engine may seem to be in several places. At most this many are tried.
const PLACES: usize = 8;
/// The effort that goes into telling objects from the engine. Corderships have a period of 96.
const EFFORT: Effort = Effort { generations: 400, steps: 12_000_000 };
/// The generations, beyond four periods, in which an object is seen to own its sparks.
const SPARKS: u64 = 16;

/// An engine, proved to run for ever.
pub(super) struct Engine {
    pub model: Model,
    /// A generation from which the proof holds.
    pub proved: Pattern,
}

impl Engine {
    pub fn find(trial: &mut Trial, window: &Window) -> Result<Option<Self>, Cut> {
        let origin = &window.first;
        let Some(ash) = listed_ash_of(trial, origin, EFFORT)? else { return Ok(None) };
        let strays = ash.parts.strays.concat();
        let mut tried = HashSet::new();
        for multiple in 1..=MULTIPLES {
            let period = multiple * window.fit.period as u64;
            let later = trial.step(origin, period)?;
            let Some(cells) = trial.cells(&later)? else { return Ok(None) };
            let shifts = if strays.is_empty() {
                escorted(&ash, period)
            } else {
                places(&strays, &cells, period * u64::from(origin.rule.reach()))
            };
            for motion in shifts.into_iter().flat_map(|shift| divisors(Motion { period, shift })) {
                if tried.insert(motion)
                    && let Some(model) = Model::propose(trial, origin, &ash, motion)?
                {
                    return Self::from_model(trial, model);
                }
            }
        }
        Ok(None)
    }

    fn from_model(trial: &mut Trial, mut model: Model) -> Result<Option<Self>, Cut> {
        let Some(proved) = model.prove(trial)? else { return Ok(None) };
        // A shorter motion may have been passed over only because its output was not recognised.
        let periods = (&proved.generation - &model.origin.generation) / model.motion.period;
        let area = model.area.moved(model.motion.shift * i64::try_from(periods).map_err(|_| Cut::Spent)?);
        let surroundings = Frame::default().rect(area);
        let now = trial.space.crop(&proved, &surroundings)?;
        for shorter in divisors(model.motion).filter(|&motion| motion != model.motion) {
            let later = trial.step(&proved, shorter.period)?;
            let seen = trial.moved(&later, shorter.shift * -1)?;
            if shorter.suits(&proved.rule) && trial.space.crop(&seen, &surroundings)? == now {
                return Ok(None);
            }
        }
        Ok(Some(Self { model, proved }))
    }

    /// The first generation since `start` at which the pattern is this engine and free objects.
    pub fn earliest(&self, space: &mut Space, start: &Pattern) -> Result<BigUint, Error> {
        let mut is_running = |space: &mut Space, at: &Pattern| {
            Ok(unless_spent(self.is_running(&mut Trial::new(space, u64::MAX), at))? == Some(true))
        };
        Ok(space.first_passing(start, &self.model.origin, &mut is_running)?.generation)
    }

    /// Whether an earlier pattern has a model too, which leads to what has been proved.
    fn is_running(&self, trial: &mut Trial, at: &Pattern) -> Result<bool, Cut> {
        let motion = self.model.motion;
        // Only the objects that the engine leaves have to be recognised, and their periods are known.
        let effort = Effort { generations: 4 * self.model.longest_period() + SPARKS, ..EFFORT };
        let Some(ash) = listed_ash_of(trial, at, effort)? else { return Ok(false) };
        let Some(mut model) = Model::propose(trial, at, &ash, motion)? else { return Ok(false) };
        let past_a_period = (&self.proved.generation - &at.generation) % motion.period;
        let in_step = trial.step(&self.proved, motion.period - past_a_period)?;
        model.foretells(trial, &in_step)
    }
}

/// The pattern as a list of bodies and strays in their true places, if it can be had.
fn listed_ash_of(trial: &mut Trial, pattern: &Pattern, effort: Effort) -> Result<Option<Ash>, Error> {
    Ok(take_apart(trial.space, pattern, effort)?.filter(|ash| ash.repeated.is_empty() && ash.frame.is_plain()))
}

/// The shifts, none further than the `farthest`, that take all of `sought` to some of `cells`, the least first.
fn places(sought: &[Cell], cells: &[Cell], farthest: u64) -> Vec<Cell> {
    let Some(&first) = sought.first() else { return Vec::new() };
    let distance = |shift: &Cell| shift.x.unsigned_abs().max(shift.y.unsigned_abs());
    let fits = |shift: &Cell| sought.iter().all(|&cell| cells.binary_search(&(cell + *shift)).is_ok());
    let shifts = cells.iter().map(|&cell| cell.place() - first).filter(|shift| distance(shift) <= farthest);
    let mut shifts: Vec<Cell> = shifts.filter(fits).collect();
    shifts.sort_by_key(distance);
    shifts.truncate(PLACES);
    shifts
}

/// Between its reactions, an engine may be only plain objects. Then it moves as some of them do.
fn escorted(ash: &Ash, generations: u64) -> Vec<Cell> {
    let velocities: BTreeSet<_> = ash.parts.bodies.iter().map(|body| body.species.velocity()).collect();
    let whole = velocities.into_iter().filter(|(_, time)| generations as i64 % time == 0);
    whole.map(|(shift, time)| shift * (generations as i64 / time)).collect()
}

/// The motions that make up this one when they are repeated, the shortest first.
pub(super) fn divisors(motion: Motion) -> impl Iterator<Item = Motion> {
    let Motion { period, shift } = motion;
    let most = shift.x.gcd(&shift.y).gcd(&(period as i64));
    let part =
        move |parts: i64| Motion { period: period / parts as u64, shift: Cell::new(shift.x / parts, shift.y / parts) };
    (1..=most).rev().filter(move |parts| most % parts == 0).map(part)
}
