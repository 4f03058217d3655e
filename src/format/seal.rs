//! The comments by which a saved file shows that it is whole.
//!
//! ```text
//! #C A last comment marks the end of this file.
//! ...
//! #C End of the file, after 1234 bytes.
//! ```
//!
//! The first stands above the cells. So whatever is left after a cut has either no cells, or the
//! first comment without the last. The length is not compared: a file that was re-wrapped or
//! edited has another, and is whole all the same.

use super::text::error;
use crate::base::error::Fault;
use std::io::{self, Write};

pub(super) const OPENING: &str = "A last comment marks the end of this file.";
/// RLE is whole at its `!`, and is often copied only that far, unless it has this comment too.
pub(super) const RULE_FOLLOWS: &str = "The rule's file follows the cells.";
const CLOSING: &str = "End of the file";

/// Which of the comments a reader has met.
#[derive(Default)]
pub(super) struct Seal {
    is_opened: bool,
    has_rule_after_cells: bool,
    is_closed: bool,
    /// The format has shown in its own way that the cells are whole.
    has_whole_cells: bool,
}

impl Seal {
    /// Takes in a comment if it is one of these, and tells whether it is.
    pub fn read(&mut self, comment: &str) -> bool {
        match comment {
            OPENING => self.is_opened = true,
            RULE_FOLLOWS => self.has_rule_after_cells = true,
            _ if is_closing(comment) => self.is_closed = true,
            _ => return false,
        }
        true
    }

    pub fn is_opened(&self) -> bool {
        self.is_opened
    }

    pub fn vouch_for_cells(&mut self) {
        self.has_whole_cells = true;
    }

    /// Fails if the text, which has ended, lacks the end that it promised.
    pub fn check(&self) -> Result<(), Fault> {
        let needs_closing = self.is_opened && (self.has_rule_after_cells || !self.has_whole_cells);
        if needs_closing && !self.is_closed {
            return Err(error(format!(
                "the file is cut short: it was saved with a last comment, '{CLOSING}', which is missing"
            )));
        }
        Ok(())
    }
}

/// Whether a comment, without its mark, is the last one.
pub(super) fn is_closing(comment: &str) -> bool {
    let rest = comment.trim_ascii().strip_prefix(CLOSING);
    rest.is_some_and(|rest| rest == "." || (rest.starts_with(", after ") && rest.ends_with(" bytes.")))
}

/// Output that counts its bytes, so that the last comment can state them.
pub(super) struct Measured<'a> {
    out: &'a mut dyn Write,
    bytes: u64,
}

impl<'a> Measured<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, bytes: 0 }
    }

    /// Writes the last comment after `mark`.
    pub fn close(self, mark: &str, states_length: bool) -> io::Result<()> {
        let length = if states_length { format!(", after {} bytes", self.bytes) } else { String::new() };
        writeln!(self.out, "{mark}{CLOSING}{length}.")
    }
}

impl Write for Measured<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes)?;
        self.bytes += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
