//! Pasquill's stability classes, and how widely each spreads a cloud.

use libm::pow;

/// `a x (1 + b x)^c` after x metres, as `[a, b, c]`.
type Curve = [f64; 3];

pub struct Class {
    /// Briggs (1973): sigma y, then sigma z.
    rural_plume: [Curve; 2],
    urban_plume: [Curve; 2],
    /// CCPS (1999): `a x^b` for sigma y, then for sigma z.
    puff: [[f64; 2]; 2],
    /// The typical Obukhov length is `a z0^b`.
    obukhov: [f64; 2],
    /// Our own guess.
    pub mixing_height_m: f64,
    /// Of potential temperature in stable air, K/m.
    pub gradient: Option<f64>,
}

/// In the order of [`Stability`].
pub const CLASSES: [Class; 6] = [
    Class {
        rural_plume: [[0.22, 0.0001, -0.5], [0.20, 0.0, 0.0]],
        urban_plume: [[0.32, 0.0004, -0.5], [0.24, 0.001, 0.5]],
        puff: [[0.18, 0.92], [0.60, 0.75]],
        obukhov: [-11.4, 0.10],
        mixing_height_m: 1500.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.16, 0.0001, -0.5], [0.12, 0.0, 0.0]],
        urban_plume: [[0.32, 0.0004, -0.5], [0.24, 0.001, 0.5]],
        puff: [[0.14, 0.92], [0.53, 0.73]],
        obukhov: [-26.0, 0.17],
        mixing_height_m: 1200.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.11, 0.0001, -0.5], [0.08, 0.0002, -0.5]],
        urban_plume: [[0.22, 0.0004, -0.5], [0.20, 0.0, 0.0]],
        puff: [[0.10, 0.92], [0.34, 0.71]],
        obukhov: [-123.0, 0.30],
        mixing_height_m: 1000.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.08, 0.0001, -0.5], [0.06, 0.0015, -0.5]],
        urban_plume: [[0.16, 0.0004, -0.5], [0.14, 0.0003, -0.5]],
        puff: [[0.06, 0.92], [0.15, 0.70]],
        obukhov: [f64::INFINITY, 0.0],
        mixing_height_m: 800.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.06, 0.0001, -0.5], [0.03, 0.0003, -1.0]],
        urban_plume: [[0.11, 0.0004, -0.5], [0.08, 0.0015, -0.5]],
        puff: [[0.04, 0.92], [0.10, 0.65]],
        obukhov: [123.0, 0.30],
        mixing_height_m: 400.0,
        gradient: Some(0.020),
    },
    Class {
        rural_plume: [[0.04, 0.0001, -0.5], [0.016, 0.0003, -1.0]],
        urban_plume: [[0.11, 0.0004, -0.5], [0.08, 0.0015, -0.5]],
        puff: [[0.02, 0.89], [0.05, 0.61]],
        obukhov: [26.0, 0.17],
        mixing_height_m: 200.0,
        gradient: Some(0.035),
    },
];

impl Class {
    pub fn inverse_obukhov(&self, roughness_m: f64) -> f64 {
        1.0 / (self.obukhov[0] * pow(roughness_m, self.obukhov[1]))
    }

    /// Sigma y and sigma z of a continuous release.
    pub fn plume_sigmas(&self, travel_m: f64, is_urban: bool) -> [f64; 2] {
        let curves = if is_urban { self.urban_plume } else { self.rural_plume };
        curves.map(|[a, b, c]| a * travel_m * power(1.0 + b * travel_m, c))
    }

    /// Sigma y and sigma z of a sudden release.
    pub fn puff_sigmas(&self, travel_m: f64) -> [f64; 2] {
        self.puff.map(|[a, b]| a * pow(travel_m, b))
    }
}

/// A root is many times quicker than `pow`, and most of Briggs's curves need no more.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        -1.0 => base.recip(),
        -0.5 => base.sqrt().recip(),
        _ => pow(base, exponent),
    }
}
