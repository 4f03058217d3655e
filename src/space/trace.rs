//! Where a pattern has been: its envelope, and when it first reaches a place.
//!
//! Both step it under its rule with one more state, for the cells that were once live. That is
//! memoised like any other step, so neither has to look at each generation.

use super::Space;
use crate::base::cell::Cell;
use crate::base::error::{Error, Fault};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::engine::step::Scale;
use crate::engine::stride::{Engine, Run};
use crate::engine::tiles::GridTiles;
use crate::engine::tree;
use crate::rule::{Family, Underlying};
use crate::space::Pattern;
use num_bigint::{BigInt, BigUint};
use std::time::Duration;

/// A run that waits for a cell in a rectangle.
pub(crate) struct Reaching {
    start: Pattern,
    traced: Pattern,
    target: Rect,
    /// The generation at which it gives up.
    last: BigUint,
}

impl Space {
    /// Every cell that is live now or in any of the next `generations`, at the present generation.
    /// The rule must have two states, and no B0.
    ///
    /// ```
    /// use hashlife::{Rule, Space};
    ///
    /// let mut space = Space::default();
    /// let blinker = space.draw(Rule::default(), [(0, 0), (1, 0), (2, 0)])?;
    /// let cross = space.envelope(&blinker, u128::MAX)?;
    /// assert_eq!(space.population(&cross)?, 5u32.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn envelope(&mut self, pattern: &Pattern, generations: impl Into<BigUint>) -> Result<Pattern, Error> {
        let traced = self.step(&self.traced(pattern, "an envelope")?, generations)?;
        let envelope = self.edit(pattern, |store, _| tree::paint(store, traced.tree(), 1))?;
        self.among_marks_of(pattern, envelope)
    }

    /// The pattern at the first generation at which a cell in `rect` is live, and true; or if
    /// that is not within `limit` generations, the pattern then, and false. The rule must have two
    /// states, and no B0.
    pub fn reach(
        &mut self,
        pattern: &Pattern,
        rect: &Rect,
        limit: impl Into<BigUint>,
    ) -> Result<(Pattern, bool), Error> {
        let mut run = self.start_reaching(pattern, rect, &pattern.generation + limit.into())?;
        loop {
            if let Some(has_arrived) = self.reach_further(&mut run, Duration::MAX)? {
                return Ok((self.reached(&run)?, has_arrived));
            }
        }
    }

    /// A limit for [`reach`](Self::reach) that gives even a slow ship the time to get there.
    pub fn reach_limit(&self, pattern: &Pattern, rect: &Rect) -> Result<BigUint, Error> {
        const GENERATIONS_PER_CELL: u32 = 1000;
        let way = self.bounding_box(pattern)?.map(|bounds| distance(&bounds, rect)).unwrap_or_default();
        Ok(way * GENERATIONS_PER_CELL + limits::DEFAULT_LIMIT)
    }

    pub(crate) fn start_reaching(&self, start: &Pattern, target: &Rect, last: BigUint) -> Result<Reaching, Error> {
        Ok(Reaching { start: start.clone(), traced: self.traced(start, "reach")?, target: target.clone(), last })
    }

    /// Takes a stride, or the part of one before a `pause`. At the end it says whether a cell has arrived.
    pub(crate) fn reach_further(&mut self, run: &mut Reaching, pause: Duration) -> Result<Option<bool>, Error> {
        let has_arrived = self.has_been_in(&run.traced, &run.target)?;
        if has_arrived || run.traced.generation >= run.last {
            return Ok(Some(has_arrived));
        }
        let stride = &run.traced.generation - &run.start.generation + 1u32;
        let mut later = run.traced.clone();
        self.run(&mut Run::to((&later.generation + stride).min(run.last.clone()), pause)?, &mut later, &mut ())?;
        if self.has_been_in(&later, &run.target)? {
            later = self.first_passing(&run.traced, &later, |space, at| space.has_been_in(at, &run.target))?;
        }
        run.traced = later;
        Ok(None)
    }

    /// The pattern that a run has come to, before which no cell was in its target.
    pub(crate) fn reached(&mut self, run: &Reaching) -> Result<Pattern, Error> {
        let only_live = std::array::from_fn(|state| u8::from(state == 1));
        let live = self.build(|store| tree::recolour(store, run.traced.tree(), &only_live))?;
        Ok(run.start.grown_into(live, run.traced.generation.clone()))
    }

    /// Every cell that is live in the next so many generations, in reading order. This takes them one
    /// at a time, so it serves B0 too. The pattern must be binary, and near the origin of the plane.
    pub(crate) fn trail(&mut self, pattern: &Pattern, generations: u64) -> Result<Vec<Cell>, Error> {
        debug_assert!(pattern.rule.is_binary());
        let Engine { store, recursion, .. } = &mut self.engine;
        let mut trace = || {
            recursion.set_rule(store, &pattern.rule, &Scale::PLAIN)?;
            let mut tiles =
                GridTiles::new(store, pattern.tree(), &pattern.rule, pattern.generation.bit(0), &Default::default())?;
            Ok::<_, Fault>(tiles.trace(recursion.kernel(), generations)?)
        };
        let mut cells = trace().map_err(|fault| self.explain(fault))?;
        cells.sort_unstable();
        Ok(cells)
    }

    fn has_been_in(&mut self, traced: &Pattern, rect: &Rect) -> Result<bool, Error> {
        Ok(!self.crop(traced, rect)?.is_empty())
    }

    /// The pattern under a rule that leaves state 2 where a cell has died.
    fn traced(&self, pattern: &Pattern, purpose: &str) -> Result<Pattern, Error> {
        let pattern = self.live_cells_alone(pattern, purpose)?;
        let rule = &pattern.rule;
        let is_plain = rule.states() == 2 && !rule.strobes();
        let family = match rule.family() {
            // Without state 6, it does not matter which cells are neighbours.
            Family::Binary(tables) if is_plain => Family::Marked(Underlying { tables: *tables, neighbours: 0 }),
            Family::Larger(larger) if is_plain && !larger.is_cyclic => Family::Larger(larger.clone()),
            Family::Decided(tree) if is_plain => Family::Decided(tree.traced()),
            _ => {
                return Err(Error::Invalid(format!(
                    "{purpose} needs a rule of two states without B0, and {rule} is not one"
                )));
            }
        };
        Ok(Pattern { rule: rule.with_family(3, family), ..pattern.clone() })
    }
}

/// The wider of the gaps between two rectangles, across and down.
fn distance(a: &Rect, b: &Rect) -> BigUint {
    let gap = |from: &Rect, to: &Rect| {
        let across = &to.x - &from.x - BigInt::from(from.width.clone());
        let down = &to.y - &from.y - BigInt::from(from.height.clone());
        across.max(down).to_biguint().unwrap_or_default()
    };
    gap(a, b).max(gap(b, a))
}
