//! A cloud at the moments of a long cycle at which people are warned of it.

use crate::warnings::INTERVAL_S;

#[derive(Clone, Debug)]
pub struct Glimpse {
    pub layer: String,
    /// Of the cycle, that has passed.
    pub share: f64,
}

/// In order of time. A cycle with at most one warning needs none.
pub fn glimpses(substance: &str, cycle_s: f64) -> Vec<Glimpse> {
    let count = (cycle_s / INTERVAL_S).ceil() as u32;
    let glimpse = |number: u32| Glimpse {
        layer: format!("{substance}.glimpse{number}"),
        share: f64::from(number) / f64::from(count),
    };
    (1..=count).filter(|_| count > 1).map(glimpse).collect()
}
