//! Questions about the universe as it is.

use super::{Args, Outcome, Shell, files};
use crate::program::render::numbers::{brief, brief_signed, mebibytes};
use crate::program::shell::language::printable;
use hashlife::{Format, Pattern, Rect, Space, Universe};
use serde_json::{Value, json};
use std::io::{self, Write};

pub fn generation(shell: &mut Shell, _: &mut Args) -> Outcome {
    shell.answer(shell.universe.generation().clone(), json!({}))
}

pub fn population(shell: &mut Shell, args: &mut Args) -> Outcome {
    let population = match args.optional(|args| args.rect(shell))? {
        Some(rect) => shell.universe.population_in(&rect),
        None => shell.universe.population(),
    }?
    .to_string();
    shell.answer(&population, json!({ "population": population }))
}

pub fn bbox(shell: &mut Shell, _: &mut Args) -> Outcome {
    let bounds = shell.universe.bounding_box();
    shell.answer(bounds.as_ref().map_or("empty".into(), Rect::to_string), rect_keys(bounds.as_ref()))
}

pub fn rect_keys(rect: Option<&Rect>) -> Value {
    let part = |of: fn(&Rect) -> String| rect.map(of);
    json!({
        "x": part(|rect| rect.x.to_string()),
        "y": part(|rect| rect.y.to_string()),
        "width": part(|rect| rect.width.to_string()),
        "height": part(|rect| rect.height.to_string()),
    })
}

pub fn get(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (x, y) = args.point(shell)?;
    let state = shell.universe.state(x, y);
    shell.answer(state, json!({ "alive": state != 0, "state": state.to_string() }))
}

pub fn states(shell: &mut Shell, _: &mut Args) -> Outcome {
    let counts = shell.universe.ask(Space::states)?;
    if !shell.output.json {
        return shell.answer_lines(counts.iter().map(|(state, count)| format!("{state} {count}")));
    }
    let counts: Value = counts.iter().map(|(state, count)| (state.to_string(), count.to_string())).collect();
    shell.answer("", json!({ "states": counts }))
}

