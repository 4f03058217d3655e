//! Takes a pattern apart: as a list where it can be listed, and on the tree where it cannot.

use super::large::EngineHost;
use super::listing::list_cells;
use super::repeats::{Repeated, take_out_repeats};
use super::torus::off_grid;
use crate::base::error::{Error, Halt};
use crate::base::geometry::Coord;
use crate::base::limits;
use crate::engine::tree::{self, Canvas, Op};
use crate::objects::ash::{self, Area, Body, Catalogue, Cell, Effort, Form, Frame, Host, Parts};
use crate::space::{Pattern, Reservation, Space};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// The catalogue of one taking-apart gets an eighth of the memory.
const CATALOGUE_PARTS: usize = 8;
const MOST_CATALOGUE_BYTES: usize = 128 << 20;
/// A pattern is confined if a test run adds no more than this to its width and height together.
const CONFINED: u32 = 48;
/// The generations of that run, in which an escaping glider would add 256.
const CONFINED_FOR: u32 = 512;

/// The cells that one taking-apart may step under any limit, which takes some tenths of a second.
const LEAST_STEPS: usize = 4_000_000;
/// Each generation of a limit allows this many more.
const STEPS_PER_GENERATION: usize = 1000;
/// The engine steps about this many cells for the cost of one in a list.
const ENGINE_SPEEDUP: u64 = 16;

/// A whole pattern is tried as one body for at most this many cells times generations.
const WHOLE_STEPS: u64 = 1 << 28;
/// The longest period, and the longest side, of such a body.
const WHOLE_PERIOD: u64 = 1 << 20;
const WHOLE_SIDE: i64 = 1 << 20;

/// A pattern taken apart.
pub(crate) struct Ash {
    pub frame: Frame,
    pub parts: Parts,
    pub catalogue: Catalogue,
    /// What was counted on the tree, and is not among the parts.
    pub repeated: Repeated,
    /// On a grid, a stray may be an object of the plane that an edge disturbs.
    is_on_grid: bool,
    _room: [Reservation; 2],
}

impl Ash {
    pub fn has_strays(&self) -> bool {
        !self.parts.strays.is_empty()
    }

    /// Makes bodies of strays that are common objects side by side, as just before a collision.
    pub fn part_close_neighbours(&mut self) {
        let Self { parts: Parts { bodies, strays, .. }, catalogue, is_on_grid: false, .. } = self else { return };
        strays.retain(|stray| {
            let islands = catalogue.law.islands(stray);
            let alone = |island: &Vec<_>| (island.len() <= 64).then(|| catalogue.body(island, 4)).flatten();
            let parted: Option<Vec<Body>> = islands.iter().map(alone).collect();
            parted.map(|parted| bodies.extend(parted)).is_none()
        });
    }
}

impl Effort {
    /// Generations enough for every period that is common in ash.
    pub(crate) const BRIEF: u64 = 32;

    /// Enough for periods up to `generations` in most of a pattern of so many cells.
    pub(crate) fn for_periods(generations: u64, population: &BigUint) -> Self {
        let population = population.to_usize().unwrap_or(usize::MAX);
        Self { generations, steps: population.saturating_mul(200).saturating_add(2_000_000).min(10_000_000) }
    }

    /// For a pattern that keeps to its box, and so may well hold oscillators of long period.
    pub(crate) fn for_confined(population: &BigUint) -> Self {
        let population = population.to_usize().unwrap_or(usize::MAX);
        let steps = population.saturating_mul(2000).saturating_add(4_000_000).min(150_000_000);
        Self { generations: 8192, steps }
    }

    /// No more than a limit of so many generations allows.
    pub(crate) fn within(self, limit: u64) -> Self {
        Self { steps: self.steps.min(steps_within(limit)), ..self }
    }
}

fn steps_within(limit: u64) -> usize {
    limit.to_usize().unwrap_or(usize::MAX).saturating_mul(STEPS_PER_GENERATION).saturating_add(LEAST_STEPS)
}

/// A pattern as bodies and strays; `None` if it is too large, and does not repeat itself
/// enough. On a bounded grid, bodies are only those that behave as on the plane.
pub(crate) fn take_apart(space: &mut Space, pattern: &Pattern, effort: Effort) -> Result<Option<Ash>, Error> {
    let mut plane = off_grid(space, pattern)?;
    let (mut catalogue, catalogue_room) = catalogue_for(space, pattern)?;
    let mut repeated = Vec::new();
    if !is_listable(space, &plane)? && pattern.rule.grid().is_none() {
        (repeated, plane) = take_out_repeats(space, &plane, &mut catalogue, |_| true)?;
    }
    if space.population(&plane)? > limits::ANALYSED_CELLS.into() {
        return Ok(None);
    }
    let (frame, cells, room) = list_cells(space, &plane)?;
    let parts = ash::take_apart(&cells, &frame, effort, &mut catalogue, &mut EngineHost { space, like: &plane })?;
    let mut ash =
        Ash { frame, parts, catalogue, repeated, is_on_grid: pattern.rule.has_grid(), _room: [room, catalogue_room] };
    ash.parts.is_clear &= ash.repeated.is_empty();
    if let Some(grid) = pattern.rule.grid() {
        super::torus::put_back_on(grid, &mut ash, &space.monitor()).map_err(|halt| space.explain(halt))?;
    }
    Ok(Some(ash))
}

