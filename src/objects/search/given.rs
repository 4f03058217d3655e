//! A search whose soups are given patterns.

use super::{Haul, Settlers, count_soups};
use crate::base::error::Error;
use crate::base::limits;
use crate::objects::analysis::{cells_from, corner_of, separable_cells};
use crate::objects::ash::Cell;
use crate::space::{Pattern, Space};
use std::time::Duration;

/// A given pattern, with the name that its samples get. It belongs to no space.
#[derive(Clone, Debug)]
pub struct GivenSoup {
    source: String,
    cells: Vec<Cell>,
}

impl GivenSoup {
    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.source.len() + size_of_val(&self.cells[..])
    }
}

impl Space {
    /// The live cells of a pattern as a soup for a haul of [given patterns](Haul::of_patterns), in the haul's rule.
    pub fn given_soup(&mut self, haul: &Haul, pattern: &Pattern, source: String) -> Result<GivenSoup, Error> {
        let live = self.live_cells_alone(pattern, "a soup search")?;
        let mut soup = self.phase(&live, haul.rule(), 0u32)?;
        // A soup starts in an even generation.
        soup = self.step(&soup, u32::from(soup.is_out_of_step()))?;
        soup = self.with_rule(&soup, haul.rule().clone())?;
        soup = separable_cells(self, &soup, "a soup search")?;
        let (x, y) = if soup.rule.has_grid() { Default::default() } else { corner_of(self, &soup) };
        let cells = cells_from(self, &soup, &(x.into(), y.into()), limits::SOUP_CELLS)?;
        let cells =
            cells.filter(|cells| cells.iter().all(|cell| cell.x.abs().max(cell.y.abs()) < 1 << 32)).ok_or_else(
                || Error::Invalid(format!("a soup has at most {} cells, less than 2^32 apart", limits::SOUP_CELLS)),
            )?;
        Ok(GivenSoup { source, cells })
    }

    /// As [`search`](Self::search), for a haul of [given patterns](Haul::of_patterns). It counts each batch that
    /// `next` gives, until one is empty. `next` is shown the haul so far.
    pub fn search_given(
        &mut self,
        haul: &mut Haul,
        mut next: impl FnMut(&Haul) -> Result<Vec<GivenSoup>, Error>,
    ) -> Result<(), Error> {
        if haul.sources.is_none() {
            return Err(Error::Invalid("this haul is of seeded soups".into()));
        }
        let (mut settlers, monitor) = (Settlers::new(self, haul.rule(), u64::MAX)?, self.monitor());
        let activity = monitor.begin_activity();
        loop {
            activity.report(format!("{} soups", haul.soups()));
            let (soups, first) = (next(haul)?, haul.span().end);
            if soups.is_empty() {
                return Ok(());
            }
            let _room = self.reserve(soups.iter().map(GivenSoup::bytes).sum())?;
            let soup = |number: u64| soups[(number - first) as usize].cells.clone();
            let counted = count_soups(&mut settlers, &monitor, haul, soups.len() as u64, Duration::MAX, soup);
            // Only the names that the totals mention are kept.
            let (sources, mentioned) = (haul.sources.get_or_insert_default(), haul.tally.mentioned());
            sources.extend(
                mentioned
                    .filter(|&number| number >= first)
                    .map(|number| (number, soups[(number - first) as usize].source.clone())),
            );
            counted?;
        }
    }
}
