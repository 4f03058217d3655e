//! Asking what a pattern is, and what it becomes.

use super::{Args, Failure, Outcome, Shell, files, query};
use crate::program::shell::state::LIMIT;
use hashlife::{BigUint, Period, Rect, Transform};
use num_traits::ToPrimitive;
use serde_json::{Value, json};

/// `find` lists at most this many matches in JSON, and this many as text.
const LISTED: (usize, usize) = (10_000, 20);

pub fn limit(shell: &mut Shell, args: &mut Args) -> Result<BigUint, Failure> {
    Ok(args.optional(|args| args.count(shell, "the limit"))?.unwrap_or(LIMIT.into()))
}

/// A LIMIT for a question that could never get beyond a word's worth of generations.
pub fn small_limit(shell: &mut Shell, args: &mut Args) -> Result<u64, Failure> {
    Ok(limit(shell, args)?.to_u64().unwrap_or(u64::MAX))
}

fn undecided(shell: &mut Shell, why: String, keys: &[&str]) -> Outcome {
    let mut object = json!({ "decided": false });
    keys.iter().for_each(|key| object[key] = Value::Null);
    shell.answer(format!("undecided: {why}"), object)
}

pub fn period(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = small_limit(shell, args)?;
    let Some(found) = shell.universe.period(limit)? else {
        return undecided(
            shell,
            format!("the pattern does not return within {limit} generations"),
            &["period", "dx", "dy"],
        );
    };
    let Period { period, dx, dy, .. } = &found;
    let speed = found.speed();
    let plain = match &speed {
        Some(speed) => format!("period {period}, moving ({dx}, {dy}): {speed}"),
        None if shell.universe.bounding_box().is_none() => format!("period {period}: empty"),
        None => format!("period {period}: {}", if *period == 1 { "a still life" } else { "an oscillator" }),
    };
    shell.answer(plain, json!({ "decided": true, "period": period.to_string(), "dx": dx.to_string(), "dy": dy.to_string(), "speed": speed }))
}

pub fn stabilize(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = limit(shell, args)?;
    let has_settled = shell.task("stabilize", |shell, _| {
        match shell.checkpointed(|checkpoint, universe| checkpoint.stabilize(universe, &limit))? {
            Some(has_settled) => Ok(has_settled),
            None => Ok(shell.universe.stabilize(limit.clone())?),
        }
    })?;
    if !has_settled {
        return undecided(shell, format!("not seen to settle within {limit} generations"), &["lifespan", "population"]);
    }
    let (lifespan, population) = (shell.universe.generation().to_string(), shell.universe.population()?.to_string());
    let plain = format!("settled at generation {lifespan}, with {population} cells");
    shell.answer(plain, json!({ "decided": true, "lifespan": lifespan, "population": population }))
}

pub fn apgcode(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = small_limit(shell, args)?;
    match shell.universe.apgcode(limit)? {
        Some(code) => shell.answer(&code, json!({ "decided": true, "apgcode": code })),
        None => undecided(shell, format!("the pattern does not return within {limit} generations"), &["apgcode"]),
    }
}

pub fn find(shell: &mut Shell, args: &mut Args) -> Outcome {
    let object = files::source(shell, args)?;
    let listed = if shell.output.json { LISTED.0 } else { LISTED.1 };
    // Far out, so many coordinates might not fit in memory, so they are held as offsets.
    let far_out = shell.universe.bounding_box().filter(|bounds| bounds.x.bits().max(bounds.y.bits()) > 64);
    let origin = far_out.filter(|_| !shell.universe.rule().has_grid()).map(|bounds| (bounds.x, bounds.y));
    let (left, top) = origin.unwrap_or_default();
    let found = shell.universe.ask(|space, now| {
        let near = space.shift(&now.without_marks(), -&left, -&top)?;
        space.find(&near, &object, listed)
    })?;
    let boxes = found.first.iter().map(|rect| Rect { x: &rect.x + &left, y: &rect.y + &top, ..rect.clone() });
    if shell.output.json {
        let matches = boxes.map(|rect| query::rect_keys(Some(&rect)));
        return shell.answer_list(json!({ "count": found.count.to_string(), "matches": null }), "matches", matches);
    }
    let heading = match (&found.count, found.first.len()) {
        (_, 0) => "0 found".into(),
        (count, listed) if *count == listed.into() => format!("{count} found (x y width height):"),
        (count, listed) => format!("{count} found; the first {listed} (x y width height):"),
    };
    shell.answer_lines([heading].into_iter().chain(boxes.map(|rect| rect.to_string())))
}

pub fn compare(shell: &mut Shell, args: &mut Args) -> Outcome {
    let source = files::source(shell, args)?;
    let Some(found) = shell.universe.ask(|space, now| space.compare(now, &source))? else {
        return shell
            .answer("different", json!({ "relation": "different", "transform": null, "dx": null, "dy": null }));
    };
    let (transform, _) = Transform::NAMES.iter().find(|named| named.1 == found.transform).expect("each has a name");
    let (relation, dx, dy) = (found.relation(), found.dx.to_string(), found.dy.to_string());
    let plain = match relation {
        "identical" => relation.into(),
        "shifted" => format!("{relation} by ({dx}, {dy})"),
        _ => format!("{relation} by {transform}, then shifted by ({dx}, {dy})"),
    };
    shell.answer(plain, json!({ "relation": relation, "transform": transform, "dx": dx, "dy": dy }))
}
