//! Several owners of one contribution, and owners of very many layers.

use crate::support::*;
use rescuesim_proto::*;
use rescuesim_sim_sdk::{Emission, Host};
use rescuesim_world::TileKey;
use rescuesim_world::standard::emit_spec;

/// Logs the subjects that it gets.
fn air(subjects: &[&str]) -> (Host, Log<String>) {
    let (log, writer) = Log::pair();
    let contributions = vec![emit_spec(subjects.iter().map(|&name| name.into()).collect())];
    let owns = owning(Stage::Motion, Schema { contributions, ..Default::default() });
    let host = simulator(owns, move |step, _| {
        step.contributions.iter().for_each(|batch| writer.push(batch.subject.clone()))
    });
    (host, log)
}

fn leaking(subjects: &'static [&str]) -> Rig {
    let mut rig = Rig::new();
    let leak = simulator(owning(Stage::Sources, Schema::default()), move |_, out| {
        subjects.iter().for_each(|subject| out.emit(subject, &[Emission::default()]))
    });
    rig.add("leak", leak);
    rig
}

#[test]
fn a_contribution_goes_to_the_owner_of_its_subject() {
    let mut rig = leaking(&["soot", "steam", "dust", "soot"]);
    let [(dry, dry_log), (wet, wet_log)] = [air(&["dust", "soot"]), air(&["steam"])];
    rig.add("dry", dry);
    rig.add("wet", wet);
    rig.run(1).unwrap();
    assert_eq!(dry_log.take(), ["soot", "dust", "soot"]);
    assert_eq!(wet_log.take(), ["steam"]);
}

#[test]
fn a_subject_that_nobody_owns_is_refused_with_those_of_all_owners() {
    let mut rig = leaking(&["fog"]);
    rig.add("dry", air(&["dust"]).0);
    rig.add("wet", air(&["steam"]).0);
    assert_mentions(rig.run(1).unwrap_err(), &["simulator `leak`", "`fog`", "`dust`, `steam`"]);
}

#[test]
fn owners_whose_subjects_overlap_are_both_named() {
    let cases: [(&[&str], &[&str], &str); 4] = [
        (&["dust", "soot"], &["steam", "soot"], "`emit` about `soot` already"),
        (&[], &["steam"], "`emit` already"),
        (&["dust"], &[], "`emit` already"),
        (&[], &[], "`emit` already"),
    ];
    for (dry, wet, words) in cases {
        let mut rig = Rig::new();
        rig.add("dry", air(dry).0);
        rig.add("wet", air(wet).0);
        assert_mentions(rig.run(1).unwrap_err(), &["simulator `wet`", "simulator `dry`", words]);
    }
}

#[test]
fn a_simulator_may_have_65536_layers_and_no_more() {
    let with_layers = |count: usize| {
        let names = Vec::from_iter((0..count).map(|number| format!("mist.part{number}")));
        let flat = LayerSpec { cell_m: 1.0, heights_m: vec![1.5], ..Default::default() };
        let layers = names.iter().map(|name| LayerSpec { name: name.clone(), ..flat.clone() });
        let owns = owning(Stage::Motion, Schema { layers: layers.collect(), ..Default::default() });
        let reads = Registration {
            subscription: Some(Subscription { layers: names.clone(), ..Default::default() }),
            ..owning(Stage::Exposure, Schema::default())
        };
        let (mut rig, (log, writer)) = (Rig::new(), Log::pair());
        let tile = [(TileKey { x: 0, y: 0, z: 0 }, Some(&[[1.0; 16]; 16]))];
        rig.add(
            "mist",
            simulator(owns, move |_, out| {
                names.iter().for_each(|name| out.write_tiles(name, tile))
            }),
        );
        let reader = simulator(reads, move |step, _| {
            writer.push(step.world.layers().filter(|layer| !layer.tiles().is_empty()).count())
        });
        rig.add("reader", reader);
        rig.run(1).map(|_| log.take())
    };
    assert_eq!(with_layers(65_536).unwrap(), [65_536]);
    assert_mentions(with_layers(65_537).unwrap_err(), &["`mist`", "more than 65536"]);
}
