//! Changing the cells or the rule.

use super::Space;
use crate::base::answer::choices;
use crate::base::cell::Cell;
use crate::base::error::{Error, Halt};
use crate::base::geometry::{Rect, Transform};
use crate::base::limits::check_bits;
use crate::base::warning::Warning;
use crate::engine::store::Store;
use crate::engine::tree::{self, Op, Tree, check_coordinates, torus};
use crate::rule::Rule;
use crate::space::Pattern;
use num_bigint::{BigInt, BigUint};

choices! {
    /// How a pasted pattern meets the cells under it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum PasteMode {
        /// Its live cells are added.
        #[default]
        Or = "or",
        /// Its live cells flip those under them.
        Xor = "xor",
        /// Within its bounding box, only cells live in both stay.
        And = "and",
        /// Its bounding box is replaced, dead cells too.
        Copy = "copy",
        /// Its live cells kill those under them.
        Subtract = "subtract",
    }
}

choices! {
    /// How [`Space::combine`] takes two patterns, cell by cell.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Combination {
        /// Live in either.
        Or = "|",
        /// Live in both.
        And = "&",
        /// Live in just one.
        Xor = "^",
        /// Live in the first only.
        Minus = "-",
    }
}

impl PasteMode {
    /// The cells `under` a paste, with the cells that are `placed` in an `area`.
    fn apply(self, store: &mut Store, under: Tree, placed: Tree, area: &Rect) -> Result<Tree, Halt> {
        let inside = match self {
            Self::Or => return tree::combine(store, Op::Or, under, placed),
            Self::Xor => return tree::combine(store, Op::Xor, under, placed),
            Self::Subtract => return tree::combine(store, Op::Minus, under, placed),
            Self::And => tree::combine(store, Op::And, under, placed)?,
            Self::Copy => placed,
        };
        let solid = tree::rectangle(store, area)?;
        let outside = tree::combine(store, Op::Minus, under, solid)?;
        tree::combine(store, Op::Or, outside, inside)
    }
}

/// Edits. Each keeps the generation, and fails if it would put live cells outside a bounded grid.
impl Space {
    /// The same cells under another rule. Marks stay, and it fails if the rule cannot have them.
    pub fn with_rule(&mut self, pattern: &Pattern, mut rule: Rule) -> Result<Pattern, Error> {
        let marked = self.with_marks(pattern)?;
        if marked.tree() != pattern.tree() && !rule.counts_marks() {
            rule = rule.carrying_marks_of(&pattern.rule).ok_or_else(|| {
                Error::Invalid(format!("{rule} cannot have the marks of {}; drop the markings first", marked.rule))
            })?;
        }
        let marked = self.fitted(Pattern { rule: rule.with_marks(), ..marked })?;
        self.fold_marks(marked, &rule)
    }

    /// With one cell in a state, which the rule must have.
    pub fn set_state(
        &mut self,
        pattern: &Pattern,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        state: u8,
    ) -> Result<Pattern, Error> {
        let cell = Rect::new(x, y, 1u32, 1u32);
        if state <= 1 {
            return self.overlay(pattern, &cell, if state == 1 { Op::Or } else { Op::Minus });
        }
        check_bits(cell.bits())?;
        check_state(state, &pattern.rule.with_marks())?;
        self.edit_with_marks(pattern, |store, now| {
            let painted = tree::rectangle(store, &cell).and_then(|cell| tree::paint(store, cell, state))?;
            tree::combine(store, Op::Or, now, painted)
        })
    }

    /// Without the cells inside a rectangle.
    pub fn clear(&mut self, pattern: &Pattern, rect: &Rect) -> Result<Pattern, Error> {
        self.overlay(pattern, rect, Op::Minus)
    }

    /// With the cells of a rectangle replaced by a [soup](Self::soup) of its size.
    pub fn fill(&mut self, pattern: &Pattern, rect: &Rect, percent: u8, seed: u64) -> Result<Pattern, Error> {
        let [width, height] = [&rect.width, &rect.height].map(|side| side.try_into().unwrap_or(u32::MAX));
        let soup = self.soup(Rule::default(), width, height, percent, seed)?;
        let cleared = self.clear(pattern, rect)?;
        self.edit_with_marks(&cleared, |store, now| {
            tree::shift(store, soup.tree(), &rect.x, &rect.y)
                .and_then(|placed| tree::combine(store, Op::Or, now, placed))
        })
    }

    /// Without the cells outside a rectangle.
    pub fn crop(&mut self, pattern: &Pattern, rect: &Rect) -> Result<Pattern, Error> {
        self.overlay(pattern, rect, Op::And)
    }

