//! Functions. A name is one only where a bracket follows it, so variables can have the same names.

use super::gcd::gcd;
use super::{Mistake, Parser, Scope, UNCOUNTED, mistake};
use hashlife::{BigInt, Rect};
use num_traits::Signed;
use std::ops::Range;

/// What a function asks about the pattern.
pub enum Question<'a> {
    Population(Rect),
    Get(BigInt, BigInt),
    Left,
    Top,
    Period,
    /// A line, and the part of it that is a SOURCE.
    Count(&'a str, Range<usize>),
}

#[derive(Clone, Copy)]
enum Function {
    Population,
    Get,
    Left,
    Top,
    Period,
    Count,
    Abs,
    Min,
    Max,
    Gcd,
}

/// Each function's name and parameters.
const FUNCTIONS: [(&str, &[&str], Function); 10] = [
    ("population", &["x", "y", "width", "height"], Function::Population),
    ("get", &["x", "y"], Function::Get),
    ("left", &[], Function::Left),
    ("top", &[], Function::Top),
    ("period", &[], Function::Period),
    ("count", &["SOURCE"], Function::Count),
    ("abs", &["n"], Function::Abs),
    ("min", &["a", "b"], Function::Min),
    ("max", &["a", "b"], Function::Max),
    ("gcd", &["a", "b"], Function::Gcd),
];

/// A function takes at most this many numbers.
const ARGUMENTS: usize = 100;

pub fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.iter().map(|function| function.0)
}

impl Parser<'_> {
    /// Reads a call, from the bracket after the name.
    pub(super) fn call<S: Scope>(
        &mut self,
        name: &str,
        name_span: Range<usize>,
        mut scope: Option<&mut S>,
    ) -> Result<Option<BigInt>, S::Error> {
        let Some(&(_, parameters, function)) = FUNCTIONS.iter().find(|function| function.0 == name) else {
            let known = Vec::from_iter(function_names()).join(", ");
            return Ok(mistake(format!("unknown function '{name:.40}'; there are {known}"), name_span)?);
        };
        if let Function::Count = function {
            let source = self.bracketed_text()?;
            return scope.map(|scope| scope.answer(Question::Count(self.text, source))).transpose();
        }
        let arguments = self.arguments(scope.as_deref_mut())?;
        let span = name_span.start..self.at;
        let takes_more = matches!(function, Function::Min | Function::Max | Function::Gcd);
        if arguments.len() < parameters.len() || (arguments.len() > parameters.len() && !takes_more) {
            let more = if takes_more { ", ..." } else { "" };
            return Ok(mistake(format!("this is written {name}({}{more})", parameters.join(", ")), span)?);
        }
        scope.map(|scope| function.apply(arguments.into_iter().flatten(), span, scope)).transpose()
    }

    /// Reads numbers in brackets, where a comma separates them and never digits.
    fn arguments<S: Scope>(&mut self, mut scope: Option<&mut S>) -> Result<Vec<Option<BigInt>>, S::Error> {
        let (was_in_call, held_before) = (self.in_call, self.held);
        self.in_call = true;
        self.advance();
        let mut arguments = Vec::new();
        let mut has_more = self.peek().0 != ")";
        while has_more {
            if arguments.len() == ARGUMENTS {
                return Ok(mistake(format!("a function takes at most {ARGUMENTS} numbers"), self.next.clone())?);
            }
            let argument = self.either(scope.as_deref_mut())?.number()?;
            self.wait(argument.as_ref(), scope.as_deref_mut())?;
            arguments.push(argument);
            has_more = self.take(&[","]).is_some();
        }
        self.in_call = was_in_call;
        self.held = held_before;
        self.expect(&[")"])?;
        Ok(arguments)
    }

    /// Counts a number as waiting for others, and finds room for it.
    pub(super) fn wait<S: Scope>(&mut self, number: Option<&BigInt>, scope: Option<&mut S>) -> Result<(), S::Error> {
        self.held += number.map_or(0, |number| number.bits() as usize / 8);
        scope.filter(|_| self.held > UNCOUNTED).map_or(Ok(()), |scope| scope.hold(self.held))
    }

    /// Reads any text in brackets, and gives its place without them or the blanks inside them.
    fn bracketed_text(&mut self) -> Result<Range<usize>, Mistake> {
        let opening = self.next.clone();
        let (mut depth, mut quoted) = (1, false);
        let length = self.text[opening.end..].find(|character| {
            match character {
                '"' => quoted = !quoted,
                '(' if !quoted => depth += 1,
                ')' if !quoted => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        let Some(length) = length else { return mistake("this bracket is never closed", opening) };
        let end = opening.end + length;
        let inside = self.text[opening.end..end].trim_start();
        if inside.is_empty() {
            return mistake("a SOURCE is missing", opening.start..end + 1);
        }
        self.next = end..end + 1;
        self.advance();
        let start = end - inside.len();
        Ok(start..start + inside.trim_end().len())
    }
}

impl Function {
    fn apply<S: Scope>(
        self,
        mut arguments: impl Iterator<Item = BigInt>,
        span: Range<usize>,
        scope: &mut S,
    ) -> Result<BigInt, S::Error> {
        let mut next = || arguments.next().expect("the arguments have been counted");
        let question = match self {
            Self::Abs => return Ok(next().abs()),
            Self::Min => return Ok(arguments.min().expect("the arguments have been counted")),
            Self::Max => return Ok(arguments.max().expect("the arguments have been counted")),
            Self::Gcd => return arguments.try_fold(BigInt::ZERO, |a, b| gcd(a, b, || scope.heed_stop())),
            Self::Population => match (next(), next(), next().to_biguint(), next().to_biguint()) {
                (x, y, Some(width), Some(height)) => Question::Population(Rect { x, y, width, height }),
                _ => mistake("a width or a height cannot be negative", span)?,
            },
            Self::Get => Question::Get(next(), next()),
            Self::Left => Question::Left,
            Self::Top => Question::Top,
            Self::Period => Question::Period,
            Self::Count => unreachable!("it takes text"),
        };
        scope.answer(question)
    }
}
