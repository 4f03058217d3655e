//! What follows the N of a Larger than Life rule: a shape's letter, or a mask or weights in hex.

/// The greatest ranges of the triangular and Gaussian neighbourhoods, as in Golly.
const LONGEST_TRIANGULAR: u32 = 250;
const LONGEST_GAUSSIAN: u32 = 50;

/// The fields are those of [`Larger`](crate::rule::Larger).
pub(super) struct Neighbourhood {
    pub reach: u32,
    pub weights: Vec<i32>,
    pub flips: bool,
    pub state_weights: Vec<i32>,
    /// The highest count that the rule may name.
    pub greatest_count: i32,
}

impl Neighbourhood {
    /// Parses lower-case ASCII. The range is at most 500, so that no count overflows.
    pub fn parse(text: &str, range: u32, states: u32, counts_itself: bool) -> Result<Self, String> {
        let (kind, data) = text.split_at_checked(1).ok_or("a neighbourhood must follow N")?;
        let mut state_weights: Vec<i32> = (0..states).map(|state| i32::from(state == 1)).collect();
        let (mut reach, mut flips) = (range, false);
        let r = range as i32;
        let mut weights = match kind {
            "@" => mask(without_lattice(data, &mut flips), range)?,
            "w" => {
                let (of_cells, of_states) = data.split_once(',').map_or((data, None), |both| (both.0, Some(both.1)));
                if let Some(digits) = of_states {
                    state_weights = hex_digits(without_lattice(digits, &mut flips))?;
                }
                if state_weights.len() != states as usize {
                    return Err(format!("the weights of {states} states take {states} hex digits"));
                }
                signed_weights(without_lattice(of_cells, &mut flips), range)?
            }
            _ if !data.is_empty() => return Err("only N@ and NW take more than one character".into()),
            "l" if range > LONGEST_TRIANGULAR => return Err(format!("NL takes a range up to {LONGEST_TRIANGULAR}")),
            "l" => {
                (reach, flips) = (2 * range, true);
                let half_width = |y: i32| if y < 0 { 2 * r + 1 + y } else { 2 * r - y };
                square(2 * r, |x, y| i32::from(y.abs() <= r && x.abs() <= half_width(y)))
            }
            "g" if range > LONGEST_GAUSSIAN => return Err(format!("NG takes a range up to {LONGEST_GAUSSIAN}")),
            "g" => square(r, |x, y| (r + 1 - x.abs()) * (r + 1 - y.abs())),
            _ => {
                let holds = shape(kind).ok_or(format!("N{} is not a neighbourhood", kind.to_ascii_uppercase()))?;
                square(r, |x, y| i32::from(holds(x, y, r)))
            }
        };

        let centre = weights.len() / 2;
        let itself = i32::from(counts_itself);
        match kind {
            "w" => {}
            "g" => weights[centre] += itself,
            _ => weights[centre] = itself,
        }
        let positive: i32 = weights.iter().filter(|&&weight| weight > 0).sum();
        let heaviest_state = state_weights.iter().copied().max().unwrap_or(1);
        // M1 adds nothing to NW's counts, yet Golly lets the rule name one more.
        let greatest_count = positive * heaviest_state + if kind == "w" { itself } else { 0 };
        Ok(Self { reach, weights, flips, state_weights, greatest_count })
    }
}

/// Whether the offset (x, y) is in a shape of range r.
fn shape(letter: &str) -> Option<fn(i32, i32, i32) -> bool> {
    Some(match letter {
        "m" => |_, _, _| true,
        "n" => |x, y, r| x.abs() + y.abs() <= r,
        "c" => |x, y, r| x * x + y * y <= r * r + r,
        "2" => |x, y, r| x * x + y * y <= r * r,
        "+" => |x, y, _| x == 0 || y == 0,
        "x" => |x, y, _| x.abs() == y.abs(),
        "*" => |x, y, _| x == 0 || y == 0 || x.abs() == y.abs(),
        "#" => |x, y, _| x.abs() == 1 || y.abs() == 1,
        "b" => |x, y, _| (x + y) % 2 != 0,
        "d" => |x, y, _| (x + y) % 2 == 0,
        "h" => |x, y, r| (x - y).abs() <= r,
        "a" => |x, y, _| x == 0 || y == 0 || x == y,
        "3" => |x, y, _| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
        _ => return None,
    })
}

/// The weights of a square, in reading order.
fn square(reach: i32, weight: impl Fn(i32, i32) -> i32) -> Vec<i32> {
    (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))).map(|(x, y)| weight(x, y)).collect()
}

/// Data without its final L, for triangles, or H, for hexagons. Only L changes the rule.
fn without_lattice<'a>(data: &'a str, flips: &mut bool) -> &'a str {
    *flips |= data.ends_with('l');
    data.strip_suffix(['l', 'h']).unwrap_or(data)
}

/// A bit for each cell but the centre.
fn mask(data: &str, range: u32) -> Result<Vec<i32>, String> {
    let (digits, needed) = (hex_digits(data)?, (range * (range + 1)) as usize);
    if digits.len() != needed {
        return Err(format!("N@ takes {needed} hex digits at range {range}, not {},", digits.len()));
    }
    let mut weights: Vec<i32> = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
    weights.insert(weights.len() / 2, 0);
    Ok(weights)
}

/// One digit or two for each cell, whose top bit is a sign.
fn signed_weights(data: &str, range: u32) -> Result<Vec<i32>, String> {
    let (digits, cells) = (hex_digits(data)?, (2 * range as usize + 1).pow(2));
    let signed = |value: i32, sign: i32| if value >= sign { sign - value } else { value };
    match digits.len() {
        length if length == cells => Ok(digits.iter().map(|&digit| signed(digit, 0x8)).collect()),
        length if length == 2 * cells => Ok(digits.chunks(2).map(|two| signed(two[0] * 16 + two[1], 0x80)).collect()),
        length => Err(format!("NW takes {cells} or {} hex digits at range {range}, not {length},", 2 * cells)),
    }
}

fn hex_digits(data: &str) -> Result<Vec<i32>, String> {
    let digit = |c: char| c.to_digit(16).ok_or_else(|| format!("'{c}' stands where a hex digit should"));
    data.chars().map(|c| Ok(digit(c)? as i32)).collect()
}
