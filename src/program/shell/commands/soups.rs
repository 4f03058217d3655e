//! Counting the ash of many soups.

use super::{Failure, Outcome, Shell};
use crate::objects::search::search_awhile;
use crate::program::render::numbers::duration;
use crate::program::shell::describe::label;
use crate::program::shell::language::printable;
use crate::program::shell::output::LISTED_IN_TEXT;
use crate::program::shell::recording::quoted;
use crate::program::supervisor::soups_a_second;
use hashlife::answer::Data;
use hashlife::{Haul, HaulEntry, Lifespan, SoupSymmetry, Totals};
use std::time::{Duration, Instant};

/// Plain text shows at most this many seeds of a rare object.
const SAMPLES_SHOWN: usize = 3;
/// An object is rare if there is at most one for every hundred soups.
const SOUPS_PER_RARE_OBJECT: u64 = 100;
/// However few the soups are, an object of up to this many copies is rare.
const RARE_COPIES: u64 = 3;
/// The page hears the totals so far this often.
const PART_TIME: Duration = Duration::from_millis(400);

pub fn search(
    shell: &mut Shell,
    count: u64,
    symmetry: Option<SoupSymmetry>,
    seed: Option<String>,
    from: u64,
) -> Outcome {
    let any_seed = seed.is_none();
    let seed = seed.unwrap_or_else(|| std::iter::repeat_with(fastrand::lowercase).take(12).collect());
    let mut haul = Haul::new(shell.universe.rule().clone(), symmetry.unwrap_or_default(), &seed, from);
    shell.checkpointed(|checkpoint, universe| checkpoint.begin_search(universe, &mut haul, count, any_seed))?;
    let (began, earlier_soups) = (Instant::now(), haul.soups());
    let searched = fill(shell, &mut haul, count);
    let (took, searched) = (began.elapsed(), shell.end_task(searched));
    if haul.soups() == 0 && !matches!(searched, Ok(()) | Err(Failure::Engine(hashlife::Error::Stopped))) {
        return searched;
    }
    // What a stopped search has counted is still a result.
    let remaining = count - haul.soups();
    let totals = haul.totals(remaining > 0);
    shell.supervisor.clone().shielded(|| shell.answer(report(&totals, remaining), &totals))?;
    if !shell.output.json {
        shell.output.flush()?;
        shell.output.note(&format!("{}, at {}", duration(took), soups_a_second(haul.soups() - earlier_soups, took)));
    }
    searched
}

/// Searches until the haul has `count` soups.
fn fill(shell: &mut Shell, haul: &mut Haul, count: u64) -> Outcome {
    match shell.checkpointed(|checkpoint, universe| checkpoint.search(universe, haul, count))? {
        Some(()) => Ok(()),
        None if shell.output.listener.is_some() => fill_in_parts(shell, haul, count),
        None => Ok(shell.universe.ask(|space, _| space.search(haul, count - haul.soups()))?),
    }
}

/// The same, telling the totals so far after each part.
fn fill_in_parts(shell: &mut Shell, haul: &mut Haul, count: u64) -> Outcome {
    while haul.soups() < count {
        shell.universe.ask(|space, _| search_awhile(space, haul, count - haul.soups(), PART_TIME))?;
        shell.output.tell_answer(shell.universe.generation(), &Totals::fields(Some(&haul.totals(false)), ""));
    }
    Ok(())
}

/// The commonest objects come first, so that the rare ones are still on the screen at the end.
fn report(totals: &Totals, remaining: u64) -> String {
    let Totals { soups, symmetry, rule, from, next, objects, undecided, longest, .. } = totals;
    let width = objects.first().map_or(0, |entry| entry.count.to_string().len());
    let line = |HaulEntry { apgcode, name, count, samples, .. }: &HaulEntry| {
        let is_rare = *count <= (soups / SOUPS_PER_RARE_OBJECT).max(RARE_COPIES);
        let found_in = if is_rare { format!("  in {}", first(samples, SAMPLES_SHOWN)) } else { String::new() };
        format!("{count:>width$}  {}{found_in}", label(apgcode, *name))
    };
    let mut lines: Vec<String> = objects.iter().map(line).collect();
    if !longest.is_empty() {
        let soups: Vec<String> =
            longest.iter().map(|Lifespan { seed, lifespan, .. }| format!("{seed} ({lifespan})")).collect();
        lines.push(format!("longest-lived: {}", soups.join(", ")));
    }
    if !undecided.is_empty() {
        let more = if undecided.len() > LISTED_IN_TEXT { " and more, which --json lists" } else { "" };
        lines.push(format!("{} undecided: {}{more}", undecided.len(), first(undecided, LISTED_IN_TEXT)));
    }
    let (seed, noun) = (quoted(&totals.seed), if *soups == 1 { "soup" } else { "soups" });
    lines.push(format!("{soups} {noun} in {rule}: {symmetry} seed {seed} from {from}"));
    if remaining > 0 {
        lines.push(format!("to go on: search {remaining} {symmetry} seed {seed} from {next}"));
    }
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}

fn first(seeds: &[String], count: usize) -> String {
    seeds[..seeds.len().min(count)].join(" ")
}
