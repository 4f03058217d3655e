//! Proves that a pattern is two ends that part for ever, with a *wick* between them that repeats.
//!
//! Compare the pattern with itself a period later, once moved as its head moves and once as its
//! tail does. Suppose that the first comparison fails only near the tail, and the second only near
//! the head:
//!
//! ```text
//! [tail]=================[head]
//!        |<--- repeats as the head does ...
//! ... repeats as the tail does --->|
//! ```
//!
//! A cell depends only on its light cone, so in the next period each stretch holds again, but for
//! a light cone at its end. If the stretches overlap by two light cones, each one's loss lies
//! within the other, which restores it. The overlap then grows as the ends part, so this goes on
//! for ever. Nothing here needs the wick to be separate objects.

use super::engine::divisors;
use super::growth::Window;
use super::model::Motion;
use super::trial::{Cut, Trial, unless_spent};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::engine::tree::Op;
use crate::objects::analysis::{draw_bodies, take_apart};
use crate::objects::ash::{Area, Body, Cell, Effort, Frame};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The period is sought among this many multiples of the population's.
const MULTIPLES: u64 = 12;
/// The overlap that is asked for, in light cones. Two prove the wick, and the rest leave room to
/// test a shorter period on a whole repeat of it.
const OVERLAP: i64 = 8;
/// The generations in which a glider gains a cell. The ends are measured once one could have crossed the pattern.
const GLIDER_PERIOD: u32 = 4;
/// A ship further than this from everything but ships may have escaped.
const ESCAPED: i64 = 64;
const DIRECTIONS: [Cell; 4] = [Cell::new(1, 0), Cell::new(-1, 0), Cell::new(0, 1), Cell::new(0, -1)];

/// How the two ends move in one period.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub period: u64,
    /// How far a cell can be felt in that time.
    pub cone: i64,
    /// The axis along which the head lies ahead of the tail, as a move of one cell.
    pub forwards: Cell,
    pub head: Cell,
    pub tail: Cell,
}

/// A wick, proved to lengthen for ever.
pub(super) struct Wick {
    pub ends: Ends,
    /// The pattern at a generation from which the proof holds, without the escaped ships.
    pub proved: Pattern,
    /// The first and the last line, counted forwards, of the stretch that is nothing but wick.
    pub stretch: (i64, i64),
    /// Ships that will never meet it, as they are at that generation.
    escaped: Vec<Body>,
}

impl Wick {
    /// The wick of a pattern, once with each of its ends for the head, or not at all.
    pub fn find(trial: &mut Trial, window: &Window) -> Result<Vec<Self>, Cut> {
        let crossing = trial.space.girth(&window.first) * GLIDER_PERIOD;
        let now = trial.step(&window.first, crossing + window.fit.populations.len())?;
        let escaped = escaped_ships(trial, &now)?;
        for multiple in 1..=MULTIPLES {
            let period = multiple * window.fit.period as u64;
            if period % 2 == 1 && now.rule.has_even_periods() {
                continue;
            }
            let later = trial.step(&now, period)?;
            let (first, second) =
                (without(trial, &now, &escaped, 0.into())?, without(trial, &later, &escaped, period.into())?);
            for axis in DIRECTIONS.chunks(2) {
                let mut wicks = Vec::new();
                for &forwards in axis {
                    if let Some(ends) = Ends::between(trial, &first, &second, period, forwards)? {
                        wicks.extend(Self::prove(trial, &now, &escaped, ends)?);
                    }
                }
                if !wicks.is_empty() {
                    return Ok(wicks);
                }
            }
        }
        Ok(Vec::new())
    }

