//! Patterns that return, as bodies that can be put at any time and place.

use crate::base::error::Error;
use crate::base::limits;
use crate::objects::analysis::{cells_of, full_period, require_plane, separable_cells};
use crate::objects::ash::{Body, Catalogue, Cell, Piece};
use crate::space::{Pattern, Space};

/// The live cells of a pattern, if `what` can work on them.
pub(super) fn cells_on_plane(space: &Space, pattern: &Pattern, what: &str) -> Result<Pattern, Error> {
    require_plane(pattern, what)?;
    separable_cells(space, pattern, what)
}

/// A pattern as one body, counted from [its corner](crate::objects::analysis::corner_of). It fails, and calls it `what`, unless it returns.
pub(super) fn whole_body(
    space: &mut Space,
    pattern: &Pattern,
    catalogue: &mut Catalogue,
    what: &str,
) -> Result<Body, Error> {
    let invalid = |why: String| Error::Invalid(format!("{what} {why}"));
    let too_large = |most| invalid(format!("is too large: it may have {most} cells over all its phases"));
    if pattern.is_empty() {
        return Err(invalid("is empty".into()));
    }
    let cells =
        cells_of(space, pattern, catalogue.listable() as u64)?.ok_or_else(|| too_large(catalogue.listable()))?;
    let Some(found) = full_period(space, pattern, limits::BENCH_PERIOD)? else {
        return Err(invalid(format!(
            "does not return within {} generations, in {}",
            limits::BENCH_PERIOD,
            pattern.rule
        )));
    };
    catalogue.body(&cells, found.period).ok_or_else(|| too_large(catalogue.listable()))
}

/// The same, for what must be a ship.
pub(super) fn whole_ship(
    space: &mut Space,
    pattern: &Pattern,
    catalogue: &mut Catalogue,
    what: &str,
) -> Result<Body, Error> {
    let body = whole_body(space, pattern, catalogue, what)?;
    if body.species.moves() {
        Ok(body)
    } else {
        Err(Error::Invalid(format!("{what} does not move in {}", pattern.rule)))
    }
}

/// Each ship among some bodies, as a body of its own, with what it is. Those too large to list are left out.
pub(super) fn ships_among(bodies: &[Body], catalogue: &mut Catalogue) -> Result<Vec<(Body, Piece)>, Error> {
    let mut ships = Vec::new();
    for body in bodies.iter().filter(|body| body.species.moves() && body.species.phases().is_some()) {
        for piece in catalogue.pieces(&body.species)? {
            let cells: Vec<Cell> = piece.ship.iter().flatten().map(|&cell| cell + body.at).collect();
            ships.extend(catalogue.body(&cells, body.species.period).map(|ship| (ship, piece.clone())));
        }
    }
    Ok(ships)
}

/// The cells that just one of two lists has. Each is in reading order.
pub(super) fn either(first: &[Cell], second: &[Cell]) -> Vec<Cell> {
    let mut all = [first, second].concat();
    // This sort merges two runs in one pass.
    all.sort();
    all.chunk_by(Cell::eq).filter(|same| same.len() == 1).map(|alone| alone[0]).collect()
}
