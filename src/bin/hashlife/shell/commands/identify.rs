//! Saying what a pattern is, and how it grows.

use super::{Args, Failure, Outcome, Shell};
use hashlife::{Growth, GrowthLaw};
use num_traits::{One, ToPrimitive};
use serde_json::json;

/// The generations after which a question is undecided, unless told otherwise.
const LIMIT: u64 = 1_000_000;

fn limit(shell: &mut Shell, args: &mut Args) -> Result<u64, Failure> {
    let given = args.optional(|args| args.count(shell, "the limit"))?;
    Ok(given.map_or(LIMIT, |limit| limit.to_u64().unwrap_or(u64::MAX)))
}

pub fn growth(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = limit(shell, args)?;
    let exponent = match shell.universe.ask(|space, now| space.growth(now, limit))? {
        Growth::Law(law) => return answer_law(shell, &law),
        Growth::Undecided { exponent, .. } => exponent.map(|exponent| (exponent * 100.0).round() / 100.0 + 0.0),
        _ => None,
    };
    let measured = exponent.map(|exponent| format!("; the population goes roughly as t^{exponent:.2}"));
    let plain = format!("undecided: no law found with a limit of {limit} generations{}", measured.unwrap_or_default());
    let keys = json!({
        "decided": false, "degree": null, "period": null, "coefficient": null, "from": null, "checked_at": null,
        "exponent": exponent,
    });
    shell.answer(plain, keys)
}

fn answer_law(shell: &mut Shell, law: &GrowthLaw) -> Outcome {
    let GrowthLaw { degree, period, coefficient: (numerator, denominator), from, checked_at, .. } = law;
    let coefficient = if denominator.is_one() { numerator.to_string() } else { format!("{numerator}/{denominator}") };
    let trend = match degree {
        0 => format!("bounded: {coefficient} cells on average"),
        1 => format!("linear: about {coefficient} t cells"),
        _ => format!("quadratic: about {coefficient} t^2 cells"),
    };
    let plain = format!("{trend}, period {period}, from generation {from}; checked at generation {checked_at}");
    let keys = json!({
        "decided": true, "degree": degree.to_string(), "period": period.to_string(), "coefficient": coefficient,
        "from": from.to_string(), "checked_at": checked_at.to_string(), "exponent": null,
    });
    shell.answer(plain, keys)
}
