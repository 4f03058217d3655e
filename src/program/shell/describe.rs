//! Answers as text for people. This is all that is written by hand for each, and even it has a default.

use hashlife::answer::Mean;
use hashlife::answer::{Data, Field, Value};
use hashlife::{
    BigUint, Census, CensusEntry, Comparison, GrowthLaw, Identity, Inventory, Kind, Match, Matches, Object, Pattern,
    Period, Rect, Relation, RuleRange, Slope, Statistics,
};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

/// Where an answer is described, and what the question was about.
pub struct Text<'a> {
    pub(super) out: &'a mut dyn Write,
    pub(super) now: &'a Pattern,
    /// The question's LIMIT, if it has one.
    pub(super) limit: BigUint,
    /// The most items of a list that it shows.
    pub(super) listed: usize,
}

impl Text<'_> {
    pub(super) fn line(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.out, "{line}")
    }

    pub(super) fn lines(&mut self, lines: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
        lines.into_iter().try_for_each(|line| self.line(line))
    }

    /// Labels and values in two columns.
    pub(super) fn rows<'a>(&mut self, rows: impl IntoIterator<Item = (&'a str, String)>) -> io::Result<()> {
        rows.into_iter().try_for_each(|(label, value)| self.line(format!("{label:11} {value}").trim_end()))
    }

    /// The first of so many boxes, under a heading that says `what` they are, and what `more` follows each.
    fn boxes(
        &mut self,
        count: BigUint,
        what: &str,
        more: &str,
        boxes: impl Iterator<Item = impl Display>,
    ) -> io::Result<()> {
        let part = if count > self.listed.into() { format!("; the first {}", self.listed) } else { String::new() };
        self.line(format_args!("{count} {what}{part} (x y width height{more}):"))?;
        self.lines(boxes.take(self.listed))
    }

    fn does_not_return(&mut self) -> io::Result<()> {
        writeln!(self.out, "undecided: the pattern does not return within {} generations", self.limit)
    }
}

/// The default: a struct as a row for each field that applies, and anything else as it is.
pub fn fields<T: Data>(answer: &T, text: &mut Text) -> io::Result<()> {
    match answer.value() {
        Value::Null => writeln!(text.out, "undecided within {} generations", text.limit),
        Value::Record(_, fields) => text.rows(rows_of(fields)),
        value => text.line(plain(&value)),
    }
}

pub(super) fn rows_of(fields: Vec<Field>) -> impl Iterator<Item = (&'static str, String)> {
    fields.into_iter().filter(|field| !matches!(field.value, Value::Null)).map(|field| (field.key, plain(&field.value)))
}

fn plain(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        value => serde_json::to_string(value).unwrap_or_default().replace('"', ""),
    }
}

pub fn bbox(bounds: &Option<Rect>, text: &mut Text) -> io::Result<()> {
    text.line(bounds.as_ref().map_or("empty".into(), Rect::to_string))
}

pub fn states(counts: &BTreeMap<u8, BigUint>, text: &mut Text) -> io::Result<()> {
    text.lines(counts.iter().map(|(state, count)| format!("{state} {count}")))
}

pub fn period(found: &Result<Period, ()>, text: &mut Text) -> io::Result<()> {
    let Ok(Period { period, dx, dy, speed, .. }) = found else { return text.does_not_return() };
    text.line(match speed {
        Some(speed) => format!("period {period}, moving ({dx}, {dy}): {speed}"),
        None if text.now.is_empty() => format!("period {period}: empty"),
        None => format!("period {period}: {}", if *period == 1 { "a still life" } else { "an oscillator" }),
    })
}

pub fn apgcode(code: &Result<String, ()>, text: &mut Text) -> io::Result<()> {
    if let Ok(code) = code { text.line(code) } else { text.does_not_return() }
}

