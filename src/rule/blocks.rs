//! Rules that are a list of 16 numbers: Margolus's, on blocks of 2x2 cells, and partitioned ones (PCA), whose cells
//! have four parts. Both become decision trees.

use super::decision::SQUARE;
use super::{DecisionTree, Definition, Family};

const PCA: &str = "2pca4,";
/// How MCell starts a Margolus rule.
const MCELL: &str = "ms,d";

/// Tells a rule in these notations, however faulty, from any other. It is given in lower case.
pub(super) fn looks_like(text: &str) -> bool {
    let is_list = |list: &str| list.starts_with(|c: char| c.is_ascii_digit()) && list.contains([',', ';']);
    text.starts_with(PCA) || text.starts_with(MCELL) || text.strip_prefix('m').is_some_and(is_list)
}

pub(super) fn parse(text: &str) -> Result<Definition, String> {
    let list = [PCA, MCELL, "m"].iter().find_map(|start| text.strip_prefix(start)).unwrap_or(text);
    let numbers: Vec<&str> = list.strip_suffix([',', ';']).unwrap_or(list).split([',', ';']).collect();
    if numbers.len() != 16 {
        return Err(format!("16 numbers are needed, not {},", numbers.len()));
    }
    let mut table = [0; 16];
    for (place, number) in numbers.iter().enumerate() {
        let number = number.parse().ok().filter(|&number| number < 16);
        table[place] = number.ok_or(format!("number {} of the 16 is not one from 0 to 15", place + 1))?;
    }
    let list = table.map(|number| number.to_string()).join(",");
    if text.starts_with(PCA) {
        partitioned(format!("2PCA4,{list}"), table)
    } else {
        margolus(format!("M{list}"), table)
    }
}

fn margolus(name: String, table: [u8; 16]) -> Result<Definition, String> {
    let strobes = table[0] != 0;
    if strobes && (table[0], table[15]) != (15, 0) {
        return Err("the first number must be 0, or else 15 with 0 as the last,".into());
    }
    // As under B0, the cells stored are those that differ from the background.
    let next_block = |time: usize, block: u8| match (strobes, time) {
        (false, _) => table[usize::from(block)],
        (true, 0) => 15 - table[usize::from(block)],
        (true, _) => table[usize::from(15 - block)],
    };
    let tree = DecisionTree::patched(2, |time, place| {
        // Blocks start at odd coordinates in odd generations.
        let own = (if time == 0 { place } else { 3 - place }) as i8;
        let read = |block: u8, (dx, dy): (i8, i8), state: u8| match (own % 2 + dx, own / 2 + dy) {
            (x @ 0..=1, y @ 0..=1) => block | state << (x + 2 * y),
            _ => block,
        };
        DecisionTree::of(2, &SQUARE, read, |block| next_block(time, block) >> own & 1)
    });
    Ok(Definition { strobes, has_b0: strobes, ..Definition::new(name, 2, Family::Decided(tree)) })
}

fn partitioned(name: String, table: [u8; 16]) -> Result<Definition, String> {
    const NEIGHBOURS: [(i8, i8); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
    // Each neighbour hands over one of its parts, which becomes the opposite one.
    let read = |parts: u8, input, state: u8| {
        let side = NEIGHBOURS.iter().position(|&own| own == input).unwrap_or(0);
        parts | (state >> side & 1) << (side ^ 2)
    };
    Definition::decided(name, 16, DecisionTree::of(16, &NEIGHBOURS, read, |parts| table[usize::from(parts)]))
}
