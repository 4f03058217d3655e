//! Feeds lines to the shell, from a file or from the prompt, and notices pasted RLE among them.

use super::commands::files::load_text;
use super::failure::Failure;
use super::syntax::{self, Blocks, Line, Origin, Statement};
use super::{Shell, table};
use std::io::{BufRead, Read};
use std::rc::Rc;

/// A line of commands has at most this many bytes.
const LONGEST_LINE: u64 = 1 << 22;

/// One source of lines, and what it has begun and not yet finished.
pub struct Input {
    origin: Rc<Origin>,
    number: usize,
    blocks: Blocks,
    /// Comment lines that may turn out to head some RLE, and then that RLE.
    pasted: String,
    /// The first line of the RLE being pasted.
    paste: Option<Rc<Line>>,
}

impl Input {
    pub fn new(origin: Origin) -> Self {
        Self { origin: origin.into(), number: 0, blocks: Blocks::default(), pasted: String::new(), paste: None }
    }

    /// Whether more lines are needed before anything can run.
    pub fn is_waiting(&self) -> bool {
        self.blocks.is_open() || self.paste.is_some()
    }

    /// Runs every line, stopping at the first error.
    pub fn run(mut self, shell: &mut Shell, mut reader: impl BufRead) -> Result<(), Failure> {
        let name = self.origin.name.clone().unwrap_or_default();
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let read = shell.supervisor.waiting(|| reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes));
            match read.map_err(|cause| Failure::during(&format!("read {name}"), cause))? as u64 {
                0 => return self.finish(shell),
                LONGEST_LINE => {
                    return Err(Failure::new(format!(
                        "line {} of {name} is longer than {} MiB",
                        self.number + 1,
                        LONGEST_LINE >> 20
                    )));
                }
                _ if bytes.contains(&0) => {
                    return Err(Failure::new(format!(
                        "{name} is not a command file in UTF-8: it is binary, or UTF-16"
                    )));
                }
                _ => self.feed(shell, &String::from_utf8_lossy(&bytes))?,
            }
        }
    }

    /// Takes one or more lines, and runs what they complete.
    pub fn feed(&mut self, shell: &mut Shell, text: &str) -> Result<(), Failure> {
        for text in
            text.trim_end_matches(['\r', '\n']).split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
        {
            self.number += 1;
            let line = Rc::new(Line {
                origin: self.origin.clone(),
                number: self.number,
                text: text.trim_start_matches('\u{feff}').into(),
            });
            if self.takes_as_rle(shell, &line)? {
                continue;
            }
            for words in syntax::split(&line)? {
                if let Some(node) = self.blocks.feed(Statement::new(&line, words)?)? {
                    shell.run(&node)?;
                }
            }
        }
        Ok(())
    }

    /// The end of the input.
    pub fn finish(&mut self, shell: &mut Shell) -> Result<(), Failure> {
        self.load_paste(shell)?;
        self.blocks.finish()
    }

    fn takes_as_rle(&mut self, shell: &mut Shell, line: &Rc<Line>) -> Result<bool, Failure> {
        let text = line.text.trim();
        let is_comment = text.is_empty() || text.starts_with('#');
        let is_command = text.split([' ', ';']).next().and_then(table::find).is_some();
        let is_header = text
            .strip_prefix(['x', 'X'])
            .is_some_and(|rest| rest.trim_start().starts_with('=') && rest.contains(['y', 'Y']));
        let is_data = text.contains(['$', '!']) && text.chars().all(|c| c.is_ascii_digit() || "bo.A$!".contains(c));
        if self.blocks.is_open() || is_command || !(is_comment || is_header || is_data || self.paste.is_some()) {
            // A command ends RLE that lacks its `!`.
            return self.load_paste(shell).map(|()| false);
        }
        // In a command file, only comments marked as a pattern's belong to one.
        if !is_comment || text.as_bytes().get(1).is_some_and(u8::is_ascii_alphabetic) {
            self.pasted.extend([text, "\n"]);
        }
        if !is_comment {
            self.paste.get_or_insert_with(|| line.clone());
            if text.contains('!') {
                self.load_paste(shell)?;
            }
        }
        Ok(true)
    }

    fn load_paste(&mut self, shell: &mut Shell) -> Result<(), Failure> {
        let text = std::mem::take(&mut self.pasted);
        let Some(line) = self.paste.take() else { return Ok(()) };
        shell.changed = true;
        shell.supervised("pattern", |shell| load_text(shell, &text)).map_err(|failure| failure.on(&line))
    }
}
