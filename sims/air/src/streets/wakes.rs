//! Röckle's first guess at the wind among buildings: a calm before each, a cavity and a wake behind
//! it, and a vortex in a street that is narrower than the cavity. The sizes are those of QES-Winds.

use super::cells::middle_m;
use super::layout::{Layout, WINDOW_CELLS};
use glam::{DVec2, Vec2, dvec2};
use libm::pow;
use rescuesim_sim_sdk::geometry::{Bounds, Solid};

/// In cavity lengths.
const WAKE: f64 = 3.0;
/// The backflow in a cavity or a street, over the wind at the roof. Röckle has 1, and measured
/// flows less than half of that.
const BACKFLOW: f64 = 0.5;
/// The eddies that a building sheds are this share of its height or its width. They stir the air
/// for so many of their own sizes round it, with at least this share of the free wind. Chosen with
/// the cube array of docs/air-trials.md in view.
const EDDY_SHARE: f64 = 0.1;
const SHEDDING_EDDIES: f64 = 7.5;
const LEAST_SHEAR: f32 = 0.5;

/// What the buildings round one cell do to its wind.
#[derive(Clone, Copy)]
pub struct Shelter {
    /// The lowest share of the free wind that any of their zones leaves.
    share: f32,
    /// The nearest wall downwind.
    ahead_m: f32,
    /// The nearest wall upwind, the cavity of its building, and the unit normal of that wall.
    behind_m: f32,
    cavity_m: f32,
    normal: Vec2,
    /// The wind at that building's roof over the wind here.
    roof_share: f32,
    eddy_m: f32,
}

impl Shelter {
    const NONE: Self = Self {
        share: 1.0,
        ahead_m: f32::INFINITY,
        behind_m: f32::INFINITY,
        cavity_m: 0.0,
        normal: Vec2::ZERO,
        roof_share: 1.0,
        eddy_m: 0.0,
    };

    /// The wind, and the diffusivity that its shear adds.
    pub fn disturb(&self, free: Vec2) -> (Vec2, f32) {
        let street_m = self.behind_m + self.ahead_m;
        let wind = if street_m < self.cavity_m {
            // A street turns over across its length, and lets the wind along it pass.
            let (across, place) =
                (free.project_onto_normalized(self.normal), self.behind_m / street_m);
            free - across * (1.0 + BACKFLOW as f32 * self.roof_share * 4.0 * place * (1.0 - place))
        } else {
            self.share * free
        };
        (wind, self.eddy_m * wind.distance(free).max(LEAST_SHEAR * free.length()))
    }
}

/// A building as the wind sees it.
struct Obstacle<'a> {
    solid: &'a Solid,
    downwind: DVec2,
    /// With x along the wind and y across it.
    extent: Bounds,
    cavity_m: f64,
    calm_m: f64,
}

impl<'a> Obstacle<'a> {
    fn new(solid: &'a Solid, downwind: DVec2) -> Self {
        let turned = solid.shape.rings[0].iter().map(|&corner| in_wind(corner, downwind));
        let extent = Bounds::around(turned);
        let (width_m, height_m) = (extent.size().y, solid.roof_m);
        let slimness = (solid.shape.area_m2() / width_m / height_m).clamp(0.3, 3.0);
        let cavity_m = 1.8 * width_m / (pow(slimness, 0.3) * (1.0 + 0.24 * width_m / height_m));
        let calm_m = 2.0 * width_m / (1.0 + 0.8 * width_m / height_m);
        Self { solid, downwind, extent, cavity_m, calm_m }
    }

    /// Round all its zones, in the map's axes.
    fn reach(&self) -> Bounds {
        let from = self.extent.min - dvec2(self.calm_m.max(self.cavity_m), 0.0);
        let to = self.extent.max + dvec2(WAKE * self.cavity_m, 0.0);
        let corners = [from, to, dvec2(from.x, to.y), dvec2(to.x, from.y)];
        Bounds::around(corners.map(|corner| self.downwind.rotate(corner)))
    }

