//! Tells apart objects that are about to collide.
//!
//! Just before a collision, a ship and its target are one cluster, and may even touch. Such a
//! cluster never returns, and nor does an oscillator that is hit within its period. So the ships
//! are peeled off, and what remains is taken apart without them. The shape of a ship may also occur
//! by chance within a target, so each cluster has several guesses, which are tried in turn.

use super::cells::{Area, Cell};
use super::species::{Body, Catalogue};
use super::{Effort, Frame, Host, Parts, take_apart};
use crate::base::error::Error;
use crate::rule::Symmetry;
use hashbrown::HashSet;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The glider and the three standard spaceships, which are found even where they touch something.
const STANDARD_SHIPS: [&[&str]; 4] = [
    &[".o.", "..o", "ooo"],
    &[".o..o", "o....", "o...o", "oooo."],
    &["...o..", ".o...o", "o.....", "o....o", "ooooo."],
    &["...oo..", ".o....o", "o......", "o.....o", "oooooo."],
];
/// The period of those ships.
const STANDARD_PERIOD: u64 = 4;
/// The longest period of the other objects that are told apart.
const LONGEST_PERIOD: u64 = 256;
/// With more stray cells than this, a reaction is under way.
const MOST_STRAY_CELLS: usize = 4000;
/// The most other cells that may touch a ship that has not yet been disturbed.
const MOST_CONTACTS: usize = 4;
/// The most guesses for one cluster.
const MOST_GUESSES: usize = 64;
/// The most cells stepped, over all guesses.
const MOST_STEPS: usize = 12_000_000;

/// Some cells of a stray that would cycle alone.
struct Candidate {
    body: Body,
    /// The other cells that touch them.
    contacts: usize,
}

/// All the cells of `parts` as bodies, if its strays turn out to be objects close together.
pub(crate) fn part_colliding(
    parts: &Parts,
    frame: &Frame,
    catalogue: &mut Catalogue,
    host: &mut dyn Host,
) -> Result<Option<Vec<Body>>, Error> {
    let stray_cells: usize = parts.strays.iter().map(Vec::len).sum();
    if stray_cells * catalogue.law.cost() > MOST_STRAY_CELLS {
        return Ok(None);
    }
    let forms = standard_forms(catalogue);
    let mut guesses: Vec<Vec<Vec<Body>>> = Vec::new();
    for stray in &parts.strays {
        catalogue.heed_stop()?;
        guesses.push(guesses_from(&candidates(stray, &forms, catalogue)));
    }
    let ships: Vec<Body> = parts.bodies.iter().filter(|body| body.species.moves()).cloned().collect();
    let mut cells: Vec<Cell> = parts.cells().collect();
    cells.sort_unstable();

    let effort =
        Effort { generations: LONGEST_PERIOD, steps: 4 * LONGEST_PERIOD as usize * stray_cells * catalogue.law.cost() };
    let mut chosen = vec![0; guesses.len()];
    for _ in 0..(MOST_STEPS / (effort.steps + cells.len())).max(1) {
        let guessed = guesses.iter().zip(&chosen).flat_map(|(guesses, &number)| &guesses[number]);
        let peeled: Vec<Body> = guessed.chain(&ships).cloned().collect();
        let taken: HashSet<Cell> = peeled.iter().flat_map(Body::cells).collect();
        let rest: Vec<Cell> = cells.iter().copied().filter(|cell| !taken.contains(cell)).collect();
        let rest = take_apart(&rest, frame, effort, catalogue, host)?;
        if rest.strays.is_empty() {
            return Ok(Some([peeled, rest.bodies].concat()));
        }
        // Each cluster that still has stray cells goes on to its next guess.
        let unexplained: HashSet<Cell> = rest.strays.into_iter().flatten().collect();
        let mut has_new_guess = false;
        for (number, stray) in parts.strays.iter().enumerate() {
            if chosen[number] + 1 < guesses[number].len() && stray.iter().any(|cell| unexplained.contains(cell)) {
                chosen[number] += 1;
                has_new_guess = true;
            }
        }
        if !has_new_guess {
            break;
        }
    }
    Ok(None)
}

