//! Turning patterns and numbers into something to look at.

pub mod numbers;
pub mod picture;
pub mod plot;
pub mod svg;
pub mod text;

use hashlife::{BigUint, Rect};
use std::io::IsTerminal;

/// Columns and rows. Output that is not going to a terminal gets a fixed size.
pub fn terminal_size() -> (usize, usize) {
    let size = std::io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    size.filter(|&(columns, rows)| columns > 1 && rows > 0)
        .map_or((80, 40), |(columns, rows)| (columns.into(), rows.into()))
}

/// The least zoom at which a rectangle fits in so many pixels, each 2^zoom cells a side.
fn zoom_to_fit(rect: &Rect, (width, height): (usize, usize)) -> u32 {
    let along = |cells: &BigUint, pixels: usize| ((cells.max(&BigUint::from(1u32)) - 1u32) / pixels.max(1)).bits();
    along(&rect.width, width).max(along(&rect.height, height)) as u32
}

/// The pixels that a rectangle, which is not empty, takes up at a zoom that fits it.
fn pixel_size(rect: &Rect, zoom: u32) -> (usize, usize) {
    let along = |cells: &BigUint| usize::try_from((cells - 1u32) >> zoom).expect("the zoom fits it") + 1;
    (along(&rect.width), along(&rect.height))
}

/// The Braille character for a block of 2x4 dots.
fn braille(dot: impl Fn(usize, usize) -> bool) -> char {
    const BITS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let bits = BITS.iter().rev().fold(0, |bits, &(x, y)| bits << 1 | u32::from(dot(x, y)));
    char::from_u32(0x2800 + bits).filter(|_| bits != 0).unwrap_or(' ')
}
