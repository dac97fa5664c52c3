//! A real number between two fractions, for the constants within `round`. Only a square root that is irrational makes
//! the two differ, and then by far less than any place that can be rounded to.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

/// The binary places of a square root.
const ROOT_BITS: usize = 96;

/// `lo / denominator ..= hi / denominator`, where the denominator is positive.
#[derive(Clone, Debug)]
pub struct Enclosure {
    lo: BigInt,
    hi: BigInt,
    denominator: BigInt,
}

fn power_of_ten(exponent: u8) -> BigInt {
    BigInt::from(10).pow(exponent.into())
}

impl Enclosure {
    /// `digits / 10^places`.
    pub fn exactly(digits: i128, places: u8) -> Enclosure {
        Enclosure { lo: digits.into(), hi: digits.into(), denominator: power_of_ten(places) }
    }

    /// A measure of what it costs to work with.
    pub fn bits(&self) -> usize {
        (self.lo.bits() + self.denominator.bits()) as usize
    }

    pub fn plus(&self, other: &Enclosure) -> Enclosure {
        let denominator = self.denominator.lcm(&other.denominator);
        let own_factor = &denominator / &self.denominator;
        let other_factor = &denominator / &other.denominator;
        Enclosure {
            lo: &self.lo * &own_factor + &other.lo * &other_factor,
            hi: &self.hi * own_factor + &other.hi * other_factor,
            denominator,
        }
    }

    pub fn times(&self, other: &Enclosure) -> Enclosure {
        let mut corners = [&self.lo * &other.lo, &self.lo * &other.hi, &self.hi * &other.lo, &self.hi * &other.hi];
        corners.sort();
        let [lo, _, _, hi] = corners;
        Enclosure { lo, hi, denominator: &self.denominator * &other.denominator }
    }

    /// `None` if it may be 0.
    pub fn reciprocal(&self) -> Option<Enclosure> {
        let denominator = Some(&self.lo * &self.hi).filter(Signed::is_positive)?;
        Some(Enclosure { lo: &self.denominator * &self.lo, hi: &self.denominator * &self.hi, denominator })
    }

    /// `None` if it may be negative.
    pub fn root(&self) -> Option<Enclosure> {
        if self.lo.is_negative() {
            return None;
        }
        let scaled = |end: &BigInt| (end * &self.denominator) << (2 * ROOT_BITS);
        let lo = scaled(&self.lo).sqrt();
        let square = scaled(&self.hi);
        let below = if self.lo == self.hi { lo.clone() } else { square.sqrt() };
        let hi = if &below * &below == square { below } else { below + 1 };
        Some(Enclosure { lo, hi, denominator: &self.denominator << ROOT_BITS })
    }

    /// Its digits when it is rounded to so many places, with halves away from zero. `None` if its ends disagree.
    pub fn rounded(&self, places: i8) -> Option<BigInt> {
        let scale = power_of_ten(places.max(0).unsigned_abs());
        let denominator = &self.denominator * power_of_ten(places.min(0).unsigned_abs());
        let rounded = |end: &BigInt| {
            let size: BigInt = (end.abs() * &scale * 2 + &denominator) / (&denominator * 2);
            if *end < BigInt::zero() { -size } else { size }
        };
        Some(rounded(&self.lo)).filter(|digits| *digits == rounded(&self.hi))
    }
}