    /// With every cell moved. On a torus, cells that pass an edge come in at the opposite one.
    pub fn shift(&mut self, pattern: &Pattern, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Pattern, Error> {
        let (dx, dy) = (dx.into(), dy.into());
        self.check_parity(pattern, &pattern.rule, pattern.rule.parity().far_residue(&dx, &dy), false);
        self.moved(pattern, dx, dy)
    }

    /// The same, with no warning of a change in parity.
    pub(crate) fn moved(
        &mut self,
        pattern: &Pattern,
        dx: impl Into<BigInt>,
        dy: impl Into<BigInt>,
    ) -> Result<Pattern, Error> {
        let (dx, dy) = (dx.into(), dy.into());
        check_bits(dx.bits().max(dy.bits()))?;
        self.edit_with_marks(pattern, |store, tree| torus::shift_on(store, tree, pattern.rule.grid(), &dx, &dy))
    }

    /// With every cell rotated or reflected about (0, 0), or among blocks or triangles, about a point beside it that
    /// keeps those whole. On a torus they wrap round, as in a shift.
    pub fn transform(&mut self, pattern: &Pattern, transform: Transform) -> Result<Pattern, Error> {
        let (parity, first) = (pattern.rule.parity(), pattern.rule.first_cell());
        let first = parity.residue(first) * -1;
        let back = parity.shift_after(transform) + first - transform.apply(first.pair()).into();
        self.edit_with_marks(pattern, |store, tree| {
            let turned = tree::transform(store, tree, transform)?;
            let turned = tree::shift(store, turned, &back.x.into(), &back.y.into())?;
            pattern.rule.grid().map_or(Ok(turned), |grid| torus::wrapped(store, turned, grid))
        })
    }

    /// With the cells of `source` pasted, transformed, with the corner of their box at (`x`, `y`).
    pub fn paste(
        &mut self,
        pattern: &Pattern,
        source: &Pattern,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        transform: Transform,
        mode: PasteMode,
    ) -> Result<Pattern, Error> {
        self.check_owner(source)?;
        let source = &if pattern.rule.counts_marks() { self.with_marks(source)? } else { source.clone() };
        self.check_states(source.tree(), &pattern.rule)?;
        check_backgrounds(pattern, source)?;
        let (x, y) = (x.into(), y.into());
        check_bits(x.bits().max(y.bits()))?;
        let turned = self.build(|store| tree::transform(store, source.tree(), transform))?;
        let bounds = tree::bounds(&self.engine.store, turned.tree()).unwrap_or(Rect::new(0, 0, 0u32, 0u32));
        let (dx, dy) = (&x - &bounds.x, &y - &bounds.y);
        let area = Rect { x, y, ..bounds };
        let (rule, parity) = (&pattern.rule, pattern.rule.parity());
        let first_turned = Cell::from(transform.apply(source.rule.first_cell().pair())) - parity.shift_after(transform);
        let moved = parity.far_residue(&dx, &dy) + first_turned - rule.first_cell();
        // Cells that come from another rule have no future to keep.
        if source.rule.steps_like(rule) {
            self.check_parity(source, rule, moved, source.is_out_of_step() != pattern.is_out_of_step());
        }
        let pasted = self.edit(pattern, |store, now| {
            tree::shift(store, turned.tree(), &dx, &dy).and_then(|placed| mode.apply(store, now, placed, &area))
        })?;
        let marks_mode = match mode {
            PasteMode::Or | PasteMode::Xor => PasteMode::Or,
            PasteMode::Copy => PasteMode::Copy,
            PasteMode::And | PasteMode::Subtract => return self.among_marks_of(pattern, pasted),
        };
        self.among_marks_of_both(pattern, source, pasted, |store, own, brought| {
            let turned = tree::transform(store, brought, transform)?;
            tree::shift(store, turned, &dx, &dy).and_then(|placed| marks_mode.apply(store, own, placed, &area))
        })
    }

    /// A source as it would be `generations` later under `rule`, for pasting in another phase. It
    /// runs on the unbounded plane, unless the grid of `rule` is its own.
    pub fn phase(&mut self, source: &Pattern, rule: &Rule, generations: impl Into<BigUint>) -> Result<Pattern, Error> {
        let rule = if source.rule == *rule { rule.clone() } else { rule.with_grid(None) };
        let mut start = self.with_rule(source, rule.without_marks())?;
        // Cells on a dead background must start from an even generation.
        if start.has_live_background() != source.has_live_background() {
            start = Pattern { generation: start.generation + 1u32, ..start };
        }
        check_backgrounds(&start, source)?;
        self.step(&start, generations)
    }

    /// The cells of two patterns of one rule, combined where they lie.
    pub fn combine(&mut self, pattern: &Pattern, other: &Pattern, how: Combination) -> Result<Pattern, Error> {
        self.check_owner(other)?;
        if pattern.rule != other.rule {
            return Err(Error::Invalid(format!("the rules differ: {} and {}", pattern.rule, other.rule)));
        }
        check_backgrounds(pattern, other)?;
        let op = match how {
            Combination::Or => Op::Or,
            Combination::And => Op::And,
            Combination::Xor => Op::Xor,
            Combination::Minus => Op::Minus,
        };
        let combined = self.edit(pattern, |store, now| tree::combine(store, op, now, other.tree()))?;
        match how {
            Combination::And | Combination::Minus => self.among_marks_of(pattern, combined),
            Combination::Or | Combination::Xor => {
                self.among_marks_of_both(pattern, other, combined, |store, own, more| {
                    tree::combine(store, Op::Or, own, more)
                })
            }
        }
    }

    /// Warns if some cells get another future when they are moved so, and put a generation `later` or not.
    fn check_parity(&mut self, cells: &Pattern, rule: &Rule, shift: Cell, later: bool) {
        if !cells.is_empty() && !rule.keeps_future(shift, later) {
            self.warn(Warning::OtherParity);
        }
    }

    fn overlay(&mut self, pattern: &Pattern, rect: &Rect, op: Op) -> Result<Pattern, Error> {
        check_bits(rect.bits())?;
        self.edit_with_marks(pattern, |store, now| {
            tree::rectangle(store, rect).and_then(|solid| tree::combine(store, op, now, solid))
        })
    }

    /// With other live cells, and no marks.
    pub(crate) fn edit(
        &mut self,
        pattern: &Pattern,
        mut change: impl FnMut(&mut Store, Tree) -> Result<Tree, Halt>,
    ) -> Result<Pattern, Error> {
        self.check_owner(pattern)?;
        let cells = self.build(|store| change(store, pattern.tree()))?;
        self.check_fit(cells.tree(), &pattern.rule).map(|()| pattern.with_cells(cells))
    }

    /// The pattern, if it is this space's, within the limit on coordinates, and within its rule's
    /// states and grid.
    pub(crate) fn fitted(&self, pattern: Pattern) -> Result<Pattern, Error> {
        self.check_owner(&pattern)?;
        self.check_states(pattern.tree(), &pattern.rule)?;
        self.check_fit(pattern.tree(), &pattern.rule).map(|()| pattern)
    }

    fn check_states(&self, tree: Tree, rule: &Rule) -> Result<(), Error> {
        let has_only_two_states = self.engine.store.sliced.len() == 1;
        if has_only_two_states || rule.states() == 256 {
            return Ok(());
        }
        check_state(tree::highest_state(&self.engine.store, tree).map_err(|halt| self.explain(halt))?, rule)
    }

    fn check_fit(&self, tree: Tree, rule: &Rule) -> Result<(), Error> {
        check_coordinates(&self.engine.store, tree)?;
        let Some((grid, bounds)) = rule.grid().and_then(|grid| Some((grid, tree::bounds(&self.engine.store, tree)?)))
        else {
            return Ok(());
        };
        if grid.margin(&bounds).is_some() {
            return Ok(());
        }
        let side = |side: u32| if side == 0 { "infinite".into() } else { side.to_string() };
        let (width, height) = (side(grid.width), side(grid.height));
        let place = if bounds.bits() <= 64 {
            format!(" ({} wide and {} high, from {},{})", bounds.width, bounds.height, bounds.x, bounds.y)
        } else {
            String::new()
        };
        Err(Error::OutsideGrid(format!(
            "the pattern{place} does not fit the {width}x{height} grid, whose corner is {},{}",
            grid.left(),
            grid.top()
        )))
    }
}

pub(super) fn check_state(state: u8, rule: &Rule) -> Result<(), Error> {
    if u32::from(state) < rule.states() {
        return Ok(());
    }
    Err(Error::Invalid(format!("state {state} does not exist in {rule}, which has {} states", rule.states())))
}

/// Under B0 without S8, what an odd generation stores are its dead cells, and those cannot stand
/// for the live cells of an even one.
pub(crate) fn check_backgrounds(pattern: &Pattern, source: &Pattern) -> Result<(), Error> {
    if source.is_empty() || pattern.has_live_background() == source.has_live_background() {
        return Ok(());
    }
    let [live, dead] = if pattern.has_live_background() { ["pattern", "source"] } else { ["source", "pattern"] };
    Err(Error::Invalid(format!(
        "under B0 the {live} is at an odd generation, where the background is live, but that of the {dead} is dead; \
         advance one of them by a generation"
    )))
}
