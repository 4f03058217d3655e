//! Finds the copies of an object. The search runs on the tree, so a trillion copies cost no
//! more than the distinct squares that they lie in.

use super::forms::{Form, forms_of, sought_cells};
use super::separable_cells;
use crate::base::answer::{Data, Field, Type, Value, answer};
use crate::base::error::{Error, Halt};
use crate::base::geometry::{Coord, Rect, Transform};
use crate::engine::store::Store;
use crate::engine::tree::{self, Held, Op, Stencil, Tree, torus};
use crate::objects::ash::{Area, Cell};
use crate::rule::{Grid, Parity, Rule, Symmetry};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// The side of the piece of an object that one stencil checks, with its surroundings.
const PIECE: i64 = 30;

answer! {
    /// How many copies were found, and the first in reading order.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Matches {
        /// How many there are.
        pub count: BigUint,
        /// The first of them.
        pub matches: MatchList,
    }
}

answer! {
    /// One copy. Pasting the object at the corner of its box, with its `transform` and `phase`, draws it.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Match {
        /// Its bounding box.
        pub bounds: Rect,
        /// How the object is turned; `None` for a turn of the hexagon that the square lacks.
        pub transform: Option<Transform>,
        /// The generations that the object is advanced by, before it is turned.
        pub phase: u64,
    }
}

/// Copies. They are kept as offsets from one cell, as far out their coordinates might not fit in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchList {
    origin: (BigInt, BigInt),
    offsets: Vec<Match>,
}

impl MatchList {
    /// Each of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Match> {
        self.offsets.iter().cloned().map(|mut copy| {
            copy.bounds.x += &self.origin.0;
            copy.bounds.y += &self.origin.1;
            copy
        })
    }
}

impl Data for MatchList {
    fn kind() -> Type {
        Vec::<Match>::kind()
    }

    fn value(&self) -> Value<'_> {
        let owned = |Match { bounds: Rect { x, y, width, height }, transform, phase }| {
            let numbers = [x, y, width.into(), height.into()].map(Value::Integer);
            let transform = transform.map_or(Value::Null, |transform| Value::Text(transform.to_string()));
            let values = numbers.into_iter().chain([transform, Value::Integer(phase.into())]);
            let fields = Match::fields(None, "").into_iter().zip(values);
            Value::Record("Match", fields.map(|(field, value)| Field { value, ..field }).collect())
        };
        Value::List(Box::new(move || Box::new(self.iter().map(owned))))
    }
}

impl Space {
    /// Finds the copies of an object that no other live cell touches, in each orientation that
    /// the rule allows and, if it cycles, in each phase. At most `listed` of them are listed.
    ///
    /// Copies may lie across the edges of a torus. On the other grids whose edges are joined, it
    /// fails while a live cell lies on an edge.
    pub fn find(&mut self, pattern: &Pattern, object: &Pattern, listed: usize) -> Result<Matches, Error> {
        self.find_in(pattern, object, None, listed)
    }

    /// The same, for the copies that lie wholly `within` a rectangle, if there is one.
    pub fn find_in(
        &mut self,
        pattern: &Pattern,
        object: &Pattern,
        within: Option<&Rect>,
        listed: usize,
    ) -> Result<Matches, Error> {
        let search = Search::new(self, pattern, within)?;
        let (forms, _forms_room) = forms_of(self, object, &search.pattern)?;
        let (mut count, mut first, mut room) = (BigUint::ZERO, Vec::new(), self.reserve(0)?);
        let match_bytes = 2 * size_of::<Match>() + search.field.tree().level as usize / 4;
        for form in &forms {
            let places = search.places_of(self, form)?;
            count += self.with_room(|store| tree::population(store, places.tree()))?;
            // The first of this form are listed beside the first of those before it.
            let held = usize::try_from(&count).unwrap_or(usize::MAX).min(listed.saturating_mul(2));
            self.resize(&mut room, held.saturating_mul(match_bytes))?;
            first.extend(self.with_room(|store| first_copies(store, places.tree(), form, listed))?);
            first.sort_by(|a, b| (&a.bounds.y, &a.bounds.x).cmp(&(&b.bounds.y, &b.bounds.x)));
            first.truncate(listed);
        }
        Ok(Matches { count, matches: MatchList { origin: search.origin, offsets: first } })
    }

