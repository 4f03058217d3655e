//! The cells of a pattern as a list.

use crate::base::error::{Error, Halt};
use crate::base::geometry::Coord;
use crate::engine::tree;
use crate::objects::ash::{Cell, Frame};
use crate::space::{Pattern, Reservation, Space};
use num_bigint::BigInt;

/// In a tree of up to this level, coordinates need no frame to fit a word with room to spare.
const SMALL: u32 = 58;

/// What a listed cell costs, with all that the analyses build from the list.
pub(super) fn bytes_for_a_cell(pattern: &Pattern) -> usize {
    let level = pattern.tree().level;
    if level <= SMALL { 220 } else { 360 + level as usize / 2 }
}

/// The live cells in reading order, their frame, and room to work with them.
pub(crate) fn list_cells(space: &mut Space, pattern: &Pattern) -> Result<(Frame, Vec<Cell>, Reservation), Error> {
    let count = usize::try_from(space.population(pattern)?).unwrap_or(usize::MAX);
    let room = space.reserve(count.saturating_mul(bytes_for_a_cell(pattern)))?;
    if pattern.tree().level > SMALL {
        let (frame, cells) =
            Frame::around(&each_cell(space, pattern, count, |x, y, state| (x.clone(), y.clone(), state))?);
        return Ok((frame, cells, room));
    }
    let cells = each_cell(space, pattern, count, |x, y, state| match (x, y) {
        (&Coord::Small(x), &Coord::Small(y)) => Cell { x, y, state },
        _ => unreachable!("the tree is small"),
    })?;
    Ok((Frame::default(), cells, room))
}

/// The corner of a pattern's box, or the place nearest to it that its cells can be counted from.
pub(crate) fn corner_of(space: &Space, pattern: &Pattern) -> (BigInt, BigInt) {
    space.bounds(pattern).map(|bounds| pattern.rule.parity().far_anchor(&bounds.x, &bounds.y)).unwrap_or_default()
}

/// The live cells in reading order, counted from that corner, unless there are
/// more than `most` or they lie 2^32 or more apart.
pub(crate) fn cells_of(space: &mut Space, pattern: &Pattern, most: u64) -> Result<Option<Vec<Cell>>, Error> {
    let Some(bounds) = space.bounding_box(pattern)? else { return Ok(Some(Vec::new())) };
    if (&bounds.width).max(&bounds.height).bits() > 32 {
        return Ok(None);
    }
    let (x, y) = pattern.rule.parity().far_anchor(&bounds.x, &bounds.y);
    cells_from(space, pattern, &(x.into(), y.into()), most)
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
    let cells = each_cell(space, pattern, count as usize, |x, y, state| {
        Some(Cell { x: x.near_offset_from(&origin.0)?, y: y.near_offset_from(&origin.1)?, state })
    })?;
    Ok(cells.into_iter().collect())
}

fn each_cell<T>(
    space: &mut Space,
    pattern: &Pattern,
    count: usize,
    make: impl Fn(&Coord, &Coord, u8) -> T,
) -> Result<Vec<T>, Error> {
    space.with_room(|store| {
        let mut list = Vec::new();
        list.try_reserve_exact(count).map_err(|_| store.monitor.refusal())?;
        tree::for_each_state_run(store, pattern.tree(), |x, y, length, state| {
            list.extend((0..length).map(|along| make(&x.plus(along), y, state)));
            store.monitor.check()
        })?;
        Ok::<_, Halt>(list)
    })
}
