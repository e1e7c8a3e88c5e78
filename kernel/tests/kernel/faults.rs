use crate::support::*;
use rescuesim_proto::*;
use rescuesim_settings::{Seconds, Settings};
use rescuesim_sim_sdk::anyhow::bail;
use rescuesim_wire::Participant;
use rescuesim_world::packed::pack;
use rescuesim_world::standard::*;
use rescuesim_world::{Column, Id};
use std::time::Duration;

const WET: Column<f32> = Column::new(BODIES, "wet", "");

/// Runs a sound simulator and then `rain`, whose second result is spoilt, in one stage.
fn error_for(spoil: fn(&mut StepResult)) -> String {
    let mut rig = Rig::new();
    let schema = Schema { contributions: vec![harm_spec()], ..columns(vec![HIT_POINTS.spec()]) };
    rig.add(
        "medic",
        simulator(owning(Stage::Health, schema), |step, out| {
            out.write(HIT_POINTS, &[step.cycle as f32; 5])
        }),
    );
    let mut rain = simulator(owning(Stage::Health, columns(vec![WET.spec()])), |step, out| {
        out.write(WET, &[step.cycle as f32; 5]);
        out.harm("cold", &[(Id(3), 1.0)]);
    });
    rig.add(
        "rain",
        Raw(move |message| {
            let mut answer = rain.answer(message)?;
            if let ToKernel::StepResult(result @ StepResult { cycle: 2, .. }) = &mut answer {
                spoil(result);
            }
            Ok(answer)
        }),
    );
    let mut kernel = rig.start().unwrap();
    let committed = play(&mut kernel, 1).unwrap()[0].hash;
    let error = play(&mut kernel, 1).unwrap_err();
    assert_eq!(kernel.world().hash(), committed, "nothing of the stage was applied");
    error.to_string()
}

fn bodies(result: &mut StepResult) -> &mut TableDelta {
    &mut result.delta.as_mut().unwrap().tables[0]
}

#[test]
fn a_faulty_result_is_refused_whole_with_its_senders_name() {
    type Case = (fn(&mut StepResult), &'static str);
    let cases: [Case; 14] = [
        (
            |r| bodies(r).columns[0] = WET.delta(&[0.0, f32::NAN, 0.0, 0.0, 0.0]),
            "NaN in `bodies.wet` for id 2",
        ),
        (
            |r| bodies(r).columns[0] = ColumnDelta { ids: pack(&[99u32]), ..WET.delta(&[1.0]) },
            "id 99",
        ),
        (|r| r.cycle = 1, "for cycle 1"),
        (|r| r.stage = Stage::Motion.into(), "STAGE_MOTION"),
        (
            |r| bodies(r).columns.push(HIT_POINTS.delta(&[0.0; 5])),
            "`bodies.hit_points`, which belongs to simulator `medic`",
        ),
        (
            |r| bodies(r).columns.push(KIND.delta(&[0; 5])),
            "`bodies.kind`, which belongs to the scenario",
        ),
        (
            |r| {
                *bodies(r) = TableDelta {
                    table: BODIES.into(),
                    removed_ids: pack(&[3u32]),
                    ..Default::default()
                }
            },
            "rows",
        ),
        (|r| bodies(r).columns[0].column = "dry".into(), "`bodies.dry`"),
        (|r| r.delta.as_mut().unwrap().reset = true, "reset"),
        (|r| r.contributions[0].targets = pack(&[99u32]), "targets id 99"),
        (
            |r| _ = r.contributions[0].fields.insert("hit_points".into(), pack(&[-1.0f32])),
            "-1 in `hit_points`",
        ),
        (|r| r.contributions[0].name = "heal".into(), "`heal`"),
        (|r| r.outcomes.push(Outcome::done()), "outcome"),
        (|r| _ = r.figures.insert("depth".into(), f64::NAN), "`depth` is NaN"),
    ];
    for (spoil, cause) in cases {
        assert_mentions(error_for(spoil), &["simulator `rain`", cause]);
    }
}

#[test]
fn a_faulty_registration_is_refused() {
    let layer = LayerSpec { name: "mist".into(), cell_m: 1.0, ..Default::default() };
    for (schema, cause) in [
        (columns(vec![WET.spec()]), "`bodies.wet` already belongs to simulator `dew`"),
        (columns(vec![POSITION.spec_repeated(2)]), "`bodies.position` must hold 2 of F32"),
        (columns(vec![Column::<u32>::new(BODIES, "hit_points", "").spec()]), "must hold 1 of F32"),
        (columns(vec![Column::<f32>::new("ponds", "depth", "m").spec()]), "table `ponds`"),
        (columns(vec![Column::<f32>::new(BODIES, "a b", "").spec()]), "not a name"),
        (Schema { layers: vec![layer], ..Default::default() }, "heights"),
    ] {
        let mut rig = Rig::new();
        rig.add("dew", simulator(owning(Stage::Sources, columns(vec![WET.spec()])), |_, _| {}));
        rig.add("rain", simulator(owning(Stage::Sources, schema), |_, _| {}));
        assert_mentions(rig.run(1).unwrap_err(), &["simulator `rain`", cause]);
    }
}

#[test]
fn a_simulator_that_hangs_panics_or_fails_ends_the_run_by_name() {
    let mut settings = Settings::default();
    settings.kernel.step_deadline = Seconds(0.3);
    let mut rig = Rig::with(&settings);
    rig.add("prompt", simulator(owning(Stage::Sources, Schema::default()), |_, _| {}));
    rig.add(
        "sloth",
        simulator(owning(Stage::Sources, Schema::default()), |_, _| {
            std::thread::sleep(Duration::from_secs(600))
        }),
    );
    let (log, writer) = Log::pair();
    rig.hub.watch(move |waiting| {
        writer.push(waiting.peers.to_vec());
        Ok(())
    });
    assert_mentions(
        rig.run(1).unwrap_err(),
        &["no answer within 300ms from", "simulator `sloth`", "step_deadline"],
    );
    assert!(log.take().concat().contains(&rescuesim_kernel::Peer::simulator("sloth")));

    let mut rig = Rig::new();
    rig.add(
        "brittle",
        simulator(owning(Stage::Sources, Schema::default()), |_, _| panic!("on purpose")),
    );
    assert_mentions(rig.run(1).unwrap_err(), &["simulator `brittle`", "panicked"]);

    let mut rig = Rig::new();
    rig.add("picky", Raw(|_| bail!("there is no water")));
    assert_mentions(rig.run(1).unwrap_err(), &["simulator `picky`", "there is no water"]);
}
