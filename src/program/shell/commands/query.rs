//! Listings of the cells, and what the shell knows of the universe.

use super::{Outcome, Shell, files};
use crate::base::answer::answer;
use crate::program::render::numbers::{brief, brief_signed, mebibytes};
use crate::program::shell::describe::{labelled, rows_of};
use crate::program::shell::language::printable;
use hashlife::answer::{Data, Type, Value};
use hashlife::{BigUint, Error, Format, Pattern, Rect, Rule, Space, Stats, Warning};
use std::io::{self, Write};

pub fn generation(shell: &mut Shell) -> Outcome {
    shell.answer(shell.universe.generation().clone(), &())
}

answer! {
    /// One cell.
    pub struct Cell {
        pub alive: bool,
        pub state: u8,
    }
}

impl Cell {
    pub fn in_state(state: u8) -> Self {
        Self { alive: state != 0, state }
    }
}

impl Shell {
    /// Streams a result that may be too large to hold. In JSON, it is the value of the command's own key.
    fn stream(&mut self, write: impl FnMut(&mut Space, &Pattern, &mut dyn Write) -> Result<(), Error>) -> Outcome {
        let Self { universe, output, .. } = self;
        let (key, generation) = (output.command, universe.generation().clone());
        if !output.json {
            return output.result(|out| universe.ask_for_output(out, write));
        }
        output.json_result(&generation, Vec::new(), |out| {
            write!(out, r#","{key}":"#)?;
            universe.ask_for_output(out, write)
        })
    }
}

pub fn cells(shell: &mut Shell, within: Option<Rect>) -> Outcome {
    let (is_json, has_states) = (shell.output.json, shell.universe.rule().states() > 2);
    shell.stream(|space, now, out| {
        let part = within.as_ref().map_or(Ok(now.clone()), |rect| space.crop(&now.without_marks(), rect))?;
        let mut opening = "[";
        space.for_each_state(&part, |x, y, state| {
            Ok(match (is_json, has_states) {
                (false, false) => writeln!(out, "{x} {y}"),
                (false, true) => writeln!(out, "{x} {y} {state}"),
                (true, false) => write!(out, r#"{}["{x}","{y}"]"#, std::mem::replace(&mut opening, ",")),
                (true, true) => write!(out, r#"{}["{x}","{y}","{state}"]"#, std::mem::replace(&mut opening, ",")),
            }?)
        })?;
        Ok(out.write_all(if !is_json {
            b""
        } else if part.is_empty() {
            b"[]"
        } else {
            b"]"
        })?)
    })
}

pub fn rle(shell: &mut Shell, within: Option<Rect>) -> Outcome {
    let (part, is_json) = (files::part(shell, within)?, shell.output.json);
    shell.stream(|space, _, out| {
        if !is_json {
            return space.write(&part, Format::Rle, out);
        }
        let mut string = Rewritten { out, opening: "\"", rewrite: within_json_string };
        space.write(&part, Format::Rle, &mut string)?;
        Ok(out.write_all(b"\"")?)
    })
}

pub fn board(shell: &mut Shell) -> Outcome {
    let rewrite = if shell.output.json { |text: &str| text.replace('\n', "") } else { |text: &str| text.to_owned() };
    let printed = shell.stream(|space, now, out| {
        space.write(&now.without_marks(), Format::Board, Rewritten { out, opening: "", rewrite })
    });
    // Warnings of what a file would not keep do not concern a print.
    let warnings =
        shell.universe.take_warnings().into_iter().filter(|warning| !matches!(warning, Warning::NotSaved(_)));
    warnings.for_each(|warning| shell.output.warn(&warning.to_string()));
    printed
}

/// A stream of text, each piece of which is rewritten on its way.
struct Rewritten<'a> {
    out: &'a mut dyn Write,
    /// What goes before the first piece.
    opening: &'static str,
    rewrite: fn(&str) -> String,
}

impl Write for Rewritten<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The writers of files never part the bytes of a character.
        let text = (self.rewrite)(&String::from_utf8_lossy(bytes));
        write!(self.out, "{}{text}", std::mem::take(&mut self.opening)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn within_json_string(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

pub fn hexadecimal(bytes: [u8; 32]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

answer! {
    pub struct Info {
        pub bounds: Option<Rect>,
        pub name: Option<String>,
        pub author: Option<String>,
        pub comments: CommentsOf,
        pub rule: Rule,
        pub population: BigUint,
        pub state_count: u32,
    }
}

/// They may be too long to copy.
pub struct CommentsOf(Pattern);

impl Data for CommentsOf {
    fn kind() -> Type {
        Vec::<String>::kind()
    }

    fn value(&self) -> Value<'_> {
        Value::List(Box::new(|| Box::new(self.0.comments().map(|line| Value::Text(line.into())))))
    }
}

pub fn info(shell: &mut Shell) -> Outcome {
    let (pattern, rule) = (shell.universe.snapshot(), shell.universe.rule().clone());
    let info = Info {
        bounds: shell.universe.bounding_box(),
        name: pattern.name().map(Into::into),
        author: pattern.author().map(Into::into),
        comments: CommentsOf(pattern.clone()),
        rule: rule.clone(),
        population: shell.universe.population()?,
        state_count: rule.states(),
    };
    let has_states = rule.states() > 2;
    let counts = if has_states && !shell.output.json { shell.universe.ask(Space::states)? } else { Vec::new() };
    shell.answer_with(Info::fields(Some(&info), ""), |text| {
        let size = |Rect { x, y, width, height }: &Rect| {
            format!("{} x {}, from ({}, {})", brief(width), brief(height), brief_signed(x), brief_signed(y))
        };
        let rows = [
            ("name", info.name.clone()),
            ("author", info.author.clone()),
            ("rule", Some(rule.to_string())),
            ("marks", (rule.with_marks() != rule).then(|| format!("as in {}", rule.with_marks()))),
            ("states", has_states.then(|| rule.states().to_string())),
            ("generation", Some(brief(pattern.generation()))),
            ("population", Some(brief(&info.population))),
            ("size", Some(info.bounds.as_ref().map_or("empty".into(), size))),
        ];
        let in_state = |(state, count): &(u8, BigUint)| {
            let name = rule.state_name(*state).map(|name| format!(" ({})", printable(name))).unwrap_or_default();
            format!("{} in state {state}{name}", brief(count))
        };
        text.rows(rows.into_iter().filter_map(|(label, value)| Some((label, value?))))?;
        text.rows(labelled("cells", counts.iter().map(in_state)))?;
        text.rows(labelled("comments", pattern.comments().map(Into::into)))
    })
}

pub fn stats(shell: &mut Shell) -> Outcome {
    let mut stats = shell.universe.space().stats();
    stats.memory_limit = shell.settings.memory;
    shell.answer_with(Stats::fields(Some(&stats), ""), |text| {
        text.rows([("memory", format!("{} of {}", mebibytes(stats.memory), mebibytes(stats.memory_limit)))])?;
        text.rows(rows_of(Stats::fields(Some(&stats), "")).filter(|(key, _)| !key.starts_with("memory")))
    })
}
