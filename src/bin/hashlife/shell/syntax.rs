//! From lines to statements, and from statements to blocks.

use super::failure::{Failure, suggestion};
use super::table::{self, Command, Role};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

/// Blocks nest at most this deep.
const DEPTH: usize = 100;

/// Where lines come from.
#[derive(Debug, Default)]
pub struct Origin {
    /// None at the prompt.
    pub name: Option<String>,
    /// The folder of a command file.
    pub folder: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Line {
    pub origin: Rc<Origin>,
    pub number: usize,
    pub text: String,
}

/// One command, as written.
pub struct Statement {
    pub line: Rc<Line>,
    pub command: &'static Command,
    /// The name and then the arguments.
    pub words: Vec<Range<usize>>,
}

impl Statement {
    pub fn new(line: &Rc<Line>, words: Vec<Range<usize>>) -> Result<Self, Failure> {
        let name = &line.text[words[0].clone()];
        let Some(command) = table::find(name) else {
            let hint = Some(suggestion(name, table::names())).filter(|hint| !hint.is_empty());
            let message = format!(
                "unknown command '{}'{}",
                name.chars().take(40).collect::<String>(),
                hint.as_deref().unwrap_or("; 'help' lists them")
            );
            return Err(Failure::new(message).at(words[0].clone()).on(line));
        };
        Ok(Self { line: line.clone(), command, words })
    }

    pub fn span(&self) -> Range<usize> {
        self.words[0].start..self.words[self.words.len() - 1].end
    }

    /// Everything after the name.
    pub fn arguments(&self) -> Range<usize> {
        self.words.get(1).map_or(self.span().end, |first| first.start)..self.span().end
    }

    pub fn blame(&self, failure: Failure) -> Failure {
        failure.at(self.span()).on(&self.line)
    }
}

/// The words of each statement on a line. Quotes, brackets and braces keep blanks in a word.
pub fn split(line: &Rc<Line>) -> Result<Vec<Vec<Range<usize>>>, Failure> {
    let mut statements = vec![Vec::new()];
    let (mut start, mut quote, mut depth) = (None, None, 0usize);
    for (at, character) in line.text.char_indices().chain([(line.text.len(), '#')]) {
        let ends_statement = quote.is_none() && matches!(character, ';' | '#');
        if ends_statement || (quote.is_none() && depth == 0 && character.is_whitespace()) {
            let word = start.take().map(|start| start..line.text[..at].trim_end().len());
            statements.last_mut().expect("there is one").extend(word);
        } else {
            start.get_or_insert(at);
        }
        match (character, quote) {
            ('"', None) => quote = Some(at),
            ('"', Some(_)) => quote = None,
            (_, Some(_)) => {}
            ('#', _) => break,
            (';', _) => {
                statements.push(Vec::new());
                depth = 0;
            }
            ('(' | '{', _) => depth += 1,
            (')' | '}', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    if let Some(at) = quote {
        return Err(Failure::new("this quote is never closed").at(at..at + 1).on(line));
    }
    statements.retain(|words| !words.is_empty());
    Ok(statements)
}

/// A statement, with the blocks that it governs if it is `for` or `if`.
pub struct Node {
    pub statement: Statement,
    pub body: Vec<Node>,
    pub otherwise: Option<Vec<Node>>,
}

/// Gathers statements until their outermost block ends.
#[derive(Default)]
pub struct Blocks(Vec<Node>);

impl Blocks {
    pub fn is_open(&self) -> bool {
        !self.0.is_empty()
    }

    /// Returns what is now ready to run.
    pub fn feed(&mut self, statement: Statement) -> Result<Option<Node>, Failure> {
        let refuse = |message: String| Err(statement.blame(Failure::new(message)));
        let node = match (statement.command.role, self.0.last_mut()) {
            (Role::Else | Role::End, _) if statement.words.len() > 1 => {
                return refuse(format!("nothing may follow '{}', except after a ';'", statement.command.name));
            }
            (Role::Else, Some(Node { statement: opener, otherwise: otherwise @ None, .. }))
                if opener.command.role == Role::If =>
            {
                *otherwise = Some(Vec::new());
                return Ok(None);
            }
            (Role::Else, _) => return refuse("this 'else' has no 'if'".into()),
            (Role::End, None) => return refuse("this 'end' has no 'for' or 'if'".into()),
            (Role::End, Some(_)) => self.0.pop().expect("a block is open"),
            (Role::For | Role::If, _) => {
                if self.0.len() == DEPTH {
                    return refuse(format!("blocks are nested more than {DEPTH} deep"));
                }
                self.0.push(Node { statement, body: Vec::new(), otherwise: None });
                return Ok(None);
            }
            _ => Node { statement, body: Vec::new(), otherwise: None },
        };
        let Some(parent) = self.0.last_mut() else { return Ok(Some(node)) };
        parent.otherwise.as_mut().unwrap_or(&mut parent.body).push(node);
        Ok(None)
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        let unclosed = |node: Node| {
            Err(node.statement.blame(Failure::new(format!("this '{}' has no 'end'", node.statement.command.name))))
        };
        self.0.pop().map_or(Ok(()), unclosed)
    }
}
