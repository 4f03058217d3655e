//! Cells as a sparse set of bitmaps, stepped by the kernel with nothing remembered.
//!
//! That is quicker than Hashlife where nothing repeats, as in a young soup, and it lets the edges of
//! a grid be dealt with in every generation.

mod field;
mod grid;
mod tile;

pub(crate) use field::Field;
pub(crate) use grid::GridTiles;
pub(crate) use tile::Tile;
