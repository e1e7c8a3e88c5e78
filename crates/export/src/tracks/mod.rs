//! Everybody's path, as GeoJSON lines.

mod logbook;

use crate::places::Places;
use crate::{Coordinates, Notes};
use anyhow::Result;
use glam::{DVec2, Vec2};
use logbook::{Fix, Logbook};
use rescuesim_record::output::{rounded, to_file};
use rescuesim_record::sampler::{Sampler, Snapshot};
use rescuesim_record::{Replay, Selection, Window, value_names};
use rescuesim_world::standard::*;
use rescuesim_world::{Column, ColumnData, World};
use serde_json::{Value, json};
use std::{io::Write, path::Path};

pub fn tracks(
    replay: &mut Replay,
    selection: &Selection,
    coordinates: Coordinates,
    path: &Path,
) -> Result<Notes> {
    let sampler = Sampler::new(replay, selection, |kind| !THINGS.contains(&kind))?;
    let sampler = sampler.by_start(replay.world());
    let places = Places::new(replay, &sampler.map, coordinates)?;
    let (recording, cycle_s) = (replay.path().to_owned(), replay.cycle_s());
    to_file(&recording, path, |file| {
        let mut logbook = Logbook::new(sampler.rows.len());
        sampler.play(replay, Window::default(), |snapshot| {
            Ok(note_cycle(&mut logbook, snapshot, sampler.map.origin, cycle_s)?)
        })?;
        write!(file, r#"{{"type":"FeatureCollection","#)?;
        for (name, value) in places.members() {
            write!(file, r#""{name}":{value},"#)?;
        }
        write!(file, r#""features":["#)?;
        let (describe, mut gap) = (describer(replay.world(), &sampler), "\n");
        logbook.read(|index, fixes| {
            file.write_all(std::mem::replace(&mut gap, ",\n").as_bytes())?;
            write_feature(file, describe(sampler.rows[index]), fixes, &places)
        })?;
        Ok(writeln!(file, "\n]}}")?)
    })?;
    Ok(places.notes())
}

fn note_cycle(
    logbook: &mut Logbook,
    &Snapshot { world, time_s, samples, .. }: &Snapshot,
    origin: DVec2,
    cycle_s: f64,
) -> std::io::Result<()> {
    // Without these points within a long cycle, a line would cut through the houses.
    let is_kept = |column: &&ColumnData| column.spec.subscribed;
    let column = world.table(BODIES).and_then(|bodies| bodies.column(TRACK.name)).filter(is_kept);
    let ways: &[Vec2] = column.and_then(|column| column.values()).unwrap_or_default();
    let parts = ways.len() / world.ids(BODIES).len().max(1);
    let status = world.column(STATUS).unwrap_or_default();
    for sample in samples {
        // Nothing exposes a drone, so its `track` does not follow it.
        let is_followed = parts > 1 && status[sample.row] != FLYING;
        if is_followed && sample.before.is_some_and(|before| before.at != sample.spot.at) {
            for (part, at) in ways[sample.row * parts..][..parts].iter().enumerate() {
                let time_s = time_s - cycle_s * (1.0 - (part as f64 + 0.5) / parts as f64);
                logbook.add(sample.index, Fix { at: at.as_dvec2() + origin, time_s });
            }
        }
        logbook.add(sample.index, Fix { at: sample.spot.at.truncate(), time_s });
    }
    logbook.make_room()
}

/// Gives the properties of a row of `bodies`.
fn describer(world: &World, sampler: &Sampler) -> impl Fn(usize) -> Value {
    let namer = |column: Column<u8>| {
        let (names, values) =
            (value_names(&column.spec()), world.column(column).unwrap_or_default());
        move |row: usize| names.get(usize::from(*values.get(row)?)).cloned()
    };
    let (kind, status, hit_points) = (namer(KIND), namer(STATUS), hit_points(world));
    let groups = world.column(GROUP).unwrap_or_default();
    let group =
        move |row: usize| sampler.group_labels.get(groups.get(row)?.checked_sub(1)? as usize);
    move |row| {
        json!({
            "id": world.ids(BODIES)[row].0,
            "kind": kind(row),
            "group": group(row),
            "status": status(row),
            "alive": hit_points(row) > 0.0,
        })
    }
}

fn write_feature(
    file: &mut impl Write,
    mut properties: Value,
    fixes: &[Fix],
    places: &Places,
) -> Result<()> {
    // A line needs two points.
    let fixes = if let &[only] = fixes { &[only; 2] } else { fixes };
    let length_m: f64 = fixes.array_windows().map(|[from, to]| from.at.distance(to.at)).sum();
    properties["length_m"] = json!((length_m * 100.0).round() / 100.0);
    properties["times_s"] = fixes.iter().map(|fix| rounded(fix.time_s)).collect();
    write!(file, r#"{{"type":"Feature","properties":"#)?;
    serde_json::to_writer(&mut *file, &properties)?;
    write!(file, r#","geometry":{{"type":"LineString","coordinates":"#)?;
    serde_json::to_writer(&mut *file, &Vec::from_iter(fixes.iter().map(|fix| places.of(fix.at))))?;
    Ok(write!(file, "}}}}")?)
}
