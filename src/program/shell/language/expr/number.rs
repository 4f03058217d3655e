//! How numbers are written, and arithmetic that refuses to outgrow its limit.

use hashlife::{BigInt, limits};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// Numbers have at most this many bits: enough for the population of the largest pattern.
const BITS: u64 = 2 * limits::BITS + 64;

fn too_large() -> String {
    format!("the number is too large: the limit is 2^{BITS}")
}

/// `1_000`, `1,000`, `1e3` or `2.5e9`.
pub fn literal(token: &str) -> Result<BigInt, String> {
    if let Ok(plain) = token.parse::<u64>() {
        return Ok(plain.into());
    }
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) =
        token.split_once(['e', 'E']).map_or((token, None), |(mantissa, exponent)| (mantissa, Some(exponent)));
    let (whole, fraction) =
        mantissa.split_once('.').map_or((mantissa, None), |(whole, fraction)| (whole, Some(fraction)));
    let exponent = exponent.map(|exponent| exponent.strip_prefix('+').unwrap_or(exponent));
    if !whole.split([',', '_']).chain(fraction).chain(exponent).all(is_digits) {
        return Err("this is not a whole number; those look like 1000, 1_000, 1,000, 1e3 or 10^3".into());
    }
    let in_threes = whole.split(',').enumerate().all(|(index, group)| {
        is_digits(group) && if index == 0 { group.len() <= 3 && !group.starts_with('0') } else { group.len() == 3 }
    });
    if whole.contains(',') && !in_threes {
        return Err("a comma may only separate groups of three digits".into());
    }
    if fraction.is_some() && exponent.is_none() {
        return Err("a decimal point needs an exponent that makes the number whole, as in 2.5e9".into());
    }
    let fraction = fraction.unwrap_or("").trim_end_matches('0');
    let exponent: u64 = exponent.unwrap_or("0").parse().map_err(|_| too_large())?;
    let zeros = exponent.checked_sub(fraction.len() as u64).ok_or("this is not a whole number")?;
    if (whole.len() + fraction.len()) as u64 > BITS / 3 {
        return Err(too_large());
    }
    let digits = (whole.replace([',', '_'], "") + fraction).parse().expect("only digits are left");
    apply("*", digits, apply("^", 10.into(), zeros.into())?)
}

pub fn apply(operator: &str, a: BigInt, b: BigInt) -> Result<BigInt, String> {
    let value = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" if a.bits() + b.bits() > BITS + 1 => return Err(too_large()),
        "*" => a * b,
        "/" | "%" if b.is_zero() => return Err("division by zero".into()),
        "/" => a.div_floor(&b),
        "%" => a.mod_floor(&b),
        _ if b.is_negative() => return Err("a negative power is not a whole number".into()),
        // 0, 1 and -1 stay small under any power.
        _ if a.bits() <= 1 => a.pow(if b.is_zero() { 0 } else { 2 - u32::from(b.is_odd()) }),
        _ => a.pow(b.to_u32().filter(|&power| (a.bits() - 1) * u64::from(power) < BITS).ok_or_else(too_large)?),
    };
    if value.bits() > BITS { Err(too_large()) } else { Ok(value) }
}

pub fn compare(operator: &str, [a, b]: &[BigInt; 2]) -> bool {
    match operator {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        _ => a >= b,
    }
}
