//! The whole way of one parcel, worked out when it is let out, since the weather is known ahead.

use super::parcel::Parcel;
use super::puff::{Puff, Shape};
use crate::Transport;
use crate::weather::Sky;
use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::Emission;
use serde::{Deserialize, Serialize};

const FIRST_STEP_S: f64 = 0.05;
const STEP_PER_AGE: f64 = 0.06;
/// Longer than any run.
const LONGEST_S: f64 = 1e8;
/// Decay has then left a millionth of a millionth.
const LAST_HALF_LIFE: f64 = 40.0;

/// Where a parcel is at one age.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Station {
    pub age_s: f64,
    /// The length of the measured wind's path since it was let out.
    pub path_m: f64,
    /// Its place is this plus `mean_share` times the run of the measured wind. That keeps it true
    /// for a parcel that set out a little later, into a wind that had turned.
    base: DVec3,
    mean_share: f64,
    /// How fast it moves or changes, over the measured wind.
    pub pace: f64,
    pub sigma_m: f64,
    depth_m: f64,
    lid_m: f64,
}

/// A parcel as it comes among buildings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Landfall {
    /// Of 1 kg.
    pub puff: Puff,
    /// What a kg of it adds to the mass of the air, kg.
    pub excess: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Course {
    /// At least one. After the last it has left the map for good, decayed, or made landfall.
    stations: Vec<Station>,
    shape: Shape,
    pub landfall: Option<Landfall>,
}

impl Course {
    pub fn new(emission: &Emission, born_s: f64, air: Transport) -> Self {
        let Transport { atmosphere, terrain, matter } = air;
        let mut parcel = Parcel::new(emission, air, &atmosphere.sky(born_s));
        let mut course = Self { stations: Vec::new(), shape: parcel.shape, landfall: None };
        let (mut age_s, mut lid_m, mut watched_stations) = (0.0, 0.0_f64, 0);
        let (mut run, mut path_m, mut pace) = (DVec2::ZERO, 0.0, parcel.wind_share);
        while age_s < LONGEST_S.min(LAST_HALF_LIFE * matter.half_life_s) {
            let (time_s, step_s) = (born_s + age_s, (STEP_PER_AGE * age_s).max(FIRST_STEP_S));
            let (sky, [sigma_m, depth_m]) =
                (atmosphere.sky(time_s + step_s / 2.0), parcel.size_m());
            // What has mixed high up stays there when the lid comes down.
            lid_m = lid_m.min(parcel.height_m + 4.0 * depth_m).max(sky.lid_m).max(parcel.height_m);
            let mean_share = if age_s == 0.0 { pace } else { parcel.travel_m / path_m };
            let base = (parcel.point - mean_share * run).extend(parcel.height_m);
            let station =
                Station { age_s, path_m, base, mean_share, pace, sigma_m, depth_m, lid_m };
            course.stations.push(station);

            let (puff, (drift, step_m)) =
                (course.puff(station, run, 1.0), atmosphere.wind.run(time_s, time_s + step_s));
            if course.lands(&mut parcel, &puff, &sky, step_m) {
                return course;
            }
            if puff.reaches(terrain.watched) {
                watched_stations = course.stations.len();
            } else if puff.leaves(terrain.watched, drift)
                && atmosphere.steady_until_s(time_s).is_infinite()
            {
                break;
            }
            let from = parcel.point;
            parcel.advance(&sky, age_s, step_s, drift);
            // A slumping cloud changes more by spreading than by moving.
            let change_m = parcel.point.distance(from).max(3.0 * (parcel.size_m()[0] - sigma_m));
            pace = parcel.wind_share.max(change_m / step_m);
            if let [first] = &mut course.stations[..] {
                first.pace = pace;
            }
            (age_s, run, path_m) = (age_s + step_s, run + drift, path_m + step_m);
        }
        course.stations.truncate(watched_stations + 1);
        course
    }

    /// A parcel that can rise above what it meets goes over it instead.
    fn lands(&mut self, parcel: &mut Parcel, puff: &Puff, sky: &Sky, step_m: f64) -> bool {
        let town = parcel.air.terrain.town.as_ref();
        let met =
            town.and_then(|town| town.roof_met_m(puff, parcel.wind_share * step_m, parcel.vent));
        let Some((roof_m, under_m)) = met else { return false };
        if parcel.can_clear(roof_m, sky) {
            parcel.height_m = parcel.height_m.max(under_m);
            return false;
        }
        self.landfall = Some(Landfall { puff: *puff, excess: parcel.excess(sky) });
        true
    }

    pub fn end_s(&self) -> f64 {
        self.stations[self.stations.len() - 1].age_s
    }

    /// Where its age, or its path, has a value.
    pub fn at(&self, key: fn(&Station) -> f64, value: f64) -> Station {
        let next = self.stations.partition_point(|station| key(station) <= value).max(1);
        let before = self.stations[next - 1];
        let Some(after) = self.stations.get(next) else { return before };
        let share = (value - key(&before)) / (key(after) - key(&before));
        let blend = |of: fn(&Station) -> f64| of(&before) + share * (of(after) - of(&before));
        Station {
            age_s: blend(|station| station.age_s),
            path_m: blend(|station| station.path_m),
            base: before.base.lerp(after.base, share),
            mean_share: blend(|station| station.mean_share),
            pace: blend(|station| station.pace),
            sigma_m: blend(|station| station.sigma_m),
            depth_m: blend(|station| station.depth_m),
            lid_m: blend(|station| station.lid_m),
        }
    }

    /// `run` is how far the measured wind has moved since it was let out.
    pub fn puff(&self, station: Station, run: DVec2, mass_kg: f64) -> Puff {
        let Station { base, mean_share, sigma_m, depth_m, lid_m, .. } = station;
        let centre = base + (mean_share * run).extend(0.0);
        Puff { mass_kg, centre, sigma_m, depth_m, lid_m, shape: self.shape }
    }
}
