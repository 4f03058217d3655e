//! Fitting a polynomial on each residue class to the populations of generations in a row.
//!
//! With the right period as the lag, each round of differences lowers the degree by one. So a law
//! of degree d is a lag at which d + 1 rounds leave nothing.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

/// For each degree, the weights of the terms in the difference that vanishes.
const VANISHING: [&[i64]; 3] = [&[-1, 1], &[1, -2, 1], &[-1, 3, -3, 1]];

/// A law, with the populations that it was fitted to. Times count from the first of those.
pub(super) struct Fit {
    pub degree: usize,
    pub period: usize,
    pub populations: Vec<BigInt>,
}

impl Fit {
    /// The law of least period, if one is borne out by at least a period and a quarter of all the
    /// populations, beyond those that fix it.
    pub fn of(populations: &[BigInt]) -> Option<Self> {
        // The low bits are enough to search by.
        let low: Vec<i64> =
            populations.iter().map(|count| count.iter_u64_digits().next().unwrap_or(0) as i64).collect();
        let holds = |period: usize, weights: &[i64]| {
            let tests = low.len().saturating_sub((weights.len() - 1) * period);
            let difference = |time: usize| {
                let terms = low[time..].iter().step_by(period).zip(weights);
                terms.fold(0i64, |sum, (count, weight)| sum.wrapping_add(count.wrapping_mul(*weight)))
            };
            tests >= period.max(low.len() / 4) && (0..tests).all(|time| difference(time) == 0)
        };
        (1..=low.len() / 2).find_map(|period| {
            let degree = VANISHING.iter().position(|weights| holds(period, weights))?;
            Some(Self { degree, period, populations: populations.to_vec() })
        })
    }

    /// The law of populations that are known to repeat from the first after the last.
    pub fn of_cycle(populations: Vec<BigInt>) -> Self {
        let count = populations.len();
        let repeats_in = |&lag: &usize| count.is_multiple_of(lag) && populations[lag..] == populations[..count - lag];
        Self { degree: 0, period: (1..count).find(repeats_in).unwrap_or(count), populations }
    }

    /// The first population of a residue class, its first difference, and so on up to the degree.
    fn differences(&self, residue: usize) -> Vec<BigInt> {
        let class = self.populations[residue..].iter().step_by(self.period);
        let mut terms: Vec<BigInt> = class.take(self.degree + 1).cloned().collect();
        for round in 1..terms.len() {
            for index in (round..terms.len()).rev() {
                terms[index] = &terms[index] - &terms[index - 1];
            }
        }
        terms
    }

    /// The population that the law gives for any time, by Newton's formula.
    pub fn at(&self, time: &BigInt) -> BigInt {
        let (periods, residue) = time.div_mod_floor(&self.period.into());
        let residue = usize::try_from(residue).expect("it is below the period");
        let (mut population, mut binomial) = (BigInt::zero(), BigInt::from(1));
        for (order, difference) in self.differences(residue).into_iter().enumerate() {
            population += difference * &binomial;
            binomial = binomial * (&periods - order) / (order + 1);
        }
        population
    }

    /// The mean of the leading coefficients, as a numerator and a denominator in lowest terms.
    pub fn coefficient(&self) -> (BigInt, BigInt) {
        let sum: BigInt = (0..self.period).filter_map(|residue| self.differences(residue).pop()).sum();
        let factorial: usize = (1..=self.degree).product();
        let divisor = BigInt::from(self.period).pow(self.degree as u32 + 1) * factorial;
        let common = sum.gcd(&divisor);
        (sum / &common, divisor / common)
    }
}
