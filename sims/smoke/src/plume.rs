//! What burning buildings put into the air.

use glam::Vec3;
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::geometry::Area;
use rescuesim_sim_sdk::settings::{CARBON_MONOXIDE, HEAT_OF_COMBUSTION, RADIANT_SHARE, SOOT};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;
use std::collections::BTreeMap;
use std::f64::consts::PI;

/// kg for each kg burnt. Our own guesses for mixed contents, between wood and plastics.
pub const YIELDS: [(&str, f32); 2] = [(SOOT, 0.04), (CARBON_MONOXIDE, 0.04)];
/// The share of the smoke that seeps out cool, at street level. Our own guess.
const LOW_SHARE: f64 = 0.15;
/// A fire's updraught takes all the smoke of the heat beyond this, W. Our own guess.
const MOST_SEEPING_W: f64 = 100e6;
/// Fresh air thins the smoke in a burning building: m3/s for each m2 of its ground. Our own guess.
const DRAUGHT: f64 = 0.1;
/// The air's work grows with the number of sources, so more fires than this share them.
const MOST_SEPARATE_FIRES: usize = 24;
/// The side of the squares that share a source, m. Smoke aloft need not be as exactly placed.
const LOW_PATCH_M: f32 = 96.0;
const ROOF_PATCH_M: f32 = 192.0;
/// A shared source keeps to multiples of this height, so that it stays the same source, m.
const HEIGHT_STEP_M: f32 = 1.5;

/// The two ways out of a building: the street-level openings, and the roof.
pub struct Outlets {
    low: Emission,
    roof: Emission,
}

impl Outlets {
    pub fn of(building: &Area) -> Self {
        let at_height = |height_m: f64| Emission {
            position: building.shape.centroid().extend(height_m.max(0.0)).as_vec3(),
            radius_m: (building.shape.area_m2() / PI).sqrt() as f32,
            vented: 1.0,
            ..Emission::default()
        };
        let floor_z = building.floor_z;
        Self { low: at_height(floor_z + HEAD_HEIGHT_M), roof: at_height(floor_z + building.height) }
    }

    /// The burnt fuel in the air inside, which is what then seeps out, mg/m3. Scale it by a yield.
    pub fn burnt_inside(&self, heat_w: f64) -> f32 {
        let ground_m2 = PI * f64::from(self.low.radius_m * self.low.radius_m);
        self.burnt(heat_w, 1.0).0.mass_kg * (1e6 / (DRAUGHT * ground_m2)) as f32
    }

    fn burnt(&self, heat_w: f64, cycle_s: f64) -> (Emission, Emission) {
        let through = |outlet: Emission, of_heat_w: f64, lift_w: f64| Emission {
            mass_kg: (of_heat_w * cycle_s / HEAT_OF_COMBUSTION) as f32,
            duration_s: cycle_s as f32,
            heat_w: lift_w as f32,
            ..outlet
        };
        let low_w = LOW_SHARE * heat_w.min(MOST_SEEPING_W);
        let lift_w = (1.0 - RADIANT_SHARE) * heat_w;
        (through(self.low, low_w, 0.0), through(self.roof, heat_w - low_w, lift_w))
    }
}

/// Where the fuel that fires of these heats burn in a cycle goes up. Scale it by a yield.
pub fn burnt(fires: &[(&Outlets, f64)], cycle_s: f64) -> Vec<Emission> {
    let (low, roof): (Vec<_>, Vec<_>) =
        fires.iter().map(|(outlets, heat_w)| outlets.burnt(*heat_w, cycle_s)).unzip();
    match fires.len() > MOST_SEPARATE_FIRES {
        true => [merged(low, LOW_PATCH_M), merged(roof, ROOF_PATCH_M)].concat(),
        false => [low, roof].concat(),
    }
}

/// Three or more in one square become one source in its middle.
fn merged(emissions: Vec<Emission>, side_m: f32) -> Vec<Emission> {
    let mut patches: BTreeMap<[i32; 2], Vec<Emission>> = BTreeMap::new();
    for emission in emissions {
        let patch = (emission.position.truncate() / side_m).floor().as_ivec2();
        patches.entry(patch.into()).or_default().push(emission);
    }
    let merge = |(patch, members): ([i32; 2], Vec<Emission>)| {
        if members.len() < 3 {
            return members;
        }
        let sum = |value: fn(&Emission) -> f32| members.iter().map(value).sum::<f32>();
        let mean_z = sum(|member| member.position.z) / members.len() as f32;
        let [x, y] = patch.map(|index| (index as f32 + 0.5) * side_m);
        vec![Emission {
            position: Vec3::new(x, y, (mean_z / HEIGHT_STEP_M).round() * HEIGHT_STEP_M),
            mass_kg: sum(|member| member.mass_kg),
            heat_w: sum(|member| member.heat_w),
            radius_m: side_m / 2.0,
            ..members[0]
        }]
    };
    patches.into_iter().flat_map(merge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{DVec2, dvec2};
    use rescuesim_sim_sdk::geometry::{AreaId, AreaKind, Polygon};

    #[test]
    fn a_burning_district_has_few_sources_which_keep_its_mass_and_heat() {
        let house = |corner: DVec2| {
            let shape = Polygon::rectangle(corner, corner + 12.0);
            Outlets::of(&Area::new(AreaId(1), AreaKind::Building, shape))
        };
        let corners = (0..400).map(|n| 16.0 * dvec2(f64::from(n % 20), f64::from(n / 20)));
        let houses: Vec<_> = corners.chain([DVec2::splat(1000.0)]).map(house).collect();
        let sources = burnt(&houses.iter().map(|house| (house, 17.7e6)).collect::<Vec<_>>(), 2.0);
        assert_eq!(sources.len(), 4 * 4 + 2 * 2 + 2);
        assert_eq!(sources.last().unwrap().position, Vec3::new(1006.0, 1006.0, 3.0));
        let sum = |value: fn(&Emission) -> f32| sources.iter().map(value).sum::<f32>();
        assert!((sum(|source| source.mass_kg) / 802.0 - 1.0).abs() < 1e-4);
        assert!((sum(|source| source.heat_w) / (401.0 * 0.7 * 17.7e6) - 1.0).abs() < 1e-4);
    }
}
