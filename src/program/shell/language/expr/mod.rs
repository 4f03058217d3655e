//! Exact integer expressions and conditions: their grammar and values.
//!
//! From the loosest: `or`, `and`, comparisons, `+ -`, `* / %`, signs, `^`. Anything that is not
//! plainly a whole number is an error, never a guess.
//!
//! No tree is built, so a long expression costs no more than its text. The one grammar reads it
//! twice: first without a scope, which checks how it is written and works nothing out, and then
//! with one. What `and` and `or` skip is read without a scope again.

mod call;
mod gcd;
mod number;
mod token;

pub use call::{Question, function_names};

use hashlife::BigInt;
use number::{apply, compare, literal};
use std::ops::Range;
use token::token;

/// Brackets, signs and powers nest at most this deep.
const DEPTH: usize = 200;

const KEYWORDS: [&str; 8] = ["and", "or", "if", "else", "end", "for", "in", "by"];

/// Numbers that wait for an operand may take this many bytes before the scope is asked for room.
const UNCOUNTED: usize = 1 << 16;

const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];

/// A mistake, and the bytes of the line where it is.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub span: Range<usize>,
}

fn mistake<T>(message: impl Into<String>, span: Range<usize>) -> Result<T, Mistake> {
    Err(Mistake { message: message.into(), span })
}

/// Gives names their values, and answers what functions ask.
pub trait Scope {
    type Error: From<Mistake>;

    fn value(&mut self, name: &str, span: Range<usize>) -> Result<BigInt, Self::Error>;

    fn answer(&mut self, question: Question) -> Result<BigInt, Self::Error>;

    /// Fails if the work is to stop.
    fn heed_stop(&self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Finds room for this many bytes of numbers that wait for their other operand.
    fn hold(&mut self, _bytes: usize) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// The type of the scope that is absent while the writing is checked.
enum NoScope {}

impl Scope for NoScope {
    type Error = Mistake;

    fn value(&mut self, _: &str, _: Range<usize>) -> Result<BigInt, Mistake> {
        match *self {}
    }

    fn answer(&mut self, _: Question) -> Result<BigInt, Mistake> {
        match *self {}
    }
}

/// A well-written expression, not yet worked out.
pub struct Expr<'a> {
    line: &'a str,
    pub span: Range<usize>,
}

impl Expr<'_> {
    pub fn integer<S: Scope>(&self, scope: &mut S) -> Result<BigInt, S::Error> {
        let term = Parser::new(self.line, self.span.clone()).either(Some(scope))?;
        Ok(term.number()?.expect("a scope gives values"))
    }

    /// Whether a condition holds. The two sides of the last comparison made are left in `sides`.
    pub fn holds<S: Scope>(&self, scope: &mut S, sides: &mut [BigInt; 2]) -> Result<bool, S::Error> {
        let mut parser = Parser::new(self.line, self.span.clone());
        let holds = parser.either(Some(scope))?.truth()?.expect("a scope gives values");
        *sides = parser.sides;
        Ok(holds)
    }
}

/// A part of an expression that has been read.
struct Term {
    /// None if it was read without a scope.
    value: Option<Value>,
    span: Range<usize>,
}

enum Value {
    Number(BigInt),
    Truth(bool),
}

const NOT_A_CONDITION: &str = "a comparison is expected: two numbers and one of == != < <= > >=";

impl Term {
    fn number(self) -> Result<Option<BigInt>, Mistake> {
        match self.value {
            Some(Value::Truth(_)) => mistake("a number is expected, not a condition", self.span),
            Some(Value::Number(number)) => Ok(Some(number)),
            None => Ok(None),
        }
    }

    fn truth(&self) -> Result<Option<bool>, Mistake> {
        match self.value {
            Some(Value::Number(_)) => mistake(NOT_A_CONDITION, self.span.clone()),
            Some(Value::Truth(truth)) => Ok(Some(truth)),
            None => Ok(None),
        }
    }
}

/// A rule of the grammar.
type Rule<'a, S> = fn(&mut Parser<'a>, Option<&mut S>) -> Result<Term, <S as Scope>::Error>;

