//! The soups that tiles cannot decide, those on bounded grids, and those of the families that tiles cannot step go to the engine.
//!
//! Each question gets a new [`Space`] of one size and one thread, which may fill up only so many
//! times. That bounds its cost, and leaves no way for other soups to affect its answer.

use super::course::{Course, EXPLODED_CELLS, has_exploded};
use super::lifespan::End;
use crate::base::budget::Monitor;
use crate::base::error::Error;
use crate::engine::options::Options;
use crate::objects::analysis::CensusEntry;
use crate::objects::ash::Cell;
use crate::objects::identify::growth_code;
use crate::rule::Rule;
use crate::space::{Pattern, Space};
use num_traits::ToPrimitive;

/// The memory of such a space, and the collections after which it gives up.
pub(super) const MEMORY: usize = 48 << 20;
const COLLECTIONS: u64 = 8;
/// The generations that a soup has to settle.
const LIMIT: u64 = 1_000_000;
/// The same to start growing steadily. It also buys the work: the switch engine of `demo17823` is
/// found with 100,000, but not with 50,000.
const GROWTH_LIMIT: u64 = 250_000;

pub(crate) enum Verdict {
    Settles(Vec<CensusEntry>, End),
    /// Its `yl` code.
    Grows(String),
    Undecided,
}

pub(super) struct Judge<'a> {
    pub rule: &'a Rule,
    pub options: &'a Options,
    /// That of the whole search.
    pub monitor: &'a Monitor,
}

impl Judge<'_> {
    pub fn verdict(&self, soup: &[Cell], course: Course) -> Result<Verdict, Error> {
        let settles = |space: &mut Space, soup: &Pattern| {
            if course == Course::Unknown && explodes(space, soup)? {
                return Ok(Some(Verdict::Undecided));
            }
            let (ash, true) = space.stabilize(soup, LIMIT)? else { return Ok(None) };
            let lifespan = ash.generation().to_u64().expect("it is within the limit");
            let end = End { lifespan, population: space.population(&ash)?.to_u64().unwrap_or(u64::MAX) };
            Ok(space.census(&ash, LIMIT)?.map(|census| Verdict::Settles(census.objects, end)))
        };
        if matches!(course, Course::Unknown | Course::Open)
            && let Some(verdict) = self.ask(soup, settles)?
        {
            return Ok(verdict);
        }
        if course == Course::Wild || self.rule.has_grid() {
            return Ok(Verdict::Undecided);
        }
        let code = self.ask(soup, |space, soup| growth_code(space, soup, GROWTH_LIMIT))?;
        Ok(code.map_or(Verdict::Undecided, Verdict::Grows))
    }

    /// The answer to a question about a soup; `None` if there is none, or it costs too much.
    fn ask<T>(
        &self,
        soup: &[Cell],
        question: impl FnOnce(&mut Space, &Pattern) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        const LEAST: usize = 1 << 20;
        let mut room = self.monitor.lease();
        room.resize(self.monitor.spare().clamp(LEAST, MEMORY)).map_err(|halt| self.monitor.explain(halt))?;
        let mut space = Space::new(Options { memory: room.bytes(), threads: 1, ..self.options.clone() });
        space.monitor().serve(self.monitor, COLLECTIONS);
        let drawn = space.draw_cells(self.rule.clone(), soup.iter().copied());
        match drawn.and_then(|soup| question(&mut space, &soup)) {
            Err(Error::Stopped) if self.monitor.is_stopped() => Err(Error::Stopped),
            // With less than the usual memory, giving up would make the result depend on the limit.
            Err(Error::Stopped | Error::OutOfMemory { .. }) if room.bytes() < MEMORY => {
                Err(Error::OutOfMemory { limit: self.monitor.limit() })
            }
            Err(Error::Stopped | Error::OutOfMemory { .. } | Error::Limit(_)) => Ok(None),
            answer => answer,
        }
    }
}

/// Whether a soup explodes while it keeps gaining cells.
fn explodes(space: &mut Space, soup: &Pattern) -> Result<bool, Error> {
    /// The area that each of its cells stands for.
    const THINNEST: i64 = 32;
    let (mut now, mut before, mut stride) = (soup.clone(), space.population(soup)?, 32u64);
    if soup.rule.has_grid() || before >= EXPLODED_CELLS.into() {
        return Ok(false);
    }
    while stride < LIMIT {
        now = space.step(&now, stride)?;
        let population = space.population(&now)?;
        let Some(bounds) = space.bounds(&now).filter(|_| &population * 2u32 > before * 3u32) else { break };
        let [cells, width, height] =
            [&population, &bounds.width, &bounds.height].map(|number| number.to_i32().unwrap_or(i32::MAX));
        if has_exploded(cells as usize, Cell::new(width.into(), height.into()), i64::from(cells) * THINNEST) {
            return Ok(true);
        }
        (before, stride) = (population, now.generation.to_u64().unwrap_or(LIMIT));
    }
    Ok(false)
}
