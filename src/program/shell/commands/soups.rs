//! Counting the ash of many soups.

use super::pictures::write_file;
use super::{Failure, Outcome, Shell};
use crate::base::atomic::check_writable;
use crate::objects::search::search_awhile;
use crate::program::render::numbers::duration;
use crate::program::shell::argument::{Soups, locate};
use crate::program::shell::describe::label;
use crate::program::shell::language::printable;
use crate::program::shell::output::LISTED_IN_TEXT;
use crate::program::shell::recording::quoted;
use crate::program::stoppable::Stoppable;
use crate::program::supervisor::soups_a_second;
use hashlife::answer::Data;
use hashlife::{
    Collection, Error, GivenSoup, Haul, HaulEntry, Lifespan, Monitor, Options, ReadOptions, SoupSymmetry, Space, Totals,
};
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

/// Plain text shows at most this many seeds of a rare object.
const SAMPLES_SHOWN: usize = 3;
/// An object is rare if there is at most one for every hundred soups.
const SOUPS_PER_RARE_OBJECT: u64 = 100;
/// However few the soups are, an object of up to this many copies is rare.
const RARE_COPIES: u64 = 3;
/// The page hears the totals so far this often.
const PART_TIME: Duration = Duration::from_millis(400);
/// Given patterns are read in this part of the memory, and counted so many bytes at a time.
const READING_SHARE: usize = 8;
const BATCH_BYTES: usize = 8 << 20;

pub fn search(
    shell: &mut Shell,
    soups: Soups,
    symmetry: Option<SoupSymmetry>,
    seed: Option<String>,
    from: Option<u64>,
    file: Option<PathBuf>,
) -> Outcome {
    match soups {
        Soups::Seeded(count) => search_seeded(shell, count, symmetry, seed, from.unwrap_or(0), file),
        Soups::Given(path) if symmetry.is_none() && seed.is_none() && from.is_none() && file.is_none() => {
            search_given(shell, &path)
        }
        Soups::Given(_) => Err(Failure::new("given patterns have no symmetry, seed, first number or haul")),
    }
}

fn search_seeded(
    shell: &mut Shell,
    count: u64,
    symmetry: Option<SoupSymmetry>,
    seed: Option<String>,
    from: u64,
    file: Option<PathBuf>,
) -> Outcome {
    let any_seed = seed.is_none();
    let seed = seed.unwrap_or_else(fresh_seed);
    let mut haul = Haul::new(shell.universe.rule().clone(), symmetry.unwrap_or_default(), &seed, from);
    if let Some(path) = &file {
        // A search that could not be written is refused before it starts.
        haul.to_catagolue()?;
        check_writable(path).map_err(|error| Failure::during(&format!("write {}", path.display()), error))?;
    }
    shell.checkpointed(|checkpoint, universe| checkpoint.begin_search(universe, &mut haul, count, any_seed))?;
    let (began, earlier_soups) = (Instant::now(), haul.soups());
    let searched = fill(shell, &mut haul, count);
    let (took, searched) = (began.elapsed(), shell.end_task(searched));
    if haul.soups() == 0 && !matches!(searched, Ok(()) | Err(Failure::Engine(Error::Stopped))) {
        return searched;
    }
    let remaining = count - haul.soups();
    let written =
        file.map_or(Ok(()), |path| write_file(&path, |out| Ok(out.write_all(haul.to_catagolue()?.as_bytes())?)));
    conclude(shell, &haul.totals(remaining > 0), remaining, (haul.soups() - earlier_soups, took))?;
    written.and(searched)
}

/// As apgsearch makes one: it has no letters that look like digits, or digits that look like letters.
fn fresh_seed() -> String {
    let letters = std::iter::repeat_with(fastrand::alphanumeric).filter(|letter| !"loIO01".contains(*letter));
    format!("k_{}", String::from_iter(letters.take(12)))
}

fn search_given(shell: &mut Shell, path: &Path) -> Outcome {
    if path == "-" && shell.output.is_for_page {
        return Err(Failure::new("the page has no standard input"));
    }
    let (monitor, began) = (shell.universe.monitor(), Instant::now());
    let paths = vec![locate(path, shell.folder.as_deref())];
    let collection = Collection::open(paths, Stoppable::new(std::io::stdin(), monitor.clone()), monitor.clone())?;
    let (mut haul, generation) =
        (Haul::of_patterns(shell.universe.rule().clone()), shell.universe.generation().clone());
    let options = ReadOptions { rule: Some(haul.rule().clone()), ..ReadOptions::default() };
    let _room = shell.universe.ask(|space, _| space.reserve(monitor.limit() / READING_SHARE))?;
    let (output, mut failures) = (&mut shell.output, 0);
    let searched = shell.universe.space().search_given(&mut haul, |haul| {
        if output.listener.is_some() {
            output.tell_answer(&generation, &Totals::fields(Some(&haul.totals(false)), ""));
        }
        next_batch(&collection, haul, &options, &monitor, |source, error| {
            failures += 1;
            output.warn(&format!("{source}: {error}"));
        })
    });
    if haul.soups() > 0 || failures == 0 {
        conclude(shell, &haul.totals(searched.is_err()), 0, (haul.soups(), began.elapsed()))?;
    }
    searched?;
    if failures == 0 { Ok(()) } else { Err(Failure::new(format!("{failures} of the patterns could not be read"))) }
}

/// The next soups of a collection, or none at its end. It does not wait long for more once it has any.
fn next_batch(
    collection: &Collection,
    haul: &Haul,
    options: &ReadOptions,
    monitor: &Monitor,
    mut complain: impl FnMut(&str, Error),
) -> Result<Vec<GivenSoup>, Error> {
    let memory = monitor.limit() / READING_SHARE / 2;
    // A space of its own leaves nothing behind.
    let mut space = Space::new(Options { memory, threads: 1, ..Options::default() });
    let (mut soups, mut bytes, began) = (Vec::new(), 0, Instant::now());
    while soups.is_empty() || (bytes < BATCH_BYTES.min(memory) && began.elapsed() < PART_TIME) {
        let next = collection.next_within(PART_TIME / 8);
        if monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        match next {
            Ok(Ok(excerpt)) => {
                let read = space.read_excerpt(&excerpt, options);
                match read.and_then(|pattern| space.given_soup(haul, &pattern, excerpt.source.clone())) {
                    Ok(soup) => {
                        bytes += soup.bytes();
                        soups.push(soup);
                    }
                    Err(error) => complain(&excerpt.source, error),
                }
            }
            Ok(Err(unread)) => complain(&unread.source, unread.error),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(soups)
}

/// Gives the totals, even of a search that was stopped, and says how long so many soups took.
fn conclude(shell: &mut Shell, totals: &Totals, remaining: u64, (soups, took): (u64, Duration)) -> Outcome {
    shell.supervisor.clone().shielded(|| shell.answer(report(totals, remaining), totals))?;
    if !shell.output.json {
        shell.output.flush()?;
        shell.output.note(&format!("{}, at {}", duration(took), soups_a_second(soups, took)));
    }
    Ok(())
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
    let made = if symmetry.is_empty() { String::new() } else { format!(": {symmetry} seed {seed} from {from}") };
    lines.push(format!("{soups} {noun} in {rule}{made}"));
    if remaining > 0 {
        lines.push(format!("to go on: search {remaining} {symmetry} seed {seed} from {next}"));
    }
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}

fn first(seeds: &[String], count: usize) -> String {
    seeds[..seeds.len().min(count)].join(" ")
}
