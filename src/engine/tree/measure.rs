//! Questions about a tree that build nothing: a cell, the population, the bounds, the digest.

use super::{Fold, Part, Tree};
use crate::base::error::{Halt, Limit};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Cache, Id, Quad, Store};
use num_bigint::{BigInt, BigUint};
use sha2::{Digest, Sha256};
use std::ops::{AddAssign, Mul};

/// The leaf that holds a cell, and the cell's column and row in it.
pub(super) fn leaf_at(store: &Store, tree: Tree, x: &BigInt, y: &BigInt) -> Option<(Id, usize, usize)> {
    let (x, y) = tree.offset_of(x, y)?;
    let quadrant = |bit: u32| usize::from(y.bit(bit.into())) * 2 + usize::from(x.bit(bit.into()));
    let leaf = (Leaf::LEVEL..tree.level).rev().fold(tree.id, |node, bit| store.children(node)[quadrant(bit)]);
    let [x, y] = [&x, &y].map(|offset| offset.iter_u32_digits().next().unwrap_or(0) as usize % 32);
    Some((leaf, x, y))
}

pub(crate) fn population(store: &Store, tree: Tree) -> Result<BigUint, Halt> {
    if let Some(cells) = count_if_small(store, tree) {
        return Ok(cells.into());
    }
    match tree.level {
        ..32 => count::<u64>(store, tree).map(Into::into),
        32..64 => count::<u128>(store, tree).map(Into::into),
        _ => count::<BigUint>(store, tree),
    }
}

/// Visits every square that has cells, unless there are many. While they are few, that is quicker
/// than finding out which of them recur.
fn count_if_small(store: &Store, tree: Tree) -> Option<u32> {
    const MOST: usize = 512;
    let (mut squares, mut found, mut cells) = ([tree.id; MOST + 4], 1, 0);
    for next in 0..MOST {
        if next == found {
            return Some(cells);
        } else if found > MOST {
            break;
        } else if squares[next].is_leaf() {
            cells += store.bitmap(squares[next]).population();
            continue;
        }
        for child in store.children(squares[next]) {
            squares[found] = child;
            found += usize::from(!child.is_empty());
        }
    }
    None
}

fn count<N>(store: &Store, tree: Tree) -> Result<N, Halt>
where
    N: Default + From<u32> + Mul<Output = N> + for<'a> AddAssign<&'a N>,
{
    let mut total = N::default();
    tally(store, tree, |Tally::<N> { leaves, times }| {
        let cells: u32 = store.bitmaps(leaves).into_iter().map(Leaf::population).sum();
        total += &(times * N::from(cells));
    })?;
    Ok(total)
}

/// A node of the lowest level, and how often it occurs.
pub(super) struct Tally<N> {
    pub leaves: Quad,
    pub times: N,
}

/// Counts from the top, by how often each node occurs. Only two levels are held at a time,
/// where counting from the bottom would keep a huge number for every node of a deep tree.
pub(super) fn tally<N>(store: &Store, tree: Tree, mut visit: impl FnMut(Tally<N>)) -> Result<(), Halt>
where
    N: Default + From<u32> + for<'a> AddAssign<&'a N>,
{
    let mut below: Cache<Id, N> = Cache::new(&store.monitor);
    let (mut nodes, mut lease) = (vec![(tree.id, N::from(1))], store.monitor.lease());
    for _ in Tree::LOWEST..tree.level {
        for group in nodes.chunks(64) {
            group.iter().for_each(|&(node, _)| store.nodes.records().prefetch(node));
            for (node, times) in group {
                for child in store.children(*node).into_iter().filter(|child| !child.is_empty()) {
                    *below.get_or_default(child)? += times;
                }
            }
        }
        nodes.clear();
        lease.reserve(&mut nodes, below.len())?;
        nodes.extend(below.drain());
    }
    for group in nodes.chunks_mut(32) {
        store.monitor.check()?;
        group.iter().for_each(|&(node, _)| store.nodes.records().prefetch(node));
        group.iter().flat_map(|&(node, _)| store.children(node)).for_each(|leaf| store.leaves.records().prefetch(leaf));
        for (node, times) in group {
            visit(Tally { leaves: store.children(*node), times: std::mem::take(times) });
        }
    }
    Ok(())
}

