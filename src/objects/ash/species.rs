//! Shapes that are proved to cycle, each remembered once however often it occurs.

use super::cells::{Area, Cell};
use super::code::LeastCode;
use super::law::Law;
use super::{names, split, untangle};
use crate::base::budget::Monitor;
use crate::base::error::{Error, Halt};
use crate::rule::Rule;
use crate::space::Pattern;
use hashbrown::HashMap;
use num_integer::Integer;
use std::sync::{Arc, OnceLock};

/// The most cells, over all its phases, of a species that is kept as lists.
const LISTED: usize = 1_000_000;
/// What remembering a shape costs beyond its cells, counted in cells.
const ENTRY: usize = 24;

/// A still life, an oscillator or a ship, or several close together, in one phase and
/// orientation. Its first cell is at (0, 0), or as near to that as its parity allows.
pub(crate) struct Species {
    pub period: u64,
    /// How far it moves in a period.
    pub shift: Cell,
    /// A box that holds it for ever, if the box moves evenly at its velocity.
    pub swept: Area,
    pub form: Form,
    envelope: OnceLock<Vec<Cell>>,
    pieces: OnceLock<Vec<Piece>>,
}

pub(crate) enum Form {
    /// After the last phase comes the first, shifted.
    Listed(Vec<Vec<Cell>>),
    /// Only an engine can give its other phases.
    Large { first: Vec<Cell>, pattern: Pattern },
}

/// One of the objects that a species splits into.
#[derive(Clone)]
pub(crate) struct Piece {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub period: u64,
    pub shift: Cell,
    /// Its box in the first phase.
    pub area: Area,
    /// Its cells in that phase, if it is a ship that can be listed.
    pub ship: Option<Box<[Cell]>>,
    /// For a ship: a direction across its path, and the least of its cells' products with that.
    pub lane: Option<(Cell, i64)>,
}

impl Piece {
    pub fn lane_of(cells: impl Iterator<Item = Cell>, shift: Cell) -> Option<(Cell, i64)> {
        let common = Some(shift.x.gcd(&shift.y)).filter(|&common| common != 0)?;
        let across = Cell::new(shift.y / common, -shift.x / common);
        let across = if across.pair() < (0, 0) { across * -1 } else { across };
        Some((across, cells.map(|cell| cell.dot(across)).min()?))
    }
}

impl Species {
    pub fn listed(phases: Vec<Vec<Cell>>, shift: Cell) -> Self {
        let period = phases.len() as i64;
        let held_back = |(time, phase): (i64, &Vec<Cell>)| {
            // An even motion has got somewhere between these two moves.
            let [least, most] = [Integer::div_floor, Integer::div_ceil]
                .map(|divide| Cell::new(divide(&(shift.x * time), &period), divide(&(shift.y * time), &period)));
            let area = Area::of(phase);
            Area { low: area.low - most, high: area.high - least }
        };
        let swept = (0..).zip(&phases).map(held_back).reduce(Area::union).expect("there is a phase");
        let form = Form::Listed(phases);
        Self { period: period as u64, shift, swept, form, envelope: OnceLock::new(), pieces: OnceLock::new() }
    }

    /// A species that is one object, whose piece is [given](Self::set_piece) once it is needed. If it
    /// stays in place, its `envelope` may be known.
    pub fn large(form: Form, period: u64, shift: Cell, swept: Area, envelope: Option<Vec<Cell>>) -> Self {
        let envelope = envelope.map(OnceLock::from).unwrap_or_default();
        Self { period, shift, swept, form, envelope, pieces: OnceLock::new() }
    }

    pub fn has_pieces(&self) -> bool {
        self.pieces.get().is_some()
    }

    pub fn set_piece(&self, piece: Piece) {
        _ = self.pieces.set(vec![piece]);
    }

    pub fn moves(&self) -> bool {
        self.shift != Cell::ZERO
    }

    /// Its shift and the generations that takes, in lowest terms.
    pub fn velocity(&self) -> (Cell, i64) {
        let common = self.shift.x.gcd(&self.shift.y).gcd(&(self.period as i64));
        (Cell::new(self.shift.x / common, self.shift.y / common), self.period as i64 / common)
    }

