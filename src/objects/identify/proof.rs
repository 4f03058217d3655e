//! Proves that a [`Model`] holds for ever, by checking finitely many periods.
//!
//! A cell depends only on what lay within its light cone a period earlier. So the model goes on
//! holding if, from some period on, it shows no light cone that an earlier check has not seen.
//!
//! Seen from the engine, the output lies along rays that stay as they are and only lengthen.
//! Everything else is in boxes, one for each velocity, that drift apart evenly:
//!
//! ```text
//! [core] o o o o o o o [ash, and the ray's end]
//!       \ . . . . . . . . . . . . [the same, for ships]
//! ```
//!
//! Once the boxes are far from each other, and from the rays in other directions, a light cone
//! holds at most one box, and the rays along its path. Those repeat in space, so what the box sees
//! repeats in time. After one such *round*, the stretches between boxes have shown all they can
//! hold; after a second, so have the boxes.

use super::model::{Convoy, Model};
use super::trial::{Cut, Trial};
use crate::objects::ash::Cell;
use crate::space::Pattern;
use num_integer::Integer;

/// No round may take more periods than this.
const LONGEST_ROUND: u64 = 1 << 12;
/// No proof starts later than this many generations on, so that coordinates fit in a word.
const LATEST_START: f64 = 1e15;
/// Covers the rounding of the distances, which are floating point.
const MARGIN: f64 = 1.01;

impl Model {
    /// A pattern from which the model is proved to hold for ever.
    pub fn prove(&mut self, trial: &mut Trial) -> Result<Option<Pattern>, Cut> {
        let (Some(parted), Some(round)) = (self.periods_to_part(), self.round()) else { return Ok(None) };
        // Most wrong models fail long before they have to be right.
        let mut now = trial.step(&self.origin, 2 * self.motion.period)?;
        if !self.foretells(trial, &now)? {
            return Ok(None);
        }
        now = trial.step(&now, parted * self.motion.period)?;
        for _ in 0..=2 * round + 1 {
            now = trial.step(&now, self.motion.period)?;
            if !self.foretells(trial, &now)? {
                return Ok(None);
            }
        }
        Ok(Some(now))
    }

    /// The periods after which each box is out of sight of every other box, and of every ray in
    /// another direction, with room for a light cone between it and where such rays part.
    fn periods_to_part(&self) -> Option<u64> {
        let Cell { x: width, y: height, .. } = self.area.size();
        let cone = 2
            * (self.motion.period as i64 * i64::from(self.origin.rule.reach())
                + self.motion.shift.x.abs().max(self.motion.shift.y.abs())
                + 1);
        let sight = ((width + cone) as f64).hypot((height + cone) as f64);

        let mut periods: f64 = 0.0;
        for convoy in self.convoys().filter(|convoy| convoy.drift != Cell::ZERO) {
            let (x, y) = convoy.velocity();
            let speed = x.hypot(y);
            let from_boxes = self.convoys().filter(|other| !convoy.keeps_pace_with(other)).map(|other| {
                let (other_x, other_y) = other.velocity();
                (x - other_x).hypot(y - other_y)
            });
            let from_rays = self.output.iter().filter(|ray| !convoy.heads_along(ray)).map(|ray| {
                let (ray_x, ray_y) = ray.velocity();
                let across = cross(convoy.drift, ray.drift).abs() as f64 / convoy.cycle as f64 / ray.length();
                let is_ahead = x * ray_x + y * ray_y > 0.0;
                if is_ahead { across } else { speed }
            });
            let slowest_parting = from_boxes.chain(from_rays).fold(speed, f64::min);
            periods = periods.max(sight / slowest_parting + sight / speed);
        }
        (periods * self.motion.period as f64 <= LATEST_START).then(|| (periods * MARGIN).ceil() as u64)
    }

    /// The periods in which each convoy returns, and drifts whole repeats of each ray along its path.
    fn round(&self) -> Option<u64> {
        let mut round = 1u64;
        for convoy in self.convoys() {
            let own = convoy.drift.x.gcd(&convoy.drift.y).unsigned_abs();
            let mut cycles = 1u64;
            for ray in self.output.iter().filter(|ray| convoy.heads_along(ray)) {
                let repeat = ray.drift.x.gcd(&ray.drift.y).unsigned_abs();
                cycles = bounded_lcm(cycles, repeat / repeat.gcd(&own))?;
            }
            round = bounded_lcm(round, cycles.checked_mul(convoy.cycle)?)?;
        }
        Some(round)
    }
}

impl Convoy {
    /// How far it drifts from the engine in a period.
    fn velocity(&self) -> (f64, f64) {
        (self.drift.x as f64 / self.cycle as f64, self.drift.y as f64 / self.cycle as f64)
    }

    fn length(&self) -> f64 {
        (self.drift.x as f64).hypot(self.drift.y as f64)
    }

    fn keeps_pace_with(&self, other: &Self) -> bool {
        self.drift * other.cycle as i64 == other.drift * self.cycle as i64
    }

    fn heads_along(&self, other: &Self) -> bool {
        let heading = |drift: Cell| (drift.x.signum(), drift.y.signum());
        cross(self.drift, other.drift) == 0 && heading(self.drift) == heading(other.drift)
    }
}

fn cross(a: Cell, b: Cell) -> i128 {
    i128::from(a.x) * i128::from(b.y) - i128::from(a.y) * i128::from(b.x)
}

fn bounded_lcm(a: u64, b: u64) -> Option<u64> {
    (a / a.gcd(&b)).checked_mul(b).filter(|&multiple| multiple <= LONGEST_ROUND)
}
