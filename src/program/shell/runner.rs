//! Runs lines, from a file or from the prompt: plain commands, blocks, command files and pasted
//! RLE.

use super::advice::unknown_command;
use super::argument::{Words, locate};
use super::command::{Action, Command};
use super::commands::files::{self, load_text};
use super::language::{self, Blocks, Failure, Line, Origin, Parser, Paste, Rle, Statement, Verdict};
use super::memory::Share;
use super::parameter::{ALL, FILE, LIMIT, Slot};
use super::state::Shell;
use super::table::TABLE;
use super::variables::{assignable, number_bytes};
use hashlife::{BigInt, Excerpt};
use num_traits::{Signed, Zero};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

type Node = language::Node<&'static Command>;
type Block = language::Block<&'static Command>;

/// Command files and blocks run within each other at most this deep.
const DEPTH: usize = 200;
/// A line of commands has at most this many bytes.
const LONGEST_LINE: usize = 1 << 22;

/// Where a block goes after one of its statements.
#[derive(PartialEq, Eq)]
enum Flow {
    Onward,
    Continue,
    Break,
}

/// One source of lines, and what it has begun and not yet finished.
pub struct Input {
    origin: Rc<Origin>,
    number: usize,
    blocks: Blocks<&'static Command>,
    paste: Paste,
    share: Share,
}

impl Input {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin: origin.into(),
            number: 0,
            blocks: Blocks::new(),
            paste: Paste::default(),
            share: Share::default(),
        }
    }

    /// Whether more lines are needed before anything can run.
    pub fn is_waiting(&self) -> bool {
        self.blocks.is_open() || self.paste.is_open()
    }

    /// Runs every line, stopping at the first error.
    pub fn run(mut self, shell: &mut Shell, mut reader: impl BufRead) -> Result<(), Failure> {
        while let Some(bytes) = self.read_line(shell, &mut reader)? {
            self.feed(shell, &String::from_utf8_lossy(&bytes))?;
        }
        self.finish(shell)
    }

    /// Reads a piece at a time, so as to find room for a long line before it is all in memory.
    fn read_line(&mut self, shell: &mut Shell, reader: &mut impl BufRead) -> Result<Option<Vec<u8>>, Failure> {
        const PIECE: u64 = 1 << 16;
        let origin = self.origin.clone();
        let (name, number) = (origin.name.as_deref().unwrap_or_default(), self.number + 1);
        let mut bytes = Vec::new();
        loop {
            let read = shell.supervisor.waiting(|| reader.take(PIECE).read_until(b'\n', &mut bytes));
            let length = read.map_err(|cause| Failure::during(&format!("read {name}"), cause))?;
            if bytes.len() >= LONGEST_LINE {
                return Err(Failure::new(format!("line {number} of {name} is longer than {} MiB", LONGEST_LINE >> 20)));
            }
            if bytes[bytes.len() - length..].contains(&0) {
                return Err(Failure::new(format!("{name} is not a command file in UTF-8: it is binary, or UTF-16")));
            }
            if length == 0 || bytes.ends_with(b"\n") {
                return Ok(Some(bytes).filter(|bytes| !bytes.is_empty()));
            }
            self.make_room(shell, bytes.len())
                .map_err(|error| shell.no_room_for(&format!("line {number} of {name}"), error))?;
        }
    }

    /// Takes one or more lines, and runs what they complete.
    pub fn feed(&mut self, shell: &mut Shell, text: &str) -> Result<(), Failure> {
        if std::mem::take(&mut shell.paste_failed) {
            self.paste = Paste::after_rle();
        }
        let lines = text.trim_end_matches(['\r', '\n']).split('\n');
        for line in lines.flat_map(|line| line.trim_end_matches('\r').split('\r')) {
            self.number += 1;
            let line = line.trim_start_matches('\u{feff}').into();
            let line = Rc::new(Line { origin: self.origin.clone(), number: self.number, text: line });
            let what = if self.paste.is_open() { "the pasted RLE" } else { "this line" };
            if !self.blocks.is_open() {
                self.make_room(shell, text.len()).map_err(|error| shell.no_room_for(what, error).on(&line))?;
                if self.takes_as_paste(shell, &line)? {
                    continue;
                }
            }
            for statement in language::statements(&line)? {
                if self.blocks.is_open() {
                    self.make_room(shell, text.len())
                        .map_err(|error| statement.blame(shell.no_room_for("so long a block", error)))?;
                }
                self.take_statement(shell, statement)?;
            }
        }
        Ok(())
    }

    fn take_statement(&mut self, shell: &mut Shell, statement: Statement) -> Result<(), Failure> {
        let command = look_up(&statement)?;
        let ready = match command.action {
            Action::Shapes(keyword) => self.blocks.shape(keyword, statement)?,
            _ => self.blocks.add(statement, command),
        };
        ready.map_or(Ok(()), |node| shell.run(&node).map(drop))
    }

    /// Finds room for what is not yet finished, and for `length` bytes of text in hand.
    fn make_room(&mut self, shell: &mut Shell, length: usize) -> Result<(), hashlife::Error> {
        // As read, as a line, as an argument, and as quoted in a message.
        const COPIES: usize = 4;
        self.share.resize(&mut shell.universe, self.blocks.bytes() + self.paste.bytes() + COPIES * length)
    }

    /// The end of the input.
    pub fn finish(&mut self, shell: &mut Shell) -> Result<(), Failure> {
        self.paste.finish()?.map_or(Ok(()), |rle| shell.load_paste(&rle))?;
        self.blocks.finish()
    }

    fn takes_as_paste(&mut self, shell: &mut Shell, line: &Rc<Line>) -> Result<bool, Failure> {
        match self.paste.offer(line, |name| TABLE.find(name).is_some())? {
            Verdict::Taken => Ok(true),
            Verdict::Completes(rle) => shell.load_paste(&rle).map(|()| true),
            Verdict::Commands(Some(rle)) => shell.load_paste(&rle).map(|()| false),
            Verdict::Commands(None) => Ok(false),
        }
    }
}

