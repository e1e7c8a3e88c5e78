//! Imports files that the tests make, as the command line does.

mod frames;
mod layout;
mod osm;
mod plans;
mod refusals;
mod survey;
mod terrains;

use glam::dvec2;
use rescuesim_geometry::{Area, Bounds, Map};
use rescuesim_import::{Report, Request, import};
use rescuesim_scenario::Scenario;
use std::fs;
use std::path::PathBuf;

/// A folder for inputs, in which `out` is the result.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn request(&self, names: &[&str]) -> Request {
        let files = names.iter().map(|name| self.path(name)).collect();
        Request { files, out: self.path("out"), ..Request::default() }
    }

    #[track_caller]
    fn import(&self, request: &Request) -> (Scenario, Report) {
        let report = import(request).unwrap_or_else(|error| panic!("{error}"));
        let scenario =
            rescuesim_scenario::load(self.path("out/scenario.toml").to_str().unwrap(), &[]);
        (scenario.unwrap_or_else(|error| panic!("{error}")), report)
    }

    /// With all these words, and without leaving anything behind.
    #[track_caller]
    fn assert_refused(&self, request: &Request, words: &[&str]) {
        let entries = || fs::read_dir(self.0.path()).unwrap().count();
        let before = entries();
        let message = import(request).expect_err("it is bad input").to_string();
        assert!(words.iter().all(|word| message.contains(word)), "not {words:?}: {message}");
        assert_eq!(entries(), before, "{message}");
    }
}

fn wkt_box(west: f64, south: f64, east: f64, north: f64) -> String {
    format!(
        "POLYGON (({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}))"
    )
}

/// As PowerShell saves it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// In the map's own coordinates.
fn extent(map: &Map) -> Bounds {
    Bounds { min: map.bounds().min + map.origin, max: map.bounds().max + map.origin }
}

/// The same.
fn area_at(map: &Map, x: f64, y: f64) -> Option<&Area> {
    map.areas.iter().find(|area| area.shape.contains(dvec2(x, y) - map.origin))
}
