//! Says what a pattern is or becomes. What stays bounded is left to settle, and what grows
//! linearly is searched for an engine.

use super::engine::Engine;
use super::growth::{LEAST_WINDOW, Window, Windows};
use super::model::Motion;
use super::preview::Preview;
use super::rules::range_within;
use super::statistics::{Statistics, statistics_of};
use super::trail::Trail;
use super::trial::{Cut, Trial, unless_spent};
use super::wick::Wick;
use crate::base::answer::{answer, choices};
use crate::base::error::Error;
use crate::objects::analysis::{
    Ash, CensusEntry, Period, Proof, catalogue_for, cells_of, code_of_cycle, corner_of, first_cycling, full_period,
    least_period, off_grid, settle,
};
use crate::objects::ash::Cell;
use crate::rule::RuleRange;
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// Periods up to this are sought before anything else.
const SHORT_PERIOD: u64 = 256;
/// An engine is sought in at most this many windows that have a linear law.
const ATTEMPTS: usize = 4;
/// Nothing that has a name has more cells or a longer period than this.
const NAMED: u64 = 1024;
/// The most cells that are stepped to find the range of rules.
const RANGE_STEPS: u64 = 100_000_000;

choices! {
    /// The sorts of thing that a pattern can be.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Kind {
        /// No cell is live.
        Empty = "empty",
        /// It never changes.
        StillLife = "still-life",
        /// It returns as a whole, in place.
        Oscillator = "oscillator",
        /// It returns as a whole, moved.
        Spaceship = "spaceship",
        /// Objects that never meet, and never return together.
        Ash = "ash",
        /// An engine that stays in place, and sends out ships.
        Gun = "gun",
        /// An engine that moves, and leaves only objects that stay in place.
        Puffer = "puffer",
        /// An engine that moves, and sends out ships in every period.
        Rake = "rake",
        /// An engine that moves, and lengthens a wick that is not separate objects.
        Wickstretcher = "wickstretcher",
    }
}

answer! {
    /// What a pattern is proved to be, from some generation on. What does not apply is missing: `output` is what a
    /// gun, puffer or rake adds in each period, and the figures after it are for a pattern that returns as a whole.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Identity {
        /// What sort of thing it is.
        pub kind: Kind,
        /// The generation from which it is that.
        pub from: BigUint,
        /// The least period of the whole pattern, or of its engine; `None` for ash.
        pub period: Option<BigUint>,
        /// How far it moves rightwards in a period; `None` for ash.
        pub dx: Option<BigInt>,
        /// The same downwards.
        pub dy: Option<BigInt>,
        /// Its speed, as [`Period::speed`] writes it, if it moves.
        pub speed: Option<String>,
        /// Its code, as in Catagolue. That of an engine starts with `yl`.
        pub apgcode: Option<String>,
        /// Its common name, if it runs just as a well-known object of Conway's Life does.
        pub name: Option<&'static str>,
        /// What an engine adds in each period, the commonest first.
        pub output: Option<Vec<CensusEntry>>,
        /// The figures of a still life, an oscillator or a ship, unless it is too large.
        pub statistics: Option<Statistics>,
        /// The isotropic rules in which it runs the same. `None` if there is none, if it is too large, if it is
        /// ash or a wickstretcher, or on a bounded grid.
        pub rules: Option<RuleRange>,
    }
}

impl Identity {
    fn new(kind: Kind, from: &BigUint) -> Self {
        let from = from.clone();
        Self {
            kind,
            from,
            period: None,
            dx: None,
            dy: None,
            speed: None,
            apgcode: None,
            name: None,
            output: None,
            statistics: None,
            rules: None,
        }
    }

    fn returning(kind: Kind, from: &BigUint, found: &Period) -> Self {
        let Period { period, dx, dy, speed } = found.clone();
        Self { period: Some(period.into()), dx: Some(dx), dy: Some(dy), speed, ..Self::new(kind, from) }
    }
}

/// What the search for an engine shows.
enum Search {
    /// With the generation by which an engine of separate objects is proved.
    Found(Box<Identity>, Option<BigUint>),
    /// The population grows, but no engine was proved.
    Unproved,
    NoGrowth,
}