/// Each phase and orientation of those standard ships that work in the rule, in reading order.
fn standard_forms(catalogue: &mut Catalogue) -> BTreeSet<Vec<Cell>> {
    let mut forms = BTreeSet::new();
    for rows in STANDARD_SHIPS {
        let live_in = |(y, row): (i64, &&'static str)| row.match_indices('o').map(move |(x, _)| Cell::new(x as i64, y));
        let cells: Vec<Cell> = (0..).zip(rows).flat_map(live_in).collect();
        for symmetry in Symmetry::SQUARE {
            let mut turned = symmetry.oriented(&cells);
            turned.sort_unstable();
            if let Some(ship) = catalogue.body(&turned, STANDARD_PERIOD).filter(|body| body.species.moves()) {
                let phases = ship.species.phases().unwrap_or_default();
                forms.extend(phases.iter().map(|phase| phase.iter().map(|&cell| cell - phase[0]).collect()));
            }
        }
    }
    forms
}

/// The parts of a stray that may be objects: the whole, its islands and the standard ships in it.
/// Those that stand freest come first, and of those the largest.
fn candidates(stray: &[Cell], forms: &BTreeSet<Vec<Cell>>, catalogue: &mut Catalogue) -> Vec<Candidate> {
    let is_stray = |cell: &Cell| cell.is_among(stray);
    let mut subsets: BTreeSet<Vec<Cell>> = catalogue.law.islands(stray).into_iter().chain([stray.to_vec()]).collect();
    for &first in stray {
        let present = forms.iter().filter(|form| form.iter().all(|&cell| stray.binary_search(&(cell + first)).is_ok()));
        subsets.extend(present.map(|form| form.iter().map(|&cell| cell + first).collect()));
    }
    let mut candidates = Vec::new();
    for cells in subsets {
        let around = cells.iter().flat_map(|&cell| Area::of(&[cell]).grown(1).squares(0));
        let contacts = around.filter(is_stray).collect::<HashSet<Cell>>().len() - cells.len();
        if contacts <= MOST_CONTACTS
            && let Some(body) = catalogue.body(&cells, LONGEST_PERIOD)
        {
            candidates.push(Candidate { body, contacts });
        }
    }
    candidates.sort_by_key(|candidate| (candidate.contacts, Reverse(candidate.body.species.first().len())));
    candidates
}

/// Sets of candidates to peel off, the likeliest first. There is at least one, which may be empty.
fn guesses_from(candidates: &[Candidate]) -> Vec<Vec<Body>> {
    let ships_within = |contacts: usize| -> Vec<usize> {
        let is_wanted = |candidate: &Candidate| candidate.body.species.moves() && candidate.contacts <= contacts;
        (0..candidates.len()).filter(|&number| is_wanted(&candidates[number])).collect()
    };
    // The free ships, but for some changes: a candidate is left out if it was in, and otherwise put first.
    let changed = |changes: &[usize]| -> Vec<usize> {
        let free = ships_within(0);
        let added = changes.iter().filter(|number| !free.contains(number));
        added.chain(free.iter().filter(|number| !changes.contains(number))).copied().collect()
    };
    let all = 0..candidates.len();
    let singles = all.clone().map(|number| changed(&[number]));
    let pairs = all.flat_map(|second| (0..second).map(move |first| [first, second])).map(|pair| changed(&pair));

    let mut seen = HashSet::new();
    let wishes = (0..=MOST_CONTACTS).map(ships_within).chain(singles).chain(pairs);
    let guesses = wishes.map(|wish| without_overlaps(wish, candidates)).filter(|guess| seen.insert(guess.clone()));
    let bodies = |guess: Vec<usize>| guess.into_iter().map(|number| candidates[number].body.clone()).collect();
    guesses.take(MOST_GUESSES).map(bodies).collect()
}

/// Those of some candidates that share no cell with an earlier one that is kept, in increasing order.
fn without_overlaps(mut numbers: Vec<usize>, candidates: &[Candidate]) -> Vec<usize> {
    let mut taken = HashSet::new();
    numbers.retain(|&number| {
        let body = &candidates[number].body;
        let is_free = !body.cells().any(|cell| taken.contains(&cell));
        if is_free {
            taken.extend(body.cells());
        }
        is_free
    });
    numbers.sort_unstable();
    numbers
}
