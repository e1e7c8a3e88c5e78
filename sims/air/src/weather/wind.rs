//! The measured wind over time.

use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::settings::Weather;

/// Air goes on mixing without wind, so a puff spreads as if it moved at least this fast.
pub const CALM_M_S: f64 = 1.0;
/// A turn is followed in straight pieces of at most this angle.
const PIECE_DEGREES: f64 = 2.0;

/// In both vectors x and y are the wind's own, and z is the speed or the path that spreads a puff.
#[derive(Clone, Copy)]
struct Knot {
    time_s: f64,
    velocity: DVec3,
    /// Since time 0.
    run: DVec3,
}

/// The velocity is linear between knots, and constant before the first and after the last.
pub struct Wind {
    knots: Vec<Knot>,
}

impl Wind {
    pub fn new(weather: &Weather) -> Self {
        let course = weather.wind_course();
        let at_first = velocity(weather.wind_speed, weather.wind_from);
        let mut last = Knot { time_s: 0.0, velocity: at_first, run: DVec3::ZERO };
        let mut knots = vec![last];
        for (&[time_s, speed, bearing], next) in course.iter().zip(&course[1..]) {
            let (span_s, gain, turn) = (next[0] - time_s, next[1] - speed, next[2] - bearing);
            let pieces = (turn.abs() / PIECE_DEGREES).ceil().max(8.0);
            for share in (1..=pieces as u32).map(|piece| f64::from(piece) / pieces) {
                let time_s = time_s + share * span_s;
                let velocity = velocity(speed + share * gain, bearing + share * turn);
                last = last.towards(time_s, velocity);
                knots.push(last);
            }
        }
        Self { knots }
    }

    /// Never below [`CALM_M_S`].
    pub fn speed(&self, time_s: f64) -> f64 {
        self.at(time_s).velocity.z
    }

    /// How far the air moves between two times, and the length of the path that spreads a puff.
    pub fn run(&self, from_s: f64, to_s: f64) -> (DVec2, f64) {
        let run = self.at(to_s).run - self.at(from_s).run;
        (run.truncate(), run.z.max(0.0))
    }

    pub fn velocity(&self, time_s: f64) -> DVec2 {
        self.at(time_s).velocity.truncate()
    }

    fn at(&self, time_s: f64) -> Knot {
        let next = self.knots.partition_point(|knot| knot.time_s <= time_s);
        let before = self.knots[next.saturating_sub(1)];
        let velocity = match self.knots.get(next) {
            Some(after) if next > 0 => {
                let share = (time_s - before.time_s) / (after.time_s - before.time_s);
                before.velocity.lerp(after.velocity, share)
            }
            _ => before.velocity,
        };
        before.towards(time_s, velocity)
    }
}

impl Knot {
    fn towards(self, time_s: f64, velocity: DVec3) -> Self {
        let run = self.run + (self.velocity + velocity) / 2.0 * (time_s - self.time_s);
        Self { time_s, velocity, run }
    }
}

fn velocity(speed: f64, from_degrees: f64) -> DVec3 {
    let (east, north) = libm::sincos(from_degrees.to_radians());
    DVec3::new(-speed * east, -speed * north, speed.max(CALM_M_S))
}
