//! Plain steppers, short enough to trust by reading. They share nothing with the engine but the
//! [`Rule`](crate::Rule), and the tests compare the engine with them. [`Hashlife`] is the place to
//! learn the algorithm.

mod board;
pub(crate) mod cell;
mod hashlife;
mod set;
mod states;

pub use self::hashlife::Hashlife;
pub use board::Board;
pub use set::CellSet;
pub use states::StateMap;
