//! Puts other cells in the place of each copy of an object. Like the search, it runs on the tree.

use super::find::{Search, torus_of};
use super::forms::{forms_of, in_rule_of, origin_of, sought_cells};
use crate::base::error::{Error, Halt};
use crate::base::geometry::{Coord, Rect};
use crate::engine::store::Store;
use crate::engine::tree::{self, Held, Op, Tree, torus};
use crate::objects::ash::Cell;
use crate::rule::Rule;
use crate::space::{Pattern, Space, check_backgrounds};
use num_bigint::BigUint;

impl Space {
    /// With `new` in the place of each copy of `old` that [`find_in`](Self::find_in) finds, and how many those
    /// are. `new` lies where it does beside `old` in their own coordinates, and is advanced and turned as the
    /// copy is. Without a `new`, the copies are erased.
    pub fn replace(
        &mut self,
        pattern: &Pattern,
        old: &Pattern,
        new: Option<&Pattern>,
        within: Option<&Rect>,
    ) -> Result<(Pattern, BigUint), Error> {
        let search = Search::new(self, pattern, within)?;
        let (rule, origin) = (&search.pattern.rule, origin_of(self, old, &search.pattern.rule)?);
        let (forms, _room) = forms_of(self, old, &search.pattern)?;
        let new = new.map(|new| in_rule_of(self, new, &search.pattern)).transpose()?;
        let nothing = self.build(|_| Ok(Tree::EMPTY))?;
        let (mut erased, mut added, mut count) = (nothing.clone(), nothing, BigUint::ZERO);
        for form in &forms {
            let places = search.places_of(self, form)?;
            if places.tree().is_empty() {
                continue;
            }
            count += self.with_room(|store| tree::population(store, places.tree()))?;
            erased = self.build(|store| stamped(store, &erased, &places, &form.cells, rule))?;
            let Some(new) = &new else { continue };
            let later = self.step(new, form.phase)?;
            check_backgrounds(&search.pattern, &later)?;
            let turned = |cell: Cell| form.symmetry.apply(cell) - form.corner;
            let cells: Vec<Cell> = copied_cells(self, &later, &origin)?.into_iter().map(turned).collect();
            let is_beyond = |side: u32| side > 0 && reach_of(&cells) > side.into();
            if torus_of(rule).is_some_and(|grid| is_beyond(grid.width) || is_beyond(grid.height)) {
                return Err(Error::OutsideGrid("the new cells lie further from the old than the grid is wide".into()));
            }
            added = self.build(|store| stamped(store, &added, &places, &cells, rule))?;
        }
        let edited = self.edit(&search.pattern, |store, now| {
            let [erased, added] =
                [&erased, &added].map(|cells| tree::shift(store, cells.tree(), &search.origin.0, &search.origin.1));
            let rest = tree::combine(store, Op::Minus, now, erased?)?;
            tree::combine(store, Op::Or, rest, added?)
        })?;
        Ok((self.among_marks_of(pattern, edited)?, count))
    }

    /// A copy of `other`, with its (0, 0) on each live cell. Where copies overlap, a cell is live if any has it.
    pub fn convolve(&mut self, pattern: &Pattern, other: &Pattern) -> Result<Pattern, Error> {
        let is_smaller = self.population(pattern)? < self.population(other)?;
        let (places, listed) = if is_smaller { (other, pattern) } else { (pattern, other) };
        let corner = self.bounds(listed).map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let cells = copied_cells(self, listed, &(corner.0.clone().into(), corner.1.clone().into()))?;
        self.edit(&pattern.on_plane(), |store, _| {
            tree::stamp(store, places.tree(), &cells).and_then(|all| tree::shift(store, all, &corner.0, &corner.1))
        })
    }
}

fn copied_cells(space: &mut Space, shape: &Pattern, origin: &(Coord, Coord)) -> Result<Vec<Cell>, Error> {
    sought_cells(space, shape, origin).map_err(|error| match error {
        Error::Invalid(_) => {
            let most = crate::base::limits::SOUGHT_CELLS;
            Error::Invalid(format!("what is copied must have at most {most} cells, within 2^32 of its place"))
        }
        error => error,
    })
}

/// Some `earlier` cells, and a copy of `cells` at each of some places. Copies wrap round a torus.
fn stamped(store: &mut Store, earlier: &Held, places: &Held, cells: &[Cell], rule: &Rule) -> Result<Tree, Halt> {
    let copies = match torus_of(rule) {
        None => tree::stamp(store, places.tree(), cells)?,
        Some(grid) => {
            let around = torus::surrounded(store, places.tree(), grid, reach_of(cells))?;
            tree::stamp(store, around, cells).and_then(|copies| torus::cropped(store, copies, grid))?
        }
    };
    tree::combine(store, Op::Or, earlier.tree(), copies)
}

/// How far some cells lie from (0, 0), along either axis.
fn reach_of(cells: &[Cell]) -> u64 {
    cells.iter().map(|cell| cell.x.unsigned_abs().max(cell.y.unsigned_abs())).max().unwrap_or(0)
}