    /// Runs `now` until the wick would be long enough, and puts it to the proof.
    fn prove(trial: &mut Trial, now: &Pattern, escaped: &[Body], ends: Ends) -> Result<Option<Self>, Cut> {
        let needed = OVERLAP * ends.cone;
        let generations =
            (trial.space.girth(now) + needed.unsigned_abs()) / ends.gain().unsigned_abs() * ends.period + ends.period;
        let whole = trial.step(now, generations.clone())?;
        let ships = draw_bodies(trial.space, &whole, &Frame::default(), escaped, &generations.into())?;
        if trial.combine(Op::And, &whole, &ships)? != ships {
            return Ok(None);
        }
        let proved = trial.combine(Op::Minus, &whole, &ships)?;
        let later = trial.step(&proved, ends.period)?;
        let Some(stretch) = ends.overlap(trial, &proved, &later, 1)?.filter(|(first, last)| last - first >= needed)
        else {
            return Ok(None);
        };
        let effort = Effort::for_periods(Effort::BRIEF, &trial.space.population(&ships)?);
        let ash = take_apart(trial.space, &ships, effort)?.filter(|ash| ash.parts.is_clear && ash.frame.is_plain());
        let Some(escaped) = ash.map(|ash| ash.parts.bodies) else { return Ok(None) };
        let wick = Self { ends, proved, stretch, escaped };
        Ok(wick.escaped.iter().all(|ship| wick.is_left_by(trial, ship)).then_some(wick))
    }

    /// Whether, in some direction, a ship is out of reach and no slower than either end.
    fn is_left_by(&self, trial: &Trial, ship: &Body) -> bool {
        let (Ends { period, cone, head, tail, .. }, (shift, generations)) = (self.ends, ship.species.velocity());
        let Area { low, high } = ship.swept();
        DIRECTIONS.into_iter().any(|way| {
            let keeps_ahead = shift.dot(way) * period as i64 >= head.dot(way).max(tail.dot(way)) * generations;
            let rear = low.dot(way).min(high.dot(way));
            keeps_ahead
                && last_line(trial, &self.proved, way)
                    .is_some_and(|front| rear - front > 2 * (cone + i64::from(self.proved.rule.reach())))
        })
    }

    /// The shortest motion after which the head and the wick behind it return.
    pub fn head_motion(&self, trial: &mut Trial) -> Result<Motion, Cut> {
        let Ends { period, cone, forwards, head, .. } = self.ends;
        let longest = Motion { period, shift: head };
        for motion in divisors(longest).filter(|motion| motion.suits(&self.proved.rule)) {
            let later = trial.step(&self.proved, motion.period)?;
            let differences = differences(trial, &self.proved, &later, motion.shift)?;
            if last_line(trial, &differences, forwards).is_some_and(|line| line < self.stretch.0 + 2 * cone) {
                return Ok(motion);
            }
        }
        Ok(longest)
    }

    /// The first generation since `start` at which the pattern is these ends, with less wick between them.
    pub fn earliest(&self, space: &mut Space, start: &Pattern) -> Result<BigUint, Error> {
        let end = space.step(start, &self.proved.generation - &start.generation)?;
        let mut is_running = |space: &mut Space, at: &Pattern| {
            Ok(unless_spent(self.is_running(&mut Trial::new(space, u64::MAX), at))? == Some(true))
        };
        Ok(space.first_passing(start, &end, &mut is_running)?.generation)
    }

    fn is_running(&self, trial: &mut Trial, at: &Pattern) -> Result<bool, Cut> {
        let ago = (&self.proved.generation - &at.generation).to_u64().ok_or(Cut::Spent)?;
        let periods = ago / self.ends.period + 1;
        let in_step = trial.step(&self.proved, periods * self.ends.period - ago)?;
        let rest = without(trial, at, &self.escaped, -BigInt::from(ago))?;
        let overlap = self.ends.overlap(trial, &rest, &in_step, periods as i64)?;
        Ok(overlap.is_some_and(|(first, last)| first <= last + 1))
    }
}

impl Ends {
    /// How the foremost and the hindmost cell move from one pattern to another, if they part no faster than light.
    fn between(
        trial: &mut Trial,
        first: &Pattern,
        second: &Pattern,
        period: u64,
        forwards: Cell,
    ) -> Result<Option<Self>, Cut> {
        let cone = period as i64 * i64::from(first.rule.reach());
        let mut moved = |way: Cell| -> Result<Option<Cell>, Cut> {
            let shift = tip(trial, first, way)?.zip(tip(trial, second, way)?).map(|(from, to)| to - from);
            Ok(shift.filter(|shift| shift.x.abs().max(shift.y.abs()) <= cone && first.rule.parity().allows(*shift)))
        };
        let ends =
            moved(forwards)?.zip(moved(forwards * -1)?).map(|(head, tail)| Self { period, cone, forwards, head, tail });
        Ok(ends.filter(|ends| ends.gain() > 0))
    }

