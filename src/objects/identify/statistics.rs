//! The figures of an oscillator or a ship, gathered over one period.

use super::trial::{Cut, Trial, unless_spent};
use crate::base::answer::{Fraction, Mean, answer};
use crate::base::error::Error;
use crate::base::limits;
use crate::engine::tree::Op;
use crate::objects::analysis::{Period, cells_of, off_grid};
use crate::rule::Symmetry;
use crate::space::{Pattern, Space};
use num_bigint::BigUint;
use num_traits::Zero;

/// Figures are gathered for periods up to this.
const LONGEST_PERIOD: u64 = 1 << 17;
/// The most cells, over all phases, of a pattern whose figures are gathered.
const MEASURED: u64 = 2_000_000_000;

answer! {
    /// The figures of a still life, an oscillator or a ship, over one period.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Statistics {
        /// Its *mod*: the generations until it is itself again in any orientation that its rule allows.
        pub r#mod: u64,
        /// The least population.
        pub min_population: BigUint,
        /// The greatest population.
        pub max_population: BigUint,
        /// The mean number of cells that change in a generation; `None` if the background does.
        pub heat: Option<Mean>,
        /// The cells that ever change; `None` for a ship, or if the background changes.
        pub rotor: Option<BigUint>,
        /// The cells that are always live; `None` where `rotor` is.
        pub stator: Option<BigUint>,
        /// The rotor's share of the cells that are ever live.
        pub volatility: Option<Mean>,
        /// The share of those cells that change with the whole period, and no shorter one.
        pub strict_volatility: Option<Mean>,
        /// The heat, over the number of those cells.
        pub temperature: Option<Mean>,
    }
}

/// The figures of a pattern that has this period, unless it is too large.
pub(super) fn statistics_of(space: &mut Space, pattern: &Pattern, found: &Period) -> Result<Option<Statistics>, Error> {
    let size = space.population(pattern)? * found.period;
    if found.period > LONGEST_PERIOD || size > MEASURED.into() {
        return Ok(None);
    }
    unless_spent(gather(&mut Trial::new(space, u64::MAX), pattern, found))
}

/// Whether two patterns are the same but for a symmetry of their rule, and a shift.
fn are_congruent(space: &mut Space, first: &Pattern, second: &Pattern, symmetries: &[Symmetry]) -> Result<bool, Cut> {
    let (first, second) = (off_grid(space, first)?, off_grid(space, second)?);
    let Some(bounds) = space.bounding_box(&first)? else { return Ok(second.is_empty()) };
    let Some(other) = space.bounding_box(&second)? else { return Ok(false) };
    let mut shears = Vec::new();
    for &symmetry in symmetries {
        let Some(transform) = symmetry.transform() else {
            shears.push(symmetry);
            continue;
        };
        let (swaps, ..) = transform.moves();
        let sides = if swaps { (&other.height, &other.width) } else { (&other.width, &other.height) };
        if sides != (&bounds.width, &bounds.height) {
            continue;
        }
        let turned = space.transform(&second, transform)?;
        if space.shift_between(&first, &turned)?.is_some() {
            return Ok(true);
        }
    }
    if shears.is_empty() {
        return Ok(false);
    }
    // A tree cannot be sheared, so the hexagon's other symmetries are tried on lists.
    let first = cells_of(space, &first, limits::ANALYSED_CELLS)?.ok_or(Cut::Spent)?;
    let second = cells_of(space, &second, limits::ANALYSED_CELLS)?.ok_or(Cut::Spent)?;
    Ok(shears.into_iter().any(|shear| {
        let mut turned = shear.oriented(&second);
        turned.sort_unstable();
        turned == first
    }))
}

fn gather(trial: &mut Trial, first: &Pattern, found: &Period) -> Result<Statistics, Cut> {
    let symmetries = first.rule.symmetries();
    let is_steady = !first.rule.strobes();
    let has_rotor = is_steady && found.dx.is_zero() && found.dy.is_zero();
    let population = trial.space.population(first)?;
    let (mut least, mut most, mut changes) = (population.clone(), population.clone(), BigUint::ZERO);
    let (mut phase, mut rotor, mut modulus) = (first.clone(), trial.space.empty(first.rule.clone()), None);
    for time in 1..=found.period {
        let next = trial.space.step(&phase, 1u32)?;
        let changed = trial.combine(Op::Unlike, &phase, &next)?;
        changes += trial.space.population(&changed)?;
        if has_rotor {
            rotor = trial.combine(Op::Or, &rotor, &changed)?;
        }
        let count = trial.space.population(&next)?;
        let may_be_itself = count == population && (time % 2 == 0 || !first.rule.has_even_periods());
        if modulus.is_none() && may_be_itself && are_congruent(trial.space, first, &next, symmetries)? {
            modulus = Some(time);
        }
        (least, most, phase) = (least.min(count.clone()), most.max(count), next);
    }
    let stator = trial.combine(Op::Minus, first, &rotor)?;
    let [rotor, stator] = [trial.space.population(&rotor)?, trial.space.population(&stator)?];
    let strict = if has_rotor { cells_of_whole_period(trial, first, found.period)? } else { BigUint::ZERO };
    let share = |part: BigUint, times: u64| has_rotor.then(|| Mean(Fraction(part, (&rotor + &stator) * times)));
    Ok(Statistics {
        r#mod: modulus.unwrap_or(found.period),
        min_population: least,
        max_population: most,
        temperature: share(changes.clone(), found.period),
        strict_volatility: share(strict, 1),
        heat: is_steady.then(|| Mean(Fraction(changes, found.period.into()))),
        volatility: share(rotor.clone(), 1),
        rotor: has_rotor.then_some(rotor),
        stator: has_rotor.then_some(stator),
    })
}

/// How many cells of an oscillator have no shorter period. Any shorter one divides the whole less one prime factor.
fn cells_of_whole_period(trial: &mut Trial, first: &Pattern, period: u64) -> Result<BigUint, Cut> {
    let (mut strict, mut unfactored) = (None, period);
    while let Some(prime) = (2..=unfactored).find(|factor| unfactored.is_multiple_of(*factor)) {
        let (mut phase, mut later) = (first.clone(), trial.space.step(first, period / prime)?);
        let mut differing = trial.space.empty(first.rule.clone());
        for _ in period / prime..period {
            let unlike = trial.combine(Op::Unlike, &phase, &later)?;
            differing = trial.combine(Op::Or, &differing, &unlike)?;
            (phase, later) = (trial.space.step(&phase, 1u32)?, trial.space.step(&later, 1u32)?);
        }
        strict = Some(strict.map_or(Ok(differing.clone()), |strict| trial.combine(Op::And, &strict, &differing))?);
        while unfactored.is_multiple_of(prime) {
            unfactored /= prime;
        }
    }
    Ok(strict.map(|strict| trial.space.population(&strict)).transpose()?.unwrap_or_default())
}
