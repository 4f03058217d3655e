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

/// The apgcode and the name of each object of Life that has a common name.
pub fn objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    crate::objects::ash::named_objects().filter(|(code, _)| *code != "xs0_0")
}

/// What the pattern of this name is, and who found it.
pub fn about(name: &str) -> (&'static str, &'static str) {
    let field = |mark: &str| find(name).and_then(|rle| rle.lines().find_map(|line| line.strip_prefix(mark)));
    (field("#C ").unwrap_or_default(), field("#O ").unwrap_or_default())
}
