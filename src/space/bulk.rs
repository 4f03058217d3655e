//! Many cells in and out at once, in machine words.

use super::Space;
use crate::base::cell::Cell;
use crate::base::error::{Error, Fault, Halt};
use crate::base::geometry::Coord;
use crate::engine::tree::{self, Canvas};
use crate::rule::Rule;
use crate::space::Pattern;

impl Space {
    /// The live cells given as (x, y), in any order, at generation 0.
    pub fn draw(&mut self, rule: Rule, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Pattern, Error> {
        self.draw_with(rule, |canvas| canvas.draw_scattered(cells.into_iter()))
    }

    /// As [`draw`](Self::draw), for cells given as (x, y, state). It fails if one has two states.
    pub fn draw_states(&mut self, rule: Rule, mut cells: Vec<(i64, i64, u8)>) -> Result<Pattern, Error> {
        cells.sort_unstable_by_key(|&(x, y, state)| (y, x, state));
        for (&(x, y, state), next) in cells.iter().zip(cells.iter().skip(1)) {
            if (x, y) == (next.0, next.1) && state != next.2 {
                return Err(Error::Invalid(format!("the cell ({x}, {y}) has both state {state} and state {}", next.2)));
            }
        }
        self.draw_with(rule, |canvas| {
            cells
                .into_iter()
                .try_for_each(|(x, y, state)| canvas.draw_state(&Coord::Small(x), &Coord::Small(y), 1, state))
        })
    }

    /// As [`draw`](Self::draw), for cells of any states, no two in one place.
    pub(crate) fn draw_cells(&mut self, rule: Rule, cells: impl IntoIterator<Item = Cell>) -> Result<Pattern, Error> {
        match rule.states() {
            2 => self.draw(rule, cells.into_iter().map(Cell::pair)),
            _ => self.draw_states(rule, cells.into_iter().map(|cell| (cell.x, cell.y, cell.state)).collect()),
        }
    }

    /// As [`draw`](Self::draw), for rows of states from the cell (0, 0) on.
    pub fn draw_board<'a>(&mut self, rule: Rule, rows: impl IntoIterator<Item = &'a [u8]>) -> Result<Pattern, Error> {
        self.draw_with(rule, |canvas| {
            for (row, y) in rows.into_iter().zip(0..) {
                row.chunks(64).zip((0..).step_by(64)).try_for_each(|(states, x)| canvas.draw_states(x, y, states))?;
            }
            Ok(())
        })
    }

    fn draw_with(&mut self, rule: Rule, draw: impl FnOnce(&mut Canvas) -> Result<(), Halt>) -> Result<Pattern, Error> {
        let mut canvas = Canvas::new(&mut self.engine.store);
        let tree = draw(&mut canvas).and(canvas.finish()).map_err(|halt| self.explain(halt))?;
        let pattern = Pattern::new(&mut self.engine.store, tree, rule);
        self.fitted(pattern)
    }

    /// Calls `visit` with the first x and y, the length and the state of each run of live cells along
    /// a row, in reading order. Runs that touch may come separately. It fails at a cell whose
    /// coordinates do not fit.
    pub fn for_each_run(&mut self, pattern: &Pattern, mut visit: impl FnMut(i64, i64, u64, u8)) -> Result<(), Error> {
        self.check_owner(pattern)?;
        // If memory runs short on the way, the next attempt skips the runs already visited.
        let mut visited = 0u64;
        self.with_room(|store| {
            let mut reached = 0;
            tree::for_each_state_run(store, pattern.tree(), |x, y, length, state| {
                let (&Coord::Small(x), &Coord::Small(y), Coord::Small(_), Ok(length)) =
                    (x, y, x.plus(length - 1), u64::try_from(length))
                else {
                    return Err(
                        Error::Invalid("the coordinates do not fit in 64 bits; shift or crop first".into()).into()
                    );
                };
                reached += 1;
                if reached > visited {
                    visited = reached;
                    visit(x, y, length, state);
                }
                Ok::<(), Fault>(())
            })
        })
    }
}
