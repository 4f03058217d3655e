//! Counts the ash of many soups.

mod field;
mod lifespan;
mod pulse;
mod sieve;
mod soup;
mod trend;
mod world;

pub use soup::SoupSymmetry;
