//! The rotations and reflections that a rule cannot tell apart.
//!
//! Hexagons and triangles are drawn on the square grid out of shape, so most of their twelve symmetries
//! are not among the eight of the square.

use super::table::{CENTRE, HEXAGONAL, MOORE, Table};
use super::{Family, Parity, Rule};
use crate::base::cell::{Area, Cell};
use crate::base::geometry::Transform;

/// A map of the grid onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// Where it takes the moves (1, 0) and (0, 1). Among triangles, those are moves between their corners.
    axes: [(i64, i64); 2],
    /// It turns about a cell, the middle of a block, or the tip of a triangle.
    parity: Parity,
}

impl Symmetry {
    pub const SQUARE: [Self; 8] = Self::of_ring([(1, 0), (0, 1), (-1, 0), (0, -1)], 1);
    const HEXAGON: [Self; 12] = Self::of_ring([(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)], 2);

    /// The maps that turn or reverse a ring of neighbours, in which (0, 1) is `gap` after (1, 0).
    const fn of_ring<const SIDES: usize, const COUNT: usize>(ring: [(i64, i64); SIDES], gap: usize) -> [Self; COUNT] {
        let mut all = [Self { axes: [(0, 0); 2], parity: Parity::Any }; COUNT];
        let mut turn = 0;
        while turn < SIDES {
            all[turn].axes = [ring[turn], ring[(turn + gap) % SIDES]];
            all[SIDES + turn].axes = [ring[turn], ring[(turn + SIDES - gap) % SIDES]];
            turn += 1;
        }
        all
    }

    /// The symmetries of a rule, from the identity on: the square's, or the hexagon's if those are more.
    pub(super) fn of(rule: &Rule) -> Vec<Self> {
        let parity = rule.parity();
        let those_of = |all: &[Self]| -> Vec<Self> {
            let maps = all.iter().map(|&map| Self { parity, ..map });
            maps.filter(|map| map.axes == all[0].axes || map.keeps(rule)).collect()
        };
        match parity {
            _ if rule.is_life() => Self::SQUARE.into(),
            Parity::Blocks => those_of(&Self::SQUARE),
            Parity::Triangles => those_of(&Self::HEXAGON),
            Parity::Any => match those_of(&Self::SQUARE) {
                square if square.len() == Self::SQUARE.len() => square,
                square => std::cmp::max_by_key(those_of(&Self::HEXAGON), square, Vec::len),
            },
        }
    }

    /// Whether any of some symmetries is one of the hexagon that the square lacks.
    pub fn are_hexagonal(symmetries: &[Self]) -> bool {
        symmetries.iter().any(|map| map.parity == Parity::Any && !Self::SQUARE.contains(map))
    }

    /// The rotation or reflection of the square that it is, but for a shift, if it is one.
    pub fn transform(self) -> Option<Transform> {
        let is_like =
            |transform: Transform, cell: Cell| self.offset(Cell::ZERO, cell) == transform.apply(cell.pair()).into();
        Transform::ALL
            .into_iter()
            .find(|&transform| Area::of(&[Cell::ZERO]).grown(1).squares(0).all(|cell| is_like(transform, cell)))
    }

    /// Where a cell goes. It keeps its state.
    #[inline]
    pub fn apply(self, cell: Cell) -> Cell {
        let [across, down] = self.axes;
        let turned = |x: i64, y: i64| (x * across.0 + y * down.0, x * across.1 + y * down.1);
        let (x, y) = match self.parity {
            Parity::Any => turned(cell.x, cell.y),
            Parity::Blocks => {
                let (x, y) = turned(2 * cell.x - 1, 2 * cell.y - 1);
                ((x + 1) / 2, (y + 1) / 2)
            }
            Parity::Triangles => {
                // The centre of a triangle, in thirds of a side, from the tip of the one at (0, 0).
                let height = 3 * cell.y - 2 + ((cell.x ^ cell.y) & 1);
                let (along, height) = turned((3 * cell.x + height) / 2, height);
                ((2 * along - height) / 3, height.div_euclid(3) + 1)
            }
        };
        Cell { x, y, ..cell }
    }

    /// Some cells, rotated or reflected, and counted from the corner of their new box, or from as near to it as
    /// their parity allows. They are in no order.
    pub fn oriented(self, cells: &[Cell]) -> Vec<Cell> {
        let mut turned: Vec<Cell> = cells.iter().map(|&cell| self.apply(cell)).collect();
        let corner = self.parity.anchor(Area::of(&turned).low);
        turned.iter_mut().for_each(|cell| *cell = *cell - corner);
        turned
    }

    /// What an offset from a cell becomes.
    fn offset(self, from: Cell, offset: Cell) -> Cell {
        self.apply(from + offset) - self.apply(from)
    }

    fn keeps(self, rule: &Rule) -> bool {
        let block = Area { low: Cell::ZERO, high: Cell::new(1, 1) };
        let mut places = block.squares(0).filter(|&place| self.parity.residue(place) == place);
        match rule.family() {
            Family::Binary(tables) | Family::Generations(tables) => tables.iter().all(|table| self.keeps_table(table)),
            Family::Marked(under) | Family::Investigator(under) => {
                let is_beside_any = Table::from_fn(|cells| cells & under.neighbours != 0);
                under.tables.iter().chain([&is_beside_any]).all(|table| self.keeps_table(table))
            }
            Family::Decided(tree) => places.all(|place| {
                (0..1 + u64::from(rule.alternates())).all(|time| {
                    let roots = [place, self.apply(place)].map(|cell| tree.root(time, cell.pair()));
                    tree.is_mirrored(rule.states(), roots, |(x, y)| {
                        self.offset(place, Cell::new(x.into(), y.into())).pair()
                    })
                })
            }),
            Family::Larger(larger) => places.all(|place| {
                Area::of(&[Cell::ZERO]).grown(larger.reach.into()).squares(0).all(|offset| {
                    let weight = larger.weight(place.pair(), offset.pair());
                    weight == 0 || weight == larger.weight(self.apply(place).pair(), self.offset(place, offset).pair())
                })
            }),
        }
    }

    /// Whether a table reads only the neighbours that this map is of, and cannot tell them from their images.
    fn keeps_table(self, table: &Table) -> bool {
        let neighbours = if Self::SQUARE.contains(&self) { MOORE } else { HEXAGONAL };
        let image = |bit: i64| {
            let Cell { x, y, .. } = self.apply(Cell::new(1 - bit % 3, 1 - bit / 3));
            1 << ((1 - y) * 3 + (1 - x))
        };
        let moved = |cells: u16| (0..9).filter(|bit| cells >> bit & 1 == 1).map(image).sum();
        (0..512).all(|cells| table.next(cells) == table.next(moved(cells & (neighbours | CENTRE))))
    }
}

impl Rule {
    /// The symmetries among which an apgcode is chosen. In Catagolue, a rule file has all of a grid's, or none.
    pub(crate) fn symmetries_of_codes(&self) -> &[Symmetry] {
        let all = self.symmetries();
        let is_whole = all.len() == Symmetry::SQUARE.len() || all.len() == Symmetry::HEXAGON.len();
        if is_whole || self.source().is_none() { all } else { &all[..1] }
    }
}
