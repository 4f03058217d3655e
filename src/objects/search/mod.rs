//! Counts the ash of many soups.
//!
//! A young soup never repeats itself, so Hashlife has nothing to remember. Each thread runs its
//! soups on plain tiles instead ([`sieve`]), and proves that they have settled with the same
//! taking-apart as a census. The few that this leaves open go to the engine ([`hard`]).

mod course;
mod hard;
mod haul;
mod ledger;
mod lifespan;
mod period_guesser;
mod record;
mod sieve;
mod soup;
mod tally;
mod world;

pub use haul::{Haul, HaulEntry, Lifespan, Totals};
pub use soup::SoupSymmetry;

use crate::base::budget::{Monitor, machine};
use crate::base::error::Error;
use crate::engine::options::{Algorithm, Options};
use crate::space::Space;
use course::Course;
use hard::{Judge, Verdict};
use ledger::Ledger;
use num_traits::ToPrimitive;
use sieve::{Fate, Sieve};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};
use tally::Tally;

/// The most memory for a thread's catalogue of shapes.
const CATALOGUE: usize = 8 << 20;
/// A thread is started only if this much memory is spare for it: for the engine, the catalogue,
/// and the largest soup on tiles.
const THREAD_MEMORY: usize = hard::MEMORY + CATALOGUE + (16 << 20);
/// The most soups that a thread takes at a time.
const BATCH: u64 = 16;

impl Space {
    /// Adds the next `count` soups to a haul, on all threads. Each counts as its
    /// [`census`](Self::census) once it has [settled](Self::stabilize). After an error, such as a
    /// stop, the haul holds an unbroken run of soups, and can be searched further.
    ///
    /// ```
    /// use hashlife::{Haul, Rule, SoupSymmetry, Space};
    ///
    /// let mut haul = Haul::new(Rule::default(), SoupSymmetry::default(), "demo", 0);
    /// Space::default().search(&mut haul, 100)?;
    /// assert!(haul.objects().iter().any(|entry| entry.name == Some("glider")));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn search(&mut self, haul: &mut Haul, count: u64) -> Result<(), Error> {
        search_awhile(self, haul, count, Duration::MAX)
    }
}

/// As [`Space::search`], but it takes no more soups once it is time to `pause`.
pub(crate) fn search_awhile(space: &mut Space, haul: &mut Haul, count: u64, pause: Duration) -> Result<(), Error> {
    crate::objects::analysis::require_binary(haul.rule(), "a soup search")?;
    let first = haul.span().end;
    let Some(end) = first.checked_add(count) else {
        return Err(Error::Invalid(format!("the numbers of soups must stay below {}", u64::MAX)));
    };
    let (monitor, stats) = (space.monitor(), space.stats());
    let wanted = stats.threads.min(machine::useful_threads()).min(count.to_usize().unwrap_or(usize::MAX));
    if monitor.spare() < wanted * THREAD_MEMORY {
        space.free_all()?;
    }
    let threads = wanted.min(monitor.spare() / THREAD_MEMORY).max(1);
    let job = Job {
        soups: Haul::new(haul.rule().clone(), haul.symmetry(), haul.seed(), first),
        options: Options { memory: hard::MEMORY, threads: 1, algorithm: Algorithm::Hashlife, simd: stats.simd },
        catalogue_bytes: CATALOGUE.min(monitor.spare() / 8),
        ledger: Mutex::new(Ledger::new(
            haul,
            first..end,
            (count / (8 * threads as u64)).clamp(1, BATCH),
            monitor.lease(),
        )),
        monitor,
        pause_at: Instant::now().checked_add(pause),
    };
    thread::scope(|scope| {
        // If the system has no thread to spare, the others do its share.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, || job.work()));
        job.work();
    });
    job.ledger.into_inner().unwrap_or_else(PoisonError::into_inner).close()
}

/// What the threads of a search share.
struct Job<'a> {
    /// An empty haul, which says what the soups are.
    soups: Haul,
    /// For the engine.
    options: Options,
    catalogue_bytes: usize,
    ledger: Mutex<Ledger<'a>>,
    monitor: Monitor,
    pause_at: Option<Instant>,
}

impl Job<'_> {
    /// Counts soups until there are no more.
    fn work(&self) {
        let ledger = || self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let mut sieve = Sieve::new(self.soups.rule(), self.options.simd, self.catalogue_bytes, &self.monitor);
        loop {
            let Some((soups, notable)) = ledger().hand_out() else { return };
            let (mut tally, mut done) = (Tally::default(), soups.start);
            let counted = soups.clone().try_for_each(|number| {
                self.count(number, notable.max(tally.notable_lifespan()), &mut sieve, &mut tally).map(|()| done += 1)
            });
            let mut ledger = ledger();
            if done > soups.start {
                ledger.hand_in(soups.start..done, tally);
            }
            if let Err(error) = counted {
                ledger.fail(error);
            }
            if self.pause_at.is_some_and(|time| Instant::now() >= time) {
                return ledger.hand_out_no_more();
            }
        }
    }

    /// Adds one soup to `tally`: all of it, or after an error nothing.
    fn count(&self, number: u64, notable: u64, sieve: &mut Sieve, tally: &mut Tally) -> Result<(), Error> {
        let (rule, soup) = (self.soups.rule(), self.soups.symmetry().soup(&self.soups.seed_of(number)));
        let fate = if rule.has_grid() { Fate::Hard(Course::Open) } else { sieve.fate(&soup, notable)? };
        let verdict = match fate {
            Fate::Settles(bodies, lifespan) => {
                let pieces = bodies.iter().map(|body| sieve.catalogue.pieces(&body.species));
                for piece in pieces.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten() {
                    tally.count(number, &piece.apgcode, piece.name, 1);
                }
                lifespan.into_iter().for_each(|lifespan| tally.note_lifespan(number, lifespan));
                return Ok(());
            }
            Fate::Hard(course) => {
                Judge { rule, options: &self.options, monitor: &self.monitor }.verdict(&soup, course)?
            }
        };
        match verdict {
            Verdict::Settles(objects, lifespan) => {
                for entry in objects {
                    let count = entry.count.to_u64().expect("a soup spreads at most a cell a generation");
                    tally.count(number, &entry.apgcode, entry.name, count);
                }
                tally.note_lifespan(number, lifespan);
            }
            Verdict::Grows(code) => tally.count(number, &code, None, 1),
            Verdict::Undecided => tally.undecided.push(number),
        }
        Ok(())
    }
}