/// Reads tokens from a part of a line.
pub struct Parser<'a> {
    /// The line, up to the end of the part.
    text: &'a str,
    /// The end of the token taken last.
    at: usize,
    /// The next token, which is empty at the end.
    next: Range<usize>,
    depth: usize,
    /// Whether it is among the arguments of a function.
    in_call: bool,
    /// The bytes of the numbers that wait for their other operand.
    held: usize,
    /// The two sides of the last comparison made.
    sides: [BigInt; 2],
}

impl<'a> Parser<'a> {
    pub fn new(line: &'a str, part: Range<usize>) -> Self {
        let text = &line[..part.end];
        Self {
            text,
            at: part.start,
            next: token(text, part.start, false),
            depth: 0,
            in_call: false,
            held: 0,
            sides: Default::default(),
        }
    }

    fn peek(&self) -> (&'a str, Range<usize>) {
        (&self.text[self.next.clone()], self.next.clone())
    }

    fn advance(&mut self) {
        self.at = self.next.end;
        self.next = token(self.text, self.at, self.in_call);
    }

    /// Takes the next token if it is one of these.
    pub fn take(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        let (next, _) = self.peek();
        let token = tokens.iter().find(|token| token.eq_ignore_ascii_case(next))?;
        self.advance();
        Some(token)
    }

    pub fn expect(&mut self, tokens: &[&'static str]) -> Result<&'static str, Mistake> {
        self.take(tokens).map_or_else(|| self.unexpected(&format!("'{}'", tokens.join("' or '"))), Ok)
    }

    pub fn finish(&self) -> Result<(), Mistake> {
        match self.peek() {
            ("", _) => Ok(()),
            ("=", span) => mistake("a comparison is written ==", span),
            _ => self.unexpected("an operator or the end"),
        }
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T, Mistake> {
        match self.peek() {
            ("", span) => mistake(format!("{wanted} is missing"), span),
            (found, span) => mistake(
                format!("found '{}' where {wanted} is expected", found.chars().take(40).collect::<String>()),
                span,
            ),
        }
    }

    pub fn name(&mut self) -> Result<(&'a str, Range<usize>), Mistake> {
        let (name, span) = self.peek();
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return self.unexpected("a name");
        }
        if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name)) {
            return mistake(format!("'{name}' is a keyword, not a name"), span);
        }
        self.advance();
        Ok((name, span))
    }

