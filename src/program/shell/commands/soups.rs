//! Catagolue's soups: loading one, and counting the ash of many.

use super::{Args, Failure, Outcome, Shell};
use crate::program::render::numbers::duration;
use crate::program::shell::language::printable;
use crate::program::supervisor::soups_a_second;
use hashlife::{Haul, HaulEntry, SoupSymmetry};
use serde_json::{Value, json};
use std::time::Instant;

/// Plain text shows at most this many seeds of a rare object, and of undecided soups.
const SHOWN: (usize, usize) = (3, 20);
/// An object is rare if it is in no more than one soup in this many, or has at most so many copies.
const RARE: (u64, u64) = (100, 3);

fn symmetries() -> Vec<(&'static str, SoupSymmetry)> {
    SoupSymmetry::ALL.iter().map(|&symmetry| (symmetry.name(), symmetry)).collect()
}

pub fn hashsoup(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (symmetry, seed) = (args.choice(&symmetries())?, args.text(shell)?);
    let rule = shell.settings.rule.as_ref().unwrap_or(shell.universe.rule()).clone();
    let soup = shell.universe.ask(|space, _| space.hashsoup(rule.clone(), symmetry, &seed))?;
    shell.note_load(None);
    Ok(shell.universe.load(&soup)?)
}

pub fn search(shell: &mut Shell, args: &mut Args) -> Outcome {
    let count = args.small(shell, "the number of soups", 0..=u64::MAX)?;
    let (mut haul, any_seed) = empty_haul(shell, args, count)?;
    shell.checkpointed(|checkpoint, universe| checkpoint.begin_search(universe, &mut haul, count, any_seed))?;
    let (began, earlier_soups) = (Instant::now(), haul.soups());
    let searched = fill(shell, &mut haul, count);
    let (took, searched) = (began.elapsed(), shell.end_task(searched));
    if haul.soups() == 0 && !matches!(searched, Ok(()) | Err(Failure::Engine(hashlife::Error::Stopped))) {
        return searched;
    }
    // What a stopped search has counted is still a result.
    let remaining = count - haul.soups();
    if shell.output.json {
        shell.answer("", keys(&haul, remaining))?;
    } else {
        shell.answer(report(&haul, remaining).join("\n"), Value::Null)?;
        shell.output.flush()?;
        shell.output.note(&format!("{}, at {}", duration(took), soups_a_second(haul.soups() - earlier_soups, took)));
    }
    searched
}

/// Searches until the haul has `count` soups.
fn fill(shell: &mut Shell, haul: &mut Haul, count: u64) -> Outcome {
    match shell.checkpointed(|checkpoint, universe| checkpoint.search(universe, haul, count))? {
        Some(()) => Ok(()),
        None => Ok(shell.universe.ask(|space, _| space.search(haul, count - haul.soups()))?),
    }
}

/// The soups that the arguments after the count ask for, and whether their seed was left to chance.
fn empty_haul(shell: &mut Shell, args: &mut Args, count: u64) -> Result<(Haul, bool), Failure> {
    let (mut symmetry, mut seed, mut from) = (None, None, None);
    while !args.is_empty() {
        if seed.is_none() && args.take(&[("seed", ())]).is_some() {
            seed = Some(args.text(shell)?);
        } else if from.is_none() && args.take(&[("from", ())]).is_some() {
            from = Some(args.small(shell, "the first soup's number", 0..=u64::MAX - count)?);
        } else if let Some(chosen) = symmetry.is_none().then(|| args.take(&symmetries())).flatten() {
            symmetry = Some(chosen);
        } else {
            let mut expected: Vec<&str> = Vec::new();
            expected.extend(SoupSymmetry::ALL.iter().map(|each| each.name()).filter(|_| symmetry.is_none()));
            expected.extend(seed.is_none().then_some("seed"));
            expected.extend(from.is_none().then_some("from"));
            return args.unexpected(expected);
        }
    }
    let fresh = || std::iter::repeat_with(fastrand::lowercase).take(12).collect();
    let (any_seed, seed): (_, String) = (seed.is_none(), seed.unwrap_or_else(fresh));
    Ok((Haul::new(shell.universe.rule().clone(), symmetry.unwrap_or_default(), &seed, from.unwrap_or(0)), any_seed))
}

fn keys(haul: &Haul, remaining: u64) -> Value {
    let object = |entry: HaulEntry| json!({ "apgcode": entry.apgcode, "name": entry.name, "count": entry.count.to_string(), "samples": entry.samples });
    let lived = |(seed, lifespan): (String, u64)| json!({ "seed": seed, "lifespan": lifespan.to_string() });
    json!({
        "soups": haul.soups().to_string(),
        "seed": haul.seed(),
        "symmetry": haul.symmetry().name(),
        "from": haul.span().start.to_string(),
        "rule": haul.rule().to_string(),
        "next": haul.span().end.to_string(),
        "stopped": remaining > 0,
        "objects": Value::from_iter(haul.objects().into_iter().map(object)),
        "undecided": Value::from_iter(haul.undecided()),
        "longest": Value::from_iter(haul.longest().into_iter().map(lived)),
    })
}

/// The commonest objects come first, so that the rare ones are still on the screen at the end.
fn report(haul: &Haul, remaining: u64) -> Vec<String> {
    let objects = haul.objects();
    let width = objects.first().map_or(0, |entry| entry.count.to_string().len());
    let line = |entry: &HaulEntry| {
        let object = entry.name.map_or(entry.apgcode.clone(), |name| format!("{name} ({})", entry.apgcode));
        let is_rare = entry.count <= (haul.soups() / RARE.0).max(RARE.1);
        let samples = entry.samples[..entry.samples.len().min(SHOWN.0)].join(" ");
        format!("{:>width$}  {object}{}", entry.count, if is_rare { format!("  in {samples}") } else { String::new() })
    };
    let mut lines: Vec<String> = objects.iter().map(line).collect();

    let longest: Vec<String> = haul.longest().iter().map(|(seed, lifespan)| format!("{seed} ({lifespan})")).collect();
    if !longest.is_empty() {
        lines.push(format!("longest-lived: {}", longest.join(", ")));
    }
    let undecided = haul.undecided().len();
    if undecided > 0 {
        let more = if undecided > SHOWN.1 { " and more, which --json lists" } else { "" };
        lines
            .push(format!("{undecided} undecided: {}{more}", Vec::from_iter(haul.undecided().take(SHOWN.1)).join(" ")));
    }
    let (symmetry, seed, span) = (haul.symmetry(), as_argument(haul.seed()), haul.span());
    let noun = if haul.soups() == 1 { "soup" } else { "soups" };
    lines.push(format!("{} {noun} in {}: {symmetry} seed {seed} from {}", haul.soups(), haul.rule(), span.start));
    if remaining > 0 {
        lines.push(format!("to go on: search {remaining} {symmetry} seed {seed} from {}", span.end));
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// A seed as it must be typed.
fn as_argument(seed: &str) -> String {
    let is_plain = !seed.is_empty() && seed.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_plain { seed.into() } else { format!("\"{}\"", seed.replace('{', "{{").replace('}', "}}")) }
}
