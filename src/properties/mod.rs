//! Seeded comparisons of the engine with the plain steppers, under every way that it can run.
//! They are inside the crate so that they can force collections and stops between any two passes.

mod lifting;
mod more_states;
mod two_states;
