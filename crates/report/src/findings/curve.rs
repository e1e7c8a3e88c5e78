//! A value over time, thinned so that no peak or trough is lost.

const MOST_SPANS: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub time_s: f64,
    pub value: f64,
}

#[derive(Default)]
pub struct Curve {
    /// The lowest and the highest point of each run of points.
    spans: Vec<[Point; 2]>,
    /// A span has 2 to the power of this many.
    halvings: u32,
    count: usize,
    ends: Option<[Point; 2]>,
}

impl Curve {
    pub fn add(&mut self, time_s: f64, value: f64) {
        let point = Point { time_s, value };
        if self.count >> self.halvings == MOST_SPANS {
            self.spans = self.spans.as_chunks().0.iter().map(|&[a, b]| joined(a, b)).collect();
            self.halvings += 1;
        }
        match self.spans.get_mut(self.count >> self.halvings) {
            Some(span) => *span = joined(*span, [point; 2]),
            None => self.spans.push([point; 2]),
        }
        self.count += 1;
        self.ends.get_or_insert([point; 2])[1] = point;
    }

    /// In order of time.
    pub fn points(&self) -> Vec<Point> {
        let mut points = Vec::from_iter(self.spans.iter().chain(&self.ends).flatten().copied());
        points.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        points.dedup();
        points
    }

    /// The first time that it is furthest from 0.
    pub fn peak(&self) -> Point {
        let further = |a: Point, b: Point| if b.value.abs() > a.value.abs() { b } else { a };
        self.points().into_iter().reduce(further).unwrap_or_default()
    }
}

fn joined([low, high]: [Point; 2], [later_low, later_high]: [Point; 2]) -> [Point; 2] {
    [
        if later_low.value < low.value { later_low } else { low },
        if later_high.value > high.value { later_high } else { high },
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_curve_keeps_few_points_but_its_ends_and_its_spikes() {
        let mut curve = Curve::default();
        for time in 0..100_000 {
            let spike = [(31_337, 9.0), (77_777, -4.0)].into_iter().find(|it| it.0 == time);
            curve.add(time.into(), spike.map_or(1.0, |it| it.1));
        }
        let points = curve.points();
        assert!(points.len() <= 2 * MOST_SPANS + 2);
        assert_eq!([points[0].time_s, points[points.len() - 1].time_s], [0.0, 99_999.0]);
        assert_eq!(curve.peak(), Point { time_s: 31_337.0, value: 9.0 });
        assert!(points.contains(&Point { time_s: 77_777.0, value: -4.0 }));
    }
}