impl Space {
    /// What a pattern is, or becomes within `limit` generations; `None` if that is not proved. The
    /// limit also bounds the work on a pattern that grows.
    ///
    /// ```
    /// use hashlife::{Kind, Rule, Space};
    ///
    /// let mut space = Space::default();
    /// let r_pentomino = space.draw(Rule::default(), [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
    /// let found = space.identify(&r_pentomino, 10_000)?.expect("it settles");
    /// assert_eq!((found.kind, found.from), (Kind::Ash, 1103u32.into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn identify(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<Identity>, Error> {
        let pattern = &self.live_cells_alone(pattern, "identifying")?;
        if let Some(found) = full_period(self, pattern, limit.min(SHORT_PERIOD))? {
            return identify_cycle(self, pattern, &found).map(Some);
        }
        if pattern.rule.bounds().is_some() {
            return identify_settled(self, pattern, limit);
        }
        let preview = Preview::of(&mut Trial::new(self, limit), pattern, limit)?;
        if preview.outgrows_engines() {
            return Ok(None);
        }
        // A large machine is much cheaper to see return as a whole than to take apart.
        if !preview.is_costly
            && !preview.spreads()
            && let Some(identity) = identify_return(self, pattern, &preview.last, limit)?
        {
            return Ok(Some(identity));
        }
        let settles_first = !preview.rises();
        if settles_first && let Some(identity) = identify_settled(self, pattern, limit)? {
            return Ok(Some(identity));
        }
        match seek_engine_near_origin(self, pattern, limit)? {
            Search::Found(mut identity, proved) => {
                if let Some(generations) = proved.and_then(|proved| (proved - &identity.from).to_u64()) {
                    let running = self.step(pattern, &identity.from - &pattern.generation)?;
                    identity.rules = affordable_range(self, &running, generations)?;
                }
                Ok(Some(*identity))
            }
            _ if settles_first => Ok(None),
            Search::Unproved if preview.grows() && preview.is_costly => Ok(None),
            Search::Unproved | Search::NoGrowth => identify_settled(self, pattern, limit),
        }
    }
}

/// What `start` becomes, if `later`, which it runs into, returns within `limit` generations.
fn identify_return(space: &mut Space, start: &Pattern, later: &Pattern, limit: u64) -> Result<Option<Identity>, Error> {
    let Some(found) = full_period(space, later, limit)? else { return Ok(None) };
    let first = first_cycling(space, start, later, &found)?;
    identify_cycle(space, &first, &found).map(Some)
}

