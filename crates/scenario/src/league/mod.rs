//! A league folder: its rules, its map, and what `scenario.xml` puts on that.

mod furnish;

use crate::document::Document;
use crate::site::{self, Site};
use crate::source::{Result, ScenarioError, Source};
use rescuesim_geometry::{Map, NavMesh};
use rescuesim_league::*;
use rescuesim_settings::{MAX_AGENTS, MAX_FLOORS, Quake, Rules, Seconds, Settings};
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};

pub(crate) const MAP_FOLDER: &str = "map";
const CONFIG_FOLDER: &str = "config";
const FIRST_CONFIG: &str = "kernel.cfg";
const KEY: &str = "map.league";

/// All of a folder but its map.
pub(crate) struct Folder {
    /// From the scenario file's folder.
    map_path: PathBuf,
    stock: Stock,
    xml: Source,
    cast: Cast,
}

/// The settings that lie under a scenario's own keys, and its league folder if it names one.
pub(crate) fn open(
    document: &Document,
    notes: &mut Vec<String>,
) -> Result<(Settings, Option<Folder>)> {
    // Having both is refused with the other contradictions.
    let other = document.peek::<IgnoredAny>("map.walkable")?.or(document.peek("map.file")?);
    let path = document.peek::<String>(KEY)?.filter(|_| other.is_none()).map(PathBuf::from);
    let rules = document.peek("rules")?.unwrap_or(Rules::Physical);
    let (mut settings, stock) = match rules {
        Rules::Physical => Default::default(),
        Rules::League => read_rules(path.as_ref().map(|path| document.path(path)), notes)?,
    };
    let Some(maps) = path.map(|path| path.join(MAP_FOLDER)) else { return Ok((settings, None)) };
    let xml = read_file(document, &maps.join(&stock.scenario_file))?;
    let cast = parse_scenario(&xml.text).map_err(|error| report(&xml, error))?;
    if !cast.unknown.is_empty() {
        let names = Vec::from_iter(cast.unknown.iter().take(8).cloned()).join("`, `");
        notes.push(format!("ignored in {}, as in the league: `{names}`", stock.scenario_file));
    }
    let folder = Folder { map_path: maps.join(&stock.map_file), stock, xml, cast };
    if rules == Rules::League {
        folder.add_aftershocks(&mut settings)?;
    } else if !folder.cast.aftershocks.is_empty() {
        notes.push("the map's aftershocks count only with rules = \"league\"".into());
    }
    Ok((settings, Some(folder)))
}

/// Where the folder is there, the key that names it is not at fault, and may stand in no file.
fn read_file(document: &Document, path: &Path) -> Result<Source> {
    let full = document.path(path);
    if !full.ancestors().any(|folder| folder.ends_with(MAP_FOLDER) && folder.is_dir()) {
        return document.read(KEY, path);
    }
    Source::read(&full, |problem, remedy| match full.exists() {
        true => ScenarioError::new(problem, remedy),
        false => ScenarioError::new(problem, "copy the file there"),
    })
}

fn read_rules(folder: Option<PathBuf>, notes: &mut Vec<String>) -> Result<(Settings, Stock)> {
    let configs = folder.map(|path| path.join(CONFIG_FOLDER)).filter(|path| path.exists());
    let config = configs.map(|path| Config::read(&path.join(FIRST_CONFIG)));
    let config = config.transpose().map_err(report_config)?;
    if config.as_ref().is_none_or(Config::is_empty) {
        let lack = format!("with no settings in {CONFIG_FOLDER}/{FIRST_CONFIG}");
        notes.push(format!("{lack}, the rules are those of the league's test map"));
    }
    let rules = LeagueRules::new(config.as_ref());
    let LeagueRules { settings, stock, ignored } = rules.map_err(report_config)?;
    notes.extend(ignored.map(|keys| format!("ignored in {CONFIG_FOLDER}/: {keys}")));
    Ok((settings, stock))
}

