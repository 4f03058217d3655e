//! Changing the cells or the rule.

use super::{Space, check_bits};
use crate::error::{Error, Halt};
use crate::geometry::{Rect, Transform};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{self, Op, Tree};
use num_bigint::{BigInt, BigUint};

/// How a pasted pattern meets the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PasteMode {
    /// Its live cells are added.
    #[default]
    Or,
    /// Its live cells flip those under them.
    Xor,
    /// Within its bounding box, only cells live in both stay.
    And,
    /// Its bounding box is replaced, dead cells too.
    Copy,
    /// Its live cells kill those under them.
    Subtract,
}

/// How [`Space::combine`] takes two patterns, cell by cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    /// Live in either.
    Or,
    /// Live in both.
    And,
    /// Live in just one.
    Xor,
    /// Live in the first only.
    Minus,
}

impl PasteMode {
    /// Each with the name that commands give it, the default first.
    pub const NAMES: &[(&str, Self)] =
        &[("or", Self::Or), ("xor", Self::Xor), ("and", Self::And), ("copy", Self::Copy), ("subtract", Self::Subtract)];
}

/// Edits. Each keeps the generation, and fails if it would put live cells outside a bounded grid.
impl Space {
    /// The same cells under another rule.
    pub fn with_rule(&self, pattern: &Pattern, rule: Rule) -> Result<Pattern, Error> {
        self.fitted(Pattern { rule, ..pattern.clone() })
    }

    /// With one cell made live or dead.
    pub fn set(
        &mut self,
        pattern: &Pattern,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        alive: bool,
    ) -> Result<Pattern, Error> {
        self.set_state(pattern, x, y, alive.into())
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
        check_state(state, &pattern.rule)?;
        self.edit(pattern, |store, now| {
            let painted = tree::rectangle(store, &cell).and_then(|cell| tree::paint(store, cell, state))?;
            tree::combine(store, Op::Or, now, painted)
        })
    }

    /// Without the cells inside a rectangle.
    pub fn clear(&mut self, pattern: &Pattern, rect: &Rect) -> Result<Pattern, Error> {
        self.overlay(pattern, rect, Op::Minus)
    }

    /// Without the cells outside a rectangle.
    pub fn crop(&mut self, pattern: &Pattern, rect: &Rect) -> Result<Pattern, Error> {
        self.overlay(pattern, rect, Op::And)
    }

    /// With every cell moved.
    pub fn shift(&mut self, pattern: &Pattern, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Pattern, Error> {
        let (dx, dy) = (dx.into(), dy.into());
        check_bits(dx.bits().max(dy.bits()))?;
        self.edit(pattern, |store, tree| tree::shift(store, tree, &dx, &dy))
    }

    /// With every cell rotated or reflected about (0, 0).
    pub fn transform(&mut self, pattern: &Pattern, transform: Transform) -> Result<Pattern, Error> {
        self.edit(pattern, |store, tree| tree::transform(store, tree, transform))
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
        self.check_states(source.tree(), &pattern.rule)?;
        let (x, y) = (x.into(), y.into());
        check_bits(x.bits().max(y.bits()))?;
        self.edit(pattern, |store, now| {
            let turned = tree::transform(store, source.tree(), transform)?;
            let Some(bounds) = tree::bounds(store, turned) else { return Ok(now) };
            let placed = tree::shift(store, turned, &(&x - &bounds.x), &(&y - &bounds.y))?;
            let inside = match mode {
                PasteMode::Or => return tree::combine(store, Op::Or, now, placed),
                PasteMode::Xor => return tree::combine(store, Op::Xor, now, placed),
                PasteMode::Subtract => return tree::combine(store, Op::Minus, now, placed),
                PasteMode::And => tree::combine(store, Op::And, now, placed)?,
                PasteMode::Copy => placed,
            };
            let solid = tree::rectangle(store, &Rect { x: x.clone(), y: y.clone(), ..bounds })?;
            let outside = tree::combine(store, Op::Minus, now, solid)?;
            tree::combine(store, Op::Or, outside, inside)
        })
    }

    /// A source as it would be `generations` later under `rule`, for pasting in another phase. It
    /// runs on the unbounded plane, unless the grid of `rule` is its own.
    pub fn phase(&mut self, source: &Pattern, rule: &Rule, generations: impl Into<BigUint>) -> Result<Pattern, Error> {
        let rule = if source.rule == *rule { rule.clone() } else { rule.with_grid(None) };
        self.step(&self.with_rule(source, rule)?, generations)
    }

    /// The cells of two patterns of one rule, combined where they lie.
    pub fn combine(&mut self, pattern: &Pattern, other: &Pattern, how: Combination) -> Result<Pattern, Error> {
        self.check_owner(other)?;
        if pattern.rule != other.rule {
            return Err(Error::Invalid(format!("the rules differ: {} and {}", pattern.rule, other.rule)));
        }
        let op = match how {
            Combination::Or => Op::Or,
            Combination::And => Op::And,
            Combination::Xor => Op::Xor,
            Combination::Minus => Op::Minus,
        };
        self.edit(pattern, |store, now| tree::combine(store, op, now, other.tree()))
    }

    fn overlay(&mut self, pattern: &Pattern, rect: &Rect, op: Op) -> Result<Pattern, Error> {
        check_bits(rect.bits())?;
        self.edit(pattern, |store, now| {
            tree::rectangle(store, rect).and_then(|solid| tree::combine(store, op, now, solid))
        })
    }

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
        let has_only_two_states = self.store.sliced.len() == 1;
        if has_only_two_states || rule.states() == 256 {
            return Ok(());
        }
        check_state(tree::highest_state(&self.store, tree).map_err(|halt| self.explain(halt))?, rule)
    }

    fn check_fit(&self, tree: Tree, rule: &Rule) -> Result<(), Error> {
        check_bits(u64::from(tree.level) - 2)?;
        let Some((grid, bounds)) = rule.grid().and_then(|grid| Some((grid, tree::bounds(&self.store, tree)?))) else {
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

fn check_state(state: u8, rule: &Rule) -> Result<(), Error> {
    if u32::from(state) < rule.states() {
        return Ok(());
    }
    Err(Error::Invalid(format!("state {state} does not exist in {rule}, which has {} states", rule.states())))
}
