//! Random towns, in which everything crosses everything.

use super::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

struct Dice {
    random: ChaCha8Rng,
    /// On a coarse grid, corners and edges coincide.
    step_m: f64,
}

impl Dice {
    fn near(&mut self, centre: DVec2, reach_m: f64) -> DVec2 {
        let offset = DVec2::from([(); 2].map(|_| self.random.random_range(-reach_m..reach_m)));
        ((centre + offset) / self.step_m).round() * self.step_m
    }

    /// Half are boxes, and most others cross themselves.
    fn shape(&mut self, reach_m: f64) -> Polygon {
        let centre = self.near(DVec2::ZERO, 60.0);
        let mut corners = |count| Vec::from_iter((0..count).map(|_| self.near(centre, reach_m)));
        let (ends, ring) = (corners(2), corners(5));
        let shapes = [Polygon::rectangle(ends[0], ends[1]), Polygon { rings: vec![ring] }];
        shapes[self.random.random_range(0..2)].clone()
    }

    /// In two to four streets, each on a level of its own choice.
    fn route(&mut self) -> Vec<Street> {
        let (mut end, width_m) = (self.near(DVec2::ZERO, 60.0), self.random.random_range(1.0..9.0));
        let part = |_| {
            let line = vec![end, self.near(end, 30.0), self.near(end, 50.0)];
            let level = [0, 0, 0, 0, 0, 1, -1, 2][self.random.random_range(0..8)];
            end = line[2];
            Street { line, width_m, level, has_passages: self.random.random() }
        };
        (0..3).map(part).collect()
    }

    fn town(seed: u64) -> Features {
        let step_m = [1e-6, 0.5, 4.0][seed as usize % 3];
        let mut dice = Self { random: ChaCha8Rng::seed_from_u64(seed), step_m };
        let building = |number: u32| Footprint {
            entrances: vec![dice.near(DVec2::ZERO, 60.0)],
            ..Footprint::new(number.to_string(), dice.shape(14.0))
        };
        Features {
            buildings: (0..40).map(building).collect(),
            streets: (0..4).flat_map(|_| dice.route()).collect(),
            grounds: vec![dice.shape(40.0)],
            waters: vec![dice.shape(25.0)],
            ..Features::default()
        }
    }
}

#[test]
fn any_town_gives_a_sound_map_whose_buildings_nearly_all_reach_a_refuge() {
    let seeds = std::env::var("RESCUESIM_SEEDS").map_or(12, |text| text.parse().unwrap());
    let (mut all, mut reached) = (0, 0);
    for seed in 0..seeds {
        println!("seed {seed}");
        let town = Town::new(Dice::town(seed));
        all += town.all(AreaKind::Building).count();
        reached += town.all(AreaKind::Building).filter(|it| town.reaches_refuge(it)).count();
    }
    println!("{reached} of {all} buildings are reached");
    assert!(all > 20 * seeds as usize && reached * 100 >= all * 95);
}

#[test]
fn the_map_does_not_hang_on_the_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Town::new(Dice::town(0)).map)
    });
    assert!(one == three);
}

#[test]
fn shapes_that_are_empty_far_away_or_not_finite_do_no_harm() {
    let points =
        [DVec2::NAN, DVec2::INFINITY, dvec2(1e12, 0.0), dvec2(0.0, 500.0), dvec2(0.0, 500.0)];
    let rings = [&points[..0], &points[..2], &points[3..], &points[..]].map(Vec::from);
    let mut shapes = Vec::from(rings.clone().map(|ring| Polygon { rings: vec![ring] }));
    shapes.push(Polygon { rings: Vec::new() });
    let buildings = shapes.iter().map(|shape| Footprint::new("odd".into(), shape.clone()));
    let streets = rings.into_iter().map(|line| Street { line, ..high_street() });
    let town = Town::new(Features {
        buildings: buildings.chain([house(0.0, 10.0, 20.0, 20.0)]).collect(),
        streets: streets.chain([high_street()]).collect(),
        grounds: shapes.clone(),
        plans: shapes.clone(),
        waters: shapes,
        hydrants: points.into(),
    });
    assert!(town.all(AreaKind::Building).count() == 1 && town.is_all_reached());
    assert!(Town::new(Features::default()).map.areas.is_empty());
}
