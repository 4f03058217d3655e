//! Counting objects.

use super::ash::Body;
use super::meeting::Traffic;
use super::orbit::{Cell, Law, corners, normalised};
use super::{names, split, torus};
use crate::error::Error;
use crate::geometry::{Rect, Transform};
use crate::pattern::Pattern;
use crate::rule::Grid;
use crate::space::Space;
use hashbrown::HashMap;
use num_bigint::BigUint;

/// The cell steps spent on finding cycles among the objects present.
const EFFORT: usize = 300_000;

/// The objects of a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The generation at which they were counted.
    pub generation: BigUint,
    /// Whether it is proved that none of them will ever collide.
    pub settled: bool,
    /// Each kind of object, the commonest first.
    pub objects: Vec<CensusEntry>,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its code, as in Catagolue.
    pub apgcode: String,
    /// Its common name, if it is a well-known object of Conway's Life.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: BigUint,
}

impl Space {
    /// Counts the still lifes, oscillators and ships, split as Catagolue does. If the pattern
    /// holds anything else, the count is of what it settles into; `None` if that is undecided
    /// after `limit` generations.
    pub fn census(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<Option<Census>, Error> {
        self.check_owner(pattern)?;
        let grid = pattern.rule.grid();
        if let Some(bodies) = self.present_bodies(pattern)? {
            let at_rest = bodies.iter().all(|body| body.orbit.shift == (0, 0));
            let is_clear = Traffic::new(&bodies, self.monitor()).is_clear().map_err(|halt| self.explain(halt))?;
            return self.count(pattern, &bodies, is_clear && (at_rest || grid.is_none())).map(Some);
        }
        if self.population(pattern)? > crate::limits::ANALYSED_CELLS.into() {
            return Ok(None);
        }
        let (reached, bodies) = match grid {
            None => self.settle(pattern, &limit.into())?,
            Some(_) => match self.settle_on_grid(pattern, &limit.into())? {
                (reached, true) => (reached.clone(), self.present_bodies(&reached)?),
                (reached, false) => (reached, None),
            },
        };
        bodies.map(|bodies| self.count(&reached, &bodies, true)).transpose()
    }

    /// A pattern as bodies, if their next cycle is the same on its grid as on the plane.
    fn present_bodies(&mut self, pattern: &Pattern) -> Result<Option<Vec<Body>>, Error> {
        let Some(&grid) = pattern.rule.grid() else { return self.bodies(pattern, EFFORT) };
        let plane = self.off_grid(pattern)?;
        let Some(bodies) = self.bodies(&plane, EFFORT)? else { return Ok(None) };
        let fit = bodies.iter().all(|body| is_clear_of_edges(body, &grid))
            || self.with_room(|store| torus::wraps_without_overlap(&bodies, &grid, &store.monitor))?;
        Ok(fit.then_some(bodies))
    }

    fn count(&self, pattern: &Pattern, bodies: &[Body], settled: bool) -> Result<Census, Error> {
        let law = Law::new(pattern.rule(), pattern.generation().bit(0));
        let symmetries = pattern.rule().symmetries();
        let mut shapes: HashMap<Vec<Cell>, (&Body, u64)> = HashMap::new();
        for body in bodies {
            shapes.entry(normalised(&body.orbit.phases[0], Transform::Identity)).or_insert((body, 0)).1 += 1;
        }
        let mut counts: HashMap<String, u64> = HashMap::new();
        for (body, count) in shapes.into_values() {
            for object in split::objects(&body.orbit, law, &self.store.monitor).map_err(|halt| self.explain(halt))? {
                let orbit = law.orbit(object, usize::MAX).expect("an object cycles as it does within its body");
                *counts.entry(orbit.apgcode(&symmetries)).or_default() += count;
            }
        }
        let entry = |(apgcode, count): (String, u64)| CensusEntry {
            name: names::name(&apgcode).filter(|_| pattern.rule().is_life()),
            apgcode,
            count: count.into(),
        };
        let mut objects: Vec<CensusEntry> = counts.into_iter().map(entry).collect();
        objects.sort_by(|a, b| (&b.count, &a.apgcode).cmp(&(&a.count, &b.apgcode)));
        Ok(Census { generation: pattern.generation().clone(), settled, objects })
    }
}

/// Whether a body's next cycle is the same on a grid as on the plane.
fn is_clear_of_edges(body: &Body, grid: &Grid) -> bool {
    let (low, high) = corners(body.orbit.phases.iter().flatten().copied());
    let [width, height] = [high.0 - low.0, high.1 - low.1].map(|span| span.unsigned_abs() + 1);
    let margin = grid.margin(&Rect::new(&body.origin.0 + low.0, &body.origin.1 + low.1, width, height));
    margin.is_some_and(|margin| margin > 0 || (!grid.wraps() && body.orbit.shift == (0, 0)))
}
