//! A quick look at how much of the recent work StreamLife could have saved.

use crate::engine::kernel::{Kernel, Motion, Window};
use crate::engine::store::{Id, Store};

const SAMPLES: usize = 100;
/// A sample is judged by at most this many of its distinct squares on each level.
const BREADTH: usize = 12;
/// A sample of more levels than this does not count, as it would cost more than its stride.
const DEPTH: usize = 64;

/// Of the `recent` newest nodes, the share in percent that hold nothing but ships going both
/// ways along one axis.
pub(crate) fn opposing_share(store: &Store, kernel: &Kernel, recent: usize) -> usize {
    let samples = store.nodes.newest(recent, SAMPLES);
    100 * samples.filter(|&node| is_opposing(store, kernel, node)).count() / SAMPLES
}

fn is_opposing(store: &Store, kernel: &Kernel, node: Id) -> bool {
    let mut squares = vec![node];
    for depth in 0.. {
        let mut children: Vec<Id> =
            squares.iter().flat_map(|&node| store.children(node)).filter(|child| !child.is_empty()).collect();
        // The newest nodes may still be those of a step under a rule file.
        if children.first().is_some_and(|child| child.is_block()) {
            return false;
        }
        if children.first().is_none_or(|child| child.is_leaf()) {
            break;
        } else if depth == DEPTH {
            return false;
        }
        children.sort_unstable();
        children.dedup();
        squares = children.iter().copied().step_by(children.len().div_ceil(BREADTH)).collect();
    }
    let starts: Vec<Window> =
        squares.iter().map(|&node| Window::from_leaves(store.bitmaps(store.children(node)))).collect();
    let mut later = starts.clone();
    kernel.advance(&mut later, 4, false);
    (0..4).any(|axis| {
        let mut ways = starts.iter().zip(&later).map(|(start, later)| Motion::ways_along(axis, start, later));
        ways.try_fold([false; 2], |all, ways| ways.map(|ways| [all[0] | ways[0], all[1] | ways[1]])) == Some([true; 2])
    })
}
