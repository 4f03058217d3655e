//! Small coordinates for cells that may lie any distance apart.
//!
//! Along each axis, every very long gap between cells is shortened. Order and parity are kept, and so is
//! every distance that matters to what happens soon.

use super::cells::{Area, Cell};
use crate::base::geometry::{Coord, Rect};
use num_bigint::BigInt;

/// Longer gaps are shortened to this. Millions of them still fit in a word.
const FAR: i64 = 1 << 36;

/// Where the cells of a list really are. The default has them where they say.
#[derive(Clone, Default)]
pub(crate) struct Frame {
    axes: [Axis; 2],
}

/// Each stretch between long gaps: its first small coordinate, and what makes those true.
#[derive(Clone, Default)]
struct Axis(Vec<(i64, BigInt)>);

impl Frame {
    /// A frame for some cells, and the cells in it.
    pub fn around(cells: &[(Coord, Coord, u8)]) -> (Self, Vec<Cell>) {
        let (across, xs) = Axis::squeeze(cells.iter().map(|cell| &cell.0));
        let (down, ys) = Axis::squeeze(cells.iter().map(|cell| &cell.1));
        (
            Self { axes: [across, down] },
            xs.into_iter().zip(ys).zip(cells).map(|(place, cell)| Cell::from(place).in_state(cell.2)).collect(),
        )
    }

    /// Whether cells are where they say.
    pub fn is_plain(&self) -> bool {
        self.axes[0].0.is_empty()
    }

    /// The true x and y of a position near some cell.
    pub fn place(&self, cell: Cell) -> (BigInt, BigInt) {
        (self.axes[0].place(cell.x), self.axes[1].place(cell.y))
    }

    pub fn rect(&self, area: Area) -> Rect {
        let ((x, y), (right, bottom)) = (self.place(area.low), self.place(area.high));
        Rect { width: (right - &x + 1u32).into_parts().1, height: (bottom - &y + 1u32).into_parts().1, x, y }
    }
}

impl Axis {
    fn squeeze<'a>(coordinates: impl Iterator<Item = &'a Coord>) -> (Self, Vec<i64>) {
        let mut order: Vec<(&Coord, usize)> = coordinates.zip(0..).collect();
        order.sort_unstable_by(|a, b| match (a.0, b.0) {
            (Coord::Small(a), Coord::Small(b)) => a.cmp(b),
            (a, b) => a.to_big().cmp(&b.to_big()),
        });
        let (mut stretches, mut squeezed) = (Vec::new(), vec![0; order.len()]);
        let (mut small, mut previous) = (0, None);
        for (coordinate, index) in order {
            match previous.and_then(|previous| coordinate.beyond(previous)).filter(|&gap| gap < FAR as u128) {
                Some(gap) => small += gap as i64,
                None => {
                    small += FAR + i64::from(coordinate.to_big().bit(0) != (small % 2 == 1));
                    stretches.push((small, coordinate.to_big() - small));
                }
            }
            squeezed[index] = small;
            previous = Some(coordinate);
        }
        (Self(stretches), squeezed)
    }

    fn place(&self, small: i64) -> BigInt {
        let later = self.0.partition_point(|(first, _)| first - FAR / 2 <= small);
        self.0.get(later.saturating_sub(1)).map_or(small.into(), |(_, offset)| offset + small)
    }
}