    /// An expression that takes up the rest of the text.
    pub fn whole(mut self) -> Result<Expr<'a>, Mistake> {
        let expr = self.expression()?;
        self.finish().map(|()| expr)
    }

    pub fn expression(&mut self) -> Result<Expr<'a>, Mistake> {
        Ok(Expr { line: self.text, span: self.either::<NoScope>(None)?.span })
    }

    /// The expression after `word`, if that word comes next.
    pub fn clause(&mut self, word: &'static str) -> Result<Option<Expr<'a>>, Mistake> {
        self.take(&[word]).map(|_| self.expression()).transpose()
    }

    fn either<S: Scope>(&mut self, scope: Option<&mut S>) -> Result<Term, S::Error> {
        self.conditions("or", Self::both, scope)
    }

    fn both<S: Scope>(&mut self, scope: Option<&mut S>) -> Result<Term, S::Error> {
        self.conditions("and", Self::comparison, scope)
    }

    /// Conditions joined by `and` or by `or`, worked out only until one decides.
    fn conditions<S: Scope>(
        &mut self,
        joiner: &'static str,
        operand: Rule<'a, S>,
        mut scope: Option<&mut S>,
    ) -> Result<Term, S::Error> {
        let mut term = operand(self, scope.as_deref_mut())?;
        while self.take(&[joiner]).is_some() {
            let so_far = term.truth()?;
            let decided = so_far == Some(joiner == "or");
            let next = operand(self, scope.as_deref_mut().filter(|_| !decided))?.truth()?;
            term = Term { value: next.or(so_far).map(Value::Truth), span: term.span.start..self.at };
        }
        Ok(term)
    }

    fn comparison<S: Scope>(&mut self, mut scope: Option<&mut S>) -> Result<Term, S::Error> {
        let first = self.sum(scope.as_deref_mut())?;
        let start = first.span.start;
        let Some(operator) = self.take(&COMPARISONS) else { return Ok(first) };
        let sides = self.operands(first, Self::sum, scope)?;
        let span = start..self.at;
        while self.take(&COMPARISONS).is_some() {
            self.sum::<NoScope>(None)?;
        }
        let Some(sides) = sides else { return Ok(Term { value: None, span: start..self.at }) };
        if self.at > span.end {
            return Ok(mistake(NOT_A_CONDITION, start..self.at)?);
        }
        let holds = compare(operator, &sides);
        self.sides = sides;
        Ok(Term { value: Some(Value::Truth(holds)), span })
    }

    fn sum<S: Scope>(&mut self, scope: Option<&mut S>) -> Result<Term, S::Error> {
        self.arithmetic(&["+", "-"], Self::product, Self::product, scope)
    }

    fn product<S: Scope>(&mut self, scope: Option<&mut S>) -> Result<Term, S::Error> {
        self.arithmetic(&["*", "/", "%"], Self::signed, Self::signed, scope)
    }

    /// Operators of one precedence, applied from the left.
    fn arithmetic<S: Scope>(
        &mut self,
        operators: &[&'static str],
        first: Rule<'a, S>,
        later: Rule<'a, S>,
        mut scope: Option<&mut S>,
    ) -> Result<Term, S::Error> {
        let mut term = first(self, scope.as_deref_mut())?;
        let start = term.span.start;
        while let Some(operator) = self.take(operators) {
            let operands = self.operands(term, later, scope.as_deref_mut())?;
            scope.as_deref().map_or(Ok(()), S::heed_stop)?;
            let result = operands.map(|[a, b]| apply(operator, a, b)).transpose();
            let number = result.or_else(|cause| mistake(cause, start..self.at))?;
            term = Term { value: number.map(Value::Number), span: start..self.at };
        }
        Ok(term)
    }

    /// Reads the operand to the right of an operator, while the one on its left waits.
    fn operands<S: Scope>(
        &mut self,
        left: Term,
        right: Rule<'a, S>,
        mut scope: Option<&mut S>,
    ) -> Result<Option<[BigInt; 2]>, S::Error> {
        let left = left.number()?;
        let held_before = self.held;
        self.wait(left.as_ref(), scope.as_deref_mut())?;
        let right = right(self, scope)?.number()?;
        self.held = held_before;
        Ok(left.zip(right).map(Into::into))
    }

    fn signed<S: Scope>(&mut self, scope: Option<&mut S>) -> Result<Term, S::Error> {
        let start = self.next.start;
        self.depth += 1;
        if self.depth > DEPTH {
            return Ok(mistake(format!("the expression is nested more than {DEPTH} deep"), self.next.clone())?);
        }
        let value = match self.take(&["-", "+"]) {
            Some("-") => self.signed(scope)?.number()?.map(|number| Value::Number(-number)),
            Some(_) => self.signed(scope)?.number()?.map(Value::Number),
            // The exponent takes any further `^`, so powers group rightwards.
            None => self.arithmetic(&["^"], Self::atom, Self::signed, scope)?.value,
        };
        self.depth -= 1;
        Ok(Term { value, span: start..self.at })
    }

    fn atom<S: Scope>(&mut self, scope: Option<&mut S>) -> Result<Term, S::Error> {
        let (token, span) = self.peek();
        let number = match token.chars().next() {
            Some('(') => {
                self.advance();
                let inner = self.either(scope)?;
                self.expect(&[")"])?;
                return Ok(Term { value: inner.value, span: span.start..self.at });
            }
            Some('0'..='9') => {
                self.advance();
                let number = literal(token).or_else(|cause| mistake(cause, span.clone()))?;
                scope.map(|_| number)
            }
            Some(first) if first.is_alphabetic() || first == '_' => {
                let (name, span) = self.name()?;
                match self.peek() {
                    ("(", _) => self.call(name, span, scope)?,
                    _ => scope.map(|scope| scope.value(name, span)).transpose()?,
                }
            }
            _ => self.unexpected("a number")?,
        };
        Ok(Term { value: number.map(Value::Number), span: span.start..self.at })
    }
}