pub fn matches(Matches { count, matches, .. }: &Matches, text: &mut Text) -> io::Result<()> {
    let line = |Match { bounds, transform, phase, .. }| {
        format!("{bounds}  {} phase {phase}", transform.map_or("sheared".into(), |transform| transform.to_string()))
    };
    if *count == BigUint::ZERO {
        text.line("0 found")
    } else {
        text.boxes(count.clone(), "found", ", as pasted", matches.iter().map(line))
    }
}

pub fn comparison(found: &Comparison, text: &mut Text) -> io::Result<()> {
    match found {
        Comparison { relation: Relation::Shifted, dx: Some(dx), dy: Some(dy), .. } => {
            text.line(format_args!("shifted by ({dx}, {dy})"))
        }
        Comparison {
            relation: Relation::Transformed, transform: Some(transform), dx: Some(dx), dy: Some(dy), ..
        } => text.line(format_args!("transformed by {transform}, then shifted by ({dx}, {dy})")),
        Comparison { relation: Relation::Different, differing: Some(count), bounds: Some(bounds), .. } => {
            text.line(format_args!("different in {count} of the cells, within {bounds}"))
        }
        _ => text.line(found.relation),
    }
}

pub fn census(survey: &Result<Census, Inventory>, text: &mut Text) -> io::Result<()> {
    let Census { objects, counted_at, settled, .. } = match survey {
        Ok(census) => census,
        Err(present) => return inventory(present, text),
    };
    text.lines((counted_at != text.now.generation()).then(|| format!("once it settles, at generation {counted_at}:")))?;
    text.lines(entry_lines(objects))?;
    text.lines(objects.is_empty().then_some("no objects"))?;
    text.lines((!settled).then_some("some of these may yet collide; 'stabilize' runs on until none can"))
}

fn inventory(Inventory { recognised, unrecognised, .. }: &Inventory, text: &mut Text) -> io::Result<()> {
    let edges = if text.now.rule().has_grid() { ", or one needs an edge of the grid" } else { "" };
    writeln!(text.out, "undecided: not seen to settle into separate objects within {} generations{edges}", text.limit)?;
    text.lines((!recognised.is_empty()).then_some("recognised now:"))?;
    text.lines(entry_lines(recognised))?;
    if unrecognised.is_empty() {
        Ok(())
    } else {
        text.boxes(unrecognised.len().into(), "unrecognised", "", unrecognised.iter().cloned())
    }
}

/// A line for each kind of object, of which the commonest comes first.
fn entry_lines(entries: &[CensusEntry]) -> impl Iterator<Item = String> {
    let width = entries.first().map_or(0, |entry| entry.count.to_string().len());
    entries.iter().map(move |entry| {
        // A width in a format cannot be as large as these counts can be long.
        let count = entry.count.to_string();
        format!("{}{count}  {}", " ".repeat(width.saturating_sub(count.len())), label(&entry.apgcode, entry.name))
    })
}

pub(super) fn label(apgcode: &str, name: Option<&str>) -> String {
    name.map_or(shortened(apgcode), |name| format!("{name} ({})", shortened(apgcode)))
}

/// A code, without its end if it is longer than a line.
pub(super) fn shortened(apgcode: &str) -> String {
    const LINE: usize = 80;
    if apgcode.len() > LINE { format!("{apgcode:.40}...") } else { apgcode.into() }
}

#[allow(clippy::ptr_arg, reason = "it takes the type of the answer")]
pub fn objects(objects: &Vec<Object>, text: &mut Text) -> io::Result<()> {
    text.line(match objects.len() {
        0 => "no objects".into(),
        1 => "1 object (x y width height):".into(),
        count => format!("{count} objects (x y width height):"),
    })?;
    let width = objects.iter().map(|object| object.bounds.to_string().len()).max().unwrap_or(0).min(40);
    text.lines(objects.iter().map(|Object { apgcode, name, bounds, direction, lane, .. }| {
        let what = apgcode.as_ref().map_or("unrecognised".into(), |apgcode| label(apgcode, *name));
        let going = direction.map(|direction| format!(", going {direction}")).unwrap_or_default();
        let lane = lane.as_ref().map(|lane| format!(" in lane {lane}")).unwrap_or_default();
        format!("{:width$}  {what}{going}{lane}", bounds.to_string())
    }))
}

