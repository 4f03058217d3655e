//! Counts the ash of many soups.

mod soup;

pub use soup::SoupSymmetry;
