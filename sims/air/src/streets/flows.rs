//! The wind in each tile, worked out when gas first gets there and shared by all substances.

use super::balance::{Winds, balance};
use super::cells::{Key, Plane, middle_m};
use super::layout::{Layout, WINDOW, WINDOW_CELLS, Window, in_window};
use super::town::Town;
use super::wakes::shelters;
use crate::Transport;
use glam::{DVec2, Vec2};
use rayon::prelude::*;
use std::{array, collections::BTreeMap, f64::consts::TAU, sync::Arc};

/// The wind is worked out for this many directions, and blended between them.
const BEARINGS: i32 = 24;
/// Those this near to the wind of the moment are kept.
const KEPT_BEARINGS: i32 = 3;
/// How far away a building can have a wake, in its height and at most.
const WAKE_HEIGHTS: f64 = 30.0;
const LONGEST_WAKE_M: f64 = 600.0;

/// By level, for a measured wind of 1 m/s and the profile that the run starts with.
pub struct Flow {
    /// Through the faces, along x and along y.
    pub winds: Vec<[Plane; 2]>,
    /// The diffusivity that buildings add in each cell, m2/s.
    pub stirring: Vec<Plane>,
}

/// The one or two bearings that a wind is made of, each with its part of the speed.
pub fn bearings_of(wind: DVec2) -> Vec<(i32, f64)> {
    let turns = libm::atan2(wind.y, wind.x) / TAU * f64::from(BEARINGS);
    if (turns - turns.round()).abs() < 1e-6 {
        return vec![((turns.round() as i32).rem_euclid(BEARINGS), wind.length())];
    }
    let both = [0, 1].map(|next| (turns.floor() as i32 + next).rem_euclid(BEARINGS));
    let [before, after] = both.map(direction);
    let parts =
        [wind.perp_dot(after), before.perp_dot(wind)].map(|part| part / before.perp_dot(after));
    both.into_iter().zip(parts).collect()
}

fn direction(bearing: i32) -> DVec2 {
    DVec2::from_angle(TAU * f64::from(bearing) / f64::from(BEARINGS))
}

/// Nothing in it changes a result: all of it can be worked out again.
#[derive(Default)]
pub struct Flows {
    layouts: BTreeMap<(usize, Key), Arc<Layout>>,
    flows: BTreeMap<(usize, Key, i32), Flow>,
}

impl Flows {
    pub fn layout(&mut self, nest: usize, key: Key, town: &Town, air: Transport) -> Arc<Layout> {
        let new = || Arc::new(Layout::new(key, nest, town, air.terrain));
        self.layouts.entry((nest, key)).or_insert_with(new).clone()
    }

    /// Makes sure that [`Self::flow`] has these.
    pub fn prepare(
        &mut self,
        nest: usize,
        keys: &[Key],
        bearing: i32,
        town: &Town,
        air: Transport,
    ) {
        let missing = keys.iter().filter(|&&key| !self.flows.contains_key(&(nest, key, bearing)));
        let missing: Vec<Key> = missing.copied().collect();
        if missing.is_empty() {
            return;
        }
        let apart =
            |other: i32| (other - bearing + BEARINGS / 2).rem_euclid(BEARINGS) - BEARINGS / 2;
        self.flows.retain(|&(.., other), _| apart(other).abs() <= KEPT_BEARINGS);
        let layouts: Vec<_> =
            missing.iter().map(|&key| self.layout(nest, key, town, air)).collect();
        let solve = |layout: &Arc<Layout>| {
            ((nest, layout.key, bearing), Flow::new(layout, direction(bearing), town, air))
        };
        self.flows.extend(layouts.par_iter().map(solve).collect::<Vec<_>>());
    }

    pub fn flow(&self, nest: usize, key: Key, bearing: i32) -> &Flow {
        &self.flows[&(nest, key, bearing)]
    }
}

impl Flow {
    fn new(layout: &Layout, downwind: DVec2, town: &Town, air: Transport) -> Self {
        let sky = air.atmosphere.sky(0.0);
        let hills = air.terrain.hills.as_ref();
        let bent = |point: DVec2| hills.map_or(downwind, |hills| hills.bend(point) * downwind);
        let reach_m = (WAKE_HEIGHTS * town.tallest_m).min(LONGEST_WAKE_M);
        let region =
            layout.key.bounds(layout.cell_m).grown(reach_m + WINDOW as f64 * layout.cell_m / 2.0);
        let solids = town.solids.near(region).filter(|solid| solid.roof_m > middle_m(0));
        let solids =
            solids.map(|solid| (solid, bent(solid.shape.rings[0][0]).normalize_or(downwind)));
        let shelters = shelters(layout, solids, |height_m| sky.wind_share(height_m));
        let local: Window<Vec2> = array::from_fn(|column| bent(layout.centre(column)).as_vec2());

        let (mut guess, mut free, mut stirring) = (Vec::new(), Vec::new(), Vec::new());
        for (level, shelters) in shelters.iter().enumerate() {
            let share = sky.wind_share(middle_m(level)) as f32;
            let disturbed: Window<_> =
                array::from_fn(|column| shelters[column].disturb(share * local[column]));
            guess.push(at_faces(|column| disturbed[column].0));
            free.push(at_faces(|column| share * local[column]));
            stirring.push(array::from_fn(|index| disturbed[in_window(index)].1));
        }
        balance(layout, &mut guess, &free);
        let cut = |winds: &Window<f32>| array::from_fn(|index| winds[in_window(index)]);
        Self { winds: guess.iter().map(|winds| winds.each_ref().map(cut)).collect(), stirring }
    }
}

fn at_faces(wind_in: impl Fn(usize) -> Vec2) -> Winds {
    let mut winds = [[0.0; WINDOW_CELLS]; 2];
    for (axis, stride) in [1, WINDOW].into_iter().enumerate() {
        for (face, wind) in winds[axis].iter_mut().enumerate().skip(stride) {
            *wind = (wind_in(face - stride)[axis] + wind_in(face)[axis]) / 2.0;
        }
    }
    winds
}
