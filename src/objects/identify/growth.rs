//! The law of a population: fitted to a window of generations, then checked at far ones.

use super::fit::Fit;
use super::preview::Preview;
use super::trial::{Cut, Trial, unless_spent};
use crate::base::answer::{Fraction, answer};
use crate::base::error::Error;
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

/// The fewest generations in a window.
pub(super) const LEAST_WINDOW: u64 = 512;
/// A large pattern may have rare events, so its windows start longer, up to this.
const CAUTIOUS_WINDOW: u64 = 8192;
/// Beyond that, a window may be as long as a fifteenth of the limit.
const WINDOW_SHARE: u64 = 15;
/// What a population in a window costs, in bytes.
pub(super) const SAMPLE_BYTES: usize = 160;
/// A law must hold for six doublings of the time that its window took to end, or that light takes to
/// cross the pattern or a tube.
const NEEDED_DOUBLINGS: u64 = 6;
/// While that is cheap, it is checked for up to 24 doublings more.
const FURTHER_DOUBLINGS: u64 = 24;

/// How a population changes in the long run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Growth {
    /// It follows a law, as far as that was checked.
    Law(GrowthLaw),
    /// No law was found.
    #[non_exhaustive]
    Undecided {
        /// The slope of the population against the generations run, on logarithmic axes.
        exponent: Option<f64>,
    },
}

answer! {
    /// From some generation on, the population is a polynomial of `degree` on each residue class modulo `period`.
    /// The law is not proved, but checked as far as `checked_at`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct GrowthLaw as Growth {
        /// The highest degree of the polynomials: 0, 1 or 2.
        pub degree: u32,
        /// The least modulus of the classes.
        pub period: u64,
        /// The mean of the leading coefficients, in lowest terms.
        pub coefficient: Fraction,
        /// The first generation from which it holds.
        pub from: BigUint,
        /// The farthest generation at which it was checked exactly. It is proved only on a finite grid.
        pub checked_at: BigUint,
    }
}

answer! {
    /// What can be said of a population that has no law.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Slope {
        /// The power of the time that it goes as, to two decimal places.
        pub exponent: Option<f64>,
    }
}

impl Growth {
    /// The law, or else what was measured.
    pub fn law(self) -> Result<GrowthLaw, Slope> {
        // Adding zero turns -0 into 0.
        let rounded = |exponent: f64| (exponent * 100.0).round() / 100.0 + 0.0;
        match self {
            Self::Law(law) => Ok(law),
            Self::Undecided { exponent } => Err(Slope { exponent: exponent.map(rounded) }),
        }
    }
}

/// A law that fits the generations from one on.
pub(super) struct Window {
    pub first: Pattern,
    pub fit: Fit,
}

/// Later and later windows on the run of a pattern.
pub(super) struct Windows {
    start: Pattern,
    limit: u64,
    /// Where the last window began, and how many generations after the start.
    last: (Pattern, u64),
    /// When the next begins, unless the limit has been reached.
    next: Option<u64>,
    shortest: u64,
}

impl Windows {
    pub fn new(start: &Pattern, limit: u64, shortest: u64) -> Self {
        Self { start: start.clone(), limit, last: (start.clone(), 0), next: Some(0), shortest }
    }

    /// The same, without the windows that begin before so many generations.
    pub fn not_before(self, elapsed: u64) -> Self {
        Self { next: Some(elapsed.min(self.limit)), ..self }
    }

    /// The next window that some law fits. It begins within the limit.
    fn next(&mut self, trial: &mut Trial) -> Result<Option<Window>, Cut> {
        while let Some(elapsed) = self.next {
            let first = trial.step(&self.last.0, elapsed - self.last.1)?;
            self.last = (first.clone(), elapsed);
            self.next = (elapsed < self.limit).then(|| elapsed.saturating_mul(2).max(LEAST_WINDOW).min(self.limit));

            let is_last = self.next.is_none();
            let most = (self.limit / WINDOW_SHARE).max(CAUTIOUS_WINDOW);
            let longest = if is_last { most } else { elapsed.min(most).max(self.shortest) };
            let (mut now, mut populations, mut room) = (first.clone(), Vec::new(), trial.space.reserve(0)?);
            while (populations.len() as u64) < longest {
                let more = (populations.len() as u64).max(self.shortest).min(longest - populations.len() as u64);
                trial.space.resize(&mut room, (populations.len() + more as usize) * SAMPLE_BYTES)?;
                populations.extend(trial.populations(&mut now, more)?);
                if let Some(fit) = Fit::of(&populations) {
                    return Ok(Some(Window { first, fit }));
                }
            }
        }
        Ok(None)
    }

    /// The next window whose law holds at far generations, and the farthest of those. It tries
    /// for `further` doublings beyond those needed.
    pub fn next_lasting(&mut self, trial: &mut Trial, further: u64) -> Result<Option<(Window, BigUint)>, Cut> {
        while let Some(window) = self.next(trial)? {
            let window_end = BigUint::from(self.last.1) + window.fit.populations.len();
            let across_tube = self.start.rule.grid().map_or(0, |grid| grid.width.max(grid.height));
            let needed =
                window_end.max(trial.space.girth(&self.start)).max(across_tube.into()).bits() + NEEDED_DOUBLINGS;
            match window.check(trial, needed, further)? {
                Verdict::HoldsAt(generation) => return Ok(Some((window, generation))),
                Verdict::FailsAt(generation) => self.pass(&generation),
            }
        }
        Ok(None)
    }