fn seek_engine_near_origin(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Search, Error> {
    let Some(bounds) = space.bounding_box(pattern)?.filter(|_| !pattern.rule.has_grid()) else {
        return Ok(Search::Unproved);
    };
    // Lists of cells need small coordinates.
    let (x, y) = corner_of(space, pattern);
    let start = if bounds.bits() > 24 { space.moved(pattern, -x, -y)? } else { pattern.clone() };
    seek_engine(&mut Trial::new(space, limit), &start, limit)
}

fn identify_settled(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Option<Identity>, Error> {
    let settling = settle(space, pattern, &limit.into())?;
    match settling.proof {
        Some(Proof::Cycle(found)) => identify_cycle(space, &settling.pattern, &found).map(Some),
        Some(Proof::Apart(ash)) => identify_objects(space, &settling.pattern, &ash).map(Some),
        None => Ok(None),
    }
}

/// Objects that never meet return together if they have one velocity.
fn identify_objects(space: &mut Space, pattern: &Pattern, ash: &Ash) -> Result<Identity, Error> {
    let species = || ash.parts.bodies.iter().map(|body| &body.species);
    let (shift, generations) = species().next().map_or((Default::default(), 1), |first| first.velocity());
    if species().any(|species| species.velocity() != (shift, generations)) {
        return Ok(Identity::new(Kind::Ash, &pattern.generation));
    }
    let least = BigUint::from(pattern.rule.period_unit());
    let period = species().fold(least, |all, species| all.lcm(&species.period.into()));
    let steps = BigInt::from(period.clone()) / generations;
    let (dx, dy) = (&steps * shift.x, &steps * shift.y);
    if let Some(period) = period.to_u64() {
        return identify_cycle(space, pattern, &Period::new(period, dx, dy));
    }
    let speed = Period::new(generations as u64, shift.x, shift.y).speed;
    let kind = if speed.is_some() { Kind::Spaceship } else { Kind::Oscillator };
    Ok(Identity { period: Some(period), dx: Some(dx), dy: Some(dy), speed, ..Identity::new(kind, &pattern.generation) })
}

/// A pattern that has this [full period](full_period).
fn identify_cycle(space: &mut Space, pattern: &Pattern, full: &Period) -> Result<Identity, Error> {
    let found = &least_period(space, pattern, full)?;
    let kind = match found.period {
        _ if pattern.is_empty() => return Ok(Identity::returning(Kind::Empty, &pattern.generation, found)),
        _ if found.speed.is_some() => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let mut identity = Identity::returning(kind, &pattern.generation, found);
    if !pattern.rule.has_parities_of_plane() {
        return Ok(identity);
    }
    identity.statistics = statistics_of(space, pattern, found)?;
    identity.rules = affordable_range(space, pattern, full.period)?;
    // A code names an object of the unbounded plane.
    let plane = off_grid(space, pattern)?;
    if !pattern.rule.has_grid() || full_period(space, &plane, full.period.min(NAMED))?.as_ref() == Some(full) {
        identity.apgcode = Some(code_of_cycle(space, &plane, full)?);
        identity.name = name_of_cycle(space, &plane, full.period)?;
    }
    Ok(identity)
}

fn affordable_range(space: &mut Space, pattern: &Pattern, generations: u64) -> Result<Option<RuleRange>, Error> {
    if !pattern.rule.is_binary() || space.population(pattern)? * generations > RANGE_STEPS.into() {
        return Ok(None);
    }
    range_within(space, pattern, generations, RANGE_STEPS)
}

/// If a pattern becomes an engine: the generations after which it has shown every light cone that it ever will.
pub(super) fn engine_proved_by(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Option<u64>, Error> {
    if !Preview::of(&mut Trial::new(space, limit), pattern, limit)?.rises() {
        return Ok(None);
    }
    let Search::Found(_, Some(proved)) = seek_engine_near_origin(space, pattern, limit)? else { return Ok(None) };
    Ok((proved - &pattern.generation).to_u64())
}

fn name_of_cycle(space: &mut Space, pattern: &Pattern, period: u64) -> Result<Option<&'static str>, Error> {
    let Some(cells) = cells_of(space, pattern, NAMED)?.filter(|_| period <= NAMED && pattern.rule.is_binary()) else {
        return Ok(None);
    };
    let (catalogue, _room) = catalogue_for(space, pattern)?;
    let cycle = catalogue.law.cycle(cells, period, catalogue.listable());
    Ok(cycle.and_then(|(phases, shift)| catalogue.piece(&phases, shift).name))
}

fn seek_engine(trial: &mut Trial, start: &Pattern, limit: u64) -> Result<Search, Error> {
    let mut windows = Windows::new(start, limit, LEAST_WINDOW);
    // A wick of separate objects is the answer only if no engine that leaves them is proved.
    let mut fallback = None;
    for _ in 0..ATTEMPTS {
        let Some((window, _)) = unless_spent(windows.next_lasting(trial, 0))?.flatten() else { break };
        match window.fit.degree {
            0 => return Ok(Search::NoGrowth),
            1 => {}
            _ => break,
        }
        if let Some(engine) = unless_spent(Engine::find(trial, &window))?.flatten() {
            let from = engine.earliest(trial.space, start)?;
            let trail = Trail::Objects { output: engine.model.objects.clone(), are_ships: engine.model.sends_ships() };
            let identity = engine_identity(trial, &window, engine.model.motion, trail, &from)?;
            return Ok(Search::Found(identity.into(), Some(engine.proved.generation)));
        }
        if fallback.is_none() {
            fallback = unless_spent(wick_identity(&mut trial.aside(1), &window, start))?.flatten();
        }
        if fallback.as_ref().is_some_and(|identity| identity.kind == Kind::Wickstretcher) {
            break;
        }
    }
    Ok(fallback.map_or(Search::Unproved, |identity| Search::Found(identity.into(), None)))
}

fn wick_identity(trial: &mut Trial, window: &Window, start: &Pattern) -> Result<Option<Identity>, Cut> {
    for wick in Wick::find(trial, window)? {
        let motion = wick.head_motion(trial)?;
        if let Some(trail) = wick.trail(trial, motion)? {
            let from = wick.earliest(trial.space, start)?;
            return Ok(Some(engine_identity(trial, window, motion, trail, &from)?));
        }
    }
    Ok(None)
}

fn engine_identity(
    trial: &mut Trial,
    window: &Window,
    motion: Motion,
    trail: Trail,
    from: &BigUint,
) -> Result<Identity, Error> {
    let (kind, output) = match trail {
        Trail::Joined => (Kind::Wickstretcher, None),
        Trail::Objects { output, .. } if motion.shift == Cell::ZERO => (Kind::Gun, Some(output)),
        Trail::Objects { output, are_ships: true } => (Kind::Rake, Some(output)),
        Trail::Objects { output, are_ships: false } => (Kind::Puffer, Some(output)),
    };
    let found = Period::new(motion.period, motion.shift.x, motion.shift.y);
    let apgcode = unless_spent(window.code(&mut trial.aside(1)))?.flatten();
    Ok(Identity { apgcode, output, ..Identity::returning(kind, from, &found) })
}