/// As [`take_apart`], with all the effort that the pattern seems worth and a limit of so
/// many generations allows.
pub(super) fn take_apart_fully(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Option<Ash>, Error> {
    let population = space.population(pattern)?;
    let effort = Effort::for_periods(Effort::BRIEF, &population).within(limit);
    let brief = take_apart(space, pattern, effort)?;
    let is_vast = |ash: &Ash| !ash.repeated.is_empty() && !ash.has_strays();
    let is_at_limit = |ash: &Ash| ash.parts.is_cut_short && effort.steps == steps_within(limit);
    if brief.as_ref().is_none_or(|ash| ash.parts.is_clear || is_vast(ash) || is_at_limit(ash)) {
        return Ok(brief);
    }
    drop(brief);
    if !is_confined(space, pattern)? {
        return take_apart(space, pattern, Effort::for_periods(512, &population).within(limit));
    }
    let mut ash = take_apart(space, pattern, Effort::for_confined(&population).within(limit))?;
    if let Some(ash) = ash.as_mut().filter(|ash| ash.has_strays() && ash.repeated.is_empty() && !ash.is_on_grid) {
        take_as_one(space, pattern, ash, limit)?;
    }
    Ok(ash)
}

/// Makes one body of all the parts, if they return together. In a long ship, they may take
/// far longer than its period to meet each other.
fn take_as_one(space: &mut Space, pattern: &Pattern, ash: &mut Ash, limit: u64) -> Result<(), Error> {
    let mut cells: Vec<Cell> = ash.parts.cells().collect();
    cells.sort_unstable();
    let (at, size) = (pattern.rule.parity().anchor(cells[0]), Area::of(&cells).size());
    if size.x.max(size.y) > WHOLE_SIDE {
        return Ok(());
    }
    cells.iter_mut().for_each(|cell| *cell = *cell - at);
    let steps = (steps_within(limit) as u64).saturating_mul(ENGINE_SPEEDUP).min(WHOLE_STEPS);
    let longest_period = (steps / cells.len() as u64).min(WHOLE_PERIOD);
    if let Some(species) = (EngineHost { space, like: pattern }).species(&cells, longest_period)? {
        let bodies = vec![Body { at, species: species.into() }];
        ash.parts = Parts { bodies, is_clear: true, ..Parts::default() };
    }
    Ok(())
}

pub(super) fn is_confined(space: &mut Space, pattern: &Pattern) -> Result<bool, Error> {
    let later = space.step(pattern, CONFINED_FOR)?;
    Ok(space.girth(&later) <= space.girth(pattern) + CONFINED)
}

pub(crate) fn catalogue_for(space: &mut Space, pattern: &Pattern) -> Result<(Catalogue, Reservation), Error> {
    let room = space.reserve((space.monitor().limit() / CATALOGUE_PARTS).min(MOST_CATALOGUE_BYTES))?;
    Ok((Catalogue::new(&pattern.rule, pattern.generation.bit(0), room.bytes(), &space.monitor()), room))
}

pub(super) fn is_listable(space: &mut Space, pattern: &Pattern) -> Result<bool, Error> {
    let affordable = space.monitor().limit() / 2 / super::listing::bytes_for_a_cell(pattern);
    Ok(space.population(pattern)? <= limits::ANALYSED_CELLS.min(affordable as u64).into())
}

/// Bodies as they would be `time` generations on, or back, if each were alone. The rule and
/// the generation are those of `like`.
pub(crate) fn draw_bodies(
    space: &mut Space,
    like: &Pattern,
    frame: &Frame,
    bodies: &[Body],
    time: &BigInt,
) -> Result<Pattern, Error> {
    let posed = |body: &Body| {
        let (cycles, phase) = time.div_mod_floor(&body.species.period.into());
        let ((x, y), shift) = (frame.place(body.at), body.species.shift);
        (x + &cycles * shift.x, y + &cycles * shift.y, phase.to_u64().expect("it is below the period"))
    };
    let mut drawn = space.build(|store| {
        let mut canvas = Canvas::new(store);
        for body in bodies {
            let (left, top, phase) = posed(body);
            let Some((cells, _)) = body.species.at(phase) else { continue };
            let small = left.to_i32().zip(top.to_i32()).map(|(left, top)| (i64::from(left), i64::from(top)));
            cells.iter().try_for_each(|cell| match small {
                Some((left, top)) => {
                    canvas.draw_state(&Coord::Small(left + cell.x), &Coord::Small(top + cell.y), 1, cell.state)
                }
                None => canvas.draw_state(&(&left + cell.x).into(), &(&top + cell.y).into(), 1, cell.state),
            })?;
        }
        canvas.finish()
    })?;
    for body in bodies {
        let Form::Large { pattern, .. } = &body.species.form else { continue };
        let (x, y, phase) = posed(body);
        let stepped = space.step(pattern, phase)?;
        drawn = space.build(|store| -> Result<_, Halt> {
            let placed = tree::shift(store, stepped.tree(), &x, &y)?;
            tree::combine(store, Op::Or, drawn.tree(), placed)
        })?;
    }
    Ok(like.with_cells(drawn))
}
