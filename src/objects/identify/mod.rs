//! What a pattern is or becomes, and how its population grows.
//!
//! Both questions start from the population. A law for it is only ever checked, at far
//! generations. It then serves as a guess at the period of an engine, and that is proved.

mod code;
mod engine;
mod fit;
mod grid;
mod growth;
mod identity;
mod model;
mod preview;
mod proof;
mod rules;
mod statistics;
mod trail;
mod trial;
mod wick;

pub(crate) use code::{growth_code, md5_in_hex};
pub use growth::{Growth, GrowthLaw, Slope};
pub use identity::{Identity, Kind};
pub use statistics::Statistics;
