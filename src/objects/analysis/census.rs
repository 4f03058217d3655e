//! Counting objects.

use super::apart::{Ash, is_confined, take_apart, take_apart_fully};
use super::large::spell_large_bodies;
use super::period::{code_of_cycle, full_period, returns_after};
use super::stabilize::{Proof, is_erratic, settle};
use super::{Period, separable_cells};
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::objects::ash::{Area, Catalogue, Effort, Species};
use crate::space::{Pattern, Space};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::sync::Arc;

/// The most cells of a pattern that looks like a soup, and is taken apart all the same.
const LARGEST_SOUP: u32 = 100_000;
/// The most cells of a pattern whose collisions are followed to see whether they come full circle.
const FOLLOWED: u32 = 100_000;
/// They are followed for at most this many generations, whatever the limit.
const LONGEST_LOOP: u64 = 1 << 24;

answer! {
    /// The objects of a pattern.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Census as Counted {
        /// Each kind of object, the commonest first.
        pub objects: Vec<CensusEntry>,
        /// The generation at which they were counted.
        pub counted_at: BigUint,
        /// Whether it is proved that none of them will ever collide.
        pub settled: bool,
    }
}

answer! {
    /// So many objects of one kind.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct CensusEntry as Entry {
        /// Its code, as in Catagolue: `ov_` and its kind and period if it is too large to spell out.
        pub apgcode: String,
        /// Its common name, if it runs just as a well-known object of Conway's Life does.
        pub name: Option<&'static str>,
        /// How many there are.
        pub count: BigUint,
    }
}

answer! {
    /// What can be said of a pattern, as it is now, whose census is undecided.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Inventory {
        /// The objects that would cycle if they were alone, the commonest first.
        pub recognised: Vec<CensusEntry>,
        /// The boxes of the other clusters of cells, in reading order.
        pub unrecognised: Vec<Rect>,
    }
}

