//! What people who build things ask: how ships collide, how they follow each other, what a circuit makes of a
//! signal, and in which rules some cells return. Each is put together from the analyses below it.

mod backdrop;
mod circuit;
mod collide;
mod explore;
mod outputs;
mod repeat;
mod ships;
mod streams;
mod synthesis;

pub use circuit::{Circuit, Signal};
pub use collide::{Collision, Collisions};
pub use explore::{Exploration, Return};
pub use streams::{Stream, Streams};
pub use synthesis::Synthesis;
