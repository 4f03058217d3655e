//! What a circuit makes of one signal.
//!
//! Ships leave by themselves, and [other outputs](super::outputs) are taken away. A copy of the input may also appear
//! halfway, so those outputs are the last copies whose removal leaves the circuit whole.

use super::backdrop::Backdrop;
use super::outputs::{Output, Shapes, without_outputs};
use super::repeat::Passage;
use super::ships::{either, ships_among, whole_body};
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::base::geometry::Transform;
use crate::base::limits;
use crate::objects::analysis::{binary_cells, catalogue_for, cells_of, full_period, listed_ash, settle};
use crate::objects::ash::{Area, Body, Catalogue, Cell, Piece};
use crate::objects::builtin;
use crate::rule::Symmetry;
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The most outputs that are no ships.
const MOST_TAKEN: usize = 3;
/// After so many copies that cannot be taken away, no later one is tried.
const MOST_FAILURES: usize = 4;
/// The generations between two looks for the end, and before the first look for a wreck.
const LOOK: i64 = 8;
const FIRST_WRECK: i64 = 256;
/// A disturbance of more cells than this, and than the circuit has, is no signal.
const WIDEST: usize = 2000;

answer! {
    /// What a circuit does with one signal. Only one that is `restored` can have a `repeat_time`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Circuit {
        /// Whether the rest is then as it would have been without the signal.
        pub restored: bool,
        /// What comes out, in order.
        pub outputs: Vec<Signal>,
        /// The least gap from which every later second signal works too. Only multiples of the period of the
        /// oscillators that the signal comes near are gaps.
        pub repeat_time: Option<u64>,
        /// The smaller gaps that work.
        pub overclocks: Vec<u64>,
    }
}

answer! {
    /// An output. At its `generation`, pasting its `name` at (`x`, `y`) with its `transform` draws it.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Signal {
        /// A ship's name or apgcode, or the input's name in lower case.
        pub name: String,
        /// How it is turned; `None` for a turn of the hexagon that the square lacks.
        pub transform: Option<Transform>,
        /// The left of its box.
        pub x: BigInt,
        /// The top of its box.
        pub y: BigInt,
        /// The first generation at which it stands free in that form.
        pub generation: BigUint,
    }
}

/// How a signal that restores the circuit ends.
struct Ending {
    taken: Vec<Output>,
    /// The ships that have left, as they are at `time`.
    ships: Vec<Body>,
    time: i64,
}

/// Follows a signal. Times count from the present, and cells from the corner of the pattern's box.
struct Tracer<'a> {
    backdrop: &'a Backdrop,
    catalogue: &'a mut Catalogue,
    shapes: &'a Shapes,
    limit: i64,
    widest: usize,
}

impl Space {
    /// Takes a pattern as still lifes and oscillators with one signal going in: the one copy of `input`, or else the
    /// only ship. `None` if what becomes of it is undecided after `limit` generations.
    pub fn circuit(
        &mut self,
        pattern: &Pattern,
        input: Option<&Pattern>,
        limit: u64,
    ) -> Result<Option<Circuit>, Error> {
        let pattern = &binary_cells(self, pattern, "timing a circuit")?;
        let (mut catalogue, _catalogue_room) = catalogue_for(self, pattern)?;
        let too_large =
            || Error::Invalid(format!("a circuit has at most {} cells, less than 2^32 apart", limits::SOUP_CELLS));
        let cells = cells_of(self, pattern, limits::SOUP_CELLS)?.ok_or_else(too_large)?;
        let corner = self.bounds(pattern).map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let near = self.shift(pattern, -&corner.0, -&corner.1)?;
        let shapes = shapes_of(self, input, &near, &mut catalogue)?;
        let signal = signal_in(self, &near, &cells, &shapes, &mut catalogue)?;

        let rest = either(&cells, &signal);
        let body = if rest.is_empty() { None } else { Some(resting_body(self, &near, &rest, &mut catalogue)?) };
        let _backdrop_room = self.reserve(body.as_ref().map_or(0, Backdrop::bytes_for))?;
        let backdrop = Backdrop::new(catalogue.law.clone(), body);
        let (limit_in_time, widest) = (limit.to_i64().unwrap_or(i64::MAX), WIDEST + cells.len());
        let mut tracer =
            Tracer { backdrop: &backdrop, catalogue: &mut catalogue, shapes: &shapes, limit: limit_in_time, widest };
        let Some(Ending { taken, ships, time }) = tracer.follow(signal.clone(), 0, &[])? else {
            return wreck(self, pattern, &near, &rest, limit);
        };

        let incoming = catalogue.body(&signal, limits::SOUGHT_PERIOD).filter(|body| body.species.moves());
        let mut passage = Passage::new(self, &backdrop, signal, incoming.as_ref(), &taken, (&ships, time))?;
        let place = |cell: Cell| (&corner.0 + cell.x, &corner.1 + cell.y);
        let name = input.and_then(Pattern::name).unwrap_or("input").to_lowercase();
        let mut outputs = Vec::new();
        for Output { time, cells, symmetry, .. } in &taken {
            let ((x, y), generation) = (place(Area::of(cells).low), &pattern.generation + time.unsigned_abs());
            outputs.push(Signal { name: name.clone(), transform: symmetry.transform(), x, y, generation });
        }
        for (ship, piece) in ships_among(&ships, &mut catalogue)? {
            let is_shot_by =
                |Output { removal, .. }: &Output| ship.cells_at(removal.time - time).eq(removal.ship.iter().copied());
            if taken.iter().any(is_shot_by) {
                continue;
            }
            let is_free = |&at: &i64| backdrop.has_alone(at, passage.at(at), &Vec::from_iter(ship.cells_at(at - time)));
            let since = (0..=time).rev().take_while(is_free).last().unwrap_or(time);
            let generation = &pattern.generation + since.unsigned_abs();
            outputs.push(ship_signal(
                self,
                (&ship, &piece),
                since - time,
                generation,
                catalogue.law.rule.symmetries(),
                place,
            )?);
        }
        let (repeat_time, overclocks) = passage.timing(self)?;
        Ok(Some(Circuit { restored: true, outputs: in_order(outputs), repeat_time, overclocks }))
    }
}

