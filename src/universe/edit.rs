//! Changing the cells or the rule.

use super::{Pattern, Universe};
use crate::error::{Error, Halt, Limit};
use crate::format::{Comment, Kind};
use crate::geometry::{Rect, Transform};
use crate::limits;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{self, Canvas, Held, Op, Tree};
use num_bigint::BigInt;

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
}

/// Edits. Each fails, changing nothing, if it would put live cells outside a bounded grid.
impl Universe {
    /// Changes the rule, and keeps the cells.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        self.edit_to(Pattern { rule, ..self.now.clone() })
    }

    /// Makes a pattern from [`snapshot`](Self::snapshot) or [`read`](Self::read) the present.
    /// Unlike [`load`](Self::load), this leaves what [`reset`](Self::reset) returns to.
    pub fn restore(&mut self, pattern: &Pattern) -> Result<(), Error> {
        self.check_owner(pattern)?;
        self.edit_to(pattern.clone())
    }

    /// Loads an empty universe at generation 0.
    pub fn load_empty(&mut self, rule: Rule) {
        let empty = Pattern::new(&mut self.store, Tree::EMPTY, rule);
        self.commit_load(empty);
    }

    /// Loads a random rectangle at generation 0, with its corner at (0, 0), or centred on a
    /// bounded grid. The same arguments give the same cells in every release.
    pub fn load_soup(&mut self, rule: Rule, width: u32, height: u32, percent: u8, seed: u64) -> Result<(), Error> {
        if u64::from(width) * u64::from(height) > limits::LISTED_CELLS {
            return Err(Error::Invalid(format!("a soup has at most {} cells", limits::LISTED_CELLS)));
        }
        if percent > 100 {
            return Err(Error::Invalid("a soup's density is at most 100 percent".into()));
        }
        let centred = rule.grid().is_some();
        let [left, top] = [width, height].map(|side| if centred { -i64::from(side / 2) } else { 0 });
        let cells = self.build(|store, _| {
            let (mut canvas, mut random) = (Canvas::new(store), SplitMix(seed));
            for y in (0..height).filter(|_| width > 0) {
                for x in (0..width).step_by(64) {
                    let bits = (0..(width - x).min(64))
                        .map(|bit| u64::from(random.next() % 100 < percent.into()) << bit)
                        .sum();
                    canvas.draw_bits(left + i64::from(x), top + i64::from(y), bits)?;
                }
            }
            canvas.finish()
        })?;
        let comments = [Comment::new(Kind::Name, &format!("soup {width} {height} {percent} {seed}"))].into();
        self.load(&Pattern { cells, comments, rule, generation: 0u32.into(), ..self.now.clone() })
    }

    /// Makes one cell live or dead.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<(), Error> {
        self.overlay(&Rect::new(x, y, 1u32, 1u32), if alive { Op::Or } else { Op::Minus })
    }

    /// Kills the cells inside a rectangle.
    pub fn clear(&mut self, rect: &Rect) -> Result<(), Error> {
        self.overlay(rect, Op::Minus)
    }

    /// Kills the cells outside a rectangle.
    pub fn crop(&mut self, rect: &Rect) -> Result<(), Error> {
        self.overlay(rect, Op::And)
    }

    /// Moves every cell.
    pub fn shift(&mut self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<(), Error> {
        let (dx, dy) = (dx.into(), dy.into());
        check_bits(dx.bits().max(dy.bits()))?;
        self.edit(|store, now| tree::shift(store, now, &dx, &dy))
    }

    /// Rotates or reflects every cell about (0, 0).
    pub fn transform(&mut self, transform: Transform) -> Result<(), Error> {
        self.edit(|store, now| tree::transform(store, now, transform))
    }

    /// Pastes a pattern's cells, transformed, with the corner of their box at (`x`, `y`).
    pub fn paste(
        &mut self,
        pattern: &Pattern,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        transform: Transform,
        mode: PasteMode,
    ) -> Result<(), Error> {
        self.check_owner(pattern)?;
        let (x, y) = (x.into(), y.into());
        check_bits(x.bits().max(y.bits()))?;
        self.edit(|store, now| {
            let turned = tree::transform(store, pattern.tree(), transform)?;
            let Some(bounds) = tree::bounds(store, turned) else { return Ok(now) };
            let placed = tree::shift(store, turned, &(&x - &bounds.x), &(&y - &bounds.y))?;
            if let PasteMode::Or | PasteMode::Xor = mode {
                return tree::combine(store, if mode == PasteMode::Or { Op::Or } else { Op::Xor }, now, placed);
            }
            let solid = tree::rectangle(store, &Rect { x: x.clone(), y: y.clone(), ..bounds })?;
            let outside = tree::combine(store, Op::Minus, now, solid)?;
            let inside = if mode == PasteMode::And { tree::combine(store, Op::And, now, placed)? } else { placed };
            tree::combine(store, Op::Or, outside, inside)
        })
    }

    fn overlay(&mut self, rect: &Rect, op: Op) -> Result<(), Error> {
        check_bits(rect.bits())?;
        self.edit(|store, now| tree::rectangle(store, rect).and_then(|solid| tree::combine(store, op, now, solid)))
    }

    fn edit(&mut self, change: impl FnMut(&mut Store, Tree) -> Result<Tree, Halt>) -> Result<(), Error> {
        let cells: Held = self.build(change)?;
        self.edit_to(Pattern { cells, ..self.now.clone() })
    }

    fn edit_to(&mut self, pattern: Pattern) -> Result<(), Error> {
        self.check_fit(pattern.tree(), &pattern.rule)?;
        self.commit_edit(pattern);
        Ok(())
    }

    pub(crate) fn check_owner(&self, pattern: &Pattern) -> Result<(), Error> {
        if pattern.owner.is(&self.store.monitor) {
            Ok(())
        } else {
            Err(Error::Invalid("the pattern belongs to another universe".into()))
        }
    }

    /// Checks that the cells are within the limit on coordinates, and within the rule's grid.
    pub(super) fn check_fit(&self, tree: Tree, rule: &Rule) -> Result<(), Error> {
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

pub(crate) fn check_bits(bits: u64) -> Result<(), Limit> {
    if bits > limits::BITS { Err(Limit::Bits) } else { Ok(()) }
}

/// Steele, Lea and Flood's SplitMix64. It is here, not in a crate, because a seed must give
/// the same soup for good.
struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