    pub fn first(&self) -> &[Cell] {
        match &self.form {
            Form::Listed(phases) => &phases[0],
            Form::Large { first, .. } => first,
        }
    }

    pub fn phases(&self) -> Option<&[Vec<Cell>]> {
        match &self.form {
            Form::Listed(phases) => Some(phases),
            Form::Large { .. } => None,
        }
    }

    /// Its cells at a time, and how far they are to be moved; `None` if it is large.
    pub fn at(&self, time: u64) -> Option<(&[Cell], Cell)> {
        Some((&self.phases()?[(time % self.period) as usize], self.shift * (time / self.period) as i64))
    }

    /// Every cell that is ever live, if it stays in place and they are known.
    pub fn envelope(&self) -> Option<&[Cell]> {
        let Some(phases) = self.phases().filter(|_| !self.moves()) else {
            return self.envelope.get().map(|all| &all[..]);
        };
        Some(self.envelope.get_or_init(|| {
            let mut all = Vec::from_iter(phases.iter().flatten().map(|cell| cell.place()));
            all.sort_unstable();
            all.dedup();
            all
        }))
    }
}

/// A species in its place.
#[derive(Clone)]
pub(crate) struct Body {
    /// Where the (0, 0) of its species is.
    pub at: Cell,
    pub species: Arc<Species>,
}

impl Body {
    /// Its cells now.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.species.first().iter().map(|&cell| cell + self.at)
    }

    /// Its cells so many generations on, or back. Its species must be listed.
    pub fn cells_at(&self, time: i64) -> impl ExactSizeIterator<Item = Cell> + use<'_> {
        let period = self.species.period as i64;
        let phases = self.species.phases().expect("only an engine makes species that are not listed");
        let moved = self.at + self.species.shift * time.div_euclid(period);
        phases[time.rem_euclid(period) as usize].iter().map(move |&cell| cell + moved)
    }

    pub fn swept(&self) -> Area {
        self.species.swept.moved(self.at)
    }

    /// A box around the one that moves evenly with it, so many generations on.
    #[inline]
    pub fn swept_at(&self, time: i64) -> Area {
        let (far, period) = (self.species.shift * time, self.species.period as i64);
        self.swept().moved(Cell::new(far.x / period, far.y / period)).grown(1)
    }
}

/// What is known of shapes under one rule, at generations of one parity.
pub(crate) struct Catalogue {
    pub law: Law,
    shapes: HashMap<Box<[Cell]>, Known>,
    /// How many cells it may hold, and how many it does.
    capacity: usize,
    held: usize,
    shape: Vec<Cell>,
    monitor: Monitor,
}

enum Known {
    Cycles(Arc<Species>),
    NoReturnWithin(u64),
}

impl Catalogue {
    /// It keeps to about `bytes` of memory, by forgetting.
    pub fn new(rule: &Rule, odd: bool, bytes: usize, monitor: &Monitor) -> Self {
        Self {
            law: Law::new(rule, odd),
            shapes: HashMap::new(),
            capacity: bytes / size_of::<Cell>(),
            held: 0,
            shape: Vec::new(),
            monitor: monitor.clone(),
        }
    }

    pub fn heed_stop(&self) -> Result<(), Error> {
        self.monitor.check().map_err(|halt| self.monitor.explain(halt))
    }

    /// The most cells, over all its phases, of a species that it lists.
    pub fn listable(&self) -> usize {
        (LISTED / self.law.cost()).min(self.capacity / 4)
    }

    /// Some cells as a body, if alone they return within `limit` generations and can be listed.
    pub fn body(&mut self, cells: &[Cell], limit: u64) -> Option<Body> {
        let at = self.law.parity.anchor(*cells.first()?);
        self.shape.clear();
        self.shape.extend(cells.iter().map(|&cell| cell - at));
        match self.shapes.get(&self.shape[..]) {
            Some(Known::Cycles(species)) => return Some(Body { at, species: species.clone() }),
            Some(&Known::NoReturnWithin(tried)) if tried >= limit => return None,
            _ => {}
        }
        let Some((phases, shift)) = self.law.cycle(self.shape.clone(), limit, self.listable()) else {
            self.remember(self.shape.as_slice().into(), Known::NoReturnWithin(limit));
            return None;
        };
        Some(Body { at, species: self.add(Species::listed(phases, shift)) })
    }