    /// A live cell at each shift that puts the cells of `live` on live ones, and those of `dead` on dead ones.
    /// Nothing is turned, and other cells may touch them.
    pub fn fits(&mut self, pattern: &Pattern, live: &Pattern, dead: &Pattern) -> Result<Pattern, Error> {
        let origin = (Coord::Small(0), Coord::Small(0));
        let (live, dead) = (sought_cells(self, live, &origin)?, sought_cells(self, dead, &origin)?);
        let Some(&first) = live.first() else { return Err(Error::Invalid("there are no live cells to match".into())) };
        let corner = Cell::new(Area::of(&live).low.x, first.y);
        let shape: Vec<Cell> = live.iter().map(|&cell| cell - corner).collect();
        let spoiling: Vec<Cell> = dead.iter().filter(|cell| !cell.is_among(&live)).map(|&cell| cell * -1).collect();
        self.edit(&pattern.on_plane(), |store, now| {
            let corners = places(store, now, &shape, &[Cell::ZERO])?;
            let fitting = tree::shift(store, corners, &(-corner.x).into(), &(-corner.y).into())?;
            let spoilt = tree::stamp(store, now, &spoiling)?;
            tree::combine(store, Op::Minus, fitting, spoilt)
        })
    }
}

/// A pattern, made ready to be searched.
pub(super) struct Search {
    /// Its live cells.
    pub pattern: Pattern,
    /// Places are counted from here.
    pub origin: (BigInt, BigInt),
    /// The cells that matter, with their copies around a torus.
    field: Held,
    /// In a rule of more than two states, those of each state that a form has needed.
    by_state: RefCell<BTreeMap<u8, Held>>,
    within: Option<Rect>,
    touching: Vec<Cell>,
}

impl Search {
    pub fn new(space: &mut Space, pattern: &Pattern, within: Option<&Rect>) -> Result<Self, Error> {
        let pattern = separable_cells(space, pattern, "finding an object")?;
        let is_on_edge = |grid: &Grid| space.bounds(&pattern).is_some_and(|bounds| grid.margin(&bounds) == Some(0));
        if pattern.rule.grid().is_some_and(|grid| grid.wraps() && grid.lattice().is_none() && is_on_edge(grid)) {
            return Err(Error::Invalid(
                "live cells lie on an edge, and only those of a torus can be searched across".into(),
            ));
        }
        let part = match within.filter(|_| !pattern.rule.has_grid()) {
            Some(rect) => space.crop(&pattern, &rect.grown(1))?,
            None => pattern.clone(),
        };
        let far_out =
            space.bounds(&part).filter(|bounds| !pattern.rule.has_grid() && bounds.x.bits().max(bounds.y.bits()) > 64);
        let origin: (BigInt, BigInt) =
            far_out.map(|bounds| pattern.rule.parity().far_anchor(&bounds.x, &bounds.y)).unwrap_or_default();
        let near = space.shift(&part, -&origin.0, -&origin.1)?;
        let field = space.build(|store| {
            torus_of(&pattern.rule).map_or(Ok(near.tree()), |grid| torus::tiled(store, near.tree(), grid))
        })?;
        let within = within.map(|rect| Rect { x: &rect.x - &origin.0, y: &rect.y - &origin.1, ..rect.clone() });
        Ok(Self {
            touching: touching_offsets(&pattern.rule),
            pattern,
            origin,
            field,
            by_state: RefCell::default(),
            within,
        })
    }

