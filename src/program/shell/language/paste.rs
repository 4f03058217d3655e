//! Notices RLE that is pasted among commands, and the viewer script that a forum post puts after it.
//!
//! ```text
//! #N Glider            comments, which may turn out to head some RLE
//! x = 3, y = 3         the RLE, up to its `!`
//! bo$2bo$3o!
//! #C [[ ZOOM 8 ]]      LifeViewer's commands, which are ignored
//! ```

use super::failure::Failure;
use super::line::Line;
use std::rc::Rc;

/// RLE that is ready to load.
pub struct Rle {
    pub text: String,
    pub first_line: Rc<Line>,
}

#[derive(Default)]
pub struct Paste {
    /// The comments, and then the RLE, so far.
    text: String,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Before,
    /// In the RLE that began on this line.
    Rle(Rc<Line>),
    /// Past a `!`, with only comments and viewer scripts since.
    After,
    /// In the viewer script whose `[[` is on this line. As long as it is `only_comments`, it need
    /// not be closed.
    Script { opener: Rc<Line>, only_comments: bool },
}

/// What a line turned out to be.
pub enum Verdict {
    /// Part of a paste, or a comment.
    Taken,
    /// The last line of some RLE.
    Completes(Rle),
    /// Commands. They end any RLE that lacks its `!`.
    Commands(Option<Rle>),
}

impl Paste {
    /// For lines that follow the end of some RLE.
    pub fn after_rle() -> Self {
        Self { text: String::new(), stage: Stage::After }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Rle(_) | Stage::Script { only_comments: false, .. })
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn offer(&mut self, line: &Rc<Line>, is_command_name: impl Fn(&str) -> bool) -> Result<Verdict, Failure> {
        let text = line.text.trim();
        let name = text.split(|c: char| c.is_whitespace() || c == ';' || c == '#').next().unwrap_or_default();
        let is_command = is_command_name(name) && first_key(text).is_none();
        // The viewer has a STEP and a PASTE too, but writes them in capitals.
        let ends_script = is_command && name.contains(char::is_lowercase);
        if self.takes_as_script(line, ends_script || begins_rle(text)) {
            return Ok(Verdict::Taken);
        }
        if matches!(self.stage, Stage::Script { .. }) {
            self.finish()?;
        }
        if is_comment(text) {
            self.add_comment(text);
            return Ok(Verdict::Taken);
        }
        match self.stage {
            _ if is_command => return self.finish().map(Verdict::Commands),
            Stage::Rle(_) => {}
            _ if begins_rle(text) => self.stage = Stage::Rle(line.clone()),
            _ => return self.finish().map(Verdict::Commands),
        }
        self.add_rle(line)
    }

    /// Ends the paste, and returns the RLE if some was under way.
    pub fn finish(&mut self) -> Result<Option<Rle>, Failure> {
        let Self { text, stage } = std::mem::take(self);
        match stage {
            Stage::Rle(first_line) => Ok(Some(Rle { text, first_line })),
            Stage::Script { opener, only_comments: false } => {
                let at = opener.text.rfind("[[").expect("it opened the script");
                Err(Failure::new("this '[[' has no ']]'").at(at..at + 2).on(&opener))
            }
            _ => Ok(None),
        }
    }

    /// Passes over a line of a viewer script. One that `is_foreign` cannot continue a script.
    fn takes_as_script(&mut self, line: &Rc<Line>, is_foreign: bool) -> bool {
        let text = line.text.trim();
        match &mut self.stage {
            Stage::After if begins_script(text) => {}
            Stage::Script { .. } if is_foreign && !text.contains("]]") => return false,
            Stage::Script { only_comments, .. } => *only_comments &= is_comment(text),
            _ => return false,
        }
        self.follow_brackets(line);
        true
    }

    fn follow_brackets(&mut self, line: &Rc<Line>) {
        let (opened, closed) = (line.text.rfind("[["), line.text.rfind("]]"));
        if opened > closed {
            self.stage = Stage::Script { opener: line.clone(), only_comments: is_comment(line.text.trim()) };
        } else if closed.is_some() {
            self.stage = Stage::After;
        }
    }

    fn add_comment(&mut self, text: &str) {
        // A name, an author or a position heads a pattern, so what follows is the next one's.
        if matches!(self.stage, Stage::After) && ["#N", "#O", "#CXRLE"].iter().any(|mark| text.starts_with(mark)) {
            self.stage = Stage::Before;
        }
        // In a command file, only comments marked as a pattern's belong to one.
        if text.as_bytes().get(1).is_some_and(u8::is_ascii_alphabetic) {
            self.text.extend([text, "\n"]);
        }
    }

    fn add_rle(&mut self, line: &Rc<Line>) -> Result<Verdict, Failure> {
        let text = line.text.trim();
        let Some(end) = text.find('!') else {
            self.text.extend([text, "\n"]);
            return Ok(Verdict::Taken);
        };
        let script = text[end..].find("[[").map(|at| end + at);
        self.text.extend([&text[..script.unwrap_or(text.len())], "\n"]);
        let rle = self.finish()?.expect("RLE is under way");
        self.stage = Stage::After;
        if script.is_some() {
            self.follow_brackets(line);
        }
        Ok(Verdict::Completes(rle))
    }
}

fn is_comment(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

/// A `[[` in a comment or at the start of a line, unless it starts a board such as `[[0,1]]`.
fn begins_script(text: &str) -> bool {
    match text.strip_prefix("[[") {
        Some(rest) => !rest.trim_start().starts_with(|c: char| c.is_ascii_digit()),
        None => is_comment(text) && text.contains("[["),
    }
}

/// The `x`, `y` or `rule` that starts a line of a header.
fn first_key(text: &str) -> Option<&str> {
    let key = text.split_once('=')?.0.trim_end();
    ["x", "y", "rule"].iter().any(|known| known.eq_ignore_ascii_case(key)).then_some(key)
}

/// Narrower than what the reader accepts, as a mistyped command must not replace the universe:
/// `x = 3` and `stop!` are not RLE here.
fn begins_rle(text: &str) -> bool {
    let is_header = first_key(text).is_some() && text.matches('=').count() >= 2;
    let data = text.split_inclusive('!').next().unwrap_or_default();
    let is_plain = |c: char| c.is_ascii_digit() || "bo.A$!".contains(c);
    let is_state = |c: char| matches!(c, 'A'..='X' | 'p'..='z');
    let first_word = data.split_whitespace().next().unwrap_or_default();
    let has_runs = first_word.contains(|c: char| c.is_ascii_digit() || "$.".contains(c));
    let is_data = data.chars().all(|c| is_plain(c) || (has_runs && (is_state(c) || c.is_whitespace())));
    is_header || (is_data && data.contains(['$', '!']) && (data == text || data.len() > 1))
}
