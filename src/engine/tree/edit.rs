//! New trees from old: combined, shifted, turned and cropped. Each costs about the number of
//! distinct nodes, however many cells they hold, and returns a trimmed tree.

use super::rebuild::{Recipe, rebuild};
use super::{Tree, expand, trim};
use crate::base::error::Halt;
use crate::base::geometry::{Rect, Transform};
use crate::engine::kernel::{Leaf, Patch};
use crate::engine::store::{Id, Quad, Store};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use std::array::from_fn;

/// How two patterns combine, cell by cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// Where both have a cell, it takes the state of the second.
    Or,
    Xor,
    /// The cells keep the states of the first.
    And,
    /// The first without the second.
    Minus,
    /// The cells whose states differ, each in some state but 0.
    Unlike,
}

impl Recipe for Op {
    type Key = (Id, Id);

    fn shortcut(&self, (a, b): (Id, Id), _: u32) -> Option<Id> {
        match (self, a, b) {
            (Self::And, _, Id::EMPTY) | (Self::And | Self::Minus, Id::EMPTY, _) => Some(Id::EMPTY),
            (_, other, Id::EMPTY) | (_, Id::EMPTY, other) => Some(other),
            (Self::Or | Self::And, ..) => (a == b).then_some(a),
            (Self::Xor | Self::Minus | Self::Unlike, ..) => (a == b).then_some(Id::EMPTY),
        }
    }

    fn leaf(&self, store: &mut Store, (a, b): (Id, Id)) -> Result<Id, Halt> {
        store.leaf_from_slices(
            if *self == Self::Unlike { 1 } else { store.depth(a).max(store.depth(b)) },
            |store, number| {
                let (first, second) = (store.slice(a, number), store.slice(b, number));
                let outside = |slice: &Leaf, other: Id| slice.zip(store.bitmap(other), |cells, mask| cells & !mask);
                match self {
                    Self::Or => outside(first, b).zip(second, |a, b| a | b),
                    Self::Xor => outside(first, b).zip(&outside(second, a), |a, b| a | b),
                    Self::And => first.zip(store.bitmap(b), |cells, mask| cells & mask),
                    Self::Minus => outside(first, b),
                    Self::Unlike => unlike(&store.patch(a), &store.patch(b)),
                }
            },
        )
    }

    fn quadrants(&self, store: &Store, (a, b): (Id, Id), _: u32) -> [(Id, Id); 4] {
        let (a, b) = (store.children(a), store.children(b));
        from_fn(|index| (a[index], b[index]))
    }
}

fn unlike(first: &Patch, second: &Patch) -> Leaf {
    Leaf(from_fn(|y| (0..32).map(|x| u32::from(first[y][x] != second[y][x]) << x).sum()))
}

pub(crate) fn combine(store: &mut Store, op: Op, a: Tree, b: Tree) -> Result<Tree, Halt> {
    let level = a.level.max(b.level);
    let key = (expand(store, a, level)?.id, expand(store, b, level)?.id);
    let [id] = rebuild(store, &op, [key], level)?;
    trim(store, Tree { id, level })
}

/// Cuts a square out of four of its size, at an offset: the low bits of these numbers.
struct Straddle {
    x: BigUint,
    y: BigUint,
    /// Up to this level both offsets are zero.
    aligned: u64,
}

impl Recipe for Straddle {
    type Key = Quad;

    fn shortcut(&self, four: Quad, level: u32) -> Option<Id> {
        (u64::from(level) <= self.aligned || four == [Id::EMPTY; 4]).then_some(four[0])
    }

    fn leaf(&self, store: &mut Store, four: Quad) -> Result<Id, Halt> {
        let (x, y) = (within_leaf(&self.x), within_leaf(&self.y) as usize);
        let depth = four.into_iter().map(|leaf| store.depth(leaf)).fold(1, usize::max);
        store
            .leaf_from_slices(depth, |store, number| Leaf::straddling(four.map(|leaf| store.slice(leaf, number)), x, y))
    }

    fn quadrants(&self, store: &Store, four: Quad, level: u32) -> [Quad; 4] {
        let [left, top] = [&self.x, &self.y].map(|offset| usize::from(offset.bit(u64::from(level) - 1)));
        straddling_quadrants(store, four, left, top)
    }
}

/// Of the 4x4 children of four nodes, the four overlapping 2x2 groups from (`left`, `top`).
pub(super) fn straddling_quadrants(store: &Store, four: Quad, left: usize, top: usize) -> [Quad; 4] {
    let at = among_sixteen(four.map(|node| store.children(node)));
    from_fn(|quadrant| from_fn(|part| at(left + quadrant % 2 + part % 2, top + quadrant / 2 + part / 2)))
}

/// Finds a quadrant of one of four squares by its column and row.
#[inline]
pub(crate) fn among_sixteen<T: Copy>(squares: [[T; 4]; 4]) -> impl Fn(usize, usize) -> T {
    move |x, y| squares[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]
}

fn within_leaf(offset: &BigUint) -> u32 {
    offset.iter_u32_digits().next().unwrap_or(0) % 32
}

