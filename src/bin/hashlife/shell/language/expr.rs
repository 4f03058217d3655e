//! Exact integer expressions and conditions: their tokens, grammar and values.
//!
//! From the loosest: `or`, `and`, comparisons, `+ -`, `* / %`, signs, `^`. Anything that is not
//! plainly a whole number is an error, never a guess.

use hashlife::{BigInt, limits};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use std::ops::Range;

/// Numbers have at most this many bits: enough for the population of the largest pattern.
const BITS: u64 = 2 * limits::BITS + 64;
/// Brackets, signs and powers nest at most this deep.
const DEPTH: usize = 200;

pub const KEYWORDS: [&str; 8] = ["and", "or", "if", "else", "end", "for", "in", "by"];

/// Operators, the longer before their prefixes.
const SYMBOLS: [&str; 17] =
    ["..=", "..", "==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")"];
/// The operators that join a chain, from the loosest.
const CHAINS: [&[&str]; 5] = [&["or"], &["and"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// A mistake, and the bytes of the line where it is.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub span: Range<usize>,
}

fn mistake<T>(message: impl Into<String>, span: Range<usize>) -> Result<T, Mistake> {
    Err(Mistake { message: message.into(), span })
}

/// Gives names their values.
pub trait Scope {
    type Error: From<Mistake>;

    fn value(&mut self, name: &str, span: Range<usize>) -> Result<BigInt, Self::Error>;
}

pub struct Expr<'a> {
    kind: Kind<'a>,
    pub span: Range<usize>,
}

enum Kind<'a> {
    Number(BigInt),
    Name(&'a str),
    Negated(Box<Expr<'a>>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr<'a>>, Vec<(&'static str, Expr<'a>)>),
}

/// Reads tokens from a part of a line.
pub struct Parser<'a> {
    /// The line, up to the end of the part.
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(line: &'a str, part: Range<usize>) -> Self {
        Self { text: &line[..part.end], at: part.start, depth: 0 }
    }

    /// The next token, which is empty at the end, and its place.
    fn peek(&self) -> (&'a str, Range<usize>) {
        let rest = self.text[self.at..].trim_start();
        let start = self.text.len() - rest.len();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match rest.chars().next() {
            None => 0,
            Some('0'..='9') => {
                let signs_exponent = |at: usize| rest[..at].ends_with(['e', 'E']);
                let goes_on = |&(at, c): &(usize, char)| {
                    is_word(c)
                        || c == ','
                        || (c == '.' && !rest[at..].starts_with(".."))
                        || ("+-".contains(c) && signs_exponent(at))
                };
                rest.char_indices().find(|character| !goes_on(character)).map_or(rest.len(), |(at, _)| at)
            }
            Some(first) if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            Some(first) => {
                SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map_or(first.len_utf8(), |symbol| symbol.len())
            }
        };
        (&rest[..length], start..start + length)
    }

    /// Takes the next token if it is one of these.
    pub fn take(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        let (next, span) = self.peek();
        let token = tokens.iter().find(|token| token.eq_ignore_ascii_case(next))?;
        self.at = span.end;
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
        self.at = span.end;
        Ok((name, span))
    }

    /// An expression that takes up the rest of the text.
    pub fn whole(mut self) -> Result<Expr<'a>, Mistake> {
        let expr = self.expression()?;
        self.finish().map(|()| expr)
    }

    pub fn expression(&mut self) -> Result<Expr<'a>, Mistake> {
        self.chain(0)
    }

    fn chain(&mut self, precedence: usize) -> Result<Expr<'a>, Mistake> {
        let Some(operators) = CHAINS.get(precedence) else { return self.signed() };
        let first = self.chain(precedence + 1)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.take(operators) {
            rest.push((operator, self.chain(precedence + 1)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expr { span: first.span.start..self.at, kind: Kind::Chain(first.into(), rest) }
        })
    }

    fn signed(&mut self) -> Result<Expr<'a>, Mistake> {
        let first = self.peek().1;
        self.depth += 1;
        if self.depth > DEPTH {
            return mistake(format!("the expression is nested more than {DEPTH} deep"), first);
        }
        let kind = match self.take(&["-", "+"]) {
            Some("-") => Kind::Negated(self.signed()?.into()),
            Some(_) => Kind::Chain(self.signed()?.into(), Vec::new()),
            None => match (self.atom()?, self.take(&["^"])) {
                (base, Some(power)) => Kind::Chain(base.into(), vec![(power, self.signed()?)]),
                (atom, None) => atom.kind,
            },
        };
        self.depth -= 1;
        Ok(Expr { kind, span: first.start..self.at })
    }

    fn atom(&mut self) -> Result<Expr<'a>, Mistake> {
        let (token, span) = self.peek();
        match token.chars().next() {
            Some('(') => {
                self.at = span.end;
                let inner = self.expression()?;
                self.expect(&[")"]).map(|_| inner)
            }
            Some('0'..='9') => {
                self.at = span.end;
                literal(token).map_or_else(
                    |cause| mistake(cause, span.clone()),
                    |number| Ok(Expr { kind: Kind::Number(number), span: span.clone() }),
                )
            }
            Some(first) if first.is_alphabetic() || first == '_' => {
                self.name().map(|(name, span)| Expr { kind: Kind::Name(name), span })
            }
            _ => self.unexpected("a number"),
        }
    }
}

