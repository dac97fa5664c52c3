//! The units that decimals are counted in. A coarse unit keeps codes small: quarters of an hour are 0, 1, 2, and not 0,
//! 25, 50.

use num_integer::Integer;

/// `multiple / 10^places`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub multiple: u32,
    pub places: u8,
    /// A value prints with at least so many digits after its point, as what it was worked out from was written.
    pub written_places: u8,
}

impl Unit {
    pub const ONE: Unit = Unit::of_places(0);
    /// With more places, not even 1 would fit 64 bits.
    pub const MOST_PLACES: u8 = 18;

    pub const fn of_places(places: u8) -> Unit {
        Unit { multiple: 1, places, written_places: places }
    }

    pub fn is_whole(self) -> bool {
        self.places == 0
    }

    /// The digits of a value with this code, when it is written with so many places, which are at least the unit's.
    pub fn digits(self, code: i64, places: u8) -> Option<i128> {
        (i128::from(code) * i128::from(self.multiple)).checked_mul(10i128.pow((places - self.places).into()))
    }

    /// The unit `digits / 10^places`, or a divisor of it if that has too many digits.
    pub fn dividing(mut digits: u128, mut places: u8, written_places: u8) -> Unit {
        while places > 0 && digits.is_multiple_of(10) {
            digits /= 10;
            places -= 1;
        }
        Unit { multiple: u32::try_from(digits).unwrap_or(1).max(1), places, written_places }
    }

    /// The coarsest unit that these values, each a code in its own unit, are all multiples of.
    pub fn common(values: impl Iterator<Item = (Unit, i64)> + Clone) -> Unit {
        let places = values.clone().map(|(unit, _)| unit.places).max().unwrap_or(0);
        let written_places = values.clone().map(|(unit, _)| unit.written_places).max().unwrap_or(0);
        let digits = values.map(|(unit, code)| unit.digits(code, places).map_or(1, i128::unsigned_abs));
        Unit::dividing(digits.fold(0, |divisor, digits| divisor.gcd(&digits)), places, written_places)
    }

    /// The code in another unit of the value with this code. `None` if it has none there, or none within 64 bits.
    pub fn recode(self, code: i64, to: Unit) -> Option<i64> {
        if (self.multiple, self.places) == (to.multiple, to.places) {
            return Some(code);
        }
        let places = self.places.max(to.places);
        let (quotient, remainder) = self.digits(code, places)?.div_rem(&to.digits(1, places)?);
        if remainder == 0 { quotient.try_into().ok() } else { None }
    }

    /// The unit of a product of codes. `None` if it is too fine, or its multiple too large.
    pub fn times(self, other: Unit) -> Option<Unit> {
        let multiple = self.multiple.checked_mul(other.multiple)?;
        let written_places = self.written_places.max(other.written_places);
        let product = Unit::dividing(multiple.into(), self.places + other.places, written_places);
        (product.places <= Unit::MOST_PLACES).then_some(product)
    }

    pub fn show(self, code: i128) -> String {
        let digits = code.unsigned_abs().saturating_mul(self.multiple.into());
        let digits = format!("{digits:0width$}", width = usize::from(self.places) + 1);
        let (whole, fraction) = digits.split_at(digits.len() - usize::from(self.places));
        let fraction = format!("{:0<width$}", fraction.trim_end_matches('0'), width = self.written_places.into());
        let sign = if code < 0 { "-" } else { "" };
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{whole}{point}{fraction}")
    }
}

#[cfg(test)]
mod tests {
    use super::Unit;

    #[test]
    fn a_common_unit_is_the_coarsest_and_keeps_the_written_places() {
        let quarter = Unit { multiple: 25, ..Unit::of_places(2) };
        let common = Unit::common([(quarter, 1), (Unit::of_places(1), 75), (Unit::ONE, 0)].into_iter());
        assert_eq!(common, quarter);
        assert_eq!(Unit::of_places(1).recode(75, common), Some(30));
        assert_eq!(Unit::of_places(1).recode(3, common), None);
        assert_eq!([-2, 0, 31].map(|code| common.show(code)), ["-0.50", "0.00", "7.75"]);
        assert_eq!(quarter.times(Unit::of_places(1)).unwrap().show(3), "0.075");
    }
}
