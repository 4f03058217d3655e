//! The one memoised recursion, which steps a tree by any number of generations.
//!
//! It goes breadth first: a batch of distinct squares of one level takes each pass together, so
//! that cache misses overlap and threads can share the work. [`pass`] has the algorithm,
//! [`stack`] the batches, [`questions`] what they wait for, [`span`] the arithmetic of partial
//! steps, [`stream`] what StreamLife adds, [`team`] the sharing among threads, and [`recursion`] the
//! loop that drives them. [`base`] and [`bottom`] are where the rule comes in, and [`rules`]
//! lets several take turns.

mod base;
mod bottom;
mod pass;
mod questions;
mod recursion;
mod rules;
mod scale;
mod span;
mod stack;
mod stream;
#[cfg(test)]
mod stress;
mod team;
mod traffic;

pub(crate) use recursion::{Layers, Recursion};
pub(crate) use scale::{Scale, TileRule};
#[cfg(test)]
pub(crate) use span::RuleNumber;
pub(crate) use traffic::opposing_share;