    /// How far its nearest wall is downwind of a point, and upwind with that wall's normal.
    fn walls_from(&self, point: DVec2) -> (f64, f64, DVec2) {
        let (mut ahead_m, mut behind_m, mut normal) = (f64::INFINITY, f64::INFINITY, DVec2::ZERO);
        for edge in self.solid.shape.edges() {
            let [from, to] = [edge.from, edge.to].map(|end| in_wind(end - point, self.downwind));
            if (from.y > 0.0) != (to.y > 0.0) {
                let along_m = from.x + (to.x - from.x) * from.y / (from.y - to.y);
                if along_m > 0.0 {
                    ahead_m = ahead_m.min(along_m);
                } else if -along_m < behind_m {
                    (behind_m, normal) = (-along_m, (edge.to - edge.from).perp().normalize());
                }
            }
        }
        (ahead_m, behind_m, normal)
    }

    /// The share of the free wind at a distance before and behind it. `bulge` is 1 in its middle
    /// and 0 at its sides.
    fn share(
        &self,
        ahead_m: f64,
        behind_m: f64,
        bulge: f64,
        height_m: f64,
        roof_share: f64,
    ) -> f64 {
        let length_m = |longest_m: f64, top_m: f64| {
            longest_m * (bulge * (1.0 - height_m * height_m / (top_m * top_m)).max(0.0)).sqrt()
        };
        let lengths = behind_m / length_m(self.cavity_m, self.solid.roof_m);
        if lengths < 1.0 {
            -BACKFLOW * roof_share * (1.0 - lengths * lengths)
        } else if ahead_m < length_m(self.calm_m, 0.6 * self.solid.roof_m) {
            0.0
        } else if lengths < WAKE {
            1.0 - (lengths * lengths.sqrt()).recip()
        } else {
            1.0
        }
    }
}

fn in_wind(point: DVec2, downwind: DVec2) -> DVec2 {
    dvec2(downwind.dot(point), downwind.perp_dot(point))
}

/// For each level, and each column of the window. `solids` come with the direction of their wind.
pub fn shelters<'a>(
    layout: &Layout,
    solids: impl Iterator<Item = (&'a Solid, DVec2)>,
    wind_at: impl Fn(f64) -> f64,
) -> Vec<[Shelter; WINDOW_CELLS]> {
    let mut shelters = vec![[Shelter::NONE; WINDOW_CELLS]; layout.levels];
    let winds: Vec<f64> = (0..layout.levels).map(|level| wind_at(middle_m(level))).collect();
    for (solid, downwind) in solids {
        let obstacle = Obstacle::new(solid, downwind);
        let (Obstacle { extent, cavity_m, .. }, reach) = (&obstacle, obstacle.reach());
        let (roof_wind, eddy_m) =
            (wind_at(solid.roof_m), EDDY_SHARE * solid.roof_m.min(extent.size().y));
        let below_roof = (0..layout.levels).take_while(|&at| middle_m(at) < solid.roof_m).count();
        let beside = solid.shape.bounds().grown(SHEDDING_EDDIES * eddy_m);
        for column in layout.columns_within(beside.min, beside.max) {
            for shelters in &mut shelters[..below_roof] {
                shelters[column].eddy_m = shelters[column].eddy_m.max(eddy_m as f32);
            }
        }
        for column in layout.columns_within(reach.min, reach.max) {
            let point = layout.centre(column);
            let place = (in_wind(point, downwind).y - extent.min.y) / extent.size().y;
            let bulge = 4.0 * place * (1.0 - place);
            if bulge <= 0.0 {
                continue;
            }
            let (ahead_m, behind_m, normal) = obstacle.walls_from(point);
            for level in usize::from(layout.floors[column])..below_roof {
                let (shelter, roof_share) =
                    (&mut shelters[level][column], roof_wind / winds[level]);
                let share = obstacle.share(ahead_m, behind_m, bulge, middle_m(level), roof_share);
                shelter.share = shelter.share.min(share as f32);
                if share < 1.0 || behind_m < *cavity_m {
                    shelter.eddy_m = shelter.eddy_m.max(eddy_m as f32);
                }
                shelter.ahead_m = shelter.ahead_m.min(ahead_m as f32);
                if (behind_m as f32) < shelter.behind_m {
                    (shelter.behind_m, shelter.cavity_m) = (behind_m as f32, *cavity_m as f32);
                    (shelter.normal, shelter.roof_share) = (normal.as_vec2(), roof_share as f32);
                }
            }
        }
    }
    shelters
}
