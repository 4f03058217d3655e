//! Whether two patterns are the same but for their place and orientation.

use super::{Pattern, Space};
use crate::base::answer::{answer, choices};
use crate::base::error::Error;
use crate::base::geometry::{Rect, Transform};
use crate::engine::tree::{self, Op};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

answer! {
    /// The `transform` about (0, 0), and then the shift, that takes a source to a pattern, if any does. Unless
    /// they are identical, it has how many cells are `differing` as they lie, and the box of those.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Comparison {
        /// The first that holds.
        pub relation: Relation,
        /// The identity, whenever a shift alone will do.
        pub transform: Option<Transform>,
        /// The shift rightwards.
        pub dx: Option<BigInt>,
        /// The shift downwards.
        pub dy: Option<BigInt>,
        /// The cells whose states differ. `None` if none does, or if the backgrounds do.
        pub differing: Option<BigUint>,
        /// Their bounding box.
        pub bounds: Option<Rect>,
    }
}

choices! {
    /// How the cells of two patterns are related.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Relation {
        /// They are the same cells.
        Identical = "identical",
        /// One is the other moved.
        Shifted = "shifted",
        /// One is the other rotated or reflected, and moved.
        Transformed = "transformed",
        /// They are none of those.
        Different = "different",
    }
}

impl Comparison {
    const DIFFERENT: Self =
        Self { relation: Relation::Different, transform: None, dx: None, dy: None, differing: None, bounds: None };

    fn alike(transform: Transform, dx: BigInt, dy: BigInt) -> Self {
        let relation = match transform {
            Transform::Identity if dx.is_zero() && dy.is_zero() => Relation::Identical,
            Transform::Identity => Relation::Shifted,
            _ => Relation::Transformed,
        };
        Self { relation, transform: Some(transform), dx: Some(dx), dy: Some(dy), ..Self::DIFFERENT }
    }
}

impl Space {
    /// How the cells of `source` can be turned and moved to be those of `pattern`, if they can.
    /// Rules and generations play no part, except that cells on a live background, as in the odd
    /// generations of B0, are never those on a dead one.
    pub fn compare(&mut self, pattern: &Pattern, source: &Pattern) -> Result<Comparison, Error> {
        [pattern, source].into_iter().try_for_each(|each| self.check_owner(each))?;
        if pattern.has_live_background() != source.has_live_background() {
            return Ok(Comparison::DIFFERENT);
        }
        let unlike =
            pattern.with_cells(self.build(|store| tree::combine(store, Op::Unlike, pattern.tree(), source.tree()))?);
        let differing = Some(self.population(&unlike)?).filter(|count| !count.is_zero());
        Ok(Comparison { differing, bounds: self.bounds(&unlike), ..self.congruence(pattern, source)? })
    }

    fn congruence(&mut self, pattern: &Pattern, source: &Pattern) -> Result<Comparison, Error> {
        if self.population(pattern)? != self.population(source)? {
            return Ok(Comparison::DIFFERENT);
        }
        let Some(target) = self.bounding_box(pattern)? else {
            return Ok(Comparison::alike(Transform::Identity, BigInt::ZERO, BigInt::ZERO));
        };
        for transform in Transform::ALL {
            let turned = self.build(|store| tree::transform(store, source.tree(), transform))?;
            let bounds = tree::bounds(&self.engine.store, turned.tree()).expect("it has as many cells as the pattern");
            if (&bounds.width, &bounds.height) != (&target.width, &target.height) {
                continue;
            }
            let (dx, dy) = (&target.x - bounds.x, &target.y - bounds.y);
            if self.build(|store| tree::shift(store, turned.tree(), &dx, &dy))?.tree() == pattern.tree() {
                return Ok(Comparison::alike(transform, dx, dy));
            }
        }
        Ok(Comparison::DIFFERENT)
    }
}
