use crate::support::*;
use rescuesim_crowd::SimdLevel;
use rescuesim_kernel::{Hub, Kernel, Peer};
use rescuesim_proto::{Checkpoint, Scene};
use rescuesim_record::{Recorder, RunFolder};
use std::process::{Child, Stdio};

#[test]
fn the_hash_hangs_on_the_seed_and_not_on_host_threads_or_vector_width() {
    let desk = Desk::new();
    // Enough people for the crowd to share its work among threads.
    let hash = |options: &str| {
        desk.run(
            "out",
            &format!("--overwrite --set group.0.count=9000 --set duration=12s {options}"),
        )["hash"]
            .clone()
    };
    let expected = hash("");
    assert_eq!(desk.summary("out")["simulators"].as_object().unwrap().len(), 7);
    for options in
        ["--in-process", "--no-record --threads 1", "--threads 2", "--threads 7 --in-process"]
    {
        assert_eq!(hash(options), expected, "{options}");
    }
    assert!(SimdLevel::available().contains(&"scalar".parse().unwrap()));
    for level in SimdLevel::available() {
        assert_eq!(hash(&format!("--simd {level}")), expected, "{level}");
    }
    assert_ne!(hash("--seed 2"), expected);
}

#[test]
fn verify_passes_a_run_and_names_the_cycle_in_which_commands_were_changed() {
    let desk = Desk::new();
    let hash = desk.run("out", "--set duration=20s")["hash"].as_str().unwrap().to_string();
    std::fs::remove_file(desk.path("village.toml")).unwrap();
    assert_mentions(&desk.expect(0, "verify out"), &["all 20 cycles agree", &hash]);

    let mut replay = desk.replay("out");
    let keyframe = |world: &rescuesim_world::World| rescuesim_proto::Keyframe {
        world: Some(world.snapshot(world.schema())),
        ..Default::default()
    };
    let (folder, schema) =
        (RunFolder::at(&desk.path("forged"), false).unwrap(), replay.world().schema().clone());
    let mut forger =
        Recorder::create(&folder, replay.scene().clone(), schema, &keyframe(replay.world()))
            .unwrap();
    let mut forged_cycle = None;
    while let Some(mut frame) = replay.advance().unwrap() {
        let marks = frame.commands.commands.iter().any(|command| command.name == "deposit");
        if frame.record.cycle > 3 && marks && forged_cycle.is_none() {
            forged_cycle = Some(frame.record.cycle);
            frame.commands.commands.clear();
        }
        forger.commands(&frame.commands).unwrap();
        forger.cycle(&frame.record, || keyframe(replay.world())).unwrap();
    }
    forger.finish().unwrap();
    assert_mentions(
        &desk.expect(1, "verify forged"),
        &[&format!("cycle {} differs", forged_cycle.unwrap())],
    );
}

/// Acts as the kernel for the built-in simulators, each in a new process, and replays recorded
/// commands to them from the checkpoint, or from the start, up to `last_cycle`.
fn replay_part(
    desk: &Desk,
    scene: &Scene,
    checkpoint: Option<&Checkpoint>,
    last_cycle: u32,
) -> Checkpoint {
    let mut hub = Hub::new().unwrap();
    let address = hub.listen(([127, 0, 0, 1], 0).into()).unwrap();
    desk.write("token", "secret");
    let start = |name: &String| {
        hub.expect(Peer::simulator(name), "secret");
        desk.command(&format!("sim {name} --kernel {address} --token-file token"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<Child> = scene.simulators.iter().map(start).collect();
    let mut kernel = Kernel::start(&mut hub, scene, checkpoint).unwrap();
    let (mut replay, done) = (desk.replay("out"), kernel.keyframe().cycle);
    while let Some(frame) =
        replay.advance().unwrap().filter(|frame| frame.record.cycle <= last_cycle)
    {
        if frame.record.cycle > done {
            assert_eq!(
                kernel.simulate(&frame.commands).unwrap().hash,
                frame.record.hash,
                "cycle {}",
                frame.record.cycle
            );
        }
    }
    let checkpoint = kernel.checkpoint().unwrap();
    hub.finish("");
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    checkpoint
}

#[test]
fn every_kind_strategy_and_event_is_repeatable_and_restored() {
    assert_repeatable_and_restored(include_str!("crowd/scenes/everything.toml"), [5, 9, 16, 24]);
}

#[test]
fn a_landslide_and_those_in_it_are_repeatable_and_restored() {
    // With enough particles to be shared between threads.
    let scenario = include_str!("crowd/scenes/hillside.toml").replace("= 600", "= 1700");
    assert_repeatable_and_restored(&scenario.replace("2min", "40s"), [19, 27, 30, 40]);
}

fn assert_repeatable_and_restored(scenario: &str, checkpoints: [u32; 4]) {
    let desk = Desk::new();
    desk.write("village.toml", scenario);
    let expected = desk.run("out", "")["hash"].clone();
    let levels = SimdLevel::available().into_iter().zip([7, 1, 2].into_iter().cycle());
    for (level, threads) in levels {
        let options =
            format!("--overwrite --no-record --in-process --simd {level} --threads {threads}");
        assert_eq!(desk.run("again", &options)["hash"], expected, "{options}");
    }
    let (scene, mut checkpoint) = (desk.replay("out").scene().clone(), None);
    for last_cycle in checkpoints {
        checkpoint = Some(replay_part(&desk, &scene, checkpoint.as_ref(), last_cycle));
    }
}

#[test]
fn restored_simulators_go_on_as_if_never_stopped() {
    let desk = Desk::new();
    let volatile = "--set pheromone=[{form='liquid',along_track=true,budget=0.005}] --split-air";
    for options in ["", volatile] {
        desk.run("out", &format!("--overwrite {options}"));
        let scene = desk.replay("out").scene().clone();
        let mut checkpoint = None;
        for last_cycle in [0, 17, 41, 60] {
            checkpoint = Some(replay_part(&desk, &scene, checkpoint.as_ref(), last_cycle));
        }
        assert_eq!(checkpoint.unwrap().keyframe.unwrap().cycle, 60);
    }
}
