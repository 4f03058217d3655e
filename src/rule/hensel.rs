//! Alan Hensel's letters for the shapes that a number of live neighbours can make.

use super::table::{MOORE, transformed};
use crate::base::geometry::Transform;

/// One neighbourhood of each shape, for 1 to 4 neighbours, with the letters in alphabetical
/// order. The shapes of 5 to 7 are the complements of those of 3 to 1.
const SHAPES: [&[(char, u16)]; 4] = [
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b110_000_000),
        ('c', 0b101_000_000),
        ('e', 0b010_100_000),
        ('i', 0b010_000_010),
        ('k', 0b100_001_000),
        ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000),
        ('c', 0b101_000_100),
        ('e', 0b010_101_000),
        ('i', 0b111_000_000),
        ('j', 0b110_001_000),
        ('k', 0b100_001_010),
        ('n', 0b110_000_100),
        ('q', 0b110_000_001),
        ('r', 0b110_000_010),
        ('y', 0b101_000_010),
    ],
    &[
        ('a', 0b111_100_000),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b110_000_110),
        ('j', 0b110_001_010),
        ('k', 0b110_001_100),
        ('n', 0b111_000_100),
        ('q', 0b110_100_001),
        ('r', 0b110_101_000),
        ('t', 0b111_000_010),
        ('w', 0b110_001_001),
        ('y', 0b110_000_101),
        ('z', 0b110_000_011),
    ],
];

/// The letters of `count` neighbours, each with one neighbourhood of its shape.
pub(super) fn shapes(count: u32) -> impl Iterator<Item = (char, u16)> {
    let (row, complement) = match count {
        1..=4 => (SHAPES[count as usize - 1], 0),
        5..=7 => (SHAPES[7 - count as usize], MOORE),
        _ => (&[][..], 0),
    };
    row.iter().map(move |&(letter, cells)| (letter, cells ^ complement))
}

/// Every rotation and reflection of a neighbourhood.
pub(super) fn orientations(cells: u16) -> [u16; 8] {
    Transform::ALL.map(|transform| transformed(cells, transform))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_neighbourhood_has_exactly_one_letter() {
        for cells in (1..MOORE).filter(|cells| cells & !MOORE == 0) {
            let letters = shapes(cells.count_ones()).filter(|s| orientations(s.1).contains(&cells));
            assert_eq!(letters.count(), 1, "{cells:09b}");
        }
    }
}
