//! From the values that were given for a parameter, typed at the prompt or passed by Python, to the
//! one value of the type that the command wants.

use super::language::{Line, Parser, suggestion};
use super::parameter::{Parameter, Typed};
use hashlife::{BigInt, BigUint, PasteMode, Pattern, Rect, SoupSymmetry, Spacing, Transform};
use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The value of one [`Slot`](super::Slot).
#[derive(Clone)]
pub enum Word {
    /// For a number.
    Number(BigInt),
    /// For a source.
    Source(Pattern),
    /// For a phrase.
    Phrase(Phrase),
    /// For any other.
    Text(String),
}

/// A part of a line, which its command reads for itself.
#[derive(Clone)]
pub struct Phrase {
    pub(super) line: Rc<Line>,
    pub(super) span: Range<usize>,
}

impl Phrase {
    pub(super) fn parser(&self) -> Parser<'_> {
        Parser::new(&self.line.text, self.span.clone())
    }
}

/// What a picture shows.
pub enum Area {
    Rect(Rect),
    /// The pattern without its escaping ships.
    Core,
}

/// What a search counts.
pub enum Soups {
    Seeded(u64),
    /// The patterns at a path.
    Given(PathBuf),
}

/// Where a source is pasted.
#[derive(Clone)]
pub enum Place {
    /// With the corner of its box at a cell.
    At(BigInt, BigInt),
    /// With that corner where it is, however the source is turned.
    SameCorner,
    /// With every cell where it is.
    Here,
}

/// The words given for one parameter, each with its place in the line. If there are none, it was left out.
pub(super) type Words = VecDeque<(Word, Range<usize>)>;

/// Why an argument will not do, and the place of the word at fault.
pub(super) struct Refusal(pub String, pub Range<usize>);

/// One argument that is being read.
pub(super) struct Argument {
    parameter: Parameter,
    words: Words,
    /// The place of the word taken last.
    place: Range<usize>,
}

/// A type that an argument can have.
pub(super) trait FromArgument: Sized {
    fn read(argument: &mut Argument) -> Result<Self, Refusal>;
}

impl<T: FromArgument> Typed<T> {
    pub(super) fn read(&self, words: Option<Words>) -> Result<T, Refusal> {
        let mut words = words.unwrap_or_default();
        if let Some(default) = self.0.default.filter(|_| words.is_empty()) {
            words.push_back((Word::Number(default.into()), 0..0));
        }
        T::read(&mut Argument { parameter: self.0, words, place: 0..0 })
    }
}

impl Argument {
    fn refuse<T>(&self, message: String) -> Result<T, Refusal> {
        Err(Refusal(message, self.place.clone()))
    }

    fn next(&mut self) -> Option<Word> {
        let (word, place) = self.words.pop_front()?;
        self.place = place;
        Some(word)
    }

    fn missing<T>(&self) -> Result<T, Refusal> {
        self.refuse(format!("{} is missing", self.parameter.usage))
    }

    fn count(&mut self, noun: &str) -> Result<BigUint, Refusal> {
        BigInt::read(self)?.try_into().or_else(|_| self.refuse(format!("{noun} cannot be negative")))
    }

    /// Which of the parameter's choices the next word is, in any letter case.
    fn choice(&mut self) -> Result<usize, Refusal> {
        let (word, choices) = (String::read(self)?, (self.parameter.choices)());
        let position = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&word));
        position.map_or_else(|| self.refuse(not_one_of(&word, &choices)), Ok)
    }

    fn is_shorthand(&self) -> bool {
        matches!(self.words.front(), Some((Word::Text(_), _)))
    }
}

pub(super) fn not_one_of(word: &str, choices: &[&str]) -> String {
    format!("'{word}' is not one of {}{}", choices.join(", "), suggestion(word, choices.iter().copied()))
}

/// A path, in which `~` is the home folder.
pub fn expand_home(path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A file to read: in the working directory, or else beside the command file.
pub(super) fn locate(path: &Path, folder: Option<&Path>) -> PathBuf {
    let beside = folder.map(|folder| folder.join(path)).filter(|beside| !path.exists() && beside.exists());
    beside.unwrap_or_else(|| path.into())
}

impl<T: FromArgument> FromArgument for Option<T> {
    fn read(argument: &mut Argument) -> Result<Self, Refusal> {
        (!argument.words.is_empty()).then(|| T::read(argument)).transpose()
    }
}

macro_rules! readers {
    ($($($type:ty),* => |$argument:ident| $read:expr;)*) => {$($(
        impl FromArgument for $type {
            fn read($argument: &mut Argument) -> Result<Self, Refusal> {
                $read
            }
        }
    )*)*};
}

readers! {
    BigInt => |argument| if let Some(Word::Number(number)) = argument.next() { Ok(number) } else { argument.missing() };
    String => |argument| if let Some(Word::Text(text)) = argument.next() { Ok(text) } else { argument.missing() };
    Pattern => |argument| if let Some(Word::Source(source)) = argument.next() { Ok(source) } else { argument.missing() };
    Phrase => |argument| if let Some(Word::Phrase(phrase)) = argument.next() { Ok(phrase) } else { argument.missing() };
    PathBuf => |argument| Ok(expand_home(&String::read(argument)?));
    BigUint => |argument| argument.count(argument.parameter.noun);
    u8, u32, u64, usize => |argument| {
        let Parameter { noun, least, most, .. } = argument.parameter;
        let number = u64::try_from(BigInt::read(argument)?).ok().filter(|number| (least..=most).contains(number));
        let number = number.and_then(|number| Self::try_from(u128::from(number)).ok());
        number.map_or_else(|| argument.refuse(format!("{noun} must be from {least} to {most}")), Ok)
    };
    Transform => |argument| Ok(Transform::NAMES[argument.choice()?].1);
    PasteMode => |argument| Ok(PasteMode::NAMES[argument.choice()?].1);
    SoupSymmetry => |argument| String::read(argument)?.parse().or_else(|error: hashlife::Error| argument.refuse(error.to_string()));
    Rect => |argument| {
        let (x, y) = (BigInt::read(argument)?, BigInt::read(argument)?);
        Ok(Rect::new(x, y, argument.count("a width")?, argument.count("a height")?))
    };
    Area => |argument| if argument.is_shorthand() { Ok(Area::Core) } else { Rect::read(argument).map(Area::Rect) };
    Soups => |argument| match argument.is_shorthand() {
        true => String::read(argument).and_then(|_| PathBuf::read(argument)).map(Soups::Given),
        false => u64::read(argument).map(Soups::Seeded),
    };
    Place => |argument| match argument.words.len() {
        0 => Ok(Place::SameCorner),
        _ if argument.is_shorthand() => Ok(Place::Here),
        _ => Ok(Place::At(BigInt::read(argument)?, BigInt::read(argument)?)),
    };
    Spacing => |argument| match (argument.choice()?, argument.count("N")?) {
        (0, amount) => Ok(Spacing::By(amount)),
        (_, factor) if factor == BigUint::ZERO => argument.refuse("the generation cannot be multiplied by 0".into()),
        (_, factor) => Ok(Spacing::Times(factor)),
    };
}
