//! Catagolue's object codes, such as `xq4_153`.
//!
//! After the prefix come the cells in extended Wechsler format: strips five rows high, a
//! character for each column with its top cell as bit 0. `z` starts the next strip, and `w`,
//! `x` and `y` with a digit stand for 2, 3 and 4 to 39 empty columns. With more states, each bit
//! [layer](crate::rule::Rule::layers_of) is spelt in turn, after a `_`.

use super::detect::Preview;
use super::header::Header;
use super::text::{Line, Text};
use crate::base::error::Fault;
use crate::base::geometry::Coord;
use crate::engine::kernel::bits;
use crate::engine::store::Store;
use crate::engine::tree::{Canvas, Tree};
use crate::rule::Rule;
use hashbrown::HashMap;
use std::collections::BTreeMap;

pub(super) fn is_own(preview: Preview) -> bool {
    let line = preview.first_row().to_ascii_lowercase();
    line.contains('_') && ["xs", "xp", "xq", "yl", "zz_", "ov_"].iter().any(|prefix| line.starts_with(prefix))
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let mut canvas = Canvas::new(store);
    let mut seen = false;
    while let Some(line) = text.next_line()? {
        let code = line.whole()?.to_ascii_lowercase();
        if code.is_empty() || code.starts_with('#') {
            if !code.is_empty() && !header.read_rule_line(line.whole()?, &line)? {
                header.add_hash_comment(line.whole()?)?;
            }
            continue;
        }
        if std::mem::replace(&mut seen, true) {
            return Err(line.error("the file holds more than one apgcode; choose one by its number, as in FILE:2"));
        }
        decode(&code, &line, header, &mut canvas)?;
    }
    Ok(canvas.finish()?)
}

fn decode(code: &str, line: &Line, header: &mut Header, canvas: &mut Canvas) -> Result<(), Fault> {
    let (prefix, cells) = code
        .split_once('_')
        .filter(|_| code.starts_with('x'))
        .ok_or_else(|| line.error("an apgcode that starts with yl, zz or ov holds no cells"))?;
    let number: u64 = prefix[2..].parse().map_err(|_| line.error("an apgcode has a number after xs, xp or xq"))?;
    let mut population = 0;
    if cells.contains('_') {
        for ((y, x), state) in layered_cells(cells, line, header)? {
            canvas.draw_state(&Coord::Small(x), &Coord::Small(y), 1, header.ruling.state(state, line)?)?;
            population += 1;
        }
    } else {
        read_layer(cells, line, |x, y| {
            population += 1;
            Ok(canvas.draw_bits(x, y, 1)?)
        })?;
    }
    if prefix.starts_with("xs") && number != population {
        return Err(line.error(format!("the apgcode promises {number} cells and holds {population}")));
    }
    Ok(())
}

/// The state at each (y, x).
fn layered_cells(layers: &str, line: &Line, header: &Header) -> Result<BTreeMap<(i64, i64), u32>, Fault> {
    let rule = header.ruling.rule().map(Rule::with_marks).filter(|rule| rule.states() > 2);
    let rule = rule.ok_or_else(|| {
        line.error("an apgcode of several layers needs its rule of more than two states; give that first")
    })?;
    let states: HashMap<u32, u32> = (1..rule.states()).map(|state| (rule.layers_of(state as u8), state)).collect();
    let no_state = || line.error(format!("the layers of the apgcode make a state that {rule} lacks"));
    let mut cells = BTreeMap::new();
    for (layer, bit) in layers.split('_').zip(0..) {
        read_layer(layer, line, |x, y| {
            *cells.entry((y, x)).or_default() |= 1u32.checked_shl(bit).ok_or_else(no_state)?;
            Ok(())
        })?;
    }
    cells.into_iter().map(|(cell, layers): (_, u32)| Ok((cell, *states.get(&layers).ok_or_else(no_state)?))).collect()
}

fn read_layer(layer: &str, line: &Line, mut draw: impl FnMut(i64, i64) -> Result<(), Fault>) -> Result<(), Fault> {
    let mut values = layer.chars().map(|character| {
        character
            .to_digit(36)
            .ok_or_else(|| line.error(format!("the character {character:?} has no meaning in an apgcode")))
    });
    let cut_short = || Err(line.error("the apgcode is cut short"));
    if layer.is_empty() {
        return cut_short().map(drop);
    }
    let (mut x, mut top) = (0, 0);
    while let Some(value) = values.next().transpose()? {
        match value {
            35 => (x, top) = (0, top + 5),
            34 => x += 4 + i64::from(values.next().unwrap_or_else(cut_short)?),
            32 | 33 => x += i64::from(value) - 30,
            column => {
                bits(column.into()).try_for_each(|row| draw(x, top + i64::from(row)))?;
                x += 1;
            }
        }
    }
    Ok(())
}

/// The extended Wechsler form of cells whose coordinates are from 0 to less than 2^31.
pub(crate) fn wechsler(cells: impl Iterator<Item = (i64, i64)>) -> String {
    // Strip, column and row in one word, which sorts several times as fast as a tuple.
    let mut cells: Vec<i64> = cells.map(|(x, y)| (y / 5) << 34 | x << 3 | (y % 5)).collect();
    cells.sort_unstable();
    let digit = |value: i64| char::from_digit(value as u32, 36).expect("it is below 36");
    let mut text = String::new();
    let (mut next_x, mut strip) = (0, 0);
    for column in cells.chunk_by(|a, b| a >> 3 == b >> 3) {
        let (own_strip, x) = (column[0] >> 34, column[0] >> 3 & i64::from(i32::MAX));
        while strip < own_strip {
            text.push('z');
            (next_x, strip) = (0, strip + 1);
        }
        let mut gap = x - next_x;
        while gap > 39 {
            text.push_str("yz");
            gap -= 39;
        }
        match gap {
            0 => {}
            1..4 => text.push(['0', 'w', 'x'][gap as usize - 1]),
            _ => text.extend(['y', digit(gap - 4)]),
        }
        text.push(digit(column.iter().map(|cell| 1 << (cell & 7)).sum()));
        next_x = x + 1;
    }
    if text.is_empty() { "0".into() } else { text }
}
