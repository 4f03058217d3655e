//! What a pattern is or becomes, and how its population grows.

mod fit;
mod growth;
mod trial;

pub use growth::{Growth, GrowthLaw};
