//! The generations at which a series of measurements is taken.

use num_bigint::BigUint;

/// How each generation of a series follows from the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// This much is added.
    By(BigUint),
    /// It is multiplied by this, and 0 goes to 1.
    Times(BigUint),
}

impl Spacing {
    /// `first`, and each later generation. The series never goes back.
    pub fn starting_at(&self, first: &BigUint) -> impl Iterator<Item = BigUint> + use<'_> {
        std::iter::successors(Some(first.clone()), move |now| match self {
            Self::By(amount) => Some(now + amount),
            Self::Times(factor) => Some((now * factor).max(now.clone()).max(1u32.into())),
        })
    }
}
