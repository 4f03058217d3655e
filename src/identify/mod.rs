//! What a pattern is or becomes, and how its population grows.

mod code;
mod fit;
mod growth;
mod trial;

pub use growth::{Growth, GrowthLaw};
