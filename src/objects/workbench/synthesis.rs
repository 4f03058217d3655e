//! What comes into a reaction, whether it could have come from afar, and what is left.

use super::ships::cells_on_plane;
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::objects::analysis::{Ash, CensusEntry, listed_ash, spell_large_bodies, tally};
use crate::objects::ash::{Area, Doubt, Traffic};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use std::ops::ControlFlow;

/// Objects that have been near each other more often than this are not followed further back.
const MOST_DOUBTS: usize = 4096;

answer! {
    /// Ships on their way to some targets, or to each other. `objects` and `lifespan` are missing if they are not seen
    /// to settle, and `rewindable` if it is not proved either way.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Synthesis {
        /// How many ships come in.
        pub ships: BigUint,
        /// The objects that stay in place, the commonest first.
        pub targets: Vec<CensusEntry>,
        /// Whether the ships could have come from any distance, without disturbing anything.
        pub rewindable: Option<bool>,
        /// What is left, the commonest first.
        pub objects: Option<Vec<CensusEntry>>,
        /// The generation at which it has settled.
        pub lifespan: Option<BigUint>,
    }
}

impl Space {
    /// Checks a pattern whose objects each cycle alone, and runs it for at most `limit` generations.
    pub fn synthesis(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<Synthesis, Error> {
        let (pattern, limit) = (&cells_on_plane(self, pattern, "checking a synthesis")?, limit.into());
        let ash = listed_ash(self, pattern, "check them")?;
        if let Some(stray) = ash.parts.strays.iter().min() {
            return Err(Error::Invalid(format!(
                "the cells at {} are no ship, still life or oscillator; a synthesis starts before anything has met",
                ash.frame.rect(Area::of(stray))
            )));
        }
        spell_large_bodies(self, &ash)?;
        let kinds = |moving: bool| {
            let bodies = ash.parts.bodies.iter().filter(|body| body.species.moves() == moving);
            tally(&ash.catalogue, bodies.map(|body| (&body.species, 1u32.into())))
        };
        let (ships, targets) = (kinds(true)?.into_iter().map(|entry| entry.count).sum(), kinds(false)?);
        let rewindable = is_rewindable(self, pattern, &ash)?;
        drop(ash);
        let (end, has_settled) = self.stabilize(pattern, limit.clone())?;
        let objects = if has_settled { self.census(&end, limit)?.map(|census| census.objects) } else { None };
        Ok(Synthesis { ships, targets, rewindable, objects, lifespan: has_settled.then_some(end.generation) })
    }
}

/// The objects are rewound past the earliest moment at which any two may have disturbed each other.
fn is_rewindable(space: &mut Space, pattern: &Pattern, ash: &Ash) -> Result<Option<bool>, Error> {
    // The slowest ships that can be listed have crossed the whole pattern in this time.
    let long_ago = -BigInt::from((space.girth(pattern) + 1u32) << 64u32);
    let (mut furthest_back, mut doubts) = (BigUint::ZERO, 0);
    Traffic::new(&ash.parts.bodies, &ash.frame, &ash.catalogue).survey(
        &long_ago,
        Some(&(-1).into()),
        &mut |doubt| {
            let ago = match doubt {
                Doubt::At(time) => time.into_parts().1,
                Doubt::Always(pair) => {
                    pair.map(|number| BigUint::from(ash.parts.bodies[number].species.period)).into_iter().product()
                }
            };
            furthest_back = ago.max(furthest_back.clone());
            doubts += 1;
            if doubts < MOST_DOUBTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    )?;
    if doubts == 0 {
        return Ok(Some(true));
    }
    match space.rewind(pattern, &((furthest_back / 2u32 + 1u32) * 2u32)) {
        Ok(_) => Ok((doubts < MOST_DOUBTS).then_some(true)),
        Err(Error::Invalid(_)) => Ok(Some(false)),
        Err(error) => Err(error),
    }
}