impl Folder {
    fn add_aftershocks(&self, settings: &mut Settings) -> Result<()> {
        let first = settings.quakes.len();
        settings.quakes.extend(self.cast.aftershocks.iter().map(|(cycle, aftershock)| Quake {
            start: Seconds(f64::from(cycle - 1) * CYCLE_S),
            intensity: aftershock.intensity.min(1.0),
            ..Quake::default()
        }));
        settings.check().map_err(|fault| {
            let index = fault.key.split('.').nth(1).and_then(|index| index.parse::<usize>().ok());
            let aftershock = index.and_then(|i| self.cast.aftershocks.values().nth(i - first));
            let place =
                aftershock.map_or(self.xml.whole(), |found| self.xml.at(found.span.clone()));
            place.refuse(fault.problem, fault.remedy)
        })
    }

    /// Adds the folder's fires to `settings`.
    pub fn read_site(&self, document: &Document, settings: &mut Settings) -> Result<Site> {
        let gml = self.read_map(document, settings)?;
        let shapes = parse_map(&gml.text).map_err(|error| report(&gml, error))?;
        self.cast.check_locations(&shapes).map_err(|error| report(&self.xml, error))?;
        // The league's coordinates start at zero, so only the limits matter here.
        site::origin_of(shapes.iter().map(|shape| &shape.area.shape), &gml.whole()).map_err(
            |error| {
                let stray = find_stray_node(&gml.text, site::MAX_EXTENT_M);
                stray.map_or(error, |stray| report(&gml, stray))
            },
        )?;

        let (mut areas, spans): (Vec<_>, Vec<_>) =
            shapes.into_iter().map(|shape| (shape.area, shape.span)).unzip();
        furnish::build(&mut areas, &self.stock, settings.seed);
        if let Some(index) = areas.iter().position(|area| area.floors > MAX_FLOORS) {
            let problem = format!("this building has {} floors", areas[index].floors);
            let remedy = format!("give at most {MAX_FLOORS}");
            return Err(gml.at(spans[index].clone()).refuse(problem, remedy));
        }
        let mut map = Map { areas, ..Map::default() };
        let mesh = NavMesh::new(&map).map_err(|error| {
            let span = spans[map.areas.partition_point(|area| area.id < error.area)].clone();
            gml.at(span).refuse(error, "list its edges in order, each starting where the last ends")
        })?;
        let residents = furnish::apply(&self.cast, &self.stock, &mut map, &mut settings.fires);
        if residents.len() > MAX_AGENTS {
            let problem = format!("this file has {} civilians and agents", residents.len());
            let remedy = format!("give at most {MAX_AGENTS}; a [[group]] adds larger crowds");
            return Err(self.xml.whole().refuse(problem, remedy));
        }
        Ok(Site { residents, ..Site::new(map, mesh) })
    }

    /// Configs are often passed round without their map, so say what was found all the same.
    fn read_map(&self, document: &Document, settings: &Settings) -> Result<Source> {
        let path = document.path(&self.map_path);
        if path.exists() {
            return read_file(document, &self.map_path);
        }
        let count = |kind| self.cast.entries.iter().filter(|entry| entry.kind == kind).count();
        let remedy = format!(
            "copy the map there. The rest is sound: cycles {}, channels {}, civilians {}, refuges {}",
            settings.cycles(),
            settings.channels.len(),
            count(EntryKind::Civilian),
            count(EntryKind::Refuge),
        );
        Err(ScenarioError::new(format!("there is no {}", path.display()), remedy))
    }
}

fn report(file: &Source, error: LeagueError) -> ScenarioError {
    file.at(error.span).refuse(error.problem, error.remedy)
}

fn report_config(ConfigError { place, problem, remedy }: ConfigError) -> ScenarioError {
    let Some(Place { file, span }) = place else { return ScenarioError::new(problem, remedy) };
    let file = Source { path: Some(file.path.display().to_string()), text: file.text.clone() };
    file.at(span).refuse(problem, remedy)
}
