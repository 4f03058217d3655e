//! Runs objects backwards, each as if it were alone, and checks the result by running it forwards.

use super::apart::{Ash, draw_bodies};
use super::objects::listed_ash;
use super::separable_cells;
use super::torus::off_grid;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::limits::check_bits;
use crate::engine::tree::{self, Op, torus};
use crate::objects::ash::{Area, Body};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeMap;

impl Space {
    /// Every object as it was so many generations ago. The generation stays, as in any edit. It
    /// fails unless stepping the result by as many gives these cells. Ships go back across the
    /// edges of a torus.
    pub fn rewind(&mut self, pattern: &Pattern, generations: &BigUint) -> Result<Pattern, Error> {
        let earlier = rewind_live_cells(self, &separable_cells(self, pattern, "rewinding")?, generations)?;
        self.among_marks_of(pattern, earlier)
    }
}

fn rewind_live_cells(space: &mut Space, pattern: &Pattern, generations: &BigUint) -> Result<Pattern, Error> {
    check_bits(generations.bits())?;
    if pattern.rule.has_even_periods() && generations.bit(0) {
        return Err(Error::Invalid(format!(
            "cannot rewind: in {} odd generations differ from even ones, so only an even number of generations can be rewound",
            pattern.rule
        )));
    }
    let plane = off_grid(space, pattern)?;
    let ash = listed_ash(space, &plane, "rewind them")?;
    if let Some(stray) = ash.parts.strays.iter().min() {
        let place = ash.frame.rect(Area::of(stray));
        return Err(Error::Invalid(format!(
            "cannot rewind: the cells at {place} are no object that cycles, so their past is unknown"
        )));
    }
    let earlier = objects_ago(space, pattern, &ash, generations)?;
    if space.step(&earlier, generations.clone())? == *pattern {
        return Ok(earlier);
    }
    let (ago, (x, y)) = last_disturbance(space, pattern, &ash, generations)?;
    let generation = BigInt::from(pattern.generation.clone()) - BigInt::from(ago.clone());
    Err(Error::Invalid(format!(
        "cannot rewind: the objects would have disturbed each other at ({x}, {y}) in generation {generation}, \
         which is {ago} before the present"
    )))
}

/// The bodies of `ash`, which is `pattern` taken apart, so many generations ago.
fn objects_ago(space: &mut Space, pattern: &Pattern, ash: &Ash, ago: &BigUint) -> Result<Pattern, Error> {
    let time = -BigInt::from(ago.clone());
    let Some(grid) = pattern.rule.grid().filter(|grid| grid.lattice().is_some()) else {
        let earlier = draw_bodies(space, pattern, &ash.frame, &ash.parts.bodies, &time)?;
        return space.fitted(earlier);
    };
    // Bodies of one velocity stay together, so they can be rolled round a torus as one.
    let mut fleets: BTreeMap<_, Vec<Body>> = BTreeMap::new();
    for body in &ash.parts.bodies {
        fleets.entry(body.species.velocity()).or_default().push(body.clone());
    }
    let mut earlier = space.edit(pattern, |_, _| Ok(tree::Tree::EMPTY))?;
    for fleet in fleets.values() {
        let on_plane = draw_bodies(space, pattern, &ash.frame, fleet, &time)?;
        let Some(bounds) = space.bounding_box(&on_plane)? else { continue };
        let (dx, dy) = (bounds.x - grid.left(), bounds.y - grid.top());
        earlier = space.edit(&earlier, |store, others| {
            let at_corner = tree::shift(store, on_plane.tree(), &-&dx, &-&dy)?;
            let rolled = torus::rolled(store, at_corner, grid, dx.clone(), dy.clone())?;
            tree::combine(store, Op::Or, others, rolled)
        })?;
    }
    Ok(earlier)
}

/// For objects that cannot be rewound by `generations`: how long ago they would have disturbed
/// each other, and a cell that shows it.
fn last_disturbance(
    space: &mut Space,
    pattern: &Pattern,
    ash: &Ash,
    generations: &BigUint,
) -> Result<(BigUint, (BigInt, BigInt)), Error> {
    let unit = BigUint::from(pattern.rule.period_unit());
    let (mut possible, mut impossible) = (BigUint::ZERO, generations.clone());
    while &impossible - &possible > unit {
        // Doubling before halving keeps the runs short where the disturbance is recent.
        let halfway = (&impossible - &possible) / &unit / 2u32 * &unit;
        let ago = &possible + halfway.min(&possible + &unit);
        let earlier = objects_ago(space, pattern, ash, &ago)?;
        if space.step(&earlier, ago.clone())? == *pattern {
            possible = ago;
        } else {
            impossible = ago;
        }
    }
    let before = objects_ago(space, pattern, ash, &impossible)?;
    let together = space.step(&before, unit)?;
    let apart = if possible == BigUint::ZERO { pattern.clone() } else { objects_ago(space, pattern, ash, &possible)? };
    let differences = space.edit(&together, |store, cells| tree::combine(store, Op::Unlike, cells, apart.tree()))?;
    let bounds = space.bounding_box(&differences)?.expect("one leads to the present, and the other does not");
    let top_row = space.crop(&differences, &Rect { height: 1u32.into(), ..bounds })?;
    let first = space.bounding_box(&top_row)?.expect("the top row of a box has a cell");
    Ok((impossible, (first.x, first.y)))
}
