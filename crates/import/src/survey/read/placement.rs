//! Drone software writes its tiles near zero, and says where that is in a `metadata.xml` above them.

use super::Reading;
use crate::Projection;
use glam::DVec3;
use std::path::Path;

const NAME: &str = "metadata.xml";
/// As in `Data/Tile_+000_+000/Tile_+000_+000.obj`.
const FOLDERS: usize = 3;
const LARGEST: u64 = 1 << 20;

/// The projection of a tile, and what to add to its points.
pub fn of(tile: &Path) -> Reading<(Option<Projection>, DVec3)> {
    let tile = std::path::absolute(tile)?;
    let files = tile.ancestors().skip(1).take(FOLDERS).map(|folder| folder.join(NAME));
    for file in files.filter(|it| it.metadata().is_ok_and(|it| it.is_file() && it.len() < LARGEST))
    {
        let bytes = std::fs::read(&file)?;
        let text = String::from_utf8_lossy(&bytes);
        if text.contains("<ModelMetadata") {
            return Ok(parse(&text).map_err(|cause| format!("{}: {cause}", file.display()))?);
        }
    }
    Ok((None, DVec3::ZERO))
}

fn parse(text: &str) -> Reading<(Option<Projection>, DVec3)> {
    let document = roxmltree::Document::parse(text)?;
    let field = |name| {
        let node = document.descendants().find(|node| node.has_tag_name(name));
        node.and_then(|node| node.text()).unwrap_or_default().trim()
    };
    let origin = match field("SRSOrigin") {
        "" => DVec3::ZERO,
        text => DVec3::from(numbers(text)?),
    };
    let projection = match field("SRS") {
        "" => None,
        system if system.to_uppercase().starts_with("LOCAL") && !system.contains('[') => None,
        // East, north and up from a latitude and a longitude.
        system if let Some(centre) = system.strip_prefix("ENU:") => {
            let [north, east] = numbers(centre)?;
            let local = format!("+proj=tmerc +lat_0={north} +lon_0={east} +k=1 +datum=WGS84");
            Some(Projection::parse(&local)?)
        }
        system => Projection::stated(system)?,
    };
    Ok((projection, origin))
}

fn numbers<const N: usize>(text: &str) -> Reading<[f64; N]> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    Ok(numbers.ok_or_else(|| format!("{text:?} is not {N} numbers with commas between"))?)
}
