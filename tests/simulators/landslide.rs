//! The laws of a slide, with the default numerical settings.

use crate::rig::{self, Factory, Rig, assert_near, assert_restarts_change_nothing};
use glam::{DVec2, dvec2};
use rescuesim_landslide::Landslides;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Polygon, Relief};
use rescuesim_sim_sdk::settings::Shape;
use rescuesim_sim_sdk::world::standard::{GRAVITY, LANDSLIDE, SWEEP};
use rescuesim_sim_sdk::{Row, Setup, Sweep};

const SLIDES: &[Factory] = simulators![Landslides];
const PEAK: &str = "landslide.peak";

/// A `[[landslide]]` from `west` to `east`, and to `half_width` on both sides of y = 0.
fn slide([west, east, half_width]: [f64; 3], keys: &str) -> String {
    let Shape(area) =
        Shape::of(&[Polygon::rectangle(dvec2(west, -half_width), dvec2(east, half_width))]);
    format!("[[landslide]]\narea = '{area}'\n{}\n", keys.replace(", ", "\n"))
}

/// The rig's map, on cells of 5 m whose height goes by x.
fn hillside(scenario: &str, height: impl Fn(f64) -> f64) -> Setup {
    let (mut setup, first) = (rig::setup(scenario), dvec2(-197.5, -597.5));
    let row = (0..280).map(|column| height(first.x + 5.0 * f64::from(column)) as f32);
    let heights = Vec::from_iter(row).repeat(240);
    setup.map.relief = Some(Relief { first, cell_m: 5.0, columns: 280, heights });
    setup
}

fn on_plane(scenario: &str, tangent: f64) -> Rig {
    Rig::on(hillside(scenario, |x| -tangent * x), &[], SLIDES)
}

/// A slope of 35 degrees down to a plain at x = 200.
fn above_a_plain(scenario: &str) -> Setup {
    hillside(scenario, |x| 0.7 * (200.0 - x).max(0.0))
}

fn figure(rig: &Rig, name: &str) -> f64 {
    rig.figures[&format!("landslide.0.{name}")]
}

fn thickness(rig: &Rig, x: f64, y: f64) -> f64 {
    rig.level(LANDSLIDE, [x, y, 0.0])
}

fn sweeps(rig: &Rig) -> impl Iterator<Item = Sweep> {
    let batches = rig.notices.iter().map(|notice| &notice.1).filter(|batch| batch.name == SWEEP);
    batches.flat_map(Sweep::all_in)
}

/// The mean level speed along x of the earth within two cells of a point.
fn speed_near(rig: &Rig, point: DVec2, time_s: f32) -> f64 {
    let rows = sweeps(rig).filter(|row| row.square.from_s == time_s);
    let near = rows.filter(|row| {
        row.square.middle.as_dvec2().distance(point) < f64::from(2.0 * row.square.side_m)
    });
    let speeds = Vec::from_iter(near.map(|row| f64::from(row.velocity.x)));
    speeds.iter().sum::<f64>() / speeds.len() as f64
}

#[test]
fn a_layer_rests_just_below_the_angle_of_friction_and_slides_just_above_it() {
    // Its foot lies over a drop and comes loose, so that friction alone must hold the rest.
    let scenario = slide([0.0, 200.0, 100.0], "thickness = 1, friction = 0.4");
    let ledge = hillside(&scenario, |x| -0.4 * 0.96 * x - (x - 190.0).clamp(0.0, 20.0));
    let mut resting = Rig::on(ledge, &[], SLIDES);
    resting.run(20.0);
    assert_near(thickness(&resting, 50.0, 0.0), 1.0, 0.02);
    let is_in_middle = |row: Sweep| row.square.middle.as_dvec2().distance(dvec2(80.0, 0.0)) < 20.0;
    assert!(sweeps(&resting).count() > 0 && !sweeps(&resting).any(is_in_middle));
    let mut sliding = on_plane(&scenario, 0.4 * 1.04);
    sliding.run(20.0);
    assert_near(
        speed_near(&sliding, dvec2(125.0, 0.0), 20.0),
        20.0 * GRAVITY * 0.016 / (1.0 + 0.416 * 0.416),
        0.05,
    );
}

#[test]
fn the_centre_of_mass_stops_on_the_energy_line() {
    for mu in [0.3, 0.5] {
        let scenario = slide([0.0, 60.0, 40.0], &format!("thickness = 1, friction = {mu}"));
        let mut rig = Rig::on(above_a_plain(&scenario), &[], SLIDES);
        rig.run(60.0);
        assert!(figure(&rig, "stopped_s") < 60.0);
        assert_near(figure(&rig, "drop_m") / figure(&rig, "travel_m"), mu, 0.05);
    }
}

