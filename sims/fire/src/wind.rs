//! The scenario's wind over time.

use glam::DVec2;
use rescuesim_sim_sdk::settings::Weather;

/// The time, the speed and the bearing of each change, from the start.
pub struct Wind(Vec<(f64, f64, f64)>);

impl Wind {
    pub fn new(weather: &Weather) -> Self {
        let (mut speed, mut bearing) = (weather.wind_speed, weather.wind_from);
        let mut knots = vec![(0.0, speed, bearing)];
        for change in &weather.changes {
            speed = change.wind_speed.unwrap_or(speed);
            bearing +=
                (change.wind_from.unwrap_or(bearing) - bearing + 180.0).rem_euclid(360.0) - 180.0;
            knots.push((change.time.0, speed, bearing));
        }
        Self(knots)
    }

    pub fn velocity(&self, time_s: f64) -> DVec2 {
        let next = self.0.partition_point(|knot| knot.0 <= time_s);
        let (from_s, mut speed, mut bearing) = self.0[next - 1];
        if let Some(&(to_s, next_speed, next_bearing)) = self.0.get(next) {
            let share = (time_s - from_s) / (to_s - from_s);
            speed += share * (next_speed - speed);
            bearing += share * (next_bearing - bearing);
        }
        -speed * DVec2::from(libm::sincos(bearing.to_radians()))
    }
}
