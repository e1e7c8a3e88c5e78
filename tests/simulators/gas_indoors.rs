//! What people breathe inside buildings, of gas and of smoke.

use crate::rig::{HOUSE, Rig, assert_near};
use glam::{Vec2, vec2};
use rescuesim_fire::Fire;
use rescuesim_gas::Gas;
use rescuesim_sim_sdk::proto::{LayerSpec, Registration, Schema, Stage};
use rescuesim_sim_sdk::settings::Weather;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Column, TileKey, World};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step};
use rescuesim_smoke::Smoke;

const SUBSTANCES: [&str; 2] = ["phosgene", "soot"];
const INSIDE: Vec2 = vec2(4.0, 3.0);
const OUTSIDE: Vec2 = vec2(12.0, 3.0);

/// Stands in for the air and the crowd, and leaves their layers, indoor levels and tracks to the test.
struct StillAir;

impl StillAir {
    fn new(_: Setup) -> Result<Self> {
        Ok(Self)
    }
}

impl Simulator for StillAir {
    fn register(&self) -> Registration {
        let flat = LayerSpec { cell_m: 1.0, heights_m: vec![1.5], ..LayerSpec::default() };
        let indoors = |name| Column::<f32>::new(BUILDINGS, &indoor_column_name(name), "").spec();
        let schema = Schema {
            layers: SUBSTANCES.map(|name| LayerSpec { name: name.into(), ..flat.clone() }).into(),
            columns: SUBSTANCES.map(indoors).into_iter().chain([TRACK.spec_repeated(4)]).collect(),
            ..Schema::default()
        };
        Registration {
            schema: Some(schema),
            stages: vec![Stage::Motion.into()],
            subscription: None,
        }
    }

    fn step(&mut self, _: &Step, _: &mut Output) -> Result<()> {
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// One stays in, one stays out, one goes in for the last quarter of each cycle, and one is on the roof.
fn house(fire_start: &str, outdoors: f32, indoors: f32) -> Rig {
    let scenario = format!(
        "cycle = '60s'\nfire = [{{ building = 2, start = '{fire_start}' }}]\n\
         release = [{{ substance = 'phosgene', at = [0, 0, 0], rate = 0 }}, \
         {{ substance = 'soot', at = [0, 0, 0], rate = 0 }}]"
    );
    let tracks = [[INSIDE; 4], [OUTSIDE; 4], [OUTSIDE, OUTSIDE, OUTSIDE, INSIDE], [INSIDE; 4]];
    let people = tracks.map(|track| track[3]);
    let mut rig = Rig::new(&scenario, &people, simulators![StillAir, Fire, Gas, Smoke]);
    rig.act(|out| {
        out.write(TRACK, tracks.as_flattened());
        out.write(Z, &[0.0, 0.0, 0.0, 6.0]);
        for name in SUBSTANCES {
            let (tile, column) = ([[outdoors; 16]; 16], indoor_column_name(name));
            out.write_tiles(
                name,
                (outdoors > 0.0).then_some((TileKey { x: 0, y: 0, z: 0 }, Some(&tile))),
            );
            out.write_rows(Column::new(BUILDINGS, &column, ""), [(HOUSE, indoors)].into_iter());
        }
    });
    rig
}

#[test]
fn people_breathe_the_indoor_level_for_as_long_as_their_track_is_inside() {
    let mg_m3_per_ppm = Weather::default().gas_density(0.09892);
    // While a cloud passes, and once it has gone.
    for (outdoors, indoors) in [(40.0, 8.0), (40.0, 0.0), (0.0, 8.0)] {
        let mut rig = house("1h", outdoors, indoors);
        let loads = rig.run(60.0).values("bodies", "toxic_load.phosgene");
        let doses = rig.values("bodies", "smoke_dose");
        let means = [indoors, outdoors, 0.75 * outdoors + 0.25 * indoors, outdoors].map(f64::from);
        for (person, mean) in means.into_iter().enumerate() {
            assert!((loads[person] * mg_m3_per_ppm - mean).abs() < 1e-3, "{loads:?}");
            assert!((doses[person] * 3000.0 - mean).abs() < 1e-3, "{doses:?}");
        }
    }
}

#[test]
fn a_burning_building_holds_its_own_smoke_whatever_the_air_lets_in() {
    let mut rig = house("0s", 1.0, 0.0);
    let doses = rig.run(240.0).values("bodies", "smoke_dose");
    // 15 % of the soot in a draught of 0.1 m3/s for each m2.
    let soot_mg = 0.15 * 0.04e6 * rig.figures["fire.heat_released_j"] / 17.7e6;
    assert_near(doses[0], soot_mg / (0.1 * 16.0 * 12.0) / 60.0 / 3000.0, 1e-3);
    assert_near(doses[1], 4.0 / 3000.0, 1e-3);
}
