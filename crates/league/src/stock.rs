//! `gis.map.*`: where the map is, and what is made of its buildings.

use crate::keys::{Keys, Result};
use rescuesim_geometry::Material;
use rescuesim_settings::MAX_FLOORS;

/// By the league's building code.
pub(crate) const MATERIALS: [Material; 3] = [Material::Wood, Material::Steel, Material::Concrete];
/// The test map's.
const FLOOR_WEIGHTS: [u32; 3] = [2, 1, 1];
const CODE_WEIGHTS: [u32; 3] = [75, 20, 5];

#[derive(Clone, Debug, PartialEq)]
pub struct Stock {
    /// Both lie in the folder's `map/`.
    pub map_file: String,
    pub scenario_file: String,
    /// Of a refuge that states none.
    pub beds: u32,
    pub max_floors: u32,
    /// Any other becomes the last of these.
    pub materials: &'static [Material],
    /// If given, draws replace what the map says: the weights of 1 floor and up, and of `materials`.
    pub floor_weights: Option<Vec<u32>>,
    pub material_weights: Option<Vec<u32>>,
}

/// Leaves the map as it is.
impl Default for Stock {
    fn default() -> Self {
        Self {
            map_file: "map.gml".into(),
            scenario_file: "scenario.xml".into(),
            beds: 1000,
            max_floors: u32::MAX,
            materials: &MATERIALS,
            floor_weights: None,
            material_weights: None,
        }
    }
}

impl Stock {
    /// `draws` stands for a switch that the config leaves out.
    pub(crate) fn read(keys: &mut Keys, draws: bool) -> Result<Self> {
        let plain = Self::default();
        let max_floors = keys.whole("gis.map.max-floor", 1..=MAX_FLOORS)?.unwrap_or(3);
        let max_code = keys.count("gis.map.max-building-code")?.unwrap_or(2).min(2);
        let floors = (1..=max_floors).map(|floors| format!("floor-rate.{floors}"));
        let codes = (0..=max_code).map(|code| format!("code-rate.{code}"));
        Ok(Self {
            map_file: keys.text("gis.map.file")?.unwrap_or(plain.map_file),
            scenario_file: keys.text("gis.map.scenario")?.unwrap_or(plain.scenario_file),
            beds: keys.count("gis.map.refuge.default-bedCapacity")?.unwrap_or(plain.beds),
            max_floors,
            materials: &MATERIALS[..=max_code as usize],
            floor_weights: weights(keys, "floor", floors, FLOOR_WEIGHTS, draws)?,
            material_weights: weights(keys, "building-code", codes, CODE_WEIGHTS, draws)?,
        })
    }
}

fn weights(
    keys: &mut Keys,
    thing: &str,
    names: impl Iterator<Item = String>,
    fallback: [u32; 3],
    draws: bool,
) -> Result<Option<Vec<u32>>> {
    let switch = format!("gis.map.{thing}-placement.random");
    if !keys.flag(&switch)?.unwrap_or(draws) {
        return Ok(None);
    }
    let weights = names.enumerate().map(|(index, name)| {
        let weight = keys.whole(&format!("{switch}.{name}"), 0..=1_000_000)?;
        Ok(weight.or(fallback.get(index).copied()).unwrap_or(0))
    });
    let weights: Vec<_> = weights.collect::<Result<_>>()?;
    if weights.iter().all(|&weight| weight == 0) {
        let problem = format!("every weight under `{switch}` is 0");
        return Err(keys.refuse(&switch, problem, "raise one, or switch this off"));
    }
    Ok(Some(weights))
}
