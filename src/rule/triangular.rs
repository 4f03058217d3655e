//! Rules on triangles, as LifeViewer writes them: `B45/S34xL`, `13/2/4LE`. They are HROT rules by another name.

use super::{Definition, counts, generations, larger};

/// The counts, from 0 to 12.
const COUNTS: &str = "0123456789xyz";
/// Each suffix, with the neighbours of a triangle that points down: the rows above it, through it and below it.
const NEIGHBOURHOODS: [(&str, [u32; 3]); 7] = [
    ("le", [0b00100, 0b01010, 0b00000]),
    ("lv", [0b11011, 0b10001, 0b01110]),
    ("li", [0b10101, 0b01010, 0b00100]),
    ("lo", [0b01010, 0b10001, 0b01010]),
    ("lr", [0b10001, 0b00000, 0b00100]),
    ("lb", [0b01110, 0b11011, 0b01010]),
    ("l", [0b11111, 0b11011, 0b01110]),
];

/// The rule, if text in lower case is in this notation.
pub(super) fn parse(text: &str) -> Option<Result<Definition, String>> {
    let (suffix, rows) = NEIGHBOURHOODS.into_iter().find(|(suffix, _)| text.ends_with(suffix))?;
    let body = &text[..text.len() - suffix.len()];
    // The letters among the counts would hide what the rest is.
    let plain = body.replace(['x', 'y', 'z'], "9");
    let (halves, states) = match generations::split(&plain) {
        Some((halves, states)) => (&body[plain.find(&halves)?..][..halves.len()], states),
        None => (body, "2"),
    };
    let is_counts = counts::looks_like(&plain) || plain.starts_with('g') && states != "2";
    (is_counts && !body.contains(['f', ','])).then(|| definition(halves, states, suffix, rows))
}

fn definition(halves: &str, states: &str, suffix: &str, rows: [u32; 3]) -> Result<Definition, String> {
    let (birth, survival) = counts::halves(halves)?;
    let neighbours = rows.iter().map(|row| row.count_ones() as usize).sum();
    let (birth, survival) = (counts_of(birth, neighbours)?, counts_of(survival, neighbours)?);
    let states = generations::number_of_states(states)?;
    let list = |counts: &[usize]| Vec::from_iter(counts.iter().map(usize::to_string)).join(",");
    // The mask has a bit for each cell of the 5x5 square but its centre.
    let mask = rows[0] << 14 | (rows[1] >> 3) << 12 | (rows[1] & 3) << 10 | rows[2] << 5;
    let hrot = larger::parse(&format!("r2,c{states},s{},b{},n@{mask:06x}l", list(&survival), list(&birth)))?;

    let [birth, survival] =
        [birth, survival].map(|counts| String::from_iter(counts.iter().map(|&at| &COUNTS[at..=at])));
    let halves = if states == 2 { format!("B{birth}/S{survival}") } else { format!("{survival}/{birth}/{states}") };
    Ok(Definition { name: halves + &suffix.to_ascii_uppercase(), ..hrot })
}

/// The counts that one half names, in order.
fn counts_of(half: &str, neighbours: usize) -> Result<Vec<usize>, String> {
    for letter in half.chars() {
        let count = COUNTS.find(letter).ok_or(format!("'{letter}' stands where a count should"))?;
        if count > neighbours {
            return Err(format!("a cell cannot have {count} neighbours"));
        }
    }
    Ok(COUNTS.match_indices(|letter| half.contains(letter)).map(|(count, _)| count).collect())
}
