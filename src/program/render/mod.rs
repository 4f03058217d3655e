//! Turning patterns and numbers into text for a terminal.

mod colour;
pub mod numbers;
pub mod plot;
pub mod text;

use std::io::IsTerminal;

/// Columns and rows. Output that is not going to a terminal gets a fixed size.
pub fn terminal_size() -> (usize, usize) {
    let size = std::io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    size.filter(|&(columns, rows)| columns > 1 && rows > 0)
        .map_or((80, 40), |(columns, rows)| (columns.into(), rows.into()))
}

/// The Braille character for a block of 2x4 dots.
fn braille(dot: impl Fn(usize, usize) -> bool) -> char {
    const BITS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let bits = BITS.iter().rev().fold(0, |bits, &(x, y)| bits << 1 | u32::from(dot(x, y)));
    char::from_u32(0x2800 + bits).filter(|_| bits != 0).unwrap_or(' ')
}