impl Space {
    /// Counts the still lifes, oscillators and ships, split as Catagolue does. If the pattern
    /// holds anything else, the count is of what it settles into; `None` if that is undecided
    /// after `limit` generations.
    pub fn census(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<Option<Census>, Error> {
        self.survey(pattern, limit).map(Result::ok)
    }

    /// The [census](Self::census), or if that is undecided, what can be recognised now.
    pub fn survey(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<Result<Census, Inventory>, Error> {
        let pattern = &separable_cells(self, pattern, "a census")?;
        if looks_like_a_soup(self, pattern)? {
            survey_soup(self, pattern, &limit.into())
        } else {
            survey_construction(self, pattern, &limit.into())
        }
    }
}

fn looks_like_a_soup(space: &mut Space, pattern: &Pattern) -> Result<bool, Error> {
    let population = space.population(pattern)?;
    let is_dense = space.bounds(pattern).is_some_and(|bounds| &population * 3u32 > bounds.width * bounds.height);
    Ok((is_dense && population <= LARGEST_SOUP.into()) || is_erratic(space, pattern, &population)?)
}

/// A soup is seldom objects already, so it gets only a brief attempt before it is left to settle.
fn survey_soup(space: &mut Space, pattern: &Pattern, limit: &BigUint) -> Result<Result<Census, Inventory>, Error> {
    let (population, effort_limit) = (space.population(pattern)?, limit.to_u64().unwrap_or(u64::MAX));
    let effort = Effort::for_periods(Effort::BRIEF, &population).within(effort_limit);
    let brief = if population <= LARGEST_SOUP.into() { take_apart(space, pattern, effort)? } else { None };
    let all_objects = brief.filter(|ash| !ash.has_strays());
    if all_objects.is_none()
        && let Some(census) = census_once_settled(space, pattern, limit)?
    {
        return Ok(Ok(census));
    }
    let ash = match all_objects.filter(|ash| ash.parts.is_clear) {
        Some(clear) => Some(clear),
        None => take_apart_fully(space, pattern, effort_limit)?,
    };
    count_present(space, pattern, ash, effort_limit)
}

/// Any other pattern may well be objects already, so it first gets a full attempt.
fn survey_construction(
    space: &mut Space,
    pattern: &Pattern,
    limit: &BigUint,
) -> Result<Result<Census, Inventory>, Error> {
    let effort_limit = limit.to_u64().unwrap_or(u64::MAX);
    let present = take_apart_fully(space, pattern, effort_limit)?;
    if present.as_ref().is_some_and(|ash| !ash.has_strays()) {
        return count_present(space, pattern, present, effort_limit);
    }
    // It is needed again only if the pattern does not settle, so it gives way if memory is short.
    let kept = (!space.uses_more_than_one_in(4)).then_some(present);
    if let Some(census) = census_once_settled(space, pattern, limit)? {
        return Ok(Ok(census));
    }
    let present = kept.map_or_else(|| take_apart_fully(space, pattern, effort_limit), Ok)?;
    count_present(space, pattern, present, effort_limit)
}

fn census_once_settled(space: &mut Space, pattern: &Pattern, limit: &BigUint) -> Result<Option<Census>, Error> {
    let settling = settle(space, pattern, limit)?;
    match settling.proof {
        Some(Proof::Apart(ash)) => Ok(Some(Census::of(&settling.pattern, true, census_entries(space, &ash)?))),
        Some(Proof::Cycle(found)) => census_of_cycle(space, &settling.pattern, &found),
        None => Ok(None),
    }
}

/// The objects of a pattern as it has been taken apart, if each of them cycles.
fn count_present(
    space: &mut Space,
    pattern: &Pattern,
    ash: Option<Ash>,
    limit: u64,
) -> Result<Result<Census, Inventory>, Error> {
    let ash = match ash {
        Some(ash) if !ash.has_strays() => ash,
        Some(ash) => return inventory_of(space, ash).map(Err),
        None => {
            let unrecognised = Vec::from_iter(space.bounding_box(pattern)?);
            return Ok(Err(Inventory { recognised: Vec::new(), unrecognised }));
        }
    };
    let settled = ash.parts.is_clear || (!ash.repeated.is_empty() && moves_as_one(space, pattern, &ash)?);
    // Objects that are going to collide may be the parts of one, such as a long loop of reflectors.
    if !settled
        && !pattern.rule.has_grid()
        && space.population(pattern)? <= FOLLOWED.into()
        && is_confined(space, pattern)?
        && let Some(found) = full_period(space, pattern, limit.min(LONGEST_LOOP))?
    {
        return census_of_one(space, pattern, &found).map(Ok);
    }
    Ok(Ok(Census::of(pattern, settled, census_entries(space, &ash)?)))
}

/// Whether all the objects have one velocity, and the whole pattern returns with them.
fn moves_as_one(space: &mut Space, pattern: &Pattern, ash: &Ash) -> Result<bool, Error> {
    let mut species = ash.species().map(|(species, _)| species).peekable();
    let velocity = species.peek().map(|first| first.velocity());
    let period = species.try_fold(1u64, |all, species| {
        let together = (all / all.gcd(&species.period)).checked_mul(species.period);
        together.filter(|&together| together <= 1 << 20 && Some(species.velocity()) == velocity)
    });
    period.map_or(Ok(false), |period| returns_after(space, pattern, period).map(|shift| shift.is_some()))
}

/// The objects of a pattern that returns as a whole.
fn census_of_cycle(space: &mut Space, pattern: &Pattern, found: &Period) -> Result<Option<Census>, Error> {
    let ash = take_apart_fully(space, pattern, u64::MAX)?.filter(|ash| !ash.has_strays());
    let is_apart = |ash: &Ash| ash.parts.is_clear || !ash.repeated.is_empty();
    match ash {
        Some(ash) if is_apart(&ash) || pattern.rule.has_grid() => {
            Ok(Some(Census::of(pattern, is_apart(&ash), census_entries(space, &ash)?)))
        }
        _ if pattern.rule.has_grid() => Ok(None),
        _ => census_of_one(space, pattern, found).map(Some),
    }
}

/// The objects of the bodies of some ash, the commonest first.
pub(crate) fn census_entries(space: &mut Space, ash: &Ash) -> Result<Vec<CensusEntry>, Error> {
    spell_large_bodies(space, ash)?;
    tally(&ash.catalogue, ash.species())
}

fn inventory_of(space: &mut Space, mut ash: Ash) -> Result<Inventory, Error> {
    ash.part_close_neighbours();
    let mut areas: Vec<Area> = ash.parts.strays.iter().map(|stray| Area::of(stray)).collect();
    areas.sort_by_key(|area| area.low);
    let unrecognised = areas.into_iter().map(|area| ash.frame.rect(area)).collect();
    Ok(Inventory { recognised: census_entries(space, &ash)?, unrecognised })
}

fn census_of_one(space: &mut Space, pattern: &Pattern, found: &Period) -> Result<Census, Error> {
    let entry = CensusEntry { apgcode: code_of_cycle(space, pattern, found)?, name: None, count: 1u32.into() };
    Ok(Census::of(pattern, true, vec![entry]))
}

impl Census {
    fn of(pattern: &Pattern, settled: bool, objects: Vec<CensusEntry>) -> Self {
        Self { counted_at: pattern.generation.clone(), settled, objects }
    }
}

impl Ash {
    fn species(&self) -> impl Iterator<Item = (&Arc<Species>, BigUint)> {
        let listed = self.parts.bodies.iter().map(|body| (&body.species, BigUint::from(1u32)));
        listed.chain(self.repeated.iter().map(|(species, count)| (species, count.clone())))
    }
}

/// The objects that so many of each species make, the commonest first.
pub(crate) fn tally<'a>(
    catalogue: &Catalogue,
    counted: impl Iterator<Item = (&'a Arc<Species>, BigUint)>,
) -> Result<Vec<CensusEntry>, Error> {
    let mut kinds: HashMap<&str, (Option<&'static str>, BigUint)> = HashMap::new();
    for (species, count) in counted {
        for piece in catalogue.pieces(species)? {
            kinds.entry(&piece.apgcode).or_insert((piece.name, BigUint::ZERO)).1 += &count;
        }
    }
    let entry = |(apgcode, (name, count)): (&str, _)| CensusEntry { apgcode: apgcode.into(), name, count };
    let mut entries: Vec<CensusEntry> = kinds.into_iter().map(entry).collect();
    entries.sort_by(|a, b| (&b.count, &a.apgcode).cmp(&(&a.count, &b.apgcode)));
    Ok(entries)
}
