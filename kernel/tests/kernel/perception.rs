use crate::support::*;
use glam::IVec2;
use rescuesim_proto::*;
use rescuesim_world::packed::unpack;
use rescuesim_world::standard::*;
use rescuesim_world::{Column, TileKey, Tiles};

/// Red's perception once the simulators have had a cycle.
pub fn perceived(mut rig: Rig) -> Perception {
    let red = rig.add_team("red", idle);
    rig.run(2).unwrap();
    red.take().remove(1)
}

fn ids(sighting: &Sighting) -> Vec<u32> {
    unpack(&sighting.ids).collect()
}

fn with_layer(spec: LayerSpec, value: fn(f32, u32) -> f32) -> Rig {
    let mut rig = Rig::new();
    add_mist(&mut rig, spec, value);
    rig
}

/// A layer over the street whose value is a function of x and of the height's index.
pub fn add_mist(rig: &mut Rig, spec: LayerSpec, value: fn(f32, u32) -> f32) {
    let spec = LayerSpec { name: "mist".into(), cell_m: 2.0, heights_m: vec![1.5, 20.0], ..spec };
    let owns = owning(Stage::Motion, Schema { layers: vec![spec], ..Default::default() });
    let mist = simulator(owns, move |_, out| {
        let mut tiles = Tiles::new();
        for (x, y, z) in (0..50).flat_map(|x| (0..10).flat_map(move |y| [(x, y, 0), (x, y, 1)])) {
            let (key, row, column) = TileKey::of_cell(IVec2::new(x, y), z);
            tiles.entry(key).or_default()[row][column] = value(2.0 * x as f32 + 1.0, z);
        }
        out.write_layer("mist", &tiles);
    });
    rig.add("mist", mist);
}

#[test]
fn an_agent_sees_what_is_in_range_and_not_behind_a_wall() {
    let perception = perceived(Rig::new());
    assert_eq!(ids(perception.own.as_ref().unwrap()), [1]);
    assert_eq!(
        perception.seen.iter().map(ids).collect::<Vec<_>>(),
        [&[3], &[HOUSE], &[1, HOUSE][..]]
    );
}

#[test]
fn the_schema_says_who_perceives_a_column_and_how_exactly() {
    let hidden = Column::<f32>::new(BODIES, "hidden", "");
    let all = [
        hidden,
        Column::new(BODIES, "felt", "").felt(),
        Column::new(BODIES, "seen", "").seen(10.0),
    ];
    let mut rig = Rig::new();
    rig.add(
        "stranger",
        simulator(owning(Stage::Motion, columns(all.map(Column::spec).into())), move |_, out| {
            all.into_iter().for_each(|column| out.write(column, &[27.0; 5]));
        }),
    );
    let perception = perceived(rig);
    let values = |sighting: &Sighting| {
        all.map(|column| unpack::<f32>(sighting.columns.get(column.name)?).next())
    };
    assert_eq!(values(perception.own.as_ref().unwrap()), [None, Some(27.0), Some(27.0)]);
    assert_eq!(values(&perception.seen[0]), [None, None, Some(30.0)]);
}

#[test]
fn values_round_up_from_half_a_step_and_an_odd_step_is_halved_as_in_the_league() {
    let bodies =
        [Body::agent(POLICE, 5.0, 5.0), Body::civilian(6.0, 5.0), Body::civilian(7.0, 5.0)];
    let seen = |step: f64, exact: [f32; 2]| {
        let mut rig = Rig::of(&Default::default(), street(), &bodies);
        rig.set(DAMAGE.seen(step), &[0.0, exact[0], exact[1]]);
        Vec::from_iter(unpack::<f32>(&perceived(rig).seen[0].columns[DAMAGE.name]))
    };
    assert_eq!(seen(1000.0, [499.0, 500.0]), [0.0, 1000.0]);
    assert_eq!(seen(25.0, [36.0, 37.0]), [25.0, 50.0]);
    assert_eq!(seen(1.0, [7.0, 7.5]), [7.0, 8.0]);
    assert_eq!(seen(0.125, [0.06, 0.07]), [0.0, 0.125]);
}

#[test]
fn smoke_hides_what_lies_beyond_three_over_its_extinction() {
    let sees_at_20_m = |value| {
        !ids(&perceived(with_layer(LayerSpec { extinction: 0.01, ..Default::default() }, value))
            .seen[0])
        .is_empty()
    };
    assert!(sees_at_20_m(|_, _| 14.0));
    assert!(!sees_at_20_m(|_, _| 16.0));
    assert!(sees_at_20_m(|_, z| if z == 0 { 0.0 } else { 1000.0 }), "smoke overhead hides nothing");
}

#[test]
fn a_smell_gives_level_and_gradient_from_its_threshold_up() {
    let readings = |smell_threshold| {
        let perception =
            perceived(with_layer(LayerSpec { smell_threshold, ..Default::default() }, |x, _| {
                3.0 * x
            }));
        perception.smells.first().map(|smell| unpack::<f32>(&smell.readings).collect::<Vec<_>>())
    };
    assert_eq!(readings(1.0), Some(vec![15.0, 3.0, 0.0]));
    assert_eq!(readings(16.0), Some(vec![0.0; 3]));
    assert_eq!(readings(0.0), None);
}

#[test]
fn a_drone_smells_nothing_above_the_top_of_a_layer() {
    let drones = [10.0, 30.0].map(|z| Body { z, ..Body::agent(DRONE, 5.0, 5.0) });
    let mut rig = Rig::of(&Default::default(), street(), &drones);
    add_mist(&mut rig, LayerSpec { smell_threshold: 1.0, ..Default::default() }, |_, _| 4.0);
    let readings = Vec::from_iter(unpack::<f32>(&perceived(rig).smells[0].readings));
    assert_eq!([readings[0].round(), readings[3]], [4.0, 0.0]);
}