fn too_large() -> String {
    format!("the number is too large: the limit is 2^{BITS}")
}

/// `1_000`, `1,000`, `1e3` or `2.5e9`.
fn literal(token: &str) -> Result<BigInt, String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) =
        token.split_once(['e', 'E']).map_or((token, None), |(mantissa, exponent)| (mantissa, Some(exponent)));
    let (whole, fraction) =
        mantissa.split_once('.').map_or((mantissa, None), |(whole, fraction)| (whole, Some(fraction)));
    let exponent = exponent.map(|exponent| exponent.strip_prefix('+').unwrap_or(exponent));
    if !whole.split([',', '_']).chain(fraction).chain(exponent).all(is_digits) {
        return Err("this is not a whole number; those look like 1000, 1_000, 1,000, 1e3 or 10^3".into());
    }
    let in_threes = whole.split(',').enumerate().all(|(index, group)| {
        is_digits(group) && if index == 0 { group.len() <= 3 && !group.starts_with('0') } else { group.len() == 3 }
    });
    if whole.contains(',') && !in_threes {
        return Err("a comma may only separate groups of three digits".into());
    }
    if fraction.is_some() && exponent.is_none() {
        return Err("a decimal point needs an exponent that makes the number whole, as in 2.5e9".into());
    }
    let fraction = fraction.unwrap_or("").trim_end_matches('0');
    let exponent: u64 = exponent.unwrap_or("0").parse().map_err(|_| too_large())?;
    let zeros = exponent.checked_sub(fraction.len() as u64).ok_or("this is not a whole number")?;
    if (whole.len() + fraction.len()) as u64 > BITS / 3 {
        return Err(too_large());
    }
    let digits = (whole.replace([',', '_'], "") + fraction).parse().expect("only digits are left");
    apply("*", digits, apply("^", 10.into(), zeros.into())?)
}

fn apply(operator: &str, a: BigInt, b: BigInt) -> Result<BigInt, String> {
    let value = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" if a.bits() + b.bits() > BITS + 1 => return Err(too_large()),
        "*" => a * b,
        "/" | "%" if b.is_zero() => return Err("division by zero".into()),
        "/" => a.div_floor(&b),
        "%" => a.mod_floor(&b),
        _ if b.is_negative() => return Err("a negative power is not a whole number".into()),
        // 0, 1 and -1 stay small under any power.
        _ if a.bits() <= 1 => a.pow(if b.is_zero() { 0 } else { 2 - u32::from(b.is_odd()) }),
        _ => a.pow(b.to_u32().filter(|&power| (a.bits() - 1) * u64::from(power) < BITS).ok_or_else(too_large)?),
    };
    if value.bits() > BITS { Err(too_large()) } else { Ok(value) }
}

impl Expr<'_> {
    pub fn integer<S: Scope>(&self, scope: &mut S) -> Result<BigInt, S::Error> {
        match &self.kind {
            Kind::Number(number) => Ok(number.clone()),
            Kind::Name(name) => scope.value(name, self.span.clone()),
            Kind::Negated(inner) => Ok(-inner.integer(scope)?),
            Kind::Chain(_, rest)
                if rest.first().is_some_and(|link| CHAINS[..3].iter().any(|chain| chain.contains(&link.0))) =>
            {
                Ok(mistake("a number is expected, not a condition", self.span.clone())?)
            }
            Kind::Chain(first, rest) => rest.iter().try_fold(first.integer(scope)?, |value, (operator, operand)| {
                Ok(apply(operator, value, operand.integer(scope)?)
                    .or_else(|cause| mistake(cause, self.span.start..operand.span.end))?)
            }),
        }
    }

    /// Whether a condition holds. The two sides of the last comparison made are left in `sides`.
    pub fn holds<S: Scope>(&self, scope: &mut S, sides: &mut [BigInt; 2]) -> Result<bool, S::Error> {
        let not_a_condition =
            || Ok(mistake("a comparison is expected: two numbers and one of == != < <= > >=", self.span.clone())?);
        let Kind::Chain(first, rest) = &self.kind else { return not_a_condition() };
        match &rest[..] {
            [(operator @ ("and" | "or"), _), ..] => {
                let decisive = *operator == "or";
                for part in [&**first].into_iter().chain(rest.iter().map(|link| &link.1)) {
                    if part.holds(scope, sides)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            [(operator, second)] if CHAINS[2].contains(operator) => {
                *sides = [first.integer(scope)?, second.integer(scope)?];
                let order = sides[0].cmp(&sides[1]);
                Ok(match *operator {
                    "==" => order.is_eq(),
                    "!=" => order.is_ne(),
                    "<" => order.is_lt(),
                    "<=" => order.is_le(),
                    ">" => order.is_gt(),
                    _ => order.is_ge(),
                })
            }
            _ => not_a_condition(),
        }
    }
}
