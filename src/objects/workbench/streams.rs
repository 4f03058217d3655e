//! Like ships on one lane: from the gaps between them to their cells, and back.

use super::ships::{cells_on_plane, ships_among, whole_ship};
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::limits::check_bits;
use crate::engine::tree::{self, Canvas};
use crate::objects::analysis::{Period, catalogue_for, corner_of, listed_ash, returns_after};
use crate::objects::ash::{Area, Body, Cell, Law, Piece};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::{BTreeMap, BTreeSet};

/// So many cells around a rectangle are taken apart with it, so that a ship on its edge is whole.
const MARGIN: u32 = 256;

answer! {
    /// The streams of a pattern.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Streams {
        /// Each of them, the longest first.
        pub streams: Vec<Stream>,
    }
}

answer! {
    /// Ships that each run just as the one before them did, some generations earlier.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Stream {
        /// Their code.
        pub apgcode: String,
        /// Their common name, if they have one.
        pub name: Option<&'static str>,
        /// The way that they go, as in an [`Object`](crate::Object).
        pub direction: &'static str,
        /// Their lane, as in an [`Object`](crate::Object).
        pub lane: BigInt,
        /// How many they are.
        pub count: u64,
        /// The generations from each to the next, from the leader back.
        pub gaps: Vec<BigUint>,
    }
}

impl Space {
    /// A ship, with copies on its lane that are each so many generations behind the one before. It fails if they
    /// would disturb each other.
    pub fn stream(&mut self, pattern: &Pattern, gaps: &[BigUint]) -> Result<Pattern, Error> {
        let leader = &cells_on_plane(self, pattern, "a stream")?;
        let (mut catalogue, _room) = catalogue_for(self, leader)?;
        let ship = whole_ship(self, leader, &mut catalogue, "the leader of a stream")?;
        if leader.rule.has_even_periods() && gaps.iter().any(|gap| gap.bit(0)) {
            let rule = &leader.rule;
            return Err(Error::Invalid(format!(
                "in {rule} odd generations differ from even ones, so each gap must be even"
            )));
        }
        if let Some(stream) = undisturbed(self, leader, &ship, gaps)? {
            return self.among_marks_of(pattern, stream);
        }
        let mut tried = BTreeSet::new();
        for (gap, number) in gaps.iter().zip(1..).filter(|(gap, _)| tried.insert(*gap)) {
            if undisturbed(self, leader, &ship, std::slice::from_ref(gap))?.is_none() {
                return Err(Error::Invalid(format!(
                    "ships {gap} generations apart would disturb each other (gap {number})"
                )));
            }
        }
        Err(Error::Invalid("the ships would disturb each other, though no two neighbours would alone".into()))
    }

    /// The streams of ships in a pattern, or of those whose boxes meet a rectangle. A lone ship is a stream too.
    pub fn gaps(&mut self, pattern: &Pattern, within: Option<&Rect>) -> Result<Streams, Error> {
        let whole = cells_on_plane(self, pattern, "measuring gaps")?;
        let part = within.map_or(Ok(whole.clone()), |rect| self.crop(&whole, &rect.grown(MARGIN)))?;
        let mut ash = listed_ash(self, &part, "measure their gaps; give a rectangle")?;
        let mut lanes: BTreeMap<_, (Stream, Vec<BigInt>)> = BTreeMap::new();
        for (ship, piece) in ships_among(&ash.parts.bodies, &mut ash.catalogue)? {
            self.heed_stop()?;
            if within.is_some_and(|rect| !rect.meets(&ash.frame.rect(Area::of(&Vec::from_iter(ship.cells()))))) {
                continue;
            }
            let place = ash.frame.place(ship.at);
            let (track, arrival) = track_of(&ship, &place, &ash.catalogue.law);
            lanes.entry(track).or_insert_with(|| (Stream::of(&ship, piece, &place), Vec::new())).1.push(arrival);
        }
        let measured = |(stream, mut arrivals): (Stream, Vec<BigInt>)| {
            arrivals.sort();
            let gaps = arrivals.windows(2).map(|pair| (&pair[1] - &pair[0]).into_parts().1).collect();
            Stream { count: arrivals.len() as u64, gaps, ..stream }
        };
        let mut streams: Vec<Stream> = lanes.into_values().map(measured).collect();
        streams.sort_by(|a, b| (b.count, a.direction, &a.lane).cmp(&(a.count, b.direction, &b.lane)));
        Ok(Streams { streams })
    }
}

impl Stream {
    /// With no ships yet, for one which is at `place`.
    fn of(ship: &Body, Piece { apgcode, name, period, shift, .. }: Piece, (x, y): &(BigInt, BigInt)) -> Self {
        let cells = ship.species.phases().into_iter().flatten().flatten().copied();
        let (across, lane) = Piece::lane_of(cells, shift).expect("a ship has a lane");
        let direction = Period::new(period, shift.x, shift.y).direction().expect("a ship moves");
        Self { apgcode, name, direction, lane: x * across.x + y * across.y + lane, count: 0, gaps: Vec::new() }
    }
}

/// What the ships of a stream share: one of their phases, and a place that each passes in that phase.
type Track = (Vec<Cell>, BigInt, BigInt);

/// The track of a ship which is at `place`, and the time at which it passes that track's place.
fn track_of(ship: &Body, place: &(BigInt, BigInt), law: &Law) -> (Track, BigInt) {
    let (phases, shift) = (ship.species.phases().unwrap_or_default(), ship.species.shift);
    let anchor = |time: usize| law.parity.anchor(phases[time][0]);
    let shape =
        |(phase, time): (&Vec<Cell>, usize)| (Vec::from_iter(phase.iter().map(|&cell| cell - anchor(time))), time);
    let in_step = phases.iter().zip(0..).step_by(law.rule.period_unit() as usize);
    let (least, time) = in_step.map(shape).min().expect("a listed ship has phases");
    let (x, y) = (&place.0 + anchor(time).x, &place.1 + anchor(time).y);
    let periods = if shift.x != 0 { x.div_floor(&shift.x.into()) } else { y.div_floor(&shift.y.into()) };
    ((least, x - &periods * shift.x, y - &periods * shift.y), time - periods * ship.species.period)
}

/// The leader and its followers, if they are all there and return together.
fn undisturbed(space: &mut Space, leader: &Pattern, ship: &Body, gaps: &[BigUint]) -> Result<Option<Pattern>, Error> {
    let corner = corner_of(space, leader);
    let (period, shift) = (BigInt::from(ship.species.period), ship.species.shift);
    check_bits(gaps.iter().sum::<BigUint>().bits())?;
    let mut population = 0;
    let stream = space.edit(leader, |store, _| {
        let (mut canvas, mut time) = (Canvas::new(store), BigInt::ZERO);
        population = 0;
        for gap in [&BigUint::ZERO].into_iter().chain(gaps) {
            time -= BigInt::from(gap.clone());
            let (periods, phase) = time.div_mod_floor(&period);
            let (left, top) = (&periods * shift.x, &periods * shift.y);
            for cell in ship.cells_at(phase.to_i64().expect("it is below the period")) {
                canvas.draw_state(&(&left + cell.x).into(), &(&top + cell.y).into(), 1, cell.state)?;
                population += 1u64;
            }
        }
        let drawn = canvas.finish()?;
        tree::shift(store, drawn, &corner.0, &corner.1)
    })?;
    let is_whole = space.population(&stream)? == population.into();
    let returns =
        is_whole && returns_after(space, &stream, ship.species.period)? == Some((shift.x.into(), shift.y.into()));
    Ok(returns.then_some(stream))
}