/// The smallest rectangle that holds every live cell.
pub(crate) fn bounds(store: &Store, tree: Tree) -> Option<Rect> {
    if tree.is_empty() {
        return None;
    }
    let [left, right, top, bottom] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, side)| edge(store, tree, axis, side));
    let (x, y) = tree.corner();
    Some(Rect {
        width: right - &left + 1u32,
        height: bottom - &top + 1u32,
        x: x + BigInt::from(left),
        y: y + BigInt::from(top),
    })
}

/// The offset of the first (`side` 0) or last live column (`axis` 0) or row, found by following
/// the distinct squares along that edge.
fn edge(store: &Store, tree: Tree, axis: usize, side: usize) -> BigUint {
    let mut offset = BigUint::ZERO;
    let (mut squares, mut next) = (vec![tree.id], Vec::new());
    for bit in (Leaf::LEVEL..tree.level).rev() {
        for half in [side, 1 - side] {
            let children = squares.iter().flat_map(|&node| store.children(node).into_iter().enumerate());
            next.extend(
                children.filter(|&(at, child)| at >> axis & 1 == half && !child.is_empty()).map(|(_, child)| child),
            );
            if !next.is_empty() {
                offset.set_bit(bit.into(), half == 1);
                break;
            }
        }
        next.sort_unstable();
        next.dedup();
        squares.clear();
        std::mem::swap(&mut squares, &mut next);
    }
    let lines_of = if axis == 0 { Leaf::columns } else { Leaf::rows };
    let lines = squares.iter().fold(0, |all, &leaf| all | lines_of(store.bitmap(leaf)));
    offset + if side == 0 { lines.trailing_zeros() } else { lines.ilog2() }
}

/// The digest of a tree whose bounds start at (0, 1), the corner of its south-east quadrant.
/// It is a promise to users, and is defined in docs/commands.md.
pub(crate) fn digest(store: &Store, tree: Tree) -> Result<[u8; 32], Halt> {
    let square: [u8; 32] = hash_of_square(store, store.children(tree.id)[3], tree.level - 1)?;
    Ok(Sha256::digest(square).into())
}

/// A shorter digest of the cells where they lie, which takes far less memory to find.
pub(crate) fn checksum(store: &Store, tree: Tree) -> Result<[u8; 8], Halt> {
    hash_of_square(store, tree.id, tree.level)
}

/// Each square's value is the first `N` bytes of the SHA-256 of its cells, or of its quadrants' values.
fn hash_of_square<const N: usize>(store: &Store, square: Id, level: u32) -> Result<[u8; N], Halt>
where
    [u8; N]: Default,
{
    Fold::<[u8; N]>::new(&store.monitor).value(store, square, level, |part| {
        let hash = match part {
            Part::Leaf(_, id) if id.is_sliced() => {
                Sha256::new_with_prefix([2]).chain_update(store.patch(id).as_flattened())
            }
            Part::Leaf(leaf, _) => {
                Sha256::new_with_prefix([0]).chain_update(leaf.0.map(u32::to_le_bytes).as_flattened())
            }
            Part::Node(_, quadrants) => Sha256::new_with_prefix([1]).chain_update(quadrants.as_flattened()),
        };
        Ok(*hash.finalize().first_chunk().expect("a value is at most a whole hash"))
    })
}

/// Fails if a live cell has a coordinate past the limit.
pub(crate) fn check_coordinates(store: &Store, tree: Tree) -> Result<(), Limit> {
    if u64::from(tree.level) <= limits::BITS {
        return Ok(());
    }
    let Some(bounds) = bounds(store, tree) else { return Ok(()) };
    let edges = [bounds.right() - 1u32, bounds.bottom() - 1u32, bounds.x, bounds.y];
    edges.iter().try_for_each(|edge| limits::check_bits(edge.bits()))
}