pub(crate) fn shift(store: &mut Store, tree: Tree, dx: &BigInt, dy: &BigInt) -> Result<Tree, Halt> {
    if tree.is_empty() || (dx.is_zero() && dy.is_zero()) {
        return trim(store, tree);
    }
    let Tree { id, level } = expand(store, tree, dx.bits().max(dy.bits()) as u32 + 1)?;
    let [x, y] = [dx, dy].map(|by| ((BigInt::one() << (level - 1)) - by).into_parts().1);
    let aligned = [&x, &y].into_iter().filter_map(BigUint::trailing_zeros).min().unwrap_or(u64::MAX);
    // Each quadrant of the result, one level up, straddles the tree and three empty squares.
    let keys: [Quad; 4] = from_fn(|quadrant| from_fn(|part| if part == 3 - quadrant { id } else { Id::EMPTY }));
    let quadrants = rebuild(store, &Straddle { x, y, aligned }, keys, level)?;
    let id = store.node(quadrants)?;
    trim(store, Tree { id, level: level + 1 })
}

/// Turns a square about its own centre.
impl Recipe for Transform {
    type Key = Id;

    fn shortcut(&self, id: Id, _: u32) -> Option<Id> {
        (id.is_empty() || *self == Self::Identity).then_some(id)
    }

    fn leaf(&self, store: &mut Store, id: Id) -> Result<Id, Halt> {
        store.leaf_from_slices(store.depth(id), |store, number| store.slice(id, number).transformed(*self))
    }

    fn quadrants(&self, store: &Store, id: Id, _: u32) -> Quad {
        let mut turned = [Id::EMPTY; 4];
        for (child, corner) in store.children(id).into_iter().zip([(-1, -1), (1, -1), (-1, 1), (1, 1)]) {
            let (x, y) = self.apply(corner);
            turned[usize::from(y > 0) * 2 + usize::from(x > 0)] = child;
        }
        turned
    }
}

/// Turns a pattern about the cell (0, 0).
pub(crate) fn transform(store: &mut Store, tree: Tree, transform: Transform) -> Result<Tree, Halt> {
    let [id] = rebuild(store, &transform, [tree.id], tree.level)?;
    // That turned it about the tree's centre, (-1/2, 1/2), which should have moved too.
    let (x, y) = transform.apply((-1, 1));
    shift(store, Tree { id, ..tree }, &((x + 1) / 2).into(), &((y - 1) / 2).into())
}

/// A solid rectangle.
///
/// At each level, a square that meets it is one of sixteen: along either axis it may hold the
/// rectangle's first line (bit 0 of its kind) and its last (bit 1).
pub(crate) fn rectangle(store: &mut Store, rect: &Rect) -> Result<Tree, Halt> {
    if rect.is_empty() {
        return Ok(Tree::EMPTY);
    }
    let mut tree = Tree { id: Id::EMPTY, level: Tree::LOWEST.max(rect.bits() as u32 + 2) };
    let corners = tree.offset_of(&rect.x, &rect.y).zip(tree.offset_of(&(rect.right() - 1), &(rect.bottom() - 1)));
    let ((left, top), (right, bottom)) = corners.expect("the level was chosen to cover it");
    let axes = [[left, right], [top, bottom]];

    let mut squares = [Id::EMPTY; 16];
    for (kind, square) in squares.iter_mut().enumerate() {
        let lines = |kind: usize, [first, last]: &[BigUint; 2]| {
            let start = if kind & 1 == 1 { within_leaf(first) } else { 0 };
            start..start.max(if kind & 2 == 2 { within_leaf(last) + 1 } else { 32 })
        };
        *square = store.leaf(&Leaf::rectangle(lines(kind % 4, &axes[0]), lines(kind / 4, &axes[1])))?;
    }
    for bit in Leaf::LEVEL..tree.level {
        store.monitor.check()?;
        let half_kind = |kind: usize, half: usize, axis: &[BigUint; 2]| {
            let [first, last] = axis.each_ref().map(|line| usize::from(line.bit(bit.into())));
            let outside = (kind & 1 == 1 && half < first) || (kind & 2 == 2 && half > last);
            (!outside).then_some(kind & (usize::from(half == first) | usize::from(half == last) << 1))
        };
        let below = squares;
        for (kind, square) in squares.iter_mut().enumerate() {
            *square = store.node(from_fn(|quadrant| {
                let kinds =
                    half_kind(kind % 4, quadrant % 2, &axes[0]).zip(half_kind(kind / 4, quadrant / 2, &axes[1]));
                kinds.map_or(Id::EMPTY, |(across, down)| below[down * 4 + across])
            }))?;
        }
    }
    tree.id = squares[15];
    trim(store, tree)
}

/// The part of a pattern inside a rectangle.
pub(crate) fn crop(store: &mut Store, tree: Tree, rect: &Rect) -> Result<Tree, Halt> {
    let solid = rectangle(store, rect)?;
    combine(store, Op::And, tree, solid)
}