    /// The lines by which the wick lengthens in a period.
    pub fn gain(self) -> i64 {
        (self.head - self.tail).dot(self.forwards)
    }

    /// The first line from which `earlier` repeats in `later` as the head does, and the last up to
    /// which it repeats as the tail does. The two are so many periods apart.
    fn overlap(
        self,
        trial: &mut Trial,
        earlier: &Pattern,
        later: &Pattern,
        periods: i64,
    ) -> Result<Option<(i64, i64)>, Cut> {
        let unlike_head = differences(trial, earlier, later, self.head * periods)?;
        let unlike_tail = differences(trial, earlier, later, self.tail * periods)?;
        let first = last_line(trial, &unlike_head, self.forwards).map(|line| line + 1);
        let last = last_line(trial, &unlike_tail, self.forwards * -1).map(|line| -line - 1);
        Ok(first.zip(last))
    }
}

/// The cells of `earlier`, live or dead, that `later` does not have so much further on.
fn differences(trial: &mut Trial, earlier: &Pattern, later: &Pattern, shift: Cell) -> Result<Pattern, Error> {
    let moved_back = trial.moved(later, shift * -1)?;
    trial.combine(Op::Unlike, earlier, &moved_back)
}

/// The box of a pattern, unless it is empty or lies too far out for lists of cells.
pub(super) fn area_of(trial: &Trial, pattern: &Pattern) -> Option<Area> {
    let bounds = trial.space.bounds(pattern).filter(|bounds| bounds.bits() < 48)?;
    let low = Cell::new(bounds.x.to_i64()?, bounds.y.to_i64()?);
    Some(Area { low, high: Cell::new(bounds.right().to_i64()? - 1, bounds.bottom().to_i64()? - 1) })
}

/// The last line, counted in some direction, that has a live cell.
fn last_line(trial: &Trial, pattern: &Pattern, way: Cell) -> Option<i64> {
    area_of(trial, pattern).map(|Area { low, high }| low.dot(way).max(high.dot(way)))
}

/// The part of a box from one line to another, counted in some direction.
pub(super) fn slab(area: Area, way: Cell, first: i64, last: i64) -> Rect {
    let Area { low, high } = Area::of(&[way * first, way * last]);
    Frame::default().rect(match way.x {
        0 => Area { low: Cell::new(area.low.x, low.y), high: Cell::new(area.high.x, high.y) },
        _ => Area { low: Cell::new(low.x, area.low.y), high: Cell::new(high.x, area.high.y) },
    })
}

/// The first live cell of that last line.
fn tip(trial: &mut Trial, pattern: &Pattern, way: Cell) -> Result<Option<Cell>, Error> {
    let Some((area, line)) = area_of(trial, pattern).zip(last_line(trial, pattern, way)) else { return Ok(None) };
    let cells = trial.space.crop(pattern, &slab(area, way, line, line))?;
    Ok(area_of(trial, &cells).map(|area| area.low))
}

/// The ships that are well outside the box of everything else.
fn escaped_ships(trial: &mut Trial, pattern: &Pattern) -> Result<Vec<Body>, Error> {
    let effort = Effort::for_periods(Effort::BRIEF, &trial.space.population(pattern)?);
    let Some(ash) = take_apart(trial.space, pattern, effort)?.filter(|ash| ash.frame.is_plain()) else {
        return Ok(Vec::new());
    };
    let (mut ships, at_rest): (Vec<Body>, Vec<Body>) =
        ash.parts.bodies.into_iter().partition(|body| body.species.moves());
    let strays = ash.parts.strays.iter().map(|stray| Area::of(stray));
    let rest = at_rest.iter().map(Body::swept).chain(strays).reduce(Area::union);
    ships.retain(|ship| rest.is_some_and(|rest| !rest.grown(ESCAPED).overlaps(ship.swept())));
    Ok(ships)
}

/// A pattern without some ships, which are drawn so many generations on. If one is not there, it is added.
fn without(trial: &mut Trial, pattern: &Pattern, ships: &[Body], time: BigInt) -> Result<Pattern, Error> {
    let drawn = draw_bodies(trial.space, pattern, &Frame::default(), ships, &time)?;
    trial.without_shared(pattern, &drawn)
}
