//! The reader, on recordings that are whole, cut off, growing, damaged or not ours.

use mcap::{WriteOptions, Writer, records::MessageHeader};
use prost::Message;
use rescuesim_proto::*;
use rescuesim_record::{Recording, Replay};
use rescuesim_world::{Column, World, packed::pack};
use std::io::{Cursor, Write};
use tempfile::NamedTempFile;

const CYCLES: u32 = 24;
const DEPTH: Column<u32> = Column::new("ponds", "depth", "m");

fn file_of(messages: &[(&str, Vec<u8>)], options: WriteOptions) -> Vec<u8> {
    let options = options.disable_seeking(true).compression_threads(0);
    let mut writer = Writer::with_options(Cursor::new(Vec::new()), options).unwrap();
    let channels = messages.iter().map(|(topic, _)| writer.add_channel(0, topic, "", &[].into()));
    let channels: Vec<_> = channels.map(Result::unwrap).collect();
    for (channel_id, (_, data)) in channels.into_iter().zip(messages) {
        let header = MessageHeader { channel_id, sequence: 0, log_time: 0, publish_time: 0 };
        writer.write_to_known_channel(&header, data).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

/// Each cycle adds a pond. Every fifth has a keyframe, and every third a command.
fn messages() -> Vec<(&'static str, Vec<u8>)> {
    let (tables, columns) = (vec![TableSpec::new("ponds")], vec![DEPTH.spec()]);
    let schema = Schema { tables, columns, ..Schema::default() };
    let mut world = World::new(schema.clone());
    let (scene, schema) = (Some(Scene::default()), Some(schema));
    let header = Header { format_version: 1, scene, schema, ..Header::default() };
    let mut messages = vec![("/header", header.encode_to_vec())];
    for cycle in 0..=CYCLES {
        if cycle % 3 == 1 {
            let commands = vec![Command { agent: cycle, ..Command::default() }];
            let commands = Commands { cycle, commands, ..Commands::default() };
            messages.push(("/commands", commands.encode_to_vec()));
        }
        if cycle > 0 {
            let columns = vec![ColumnDelta { ids: pack(&[cycle]), ..DEPTH.delta(&[cycle]) }];
            let (table, added_ids) = ("ponds".into(), pack(&[cycle]));
            let tables = vec![TableDelta { table, added_ids, columns, ..TableDelta::default() }];
            let changes = vec![Delta { tables, ..Delta::default() }];
            world.apply(&changes[0]).unwrap();
            let (time_s, hash) = (f64::from(cycle) / 2.0, world.hash());
            let record = CycleRecord { cycle, time_s, changes, hash, ..CycleRecord::default() };
            messages.push(("/cycle", record.encode_to_vec()));
        }
        if cycle % 5 == 0 {
            let world = Some(world.snapshot(world.schema()));
            let keyframe = Keyframe { cycle, world, ..Keyframe::default() };
            messages.push(("/keyframe", keyframe.encode_to_vec()));
        }
    }
    messages
}

fn in_small_chunks() -> WriteOptions {
    WriteOptions::new().chunk_size(Some(300))
}

fn stored(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

#[track_caller]
fn assert_at(replay: &Replay, cycle: u32) {
    assert_eq!((replay.cycle(), replay.time_s()), (cycle, f64::from(cycle) / 2.0));
    assert_eq!(replay.world().column(DEPTH).unwrap(), Vec::from_iter(1..=cycle));
}

/// The last cycle that plays, and why no more do unless the file just ends.
fn play(bytes: &[u8]) -> (Replay, Option<String>) {
    let mut replay = Replay::open(stored(bytes).path()).unwrap();
    loop {
        match replay.advance() {
            Ok(Some(_)) => assert_at(&replay, replay.cycle()),
            end => return (replay, end.err().map(|error| error.to_string())),
        }
    }
}

#[test]
fn any_cycle_can_be_reached_from_any_other_however_the_file_is_chunked() {
    let layouts = [
        in_small_chunks(),
        in_small_chunks().emit_message_indexes(false),
        WriteOptions::new().chunk_size(Some(1)),
        WriteOptions::new().compression(None),
        WriteOptions::new().use_chunks(false),
    ];
    for options in layouts {
        let mut replay = Replay::open(stored(&file_of(&messages(), options)).path()).unwrap();
        for cycle in (0..=CYCLES).flat_map(|from| (0..=CYCLES).flat_map(move |to| [from, to])) {
            replay.seek(cycle).unwrap();
            assert_at(&replay, cycle);
        }
        replay.seek(u32::MAX).unwrap();
        assert_at(&replay, CYCLES);
        assert!(!replay.is_cut_off() && replay.advance().unwrap().is_none());
        for cycle in 1..=CYCLES {
            let Commands { commands, .. } = replay.recording().frame(cycle).unwrap().commands;
            let agents = commands.iter().map(|command| command.agent);
            assert!(agents.eq((cycle % 3 == 1).then_some(cycle)));
        }
    }
}

#[test]
fn a_seek_reads_nothing_before_its_keyframe() {
    let mut messages = messages();
    messages.iter_mut().filter(|(topic, _)| *topic == "/cycle").nth(11).unwrap().1 = vec![0xff];
    let file = stored(&file_of(&messages, in_small_chunks()));
    let mut replay = Replay::open(file.path()).unwrap();
    replay.seek(17).unwrap();
    assert_at(&replay, 17);
    assert!(replay.seek(13).unwrap_err().to_string().contains("damaged after cycle 11"));
}

#[test]
fn a_file_that_grows_byte_by_byte_always_ends_in_a_whole_cycle() {
    let (bytes, mut file) = (file_of(&messages(), in_small_chunks()), stored(&[]));
    let (mut follower, mut ends) = (None::<Replay>, Vec::new());
    for byte in &bytes {
        file.write_all(&[*byte]).unwrap();
        let mut fresh = match Replay::open(file.path()) {
            Ok(replay) => replay,
            Err(error) => {
                assert!(follower.is_none() && error.0.contains("ends before"), "{error}");
                continue;
            }
        };
        let follower = follower.get_or_insert_with(|| fresh.clone());
        follower.recording().refresh();
        while follower.advance().unwrap().is_some() {}
        fresh.seek(u32::MAX).unwrap();
        assert_at(&fresh, follower.cycle());
        assert!(fresh.is_cut_off() || fresh.cycle() == CYCLES);
        ends.push(fresh.cycle());
    }
    ends.dedup();
    assert!(ends.is_sorted() && ends.len() > 4 && ends.last() == Some(&CYCLES), "{ends:?}");
    assert!(!follower.unwrap().is_cut_off());
}

#[test]
fn zeros_that_a_power_cut_leaves_are_an_end_like_any_other() {
    let bytes = file_of(&messages(), in_small_chunks());
    let chunks = mcap::Summary::read(&bytes).unwrap().unwrap().chunk_indexes;
    let whole = &bytes[..chunks[3].chunk_start_offset as usize];
    let (replay, fault) = play(&[whole, &[0; 4096]].concat());
    assert!(replay.is_cut_off() && fault.is_none());
    assert_at(&replay, play(whole).0.cycle());
}

#[test]
fn damage_to_a_chunk_or_to_its_length_is_reported_where_it_lies() {
    let bytes = file_of(&messages(), in_small_chunks());
    let chunk = mcap::Summary::read(&bytes).unwrap().unwrap().chunk_indexes.swap_remove(3);
    let (start, length) = (chunk.chunk_start_offset as usize, chunk.chunk_length as usize);
    let last_sound = play(&bytes[..start]).0.cycle();
    for place in [start + 4, start + length - 20] {
        let mut bytes = bytes.clone();
        bytes[place] ^= 0x55;
        let fault = play(&bytes).1.unwrap();
        assert!(fault.contains(&format!("is damaged after cycle {last_sound}:")), "{fault}");
    }
}

#[test]
fn a_foreign_or_newer_file_is_refused_by_name() {
    // Its scene would not decode, as may be so in another format.
    let newer = Header { format_version: 2, release: "9.1.0".into(), ..Header::default() };
    let newer = [newer.encode_to_vec(), vec![3 << 3, 7]].concat();
    let mcap = |topic, data| file_of(&[(topic, data)], WriteOptions::new());
    for (bytes, why) in [
        (b"duration = 5".to_vec(), "it is no MCAP file"),
        (Vec::new(), "it ends before the first cycle"),
        (mcap("/camera", vec![1, 2]), "rescuesim did not write it"),
        (mcap("/header", b"a robot's".to_vec()), "rescuesim did not write it"),
        (mcap("/header", newer), "rescuesim 9.1.0 wrote it in format 2"),
    ] {
        let file = stored(&bytes);
        let error = Recording::open(file.path()).err().unwrap().0;
        assert!(error.contains(file.path().to_str().unwrap()) && error.contains(why), "{error}");
    }
}
