//! Finds the copies of an object. The search runs on the tree, so a trillion copies cost no
//! more than the distinct squares that they lie in.

use super::listing::cells_of;
use super::period::returns_after;
use super::{Period, binary_cells};
use crate::base::error::{Error, Fault, Halt};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::warning::Warning;
use crate::engine::store::Store;
use crate::engine::tree::{self, Op, Stencil, Tree, torus};
use crate::objects::ash::{Area, Cell};
use crate::rule::{Rule, Symmetry};
use crate::space::{Pattern, Space};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::{BTreeMap, BTreeSet};

/// The side of the piece of an object that one stencil checks, with its surroundings.
const PIECE: i64 = 30;
/// An object that keeps its size is followed for at most this many generations.
const LONGEST_PERIOD: u64 = 1 << 20;
/// A large one is followed only until its cells times the generations come to this.
const MOST_CELL_GENERATIONS: u64 = 1 << 30;
/// An object has spread if its width and height together have doubled, and grown by this besides.
const SWELLING: u32 = 256;

/// The copies of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// How many there are.
    pub count: BigUint,
    /// The bounding boxes of the first of them, in reading order.
    pub first: Vec<Rect>,
}

impl Space {
    /// Finds the copies of an object that no other live cell touches, in each orientation that
    /// the rule allows and, if it cycles, in each phase. At most `listed` of them are listed.
    ///
    /// Copies may lie across the edges of a torus. On the other grids whose edges are joined, it
    /// fails while a live cell lies on an edge.
    pub fn find(&mut self, pattern: &Pattern, object: &Pattern, listed: usize) -> Result<Matches, Error> {
        let pattern = &binary_cells(self, pattern, "finding an object")?;
        let object = &self.live_cells_alone(object, "finding an object")?;
        if self.states(object)?.iter().any(|&(state, _)| state > 1) {
            return Err(Error::Invalid(format!("the object has states that {} lacks", pattern.rule)));
        }
        let bounds = self.bounding_box(pattern)?;
        sought_cells(self, object)?;
        let grid = pattern.rule.grid().copied().filter(|grid| grid.wraps());
        let on_edge = grid.zip(bounds).is_some_and(|(grid, bounds)| grid.margin(&bounds) == Some(0));
        if on_edge && grid.is_some_and(|grid| grid.lattice().is_none()) {
            return Err(Error::Invalid(
                "live cells lie on an edge, and only those of a torus can be searched across".into(),
            ));
        }
        let torus = grid.filter(|grid| grid.lattice().is_some());
        let field =
            self.build(|store| torus.map_or(Ok(pattern.tree()), |grid| torus::tiled(store, pattern.tree(), &grid)))?;

        let touching = touching_offsets(&pattern.rule);
        let mut matches = Matches { count: BigUint::ZERO, first: Vec::new() };
        let mut room = self.reserve(0)?;
        let box_bytes = size_of::<Rect>() + field.tree().level as usize / 4;
        for shape in shapes_of(self, object, pattern)? {
            let shape = sought_cells(self, &shape)?;
            let (right, bottom) = Area::of(&shape).high.pair();
            let too_long = |last: i64, side: u32| side > 0 && last >= side.into();
            if torus.is_some_and(|grid| too_long(right, grid.width) || too_long(bottom, grid.height)) {
                continue;
            }
            let places = self.build(|store| {
                let places = places(store, field.tree(), &shape, &touching)?;
                torus.map_or(Ok(places), |grid| torus::cropped(store, places, &grid))
            })?;
            matches.count += self.with_room(|store| tree::population(store, places.tree()))?;
            // The first of this shape are listed beside the first of those before it.
            let boxes = usize::try_from(&matches.count).unwrap_or(usize::MAX).min(listed.saturating_mul(2));
            self.resize(&mut room, boxes.saturating_mul(box_bytes))?;
            matches.first.extend(self.with_room(|store| {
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

/// The cells of a shape, in reading order, and counted from the corner of their box.
fn sought_cells(space: &mut Space, shape: &Pattern) -> Result<Vec<Cell>, Error> {
    cells_of(space, shape, limits::SOUGHT_CELLS)?.filter(|cells| !cells.is_empty()).ok_or_else(|| {
        Error::Invalid(format!(
            "the object sought must have from 1 to {} cells, less than 2^32 apart",
            limits::SOUGHT_CELLS
        ))
    })
}

/// The period of an object, or `None` if it turns into something else or spreads. It fails if
/// the object does neither and is not seen to return, as a count could then miss its other phases.
fn sought_period(space: &mut Space, object: &Pattern) -> Result<Option<u64>, Error> {
    let mut elapsed = limits::SOUGHT_PERIOD;
    if let Some(found) = space.period(object, elapsed)? {
        return Ok(Some(found.period));
    }
    let widest = space.girth(object) * 2u32 + SWELLING;
    let cells = space.population(object)?.to_u64().unwrap_or(u64::MAX);
    let mut now = space.step(object, elapsed)?;
    while space.girth(&now) <= widest {
        if let Some(Period { period, .. }) = space.period(&now, elapsed)? {
            return Ok(returns_after(space, object, period)?.map(|_| period));
        }
        if elapsed >= LONGEST_PERIOD.min(MOST_CELL_GENERATIONS / cells) {
            return Err(Error::Invalid(format!(
                "the object keeps its size but does not return within {elapsed} generations, \
                 so not all its phases can be sought"
            )));
        }
        now = space.step(&now, elapsed)?;
        elapsed *= 2;
    }
    Ok(None)
}

/// The distinct forms in which an object can appear in a pattern.
fn shapes_of(space: &mut Space, object: &Pattern, pattern: &Pattern) -> Result<Vec<Pattern>, Error> {
    let rule = pattern.rule.with_grid(None);
    let mut phase = Pattern { rule: rule.clone(), ..object.clone() };
    let period = sought_period(space, &phase)?;
    // Where the background strobes, the same cells at the other parity are another object.
    let is_in_step = |phase: &Pattern| !rule.strobes() || phase.generation.bit(0) == pattern.generation.bit(0);
    if period.is_none() {
        if !is_in_step(&phase) {
            return Err(Error::Invalid(format!(
                "the object does not return, and is of generation {}; in {rule} the background flips, \
                 so its cells mean something else in generation {}",
                phase.generation, pattern.generation
            )));
        }
        space.warn(Warning::OnePhaseSought);
    }
    let symmetries = rule.symmetries();
    let mut shapes = BTreeMap::new();
    for number in 0..period.unwrap_or(1) {
        phase = space.step(&phase, number.min(1))?;
        if !is_in_step(&phase) {
            continue;
        }
        let cells = sought_cells(space, &phase)?;
        for symmetry in &symmetries {
            let shape = space.draw(rule.clone(), cells.iter().map(|cell| symmetry.apply(cell.pair())))?;
            shapes.insert(space.digest(&shape)?, shape);
        }
    }
    Ok(shapes.into_values().collect())
}

/// The moves from a cell to itself and to the cells that touch it: eight of them, or six in a hexagonal rule.
fn touching_offsets(rule: &Rule) -> Vec<Cell> {
    let neighbourhood = Symmetry::neighbourhood(&rule.symmetries());
    let around = Area::of(&[Cell::ZERO]).grown(1).squares(0);
    around.filter(|&offset| Cell::ZERO.neighbourhood_in(&[offset]) & neighbourhood != 0).collect()
}

/// A live cell at the corner of the box of each isolated copy of a shape.
fn places(store: &mut Store, tree: Tree, shape: &[Cell], touching: &[Cell]) -> Result<Tree, Halt> {
    let mut pieces: BTreeMap<Cell, BTreeSet<Cell>> = BTreeMap::new();
    for &cell in shape {
        let corner = Cell::new(cell.x / PIECE * PIECE - 1, cell.y / PIECE * PIECE - 1);
        pieces.entry(corner).or_default().extend(touching.iter().map(|&offset| cell + offset));
    }
    let mut all = None;
    // The two ends leave the fewest places, and each later piece is sought only around those.
    for (Cell { x: left, y: top }, cells) in pieces.pop_last().into_iter().chain(pieces) {
        let around = all.and_then(|all| tree::bounds(store, all)).map(|Rect { x, y, width, height }| {
            Rect::new(x + left, y + top, width + PIECE as u32 + 2u32, height + PIECE as u32 + 2u32)
        });
        let tree = around.map_or(Ok(tree), |around| tree::crop(store, tree, &around))?;
        let mut checks: Vec<_> = cells
            .iter()
            .map(|cell| (((cell.x - left) as u32, (cell.y - top) as u32), shape.binary_search(cell).is_ok()))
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
