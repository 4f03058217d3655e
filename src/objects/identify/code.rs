//! Catagolue's code for something that grows linearly: `yl`, two periods, the growth and a digest.
//!
//! The code is that of the growing object alone, so ash whose population varies is taken out first.

use super::fit::Fit;
use super::growth::{LEAST_WINDOW, Window, Windows};
use super::preview::Preview;
use super::trial::{Cut, Trial, unless_spent};
use crate::base::error::Error;
use crate::engine::tree::Op;
use crate::objects::analysis::{Ash, census_entries, draw_bodies, take_apart};
use crate::objects::ash::{Body, Effort};
use crate::space::{Pattern, Space};
use md5::{Digest, Md5};
use num_bigint::BigInt;
use num_traits::Zero;

/// The effort that goes into finding the ash: enough for the periods that soups make.
const EFFORT: Effort = Effort { generations: 128, steps: 1_000_000 };
/// Ash is what makes no difference to the rest in eight of the population's periods.
const PERIODS_WATCHED: usize = 8;
/// The generations after which the rest is first compared with the whole.
const FIRST_LOOK: u32 = 32;
/// The rest of a soup has mostly settled by this generation. A window that no law fits is the dearest part of the work.
const CALM_BY: u64 = 8192;

/// The `yl` code of a pattern whose population grows linearly from within `limit` generations,
/// as far as checks at far generations show. Its work is bounded as that of [`Space::growth`] is.
pub(crate) fn growth_code(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Option<String>, Error> {
    let mut trial = Trial::new(space, limit);
    if Preview::of(&mut trial, pattern, limit)?.is_explosive() {
        return Ok(None);
    }
    let found = Windows::new(pattern, limit, LEAST_WINDOW).not_before(CALM_BY).next_lasting(&mut trial, 0);
    let Some((window, _)) = unless_spent(found)?.flatten() else { return Ok(None) };
    Ok(unless_spent(window.code(&mut trial.aside(1)))?.flatten())
}

impl Window {
    /// The code of what grows, if the law is linear.
    pub(super) fn code(&self, trial: &mut Trial) -> Result<Option<String>, Cut> {
        if self.fit.degree != 1 {
            return Ok(None);
        }
        let mut populations = self.fit.populations.clone();
        for body in self.varying_ash(trial)? {
            for (population, phase) in populations.iter_mut().zip(body.species.phases().unwrap_or(&[]).iter().cycle()) {
                *population -= phase.len();
            }
        }
        Ok(Fit::of(&populations).filter(|fit| fit.degree == 1).map(|fit| spell(&fit)))
    }

    /// The bodies of varying population that the rest does not need, and does not make more of.
    fn varying_ash(&self, trial: &mut Trial) -> Result<Vec<Body>, Cut> {
        let Some(ash) = take_apart(trial.space, &self.first, EFFORT)? else { return Ok(Vec::new()) };
        let varies = |body: &&Body| {
            body.species.phases().is_some_and(|phases| phases.iter().any(|phase| phase.len() != phases[0].len()))
        };
        let mut candidates: Vec<Body> = ash.parts.bodies.iter().filter(varies).cloned().collect();
        if candidates.is_empty() {
            return Ok(candidates);
        }
        let watched = (PERIODS_WATCHED * self.fit.period).next_power_of_two().max(self.fit.populations.len());
        let later = trial.step(&self.first, watched.next_multiple_of(self.fit.period))?;
        let Some(later_ash) = take_apart(trial.space, &later, EFFORT)? else { return Ok(Vec::new()) };
        let made = kinds_made(trial.space, &ash, &later_ash)?;
        let is_made = |body: &Body| {
            let pieces = ash.catalogue.pieces(&body.species).unwrap_or_default();
            pieces.iter().all(|piece| piece.period == 1 || made.contains(&piece.apgcode))
        };
        candidates.retain(|body| !is_made(body));
        self.bystanders(trial, &ash, &candidates, &later)
    }

    /// Those of `bodies` without which the rest of the pattern still becomes the rest of `later`.
    fn bystanders(&self, trial: &mut Trial, ash: &Ash, bodies: &[Body], later: &Pattern) -> Result<Vec<Body>, Cut> {
        if bodies.is_empty() || trial.stand_by(&self.first, later, ash, bodies)? {
            return Ok(bodies.to_vec());
        }
        if bodies.len() == 1 {
            return Ok(Vec::new());
        }
        let (some, others) = bodies.split_at(bodies.len() / 2);
        Ok([self.bystanders(trial, ash, some, later)?, self.bystanders(trial, ash, others, later)?].concat())
    }
}

impl Trial<'_> {
    /// Whether some `bodies` of `now`, which is `ash`, and the rest of it become `later` just as well apart.
    pub(super) fn stand_by(&mut self, now: &Pattern, later: &Pattern, ash: &Ash, bodies: &[Body]) -> Result<bool, Cut> {
        let drawn = draw_bodies(self.space, now, &ash.frame, bodies, &BigInt::zero())?;
        let (mut whole, mut rest) = (now.clone(), self.combine(Op::Minus, now, &drawn)?);
        // An engine that has lost a part explodes, which is costly to follow far.
        while whole.generation < later.generation {
            let elapsed = &whole.generation - &now.generation;
            let stride = elapsed.max(FIRST_LOOK.into()).min(&later.generation - &whole.generation);
            (whole, rest) = (self.step(&whole, stride.clone())?, self.step(&rest, stride)?);
            let time = BigInt::from(&whole.generation - &now.generation);
            let drawn = draw_bodies(self.space, &whole, &ash.frame, bodies, &time)?;
            if rest != self.without_shared(&whole, &drawn)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The codes of the objects of which there are more in `later`.
fn kinds_made(space: &mut Space, earlier: &Ash, later: &Ash) -> Result<Vec<String>, Error> {
    let (before, mut after) = (census_entries(space, earlier)?, census_entries(space, later)?);
    after.retain(|entry| !before.iter().any(|old| old.apgcode == entry.apgcode && old.count >= entry.count));
    Ok(after.into_iter().map(|entry| entry.apgcode).collect())
}

/// The code of a linear law.
fn spell(fit: &Fit) -> String {
    let period = fit.period;
    let gains_in = |lag: usize| -> Vec<BigInt> {
        (0..period).map(|time| &fit.populations[time + lag] - &fit.populations[time]).collect()
    };
    let gains = gains_in(period);
    let repeats_in = |lag: &usize| period.is_multiple_of(*lag) && gains[*lag..] == gains[..period - lag];
    let debris_period = (1..period).find(repeats_in).unwrap_or(period);
    let changes = gains_in(debris_period);
    let [sum, squares, cubes]: [BigInt; 3] =
        [1, 2, 3].map(|power| changes.iter().map(|change| change.pow(power)).sum());
    let digest = md5_in_hex(&format!("{squares}#{cubes}"));
    format!("yl{period}_{debris_period}_{sum}_{digest}")
}

pub(crate) fn md5_in_hex(text: &str) -> String {
    Md5::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
