//! Questions about what a pattern is and what it becomes. None of them guesses: an answer is
//! proved by stepping, and past its limit the answer is "undecided".

mod ash;
mod census;
mod find;
mod meeting;
mod names;
mod orbit;
mod period;
mod split;
mod stabilize;
mod torus;
mod verify;

pub use census::{Census, CensusEntry};
pub use find::Matches;
pub use period::Period;

use crate::error::{Error, Fault};
use crate::geometry::Coord;
use crate::monitor::Lease;
use crate::space::Space;
use crate::tree::{self, Held};

type Listed = (Vec<(Coord, Coord)>, Lease);

impl Space {
    /// The live cells in reading order, unless there are more than `most`, and a lease on
    /// room to work with them.
    fn listed(&mut self, cells: &Held, most: u64) -> Result<Option<Listed>, Error> {
        self.with_room(|store| {
            let population = tree::population(store, cells.tree())?;
            let Some(count) = u64::try_from(population).ok().filter(|&count| count <= most) else { return Ok(None) };
            // What the analyses build from the list is several times its size.
            let bytes_each = 300 + u64::from(cells.tree().level) / 2;
            let mut lease = store.monitor.lease();
            lease.resize(usize::try_from(count * bytes_each).unwrap_or(usize::MAX))?;
            let mut list = Vec::with_capacity(count as usize);
            tree::for_each_cell(store, cells.tree(), |x, y| {
                list.push((x.clone(), y.clone()));
                Ok::<(), Fault>(())
            })?;
            Ok::<_, Fault>(Some((list, lease)))
        })
    }

    /// The live cells, counted from the corner of their box, unless there are more than `most`
    /// or the box has a side of more than `longest`.
    fn listed_from_corner(&mut self, cells: &Held, most: u64, longest: u64) -> Result<Option<Vec<orbit::Cell>>, Error> {
        let Some(bounds) = tree::bounds(&self.store, cells.tree()) else { return Ok(Some(Vec::new())) };
        if bounds.width.max(bounds.height) > longest.into() {
            return Ok(None);
        }
        let (left, top) = (bounds.x.into(), bounds.y.into());
        let offset = |at: &Coord, from: &Coord| at.beyond(from).expect("the box holds the cell") as i64;
        Ok(self
            .listed(cells, most)?
            .map(|(list, _)| list.iter().map(|(x, y)| (offset(x, &left), offset(y, &top))).collect()))
    }
}
