//! The shape that a rule's cells are drawn in, as its neighbourhood shows.

use super::{Family, Rule, Table};
use serde::Serialize;

/// The triangles are named by the one at (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tiling {
    Squares,
    /// A cell does not touch those to its north-east and south-west.
    Hexagons,
    TrianglesDown,
    TrianglesUp,
}

impl Rule {
    pub(crate) fn tiling(&self) -> Tiling {
        match self.family() {
            Family::Larger(larger) if larger.flips => {
                let corner = self.grid().map_or(0, |grid| grid.left() + grid.top());
                if corner % 2 == 0 { Tiling::TrianglesDown } else { Tiling::TrianglesUp }
            }
            Family::Larger(larger) => {
                let reach = larger.reach as i32;
                tiling_of(reach, |x, y| larger.weights[((y + reach) * (2 * reach + 1) + x + reach) as usize] != 0)
            }
            Family::Decided(tree) => tiling_of(1, |x, y| tree.inputs.contains(&(x as i8, y as i8))),
            Family::Binary(tables) | Family::Generations(tables) => tiling_of(1, |x, y| heeds(tables, x, y)),
            Family::Marked(under) | Family::Investigator(under) => tiling_of(1, |x, y| heeds(&under.tables, x, y)),
        }
    }
}

fn heeds(tables: &[Table; 2], x: i32, y: i32) -> bool {
    tables.iter().any(|table| (0..512).any(|cells| table.next(cells) != table.next(cells ^ 1 << (4 - 3 * y - x))))
}

/// Hexagons, if the neighbours stay the same when those are turned by a third of a circle.
fn tiling_of(reach: i32, is_neighbour: impl Fn(i32, i32) -> bool) -> Tiling {
    let square = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
    let mut neighbours = square.filter(|&(x, y)| (x, y) != (0, 0) && is_neighbour(x, y)).peekable();
    let has_any = neighbours.peek().is_some();
    let stays = |(x, y): (i32, i32)| (x - y).abs() <= reach && is_neighbour(-y, x - y);
    if has_any && neighbours.all(stays) { Tiling::Hexagons } else { Tiling::Squares }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_neighbourhood_gives_the_shape() {
        let tiling = |rule: &str| rule.parse::<Rule>().unwrap().tiling();
        for rule in ["B3/S23", "B2/S013V", "B/S", "W110", "WireWorld", "R5,C0,M1,S34..58,B34..45,NM"] {
            assert_eq!(tiling(rule), Tiling::Squares, "{rule}");
        }
        for rule in ["B2/S34H", "2/34/5H", "R3,C0,S5-9,B6-8,NH", "R2,C0,S2,B2,N3"] {
            assert_eq!(tiling(rule), Tiling::Hexagons, "{rule}");
        }
        assert_eq!(tiling("R1,C0,S3-5,B4,NL"), Tiling::TrianglesDown);
    }
}