pub fn cells(shell: &mut Shell, args: &mut Args) -> Outcome {
    let within = args.optional(|args| args.rect(shell))?;
    let Shell { universe, output, .. } = shell;
    let with_states = universe.rule().states() > 2;
    if !output.json {
        let out = output.stream();
        return Ok(universe.for_each_state(within.as_ref(), |x, y, state| {
            Ok(if with_states { writeln!(out, "{x} {y} {state}") } else { writeln!(out, "{x} {y}") }?)
        })?);
    }
    let mut value = JsonValue::new(output.opening(universe.generation(), "cells") + "[", output.stream(), false);
    let mut separator = "";
    let listed = universe.for_each_state(within.as_ref(), |x, y, state| {
        write!(value, r#"{}["{x}","{y}""#, std::mem::replace(&mut separator, ","))?;
        Ok(if with_states { write!(value, r#","{state}"]"#) } else { write!(value, "]") }?)
    });
    value.close(listed, "]}")
}

pub fn rle(shell: &mut Shell, args: &mut Args) -> Outcome {
    let part = files::part(shell, args)?;
    print(shell, part, Format::Rle, "rle", "\"")
}

pub fn board(shell: &mut Shell, _: &mut Args) -> Outcome {
    let live_cells = shell.universe.snapshot().without_marks();
    print(shell, Some(live_cells), Format::Board, "board", "")
}

/// Prints the pattern or a part; in JSON as the value of `key`, within `quote`s if it is a string.
fn print(shell: &mut Shell, part: Option<Pattern>, format: Format, key: &str, quote: &str) -> Outcome {
    let write = |universe: &mut Universe, out: &mut dyn Write| match &part {
        Some(part) => universe.space().write(part, format, out),
        None => universe.write(format, out),
    };
    let Shell { universe, output, .. } = shell;
    let printed = if output.json {
        let mut value =
            JsonValue::new(output.opening(universe.generation(), key) + quote, output.stream(), !quote.is_empty());
        let written = write(universe, &mut value);
        value.close(written, &format!("{quote}}}"))
    } else {
        Ok(write(universe, output.stream())?)
    };
    // Warnings of what a file would not keep do not concern a print.
    universe
        .take_warnings()
        .iter()
        .filter(|warning| !matches!(warning, hashlife::Warning::NotSaved(_)))
        .for_each(|warning| output.warn(&warning.to_string()));
    printed
}

/// Streams the one large value of a JSON result. Nothing is written if it fails at once.
struct JsonValue<'a> {
    opening: Option<String>,
    out: &'a mut dyn Write,
    is_string: bool,
}

impl<'a> JsonValue<'a> {
    fn new(opening: String, out: &'a mut dyn Write, is_string: bool) -> Self {
        Self { opening: Some(opening), out, is_string }
    }

    /// A value that is cut short stays unclosed, so that no parser takes it for whole.
    fn close(self, written: Result<(), hashlife::Error>, closing: &str) -> Outcome {
        match (&written, self.opening) {
            (Ok(()), opening) => writeln!(self.out, "{}{closing}", opening.unwrap_or_default())?,
            (Err(_), None) => writeln!(self.out)?,
            (Err(_), Some(_)) => {}
        }
        Ok(written?)
    }
}

impl Write for JsonValue<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(self.opening.take().unwrap_or_default().as_bytes())?;
        // The writers never part the bytes of a character.
        let text = String::from_utf8_lossy(bytes);
        if self.is_string {
            let quoted = serde_json::to_string(&text)?;
            self.out.write_all(&quoted.as_bytes()[1..quoted.len() - 1])?;
        } else {
            self.out.write_all(text.replace('\n', "").as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn hash(shell: &mut Shell, _: &mut Args) -> Outcome {
    let hex: String = shell.universe.digest()?.iter().map(|byte| format!("{byte:02x}")).collect();
    shell.answer(&hex, json!({ "hash": hex }))
}

/// Labels and values in two columns.
fn listing<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> impl Iterator<Item = String> {
    rows.into_iter().map(|(label, value)| format!("{label:12}{value}").trim_end().to_owned())
}

pub fn info(shell: &mut Shell, _: &mut Args) -> Outcome {
    let (pattern, population, bounds) =
        (shell.universe.snapshot(), shell.universe.population()?, shell.universe.bounding_box());
    let rule = shell.universe.rule().to_string();
    if shell.output.json {
        let mut keys = rect_keys(bounds.as_ref());
        (keys["name"], keys["author"], keys["comments"]) =
            (pattern.name().into(), pattern.author().into(), Value::Null);
        (keys["rule"], keys["population"]) = (rule.into(), population.to_string().into());
        keys["state_count"] = pattern.rule().states().to_string().into();
        return shell.answer_list(keys, "comments", pattern.comments().map(Value::from));
    }
    let size = |b: &Rect| {
        format!("{} x {}, from ({}, {})", brief(&b.width), brief(&b.height), brief_signed(&b.x), brief_signed(&b.y))
    };
    let marked_rule = pattern.rule().with_marks();
    let rows = [
        ("name", pattern.name().map(Into::into)),
        ("author", pattern.author().map(Into::into)),
        ("rule", Some(rule)),
        ("marks", (marked_rule != *pattern.rule()).then(|| format!("as in {marked_rule}"))),
        ("states", (pattern.rule().states() > 2).then(|| pattern.rule().states().to_string())),
        ("generation", Some(brief(shell.universe.generation()))),
        ("population", Some(brief(&population))),
        ("size", Some(bounds.as_ref().map_or("empty".into(), size))),
    ];
    let counts = if pattern.rule().states() > 2 { shell.universe.ask(Space::states)? } else { Vec::new() };
    let counts = counts.iter().enumerate().map(|(index, (state, count))| {
        let name = pattern.rule().state_name(*state).map(|name| format!(" ({})", printable(name))).unwrap_or_default();
        (if index == 0 { "cells" } else { "" }, format!("{} in state {state}{name}", brief(count)))
    });
    let remarks = pattern
        .comments()
        .enumerate()
        .map(|(index, text)| (if index == 0 { "comments" } else { "" }, text.to_string()));
    shell.answer_lines(listing(
        rows.into_iter().filter_map(|(label, value)| Some((label, value?))).chain(counts).chain(remarks),
    ))
}

pub fn stats(shell: &mut Shell, _: &mut Args) -> Outcome {
    let stats = shell.universe.stats();
    let rows = [
        ("nodes", stats.nodes.to_string()),
        ("leaves", stats.leaves.to_string()),
        ("memos", stats.memos.to_string()),
        ("collections", stats.collections.to_string()),
        ("threads", stats.threads.to_string()),
        ("simd", stats.simd.to_string()),
        ("algorithm", if stats.streamlife { "streamlife" } else { "hashlife" }.into()),
    ];
    let mut keys = json!({ "memory": stats.memory.to_string(), "memory_limit": shell.settings.memory.to_string() });
    rows.iter().for_each(|(key, value)| keys[key] = value.as_str().into());
    let memory = ("memory", format!("{} of {}", mebibytes(stats.memory), mebibytes(shell.settings.memory)));
    shell.answer(listing([memory].into_iter().chain(rows)).collect::<Vec<_>>().join("\n"), keys)
}
