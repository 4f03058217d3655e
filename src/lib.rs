//! Conway's Life and other cellular automata of up to 256 states, exactly and far into the future.
//!
//! ```
//! use hashlife::{BigUint, Universe};
//!
//! let mut universe = Universe::default();
//! universe.load_from("b2o$2o$bo!".as_bytes())?; // the R-pentomino
//! universe.step(BigUint::from(10u32).pow(100))?;
//! assert_eq!(universe.population()?, 116u32.into());
//! # Ok::<(), hashlife::Error>(())
//! ```
//!
//! Start at [`Universe`], which is one pattern with its history, or at [`Space`], whose operations
//! take and give [`Pattern`] values. Generations, populations and coordinates are big integers; x grows
//! rightwards and y downwards. The library never prints: failures are [`Error`]s, and
//! [`Warning`]s wait to be [taken](Universe::take_warnings).

// The program uses the public API, and under the name that any other crate does.
#[cfg(feature = "cli")]
extern crate self as hashlife;

mod base;
mod engine;
mod format;
mod front;
mod objects;
#[cfg(feature = "cli")]
pub mod program;
#[cfg(test)]
mod properties;
pub mod reference;
mod rule;
mod space;
mod universe;

pub use base::atomic::replace_file;
pub use base::budget::Monitor;
pub use base::error::{Error, Limit, ReadError};
pub use base::geometry::{Rect, Transform};
pub use base::warning::Warning;
pub use base::{answer, limits};
pub use engine::kernel::Simd;
pub use engine::options::{Algorithm, Options};
pub use format::{Collection, Excerpt, Format, ReadOptions, Unread};
pub use front::picture;
pub use front::series::Spacing;
pub use num_bigint::{BigInt, BigUint};
pub use objects::analysis::{Census, CensusEntry, Inventory, Match, MatchList, Matches, Object, Period};
pub use objects::builtin;
pub use objects::identify::{Growth, GrowthLaw, Identity, Kind, Slope, Statistics};
pub use objects::search::{GivenSoup, Haul, HaulEntry, Lifespan, SoupSymmetry, Totals};
pub use objects::workbench::{Circuit, Collision, Collisions, Exploration, Return, Signal, Stream, Streams, Synthesis};
pub use rule::{Rule, RuleBound, RuleError, RuleLibrary, RuleRange};
pub use space::{Combination, Comparison, PasteMode, Pattern, Relation, Reservation, Space, Stats};
pub use universe::{Checkpoint, CheckpointEvent, Revision, Universe};
