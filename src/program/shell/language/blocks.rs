//! From statements to blocks.

use super::failure::Failure;
use super::line::Line;
use super::statement::Statement;

/// Blocks nest at most this deep.
const DEPTH: usize = 100;
/// What the allocator adds to the few allocations of a line or a block.
const OVERHEAD: usize = 64;

/// A word that opens, divides, leaves or closes a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    For,
    While,
    Break,
    Continue,
    If,
    Else,
    End,
}

impl Keyword {
    fn name(self) -> &'static str {
        match self {
            Self::For => "for",
            Self::While => "while",
            Self::Break => "break",
            Self::Continue => "continue",
            Self::If => "if",
            Self::Else => "else",
            Self::End => "end",
        }
    }
}

/// What is ready to run. `C` is whatever the runner has found a command's name to mean.
pub enum Node<C> {
    Command(Statement, C),
    For(Box<Block<C>>),
    While(Box<Block<C>>),
    If(Box<Block<C>>),
    Break,
    Continue,
}

pub struct Block<C> {
    pub opener: Statement,
    pub body: Vec<Node<C>>,
    /// What follows `else`.
    pub otherwise: Option<Vec<Node<C>>>,
}

/// Gathers statements until their outermost block ends.
pub struct Blocks<C> {
    open: Vec<(Keyword, Block<C>)>,
    /// What the open blocks take, and the number of the last line counted in that.
    bytes: usize,
    counted_line: usize,
}

impl<C> Blocks<C> {
    pub fn new() -> Self {
        Self { open: Vec::new(), bytes: 0, counted_line: 0 }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// The memory that the open blocks take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes a plain command, and returns it if it is in no block, as it is then ready to run.
    pub fn add(&mut self, statement: Statement, command: C) -> Option<Node<C>> {
        self.count_line(&statement.line);
        self.place(Node::Command(statement, command))
    }

    fn count_line(&mut self, line: &Line) {
        if self.counted_line != line.number {
            self.counted_line = line.number;
            self.bytes += size_of::<Line>() + line.text.len() + OVERHEAD;
        }
    }

    fn place(&mut self, node: Node<C>) -> Option<Node<C>> {
        let Some((_, block)) = self.open.last_mut() else {
            (self.bytes, self.counted_line) = (0, 0);
            return Some(node);
        };
        let nodes = block.otherwise.as_mut().unwrap_or(&mut block.body);
        let capacity = nodes.capacity();
        nodes.push(node);
        self.bytes += (nodes.capacity() - capacity) * size_of::<Node<C>>();
        None
    }

    /// Takes a statement that starts with a keyword, and returns what is now ready to run.
    pub fn shape(&mut self, keyword: Keyword, statement: Statement) -> Result<Option<Node<C>>, Failure> {
        let refuse = |message: &str| Err(statement.blame(Failure::new(message)));
        match keyword {
            Keyword::Else | Keyword::End | Keyword::Break | Keyword::Continue if !statement.arguments().is_empty() => {
                refuse(&format!("nothing may follow '{}', except after a ';'", keyword.name()))
            }
            Keyword::Else => match self.open.last_mut() {
                Some((Keyword::If, Block { otherwise: otherwise @ None, .. })) => {
                    *otherwise = Some(Vec::new());
                    Ok(None)
                }
                _ => refuse("this 'else' has no 'if'"),
            },
            Keyword::Break | Keyword::Continue if self.open.iter().all(|open| open.0 == Keyword::If) => {
                refuse(&format!("this '{}' is in no 'for' or 'while'", keyword.name()))
            }
            Keyword::Break => Ok(self.place(Node::Break)),
            Keyword::Continue => Ok(self.place(Node::Continue)),
            Keyword::End => match self.open.pop() {
                Some((Keyword::For, block)) => Ok(self.place(Node::For(block.into()))),
                Some((Keyword::While, block)) => Ok(self.place(Node::While(block.into()))),
                Some((_, block)) => Ok(self.place(Node::If(block.into()))),
                None => refuse("this 'end' has no 'for', 'while' or 'if'"),
            },
            _ if self.open.len() == DEPTH => refuse(&format!("blocks are nested more than {DEPTH} deep")),
            Keyword::For | Keyword::While | Keyword::If => {
                self.count_line(&statement.line);
                self.bytes += size_of::<Block<C>>() + OVERHEAD;
                self.open.push((keyword, Block { opener: statement, body: Vec::new(), otherwise: None }));
                Ok(None)
            }
        }
    }

    /// The end of the input, at which no block may be open.
    pub fn finish(&mut self) -> Result<(), Failure> {
        let Some((keyword, block)) = self.open.pop() else { return Ok(()) };
        Err(block.opener.blame(Failure::new(format!("this '{}' has no 'end'", keyword.name()))))
    }
}
