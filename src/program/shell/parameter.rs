//! What a command takes. A [`Parameter`] is declared once, and parsing, help, completion and Python
//! all read that declaration.

use super::argument::{Area, Phrase, Place, Soups};
use hashlife::limits::DEFAULT_LIMIT;
use hashlife::{BigInt, BigUint, PasteMode, Pattern, Rect, SoupSymmetry, Spacing, Transform};
use std::marker::PhantomData;
use std::path::PathBuf;

/// What one word of an argument is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// An integer expression.
    Number,
    /// One of the parameter's choices.
    Choice,
    /// A stored name, a file, a built-in pattern, an apgcode or RLE.
    Source,
    /// Text, with each `{EXPR}` filled in.
    Text,
    /// The same, for the path of a file.
    File,
    /// The same, for a file or a built-in pattern.
    Pattern,
    /// The same, for a rule.
    Rule,
    /// The same, for a stored name.
    Name,
    /// Text as it is written.
    Literal,
    /// The same, for a topic of `help`.
    Topic,
    /// The rest of the line, which the command reads by the grammar of expressions.
    Phrase,
}

/// One argument of a command.
#[derive(Clone, Copy)]
pub struct Parameter {
    /// How the usage shows it, such as `RECT|core`. It is empty if only a front end can give it.
    pub usage: &'static str,
    /// Its words.
    pub slots: &'static [Slot],
    /// What a message calls it.
    pub(super) noun: &'static str,
    /// What `help` says of it, if anything.
    pub(super) meaning: &'static str,
    /// The word that comes before it.
    pub(super) keyword: Option<&'static str>,
    /// A word that may start other words in place of its own, and the slots of those.
    pub(super) shorthand: Option<&'static str>,
    pub(super) shorthand_slots: &'static [Slot],
    pub(super) choices: fn() -> Vec<&'static str>,
    /// Whether a word is a choice that is not listed.
    pub(super) is_unlisted: fn(&str) -> bool,
    pub(super) least: u64,
    pub(super) most: u64,
    pub(crate) is_optional: bool,
    pub(super) default: Option<u64>,
}

/// A parameter whose argument is a `T`.
pub struct Typed<T>(pub Parameter, PhantomData<fn() -> T>);

impl<T> Typed<T> {
    pub const fn new(usage: &'static str, noun: &'static str, slots: &'static [Slot]) -> Self {
        let (keyword, shorthand, default, choices) = (None, None, None, Vec::new);
        let (least, most, is_optional) = (0, u64::MAX, false);
        let parameter = Parameter {
            usage,
            slots,
            noun,
            meaning: "",
            keyword,
            shorthand,
            shorthand_slots: &[],
            choices,
            is_unlisted: |_| false,
            least,
            most,
            is_optional,
            default,
        };
        Self(parameter, PhantomData)
    }

    pub const fn meaning(self, meaning: &'static str) -> Self {
        Self(Parameter { meaning, ..self.0 }, PhantomData)
    }

    pub const fn after(self, keyword: &'static str) -> Self {
        Self(Parameter { keyword: Some(keyword), ..self.0 }, PhantomData)
    }

    pub const fn or_just(self, word: &'static str) -> Self {
        self.or_else(word, &[Slot::Choice])
    }

    const fn or_else(self, word: &'static str, slots: &'static [Slot]) -> Self {
        Self(Parameter { shorthand: Some(word), shorthand_slots: slots, ..self.0 }, PhantomData)
    }

    const fn or_unlisted(self, is_unlisted: fn(&str) -> bool) -> Self {
        Self(Parameter { is_unlisted, ..self.0 }, PhantomData)
    }

    pub const fn one_of(self, choices: fn() -> Vec<&'static str>) -> Self {
        Self(Parameter { choices, ..self.0 }, PhantomData)
    }

    pub const fn optional(self) -> Typed<Option<T>> {
        Typed(Parameter { is_optional: true, ..self.0 }, PhantomData)
    }

    pub const fn by_default(self, number: u64) -> Self {
        Self(Parameter { is_optional: true, default: Some(number), ..self.0 }, PhantomData)
    }
}

/// A whole number, which cannot be negative unless `T` can.
pub const fn number<T>(usage: &'static str, noun: &'static str) -> Typed<T> {
    Typed::new(usage, noun, &[Slot::Number])
}

pub const fn within<T>(usage: &'static str, noun: &'static str, least: u64, most: u64) -> Typed<T> {
    Typed(Parameter { least, most, ..number::<T>(usage, noun).0 }, PhantomData)
}

pub const fn text<T>(usage: &'static str, slots: &'static [Slot]) -> Typed<T> {
    Typed::new(usage, "", slots)
}

pub const fn rect<T>(usage: &'static str) -> Typed<T> {
    Typed::new(usage, "", &[Slot::Number; 4]).meaning("RECT is X Y WIDTH HEIGHT; x grows rightwards and y downwards.")
}

pub const fn state(usage: &'static str) -> Typed<u8> {
    within(usage, "a state", 0, 255)
}

pub const fn source(usage: &'static str) -> Typed<Pattern> {
    text(usage, &[Slot::Source])
}

const fn choice<T>(usage: &'static str, choices: fn() -> Vec<&'static str>) -> Typed<T> {
    text(usage, &[Slot::Choice]).one_of(choices)
}

