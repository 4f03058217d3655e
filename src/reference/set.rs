//! The set stepper: live coordinates in a hash set, one generation at a time.

use super::StateMap;
use crate::rule::Rule;
use hashbrown::{HashMap, HashSet};

/// The live cells of a universe, on the unbounded plane or on its rule's grid.
///
/// ```
/// use hashlife::{Rule, reference::CellSet};
///
/// let mut blinker: CellSet = [(-1, 0), (0, 0), (1, 0)].into_iter().collect();
/// blinker.step(&Rule::default(), 0);
/// assert_eq!(blinker.cells(), [(0, -1), (0, 0), (0, 1)]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet {
    live: HashSet<(i64, i64)>,
}

/// A cell's neighbourhood, itself included, in the order of a rule's table.
pub(super) const AROUND: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

impl CellSet {
    /// Steps from `generation` to the next. Only the parity of `generation` matters, and only
    /// to B0 rules. Coordinates must stay within `i64`, and within the rule's grid.
    ///
    /// The set holds state 1 alone: a cell that takes another state leaves it, and is 0 to the
    /// next step. A [`StateMap`] follows rules of more states.
    pub fn step(&mut self, rule: &Rule, generation: u64) {
        if rule.is_binary() {
            return self.step_while(rule, generation, || true);
        }
        let mut states: StateMap = self.live.iter().map(|&cell| (cell, 1)).collect();
        states.step(rule, generation);
        *self = states.cells().into_iter().filter(|&(_, state)| state == 1).map(|(cell, _)| cell).collect();
    }

    /// As [`Self::step`] for a binary rule, but it gives up, leaving cells of no meaning, once `wanted` is false.
    pub(crate) fn step_while(&mut self, rule: &Rule, generation: u64, wanted: impl Fn() -> bool) {
        let cell_at = |position| rule.grid().map_or(Some(position), |grid| grid.cell_at(position));

        // Only a cell with a live one in its neighbourhood can be live next.
        let mut neighbourhoods: HashMap<(i64, i64), u16> = HashMap::new();
        for &(x, y) in self.live.iter().take_while(|_| wanted()) {
            let near = AROUND.iter().filter_map(|(dx, dy)| cell_at((x + dx, y + dy)));
            neighbourhoods.extend(near.map(|cell| (cell, 0)));
        }
        for (&(x, y), bits) in neighbourhoods.iter_mut().take_while(|_| wanted()) {
            for (dx, dy) in AROUND {
                let live = cell_at((x + dx, y + dy)).is_some_and(|cell| self.live.contains(&cell));
                *bits = *bits << 1 | u16::from(live);
            }
        }
        let table = &rule.tables()[(generation % 2) as usize];
        self.live = neighbourhoods.into_iter().filter(|&(_, bits)| table.next(bits)).map(|(cell, _)| cell).collect();
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.live.len()
    }

    /// The live cells as (x, y), in reading order.
    pub fn cells(&self) -> Vec<(i64, i64)> {
        let mut cells: Vec<_> = self.live.iter().copied().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells
    }
}

impl FromIterator<(i64, i64)> for CellSet {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Self {
        Self { live: cells.into_iter().collect() }
    }
}