impl Tracer<'_> {
    /// How the disturbance of some time ends, if the circuit is restored. Some outputs are `taken` already, or will be.
    fn follow(&mut self, mut disturbance: Vec<Cell>, since: i64, taken: &[Output]) -> Result<Option<Ending>, Error> {
        let (mut latest, mut failures) = (None, 0);
        for time in since..self.limit {
            self.catalogue.heed_stop()?;
            let is_any_pending = taken.iter().any(|output| output.removal.time > time);
            if time % LOOK == 0 && !is_any_pending {
                if let Some(ships) = self.backdrop.departed(&disturbance, self.catalogue)? {
                    return Ok(latest.or(Some(Ending { taken: taken.into(), ships, time })));
                }
                let may_be_wreck = time >= FIRST_WRECK && time.count_ones() == 1;
                if disturbance.len() > self.widest
                    || (may_be_wreck && self.backdrop.has_settled(time, &disturbance, self.catalogue)?)
                {
                    break;
                }
            }
            let may_take = time > 0 && taken.len() < MOST_TAKEN && failures < MOST_FAILURES;
            let mut copies = if may_take { self.shapes.copies(self.backdrop, time, &disturbance) } else { Vec::new() };
            copies.retain(|copy| taken.iter().all(|output| (output.time, &output.cells) < (time, &copy.cells)));
            for copy in copies {
                match self.follow_without(&copy, &disturbance, taken)? {
                    Some(ending) => latest = Some(ending),
                    // The last copy has done its harm by now.
                    None if latest.is_some() => return Ok(latest),
                    None => failures += 1,
                }
            }
            let Some(next) = without_outputs(self.backdrop.step(time, &disturbance), taken, time + 1) else { break };
            disturbance = next;
        }
        Ok(latest)
    }

    /// The same, if a copy that has just appeared is taken too, as soon as it can be.
    fn follow_without(
        &mut self,
        copy: &Output,
        disturbance: &[Cell],
        taken: &[Output],
    ) -> Result<Option<Ending>, Error> {
        for output in [vec![copy.clone()], copy.after_first_ship(self.catalogue)].concat() {
            let output = [output];
            let Some(disturbance) = without_outputs(disturbance.into(), &output, copy.time) else { continue };
            if let Some(ending) = self.follow(disturbance, copy.time, &[taken, &output].concat())? {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }
}

/// The shapes of an input that is no ship.
fn shapes_of(
    space: &mut Space,
    input: Option<&Pattern>,
    like: &Pattern,
    catalogue: &mut Catalogue,
) -> Result<Shapes, Error> {
    let Some(input) = input else { return Ok(Shapes(Vec::new())) };
    let input = space.live_cells_alone(input, "timing a circuit")?;
    let input = space.phase(&input, &like.rule, 0u32)?;
    let too_large = || Error::Invalid(format!("the input has more than {} cells", limits::SOUGHT_CELLS));
    let cells = cells_of(space, &input, limits::SOUGHT_CELLS)?.ok_or_else(too_large)?;
    let is_ship = full_period(space, &input, limits::SOUGHT_PERIOD)?.is_some_and(|found| found.speed.is_some());
    Ok(Shapes::of(if is_ship { &[] } else { &cells }, catalogue.law.rule.symmetries()))
}

/// The cells of the signal that goes in.
fn signal_in(
    space: &mut Space,
    pattern: &Pattern,
    cells: &[Cell],
    shapes: &Shapes,
    catalogue: &mut Catalogue,
) -> Result<Vec<Cell>, Error> {
    let mut copies = shapes.copies(&Backdrop::new(catalogue.law.clone(), None), 0, cells);
    if copies.len() == 1 {
        return Ok(copies.remove(0).cells);
    }
    let ash = listed_ash(space, pattern, "find their signal")?;
    match &ships_among(&ash.parts.bodies, catalogue)?[..] {
        [(ship, _)] => Ok(ship.cells().collect()),
        ships => {
            let inputs = match shapes.0.is_empty() {
                true => "; name any other input, as in 'circuit herschel'".into(),
                false => format!(" and {} copies of the input", copies.len()),
            };
            Err(Error::Invalid(format!(
                "a circuit has one signal going in, but this has {} ships{inputs}",
                ships.len()
            )))
        }
    }
}

/// The cells of a circuit without its signal, as one body.
fn resting_body(space: &mut Space, like: &Pattern, rest: &[Cell], catalogue: &mut Catalogue) -> Result<Body, Error> {
    let drawn = space.draw(like.rule.clone(), rest.iter().map(|cell| cell.pair()))?;
    let body = whole_body(space, &like.with_cells(drawn.cells), catalogue, "the circuit, without its signal,")?;
    if body.species.moves() {
        return Err(Error::Invalid("the circuit, without its signal, moves".into()));
    }
    Ok(Body { at: rest[0], ..body })
}

/// What comes out of a circuit that is not seen to be restored, if it is proved not to be.
fn wreck(
    space: &mut Space,
    pattern: &Pattern,
    near: &Pattern,
    rest: &[Cell],
    limit: u64,
) -> Result<Option<Circuit>, Error> {
    let settling = settle(space, pattern, &limit.into())?;
    if settling.proof.is_none() {
        return Ok(None);
    }
    let end = &settling.pattern;
    let mut ash = listed_ash(space, end, "find their ships")?;
    let ships = ships_among(&ash.parts.bodies, &mut ash.catalogue)?;
    // Ships that leave slowly, or after the limit, may yet have left it whole.
    let calm = near.with_cells(space.draw(near.rule.clone(), rest.iter().map(|cell| cell.pair()))?.cells);
    let calm = space.step(&calm, &end.generation - &pattern.generation)?;
    let ship_cells: usize = ships.iter().map(|(ship, _)| ship.species.first().len()).sum();
    let corner = space.bounds(pattern).map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
    let calm = space.shift(&calm, corner.0, corner.1)?;
    let restored = space.compare(end, &calm)?.differing.unwrap_or_default() == ship_cells.into();
    let mut outputs = Vec::new();
    for (ship, piece) in &ships {
        outputs.push(ship_signal(
            space,
            (ship, piece),
            0,
            end.generation.clone(),
            pattern.rule.symmetries(),
            |cell| ash.frame.place(cell),
        )?);
    }
    Ok((!restored).then(|| Circuit { restored, outputs: in_order(outputs), repeat_time: None, overclocks: Vec::new() }))
}

/// A ship, from its time `since`, which is this `generation`, when it first has the form that its name draws.
fn ship_signal(
    space: &mut Space,
    (ship, piece): (&Body, &Piece),
    since: i64,
    generation: BigUint,
    symmetries: &[Symmetry],
    place: impl Fn(Cell) -> (BigInt, BigInt),
) -> Result<Signal, Error> {
    let known = piece.name.and_then(|name| Some((name, builtin::find(name)?)));
    let (name, text) = known.unwrap_or((&piece.apgcode, &piece.apgcode));
    let drawn =
        if text.starts_with("ov_") { None } else { Some(space.read_bytes(text.as_bytes(), &Default::default())?) };
    let cells = drawn.map(|drawn| cells_of(space, &drawn, limits::SOUGHT_CELLS)).transpose()?.flatten();
    let shapes = Shapes::of(&cells.unwrap_or_default(), symmetries);
    let area_at = |wait: u64| Area::of(&Vec::from_iter(ship.cells_at(since + wait as i64)));
    let form_at = |wait: u64| {
        let low = area_at(wait).low;
        let is_it = |(_, shape): &&(Symmetry, Vec<Cell>)| {
            ship.cells_at(since + wait as i64).map(|cell| cell - low).eq(shape.iter().copied())
        };
        shapes.0.iter().find(is_it).map(|(symmetry, _)| (wait, symmetry.transform()))
    };
    let (wait, transform) = (0..piece.period).find_map(form_at).unwrap_or_default();
    let (x, y) = place(area_at(wait).low);
    Ok(Signal { name: name.into(), transform, x, y, generation: generation + wait })
}

fn in_order(mut outputs: Vec<Signal>) -> Vec<Signal> {
    outputs.sort_by(|a, b| (&a.generation, &a.y, &a.x).cmp(&(&b.generation, &b.y, &b.x)));
    outputs
}
