//! Counts the ash of many soups.
//!
//! A young soup never repeats itself, so Hashlife has nothing to remember. Each thread runs its
//! soups on plain tiles instead ([`sieve`]), and proves that they have settled with the same
//! taking-apart as a census. The few that this leaves open go to the engine ([`hard`]).

mod catagolue;
mod course;
mod given;
mod glance;
mod handedness;
mod hard;
mod haul;
mod ledger;
mod lifespan;
mod period_guesser;
mod record;
mod settler;
mod sieve;
mod soup;
mod tally;
mod world;

pub use given::GivenSoup;
pub(crate) use hard::Verdict;
pub use haul::{Haul, HaulEntry, Lifespan, Totals};
pub(crate) use settler::Settlers;
pub use soup::SoupSymmetry;

use crate::base::budget::Monitor;
use crate::base::error::Error;
use crate::objects::ash::Cell;
use crate::space::Space;
use handedness::Handedness;
use ledger::Ledger;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use tally::Tally;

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
    crate::objects::analysis::require_objects(haul.rule(), "a soup search")?;
    if haul.sources.is_some() {
        return Err(Error::Invalid("a haul of given patterns has no soups of its own".into()));
    }
    let mut settlers = Settlers::new(space, haul.rule(), count)?;
    let (symmetry, seed, handedness) = (haul.symmetry(), haul.seed().to_owned(), Handedness::of(haul.rule()));
    let soup = |number| symmetry.soup(&format!("{seed}{number}"), handedness);
    count_soups(&mut settlers, &space.monitor(), haul, count, pause, soup)
}

/// Adds the next `count` soups to a haul, each as `soup` makes it from its number.
fn count_soups(
    settlers: &mut Settlers,
    monitor: &Monitor,
    haul: &mut Haul,
    count: u64,
    pause: Duration,
    soup: impl Fn(u64) -> Vec<Cell> + Sync,
) -> Result<(), Error> {
    let first = haul.span().end;
    let Some(end) = first.checked_add(count) else {
        return Err(Error::Invalid(format!("the numbers of soups must stay below {}", u64::MAX)));
    };
    let (batch, pause_at) =
        ((count / (8 * settlers.threads() as u64)).clamp(1, BATCH), Instant::now().checked_add(pause));
    let shared = Mutex::new(Ledger::new(haul, first..end, batch, monitor.lease()));
    let ledger = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    settlers.run(|settler| {
        loop {
            let Some((soups, notable)) = ledger().hand_out() else { return };
            let (mut tally, mut done) = (Tally::default(), soups.start);
            let counted = soups.clone().try_for_each(|number| {
                let notable = notable.max(tally.notable_lifespan());
                settler.count(&soup(number), number, notable, &mut tally).map(|()| done += 1)
            });
            let mut ledger = ledger();
            if done > soups.start {
                ledger.hand_in(soups.start..done, tally);
            }
            if let Err(error) = counted {
                ledger.fail(error);
            }
            if pause_at.is_some_and(|time| Instant::now() >= time) {
                return ledger.hand_out_no_more();
            }
        }
    });
    shared.into_inner().unwrap_or_else(PoisonError::into_inner).close()
}
