//! Well-known patterns, by name: those of `patterns/`, and every object that a census can name. None names a
//! rule, so each runs in Life unless the reader is given another default.

use crate::objects::ash::named_objects;
use hashbrown::HashMap;
use std::sync::LazyLock;

macro_rules! patterns {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns/", $name, ".rle")))),*]
    };
}

/// Each pattern's name and RLE.
const PATTERNS: &[(&str, &str)] = patterns![
    "block",
    "beehive",
    "eater",
    "snark",
    "blinker",
    "toad",
    "beacon",
    "pulsar",
    "tumbler",
    "pentadecathlon",
    "queen-bee-shuttle",
    "glider",
    "lwss",
    "mwss",
    "hwss",
    "loafer",
    "copperhead",
    "r-pentomino",
    "b-heptomino",
    "pi-heptomino",
    "herschel",
    "acorn",
    "diehard",
    "rabbits",
    "gosper-gun",
    "simkin-gun",
    "infinite-growth",
    "puffer-train",
    "space-rake",
    "max",
];

/// The name of each named object as it is typed, and its text: its apgcode, below its name and discoverer.
static OBJECTS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let entry = |[code, name, author]: [&str; 3]| {
        let author = if author.is_empty() { String::new() } else { format!("#O {author}\n") };
        (typed(name), format!("#N {name}\n{author}{code}\n"))
    };
    let objects = named_objects().filter(|[code, ..]| *code != "xs0_0").map(entry);
    objects.filter(|(name, _)| !names().any(|known| known == name)).collect()
});

static TEXTS: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| OBJECTS.iter().map(|(name, text)| (&**name, &**text)).collect());

/// A name in lower case, with `-` for a blank, and without the signs that a command would trip over.
fn typed(name: &str) -> String {
    let plain = name.to_lowercase().replace(['\'', '’', '(', ')', '#', '$'], "").replace('×', "x");
    Vec::from_iter(plain.split([' ', '/']).filter(|word| !word.is_empty())).join("-")
}

/// The names of the patterns of `patterns/`.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    PATTERNS.iter().map(|pattern| pattern.0)
}

/// The names of the other objects, as they are typed: `koks-galaxy` for Kok's galaxy.
pub fn objects<'a>() -> impl Iterator<Item = &'a str> {
    OBJECTS.iter().map(|(name, _)| &**name)
}

/// The names, of either kind, of those that have a word in their name, description or discoverer.
pub fn matching<'a>(word: &str) -> impl Iterator<Item = &'a str> {
    let word = typed(word);
    let has_word = move |name: &&str| {
        let (about, author) = about(name);
        [name, about, author].iter().any(|text| typed(text).contains(&word))
    };
    names().chain(objects()).filter(has_word)
}

/// The text of the pattern or object of this name, in any letter case, and with blanks or `-`.
pub fn find(name: &str) -> Option<&'static str> {
    // No name is this long, and the text of a pattern may be vast.
    let name = typed(Some(name).filter(|name| name.len() < 100)?);
    let own = PATTERNS.iter().find(|pattern| pattern.0 == name);
    own.map(|pattern| pattern.1).or_else(|| TEXTS.get(&*name).copied())
}

/// What the pattern of this name is, and who found it. An object is described by its apgcode.
pub fn about(name: &str) -> (&'static str, &'static str) {
    let lines = || find(name).unwrap_or_default().lines();
    let field = |mark: &str| lines().find_map(|line| line.strip_prefix(mark));
    (field("#C ").or(lines().last()).unwrap_or_default(), field("#O ").unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_objects_are_typed_alike() {
        assert_eq!(TEXTS.len(), OBJECTS.len());
    }
}
