//! Results on one stream, plain or as JSON; everything else on the other.

use super::language::{Failure, Problem, printable};
use crate::program::supervisor::Supervisor;
use hashlife::BigUint;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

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
}

impl Output {
    pub fn new(
        results: Box<dyn Write>,
        messages: Box<dyn Write>,
        supervisor: Supervisor,
        json: bool,
        colour: bool,
    ) -> Self {
        let results = BufWriter::new(results);
        Self { results, messages, supervisor, json, colour, recent_warnings: VecDeque::new(), command: "" }
    }

    /// The stream of results, for those too large to hold in memory.
    pub(super) fn stream(&mut self) -> &mut dyn Write {
        self.supervisor.hide_progress();
        &mut self.results
    }

    /// Writes a result: a line or more of `plain` text, or the `keys` of a JSON object.
    pub(super) fn result(&mut self, generation: &BigUint, plain: impl Display, keys: Value) -> Result<(), Failure> {
        if !self.json {
            return Ok(writeln!(self.stream(), "{plain}")?);
        }
        let object = self.object(generation, keys);
        Ok(writeln!(self.stream(), "{object}")?)
    }

    /// The JSON result with these `keys`.
    pub(super) fn object(&self, generation: &BigUint, keys: Value) -> Value {
        let mut object = json!({ "command": self.command, "generation": generation.to_string() });
        if let (Value::Object(object), Value::Object(keys)) = (&mut object, keys) {
            object.extend(keys);
        }
        object
    }

    /// The start of a JSON result, up to the value of its one key.
    pub(super) fn opening(&self, generation: &BigUint, key: &str) -> String {
        format!(r#"{{"command":"{}","generation":"{generation}","{key}":"#, self.command)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.results.flush()
    }

    /// A remark for a person at the prompt.
    pub fn note(&mut self, text: &str) {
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
        self.message(object, problem.render(self.colour));
    }

    fn styled(&self, style: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() }
    }

    fn message(&mut self, object: Value, plain: String) {
        self.supervisor.hide_progress();
        // There is nowhere left to report a failure to.
        _ = self.messages.write_all((if self.json { escaped(&object) } else { plain } + "\n").as_bytes());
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
