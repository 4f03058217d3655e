//! The workbench's answers as text for people.

use super::describe::{Text, labelled, shortened};
use hashlife::{
    CensusEntry, Circuit, Collision, Collisions, Exploration, Return, RuleRange, Signal, Stream, Streams, Synthesis,
};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;

/// Objects on one line, such as `2 block, glider`.
fn product(objects: &[CensusEntry]) -> String {
    let one = |CensusEntry { apgcode, name, count, .. }: &CensusEntry| {
        let name = name.map_or(shortened(apgcode), Into::into);
        if *count == 1u32.into() { name } else { format!("{count} {name}") }
    };
    if objects.is_empty() { "nothing".into() } else { joined(objects.iter().map(one), ", ") }
}

fn joined(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

/// Grouped by what they leave, the smallest product first.
pub fn collisions(Collisions { collisions, .. }: &Collisions, text: &mut Text) -> io::Result<()> {
    let mut groups: BTreeMap<String, Vec<&Collision>> = BTreeMap::new();
    for collision in collisions {
        groups.entry(collision.objects.as_deref().map_or("undecided".into(), product)).or_default().push(collision);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| group.iter().map(|each| each.population.unwrap_or(u64::MAX)).min());
    text.line(format_args!("{} collisions (what they leave; then each one's lifespan and start)", collisions.len()))?;
    for (product, group) in groups {
        text.line(format_args!("{product}: {}", group.len()))?;
        let lifespan = |each: &Collision| each.lifespan.map_or("-".into(), |lifespan| lifespan.to_string());
        text.lines(group.iter().map(|each| format!("{:>7}  {}", lifespan(each), each.rle)))?;
    }
    Ok(())
}

pub fn synthesis(found: &Synthesis, text: &mut Text) -> io::Result<()> {
    let rewindable = found.rewindable.map_or("undecided", |is| if is { "yes" } else { "no" });
    let undecided = format!("undecided within {} generations", text.limit);
    text.rows([
        ("ships", found.ships.to_string()),
        ("targets", product(&found.targets)),
        ("rewindable", rewindable.into()),
        ("leaves", found.objects.as_deref().map_or(undecided, product)),
    ])?;
    text.rows(found.lifespan.iter().map(|lifespan| ("settles at", lifespan.to_string())))
}

pub fn streams(Streams { streams, .. }: &Streams, text: &mut Text) -> io::Result<()> {
    text.lines(streams.is_empty().then_some("no ships"))?;
    text.lines(streams.iter().map(|Stream { apgcode, name, direction, lane, count, gaps, .. }| {
        let (name, colon) = (name.map_or(shortened(apgcode), Into::into), if gaps.is_empty() { "" } else { ": " });
        format!("{count} {name}, going {direction} in lane {lane}{colon}{}", joined(gaps, " "))
    }))
}

pub fn circuit(found: &Result<Circuit, ()>, text: &mut Text) -> io::Result<()> {
    let Ok(Circuit { restored, outputs, repeat_time, overclocks, .. }) = found else {
        return text.line("undecided: the signal is not seen to leave, nor the pattern to settle");
    };
    let output = |Signal { name, transform, x, y, generation, .. }: &Signal| {
        let transform = transform.map(|transform| format!(" {transform}")).unwrap_or_default();
        format!("{name} {x} {y}{transform}, at generation {generation}")
    };
    text.rows([("restored", if *restored { "yes" } else { "no" }.into())])?;
    text.rows(labelled("outputs", outputs.iter().map(output).chain(outputs.is_empty().then(|| "none".into()))))?;
    let never = restored.then(|| "none: the paths of two signals meet, however far apart they are".into());
    text.rows(repeat_time.map(|time| time.to_string()).or(never).map(|time| ("repeat time", time)))?;
    text.rows((!overclocks.is_empty()).then(|| ("overclocks", joined(overclocks, " "))))
}

pub fn rule_range(range: &Option<RuleRange>, text: &mut Text) -> io::Result<()> {
    match range {
        Some(range) => text.line(format_args!("{} to {}: 2^{} rules", range.min_rule, range.max_rule, range.freedom())),
        None => text.line("no isotropic rule runs it the same"),
    }
}

/// A line for each period and displacement, with the widest of its ranges.
pub fn exploration(Exploration { found, given_up, stopped, .. }: &Exploration, text: &mut Text) -> io::Result<()> {
    // The ships come last, so that they are still on the screen at the end.
    let mut groups: Vec<&[Return]> = found.chunk_by(|one, other| one.period == other.period).collect();
    groups.sort_by_key(|alike| alike[0].period.speed.is_some());
    for alike in groups {
        let Some(Return { period, rules, .. }) = alike.iter().max_by_key(|each| each.rules.freedom()) else { continue };
        let moving = period.speed.as_ref().map(|speed| format!(", moving ({}, {}): {speed}", period.dx, period.dy));
        let more = if alike.len() > 1 { format!(", and {} more ways", alike.len() - 1) } else { String::new() };
        text.line(format_args!("period {}{}", period.period, moving.unwrap_or_default()))?;
        text.line(format_args!("  {} to {}{more}", rules.min_rule, rules.max_rule))?;
    }
    text.line(format_args!(
        "{} found, {given_up} given up{}",
        found.len(),
        if *stopped { "; not all were tried" } else { "" }
    ))
}
