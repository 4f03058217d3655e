//! Saying what a pattern is, and how it grows.

use super::analysis::small_limit;
use super::objects::{entry_keys, entry_lines};
use super::{Args, Outcome, Shell};
use hashlife::{BigUint, Growth, GrowthLaw, Identity, Kind, Statistics};
use num_traits::One;
use serde_json::{Value, json};

pub fn identify(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = small_limit(shell, args)?;
    let found = shell.universe.ask(|space, now| space.identify(now, limit))?;
    let undecided = || format!("undecided: nothing is proved with a limit of {limit} generations; try 'growth'");
    let plain = found.as_ref().map_or_else(undecided, |identity| describe(identity, shell.universe.generation()));
    shell.answer(plain, keys(found.as_ref()))
}

fn keys(identity: Option<&Identity>) -> Value {
    let figures = identity.and_then(|identity| identity.statistics.as_ref());
    let shift = identity.and_then(|identity| identity.shift.as_ref());
    let rules = figures.and_then(|figures| figures.rules.as_ref());
    let output = identity.and_then(|identity| identity.output.as_ref());
    json!({
        "decided": identity.is_some(),
        "kind": text(identity.map(|identity| identity.kind)),
        "from": text(identity.map(|identity| &identity.from)),
        "period": text(identity.and_then(|identity| identity.period.as_ref())),
        "dx": text(shift.map(|(dx, _)| dx)),
        "dy": text(shift.map(|(_, dy)| dy)),
        "speed": identity.and_then(|identity| identity.speed.as_ref()),
        "apgcode": identity.and_then(|identity| identity.apgcode.as_ref()),
        "name": identity.and_then(|identity| identity.name),
        "output": output.map(|objects| objects.iter().map(entry_keys).collect::<Value>()),
        "mod": text(figures.map(|figures| figures.modulus)),
        "min_population": text(figures.map(|figures| &figures.min_population)),
        "max_population": text(figures.map(|figures| &figures.max_population)),
        "heat": figures.and_then(|figures| figures.heat),
        "rotor": text(figures.and_then(|figures| figures.rotor.as_ref())),
        "stator": text(figures.and_then(|figures| figures.stator.as_ref())),
        "volatility": figures.and_then(Statistics::volatility),
        "min_rule": text(rules.map(|(least, _)| least)),
        "max_rule": text(rules.map(|(_, greatest)| greatest)),
    })
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// A headline, and under it a line for each thing that is known.
fn describe(identity: &Identity, now: &BigUint) -> String {
    let mut text = identity.kind.to_string();
    if let Some(period) = identity.period.as_ref().filter(|_| !matches!(identity.kind, Kind::Empty | Kind::StillLife)) {
        text += &format!(", period {period}");
    }
    if let Some(((dx, dy), speed)) = identity.shift.as_ref().zip(identity.speed.as_ref()) {
        text += &format!(", moving ({dx}, {dy}): {speed}");
    }
    if identity.from != *now {
        text += &format!(", from generation {}", identity.from);
    }
    let mut rows = Vec::new();
    rows.extend(identity.name.map(|name| ("name", name.to_string())));
    rows.extend(identity.apgcode.clone().map(|code| ("apgcode", code)));
    rows.extend(identity.statistics.iter().flat_map(|figures| figure_rows(figures, identity.kind)));
    let output = identity.output.as_deref().unwrap_or_default();
    let labels = std::iter::once("each period").chain(std::iter::repeat(""));
    rows.extend(labels.zip(entry_lines(output)));
    rows.into_iter().fold(text, |text, (label, value)| format!("{text}\n  {label:<13}{value}"))
}

fn figure_rows(figures: &Statistics, kind: Kind) -> Vec<(&'static str, String)> {
    let (least, most) = (&figures.min_population, &figures.max_population);
    let mut rows = vec![("population", if least == most { least.to_string() } else { format!("{least} to {most}") })];
    if kind != Kind::StillLife {
        rows.push(("mod", figures.modulus.to_string()));
        rows.extend(figures.heat.map(|heat| ("heat", format!("{heat:.2}"))));
        rows.extend(text(figures.rotor.as_ref()).map(|rotor| ("rotor", rotor)));
        rows.extend(text(figures.stator.as_ref()).map(|stator| ("stator", stator)));
        rows.extend(figures.volatility().map(|volatility| ("volatility", format!("{volatility:.2}"))));
    }
    rows.extend(figures.rules.as_ref().map(|(least, greatest)| ("rules", format!("{least} to {greatest}"))));
    rows
}

pub fn growth(shell: &mut Shell, args: &mut Args) -> Outcome {
    let limit = small_limit(shell, args)?;
    let exponent = match shell.universe.ask(|space, now| space.growth(now, limit))? {
        Growth::Law(law) => return answer_law(shell, &law),
        Growth::Undecided { exponent, .. } => exponent.map(|exponent| (exponent * 100.0).round() / 100.0 + 0.0),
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
