//! Runs statements: plain commands, blocks, command files, and the variables they share.

use super::args::Args;
use super::expr::{Parser, Scope};
use super::failure::{Failure, suggestion};
use super::syntax::{Node, Origin, Statement};
use super::table::Role;
use super::{Input, Shell};
use hashlife::BigInt;
use num_traits::{Signed, Zero};
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;

/// The values that every expression can read, and none can assign.
pub const VALUES: [&str; 4] = ["population", "generation", "width", "height"];
/// Command files and blocks run within each other at most this deep.
const DEPTH: usize = 200;

impl Scope for Shell {
    type Error = Failure;

    fn value(&mut self, name: &str, span: Range<usize>) -> Result<BigInt, Failure> {
        if let Some(value) = self.variables.get(name) {
            return Ok(value.clone());
        }
        Ok(BigInt::from(match name {
            "population" => self.universe.population()?,
            "generation" => self.universe.generation().clone(),
            "width" => self.universe.bounding_box().map(|bounds| bounds.width).unwrap_or_default(),
            "height" => self.universe.bounding_box().map(|bounds| bounds.height).unwrap_or_default(),
            _ => {
                return Err(Failure::new(format!(
                    "unknown variable '{name}'{}",
                    suggestion(name, self.variable_names())
                ))
                .at(span));
            }
        }))
    }
}

/// The name that an assignment starts with.
fn assignable<'a>(parser: &mut Parser<'a>) -> Result<&'a str, Failure> {
    let (name, span) = parser.name()?;
    if VALUES.contains(&name) {
        return Err(Failure::new(format!("'{name}' belongs to the pattern, and cannot be assigned")).at(span));
    }
    Ok(name)
}

impl Shell {
    /// Runs `NAME = EXPR`, which is `part` of `text`; unless `always`, only if it has no value.
    pub fn assign(&mut self, text: &str, part: Range<usize>, always: bool) -> Result<(), Failure> {
        let mut parser = Parser::new(text, part);
        let name = assignable(&mut parser)?;
        parser.expect(&["="])?;
        let expr = parser.whole()?;
        if always || !self.variables.contains_key(name) {
            let value = expr.integer(self)?;
            self.variables.insert(name.into(), value);
        }
        Ok(())
    }

    pub fn run_file(&mut self, path: &Path) -> Result<(), Failure> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| Failure::during(&format!("read {name}"), cause))?;
        Input::new(Origin { name: Some(name), folder: path.parent().map(Into::into) }).run(self, BufReader::new(file))
    }

    pub(super) fn run(&mut self, node: &Node) -> Result<(), Failure> {
        let statement = &node.statement;
        let name = statement.command.name;
        let result = match statement.command.role {
            Role::For => self.nested(|shell| shell.run_loop(node)),
            Role::If => self.nested(|shell| {
                let condition = Parser::new(&statement.line.text, statement.arguments()).whole()?;
                let holds = shell.supervised(name, |shell| condition.holds(shell, &mut Default::default()))?;
                if holds { Some(&node.body) } else { node.otherwise.as_ref() }
                    .into_iter()
                    .flatten()
                    .try_for_each(|node| shell.run(node))
            }),
            Role::Source => self.nested(|shell| {
                let path = shell.supervised(name, |shell| Args::new(statement)?.path_to_read(shell))?;
                shell.run_file(&path)
            }),
            role => {
                self.changed |= role == Role::Changes;
                self.supervised(name, |shell| (statement.command.run)(shell, &mut Args::new(statement)?))
            }
        };
        result.map_err(|failure| statement.blame(failure))
    }

    fn nested(&mut self, run: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Result<(), Failure> {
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

    fn run_loop(&mut self, node: &Node) -> Result<(), Failure> {
        let (name, [mut value, last, by]) = self.supervised("for", |shell| shell.loop_range(&node.statement))?;
        while if by.is_positive() { value <= last } else { value >= last } {
            self.supervised("for", |shell| Ok(shell.variables.insert(name.into(), value.clone())))?;
            node.body.iter().try_for_each(|node| self.run(node))?;
            value += &by;
        }
        Ok(())
    }

    /// From `NAME in A..B [by N]`: the name, the first value, the last allowed, and the stride.
    fn loop_range<'a>(&mut self, statement: &'a Statement) -> Result<(&'a str, [BigInt; 3]), Failure> {
        let mut parser = Parser::new(&statement.line.text, statement.arguments());
        let name = assignable(&mut parser)?;
        parser.expect(&["in"])?;
        let (first, dots, end) = (parser.expression()?, parser.expect(&["..", "..="])?, parser.expression()?);
        let stride = parser.take(&["by"]).map(|_| parser.expression()).transpose()?;
        parser.finish()?;
        let by = stride.as_ref().map_or(Ok(1.into()), |stride| stride.integer(self))?;
        if let Some(stride) = stride.filter(|_| by.is_zero()) {
            return Err(Failure::new("a loop by 0 would never end").at(stride.span));
        }
        let left_out = if dots == ".." { by.signum() } else { BigInt::ZERO };
        Ok((name, [first.integer(self)?, end.integer(self)? - left_out, by]))
    }
}
