//! Questions about what a pattern is and what it becomes. None of them guesses: an answer is
//! proved by stepping, and past its limit the answer is "undecided".

mod apart;
mod census;
mod find;
mod large;
mod listing;
mod looks;
mod objects;
mod period;
mod repeats;
mod rewind;
mod stabilize;
mod torus;
mod verify;

pub(crate) use apart::{Ash, catalogue_for, draw_bodies, take_apart};
pub(crate) use census::census_entries;
pub use census::{Census, CensusEntry, Inventory};
pub use find::{Boxes, Matches};
pub(crate) use listing::cells_of;
pub(crate) use looks::Look;
pub use objects::Object;
pub use period::Period;
pub(crate) use period::{code_of_cycle, first_cycling};
pub(crate) use stabilize::{Proof, Settling, Stabilizing, settle, settle_further, to_stabilize};
pub(crate) use torus::off_grid;

use crate::base::error::Error;
use crate::rule::Rule;
use crate::space::{Pattern, Space};

/// Refuses a rule under which `what` cannot take cells apart into objects.
pub(crate) fn require_binary(rule: &Rule, what: &str) -> Result<(), Error> {
    if rule.is_binary() {
        return Ok(());
    }
    Err(Error::Invalid(format!("{what} serves only rules of two states on the 3x3 neighbourhood, which {rule} is not")))
}

/// The live cells of a pattern, if `what` can take them apart into objects.
fn binary_cells(space: &Space, pattern: &Pattern, what: &str) -> Result<Pattern, Error> {
    require_binary(&pattern.rule, what)?;
    space.live_cells_alone(pattern, what)
}
