//! The cells of a pattern as a list.

use crate::base::error::{Error, Halt};
use crate::base::geometry::Coord;
use crate::engine::tree;
use crate::objects::ash::{Cell, Frame};
use crate::space::{Pattern, Reservation, Space};

/// In a tree of up to this level, coordinates need no frame to fit a word with room to spare.
const SMALL: u32 = 58;

/// What a listed cell costs, with all that the analyses build from the list.
pub(super) fn bytes_for_a_cell(pattern: &Pattern) -> usize {
    let level = pattern.tree().level;
    if level <= SMALL { 160 } else { 300 + level as usize / 2 }
}

/// The live cells in reading order, their frame, and room to work with them.
pub(crate) fn list_cells(space: &mut Space, pattern: &Pattern) -> Result<(Frame, Vec<Cell>, Reservation), Error> {
    let count = usize::try_from(space.population(pattern)?).unwrap_or(usize::MAX);
    let room = space.reserve(count.saturating_mul(bytes_for_a_cell(pattern)))?;
    if pattern.tree().level > SMALL {
        let (frame, cells) = Frame::around(&each_cell(space, pattern, count, |x, y| (x.clone(), y.clone()))?);
        return Ok((frame, cells, room));
    }
    let cells = each_cell(space, pattern, count, |x, y| match (x, y) {
        (&Coord::Small(x), &Coord::Small(y)) => Cell::new(x, y),
        _ => unreachable!("the tree is small"),
    })?;
    Ok((Frame::default(), cells, room))
}

/// The live cells in reading order, counted from the corner of their box, unless there are
/// more than `most` or they lie 2^32 or more apart.
pub(crate) fn cells_of(space: &mut Space, pattern: &Pattern, most: u64) -> Result<Option<Vec<Cell>>, Error> {
    let Some(bounds) = space.bounding_box(pattern)? else { return Ok(Some(Vec::new())) };
    if (&bounds.width).max(&bounds.height).bits() > 32 {
        return Ok(None);
    }
    cells_from(space, pattern, &(bounds.x.into(), bounds.y.into()), most)
}

/// The live cells in reading order, counted from `origin`, unless there are more than `most`
/// or one is 2^60 or more from it.
pub(crate) fn cells_from(
    space: &mut Space,
    pattern: &Pattern,
    origin: &(Coord, Coord),
    most: u64,
) -> Result<Option<Vec<Cell>>, Error> {
    let Some(count) = u64::try_from(space.population(pattern)?).ok().filter(|&count| count <= most) else {
        return Ok(None);
    };
    let _room = space.reserve(count as usize * 128)?;
    let cells = each_cell(space, pattern, count as usize, |x, y| {
        x.near_offset_from(&origin.0).zip(y.near_offset_from(&origin.1))
    })?;
    Ok(cells.into_iter().map(|cell| cell.map(Cell::from)).collect())
}

fn each_cell<T>(
    space: &mut Space,
    pattern: &Pattern,
    count: usize,
    make: impl Fn(&Coord, &Coord) -> T,
) -> Result<Vec<T>, Error> {
    space.with_room(|store| {
        let mut list = Vec::new();
        list.try_reserve_exact(count).map_err(|_| store.monitor.refusal())?;
        tree::for_each_cell(store, pattern.tree(), |x, y| {
            list.push(make(x, y));
            Ok::<(), Halt>(())
        })?;
        Ok::<_, Halt>(list)
    })
}
