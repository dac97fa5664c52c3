//! An estimate of a count. It is kept as a logarithm, since a count can be far past the range of a float.

use std::f64::consts::LN_10;

/// An interval that reaches no further than this from the estimate, as a share of it, needs no more work.
const CLOSE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The natural logarithm of the count.
    pub log: f64,
    /// How far the 95% interval reaches to each side of `log`. `None` if the samples don't support one.
    pub log_margin: Option<f64>,
}

impl Estimate {
    pub fn is_close(self) -> bool {
        self.log_margin.is_some_and(|margin| margin <= CLOSE)
    }

    /// With three digits, such as `2.41e9`.
    pub fn value(self) -> String {
        scientific(self.log, f64::round)
    }

    /// The two ends, rounded outwards.
    pub fn interval(self) -> Option<[String; 2]> {
        // Runs that all agree have an interval too, since their floats are not exact.
        let margin = self.log_margin?.max(1e-9);
        Some([scientific(self.log - margin, f64::floor), scientific(self.log + margin, f64::ceil)])
    }
}

fn scientific(log: f64, round: fn(f64) -> f64) -> String {
    let exponent = (log / LN_10).floor();
    let digits = round(100.0 * (log - exponent * LN_10).exp());
    if digits >= 1000.0 { format!("1.00e{}", exponent + 1.0) } else { format!("{:.2}e{exponent}", digits / 100.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_rounded_outwards_and_may_cross_a_power_of_ten() {
        let estimate = Estimate { log: 9.996e20f64.ln(), log_margin: Some(0.001) };
        assert_eq!(estimate.value(), "1.00e21");
        assert_eq!(estimate.interval().unwrap(), ["9.98e20", "1.01e21"]);
        assert_eq!(Estimate { log: 2000.0 * 2f64.ln(), log_margin: None }.value(), "1.15e602");
    }
}
