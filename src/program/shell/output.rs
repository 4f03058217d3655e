//! Results on one stream, plain or as JSON; everything else on the other.

use super::language::{Failure, Problem, printable};
use crate::program::supervisor::Supervisor;
use hashlife::answer::Field;
use hashlife::{BigUint, Error};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};

const LISTED_IN_JSON: usize = 10_000;
pub(super) const LISTED_IN_TEXT: usize = 20;
/// A result is passed on in pieces of this many bytes.
const PIECE: usize = 1 << 16;

/// The page's console, which hears all that the terminal does.
pub trait Listener {
    /// A piece of a result.
    fn text(&self, bytes: &[u8]);
    /// A result's fields. A search gives them again and again.
    fn answer(&self, command: &str, generation: &BigUint, fields: &[Field]);
    /// A note, a warning or an error: as one sentence, and as it is shown.
    fn message(&self, kind: &'static str, sentence: &str, shown: &str);
}

pub struct Output {
    results: BufWriter<Box<dyn Write>>,
    messages: Box<dyn Write>,
    supervisor: Supervisor,
    pub json: bool,
    colour: bool,
    /// The latest warnings within the running block, which are not given again.
    recent_warnings: VecDeque<String>,
    /// The command that is running.
    pub(super) command: &'static str,
    pub listener: Option<Box<dyn Listener>>,
    /// The running command has come from the page, so only the listener hears of it.
    pub is_for_page: bool,
    /// The name of the pattern, if it is one of many. It goes with every result and message.
    pub source: Option<String>,
    is_within_line: bool,
}

impl Output {
    pub fn new(
        results: Box<dyn Write>,
        messages: Box<dyn Write>,
        supervisor: Supervisor,
        json: bool,
        colour: bool,
    ) -> Self {
        let (recent_warnings, command, listener, is_for_page, source, is_within_line) = Default::default();
        let results = BufWriter::new(results);
        Self {
            results,
            messages,
            supervisor,
            json,
            colour,
            recent_warnings,
            command,
            listener,
            is_for_page,
            source,
            is_within_line,
        }
    }

    /// The most items of a list that are shown.
    pub(super) fn items_listed(&self) -> usize {
        if self.json || self.listener.is_some() { LISTED_IN_JSON } else { LISTED_IN_TEXT }
    }

    /// Writes a result. A short one appears whole or not at all. A long one is streamed, and heeds a stop.
    pub(super) fn result(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<(), Error>) -> Result<(), Failure> {
        let mut pending = Pending { held: Vec::new(), has_begun: false, output: self };
        match write(&mut pending) {
            Ok(()) => Ok(pending.pass_on()?),
            Err(error) => {
                // JSON that is cut short stays unclosed, so that no parser takes it for whole.
                if pending.has_begun {
                    pending.held.push(b'\n');
                    pending.pass_on()?;
                }
                Err(if self.supervisor.has_stopped() { Error::Stopped } else { error }.into())
            }
        }
    }

    pub(super) fn tell_answer(&self, generation: &BigUint, fields: &[Field]) {
        self.listener.iter().for_each(|listener| listener.answer(self.command, generation, fields));
    }

    fn tell(&self, kind: &'static str, sentence: &str, shown: &str) {
        self.listener.iter().for_each(|listener| listener.message(kind, sentence, shown));
    }

    /// Writes a JSON result. `more` may stream further keys, each after a comma.
    pub(super) fn json_result(
        &mut self,
        generation: &BigUint,
        fields: Vec<Field>,
        more: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Failure> {
        let command = self.command;
        let source =
            self.source.as_ref().map(|source| format!(r#""source":{},"#, escaped(&json!(source)))).unwrap_or_default();
        self.result(|out| {
            write!(out, r#"{{{source}"command":"{command}","generation":"{generation}""#)?;
            for Field { key, value, .. } in fields {
                write!(out, r#","{key}":"#)?;
                serde_json::to_writer(&mut *out, &value).map_err(io::Error::from)?;
            }
            more(out)?;
            Ok(writeln!(out, "}}")?)
        })
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.results.flush()
    }

    /// A remark for a person at the prompt.
    pub fn note(&mut self, text: &str) {
        self.tell("note", text, &printable(text));
        self.message(json!({ "status": text }), self.styled("2", &printable(text)));
    }

    /// Lets the warnings of a block that has ended be given again.
    pub(super) fn forget_warnings(&mut self) {
        self.recent_warnings.clear();
    }

    pub fn warn(&mut self, text: &str) {
        const REMEMBERED: usize = 100;
        if self.supervisor.is_in_block() {
            if self.recent_warnings.iter().any(|given| given == text) {
                return;
            }
            self.recent_warnings.push_front(text.into());
            self.recent_warnings.truncate(REMEMBERED);
        }
        self.tell("warning", text, &format!("warning: {}", printable(text)));
        self.message(
            json!({ "command": self.command, "warning": text }),
            format!("{}: {}", self.styled("1;33", "warning"), printable(text)),
        );
    }

    pub(super) fn error(&mut self, problem: &Problem, generation: &BigUint) {
        let mut object =
            json!({ "command": problem.command, "generation": generation.to_string(), "error": problem.message });
        if let Some((file, line, column)) = problem.place() {
            (object["file"], object["line"], object["column"]) =
                (file.into(), line.to_string().into(), column.to_string().into());
        }
        self.tell(if problem.interrupted { "note" } else { "error" }, &problem.message, &problem.render(false));
        self.message(object, problem.render(self.colour));
    }

    fn styled(&self, style: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() }
    }

    fn message(&mut self, mut object: Value, mut plain: String) {
        if self.is_for_page {
            return;
        }
        if let Some(source) = &self.source {
            (object["source"], plain) = (json!(source), format!("{}: {plain}", printable(source)));
        }
        self.supervisor.hide_progress();
        // There is nowhere left to report a failure to.
        _ = self.messages.write_all((if self.json { escaped(&object) } else { plain } + "\n").as_bytes());
    }
}

/// The part of a result that has not yet been passed on.
struct Pending<'a> {
    held: Vec<u8>,
    has_begun: bool,
    output: &'a mut Output,
}

impl Pending<'_> {
    fn pass_on(&mut self) -> io::Result<()> {
        self.output.supervisor.hide_progress();
        self.has_begun = true;
        self.output.listener.iter().for_each(|listener| listener.text(&self.held));
        let for_terminal = if self.output.is_for_page { &[] } else { &self.held[..] };
        let Output { results, source, json, is_within_line, .. } = self.output;
        if let Some(source) = source.as_deref().filter(|_| !*json).map(printable) {
            for line in for_terminal.split_inclusive(|&byte| byte == b'\n') {
                if !std::mem::replace(is_within_line, !line.ends_with(b"\n")) {
                    write!(results, "{source}: ")?;
                }
                results.write_all(line)?;
            }
        } else {
            results.write_all(for_terminal)?;
        }
        self.held.clear();
        Ok(())
    }
}

impl Write for Pending<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.held.len() >= PIECE {
            if self.output.supervisor.has_stopped() {
                return Err(io::Error::other("stopped"));
            }
            self.pass_on()?;
        }
        self.held.write(&bytes[..bytes.len().min(PIECE)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// JSON with every control code escaped; the format itself demands that only below U+0020.
fn escaped(object: &Value) -> String {
    let mut text = String::new();
    for character in object.to_string().chars() {
        if character.is_control() {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}
