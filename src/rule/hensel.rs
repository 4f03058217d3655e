//! The letters for the shapes that a number of live neighbours can make: Alan Hensel's on the square, and Paul
//! Callahan's on the hexagon.

use super::table::{HEXAGONAL, MOORE, transformed};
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

/// The neighbours of a hexagon, clockwise from the north.
const RING: [u16; 6] = [128, 8, 1, 2, 32, 256];
/// For 2 to 4 of those, the ring of each letter.
const RINGS: [[(char, u16); 3]; 3] = [
    [('o', 0b110000), ('m', 0b101000), ('p', 0b100100)],
    [('o', 0b111000), ('m', 0b110100), ('p', 0b101010)],
    [('o', 0b111100), ('m', 0b111010), ('p', 0b110110)],
];

/// The letters of `count` of these `neighbours`, each with one neighbourhood of its shape.
pub(super) fn shapes(count: u32, neighbours: u16) -> impl Iterator<Item = (char, u16)> {
    let row = match (neighbours, count) {
        (MOORE, 1..=4) => SHAPES[count as usize - 1],
        (MOORE, 5..=7) => SHAPES[7 - count as usize],
        (HEXAGONAL, 2..=4) => &RINGS[count as usize - 2],
        _ => &[],
    };
    row.iter().map(move |&(letter, shape)| match neighbours {
        HEXAGONAL => (letter, (0..6).filter(|place| shape >> place & 1 == 1).map(|place| RING[place]).sum()),
        _ => (letter, if count > 4 { shape ^ MOORE } else { shape }),
    })
}

/// Every rotation and reflection of a neighbourhood, on the square or the hexagon.
pub(super) fn orientations(cells: u16, neighbours: u16) -> Vec<u16> {
    if neighbours == MOORE {
        return Transform::ALL.map(|transform| transformed(cells, transform)).into();
    }
    let live = || (0..6).filter(move |&place| cells & RING[place] != 0);
    let turned = |turn: usize| [1, 5].map(|way| live().map(|place| RING[(turn + way * place) % 6]).sum());
    (0..6).flat_map(turned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_neighbourhood_has_exactly_one_letter() {
        for (neighbours, counts) in [(MOORE, 1..=7), (HEXAGONAL, 2..=4)] {
            for cells in (0..512u16).filter(|cells| cells & !neighbours == 0 && counts.contains(&cells.count_ones())) {
                let shapes = shapes(cells.count_ones(), neighbours);
                assert_eq!(shapes.filter(|s| orientations(s.1, neighbours).contains(&cells)).count(), 1, "{cells:09b}");
            }
        }
    }
}
