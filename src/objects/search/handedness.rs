//! Which way round a rule has its soups.
//!
//! apgsearch puts the highest bit of a row on the right. Where a rule cannot tell left from right
//! that changes no census, and the highest bit is on the left, as it is written.

use crate::base::geometry::Transform;
use crate::rule::{DecisionTree, Family, Rule, Table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handedness {
    AsWritten,
    Mirrored,
}

impl Handedness {
    pub fn of(rule: &Rule) -> Self {
        let are_mirrored = |tables: &[Table; 2]| tables.iter().all(|table| table.is_symmetric(Transform::FlipX));
        let has_mirror = match rule.family() {
            Family::Binary(tables) | Family::Generations(tables) => are_mirrored(tables),
            Family::Marked(under) | Family::Investigator(under) => are_mirrored(&under.tables),
            Family::Decided(tree) => tree.depends_on_place() || mirrors_soups(tree),
            Family::Larger(larger) => {
                larger.weights.chunks(2 * larger.reach as usize + 1).all(|row| row.iter().eq(row.iter().rev()))
            }
        };
        if has_mirror { Self::AsWritten } else { Self::Mirrored }
    }
}

/// Whether a tree treats each neighbourhood of states 0 and 1, which are all that a soup has,
/// as it does the mirror image.
fn mirrors_soups(tree: &DecisionTree) -> bool {
    let next = |cells: u16, rightwards: i8| {
        tree.next(tree.root(0, (0, 0)), |(x, y)| (cells >> (4 - 3 * y - rightwards * x) & 1) as u8)
    };
    (0..512).all(|cells| next(cells, 1) == next(cells, -1))
}
