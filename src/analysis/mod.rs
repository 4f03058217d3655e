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
mod stabilize;
mod torus;
mod verify;

pub(crate) use apart::Ash;
pub use census::{Census, CensusEntry, Inventory};
pub use find::Matches;
pub use objects::Object;
pub use period::Period;
pub(crate) use stabilize::Proof;
