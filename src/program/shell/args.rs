//! A command's arguments, taken in order and named by its usage.

use super::language::{Failure, Parser, Statement, suggestion};
use super::state::Shell;
use hashlife::{BigInt, BigUint, Rect};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

/// How a command is written.
#[derive(Clone, Copy)]
pub struct Signature {
    pub name: &'static str,
    /// Its arguments. Their names also tell completion what to offer.
    pub usage: &'static str,
}

impl Signature {
    pub fn synopsis(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().into()
    }

    /// The name of each argument that it can take; a RECT is four.
    pub fn slots(&self) -> impl Iterator<Item = &'static str> + use<> {
        let words = |name: &str| match name {
            "RECT" | "RECT|core" => 4,
            "PLACE" => 2,
            _ => 1,
        };
        let names = self.usage.split_whitespace().map(|name| name.trim_matches(['[', ']']));
        names.flat_map(move |name| std::iter::repeat_n(name, words(name)))
    }

    fn most_numbers_in_a_row(&self) -> usize {
        const WORDS: [&str; 7] = ["FILE", "SOURCE", "ON", "OFF", "T", "MODE", "SYMMETRY"];
        let slots: Vec<&str> = self.slots().collect();
        slots
            .split(|slot| WORDS.contains(slot) || slot.starts_with(char::is_lowercase))
            .map(<[_]>::len)
            .max()
            .unwrap_or(0)
    }

    /// Whether all that follows the name is one argument, spaces and all.
    fn takes_whole_line(&self) -> bool {
        self.slots().count() == 1 || self.usage.contains('=') || self.usage.starts_with("COND")
    }
}

pub struct Args<'a> {
    statement: &'a Statement,
    signature: Signature,
    words: std::vec::IntoIter<Range<usize>>,
    /// The word taken last.
    last: Range<usize>,
}

impl<'a> Args<'a> {
    /// Fails if there are more arguments than the usage has room for.
    pub fn new(statement: &'a Statement, signature: Signature) -> Result<Self, Failure> {
        let slots = signature.slots().count();
        let words: Vec<_> = match statement.arguments() {
            all if signature.takes_whole_line() && !all.is_empty() => vec![all],
            _ if signature.usage == "FILE [RECT]" => name_and_words(statement).take(slots + 1).collect(),
            _ => statement.words().take(slots + 1).collect(),
        };
        let args = Self { statement, signature, words: words.into_iter(), last: statement.span() };
        args.check_at_most(slots).map(|()| args)
    }

    /// Fails if any argument is not yet taken.
    pub fn finish(&self) -> Result<(), Failure> {
        self.check_at_most(0)
    }

    fn check_at_most(&self, count: usize) -> Result<(), Failure> {
        let Some(extra) = self.words.as_slice().get(count) else { return Ok(()) };
        let has_several = self.signature.slots().count() > 1;
        let hint = if has_several { "; here an expression with spaces needs brackets" } else { "" };
        Err(Failure::new(format!("too many arguments for '{}'{hint}", self.signature.synopsis()))
            .at(extra.start..self.statement.span().end))
    }

    pub fn is_empty(&self) -> bool {
        self.words.len() == 0
    }

    /// How many arguments are not yet taken.
    pub fn left(&self) -> usize {
        self.words.len()
    }

