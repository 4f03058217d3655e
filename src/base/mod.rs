//! What every other folder uses: coordinates, errors and warnings, the stated limits, and the budget
//! of memory and time. Nothing here knows of rules or of trees.

pub mod answer;
pub(crate) mod atomic;
pub(crate) mod budget;
pub(crate) mod cell;
pub(crate) mod error;
pub(crate) mod geometry;
pub mod limits;
pub(crate) mod rule_error;
pub(crate) mod warning;
