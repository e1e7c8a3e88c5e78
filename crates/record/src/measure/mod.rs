//! Figures about a crowd, from its recording. Each returns a summary for the terminal.
//!
//! `docs/measures.md` has the definitions.

mod bias;
mod density;
mod egress;
mod entropy;
mod flow;

pub use bias::{USUAL_NODES, bias, bias_rates_per_node};
pub use density::{DensityMap, density};
pub use egress::egress;
pub use entropy::{USUAL_RADIUS_M, entropy, mean_entropy};
pub use flow::flow;

use crate::{BadInput, Replay, Selection};
use std::ops::RangeInclusive;
use std::path::Path;

/// What every measure is given.
pub struct Request<'a> {
    pub replay: &'a mut Replay,
    pub selection: &'a Selection,
    pub csv: Option<&'a Path>,
}

/// The least of the ascending values that this share of them does not exceed.
pub fn quantile(ascending: &[f64], share: f64) -> f64 {
    let rank = (share * ascending.len() as f64 - 1e-9).ceil() as usize;
    ascending[rank.max(1) - 1]
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn check_option(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), BadInput> {
    let (least, most) = (range.start(), range.end());
    let refusal = || BadInput(format!("{name} is {value}: give {least} to {most}"));
    range.contains(&value).then_some(()).ok_or_else(refusal)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_quantile_is_the_time_by_which_that_share_is_out() {
        let times = Vec::from_iter((1..=20).map(f64::from));
        let quantiles = [0.0, 0.5, 0.51, 0.95, 1.0].map(|share| super::quantile(&times, share));
        assert_eq!(quantiles, [1.0, 10.0, 11.0, 19.0, 20.0]);
    }
}
