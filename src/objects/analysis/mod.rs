//! Questions about what a pattern is and what it becomes. None of them guesses: an answer is
//! proved by stepping, and past its limit the answer is "undecided".

mod apart;
mod census;
mod find;
mod forms;
mod large;
mod listing;
mod looks;
mod objects;
mod period;
mod repeats;
mod replace;
mod rewind;
mod stabilize;
mod torus;
mod verify;

pub(crate) use apart::{Ash, catalogue_for, draw_bodies, take_apart};
pub use census::{Census, CensusEntry, Inventory};
pub(crate) use census::{census_entries, tally};
pub use find::{Match, MatchList, Matches};
pub(crate) use large::spell_large_bodies;
pub(crate) use listing::{cells_from, cells_of, corner_of, list_cells};
pub(crate) use looks::Look;
pub use objects::Object;
pub(crate) use objects::listed_ash;
pub use period::Period;
pub(crate) use period::{code_of_cycle, first_cycling, full_period, least_period, returns_after};
pub(crate) use stabilize::{Proof, Settling, Stabilizing, settle, settle_further, to_stabilize};
pub(crate) use torus::off_grid;

use crate::base::error::Error;
use crate::rule::Rule;
use crate::space::{Pattern, Space};

/// Refuses a rule whose cells `what` cannot take apart into objects, which are those of the plane.
pub(crate) fn require_objects(rule: &Rule, what: &str) -> Result<(), Error> {
    if rule.has_parities_of_plane() {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{what} needs a grid whose sides are multiples of 4, as in {rule} a place's parity matters"
    )))
}

/// The live cells of a pattern, if `what` can take them apart into objects.
pub(crate) fn separable_cells(space: &Space, pattern: &Pattern, what: &str) -> Result<Pattern, Error> {
    require_objects(&pattern.rule, what)?;
    space.live_cells_alone(pattern, what)
}

/// The same, for what needs a binary rule on the plane.
pub(crate) fn binary_cells(space: &Space, pattern: &Pattern, what: &str) -> Result<Pattern, Error> {
    require_plane(pattern, what)?;
    if !pattern.rule.is_binary() {
        let rule = &pattern.rule;
        return Err(Error::Invalid(format!(
            "{what} serves only rules of two states on the 3x3 neighbourhood, which {rule} is not"
        )));
    }
    space.live_cells_alone(pattern, what)
}

/// Refuses a bounded grid, where `what` has no meaning.
pub(crate) fn require_plane(pattern: &Pattern, what: &str) -> Result<(), Error> {
    if pattern.rule.has_grid() {
        return Err(Error::Invalid(format!("{what} needs the unbounded plane, and {} has a grid", pattern.rule)));
    }
    Ok(())
}
