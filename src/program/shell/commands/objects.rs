//! Counting and listing the objects of a pattern.

use super::analysis::limit;
use super::query::rect_keys;
use super::{Args, Outcome, Shell};
use hashlife::{BigUint, Census, CensusEntry, Inventory, Object, Period, Rect};
use serde_json::{Value, json};

/// The most boxes of unrecognised clusters that are listed as text.
const LISTED: usize = 20;

pub fn census(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = limit(shell, args)?;
    match shell.universe.ask(|space, now| space.survey(now, limit.clone()))? {
        Ok(census) => answer_census(shell, &census),
        Err(inventory) => answer_inventory(shell, &inventory, &limit),
    }
}

fn answer_census(shell: &mut Shell, census: &Census) -> Outcome {
    if shell.output.json {
        let keys = json!({
            "decided": true,
            "objects": null,
            "counted_at": census.generation.to_string(),
            "settled": census.settled,
            "recognised": null,
            "unrecognised": null,
        });
        return shell.answer_list(keys, "objects", census.objects.iter().map(entry_keys));
    }
    let is_later = census.generation != *shell.universe.generation();
    shell.answer_lines(is_later.then(|| format!("once it settles, at generation {}:", census.generation)))?;
    shell.answer_lines(entry_lines(&census.objects))?;
    shell.answer_lines(census.objects.is_empty().then(|| "no objects".into()))?;
    shell.answer_lines(
        (!census.settled).then(|| "some of these may yet collide; 'stabilize' runs on until none can".into()),
    )
}

fn answer_inventory(shell: &mut Shell, inventory: &Inventory, limit: &BigUint) -> Outcome {
    let Inventory { recognised, unrecognised, .. } = inventory;
    if shell.output.json {
        let recognised: Value = recognised.iter().map(entry_keys).collect();
        let keys = json!({ "decided": false, "objects": null, "recognised": recognised, "unrecognised": null });
        return shell.answer_list(keys, "unrecognised", unrecognised.iter().map(|rect| rect_keys(Some(rect))));
    }
    let edges = if shell.universe.rule().has_grid() { ", or one needs an edge of the grid" } else { "" };
    let why = format!("undecided: not seen to settle into separate objects within {limit} generations{edges}");
    shell.answer_lines([why])?;
    shell.answer_lines((!recognised.is_empty()).then(|| "recognised now:".into()))?;
    shell.answer_lines(entry_lines(recognised))?;
    shell.answer_lines(match unrecognised.len() {
        0 => None,
        count @ ..=LISTED => Some(format!("{count} unrecognised (x y width height):")),
        count => Some(format!("{count} unrecognised; the first {LISTED} (x y width height):")),
    })?;
    shell.answer_lines(unrecognised.iter().take(LISTED).map(Rect::to_string))
}

pub fn entry_keys(entry: &CensusEntry) -> Value {
    json!({ "apgcode": entry.apgcode, "name": entry.name, "count": entry.count.to_string() })
}

/// A line for each kind of object, of which the commonest comes first.
pub fn entry_lines(entries: &[CensusEntry]) -> impl Iterator<Item = String> {
    let width = entries.first().map_or(0, |entry| entry.count.to_string().len());
    entries.iter().map(move |entry| {
        // A width in a format cannot be as large as these counts can be long.
        let count = entry.count.to_string();
        format!("{}{count}  {}", " ".repeat(width.saturating_sub(count.len())), label(&entry.apgcode, entry.name))
    })
}

fn label(apgcode: &str, name: Option<&str>) -> String {
    name.map_or(apgcode.into(), |name| format!("{name} ({apgcode})"))
}

pub fn objects(shell: &mut Shell, args: &mut Args) -> Outcome {
    let within = args.optional(|args| args.rect(shell))?;
    let objects = shell.universe.ask(|space, now| space.objects(now, within.as_ref()))?;
    if shell.output.json {
        return shell.answer_list(json!({ "objects": null }), "objects", objects.iter().map(object_keys));
    }
    let heading = match objects.len() {
        0 => "no objects".into(),
        1 => "1 object (x y width height):".into(),
        count => format!("{count} objects (x y width height):"),
    };
    let width = objects.iter().map(|object| object.bounds.to_string().len()).max().unwrap_or(0).min(40);
    let lines = objects.iter().map(|object| format!("{:width$}  {}", object.bounds.to_string(), describe(object)));
    shell.answer_lines([heading].into_iter().chain(lines))
}

fn object_keys(object: &Object) -> Value {
    let of_period = |part: fn(&Period) -> String| object.period.as_ref().map(part);
    json!({
        "apgcode": object.apgcode,
        "name": object.name,
        "x": object.bounds.x.to_string(),
        "y": object.bounds.y.to_string(),
        "width": object.bounds.width.to_string(),
        "height": object.bounds.height.to_string(),
        "period": of_period(|found| found.period.to_string()),
        "dx": of_period(|found| found.dx.to_string()),
        "dy": of_period(|found| found.dy.to_string()),
        "direction": object.period.as_ref().and_then(Period::direction),
        "lane": object.lane.as_ref().map(ToString::to_string),
        "speed": object.period.as_ref().and_then(Period::speed),
    })
}

fn describe(object: &Object) -> String {
    let Some(apgcode) = &object.apgcode else { return "unrecognised".into() };
    let mut text = label(apgcode, object.name);
    if let Some(direction) = object.period.as_ref().and_then(Period::direction) {
        text += &format!(", going {direction}");
    }
    if let Some(lane) = &object.lane {
        text += &format!(" in lane {lane}");
    }
    text
}
