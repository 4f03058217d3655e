//! Finds the copies of an object. The search runs on the tree, so a trillion copies cost no
//! more than the distinct squares that they lie in.

use super::listing::cells_of;
use super::period::returns_after;
use super::{Period, binary_cells};
use crate::base::answer::{Data, Type, Value, answer};
use crate::base::error::{Error, Halt};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::warning::Warning;
use crate::engine::store::Store;
use crate::engine::tree::{self, Op, Stencil, Tree, torus};
use crate::objects::ash::{Area, Cell};
use crate::rule::{Grid, Rule, Symmetry};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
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

answer! {
    /// How many copies were found, and the boxes of the first in reading order.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Matches {
        /// How many there are.
        pub count: BigUint,
        /// The bounding boxes of the first of them.
        pub matches: Boxes,
    }
}

/// Rectangles. They are kept as offsets from one cell, as far out their coordinates might not fit in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boxes {
    origin: (BigInt, BigInt),
    offsets: Vec<Rect>,
}

impl Boxes {
    /// Each of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Rect> {
        self.offsets.iter().map(|rect| Rect {
            x: &rect.x + &self.origin.0,
            y: &rect.y + &self.origin.1,
            ..rect.clone()
        })
    }
}

impl Data for Boxes {
    fn kind() -> Type {
        Vec::<Rect>::kind()
    }

    fn value(&self) -> Value<'_> {
        Value::List(Box::new(|| Box::new(self.iter().map(Rect::into_value))))
    }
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
        sought_cells(self, object)?;
        let bounds = self.bounds(pattern);
        let is_on_edge = |grid: &Grid| bounds.as_ref().is_some_and(|bounds| grid.margin(bounds) == Some(0));
        if pattern.rule.grid().is_some_and(|grid| grid.wraps() && grid.lattice().is_none() && is_on_edge(grid)) {
            return Err(Error::Invalid(
                "live cells lie on an edge, and only those of a torus can be searched across".into(),
            ));
        }
        let far_out = bounds.filter(|bounds| !pattern.rule.has_grid() && bounds.x.bits().max(bounds.y.bits()) > 64);
        let origin = far_out.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let near = self.shift(pattern, -&origin.0, -&origin.1)?;
        let (count, offsets) = copies(self, &near, object, listed)?;
        Ok(Matches { count, matches: Boxes { origin, offsets } })
    }
}

/// How many copies there are, and the boxes of the first.
fn copies(
    space: &mut Space,
    pattern: &Pattern,
    object: &Pattern,
    listed: usize,
) -> Result<(BigUint, Vec<Rect>), Error> {
    let torus = pattern.rule.grid().filter(|grid| grid.lattice().is_some());
    let field =
        space.build(|store| torus.map_or(Ok(pattern.tree()), |grid| torus::tiled(store, pattern.tree(), grid)))?;
    let touching = touching_offsets(&pattern.rule);
    let (mut count, mut first, mut room) = (BigUint::ZERO, Vec::new(), space.reserve(0)?);
    let box_bytes = size_of::<Rect>() + field.tree().level as usize / 4;
    for shape in shapes_of(space, object, pattern)? {
        let shape = sought_cells(space, &shape)?;
        let size = Area::of(&shape).size();
        let is_too_long = |length: i64, side: u32| side > 0 && length > side.into();
        if torus.is_some_and(|grid| is_too_long(size.x, grid.width) || is_too_long(size.y, grid.height)) {
            continue;
        }
        let places = space.build(|store| {
            let places = places(store, field.tree(), &shape, &touching)?;
            torus.map_or(Ok(places), |grid| torus::cropped(store, places, grid))
        })?;
        count += space.with_room(|store| tree::population(store, places.tree()))?;
        // The first of this shape are listed beside the first of those before it.
        let boxes = usize::try_from(&count).unwrap_or(usize::MAX).min(listed.saturating_mul(2));
        space.resize(&mut room, boxes.saturating_mul(box_bytes))?;
        first.extend(space.with_room(|store| first_boxes(store, places.tree(), size, listed))?);
        first.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        first.truncate(listed);
    }
    Ok((count, first))
}

/// A box of one size at each of the first so many `corners`.
fn first_boxes(store: &Store, corners: Tree, size: Cell, listed: usize) -> Result<Vec<Rect>, Halt> {
    let mut first = Vec::new();
    let scan = tree::for_each_cell(store, corners, |x, y| {
        first.push(Rect::new(x.to_big(), y.to_big(), size.x.unsigned_abs(), size.y.unsigned_abs()));
        if first.len() < listed { Ok(()) } else { Err(Halt::Spent) }
    });
    if scan == Err(Halt::Spent) { Ok(first) } else { scan.map(|()| first) }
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
