//! Why a command did not finish.

use super::expr::Mistake;
use super::line::Line;
use std::io;
use std::ops::Range;
use std::rc::Rc;

#[derive(Debug)]
pub enum Failure {
    /// Something to report.
    Problem(Box<Problem>),
    /// From the library; the shell turns it into a problem once it knows the command.
    Engine(hashlife::Error),
    /// `quit`, or nobody reads the output any more.
    Quit,
}

#[derive(Debug, Default)]
pub struct Problem {
    pub message: String,
    pub line: Option<Rc<Line>>,
    pub span: Option<Range<usize>>,
    pub command: Option<&'static str>,
    /// By a signal, rather than by a mistake or a limit.
    pub interrupted: bool,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Problem(Problem { message: shortened(message.into()), ..Problem::default() }.into())
    }

    /// A stop, where there is no one pattern to tell of.
    pub fn interrupted() -> Self {
        Self::Problem(Problem { message: "interrupted".into(), interrupted: true, ..Problem::default() }.into())
    }

    /// Points at some bytes of the line, unless it points somewhere already.
    pub fn at(mut self, span: Range<usize>) -> Self {
        if let Self::Problem(problem) = &mut self {
            problem.span.get_or_insert(span);
        }
        self
    }

    /// Names the line, unless it has one.
    pub fn on(mut self, line: &Rc<Line>) -> Self {
        if let Self::Problem(problem) = &mut self {
            problem.line.get_or_insert_with(|| line.clone());
        }
        self
    }

    /// A library error about a file or a pattern, with what was being done to it.
    pub fn during(action: &str, error: impl Into<hashlife::Error>) -> Self {
        match error.into() {
            error if error.is_out_of_memory() || matches!(error, hashlife::Error::Stopped) => Self::Engine(error),
            // The name of a temporary file, and the number of the error, tell the user nothing.
            hashlife::Error::Io(cause) => Self::new(format!(
                "cannot {action}: {}",
                cause.to_string().split(" (os error").next().unwrap_or_default()
            )),
            error => Self::new(format!("cannot {action}: {error}")),
        }
    }
}

impl From<Mistake> for Failure {
    fn from(mistake: Mistake) -> Self {
        Self::new(mistake.message).at(mistake.span)
    }
}

/// Errors of files go through [`Failure::during`], so these are errors of the output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::Quit } else { Self::during("write the output", error) }
    }
}

impl From<hashlife::Error> for Failure {
    fn from(error: hashlife::Error) -> Self {
        match error {
            hashlife::Error::Io(error) => error.into(),
            error => Self::Engine(error),
        }
    }
}

impl Problem {
    /// The line's file, its number, and the column in characters; none at the prompt.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        let line = self.line.as_ref()?;
        let column = line.text[..self.span.as_ref().map_or(0, |span| span.start)].chars().count() + 1;
        Some((line.origin.name.as_ref()?, line.number, column))
    }
}

/// A message without its middle, if it quotes more than anyone would read.
fn shortened(message: String) -> String {
    const KEPT: usize = 4096;
    if message.len() <= 2 * KEPT {
        return message;
    }
    let (head, tail) = (message.floor_char_boundary(KEPT), message.ceil_char_boundary(message.len() - KEPT));
    format!("{}...{}", &message[..head], &message[tail..])
}

/// "; did you mean 'step'?", if one of the candidates is close.
pub fn suggestion<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    // The distance takes memory in proportion to the product of the lengths.
    const LONGEST: usize = 64;
    let word = format!("{word:.LONGEST$}").to_lowercase();
    let distance = |candidate: &str| {
        let edits = strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
        if word.len() >= 3 && candidate.contains(&word) { edits.min(1) } else { edits }
    };
    let nearest = candidates
        .filter(|candidate| candidate.len() <= 4 * LONGEST)
        .min_by_key(|candidate| distance(candidate))
        .filter(|candidate| distance(candidate) <= word.len().div_ceil(3));
    nearest.map(|candidate| format!("; did you mean '{candidate}'?")).unwrap_or_default()
}
