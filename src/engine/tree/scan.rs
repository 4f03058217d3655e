//! The live cells of a tree, in reading order.

use super::Tree;
use crate::base::budget::Lease;
use crate::base::error::Halt;
use crate::base::geometry::Coord;
use crate::engine::kernel::{Leaf, bits};
use crate::engine::store::{Id, Store};

/// How many squares ahead of its use a node is fetched.
const AHEAD: usize = 12;
/// Up to this width, a half starts with room for as many squares as its band has.
const NARROW: usize = 1024;

/// A square with its x, and how many copies of it lie side by side, which makes long runs cheap.
type Square = (Coord, Id, u128);

/// The squares of one level that share their rows, from left to right.
struct Band {
    y: Coord,
    level: u32,
    squares: Vec<Square>,
    lease: Lease,
}

/// Calls `visit` with the first cell and the length of each run of live cells. Runs that touch
/// may come separately.
pub(crate) fn for_each_run<E: From<Halt>>(
    store: &Store,
    tree: Tree,
    mut visit: impl FnMut(&Coord, &Coord, u128) -> Result<(), E>,
) -> Result<(), E> {
    for_each_state_run(store, tree, |x, y, length, _| visit(x, y, length))
}

/// As [`for_each_run`], with runs of one state each, and that state.
pub(crate) fn for_each_state_run<E: From<Halt>>(
    store: &Store,
    tree: Tree,
    mut visit: impl FnMut(&Coord, &Coord, u128, u8) -> Result<(), E>,
) -> Result<(), E> {
    let (x, y) = tree.corner();
    let mut bands = vec![Band {
        y: y.into(),
        level: tree.level,
        squares: vec![(x.into(), tree.id, 1)],
        lease: store.monitor.lease(),
    }];
    let (mut occupied, mut lease) = (Vec::new(), store.monitor.lease());
    while let Some(band) = bands.pop() {
        store.monitor.check()?;
        if band.level > Leaf::LEVEL {
            for half in [1, 0] {
                bands.extend(band.half(store, half)?);
            }
            continue;
        }
        // Most rows of a sparse pattern's leaves are empty, and are never looked at.
        let groups = band.squares.chunks(64);
        occupied.clear();
        lease.reserve(&mut occupied, groups.len())?;
        occupied.extend(groups.clone().map(|group| leaves_by_row(store, group)));
        for row in 0..32 {
            let y = band.y.plus(row as u128);
            let leaves =
                groups.clone().zip(&occupied).flat_map(|(group, rows)| bits(rows[row]).map(|at| &group[at as usize]));
            for (x, leaf, copies) in leaves {
                let cells = store.bitmap(*leaf).0[row];
                let state_bits = || (1..store.depth(*leaf)).map(|number| store.slice(*leaf, number).0[row]);
                let state_at = |x: u32| 1 + state_bits().rev().fold(0, |state, bits| 2 * state + (bits >> x & 1) as u8);
                // The cells that are not like the one to their right.
                let ends = state_bits().fold(cells ^ cells >> 1, |ends, bits| ends | (bits ^ bits >> 1));
                if cells == !0 && ends << 1 == 0 {
                    visit(x, &y, copies.saturating_mul(32), state_at(0))?;
                    continue;
                }
                for copy in 0..*copies {
                    let mut cells = u64::from(cells);
                    while cells != 0 {
                        let start = cells.trailing_zeros();
                        let length = (ends >> start).trailing_zeros() + 1;
                        visit(&x.plus(32 * copy + u128::from(start)), &y, length.into(), state_at(start))?;
                        cells &= !0 << (start + length);
                    }
                    store.monitor.check()?;
                }
            }
        }
    }
    Ok(())
}

/// For each row, a bit for each of up to 64 leaves that has cells there.
fn leaves_by_row(store: &Store, leaves: &[Square]) -> [u64; 32] {
    let mut rows = [0; 32];
    for (at, (_, leaf, _)) in leaves.iter().enumerate() {
        bits(store.bitmap(*leaf).rows().into()).for_each(|row| rows[row as usize] |= 1 << at);
    }
    rows
}

/// Calls `visit` with each live cell.
pub(crate) fn for_each_cell<E: From<Halt>>(
    store: &Store,
    tree: Tree,
    mut visit: impl FnMut(&Coord, &Coord) -> Result<(), E>,
) -> Result<(), E> {
    for_each_run(store, tree, |x, y, length| {
        (0..length).try_for_each(|along| store.monitor.check().map_err(E::from).and_then(|()| visit(&x.plus(along), y)))
    })
}

impl Band {
    /// The upper (0) or lower (1) half, unless it is empty.
    fn half(&self, store: &Store, half: usize) -> Result<Option<Self>, Halt> {
        let level = self.level - 1;
        let (mut squares, mut lease) = (Vec::new(), self.lease.monitor().lease());
        lease.reserve(&mut squares, self.squares.len().min(NARROW) + 1)?;
        for (at, (x, node, copies)) in self.squares.iter().enumerate() {
            if let Some(&(_, coming, _)) = self.squares.get(at + AHEAD) {
                store.nodes.records().prefetch(coming);
            }
            let [west, east] = store.children(*node).as_chunks().0[half];
            if west == east {
                if !west.is_empty() {
                    lease.reserve(&mut squares, 1)?;
                    squares.push((x.clone(), west, copies.saturating_mul(2)));
                }
                continue;
            }
            let mut x = x.clone();
            for copy in 0..*copies {
                store.monitor.check()?;
                lease.reserve(&mut squares, 2)?;
                if copy > 0 {
                    x = x.plus_power(self.level);
                }
                if !west.is_empty() {
                    squares.push((x.clone(), west, 1));
                }
                if !east.is_empty() {
                    squares.push((x.plus_power(level), east, 1));
                }
            }
        }
        let y = || if half == 0 { self.y.clone() } else { self.y.plus_power(level) };
        Ok((!squares.is_empty()).then(|| Self { y: y(), level, squares, lease }))
    }
}
