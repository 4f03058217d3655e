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

// The program uses the public API alone, and under the name that any other crate does.
#[cfg(feature = "cli")]
extern crate self as hashlife;

mod analysis;
mod ash;
mod atomic;
mod bounded;
pub mod builtin;
mod error;
mod format;
mod geometry;
mod identify;
#[allow(unsafe_code)]
mod leaf;
pub mod limits;
mod monitor;
mod options;
mod pattern;
pub mod picture;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod program;
pub mod reference;
mod rule;
mod search;
mod series;
mod space;
mod step;
#[allow(unsafe_code)]
mod store;
mod tree;
mod universe;
mod warning;

pub use analysis::{Census, CensusEntry, Inventory, Matches, Object, Period};
pub use atomic::replace_file;
pub use error::{Error, Limit, ReadError};
pub use format::Format;
pub use geometry::{Rect, Transform};
pub use identify::{Growth, GrowthLaw, Identity, Kind, Statistics};
pub use leaf::Simd;
pub use monitor::Monitor;
pub use num_bigint::{BigInt, BigUint};
pub use options::{Algorithm, Options};
pub use pattern::Pattern;
pub use rule::{Rule, RuleError, RuleLibrary};
pub use search::{Haul, HaulEntry, SoupSymmetry};
pub use series::Spacing;
pub use space::{Alignment, Combination, PasteMode, ReadOptions, Reservation, Space, Stats};
pub use universe::{Checkpoint, CheckpointEvent, Universe};
pub use warning::Warning;