    /// A live cell at the corner of the box of each isolated copy of a form.
    pub fn places_of(&self, space: &mut Space, form: &Form) -> Result<Held, Error> {
        let (size, torus) = (Area::of(&form.cells).size(), torus_of(&self.pattern.rule));
        let is_too_long = |length: i64, side: u32| side > 0 && length > side.into();
        let is_too_large =
            torus.is_some_and(|grid| is_too_long(size.x, grid.width) || is_too_long(size.y, grid.height));
        let room_in =
            |side: &BigUint, length: i64| (BigInt::from(side.clone()) - length + 1u32).to_biguint().unwrap_or_default();
        let corners = self.within.as_ref().map(|rect| Rect {
            width: room_in(&rect.width, size.x),
            height: room_in(&rect.height, size.y),
            ..rect.clone()
        });
        let parity = self.pattern.rule.parity();
        let mut found = space.build(|store| {
            let mut places =
                if is_too_large { Tree::EMPTY } else { places(store, self.field.tree(), &form.cells, &self.touching)? };
            if parity != Parity::Any {
                places = tree::of_parity(store, places, |corner| parity.residue(corner) == form.residue)?;
            }
            let places = torus.map_or(Ok(places), |grid| torus::cropped(store, places, grid))?;
            corners.as_ref().map_or(Ok(places), |corners| tree::crop(store, places, corners))
        })?;
        let states: BTreeSet<u8> = form.cells.iter().map(|cell| cell.state).collect();
        for state in states.into_iter().filter(|_| self.pattern.rule.states() > 2) {
            if found.tree().is_empty() {
                break;
            }
            let (field, cells) = (self.in_state(space, state)?, form.cells.iter().filter(|cell| cell.state == state));
            let cells: Vec<Cell> = cells.copied().collect();
            found = space.build(|store| {
                let places = places(store, field.tree(), &cells, &[Cell::ZERO])?;
                tree::combine(store, Op::And, found.tree(), places)
            })?;
        }
        Ok(found)
    }

    fn in_state(&self, space: &mut Space, state: u8) -> Result<Held, Error> {
        let mut by_state = self.by_state.borrow_mut();
        if let Some(known) = by_state.get(&state) {
            return Ok(known.clone());
        }
        let only = std::array::from_fn(|other| u8::from(other == usize::from(state)));
        let cells = space.build(|store| tree::recolour(store, self.field.tree(), &only))?;
        Ok(by_state.entry(state).or_insert(cells).clone())
    }
}

pub(super) fn torus_of(rule: &Rule) -> Option<&Grid> {
    rule.grid().filter(|grid| grid.lattice().is_some())
}

/// A copy of a form at each of the first so many `corners`.
fn first_copies(store: &Store, corners: Tree, form: &Form, listed: usize) -> Result<Vec<Match>, Halt> {
    let (mut first, size, transform) = (Vec::new(), Area::of(&form.cells).size(), form.symmetry.transform());
    let scan = tree::for_each_cell(store, corners, |x, y| {
        let bounds = Rect::new(x.to_big(), y.to_big(), size.x.unsigned_abs(), size.y.unsigned_abs());
        first.push(Match { bounds, transform, phase: form.phase });
        if first.len() < listed { Ok(()) } else { Err(Halt::Spent) }
    });
    if scan == Err(Halt::Spent) { Ok(first) } else { scan.map(|()| first) }
}

/// The moves from a cell to itself and to the cells that touch it: eight of them, or six in a hexagonal rule.
fn touching_offsets(rule: &Rule) -> Vec<Cell> {
    let is_hexagonal = Symmetry::are_hexagonal(rule.symmetries());
    Area::of(&[Cell::ZERO]).grown(1).squares(0).filter(|offset| !is_hexagonal || offset.x * offset.y >= 0).collect()
}

/// A live cell at the corner of the box of each isolated copy of a shape, in any states.
fn places(store: &mut Store, tree: Tree, shape: &[Cell], touching: &[Cell]) -> Result<Tree, Halt> {
    let mut pieces: BTreeMap<Cell, BTreeSet<Cell>> = BTreeMap::new();
    for &cell in shape {
        let corner = Cell::new(cell.x / PIECE * PIECE - 1, cell.y / PIECE * PIECE - 1);
        pieces.entry(corner).or_default().extend(touching.iter().map(|&offset| offset + cell));
    }
    let mut all = None;
    // The two ends leave the fewest places, and each later piece is sought only around those.
    for (Cell { x: left, y: top, .. }, cells) in pieces.pop_last().into_iter().chain(pieces) {
        let around = all.and_then(|all| tree::bounds(store, all)).map(|Rect { x, y, width, height }| {
            Rect::new(x + left, y + top, width + PIECE as u32 + 2u32, height + PIECE as u32 + 2u32)
        });
        let tree = around.map_or(Ok(tree), |around| tree::crop(store, tree, &around))?;
        let mut checks: Vec<_> =
            cells.iter().map(|cell| (((cell.x - left) as u32, (cell.y - top) as u32), cell.is_among(shape))).collect();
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
