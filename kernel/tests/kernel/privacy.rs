//! Layers and columns that belong to one team.

use crate::perception::add_mist;
use crate::support::*;
use rescuesim_kernel::Peer;
use rescuesim_proto::*;
use rescuesim_world::Column;
use rescuesim_world::standard::BODIES;

#[test]
fn a_team_is_told_nothing_of_what_is_private_to_another() {
    let mut rig = Rig::new();
    add_mist(
        &mut rig,
        LayerSpec { smell_threshold: 1.0, team: 2, ..Default::default() },
        |_, _| 4.0,
    );
    let column = |name| Column::<f32>::new(BODIES, name, "");
    let specs = [column("mist_felt").felt(), column("mist_seen").seen(0.0)];
    let schema = Schema {
        tables: vec![TableSpec::new("sensors")],
        ..columns(specs.map(|column| ColumnSpec { team: 2, ..column.spec() }).into())
    };
    rig.add("air.mist", simulator(owning(Stage::Motion, schema), |_, _| {}));
    let [red, blue] = ["red", "blue"].map(|name| {
        let (log, writer) = Log::pair();
        let team = Raw(move |message: FromKernel| {
            writer.push(format!("{message:?}"));
            let cycle = if let FromKernel::Perception(now) = message { now.cycle } else { 0 };
            Ok(ToKernel::Commands(idle(cycle)))
        });
        rig.hub.host(Peer::team(name), Box::new(team)).unwrap();
        log
    });
    rig.run(2).unwrap();

    let (red, blue) = (red.take(), blue.take());
    assert_eq!([red.len(), blue.len()], [3, 3]);
    assert!(red.iter().all(|message| !message.contains("mist")), "{red:?}");
    for message in blue {
        assert_mentions(message, &["\"mist\"", "mist_felt", "mist_seen"]);
    }
}
