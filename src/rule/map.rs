//! Rules written as a whole truth table: `MAP` with base64, and Wolfram's `W110`.

use super::parse::TwoState;
use super::table::{CENTRE, Table};
use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

// The cells that form a MAP's index, from its highest bit to its lowest.
const MOORE: &[u16] = &[256, 128, 64, 32, 16, 8, 4, 2, 1];
const VON_NEUMANN: &[u16] = &[128, 32, 16, 8, 2];
/// Golly's two-state algorithms read a hexagonal MAP bottom row first.
const HEXAGONAL: &[u16] = &[2, 1, 32, 16, 8, 256, 128];
/// Its multi-state algorithms read one in reading order.
const HEXAGONAL_MULTISTATE: &[u16] = &[256, 128, 32, 16, 8, 2, 1];

/// Which of the two orders a hexagonal MAP is in.
#[derive(Clone, Copy)]
pub(super) enum Order {
    TwoState,
    Multistate,
    /// Read as part of a multi-state rule, and named as a two-state rule.
    Converted,
}

pub(super) fn starts_like(text: &str) -> bool {
    text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map"))
}

/// Whether text is `MAP` and data of a MAP's length.
pub(super) fn is_whole(text: &str) -> bool {
    starts_like(text) && matches!(text[3..].trim_end_matches('=').len(), 86 | 22 | 6)
}

/// Parses the base64 after `MAP`.
pub(super) fn parse_map(data: &str, order: Order) -> Result<TwoState, String> {
    let data = data.trim_end_matches('=');
    let (read_order, write_order) = match data.len() {
        86 => (MOORE, MOORE),
        22 => match order {
            Order::TwoState => (HEXAGONAL, HEXAGONAL),
            Order::Multistate => (HEXAGONAL_MULTISTATE, HEXAGONAL_MULTISTATE),
            Order::Converted => (HEXAGONAL_MULTISTATE, HEXAGONAL),
        },
        6 => (VON_NEUMANN, VON_NEUMANN),
        length => return Err(format!("MAP takes 86, 22 or 6 characters, not {length},")),
    };
    let bytes = BASE64.decode(data).map_err(|_| "the data after MAP is not base64")?;
    let table = Table::from_fn(|cells| {
        let index = index(cells, read_order);
        bytes[index / 8] & (0x80 >> (index % 8)) != 0
    });
    let neighbours = read_order.iter().sum::<u16>() - CENTRE;
    Ok(TwoState { name: name_in(write_order, table), table, neighbours })
}

/// The MAP of a table, on the whole square.
pub(super) fn name_of(table: Table) -> String {
    name_in(MOORE, table)
}

fn name_in(order: &[u16], table: Table) -> String {
    let mut bytes = vec![0u8; (1 << order.len()) / 8];
    for index in (0..512).filter(|&cells| table.next(cells)).map(|cells| index(cells, order)) {
        bytes[index / 8] |= 0x80 >> (index % 8);
    }
    format!("MAP{}", BASE64.encode(bytes))
}

fn index(cells: u16, order: &[u16]) -> usize {
    order.iter().fold(0, |index, bit| index * 2 + usize::from(cells & bit != 0))
}

/// The canonical name and the table for the digits after `W`. Live cells stay, and the row
/// above decides births, so the plane records the automaton's history.
pub(super) fn parse_wolfram(digits: &str) -> Result<(String, Table), String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("a Wolfram rule needs an even number up to 254")?;
    let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
    Ok((format!("W{number}"), table))
}
