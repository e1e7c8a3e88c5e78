//! The scenario's wind over time.

use glam::DVec2;
use rescuesim_settings::Weather;

pub struct Wind(Vec<[f64; 3]>);

impl Wind {
    pub fn new(weather: &Weather) -> Self {
        Self(weather.wind_course())
    }

    pub fn velocity(&self, time_s: f64) -> DVec2 {
        let next = self.0.partition_point(|knot| knot[0] <= time_s);
        let [from_s, mut speed, mut bearing] = self.0[next - 1];
        if let Some(&[to_s, next_speed, next_bearing]) = self.0.get(next) {
            let share = (time_s - from_s) / (to_s - from_s);
            speed += share * (next_speed - speed);
            bearing += share * (next_bearing - bearing);
        }
        -speed * DVec2::from(libm::sincos(bearing.to_radians()))
    }
}