    pub fn add(&mut self, species: Species) -> Arc<Species> {
        let species = Arc::new(species);
        self.held += species.phases().map_or(0, |phases| phases.iter().map(Vec::len).sum());
        self.remember(species.first().into(), Known::Cycles(species.clone()));
        species
    }

    fn remember(&mut self, shape: Box<[Cell]>, known: Known) {
        self.held += shape.len() + ENTRY;
        if self.held > self.capacity / 2 {
            self.shapes.clear();
            self.held = 0;
        }
        self.shapes.insert(shape, known);
    }

    /// The objects that a species is, split as Catagolue does. A large one must have been given its piece.
    pub fn pieces<'a>(&self, species: &'a Species) -> Result<&'a [Piece], Error> {
        if let (None, Some(phases)) = (species.pieces.get(), species.phases()) {
            let pieces = self.split(phases, species.shift).map_err(|halt| self.monitor.explain(halt))?;
            _ = species.pieces.set(pieces);
        }
        Ok(species.pieces.get().expect("a large species has been given its piece"))
    }

    fn split(&self, phases: &[Vec<Cell>], shift: Cell) -> Result<Vec<Piece>, Halt> {
        let alone = |cells: Vec<Cell>| {
            let cycle = self.law.cycle(cells, phases.len() as u64, usize::MAX);
            cycle.expect("an object cycles as it does within its body")
        };
        if self.law.rule.strobes()
            && let Some(groups) = untangle::independent_groups(phases, shift, &self.law, &self.monitor)?
        {
            let mut pieces = Vec::new();
            for (phases, shift) in groups.into_iter().map(alone) {
                pieces.extend(self.split(&phases, shift)?);
            }
            return Ok(pieces);
        }
        let objects = split::objects(phases, &self.law, &self.monitor)?;
        if objects.len() == 1 {
            return Ok(vec![self.piece(phases, shift)]);
        }
        let piece = |cells: Vec<Cell>| {
            self.known_piece(&cells).unwrap_or_else(|| {
                let (phases, shift) = alone(cells);
                self.piece(&phases, shift)
            })
        };
        Ok(objects.into_iter().map(piece).collect())
    }

    /// Some cells as an object, if they are known to be just one, and at rest.
    fn known_piece(&self, cells: &[Cell]) -> Option<Piece> {
        let at = self.law.parity.anchor(*cells.first()?);
        let shape = Vec::from_iter(cells.iter().map(|&cell| cell - at));
        let Known::Cycles(species) = self.shapes.get(&shape[..])? else { return None };
        match &species.pieces.get()?[..] {
            [piece] if !species.moves() => Some(Piece { area: piece.area.moved(at), ..piece.clone() }),
            _ => None,
        }
    }

    /// A cycle as one object. It has a name if it runs just as one of Life's does.
    pub fn piece(&self, phases: &[Vec<Cell>], shift: Cell) -> Piece {
        let (period, shift) = self.law.least_period(phases, shift);
        let code_in = |rule: &Rule| {
            let mut code = LeastCode::new(rule);
            (0..).zip(phases).for_each(|(time, phase)| code.consider(phase, self.law.is_odd(time)));
            code.finish(period, shift != Cell::ZERO, &phases[0].len().into())
        };
        let apgcode = code_in(&self.law.rule);
        let name = match (0..).zip(phases).all(|(time, phase)| self.law.acts_as_life(time, phase)) {
            true if self.law.rule.is_life() => names::name(&apgcode),
            true => names::name(&code_in(&Rule::default())),
            false => None,
        };
        Piece {
            apgcode,
            name,
            period,
            shift,
            area: Area::of(&phases[0]),
            ship: (shift != Cell::ZERO).then(|| phases[0][..].into()),
            lane: Piece::lane_of(phases.iter().flatten().copied(), shift),
        }
    }
}
