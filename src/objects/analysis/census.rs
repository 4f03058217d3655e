//! Counting objects.

use super::Period;
use super::apart::Ash;
use super::stabilize::Proof;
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
const ERRATIC: u32 = 100_000;
/// The most cells of a pattern whose collisions are followed to see whether they come full circle.
const FOLLOWED: u32 = 100_000;
/// They are followed for at most this many generations, whatever the limit.
const LONGEST_LOOP: u64 = 1 << 24;

/// The objects of a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The generation at which they were counted.
    pub generation: BigUint,
    /// Whether it is proved that none of them will ever collide.
    pub settled: bool,
    /// Each kind of object, the commonest first.
    pub objects: Vec<CensusEntry>,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its code, as in Catagolue: `ov_` and its kind and period if it is too large to spell out.
    pub apgcode: String,
    /// Its common name, if it runs just as a well-known object of Conway's Life does.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: BigUint,
}

/// What can be said of a pattern, as it is now, whose census is undecided.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inventory {
    /// The objects that would cycle if they were alone, the commonest first.
    pub recognised: Vec<CensusEntry>,
    /// The boxes of the other clusters of cells, in reading order.
    pub unrecognised: Vec<Rect>,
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
        let pattern = &self.binary_cells(pattern, "a census")?;
        let limit = limit.into();
        let small_limit = limit.to_u64().unwrap_or(u64::MAX);
        let population = self.population(pattern)?;
        let is_dense =
            self.bounding_box(pattern)?.is_some_and(|bounds| &population * 3u32 > bounds.width * bounds.height);
        let looks_like_a_soup = (is_dense && population <= ERRATIC.into()) || self.is_erratic(pattern, &population)?;
        let present = match looks_like_a_soup {
            true if population > ERRATIC.into() => None,
            true => self.take_apart(pattern, Effort::for_periods(Effort::BRIEF, &population).within(small_limit))?,
            false => self.take_apart_fully(pattern, small_limit)?,
        };
        if let Some(ash) = present.as_ref().filter(|ash| !ash.has_strays()) {
            let is_final = ash.parts.is_clear || !looks_like_a_soup;
            let ash = if is_final { present } else { self.take_apart_fully(pattern, small_limit)? };
            return self.count_present(pattern, ash, small_limit);
        }
        // It is needed again only if the pattern does not settle.
        let is_worth_keeping = !looks_like_a_soup && !self.uses_more_than_one_in(4);
        let present = present.filter(|_| is_worth_keeping);

        let settling = self.settle(pattern, &limit)?;
        let settled = match settling.proof {
            Some(Proof::Apart(ash)) => Some(Census::of(&settling.pattern, true, self.entries(&ash)?)),
            Some(Proof::Cycle(found)) => self.census_of_cycle(&settling.pattern, &found)?,
            None => None,
        };
        if let Some(census) = settled {
            return Ok(Ok(census));
        }
        let ash = if is_worth_keeping { present } else { self.take_apart_fully(pattern, small_limit)? };
        self.count_present(pattern, ash, small_limit)
    }

    /// The objects of a pattern as it has been taken apart, if each of them cycles.
    fn count_present(
        &mut self,
        pattern: &Pattern,
        ash: Option<Ash>,
        limit: u64,
    ) -> Result<Result<Census, Inventory>, Error> {
        let ash = match ash {
            Some(ash) if !ash.has_strays() => ash,
            Some(ash) => return self.inventory(ash).map(Err),
            None => {
                let unrecognised = Vec::from_iter(self.bounding_box(pattern)?);
                return Ok(Err(Inventory { recognised: Vec::new(), unrecognised }));
            }
        };
        let settled = ash.parts.is_clear || (!ash.repeated.is_empty() && self.moves_as_one(pattern, &ash)?);
        // Objects that are going to collide may be the parts of one, such as a long loop of reflectors.
        if !settled
            && !pattern.rule.has_grid()
            && self.population(pattern)? <= FOLLOWED.into()
            && self.is_confined(pattern)?
            && let Some(found) = self.period(pattern, limit.min(LONGEST_LOOP))?
        {
            return self.census_of_one(pattern, &found).map(Ok);
        }
        Ok(Ok(Census::of(pattern, settled, self.entries(&ash)?)))
    }

    /// Whether all the objects have one velocity, and the whole pattern returns with them.
    fn moves_as_one(&mut self, pattern: &Pattern, ash: &Ash) -> Result<bool, Error> {
        let mut species = ash.species().map(|(species, _)| species).peekable();
        let velocity = species.peek().map(|first| first.velocity());
        let period = species.try_fold(1u64, |all, species| {
            let together = (all / all.gcd(&species.period)).checked_mul(species.period);
            together.filter(|&together| together <= 1 << 20 && Some(species.velocity()) == velocity)
        });
        period.map_or(Ok(false), |period| self.returns_after(pattern, period).map(|shift| shift.is_some()))
    }

    /// The objects of a pattern that returns as a whole.
    fn census_of_cycle(&mut self, pattern: &Pattern, found: &Period) -> Result<Option<Census>, Error> {
        let ash = self.take_apart_fully(pattern, u64::MAX)?.filter(|ash| !ash.has_strays());
        let is_apart = |ash: &Ash| ash.parts.is_clear || !ash.repeated.is_empty();
        match ash {
            Some(ash) if is_apart(&ash) || pattern.rule.has_grid() => {
                Ok(Some(Census::of(pattern, is_apart(&ash), self.entries(&ash)?)))
            }
            _ if pattern.rule.has_grid() => Ok(None),
            _ => self.census_of_one(pattern, found).map(Some),
        }
    }

    /// The objects of the bodies of some ash, the commonest first.
    pub(crate) fn entries(&mut self, ash: &Ash) -> Result<Vec<CensusEntry>, Error> {
        self.spell_large_bodies(ash)?;
        tally(&ash.catalogue, ash.species())
    }

    fn inventory(&mut self, mut ash: Ash) -> Result<Inventory, Error> {
        ash.part_close_neighbours();
        let mut areas: Vec<Area> = ash.parts.strays.iter().map(|stray| Area::of(stray)).collect();
        areas.sort_by_key(|area| area.low);
        let unrecognised = areas.into_iter().map(|area| ash.frame.rect(area)).collect();
        Ok(Inventory { recognised: self.entries(&ash)?, unrecognised })
    }

    fn census_of_one(&mut self, pattern: &Pattern, found: &Period) -> Result<Census, Error> {
        let entry = CensusEntry { apgcode: self.code_of_cycle(pattern, found)?, name: None, count: 1u32.into() };
        Ok(Census::of(pattern, true, vec![entry]))
    }
}

impl Census {
    fn of(pattern: &Pattern, settled: bool, objects: Vec<CensusEntry>) -> Self {
        Self { generation: pattern.generation.clone(), settled, objects }
    }
}

impl Ash {
    fn species(&self) -> impl Iterator<Item = (&Arc<Species>, BigUint)> {
        let listed = self.parts.bodies.iter().map(|body| (&body.species, BigUint::from(1u32)));
        listed.chain(self.repeated.iter().map(|(species, count)| (species, count.clone())))
    }
}

/// The objects that so many of each species make, the commonest first.
fn tally<'a>(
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
