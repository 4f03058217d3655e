//! The rotations and reflections that a rule cannot tell apart.
//!
//! A hexagonal rule is drawn on the square grid with a shear, so most of its twelve symmetries
//! are not among the eight of the square.

use super::table::{CENTRE, HEXAGONAL, MOORE, Table};
use crate::base::geometry::Transform;

/// A linear map of the grid onto itself: where it takes (1, 0) and (0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry([(i64, i64); 2]);

impl Symmetry {
    pub const SQUARE: [Self; 8] = Self::of_ring([(1, 0), (0, 1), (-1, 0), (0, -1)], 1);
    const HEXAGON: [Self; 12] = Self::of_ring([(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)], 2);

    /// The maps that turn or reverse a ring of neighbours, in which (0, 1) is `gap` after (1, 0).
    const fn of_ring<const SIDES: usize, const COUNT: usize>(ring: [(i64, i64); SIDES], gap: usize) -> [Self; COUNT] {
        let mut all = [Self([(0, 0); 2]); COUNT];
        let mut turn = 0;
        while turn < SIDES {
            all[turn] = Self([ring[turn], ring[(turn + gap) % SIDES]]);
            all[SIDES + turn] = Self([ring[turn], ring[(turn + SIDES - gap) % SIDES]]);
            turn += 1;
        }
        all
    }

    /// The symmetries of a rule with these tables: the square's, or the hexagon's if those are more.
    pub(super) fn of(tables: &[Table; 2]) -> Vec<Self> {
        if *tables == [Table::LIFE; 2] {
            return Self::SQUARE.into();
        }
        let those_of = |all: &[Self], neighbours: u16| -> Vec<Self> {
            all.iter().copied().filter(|map| tables.iter().all(|table| map.keeps(table, neighbours))).collect()
        };
        let (square, hexagon) = (those_of(&Self::SQUARE, MOORE), those_of(&Self::HEXAGON, HEXAGONAL));
        if square.len() < Self::SQUARE.len() && hexagon.len() > square.len() { hexagon } else { square }
    }

    /// The bits of a neighbourhood that these symmetries are of, with the centre.
    pub fn neighbourhood(symmetries: &[Self]) -> u16 {
        CENTRE | if symmetries.iter().all(|map| Self::SQUARE.contains(map)) { MOORE } else { HEXAGONAL }
    }

    /// The rotation or reflection of the square that it is, if it is one.
    pub fn transform(self) -> Option<Transform> {
        Transform::ALL.into_iter().find(|transform| [(1, 0), (0, 1)].map(|axis| transform.apply(axis)) == self.0)
    }

    pub fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let [across, down] = self.0;
        (x * across.0 + y * down.0, x * across.1 + y * down.1)
    }

    /// Whether a table reads only these `neighbours`, and cannot tell them from their images.
    fn keeps(self, table: &Table, neighbours: u16) -> bool {
        let image = |bit: i64| {
            let (x, y) = self.apply((1 - bit % 3, 1 - bit / 3));
            1 << ((1 - y) * 3 + (1 - x))
        };
        let moved = |cells: u16| (0..9).filter(|bit| cells >> bit & 1 == 1).map(image).sum();
        (0..512).all(|cells| table.next(cells) == table.next(moved(cells & (neighbours | CENTRE))))
    }
}
