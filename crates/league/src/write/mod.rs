//! Writes any map as a league folder.

mod cast;
mod gml;
mod parts;
mod seams;

use crate::EntryKind;
use quick_xml::events::{BytesDecl, Event};
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, Map, NavError, overlay};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const CONFIG: &str = "\
# Floors and materials are those of map.gml. Every other rule is that of the league's test map.
gis.map.floor-placement.random: false
gis.map.building-code-placement.random: false

# Rubble reaches up to 7 m for each floor, so the league counts no more than these.
gis.map.max-floor: 3
";

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("cannot write {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("a league map needs a road or a building, and this one has none")]
    Empty,
    #[error("a league map cannot hold this one: {0}")]
    Area(#[from] NavError),
}

type Xml<'a> = quick_xml::Writer<&'a mut BufWriter<File>>;

/// Makes `map/` and `config/` in the folder, and returns notes on what had to change.
///
/// Refuges, gas stations and hydrants are the map's. `cast` adds one of a kind to each area named.
pub fn write(
    folder: &Path,
    map: &Map,
    cast: &[(EntryKind, AreaId)],
) -> Result<Vec<String>, WriteError> {
    let mut notes = Vec::new();
    let dry = on_dry_land(map, &mut notes)?;
    let mut spare_ids = (1..).filter(|&id| map.area(AreaId(id)).is_none());
    let mut parts = parts::cut(dry, &mut spare_ids, &mut notes)?;
    seams::join(&mut parts);
    let entries = cast::entries(map, cast, &parts, &mut notes)?;

    let mut areas = Vec::from_iter(parts.into_iter().map(|part| part.area));
    areas.sort_by_key(|area| area.id);
    save(&folder.join("map/map.gml"), |file| gml::write(&mut xml(file)?, &areas, spare_ids))?;
    save(&folder.join("map/scenario.xml"), |file| cast::write(&mut xml(file)?, &entries))?;
    save(&folder.join("config/kernel.cfg"), |file| file.write_all(CONFIG.trim_end().as_bytes()))?;
    Ok(notes)
}

/// As roads and buildings, with the lowest x and y at zero.
fn on_dry_land(map: &Map, notes: &mut Vec<String>) -> Result<Vec<Area>, WriteError> {
    let dry = map.areas.iter().filter(|area| area.kind != AreaKind::Water);
    let mut areas = Vec::from_iter(dry.cloned());
    let highest = areas.last().ok_or(WriteError::Empty)?.id;
    if i32::try_from(highest.0).is_err() {
        return Err(unfit(highest, format!("has an id above the league's highest, {}", i32::MAX)));
    }
    note(notes, "waters left out", map.areas.len() - areas.len());
    let off_street = areas.iter().filter(|area| area.level != 0).count();
    note(
        notes,
        "areas of other levels, which now overlap the street without joining it",
        off_street,
    );

    let corners = areas.iter().flat_map(|area| area.shape.rings.iter().flatten().copied());
    let lowest = Bounds::around(corners).min;
    for area in &mut areas {
        area.kind = if area.kind.is_open_ground() { AreaKind::Road } else { AreaKind::Building };
        for corner in area.shape.rings.iter_mut().flatten() {
            *corner = overlay::snapped(*corner - lowest);
        }
    }
    Ok(areas)
}

fn note(notes: &mut Vec<String>, what: &str, count: usize) {
    notes.extend((count > 0).then(|| format!("{what}: {count}")));
}

fn unfit(area: AreaId, problem: impl Into<String>) -> WriteError {
    NavError { area, problem: problem.into() }.into()
}

fn xml(file: &mut BufWriter<File>) -> io::Result<Xml<'_>> {
    let mut xml = Xml::new_with_indent(file, '\t', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    Ok(xml)
}

fn number((name, value): (&str, u32)) -> (&str, Cow<'_, str>) {
    (name, value.to_string().into())
}

fn save(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), WriteError> {
    let attempt = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = BufWriter::new(File::create(path)?);
        fill(&mut file)?;
        writeln!(file)?;
        file.flush()
    };
    attempt().map_err(|cause| WriteError::File { path: path.into(), cause })
}
