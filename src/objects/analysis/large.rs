//! Objects whose phases are too many, or too large, to keep as lists. The engine finds their
//! periods, and gives their phases when they are needed.

use super::listing::cells_from;
use super::period::{code_of_cycle, full_period, least_period};
use super::{Ash, Period};
use crate::base::error::Error;
use crate::base::geometry::Coord;
use crate::base::limits;
use crate::engine::tree::{self, Op};
use crate::objects::ash::{Area, Body, Cell, Form, Host, Piece, Species};
use crate::space::{Pattern, Space};
use num_traits::ToPrimitive;

/// The most cells, over all its phases, of an oscillator whose envelope is found.
const TRACED: u64 = 1_000_000_000;

/// Serves the taking-apart of a pattern with the rule and the generation of `like`.
pub(super) struct EngineHost<'a> {
    pub space: &'a mut Space,
    pub like: &'a Pattern,
}

impl EngineHost<'_> {
    fn draw(&mut self, cells: &[Cell]) -> Result<Pattern, Error> {
        let drawn = self.space.draw_cells(self.like.rule.clone(), cells.iter().copied())?;
        Ok(self.like.with_cells(drawn.cells))
    }
}

impl Host for EngineHost<'_> {
    fn wind_back(&mut self, cells: &[Cell], time: u64, limit: u64) -> Result<Option<(Vec<Cell>, u64)>, Error> {
        let pattern = self.draw(cells)?;
        let Some(Period { period, dx, dy, .. }) = period_unless_overgrown(self.space, &pattern, limit)? else {
            return Ok(None);
        };
        let cycles = time.div_ceil(period);
        let in_phase = self.space.step(&pattern, cycles * period - time)?;
        let moved = ((dx * cycles).into(), (dy * cycles).into());
        Ok(cells_from(self.space, &in_phase, &moved, limits::ANALYSED_CELLS)?.map(|origin| (origin, period)))
    }

    fn species(&mut self, cells: &[Cell], limit: u64) -> Result<Option<Species>, Error> {
        let pattern = self.draw(cells)?;
        let space = &mut *self.space;
        let Some(found) = full_period(space, &pattern, limit)? else { return Ok(None) };
        let size = found.period.saturating_mul(cells.len() as u64);
        let [dx, dy] =
            [&found.dx, &found.dy].map(|shift| shift.to_i64().expect("it is at most the period times the reach"));
        let (shift, area) = (Cell::new(dx, dy), Area::of(cells));
        let envelope =
            if shift == Cell::ZERO && size <= TRACED { envelope_of(space, &pattern, found.period)? } else { None };
        // Nothing spreads faster than the rule's reach, and the even motion is no faster.
        let swept =
            envelope.as_deref().map_or(area.grown(2 * found.period as i64 * i64::from(pattern.rule.reach())), Area::of);
        let form = Form::Large { first: cells.to_vec(), pattern };
        Ok(Some(Species::large(form, found.period, shift, swept, envelope)))
    }
}

/// The full period of a pattern that only seems to keep its size. Chaos that spreads slowly would cost the cube of
/// the limit, so the search is lengthened in stages, while the population stays near its first.
fn period_unless_overgrown(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Option<Period>, Error> {
    let (most, mut stage) = (space.population(pattern)? * 16u32 + 1000u32, limit.min(1024));
    loop {
        let found = full_period(space, pattern, stage)?;
        if found.is_some() || stage == limit {
            return Ok(found);
        }
        let later = space.step(pattern, stage)?;
        if space.population(&later)? > most {
            return Ok(None);
        }
        stage = limit.min(4 * stage);
    }
}

/// Each place that is ever live in an oscillator near (0, 0), unless they are too many.
fn envelope_of(space: &mut Space, pattern: &Pattern, period: u64) -> Result<Option<Vec<Cell>>, Error> {
    if pattern.rule.is_binary() {
        return space.trail(pattern, period).map(Some);
    }
    let (mut all, mut phase) = (pattern.clone(), pattern.clone());
    for _ in 1..period {
        phase = space.step(&phase, 1u32)?;
        all = space.edit(&all, |store, all| tree::combine(store, Op::Or, phase.tree(), all))?;
    }
    let cells = cells_from(space, &all, &(Coord::Small(0), Coord::Small(0)), limits::ANALYSED_CELLS)?;
    Ok(cells.map(|cells| cells.into_iter().map(Cell::place).collect()))
}

/// Gives each large body its piece. A code takes every phase, so it waits until it is asked for.
pub(crate) fn spell_large_bodies(space: &mut Space, ash: &Ash) -> Result<(), Error> {
    for Body { species, .. } in ash.parts.bodies.iter().filter(|body| !body.species.has_pieces()) {
        let Form::Large { first, pattern } = &species.form else { continue };
        let full = Period::new(species.period, species.shift.x, species.shift.y);
        let (apgcode, period) = (code_of_cycle(space, pattern, &full)?, least_period(space, pattern, &full)?.period);
        let parts = (species.period / period) as i64;
        let shift = Cell::new(species.shift.x / parts, species.shift.y / parts);
        let lane = Piece::lane_of(first.iter().copied(), shift);
        species.set_piece(Piece { apgcode, name: None, period, shift, area: Area::of(first), ship: None, lane });
    }
    Ok(())
}
