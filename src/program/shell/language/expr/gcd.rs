//! The greatest common divisor, by Lehmer's method.
//!
//! That of `num-bigint` takes one bit at a time, which is a minute for our largest numbers, and it
//! cannot be stopped. Lehmer runs Euclid's algorithm on the leading words alone for as long as they
//! decide the quotients, and then applies all of those steps to the whole numbers at once.

use hashlife::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

/// The leading bits that stand for a number. Sums of two such numbers must fit in an `i128`.
const LEADING_BITS: u64 = 124;

/// Calls `heed_stop` often, and fails if that does.
pub fn gcd<E>(a: BigInt, b: BigInt, heed_stop: impl Fn() -> Result<(), E>) -> Result<BigInt, E> {
    let (mut large, mut small) = (a.abs().max(b.abs()), a.abs().min(b.abs()));
    while !small.is_zero() {
        heed_stop()?;
        (large, small) = match certain_steps(&large, &small) {
            Some([[a, b], [c, d]]) => (&large * a + &small * b, &large * c + &small * d),
            None => (small.clone(), large % small),
        };
    }
    Ok(large)
}

/// The steps of Euclid's algorithm that the leading bits decide, as a matrix, if there are any.
fn certain_steps(large: &BigInt, small: &BigInt) -> Option<[[i128; 2]; 2]> {
    let dropped_bits = large.bits().checked_sub(LEADING_BITS)?;
    let (mut x, mut y) = ((large >> dropped_bits).to_i128()?, (small >> dropped_bits).to_i128()?);
    let [[mut a, mut b], [mut c, mut d]] = [[1, 0], [0, 1]];
    // The true quotient lies between these two, whatever the dropped bits are.
    while y + c != 0 && y + d != 0 && (x + a) / (y + c) == (x + b) / (y + d) {
        let quotient = (x + a) / (y + c);
        (a, c) = (c, a - quotient * c);
        (b, d) = (d, b - quotient * d);
        (x, y) = (y, x - quotient * y);
    }
    (b != 0).then_some([[a, b], [c, d]])
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_integer::Integer;

    #[test]
    fn agrees_with_the_binary_algorithm() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut number = || BigInt::from_signed_bytes_le(&Vec::from_iter((0..rng.u8(..90)).map(|_| rng.u8(..))));
        for _ in 0..500 {
            let common = number();
            let (a, b) = (number() * &common, number() * &common);
            assert_eq!(gcd(a.clone(), b.clone(), || Ok::<(), ()>(())), Ok(a.gcd(&b)));
        }
    }
}
