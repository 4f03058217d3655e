//! Whether two patterns are the same but for their place and orientation.

use super::Space;
use crate::base::error::Error;
use crate::base::geometry::Transform;
use crate::engine::tree;
use crate::space::Pattern;
use num_bigint::BigInt;
use num_traits::Zero;

/// How a source becomes a pattern: first the transform about (0, 0), and then the shift.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alignment {
    /// The identity, whenever a shift alone will do.
    pub transform: Transform,
    /// The shift rightwards.
    pub dx: BigInt,
    /// The shift downwards.
    pub dy: BigInt,
}

impl Alignment {
    /// `identical`, `shifted` or `transformed`.
    pub fn relation(&self) -> &'static str {
        match self.transform {
            Transform::Identity if self.dx.is_zero() && self.dy.is_zero() => "identical",
            Transform::Identity => "shifted",
            _ => "transformed",
        }
    }
}

impl Space {
    /// How the cells of `source` can be turned and moved to be those of `pattern`, if they can.
    /// Rules and generations play no part, except that cells on a live background, as in the odd
    /// generations of B0, are never those on a dead one.
    pub fn compare(&mut self, pattern: &Pattern, source: &Pattern) -> Result<Option<Alignment>, Error> {
        let has_other_background = pattern.has_live_background() != source.has_live_background();
        if self.population(pattern)? != self.population(source)? || has_other_background {
            return Ok(None);
        }
        let Some(target) = self.bounding_box(pattern)? else {
            return Ok(Some(Alignment { transform: Transform::Identity, dx: BigInt::ZERO, dy: BigInt::ZERO }));
        };
        for transform in Transform::ALL {
            let turned = self.build(|store| tree::transform(store, source.tree(), transform))?;
            let bounds = tree::bounds(&self.engine.store, turned.tree()).expect("it has as many cells as the pattern");
            if (&bounds.width, &bounds.height) != (&target.width, &target.height) {
                continue;
            }
            let (dx, dy) = (&target.x - bounds.x, &target.y - bounds.y);
            if self.build(|store| tree::shift(store, turned.tree(), &dx, &dy))?.tree() == pattern.tree() {
                return Ok(Some(Alignment { transform, dx, dy }));
            }
        }
        Ok(None)
    }
}
