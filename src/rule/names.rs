//! The names that rules commonly go by.

/// Each rule with its names, in lower case and without blanks or punctuation.
const NAMES: &[(&str, &[&str])] = &[
    ("b3/s23", &["life", "conway", "conwaylife", "conwayslife", "gameoflife", "conwaysgameoflife"]),
    ("b36/s125", &["2x2"]),
    ("b34/s34", &["34life"]),
    ("b357/s1358", &["amoeba"]),
    ("b4678/s35678", &["anneal", "twistedmajority"]),
    ("b0123478/s01234678", &["antilife"]),
    ("b345/s4567", &["assimilation"]),
    ("b34/s456", &["bacteria"]),
    ("b378/s235678", &["coagulations"]),
    ("b3/s45678", &["coral"]),
    ("b3678/s34678", &["dayandnight", "day&night", "daynight"]),
    ("b35678/s5678", &["diamoeba"]),
    ("b3/s023", &["dotlife"]),
    ("b367/s23", &["drighlife"]),
    ("b37/s23", &["drylife"]),
    ("b3/s238", &["eightlife"]),
    ("b3/s12", &["flock"]),
    ("b3578/s24678", &["geology"]),
    ("b1/s1", &["gnarl"]),
    ("b36/s23", &["highlife"]),
    ("b35678/s4678", &["holstein"]),
    ("b38/s238", &["honeylife"]),
    ("b1/s012345678", &["htrees"]),
    ("b25678/s5678", &["iceballs"]),
    ("b0123478/s34678", &["inverselife"]),
    ("b2-a/s12", &["justfriends"]),
    ("b2n3/s23-q", &["leaplife"]),
    ("b3/s012345678", &["lifewithoutdeath", "flakes"]),
    ("b2/s0", &["livefreeordie"]),
    ("b345/s5", &["longlife"]),
    ("b368/s238", &["lowdeath"]),
    ("b3/s13", &["lowlife"]),
    ("b3/s12345", &["maze"]),
    ("b37/s12345", &["mazewithmice"]),
    ("b3/s1234", &["mazectric"]),
    ("b37/s1234", &["mazectricwithmice"]),
    ("b368/s245", &["morley", "move"]),
    ("b38/s23", &["pedestrianlife"]),
    ("b357/s238", &["pseudolife"]),
    ("b1357/s1357", &["replicator"]),
    ("b1357/s02468", &["replicator2", "fredkin"]),
    ("b2/s", &["seeds"]),
    ("b234/s", &["serviettes", "persianrug"]),
    ("b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e", &["snowflakes"]),
    ("b3678/s235678", &["stains"]),
    ("b3/s2-i34q", &["tlife"]),
    ("b5678/s45678", &["vote"]),
    ("b45678/s2345", &["walledcities"]),
    // Generations rules, so that they are refused as such.
    ("/2/3", &["briansbrain"]),
    ("345/2/4", &["starwars"]),
];

/// The notation that a name stands for. Both are in lower case.
pub(super) fn notation(name: &str) -> Option<&'static str> {
    let name = name.replace(['\'', '-', '_'], "");
    NAMES.iter().find(|(_, names)| names.contains(&name.as_str())).map(|&(notation, _)| notation)
}
