//! The forms in which an object can appear: its phases, turned in each way that the rule allows.

use super::Period;
use super::listing::cells_from;
use super::period::{full_period, returns_after};
use crate::base::error::Error;
use crate::base::geometry::{Coord, Transform};
use crate::base::limits;
use crate::base::warning::Warning;
use crate::objects::ash::{Area, Cell};
use crate::rule::{Rule, Symmetry};
use crate::space::{Pattern, Reservation, Space};
use hashbrown::HashSet;
use num_traits::ToPrimitive;

/// An object that keeps its size is followed for at most this many generations.
const LONGEST_PERIOD: u64 = 1 << 20;
/// A large one is followed only until its cells times the generations come to this.
const MOST_CELL_GENERATIONS: u64 = 1 << 30;
/// An object has spread if its width and height together have doubled, and grown by this besides.
const SWELLING: u32 = 256;

/// An object, so many generations on and then turned.
pub(super) struct Form {
    /// In reading order, and counted from the corner of their box.
    pub cells: Vec<Cell>,
    pub phase: u64,
    pub symmetry: Symmetry,
    /// Where that corner is, if the object's own was at (0, 0).
    pub corner: Cell,
    /// A place that has the parity which that corner must have.
    pub residue: Cell,
}

/// The distinct forms of an object in a pattern, and the room that they take. Of two that look alike, it keeps
/// the one that is turned more plainly, and then the earlier.
pub(super) fn forms_of(
    space: &mut Space,
    object: &Pattern,
    pattern: &Pattern,
) -> Result<(Vec<Form>, Reservation), Error> {
    let origin = origin_of(space, object, &pattern.rule)?;
    let rule = pattern.rule.with_grid(None);
    let start = in_rule_of(space, object, pattern)?;
    let period = sought_period(space, &start)?;
    // Where the parity of a generation matters, the same cells at the other one are another object.
    let shift_to_pattern =
        |phase: &Pattern| match phase.is_out_of_step() == pattern.is_out_of_step() || period.is_none() {
            true => Some(Cell::ZERO),
            false => rule.shift_for_a_generation(),
        };
    if period.is_none() {
        if start.has_live_background() != pattern.has_live_background() {
            return Err(Error::Invalid(format!(
                "the object does not return, and is of generation {}; in {rule} the background flips, \
                 so its cells mean something else in generation {}",
                start.generation, pattern.generation
            )));
        }
        space.warn(Warning::OnePhaseSought);
    }
    let mut symmetries = rule.symmetries().to_vec();
    symmetries.sort_by_key(|symmetry| {
        Transform::ALL.iter().position(|&own| symmetry.transform() == Some(own)).unwrap_or(usize::MAX)
    });
    let (mut phases, mut now, mut room) = (Vec::new(), start, space.reserve(0)?);
    for phase in 0..period.unwrap_or(1) {
        now = space.step(&now, phase.min(1))?;
        if let Some(shift) = shift_to_pattern(&now) {
            let cells = sought_cells(space, &now, &origin)?;
            // Each form is kept, and so is a copy to know it by.
            let bytes = room.bytes() + (2 * symmetries.len() + 1) * (size_of_val(&cells[..]) + size_of::<Form>());
            space.resize(&mut room, bytes)?;
            phases.push((phase, cells, shift));
        }
    }
    let (mut forms, mut seen) = (Vec::new(), HashSet::new());
    for symmetry in symmetries {
        for (phase, cells, shift) in &phases {
            space.heed_stop()?;
            let mut cells: Vec<Cell> = cells.iter().map(|&cell| symmetry.apply(cell)).collect();
            let corner = Area::of(&cells).low;
            cells.iter_mut().for_each(|cell| *cell = *cell - corner);
            cells.sort_unstable();
            let residue = rule.parity().residue(corner + *shift);
            if seen.insert((cells.clone(), residue)) {
                forms.push(Form { cells, phase: *phase, symmetry, corner, residue });
            }
        }
    }
    Ok((forms, room))
}

/// The live cells of a source, in the rule of a pattern but on the plane.
pub(super) fn in_rule_of(space: &mut Space, source: &Pattern, pattern: &Pattern) -> Result<Pattern, Error> {
    let source = space.live_cells_alone(source, "finding an object")?;
    if space.states(&source)?.iter().any(|&(state, _)| u32::from(state) >= pattern.rule.states()) {
        return Err(Error::Invalid(format!("the object has states that {} lacks", pattern.rule)));
    }
    space.phase(&source, &pattern.rule.with_grid(None), 0u32)
}

/// The corner of an object's box, or as near to it as a rule's parity allows, if it is small enough to be sought.
pub(super) fn origin_of(space: &mut Space, object: &Pattern, rule: &Rule) -> Result<(Coord, Coord), Error> {
    let bounds = space.bounding_box(object)?.ok_or_else(unsought)?;
    let (x, y) = rule.parity().far_anchor(&bounds.x, &bounds.y);
    let origin = (x.into(), y.into());
    sought_cells(space, object, &origin).map(|_| origin)
}

/// The cells of a shape, in reading order, and counted from an origin.
pub(super) fn sought_cells(space: &mut Space, shape: &Pattern, origin: &(Coord, Coord)) -> Result<Vec<Cell>, Error> {
    let is_near = |cell: &Cell| cell.x.abs().max(cell.y.abs()) < 1 << 32;
    let cells = cells_from(space, shape, origin, limits::SOUGHT_CELLS)?;
    cells.filter(|cells| cells.iter().all(is_near)).ok_or_else(unsought)
}

fn unsought() -> Error {
    Error::Invalid(format!(
        "the object sought must have from 1 to {} cells, less than 2^32 apart",
        limits::SOUGHT_CELLS
    ))
}

/// The period of an object, or `None` if it turns into something else or spreads. It fails if
/// the object does neither and is not seen to return, as a count could then miss its other phases.
fn sought_period(space: &mut Space, object: &Pattern) -> Result<Option<u64>, Error> {
    let mut elapsed = limits::SOUGHT_PERIOD;
    if let Some(found) = full_period(space, object, elapsed)? {
        return Ok(Some(found.period));
    }
    let widest = space.girth(object) * 2u32 + SWELLING;
    let cells = space.population(object)?.to_u64().unwrap_or(u64::MAX);
    let mut now = space.step(object, elapsed)?;
    while space.girth(&now) <= widest {
        if let Some(Period { period, .. }) = full_period(space, &now, elapsed)? {
            return Ok(returns_after(space, object, period)?.map(|_| period));
        }
        if elapsed >= LONGEST_PERIOD.min(MOST_CELL_GENERATIONS / cells) {
            return Err(Error::Invalid(format!(
                "the object keeps its size but does not return within {elapsed} generations, \
                 so not all its phases can be sought"
            )));
        }
        now = space.step(&now, elapsed)?;
        elapsed *= 2;
    }
    Ok(None)
}
