//! The isotropic rules in which a pattern runs as it does in its own: those that agree with it on each
//! neighbourhood that occurs.

use super::identity::engine_proved_by;
use crate::base::error::Error;
use crate::base::limits;
use crate::objects::analysis::{binary_cells, list_cells};
use crate::objects::ash::{self, Catalogue, Cell, Effort, Frame, Law, have_parted, sweep};
use crate::rule::RuleRange;
use crate::space::{Pattern, Space};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A longer run first looks for an engine, which shows all that it ever will in finitely many generations.
const LONG_RUN: u64 = 1 << 15;
/// From this generation on, a run looks now and then whether the pattern has settled.
const FIRST_LOOK: u64 = 256;
const LOOK_EFFORT: Effort = Effort { generations: 256, steps: 2_000_000 };
const CATALOGUE_BYTES: usize = 4 << 20;
const BYTES_PER_CELL: usize = 256;

impl Space {
    /// The isotropic rules in which a pattern has the same cells as in its own for so many generations.
    /// `None` if there is none, as may be if its own is not isotropic.
    ///
    /// ```
    /// let mut space = hashlife::Space::default();
    /// let block = space.draw(Default::default(), [(0, 0), (0, 1), (1, 0), (1, 1)])?;
    /// assert_eq!(space.rule_range(&block, 10u32)?.unwrap().min_rule.to_string(), "B/S3a");
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn rule_range(
        &mut self,
        pattern: &Pattern,
        generations: impl Into<BigUint>,
    ) -> Result<Option<RuleRange>, Error> {
        let pattern = &binary_cells(self, pattern, "a range of rules")?;
        let mut generations = generations.into().to_u64().unwrap_or(u64::MAX);
        if generations > LONG_RUN {
            generations = generations
                .min(engine_proved_by(self, pattern, generations.min(limits::DEFAULT_LIMIT))?.unwrap_or(u64::MAX));
        }
        range_within(self, pattern, generations, u64::MAX)
    }
}

/// As [`Space::rule_range`], but also `None` once it has stepped so many cells.
pub(super) fn range_within(
    space: &mut Space,
    pattern: &Pattern,
    mut generations: u64,
    mut steps: u64,
) -> Result<Option<RuleRange>, Error> {
    if pattern.rule.has_grid() || space.population(pattern)? > steps.into() {
        return Ok(None);
    }
    let (frame, mut cells, mut room) = list_cells(space, pattern)?;
    let mut catalogue = Catalogue::new(&pattern.rule, pattern.generation.bit(0), CATALOGUE_BYTES, &space.monitor());
    let (law, monitor) = (catalogue.law.clone(), space.monitor());
    // Which neighbourhoods occur at even times and at odd ones.
    let mut occurs = [[false; 512]; 2];
    let (mut time, mut landmark) = (0, (0, cells.clone()));
    while time < generations {
        space.heed_stop()?;
        let Some(left) = steps.checked_sub(cells.len() as u64) else { return Ok(None) };
        if cells.len() * BYTES_PER_CELL > room.bytes() {
            space.resize(&mut room, 2 * cells.len() * BYTES_PER_CELL)?;
        }
        (cells, steps) = (step_noting(&law, time, &cells, &mut occurs[time as usize % 2]), left);
        time += 1;
        if law.recurrence(&landmark.1, &cells, time - landmark.0).is_some() {
            break;
        }
        if time % FIRST_LOOK == 0 {
            monitor.report_generation(&(&pattern.generation + time));
        }
        if time.is_power_of_two() {
            landmark = (time, cells.clone());
            if time >= FIRST_LOOK && generations > 4 * time && frame.is_plain() {
                let period = common_period(&cells, &mut catalogue)?;
                generations = generations.min(period.map_or(u64::MAX, |period| period.saturating_add(time)));
            }
        }
    }
    Ok(agreeing_rules(&law, &occurs))
}

fn step_noting(law: &Law, time: u64, cells: &[Cell], occurs: &mut [bool; 512]) -> Vec<Cell> {
    let mut next = Vec::with_capacity(cells.len() + 4);
    occurs[0] = true;
    sweep(cells, |around| {
        occurs[usize::from(around.bits)] = true;
        next.extend(law.next(time, around.bits).then_some(around.cell));
    });
    next
}

/// If the cells are objects that will never come near each other: the generations in which each returns.
fn common_period(cells: &[Cell], catalogue: &mut Catalogue) -> Result<Option<u64>, Error> {
    let parts = ash::take_apart(cells, &Frame::default(), LOOK_EFFORT, catalogue, &mut ())?;
    let mut periods = parts.bodies.iter().map(|body| body.species.period);
    let common = periods.try_fold(1u64, |all, period| (all / all.gcd(&period)).checked_mul(period));
    Ok(common.filter(|_| parts.is_clear && have_parted(&parts.bodies, 1)))
}

fn agreeing_rules(law: &Law, occurs: &[[bool; 512]; 2]) -> Option<RuleRange> {
    let mut range = RuleRange::ALL;
    for (time, occurs) in (0..).zip(occurs) {
        // Where the background is live, the cells that are listed are the dead ones.
        let flipped = if law.shows_live_cells(time) { 0 } else { 511 };
        for cells in (0..512).filter(|&cells| occurs[usize::from(cells)]) {
            range.require(cells ^ flipped, law.next(time, cells) == law.shows_live_cells(time + 1));
        }
    }
    Some(range).filter(|range| !range.is_empty())
}
