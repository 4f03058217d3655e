//! Runs a grid of metapixels as an automaton whose cells are whole tiles, with a proof for each step.
//!
//! In one period of a metapixel, light crosses many tiles but news only one, and Hashlife pays for
//! the light. So the period is cut into *slices*, in each of which light crosses a quarter of a tile.
//!
//! 1. **Propose.** A tile's contents after each slice are its *history*. Suppose that its *window*, the
//!    tiles within a small reach, decides that. Then one tile for each different window is enough to run.
//! 2. **Prove.** Wherever four tiles meet, one slice of the four must give the quarters that their
//!    histories have next. That is within the light cone. So if it holds at every meeting and for every
//!    slice, the histories are the true evolution, by induction, whatever proposed them.
//! 3. **Recurse.** That makes a rule on the numbers of tiles, which the one recursion runs like any other.
//!    It learns each window when it first meets it. A proof that fails ends the whole stride, so no result
//!    rests on one.
//!
//! [`catalogue`] takes the slices, [`knowledge`] proposes and proves, and [`automaton`] is the rule.

mod automaton;
mod catalogue;
mod knowledge;
mod numbering;

pub(crate) use automaton::Automaton;
pub(crate) use catalogue::Catalogue;
