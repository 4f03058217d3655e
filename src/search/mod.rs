//! Counts the ash of many soups.

mod field;
mod soup;
mod world;

pub use soup::SoupSymmetry;
