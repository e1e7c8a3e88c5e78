use crate::support::*;
use rescuesim_kernel::Kernel;
use rescuesim_proto::*;
use rescuesim_sim_sdk::{Host, targeted};
use rescuesim_world::standard::*;
use rescuesim_world::{Column, Id};
use std::time::Duration;

const CLOCK: Column<u32> = Column::new(BODIES, "clock", "");

fn clock(stage: Stage) -> Host {
    simulator(owning(stage, columns(vec![CLOCK.spec()])), |step, out| {
        out.write(CLOCK, &[step.cycle; 5])
    })
}

/// Takes the harm that it is sent from hit points, and sleeps in between.
fn medic() -> Host {
    let schema = Schema { contributions: vec![harm_spec()], ..columns(vec![HIT_POINTS.spec()]) };
    simulator(owning(Stage::Sources, schema), |step, out| {
        let mut points = step.world.column(HIT_POINTS).unwrap().to_vec();
        for (id, harm) in step.contributions.iter().flat_map(|batch| targeted(batch, "hit_points"))
        {
            points[id.0 as usize - 1] -= harm;
        }
        out.write(HIT_POINTS, &points);
        out.sleep_until(f64::INFINITY);
    })
}

fn hazard(victim: u32, harm: f32) -> Host {
    simulator(owning(Stage::Exposure, Schema::default()), move |_, out| {
        out.harm("hail", &[(Id(victim), harm)])
    })
}

#[test]
fn a_stage_sees_earlier_stages_but_not_its_own() {
    let mut rig = Rig::new();
    rig.add("clock", clock(Stage::Motion));
    let logs = [Stage::Sources, Stage::Motion, Stage::Exposure].map(|stage| {
        let (log, writer) = Log::pair();
        let registration = reading(owning(stage, Schema::default()), vec![CLOCK.full_name()]);
        rig.add(
            stage.as_str_name(),
            simulator(registration, move |step, _| {
                assert!(
                    step.world.column(POSITION).is_none(),
                    "it gets only what it subscribed to"
                );
                writer.push(step.world.column(CLOCK).unwrap()[0]);
            }),
        );
        log
    });
    rig.run(3).unwrap();
    assert_eq!(logs.map(|log| log.take()), [[0, 1, 2], [0, 1, 2], [1, 2, 3]]);
}

#[test]
fn contributions_come_in_order_of_sender_whoever_answers_first() {
    let mut rig = Rig::new();
    for (name, delay_ms) in [("zephyr", 0), ("acid", 30)] {
        rig.add(
            name,
            simulator(owning(Stage::Exposure, Schema::default()), move |_, out| {
                std::thread::sleep(Duration::from_millis(delay_ms));
                out.harm("weather", &[(Id(3), 1.0)]);
            }),
        );
    }
    let (log, writer) = Log::pair();
    let schema = Schema { contributions: vec![harm_spec()], ..Default::default() };
    rig.add(
        "medic",
        simulator(owning(Stage::Health, schema), move |step, _| {
            step.contributions.iter().for_each(|batch| writer.push(batch.sender.clone()));
        }),
    );
    rig.run(1).unwrap();
    assert_eq!(log.take(), ["acid", "zephyr"]);
}

#[test]
fn a_sleeper_is_skipped_and_wakes_to_the_present_world() {
    let mut rig = Rig::new();
    rig.add("clock", clock(Stage::Sources));
    let (log, writer) = Log::pair();
    let registration = reading(owning(Stage::Health, Schema::default()), vec![CLOCK.full_name()]);
    rig.add(
        "sleeper",
        simulator(registration, move |step, out| {
            writer.push((step.cycle, step.world.column(CLOCK).unwrap()[4]));
            out.sleep_until(if step.cycle == 1 { 3.0 } else { 29.5 });
        }),
    );
    rig.run(31).unwrap();
    assert_eq!(log.take(), [(1, 1), (4, 4), (30, 30), (31, 31)]);
}

#[test]
fn the_score_is_the_leagues_and_leaves_agents_out() {
    let mut rig = Rig::new();
    rig.add("medic", medic());
    rig.add("on-civilian", hazard(3, 5000.0));
    rig.add("on-agent", hazard(1, 5000.0));
    let tallies: Vec<Tally> =
        rig.run(3).unwrap().iter().map(|record| record.tally.unwrap()).collect();
    assert_eq!(
        tallies.iter().map(|tally| (tally.total, tally.alive)).collect::<Vec<_>>(),
        [(3, 3), (3, 3), (3, 2)]
    );
    for (tally, expected) in tallies.iter().zip([3.0, 1.303_794_6, 0.377_751_2]) {
        assert!((tally.score - expected).abs() < 1e-6, "{tally:?}");
    }
}

#[test]
fn one_stage_may_change_a_tables_rows_and_write_to_them() {
    const DEPTH: Column<u32> = Column::new("ponds", "depth", "m");
    let mut rig = Rig::new();
    let (log, writer) = Log::pair();
    let table = Schema { tables: vec![TableSpec::new("ponds")], ..Default::default() };
    rig.add(
        "digger",
        simulator(
            reading(owning(Stage::Sources, table), vec![DEPTH.full_name()]),
            move |step, out| {
                writer.push(step.world.column(DEPTH).unwrap().to_vec());
                let dried: &[Id] = if step.cycle == 3 { &[Id(1)] } else { &[] };
                out.change_rows("ponds", dried, &[Id(step.cycle)]);
            },
        ),
    );
    rig.add(
        "rain",
        simulator(owning(Stage::Sources, columns(vec![DEPTH.spec()])), |step, out| {
            out.write(
                DEPTH,
                &step
                    .world
                    .column(DEPTH)
                    .unwrap()
                    .iter()
                    .map(|depth| depth + 1)
                    .collect::<Vec<_>>(),
            );
        }),
    );
    rig.run(5).unwrap();
    assert_eq!(log.take(), [vec![], vec![0], vec![1, 0], vec![1, 0], vec![2, 1, 0]]);
}

#[test]
fn a_checkpoint_keeps_contributions_that_are_on_their_way() {
    let rig = || {
        let mut rig = Rig::new();
        rig.add("medic", medic());
        rig.add("hazard", hazard(3, 10.0));
        rig
    };
    let mut unbroken = rig();
    let mut kernel = unbroken.start().unwrap();
    play(&mut kernel, 2).unwrap();
    let checkpoint = kernel.checkpoint().unwrap();
    let mut resumed = rig();
    let mut restored = Kernel::start(&mut resumed.hub, &resumed.scene, Some(&checkpoint)).unwrap();
    assert_eq!(untimed(play(&mut restored, 3).unwrap()), untimed(play(&mut kernel, 3).unwrap()));
    assert_eq!(restored.world().column(HIT_POINTS).unwrap()[2], 9960.0);
}

#[test]
fn a_record_has_the_figures_that_changed_and_the_time_that_each_part_took() {
    let mut rig = Rig::new();
    let slow = simulator(owning(Stage::Motion, Schema::default()), |step, out| {
        std::thread::sleep(Duration::from_millis(20));
        out.report("steady", 1.0);
        out.report("rising", step.cycle.into());
    });
    rig.add("slow", slow);
    let records = rig.run(2).unwrap();
    let names = |cycle: usize| Vec::from_iter(records[cycle].figures["slow"].values.keys());
    assert!(names(0) == ["rising", "steady"] && names(1) == ["rising"]);
    let timing = records[1].timing.as_ref().unwrap();
    let nested = [0.02, timing.simulators_s["slow"], timing.stages_s[3], timing.total_s];
    assert!(nested.is_sorted(), "{timing:?}");
}