/// The command that a statement names.
fn look_up(statement: &Statement) -> Result<&'static Command, Failure> {
    let name = &statement.line.text[statement.name()];
    let unknown = || Failure::new(unknown_command(name, TABLE.names())).at(statement.name());
    TABLE.find(name).ok_or_else(|| statement.blame(unknown()))
}

impl Shell {
    /// Loads the pattern named on the command line.
    pub fn load(&mut self, name: &Path) -> Result<(), Failure> {
        self.changed = true;
        self.supervised("load", |shell| files::load(shell, name.into()))
    }

    /// Loads a file that has come through the page.
    pub fn load_upload(&mut self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.changed = true;
        self.supervised("load", |shell| files::load_upload(shell, name, bytes))
    }

    /// Loads one pattern of many.
    pub fn load_excerpt(&mut self, excerpt: &Excerpt) -> Result<(), Failure> {
        self.supervised("load", |shell| files::load_excerpt(shell, excerpt))
    }

    fn load_paste(&mut self, rle: &Rle) -> Result<(), Failure> {
        self.changed = true;
        let loaded = self.supervised("pattern", |shell| load_text(shell, &rle.text));
        self.paste_failed = loaded.is_err();
        loaded.map_err(|failure| failure.on(&rle.first_line))
    }

    pub fn run_file(&mut self, path: &Path) -> Result<(), Failure> {
        let name = path.display().to_string();
        let opened = self.supervisor.waiting(|| File::open(path));
        let file = opened.map_err(|cause| Failure::during(&format!("read {name}"), cause))?;
        let outer_folder = std::mem::replace(&mut self.folder, path.parent().map(Into::into));
        let result = Input::new(Origin { name: Some(name) }).run(self, BufReader::new(file));
        self.folder = outer_folder;
        result
    }

    fn run(&mut self, node: &Node) -> Result<Flow, Failure> {
        let (statement, result) = match node {
            Node::Command(statement, command) => {
                (statement, self.run_command(statement, command).map(|()| Flow::Onward))
            }
            Node::For(block) => (&block.opener, self.run_block(block, Self::run_for)),
            Node::While(block) => (&block.opener, self.run_block(block, Self::run_while)),
            Node::If(block) => (&block.opener, self.run_block(block, Self::run_choice)),
            Node::Break => return Ok(Flow::Break),
            Node::Continue => return Ok(Flow::Continue),
        };
        result.map_err(|failure| statement.blame(failure))
    }

    /// A block is one command for the timeout.
    fn run_block(
        &mut self,
        block: &Block,
        run: fn(&mut Self, &Block) -> Result<Flow, Failure>,
    ) -> Result<Flow, Failure> {
        if !self.supervisor.is_in_block() {
            self.output.forget_warnings();
        }
        self.supervisor.open_block();
        let result = self.nested(|shell| run(shell, block));
        self.supervisor.close_block();
        result
    }

    fn run_all(&mut self, nodes: &[Node]) -> Result<Flow, Failure> {
        for node in nodes {
            let flow = self.run(node)?;
            if flow != Flow::Onward {
                return Ok(flow);
            }
        }
        Ok(Flow::Onward)
    }