#[test]
fn a_dam_break_on_a_slope_follows_the_exact_solution() {
    let [slope, bed] = [22.0_f64, 21.0].map(f64::to_radians);
    let (cos, time_s) = (libm::cos(slope), 10.0);
    let scenario =
        slide([-100.0, 0.0, 80.0], &format!("thickness = 1, friction = {}", libm::tan(bed)));
    let mut rig = on_plane(&scenario, libm::tan(slope));
    rig.run(time_s);
    let (gz, gain) = (GRAVITY * cos, GRAVITY * cos * (libm::tan(slope) - libm::tan(bed)) * time_s);
    let wave = gz.sqrt();
    let root = |x: f64| ((2.0 * wave - x / time_s + gain / 2.0) / (3.0 * wave)).clamp(0.0, 1.0);
    let across = |x: f64| {
        (-10..=10).map(|y| thickness(&rig, x * cos, 2.0 * f64::from(y))).sum::<f64>() / 21.0
    };

    // From where the fan begins to its tip.
    let fan = (-21..70).map(f64::from);
    let error: f64 = fan.clone().map(|x| (across(x) - root(x) * root(x)).abs()).sum();
    let whole: f64 = fan.map(|x| root(x) * root(x)).sum();
    assert!(error < 0.05 * whole, "{error} of {whole}");
    // The last 10 m hold less than one particle in 100 m of width. The thickness's root is straight, and points at the tip.
    let (near, far) = (across(0.0).sqrt(), across(30.0).sqrt());
    assert_near(30.0 * near / (near - far), 69.5, 0.05);
    for x in [0.0, 20.0] {
        let exact = 2.0 / 3.0 * (wave + x / time_s + gain);
        assert_near(speed_near(&rig, dvec2(x * cos, 0.0), 10.0) / cos, exact, 0.05);
    }
}

#[test]
fn a_thick_layer_reaches_voellmys_terminal_speed() {
    let slope = 30.0_f64.to_radians();
    let scenario = slide([-190.0, 410.0, 300.0], "thickness = 5, friction = 0.2, turbulence = 700");
    let mut rig = on_plane(&scenario, libm::tan(slope));
    rig.run(30.0);
    let middle = dvec2(110.0 + figure(&rig, "travel_m"), 0.0);
    assert_near(speed_near(&rig, middle, 30.0) / libm::cos(slope), 33.8, 0.05);
}

const SMALL: [f64; 3] = [100.0, 140.0, 20.0];
const SOIL: &str = "thickness = 2, friction = 0.3, turbulence = 500, particles = 400";

#[test]
fn it_keeps_its_volume_and_then_sleeps() {
    let mut rig =
        Rig::on(above_a_plain(&slide(SMALL, &format!("{SOIL}, start = '1min'"))), &[], SLIDES);
    assert!(rig.run(58.0).steps == 0 && rig.layer(LANDSLIDE).tiles().is_empty());
    let (steps, volume_m3) = (rig.run(62.0).steps, 40.0 * 40.0 * 2.0 * 1.49_f64.sqrt());
    assert_eq!(rig.run(600.0).steps, steps);
    assert_near(rig.figures["released_m3"], volume_m3, 1e-4);
    assert_near(rig.figures["deposited_m3"], volume_m3, 1e-4);
    // All of it lies on the plain, where a cell's area is that of the ground.
    assert_near(rig.integral(LANDSLIDE) * 1e6, volume_m3, 0.02);
}

#[test]
fn what_runs_off_the_map_is_counted() {
    let mut rig = on_plane(&slide([1100.0, 1140.0, 20.0], SOIL), 0.7);
    rig.run(60.0);
    assert_near(rig.figures["left_map_m3"], rig.figures["released_m3"], 1e-9);
    assert!(rig.layer(LANDSLIDE).tiles().is_empty() && figure(&rig, "stopped_s") < 60.0);
}

#[test]
fn the_layers_do_not_hang_on_the_cycle() {
    let hash = |cycle: &str| {
        let slides = slide(SMALL, &format!("{SOIL}, start = '3.1s'"));
        let mut rig = Rig::on(above_a_plain(&format!("cycle = '{cycle}'\n{slides}")), &[], SLIDES);
        assert!(rig.run(60.0).level(PEAK, [170.0, 0.0, 0.0]) > 0.5);
        (rig.world.hash(), rig.figures)
    };
    assert_eq!([hash("0.04166666666666667s"), hash("60s")], [hash("1s"), hash("1s")]);
}

#[test]
fn the_first_quake_that_is_strong_enough_starts_it() {
    let quakes =
        "quake = [{ start = '5s', acceleration = 1 }, { start = '20s', acceleration = 3 }]\n";
    let slides = slide(SMALL, &format!("{SOIL}, shaking = 2, delay = '4s'"))
        + &slide([0.0, 40.0, 20.0], &format!("{SOIL}, shaking = 4"));
    let mut rig = Rig::on(above_a_plain(&(quakes.to_string() + &slides)), &[], SLIDES);
    assert_eq!(rig.run(23.0).figures["released_m3"], 0.0);
    assert!(rig.run(2.0).figures["moving_m3"] > 0.0);
    assert_eq!(rig.run(60.0).level(PEAK, [20.0, 0.0, 0.0]), 0.0);
}

#[test]
fn a_house_parts_the_flow_and_a_low_wall_does_not() {
    let peaks = |height: f64| {
        let mut setup = above_a_plain(&slide(SMALL, SOIL));
        let shape = Polygon::rectangle(dvec2(160.0, -8.0), dvec2(168.0, 8.0));
        setup.map.areas.push(Area { height, ..Area::new(AreaId(2), AreaKind::Building, shape) });
        let mut rig = Rig::on(setup, &[], SLIDES);
        rig.run(20.0);
        [157.0, 164.0, 172.0].map(|x| rig.level(PEAK, [x, 0.0, 0.0]))
    };
    let ([before, inside, behind], [.., over]) = (peaks(20.0), peaks(0.2));
    assert!(
        before > 3.0 && inside == 0.0 && behind < 0.1 && over > 0.8,
        "{before} {inside} {behind} {over}"
    );
}

#[test]
fn restarts_change_nothing() {
    let slides = slide(SMALL, SOIL) + &slide([0.0, 40.0, 20.0], &format!("{SOIL}, start = '12s'"));
    assert_restarts_change_nothing(|| Rig::on(above_a_plain(&slides), &[], SLIDES), 9.0);
}
