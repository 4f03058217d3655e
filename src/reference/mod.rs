//! Three plain steppers, short enough to trust by reading. They share nothing with the engine
//! but the [`Rule`](crate::Rule), and the tests compare the engine with them.

mod board;
mod cell;
mod set;
mod states;

pub use board::Board;
pub use set::CellSet;
pub use states::StateMap;
