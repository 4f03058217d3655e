//! Running many small patterns until they settle, on all threads.

use super::course::Course;
use super::hard::{self, Judge, Verdict};
use super::sieve::{Fate, Sieve};
use super::tally::Tally;
use crate::base::budget::{Monitor, machine};
use crate::base::error::Error;
use crate::engine::options::{Algorithm, Options};
use crate::objects::analysis::tally;
use crate::objects::ash::Cell;
use crate::rule::Rule;
use crate::space::Space;
use num_traits::ToPrimitive;
use std::thread;

/// The most memory for a thread's catalogue of shapes.
const CATALOGUE: usize = 8 << 20;
/// A thread is started only if this much memory is spare for it: for the engine, the catalogue,
/// and the largest soup on tiles.
const THREAD_MEMORY: usize = hard::MEMORY + CATALOGUE + (16 << 20);
/// A pattern that is larger than this goes straight to the engine.
const MOST_SIEVED_CELLS: usize = 20_000;

/// What each thread needs to settle patterns.
pub(crate) struct Settlers {
    rule: Rule,
    /// For the engine.
    options: Options,
    monitor: Monitor,
    /// One for each thread, if tiles can step the rule.
    sieves: Vec<Option<Sieve>>,
}

/// One thread's share of the [`Settlers`].
pub(crate) struct Settler<'a> {
    judge: Judge<'a>,
    sieve: Option<&'a mut Sieve>,
}

impl Settlers {
    /// As many as the threads, the memory and a `count` of patterns allow.
    pub fn new(space: &mut Space, rule: &Rule, count: u64) -> Result<Self, Error> {
        let (monitor, stats) = (space.monitor(), space.stats());
        let wanted = stats.threads.min(machine::useful_threads()).min(count.to_usize().unwrap_or(usize::MAX));
        if monitor.spare() < wanted * THREAD_MEMORY {
            space.free_all()?;
        }
        let threads = wanted.min(monitor.spare() / THREAD_MEMORY).max(1);
        let catalogue_bytes = CATALOGUE.min(monitor.spare() / 8);
        let sieves = (0..threads).map(|_| Sieve::new(rule, stats.simd, catalogue_bytes, &monitor)).collect();
        let options = Options { memory: hard::MEMORY, threads: 1, algorithm: Algorithm::Hashlife, simd: stats.simd };
        Ok(Self { rule: rule.clone(), options, monitor, sieves })
    }

    pub fn threads(&self) -> usize {
        self.sieves.len()
    }

    /// Runs `work` on each thread. If the system has no thread to spare, the others must do its share.
    pub fn run(&mut self, work: impl Fn(&mut Settler) + Sync) {
        let Self { rule, options, monitor, sieves } = self;
        let mut settlers =
            sieves.iter_mut().map(|sieve| Settler { judge: Judge { rule, options, monitor }, sieve: sieve.as_mut() });
        let own = settlers.next();
        thread::scope(|scope| {
            let work = &work;
            settlers.for_each(|mut settler| _ = thread::Builder::new().spawn_scoped(scope, move || work(&mut settler)));
            own.into_iter().for_each(|mut settler| work(&mut settler));
        });
    }
}

impl Settler<'_> {
    /// What the tiles make of some cells.
    fn fate(&mut self, cells: &[Cell], notable: u64) -> Result<Fate<'_>, Error> {
        match self.sieve.as_mut() {
            Some(sieve) if cells.len() <= MOST_SIEVED_CELLS => sieve.fate(cells, notable),
            _ => Ok(Fate::Hard(Course::Unknown)),
        }
    }

    /// What becomes of some cells, which are in reading order.
    pub fn verdict(&mut self, cells: &[Cell]) -> Result<Verdict, Error> {
        match self.fate(cells, 0)? {
            Fate::Settles(bodies, catalogue, end) => {
                let objects = tally(catalogue, bodies.iter().map(|body| (&body.species, 1u32.into())))?;
                Ok(Verdict::Settles(objects, end.expect("every lifespan is notable")))
            }
            Fate::Hard(course) => self.judge.verdict(cells, course),
        }
    }

    /// Adds the soup of this number to `tally`: all of it, or after an error nothing. Lifespans under
    /// `notable` are of no interest.
    pub(super) fn count(&mut self, soup: &[Cell], number: u64, notable: u64, tally: &mut Tally) -> Result<(), Error> {
        let verdict = match self.fate(soup, notable)? {
            Fate::Settles(bodies, catalogue, end) => {
                let pieces = bodies.iter().map(|body| catalogue.pieces(&body.species));
                for piece in pieces.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten() {
                    tally.count(number, &piece.apgcode, piece.name, 1);
                }
                end.into_iter().for_each(|end| tally.note_end(number, end, &catalogue.law.rule));
                return Ok(());
            }
            Fate::Hard(course) => self.judge.verdict(soup, course)?,
        };
        match verdict {
            Verdict::Settles(objects, end) => {
                for entry in objects {
                    let count = entry.count.to_u64().expect("a soup spreads no faster than light");
                    tally.count(number, &entry.apgcode, entry.name, count);
                }
                tally.note_end(number, end, self.judge.rule);
            }
            Verdict::Grows(code) => tally.count(number, &code, None, 1),
            Verdict::Undecided => tally.undecided.push(number),
        }
        Ok(())
    }
}
