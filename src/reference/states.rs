//! The state stepper: the state of each cell that is not 0 in a hash map, one generation at a time.

use super::cell::next_state;
use crate::rule::Rule;
use hashbrown::{HashMap, HashSet};

/// The cells of a universe in a rule of any family, on the unbounded plane or on the rule's grid.
///
/// ```
/// use hashlife::reference::StateMap;
///
/// let mut pair: StateMap = [((0, 0), 1), ((1, 0), 1)].into_iter().collect();
/// pair.step(&"Brian's Brain".parse()?, 0);
/// assert_eq!(pair.cells(), [((0, -1), 1), ((1, -1), 1), ((0, 0), 2), ((1, 0), 2), ((0, 1), 1), ((1, 1), 1)]);
/// # Ok::<(), hashlife::RuleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateMap {
    states: HashMap<(i64, i64), u8>,
}

impl StateMap {
    /// Steps from `generation` to the next. Only the parity of `generation` can matter.
    /// Coordinates must stay within `i64`, and within the rule's grid. A state that
    /// the rule lacks is taken for 0.
    pub fn step(&mut self, rule: &Rule, generation: u64) {
        self.step_while(rule, generation, || true);
    }

    /// As [`Self::step`], but it gives up, leaving cells of no meaning, once `wanted` is false.
    pub(crate) fn step_while(&mut self, rule: &Rule, generation: u64, wanted: impl Fn() -> bool) {
        self.states.retain(|_, state| u32::from(*state) < rule.states());
        let cell_at = |position| rule.grid().map_or(Some(position), |grid| grid.cell_at(position));
        let state_at = |position| cell_at(position).and_then(|cell| self.states.get(&cell).copied()).unwrap_or(0);

        // Empty space stays empty, so only cells within reach of another state can change.
        let reach = i64::from(rule.reach());
        let mut near = HashSet::new();
        for &(x, y) in self.states.keys().take_while(|_| wanted()) {
            for dy in -reach..=reach {
                near.extend((-reach..=reach).filter_map(|dx| cell_at((x + dx, y + dy))));
            }
        }
        let next = |(x, y)| next_state(rule, generation, (x, y), |(dx, dy)| state_at((x + dx, y + dy)));
        *self = near.into_iter().take_while(|_| wanted()).map(|cell| (cell, next(cell))).collect();
    }

    /// A bound on the number of cells within `reach` of those that are not 0.
    pub(crate) fn most_within(&self, reach: u32) -> usize {
        let side = 2 * reach as usize + 1;
        let extent = |axis: fn(&(i64, i64)) -> i64| {
            let ends = self.states.keys().map(axis).min().zip(self.states.keys().map(axis).max());
            ends.map_or(0, |(least, most)| most.abs_diff(least) as usize).saturating_add(side)
        };
        let in_the_box = extent(|cell| cell.0).saturating_mul(extent(|cell| cell.1));
        in_the_box.min(self.population().saturating_mul(side * side))
    }

    /// The number of cells that are not 0.
    pub fn population(&self) -> usize {
        self.states.len()
    }

    /// The cells that are not 0, as ((x, y), state), in reading order.
    pub fn cells(&self) -> Vec<((i64, i64), u8)> {
        let mut cells: Vec<_> = self.states.iter().map(|(&cell, &state)| (cell, state)).collect();
        cells.sort_unstable_by_key(|&((x, y), _)| (y, x));
        cells
    }
}

impl FromIterator<((i64, i64), u8)> for StateMap {
    /// Cells in state 0 are left out.
    fn from_iter<I: IntoIterator<Item = ((i64, i64), u8)>>(cells: I) -> Self {
        Self { states: cells.into_iter().filter(|&(_, state)| state != 0).collect() }
    }
}
