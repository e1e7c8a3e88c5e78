//! Reads and checks a scenario, and places its people.

mod bodies;
mod build;
mod buildings;
mod document;
mod earthworks;
mod events;
mod goals;
mod landslides;
mod league;
mod map_file;
mod overrides;
mod parties;
mod placement;
mod reach;
mod realms;
mod refuges;
mod region;
mod relief;
mod roster;
mod scatter;
mod shapes;
mod site;
mod source;
mod spacing;
mod starts;
mod survey;
mod terrain;
mod validity;
mod wording;

pub use map_file::write_map_file;
pub use shapes::{MAX_CORNERS, parse_polygons, ring_of};
pub use site::{MAX_EXTENT_M, local_origin};
pub use source::{ScenarioError, read_text};

use document::Document;
use realms::Realms;
use rescuesim_geometry::Map;
use rescuesim_geometry::overlay;
use rescuesim_proto::{Delta, Schema};
use rescuesim_settings::{Settings, suggest};
use site::Site;
use source::Source;
use std::path::{Path, PathBuf};

const BUNDLED: [(&str, &str); 9] = [
    ("campus", include_str!("../../../scenarios/campus.toml")),
    ("canteen", include_str!("../../../scenarios/canteen.toml")),
    ("fishing", include_str!("../../../scenarios/fishing.toml")),
    ("match", include_str!("../../../scenarios/match.toml")),
    ("mine", include_str!("../../../scenarios/mine.toml")),
    ("shoal", include_str!("../../../scenarios/shoal.toml")),
    ("stigmergy", include_str!("../../../scenarios/stigmergy.toml")),
    ("tank", include_str!("../../../scenarios/tank.toml")),
    ("town", include_str!("../../../scenarios/town.toml")),
];

/// Everything that a run starts from.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    /// In the map's own coordinates, whereas `map` and `world` count from the local origin.
    pub settings: Settings,
    pub map: Map,
    /// Where `map.scenery` leads.
    pub scenery: Option<PathBuf>,
    /// Whose data the map holds, if its file says so.
    pub credit: String,
    /// The tables `bodies` and `buildings`.
    pub schema: Schema,
    pub world: Delta,
    /// An agent's `team` counts these from 1.
    pub teams: Vec<String>,
    /// What the user should know, though it does not stop the run.
    pub notes: Vec<String>,
}

/// `source` is a TOML file, a league map folder or the name of a bundled scenario. Each override is
/// `KEY=VALUE` with a dotted key, as in `group.0.count=500`.
pub fn load(source: &str, overrides: &[String]) -> Result<Scenario, ScenarioError> {
    let mut notes = Vec::new();
    let (name, file, folder) = open(source)?;
    let overrides: Vec<_> =
        overrides.iter().map(|text| Source { path: None, text: text.clone() }).collect();
    // These decide what lies under the other keys, into which the other overrides may reach.
    let is_basic = |key: &str| ["rules", "map"].contains(&key.trim());
    let basic = overrides.iter().filter(|set| set.text.split(['.', '=']).take(1).any(is_basic));
    let (base, league) = league::open(&Document::parse(&file, "", basic, folder)?, &mut notes)?;
    let base = toml::to_string(&base).expect("settings are plain data");
    let document = Document::parse(&file, &base, &overrides, folder)?;
    let mut settings = document.settings()?;
    let site = Site::read(&document, &mut settings, league.as_ref())?;
    landslides::place(&document, &mut settings, &site)?;
    notes.extend(settings.unbreakable_vessels());
    notes.extend(settings.idle_landslides());
    let realms = Realms::new(&site, &settings);
    let (parties, teams) = parties::gather(&document, &settings, &realms, &mut notes)?;
    let bodies = placement::place(&document, &realms, &parties, settings.seed, &mut notes)?;
    settings.number_pheromone_teams(&teams).map_err(|fault| document.report(fault))?;
    let (schema, world) = bodies::tables(&bodies, &site, settings.crowd.drone_height);
    let scenery = settings.map.scenery.as_ref().map(|path| document.path(path));
    Ok(Scenario {
        name,
        settings,
        map: site.map,
        credit: site.credit,
        scenery,
        schema,
        world,
        teams,
        notes,
    })
}

/// The scenario's name, its TOML, and the folder that its paths start from.
fn open(source: &str) -> Result<(String, Source, &Path), ScenarioError> {
    let (path, here) = (Path::new(source), Path::new(""));
    let made_up = |text: String| Source { path: Some(source.into()), text };
    let bundled = BUNDLED.iter().find(|(name, _)| *name == source && !path.is_file());
    let folder_name = || {
        let folder = path.canonicalize().unwrap_or(path.into());
        folder.file_name().unwrap_or_default().display().to_string()
    };
    let read =
        |file: &Path| Source::read(file, |problem, remedy| ScenarioError::new(problem, remedy));
    let imported = path.join("scenario.toml");
    if path.join(league::MAP_FOLDER).is_dir() {
        let text = format!("rules = \"league\"\nmap.league = {}", toml::Value::from(source));
        Ok((folder_name(), made_up(text), here))
    } else if imported.is_file() {
        // Before the bundled ones, since a place may well be imported as `campus` or `mine`.
        Ok((folder_name(), read(&imported)?, path))
    } else if let Some(&(name, text)) = bundled {
        Ok((name.into(), made_up(text.into()), here))
    } else if path.is_dir() {
        let problem = format!("{source} is a folder without {}/map.gml", league::MAP_FOLDER);
        Err(ScenarioError::new(problem, "name a scenario's .toml file, or a league map folder"))
    } else if path.exists() {
        let file = read(path)?;
        let name = path.file_stem().unwrap_or_default().display().to_string();
        Ok((name, file, path.parent().unwrap_or(here)))
    } else {
        let problem = format!("there is no file, folder or bundled scenario `{source}`");
        let nearest = suggest(source, BUNDLED.map(|(name, _)| name));
        Err(ScenarioError::new(problem, format!("check the path; for a bundled one, {nearest}")))
    }
}
