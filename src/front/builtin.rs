//! Well-known patterns, by name. Each is RLE that names its discoverer. None names a rule, so each
//! runs in Life unless the reader is given another default.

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

/// The name of each.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    PATTERNS.iter().map(|pattern| pattern.0)
}

/// The RLE of the pattern of this name, in any letter case.
pub fn find(name: &str) -> Option<&'static str> {
    PATTERNS.iter().find(|pattern| pattern.0.eq_ignore_ascii_case(name)).map(|pattern| pattern.1)
}
