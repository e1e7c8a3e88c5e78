//! A cycle from above, as a PNG.

use crate::{Moment, Notes, extension_of, layer_named};
use anyhow::{Result, bail};
use rescuesim_picture::words::{amount, duration};
use rescuesim_picture::{Drawing, Page, Scale};
use rescuesim_record::output::to_file;
use rescuesim_record::sampler::Sampler;
use rescuesim_record::{
    BadInput, Replay, ScenarioKeys, Selection, THREAT_MINUTES, flat, whole_layers,
};
use rescuesim_world::Layer;
use rescuesim_world::standard::{EVACUATED, HEAD_HEIGHT_M, STATUS, hit_points};
use std::{io::Write, path::Path};

pub struct MapView {
    pub moment: Moment,
    /// Without one, the most widespread of each [`Look`].
    pub layer: Option<String>,
    pub level: Option<i32>,
    pub longest_px: u32,
}

/// Each has colours of its own, so one layer of each can share a map. They are drawn in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    /// Pheromone, which gives way to anything else.
    Marks,
    Plain,
    Haze,
    Poison,
}

struct Overlay {
    look: Look,
    layer: Layer,
    scale: Scale,
}

pub fn map(replay: &mut Replay, view: MapView, path: &Path) -> Result<Notes> {
    if !["png", ""].contains(&&*extension_of(path)) {
        bail!(BadInput(format!("{} must end in .png", path.display())));
    }
    let selection = Selection { level: view.level, ..Selection::default() };
    let map = Sampler::new(replay, &selection, |_| false)?.map;
    view.layer.iter().try_for_each(|name| layer_named(replay.world(), name).map(drop))?;
    view.moment.reach(replay)?;
    let (world, keys) = (replay.world(), ScenarioKeys::of(replay.scene())?);

    let floors = map.areas.iter().filter(|area| Some(area.level) == view.level);
    let floor_m =
        floors.map(|area| area.floor_z).max_by(f64::total_cmp).filter(|_| view.level != Some(0));
    let height_m = floor_m.unwrap_or(0.0) + HEAD_HEIGHT_M;
    let slice = |layer: &Layer| flat::layer_like(&layer.spec, flat::at_height(layer, height_m));
    let reaches = |layer: &&Layer| height_m <= flat::top_m(&layer.spec);
    let too_low =
        |layer: &Layer| format!("`{}` is not known as high as this level", layer.spec.name);
    let (overlays, notes) = match &view.layer {
        Some(name) => {
            let layer = layer_named(world, name)?;
            let layer = slice(Some(layer).filter(reaches).ok_or_else(|| BadInput(too_low(layer)))?);
            let scale = Scale::fitting(&layer);
            let note = scale.is_empty().then(|| format!("`{name}` is 0 everywhere in this cycle"));
            (vec![Overlay { look: Look::Plain, layer, scale }], Vec::from_iter(note))
        }
        None => {
            let (high, low): (Vec<_>, Vec<_>) = whole_layers(world).partition(reaches);
            let (overlays, mut notes) =
                most_widespread(high.into_iter().map(|layer| overlay(slice(layer), &keys)));
            notes.extend(low.into_iter().filter(|it| !it.tiles().is_empty()).map(too_low));
            (overlays, notes)
        }
    };

    let mut drawing = Drawing::backdrop(&map, view.longest_px, view.level);
    drawing.damage(world, replay.time_s());
    overlays.iter().for_each(|it| drawing.layer(&it.layer, &it.scale, &it.layer.spec.name));
    drawing.fires(world);
    drawing.leaks(keys.releases().map(|(_, at)| at));
    drawing.goals();
    drawing.bodies(world);
    let (scene, subtitle) = (replay.scene(), &subtitle(replay, view.level));
    let page =
        Page { title: &scene.name, subtitle, legend: &drawing.legend, credit: &scene.credit };
    to_file(replay.path(), path, |file| Ok(file.write_all(&page.png(&drawing.canvas))?))?;
    Ok(notes)
}

fn overlay(layer: Layer, keys: &ScenarioKeys) -> Overlay {
    let threats = keys.threats(&layer.spec.name, THREAT_MINUTES);
    let (look, scale) = if !threats.is_empty() {
        (Look::Poison, Scale::of_threats(threats.iter().map(|it| (it.level, it.meaning, it.mg_m3))))
    } else if layer.spec.extinction > 0.0 {
        (Look::Haze, Scale::of_haze(layer.spec.extinction))
    } else if keys.is_pheromone(&layer.spec.name) {
        (Look::Marks, Scale::fitting(&layer))
    } else {
        (Look::Plain, Scale::fitting(&layer))
    };
    Overlay { look, layer, scale }
}

fn most_widespread(all: impl Iterator<Item = Overlay>) -> (Vec<Overlay>, Notes) {
    let area_m2 = |Overlay { layer, scale, .. }: &Overlay| {
        let cells = flat::values(layer.tiles()).filter(|&value| scale.shows(value)).count();
        cells as f64 * layer.spec.cell_m * layer.spec.cell_m
    };
    let mut all = Vec::from_iter(all.map(|it| (area_m2(&it), it)).filter(|it| it.0 > 0.0));
    all.sort_by(|a, b| a.1.look.cmp(&b.1.look).then(b.0.total_cmp(&a.0)));
    let has_hazard = all.iter().any(|(_, overlay)| overlay.look != Look::Marks);
    let (mut shown, mut notes) = (Vec::<Overlay>::new(), Notes::new());
    for (_, overlay @ Overlay { look, .. }) in all {
        if shown.last().is_some_and(|last| last.look == look) || (look == Look::Marks && has_hazard)
        {
            let name = overlay.layer.spec.name;
            notes.push(format!("`{name}` is not shown; see it with --layer {name}"));
        } else {
            shown.push(overlay);
        }
    }
    if let [Overlay { look: Look::Plain, scale, .. }, _, ..] = &mut shown[..] {
        *scale = std::mem::take(scale).in_teal();
    }
    (shown, notes)
}

fn subtitle(replay: &Replay, level: Option<i32>) -> String {
    let (statuses, hit_points) = (replay.world().column(STATUS), hit_points(replay.world()));
    let statuses = statuses.unwrap_or_default().iter().enumerate();
    let out =
        statuses.filter(|&(row, &status)| status == EVACUATED && hit_points(row) > 0.0).count();
    let parts = [
        Some(format!("After {}, in cycle {}", duration(replay.time_s()), replay.cycle())),
        level.map(|level| format!("level {level}")),
        (out > 0).then(|| format!("{} have got out, and are not drawn", amount(out as f64))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("; ")
}