    /// Learns that the last law fails at a generation: the pattern changes, or has a longer period.
    fn pass(&mut self, generation: &BigUint) {
        let elapsed = (generation - &self.start.generation).to_u64().unwrap_or(u64::MAX);
        let may_settle_in_time = elapsed / 2 <= self.limit;
        self.next = self.next.filter(|_| may_settle_in_time).map(|next| next.max(elapsed).min(self.limit));
        self.shortest = (2 * self.shortest).min(CAUTIOUS_WINDOW);
    }
}

enum Verdict {
    HoldsAt(BigUint),
    FailsAt(BigUint),
}

impl Window {
    /// Checks the law each time the generations since the window began have doubled.
    fn check(&self, trial: &mut Trial, needed: u64, further: u64) -> Result<Verdict, Cut> {
        let first = u64::from(self.fit.populations.len().ilog2());
        let mut now = trial.step(&self.first, 1u64 << first)?;
        for exponent in first..needed {
            if let Some(generation) = self.check_doubling(trial, &mut now, exponent)? {
                return Ok(Verdict::FailsAt(generation));
            }
        }
        let mut aside = trial.aside(16);
        for exponent in needed..needed + further {
            match unless_spent(self.check_doubling(&mut aside, &mut now, exponent))? {
                Some(Some(generation)) => return Ok(Verdict::FailsAt(generation)),
                Some(None) => {}
                None => break,
            }
        }
        Ok(Verdict::HoldsAt(now.generation))
    }

    /// Moves `now` on by 2^`exponent` generations, or gives a generation at which the law fails.
    fn check_doubling(&self, trial: &mut Trial, now: &mut Pattern, exponent: u64) -> Result<Option<BigUint>, Cut> {
        let later = trial.stride(now, &(BigUint::one() << exponent))?;
        // Powers of two alone would miss most residues, so some checks are a little to the side.
        let beside = trial.step(&later, if exponent.is_multiple_of(4) { exponent / 4 % 16 } else { 0 })?;
        for pattern in [&later, &beside] {
            if BigInt::from(trial.space.population(pattern)?) != self.expected(&pattern.generation) {
                return Ok(Some(pattern.generation.clone()));
            }
        }
        *now = later;
        Ok(None)
    }

    fn expected(&self, generation: &BigUint) -> BigInt {
        self.fit.at(&(BigInt::from(generation.clone()) - BigInt::from(self.first.generation.clone())))
    }

    /// The first generation since `start` from which the law holds. A law can hold, fail and hold
    /// again, so every generation is tried, going back in ever longer blocks.
    fn earliest(&self, trial: &mut Trial, start: &Pattern) -> Result<BigUint, Cut> {
        let mut end = (&self.first.generation - &start.generation).to_u64().expect("it is within the limit");
        let mut length = LEAST_WINDOW;
        while end > 0 {
            let begin = end.saturating_sub(length);
            let mut now = trial.step(start, begin)?;
            let populations = trial.populations(&mut now, end - begin)?;
            for (elapsed, population) in (begin..end).rev().zip(populations.iter().rev()) {
                if *population != self.expected(&(&start.generation + elapsed)) {
                    return Ok(&start.generation + elapsed + 1u32);
                }
            }
            (end, length) = (begin, (2 * length).min(CAUTIOUS_WINDOW));
        }
        Ok(start.generation.clone())
    }
}

impl Space {
    /// The law of the population, if one starts within `limit` generations. It is fitted, and then
    /// checked exactly at far generations. The limit also bounds the work, so a pattern that is
    /// very costly to run may be undecided sooner. On a finite grid, a law holds only once the whole
    /// pattern cycles.
    ///
    /// ```
    /// use hashlife::{Growth, Rule, Space};
    ///
    /// let mut space = Space::default();
    /// let blinker = space.draw(Rule::default(), [(0, 0), (1, 0), (2, 0)])?;
    /// let Growth::Law(law) = space.growth(&blinker, 1000)? else { panic!("it has three cells for ever") };
    /// assert_eq!((law.degree, law.period, law.coefficient.0), (0, 1, 3u32.into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn growth(&mut self, pattern: &Pattern, limit: u64) -> Result<Growth, Error> {
        let pattern = &self.live_cells_alone(pattern, "a law of growth")?;
        let mut trial = Trial::new(self, limit);
        let preview = Preview::of(&mut trial, pattern, limit)?;
        let mut found = None;
        if pattern.rule.bounds().is_none() && !preview.is_explosive() {
            // On a tree deeper than a word can count, each generation is too dear for such caution.
            let crossings = (trial.space.girth(pattern) * 8u32).to_u64();
            let shortest = crossings.map_or(LEAST_WINDOW, |time| time.clamp(LEAST_WINDOW, CAUTIOUS_WINDOW));
            let mut windows = Windows::new(pattern, limit, shortest);
            found = unless_spent(windows.next_lasting(&mut trial, FURTHER_DOUBLINGS))?.flatten();
        }
        if found.is_none() && pattern.rule.has_grid() {
            let cycle = unless_spent(Window::of_cycle(&mut Trial::new(self, limit), pattern, limit))?.flatten();
            found = cycle.map(|window| {
                let end = &window.first.generation + window.fit.populations.len();
                (window, end)
            });
        }
        let Some((window, checked_at)) = found else { return Ok(Growth::Undecided { exponent: preview.exponent() }) };
        let from = unless_spent(window.earliest(&mut Trial::new(self, u64::MAX), pattern))?;
        let (numerator, denominator) = window.fit.coefficient();
        Ok(Growth::Law(GrowthLaw {
            degree: window.fit.degree as u32,
            period: window.fit.period as u64,
            coefficient: Fraction(numerator.into_parts().1, denominator.into_parts().1),
            from: from.unwrap_or(window.first.generation),
            checked_at,
        }))
    }
}