/// A headline, and under it a line for each thing that is known.
pub fn identity(found: &Result<Identity, ()>, text: &mut Text) -> io::Result<()> {
    let Ok(identity) = found else {
        return writeln!(
            text.out,
            "undecided: nothing is proved with a limit of {} generations; try 'growth'",
            text.limit
        );
    };
    write!(text.out, "{}", identity.kind)?;
    if let Some(period) = identity.period.as_ref().filter(|_| !matches!(identity.kind, Kind::Empty | Kind::StillLife)) {
        write!(text.out, ", period {period}")?;
    }
    if let Identity { dx: Some(dx), dy: Some(dy), speed: Some(speed), .. } = identity {
        write!(text.out, ", moving ({dx}, {dy}): {speed}")?;
    }
    if identity.from != *text.now.generation() {
        write!(text.out, ", from generation {}", identity.from)?;
    }
    writeln!(text.out)?;
    let mut rows = Vec::new();
    rows.extend(identity.name.map(|name| ("name", name.to_string())));
    rows.extend(identity.apgcode.as_ref().map(|code| ("apgcode", shortened(code))));
    rows.extend(identity.statistics.iter().flat_map(|figures| figure_rows(figures, identity.kind)));
    rows.extend(identity.rules.map(|RuleRange { min_rule, max_rule }| ("rules", format!("{min_rule} to {max_rule}"))));
    rows.extend(labelled("each period", entry_lines(identity.output.as_deref().unwrap_or_default())));
    text.lines(rows.into_iter().map(|(label, value)| format!("  {label:<13}{value}")))
}

/// Rows of which only the first has a label.
pub(super) fn labelled(label: &str, values: impl Iterator<Item = String>) -> impl Iterator<Item = (&str, String)> {
    std::iter::once(label).chain(std::iter::repeat("")).zip(values)
}

fn figure_rows(figures: &Statistics, kind: Kind) -> Vec<(&'static str, String)> {
    let (least, most) = (&figures.min_population, &figures.max_population);
    let mut rows = vec![("population", if least == most { least.to_string() } else { format!("{least} to {most}") })];
    if kind != Kind::StillLife {
        rows.push(("mod", figures.r#mod.to_string()));
        rows.extend(figures.heat.as_ref().map(|heat| ("heat", format!("{:.2}", heat.0.to_f64()))));
        rows.extend(figures.rotor.as_ref().map(|rotor| ("rotor", rotor.to_string())));
        rows.extend(figures.stator.as_ref().map(|stator| ("stator", stator.to_string())));
        let share = |share: &Option<Mean>| share.as_ref().map(|share| format!("{:.2}", share.0.to_f64()));
        let volatility = share(&figures.volatility).zip(share(&figures.strict_volatility));
        rows.extend(volatility.map(|(all, strict)| ("volatility", format!("{all}, strict {strict}"))));
        rows.extend(share(&figures.temperature).map(|temperature| ("temperature", temperature)));
    }
    rows
}

pub fn growth(found: &Result<GrowthLaw, Slope>, text: &mut Text) -> io::Result<()> {
    let GrowthLaw { degree, period, coefficient, from, checked_at, .. } = match found {
        Ok(law) => law,
        Err(slope) => {
            let measured = slope.exponent.map(|exponent| format!("; the population goes roughly as t^{exponent:.2}"));
            let (limit, measured) = (&text.limit, measured.unwrap_or_default());
            return writeln!(text.out, "undecided: no law found with a limit of {limit} generations{measured}");
        }
    };
    let trend = match degree {
        0 => format!("bounded: {coefficient} cells on average"),
        1 => format!("linear: about {coefficient} t cells"),
        _ => format!("quadratic: about {coefficient} t^2 cells"),
    };
    text.line(format_args!("{trend}, period {period}, from generation {from}; checked at generation {checked_at}"))
}
