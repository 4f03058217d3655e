//! Finds the copies of an object. The search runs on the tree, so a trillion copies cost no
//! more than the distinct squares that they lie in.

use super::orbit::{Cell, Law, corners, influence, normalised};
use crate::error::{Error, Fault, Halt};
use crate::geometry::{Rect, Transform};
use crate::limits;
use crate::store::Store;
use crate::tree::{self, Op, Stencil, Tree};
use crate::universe::{Pattern, Universe};
use num_bigint::BigUint;
use std::collections::{BTreeMap, BTreeSet};

/// The cell steps spent on looking for the object's other phases.
const EFFORT: usize = 200_000;
/// The side of the piece of an object that one stencil checks, with its surroundings.
const PIECE: i64 = 30;

/// The copies of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// How many there are.
    pub count: BigUint,
    /// The bounding boxes of the first of them, in reading order.
    pub first: Vec<Rect>,
}

impl Universe {
    /// Finds the copies of a pattern that no other live cell touches, in each orientation that
    /// the rule allows and, if it cycles, in each phase. At most `listed` of them are listed.
    pub fn find(&mut self, object: &Pattern, listed: usize) -> Result<Matches, Error> {
        self.check_owner(object)?;
        let cells =
            self.listed_from_corner(&object.cells, limits::SOUGHT_CELLS, 1 << 32)?.filter(|cells| !cells.is_empty());
        let cells = cells.ok_or_else(|| {
            Error::Invalid(format!(
                "the object sought must have from 1 to {} cells, less than 2^32 apart",
                limits::SOUGHT_CELLS
            ))
        })?;
        let cells = normalised(&cells, Transform::Identity);
        let orbit = Law::new(self.rule(), object.generation.bit(0)).orbit(cells.clone(), EFFORT);
        let phases = orbit.map_or(vec![cells], |orbit| orbit.phases);
        let symmetries = self.rule().symmetries();
        let shapes: BTreeSet<Vec<Cell>> =
            phases.iter().flat_map(|phase| symmetries.iter().map(|&turn| normalised(phase, turn))).collect();

        let mut matches = Matches { count: BigUint::ZERO, first: Vec::new() };
        for shape in &shapes {
            let places = self.build(|store, now| places(store, now, shape))?;
            matches.count += self.with_room(|store, _| tree::population(store, places.tree()))?;
            let (_, (right, bottom)) = corners(shape.iter().copied());
            matches.first.extend(self.with_room(|store, _| {
                let mut first = Vec::new();
                let scan = tree::for_each_cell(store, places.tree(), |x, y| {
                    first.push(Rect::new(x.to_big(), y.to_big(), right.unsigned_abs() + 1, bottom.unsigned_abs() + 1));
                    if first.len() < listed { Ok(()) } else { Err(Halt::Spent) }
                });
                match scan {
                    Ok(()) | Err(Halt::Spent) => Ok(first),
                    Err(halt) => Err(Fault::Halt(halt)),
                }
            })?);
            matches.first.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
            matches.first.truncate(listed);
        }
        Ok(matches)
    }
}

/// A live cell at the corner of the box of each isolated copy of a shape.
fn places(store: &mut Store, tree: Tree, shape: &[Cell]) -> Result<Tree, Halt> {
    let mut pieces: BTreeMap<Cell, BTreeSet<Cell>> = BTreeMap::new();
    for &(x, y) in shape {
        let corner = (x / PIECE * PIECE - 1, y / PIECE * PIECE - 1);
        pieces.entry(corner).or_default().extend(influence((x, y)).map(|(cell, _)| cell));
    }
    let mut all = None;
    for ((left, top), cells) in pieces {
        let mut checks: Vec<_> = cells
            .iter()
            .map(|cell| (((cell.0 - left) as u32, (cell.1 - top) as u32), shape.binary_search(cell).is_ok()))
            .collect();
        // Live cells rule places out soonest.
        checks.sort_by_key(|(_, live)| !live);
        let fits = tree::places(store, tree, &Stencil(checks))?;
        let fits = tree::shift(store, fits, &(-left).into(), &(-top).into())?;
        all = Some(all.map_or(Ok(fits), |all| tree::combine(store, Op::And, all, fits))?);
        if all.is_some_and(Tree::is_empty) {
            break;
        }
    }
    Ok(all.unwrap_or(Tree::EMPTY))
}