    pub fn line(&self) -> &'a str {
        &self.statement.line.text
    }

    /// The place of the argument taken last.
    pub fn last(&self) -> Range<usize> {
        self.last.clone()
    }

    /// Points a failure at the argument taken last.
    pub fn blame(&self, failure: Failure) -> Failure {
        failure.at(self.last.clone())
    }

    pub fn refuse<T>(&self, message: impl Into<String>) -> Result<T, Failure> {
        Err(self.blame(Failure::new(message)))
    }

    pub fn next(&mut self) -> Result<Range<usize>, Failure> {
        self.last = self.words.next().ok_or_else(|| {
            let hint = match self.signature.usage {
                usage if usage.contains("RECT") => ", where RECT is X Y WIDTH HEIGHT",
                usage if usage.contains("PLACE") => ", where PLACE is X Y, or 'here'",
                _ => "",
            };
            Failure::new(format!("an argument is missing from '{}'{hint}", self.signature.synopsis()))
        })?;
        Ok(self.last.clone())
    }

    /// The next argument by `take`, unless there are no more.
    pub fn optional<T>(&mut self, take: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<Option<T>, Failure> {
        (!self.is_empty()).then(|| take(self)).transpose()
    }

    /// The text as written, without its quotes.
    pub fn word(&mut self) -> Result<String, Failure> {
        Ok(self.line()[self.next()?].replace('"', ""))
    }

    /// The value of the next word if it is one of `choices`; otherwise the word stays.
    pub fn take<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let word = &self.line()[self.words.as_slice().first()?.clone()];
        let choice = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word.trim_matches('"')))?;
        self.next().ok().map(|_| choice.1)
    }

    /// Takes the next word if it is this one.
    pub fn keyword(&mut self, word: &str) -> bool {
        self.take(&[(word, ())]).is_some()
    }

    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, Failure> {
        self.take(choices).map_or_else(|| self.unexpected(choices.iter().map(|choice| choice.0).collect()), Ok)
    }

    /// Fails, as the next word is none of those `expected`.
    pub fn unexpected<T>(&mut self, expected: Vec<&str>) -> Result<T, Failure> {
        let word = self.word()?;
        self.refuse(format!(
            "'{word}' is not one of {}{}",
            expected.join(", "),
            suggestion(&word, expected.into_iter())
        ))
    }

    pub fn integer(&mut self, shell: &mut Shell) -> Result<BigInt, Failure> {
        let mut span = self.next()?;
        self.check_commas()?;
        if let [b'"', .., b'"'] = self.line().as_bytes()[span.clone()] {
            span = span.start + 1..span.end - 1;
        }
        Parser::new(self.line(), span).whole()?.integer(shell)
    }

    /// Refuses a number such as `100,200` if the command has room for its groups as separate numbers.
    fn check_commas(&self) -> Result<(), Failure> {
        let word = &self.line()[self.last()];
        if comma_parts(word) == 1 {
            return Ok(());
        }
        let words: Vec<Range<usize>> = self.statement.words().take(self.signature.slots().count()).collect();
        let is_number = |word: &Range<usize>| !self.line()[word.clone()].starts_with(char::is_alphabetic);
        let mut runs = words.split(|word| !is_number(word));
        let neighbours = runs.find(|run| run.contains(&self.last)).unwrap_or_default();
        let parts: usize = neighbours.iter().map(|word| comma_parts(&self.line()[word.clone()])).sum();
        if neighbours.is_empty() || parts > self.signature.most_numbers_in_a_row() {
            return Ok(());
        }
        let (joined, parted) = (word.replace(',', ""), word.replace(',', " "));
        self.refuse(format!("'{word}' could be one number or several; write '{joined}' or '{parted}'"))
    }

    /// A number that is not negative.
    pub fn count(&mut self, shell: &mut Shell, what: &str) -> Result<BigUint, Failure> {
        self.integer(shell)?.try_into().or_else(|_| self.refuse(format!("{what} cannot be negative")))
    }

    pub fn small(&mut self, shell: &mut Shell, what: &str, range: RangeInclusive<u64>) -> Result<u64, Failure> {
        let number = u64::try_from(self.integer(shell)?).ok().filter(|number| range.contains(number));
        number.map_or_else(|| self.refuse(format!("{what} must be from {} to {}", range.start(), range.end())), Ok)
    }

    pub fn point(&mut self, shell: &mut Shell) -> Result<(BigInt, BigInt), Failure> {
        Ok((self.integer(shell)?, self.integer(shell)?))
    }

    pub fn rect(&mut self, shell: &mut Shell) -> Result<Rect, Failure> {
        let (x, y) = self.point(shell)?;
        Ok(Rect { x, y, width: self.count(shell, "a width")?, height: self.count(shell, "a height")? })
    }

    /// The text without its quotes, and with each `{EXPR}` filled in.
    pub fn text(&mut self, shell: &mut Shell) -> Result<String, Failure> {
        fill_in(shell, self.line(), self.next()?)
    }

    pub fn path(&mut self, shell: &mut Shell) -> Result<PathBuf, Failure> {
        Ok(expand_home(&self.text(shell)?))
    }

    pub fn path_to_read(&mut self, shell: &mut Shell) -> Result<PathBuf, Failure> {
        Ok(locate(&self.path(shell)?, shell.folder.as_deref()))
    }
}

/// How many numbers a word would be if its commas parted them. Nobody writes a number as `000` or
/// `024`, so such groups belong to the one before.
fn comma_parts(word: &str) -> usize {
    let is_parted = !word.contains('(') && word.split(',').skip(1).all(|group| group == "0" || !group.starts_with('0'));
    if is_parted { word.split(',').count() } else { 1 }
}

/// The name of a file, which may have spaces, and any words after its extension.
fn name_and_words(statement: &Statement) -> impl Iterator<Item = Range<usize>> {
    // In a number, only a digit can follow a point.
    let has_extension = |word: &Range<usize>| {
        statement.line.text[word.clone()].split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic))
    };
    let all = statement.arguments();
    let end = statement.words().filter(has_extension).last().map_or(all.end, |word| word.end);
    let name = Some(all.start..end).filter(|name| !name.is_empty());
    name.into_iter().chain(statement.words().skip_while(move |word| word.start < end))
}

/// A part of a line without its quotes, and with each `{EXPR}` filled in.
pub fn fill_in(shell: &mut Shell, line: &str, span: Range<usize>) -> Result<String, Failure> {
    let Range { start: mut at, end } = span;
    let mut text = String::new();
    make_room(shell, end - at)?;
    while let Some(character) = line[at..end].chars().next() {
        let rest = &line[at..end];
        at += character.len_utf8();
        match character {
            '"' => {}
            '{' | '}' if rest[1..].starts_with(character) => {
                text.push(character);
                at += 1;
            }
            '{' => {
                let length = rest[1..].find('}').ok_or_else(|| {
                    Failure::new("this brace is never closed; write {{ for a brace itself").at(at - 1..at)
                })?;
                text += &Parser::new(line, at..at + length).whole()?.integer(shell)?.to_string();
                at += length + 1;
                make_room(shell, text.len() + (end - at))?;
            }
            _ => text.push(character),
        }
    }
    Ok(text)
}

/// Finds room for a text, and for the copies that a result, a path or a message makes of it.
fn make_room(shell: &mut Shell, length: usize) -> Result<(), Failure> {
    const COPIES: usize = 4;
    let made = shell.text_room.resize(&mut shell.universe, COPIES * length);
    made.map_err(|error| shell.no_room_for("this text", error))
}

pub fn expand_home(path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A file to read: in the working directory, or else beside the command file.
pub fn locate(path: &Path, folder: Option<&Path>) -> PathBuf {
    folder
        .map(|folder| folder.join(path))
        .filter(|beside| !path.exists() && beside.exists())
        .unwrap_or_else(|| path.into())
}