pub const LIMIT: Typed<BigUint> = number("LIMIT", "the limit")
    .by_default(DEFAULT_LIMIT)
    .meaning("Past LIMIT generations (default 10^6) the answer is 'undecided'.");
/// How many items of a long list a front end wants. The shell has this from its output.
pub const LISTED: Typed<usize> = number("", "the number listed");
pub const ALL: Typed<Option<String>> =
    text("all", &[Slot::Choice]).one_of(|| vec!["all"]).meaning("'all' lists every one.").optional();
pub const SOUPS: Typed<Soups> = number("COUNT|in PATH", "the number of soups")
    .or_else("in", &[Slot::Choice, Slot::File])
    .meaning("With 'in', the soups are the patterns of a file, a folder, a zip, or - for standard input.");
pub const RECT: Typed<Rect> = rect("RECT");
pub const AREA: Typed<Option<Area>> = rect("RECT|core")
    .or_just("core")
    .meaning("RECT is X Y WIDTH HEIGHT; x grows rightwards and y downwards. 'core' is what is left without the escaping ships.")
    .optional();
pub const X: Typed<BigInt> = number("X", "x");
pub const Y: Typed<BigInt> = number("Y", "y");
pub const PITCH: Typed<BigUint> =
    number("PITCH", "the pitch").meaning("PITCH is a power of two: the distance from one large cell to the next.");
pub const PLACE: Typed<Place> = Typed::new("PLACE", "", &[Slot::Number; 2])
    .or_just("here")
    .meaning("PLACE is X Y, for the corner of its box, or 'here', for where it lies.");
pub const SOURCE: Typed<Pattern> =
    source("SOURCE").meaning("SOURCE is a stored name, a file, a built-in pattern, an apgcode or RLE.");
pub const FILE: Typed<PathBuf> = text("FILE", &[Slot::File]);
pub const PATTERN: Typed<PathBuf> = text("PATTERN", &[Slot::Pattern])
    .meaning("It reads RLE, macrocell, plaintext, Life 1.05 and 1.06, MCell, zip archives, apgcodes and JSON boards.");
pub const NAME: Typed<String> = text("NAME", &[Slot::Name]);
pub const TRANSFORM: Typed<Transform> = choice("T", || names(Transform::NAMES));
pub const MODE: Typed<PasteMode> = choice("MODE", || names(PasteMode::NAMES)).meaning("The first is the default.");
pub const SYMMETRY: Typed<SoupSymmetry> =
    choice("SYMMETRY", || SoupSymmetry::ALL.iter().map(|symmetry| symmetry.name()).collect())
        .or_unlisted(|word| word.parse::<SoupSymmetry>().is_ok())
        .meaning("Each i before a name makes its cells 2x2.");
pub const MARKINGS: Typed<String> = choice("on|off|drop", || vec!["on", "off", "drop"]).meaning(
    "With 'on', History and Super patterns loaded from now on have 7 and 26 states. With 'off', questions see only \
     their live cells, and the marks come along. 'drop' takes the marks out of the present pattern.",
);
pub const SPACING: Typed<Spacing> = Typed::new("by|times N", "N", &[Slot::Choice, Slot::Number])
    .one_of(|| vec!["by", "times"])
    .meaning("From now on, COUNT rows: each adds N to the generation, or multiplies it by N.");
pub const RULE: Typed<String> = text("RULE", &[Slot::Rule]).meaning(
    "RULE is as in Golly, LifeViewer, Catagolue or MCell: B3/S23, HighLife, B2-a/S12, B2o/S2m34H, B45/S34L, \
     B3/S23:T64,64, 345/2/4, WireWorld, Critters, R5,C0,M1,S34..58,B34..45,NM. Any other name is a rule file, sought beside the pattern, in each --rules folder, \
     in the working directory, in HASHLIFE_RULES and in Golly's folders.",
);
pub const ASSIGNMENT: Typed<Phrase> =
    text("NAME = EXPR", &[Slot::Phrase]).meaning("'help numbers' says what an EXPR can be.");

pub const fn condition(usage: &'static str) -> Typed<Phrase> {
    text(usage, &[Slot::Phrase])
        .meaning("COND compares numbers with == != < <= > >=, joined by 'and' and 'or'. See 'help numbers'.")
}

fn names<T>(named: &[(&'static str, T)]) -> Vec<&'static str> {
    named.iter().map(|(name, _)| *name).collect()
}

impl Parameter {
    /// Whether it is typed as part of a command.
    pub(crate) fn is_written(&self) -> bool {
        !self.usage.is_empty()
    }

    /// The words that can begin it, other than numbers and texts.
    pub(crate) fn first_words(&self) -> Vec<&'static str> {
        self.keyword.map_or_else(|| (self.choices)().into_iter().chain(self.shorthand).collect(), |word| vec![word])
    }

    /// The slots of its words, if the first is this one. A keyword and a shorthand are choices of one.
    pub(crate) fn slots_from(&self, first: &str) -> Vec<Slot> {
        let own = if self.shorthand == Some(first) { self.shorthand_slots } else { self.slots };
        self.keyword.map(|_| Slot::Choice).iter().chain(own).copied().collect()
    }

    /// Whether it is known by its position, and not by its first word.
    pub(crate) fn is_positional(&self) -> bool {
        self.keyword.is_none() && self.slots.first().is_some_and(|&slot| slot != Slot::Choice)
    }
}