    fn run_command(&mut self, statement: &Statement, command: &Command) -> Result<(), Failure> {
        if let Action::Source = command.action {
            return self.nested(|shell| {
                let path = shell
                    .supervised(command.name(), |shell| Ok(FILE.read(shell.arguments(statement, command)?.pop())?))?;
                shell.run_file(&locate(&path, shell.folder.as_deref()))
            });
        }
        self.changed |= !matches!(command.action, Action::Asks(..) | Action::Uses(_));
        let work = |shell: &mut Self| {
            let arguments = shell.arguments(statement, command)?;
            // A command whose first argument is a name fails because of that name, unless it says otherwise.
            let is_name =
                command.parameters.first().is_some_and(|first| !matches!(first.slots[0], Slot::Number | Slot::Phrase));
            let name = arguments.first().and_then(Words::front).filter(|_| is_name).map(|(_, place)| place.clone());
            shell.act(command, arguments).map_err(|failure| failure.at(name.unwrap_or(statement.span())))
        };
        self.recorded(statement, command, |shell| shell.supervised(command.name(), work))
    }

    fn act(&mut self, command: &Command, arguments: Vec<Words>) -> Result<(), Failure> {
        match command.action {
            Action::Asks(prepare, _) => {
                let given = |usage| {
                    command
                        .parameters
                        .iter()
                        .zip(&arguments)
                        .find(|(own, _)| own.usage == usage)
                        .map(|(_, words)| words.clone())
                };
                let (limit, lists_all) = (LIMIT.read(given(LIMIT.0.usage))?, ALL.read(given(ALL.0.usage))?.is_some());
                let answer = self.universe.ask(prepare(arguments)?)?;
                self.answer_with(answer.fields(command.name()), |text| {
                    text.limit = limit;
                    text.listed = if lists_all { usize::MAX } else { text.listed };
                    answer.describe(text)
                })
            }
            Action::Edits(prepare) => Ok(self.universe.edit(prepare(arguments)?)?),
            Action::Makes(prepare) => files::load_new(self, prepare(arguments)?),
            Action::Uses(run) | Action::Changes(run) => run(self, arguments),
            Action::Source | Action::Shapes(_) => unreachable!("the runner itself deals with these"),
        }
    }

    /// Whether the condition of an `if` or a `while` holds.
    fn test(&mut self, keyword: &'static str, block: &Block) -> Result<bool, Failure> {
        let condition = Parser::new(&block.opener.line.text, block.opener.arguments()).whole()?;
        self.supervised(keyword, |shell| condition.holds(shell, &mut Default::default()))
    }

    fn run_choice(&mut self, block: &Block) -> Result<Flow, Failure> {
        let holds = self.test("if", block)?;
        self.run_all(if holds { &block.body } else { block.otherwise.as_deref().unwrap_or_default() })
    }

    fn run_while(&mut self, block: &Block) -> Result<Flow, Failure> {
        while self.test("while", block)? {
            if self.run_all(&block.body)? == Flow::Break {
                break;
            }
        }
        Ok(Flow::Onward)
    }

    fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        if self.depth == DEPTH {
            return Err(Failure::new(format!(
                "command files and blocks are nested more than {DEPTH} deep; does a file source itself?"
            )));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    fn run_for(&mut self, block: &Block) -> Result<Flow, Failure> {
        let (name, [mut value, last, by]) = self.supervised("for", |shell| shell.loop_range(&block.opener))?;
        let mut share = Share::default();
        let bytes = [&value, &last, &by].map(number_bytes).iter().sum();
        share.resize(&mut self.universe, bytes).map_err(|error| self.no_room_for("this loop", error))?;
        while if by.is_positive() { value <= last } else { value >= last } {
            self.supervised("for", |shell| shell.set_variable(name, &value))?;
            if self.run_all(&block.body)? == Flow::Break {
                break;
            }
            value += &by;
        }
        Ok(Flow::Onward)
    }

    /// From `NAME in A..B [by N]`: the name, the first value, the last allowed, and the stride.
    fn loop_range<'a>(&mut self, statement: &'a Statement) -> Result<(&'a str, [BigInt; 3]), Failure> {
        let mut parser = Parser::new(&statement.line.text, statement.arguments());
        let name = assignable(&mut parser)?;
        parser.expect(&["in"])?;
        let (first, dots, end) = (parser.expression()?, parser.expect(&["..", "..="])?, parser.expression()?);
        let stride = parser.clause("by")?;
        parser.finish()?;
        let by = stride.as_ref().map_or(Ok(1.into()), |stride| stride.integer(self))?;
        if let Some(stride) = stride.filter(|_| by.is_zero()) {
            return Err(Failure::new("a loop by 0 would never end").at(stride.span));
        }
        let left_out = if dots == ".." { by.signum() } else { BigInt::ZERO };
        Ok((name, [first.integer(self)?, end.integer(self)? - left_out, by]))
    }
}
