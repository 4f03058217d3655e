//! The live cells of a tree, in reading order.

use super::Tree;
use crate::error::Halt;
use crate::geometry::Coord;
use crate::leaf::Leaf;
use crate::monitor::Lease;
use crate::store::{Id, Store};

/// The squares of one level that share their rows, from left to right.
struct Band {
    y: Coord,
    level: u32,
    /// Each with its x, and how many copies of it lie side by side, which makes long runs cheap.
    squares: Vec<(Coord, Id, u128)>,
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
    while let Some(band) = bands.pop() {
        store.monitor.check()?;
        if band.level > Leaf::LEVEL {
            for half in [1, 0] {
                bands.extend(band.half(store, half)?);
            }
            continue;
        }
        for row in 0..32 {
            let y = band.y.plus(row as u128);
            for (x, leaf, copies) in &band.squares {
                let cells = store.bitmap(*leaf).0[row];
                let state_bits = || (1..store.depth(*leaf)).map(|number| store.slice(*leaf, number).0[row]);
                let state_at = |x: u32| 1 + state_bits().rev().fold(0, |state, bits| 2 * state + (bits >> x & 1) as u8);
                // The cells that are not like the one to their right.
                let ends = state_bits().fold(cells ^ cells >> 1, |ends, bits| ends | (bits ^ bits >> 1));
                if cells == !0 && ends << 1 == 0 {
                    visit(x, &y, copies.saturating_mul(32), state_at(0))?;
                    continue;
                }
                for copy in 0..if cells == 0 { 0 } else { *copies } {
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
        for (x, node, copies) in &self.squares {
            let [west, east] = store.children(*node).as_chunks().0[half];
            lease.reserve(&mut squares, 1)?;
            if west == east {
                squares.extend((!west.is_empty()).then(|| (x.clone(), west, copies.saturating_mul(2))));
                continue;
            }
            let lefts = std::iter::successors(Some(x.clone()), |x| (*copies > 1).then(|| x.plus_power(self.level)));
            for (x, _) in lefts.zip(0..*copies) {
                store.monitor.check()?;
                lease.reserve(&mut squares, 2)?;
                let middle = (!east.is_empty()).then(|| x.plus_power(level));
                squares.extend((!west.is_empty()).then_some((x, west, 1)));
                squares.extend(middle.map(|middle| (middle, east, 1)));
            }
        }
        let y = || if half == 0 { self.y.clone() } else { self.y.plus_power(level) };
        Ok((!squares.is_empty()).then(|| Self { y: y(), level, squares, lease }))
    }
}
