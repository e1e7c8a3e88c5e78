//! How terrain bends the wind: the least change that keeps the mass of the air in a layer that is
//! thin over hills and deep in valleys (Sherman 1978).

use glam::{DMat2, DVec2, UVec2, dvec2};
use rescuesim_sim_sdk::geometry::{Bounds, Relief};

const MOST_NODES_A_SIDE: f64 = 128.0;
/// The top of the layer follows the ground as averaged over this many nodes each way.
const SMOOTHING_NODES: usize = 16;
const SWEEPS: usize = 400;
const OVER_RELAXATION: f64 = 1.9;

pub struct Hills {
    pub relief: Relief,
    /// Both components of the wind, for a measured wind of 1 along x and of 1 along y.
    winds: [[Relief; 2]; 2],
}

impl Hills {
    pub fn new(relief: &Relief, watched: Bounds) -> Self {
        let region = watched.grown(watched.size().max_element() / 4.0 + relief.cell_m);
        let cell_m = (region.size().max_element() / MOST_NODES_A_SIDE).max(relief.cell_m);
        let size = (region.size() / cell_m).ceil().as_uvec2() + 1;
        let nodes = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let mean_height = |node: UVec2| {
            relief.around(region.min + node.as_dvec2() * cell_m, cell_m / 3.0).iter().sum::<f64>()
                / 4.0
        };
        let columns = size.x as usize;
        let depths = layer_depths(&nodes.map(mean_height).collect::<Vec<_>>(), columns, cell_m);
        let as_field = |heights| Relief { first: region.min, cell_m, columns: size.x, heights };
        let winds = [DVec2::X, DVec2::Y].map(|wind| balanced(&depths, columns, wind).map(as_field));
        Self { relief: relief.clone(), winds }
    }

    /// Turns the measured wind into the wind at a point.
    pub fn bend(&self, point: DVec2) -> DMat2 {
        let [x, y] =
            self.winds.each_ref().map(|[x, y]| dvec2(x.height_at(point), y.height_at(point)));
        DMat2::from_cols(x, y)
    }
}

/// Our own choice: the layer is twice as deep as the highest hill, and at least four cells.
fn layer_depths(ground: &[f64], columns: usize, cell_m: f64) -> Vec<f64> {
    let smooth = smoothed(&smoothed(ground, 1, columns), columns, ground.len() / columns);
    let hills: Vec<f64> = ground.iter().zip(smooth).map(|(own, mean)| own - mean).collect();
    let depth_m = hills.iter().fold(4.0 * cell_m, |most, hill| most.max(2.0 * hill.abs()));
    hills.into_iter().map(|hill| depth_m - hill).collect()
}

/// Along the axis that has this stride and length. The window stays even, so a plane stays as it is.
fn smoothed(values: &[f64], stride: usize, length: usize) -> Vec<f64> {
    let mean = |node: usize| {
        let place = node / stride % length;
        let reach = SMOOTHING_NODES.min(place).min(length - 1 - place);
        let window = values[node - reach * stride..=node + reach * stride].iter().step_by(stride);
        window.sum::<f64>() / (2 * reach + 1) as f64
    };
    (0..values.len()).map(mean).collect()
}

/// Both components at each node. At the edge the potential is 0, so air may come and go.
fn balanced(depths: &[f64], columns: usize, wind: DVec2) -> [Vec<f32>; 2] {
    let is_inner = |node: &usize| (1..columns - 1).contains(&(node % columns));
    let inner = (columns..depths.len() - columns).filter(is_inner);
    let mut potential = vec![0.0; depths.len()];
    for node in (0..SWEEPS).flat_map(|_| inner.clone()) {
        let sides = [
            (node + 1, wind.x),
            (node - 1, -wind.x),
            (node + columns, wind.y),
            (node - columns, -wind.y),
        ];
        let (mut outflow, mut openings) = (0.0, 0.0);
        for (other, outwards) in sides {
            let opening = depths[node] + depths[other];
            outflow += opening * (outwards + potential[other] - potential[node]);
            openings += opening;
        }
        potential[node] += OVER_RELAXATION * outflow / openings;
    }
    [(1, wind.x), (columns, wind.y)].map(|(stride, speed)| {
        let mut speeds = vec![speed as f32; depths.len()];
        for node in inner.clone() {
            speeds[node] += ((potential[node + stride] - potential[node - stride]) / 2.0) as f32;
        }
        speeds
    })
}
