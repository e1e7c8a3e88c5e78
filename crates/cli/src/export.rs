//! `export` and `report`: their arguments, and which writer each leads to.

use crate::INTERRUPTED;
use crate::args::Whom;
use crate::inspect::warn_if_cut_off;
use anstream::eprintln;
use anyhow::Result;
use clap::{Args, Subcommand};
use rescuesim_export::{
    self as export, Coordinates, Exposure, MapView, Moment, Notes, Rows, Slice,
};
use rescuesim_record::{Replay, RunFolder, output};
use rescuesim_settings::Seconds;
use rescuesim_world::standard::HEAD_HEIGHT_M;
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub enum Export {
    /// A table, such as `bodies` or `buildings`, in every cycle, as Parquet or CSV
    Table {
        name: String,
        /// Ends in .parquet or .csv
        file: PathBuf,
        #[command(flatten)]
        when: When,
        /// Only these columns, beside cycle, time_s and id, as in `position,hit_points`
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        columns: Vec<String>,
        /// Put the units in a CSV file's headings. A Parquet file always has them in its metadata
        #[arg(long)]
        units: bool,
    },
    /// Every command with its outcome, as Parquet or CSV
    Commands {
        /// Ends in .parquet or .csv
        file: PathBuf,
    },
    /// Where people and agents are in every cycle, as text that PedPy loads
    Trajectories {
        file: PathBuf,
        #[command(flatten)]
        whom: Whom,
    },
    /// The path of each person and agent, as GeoJSON
    Tracks {
        file: PathBuf,
        #[command(flatten)]
        whom: Whom,
        #[command(flatten)]
        place: Place,
    },
    /// A layer in the last cycle, as a GeoTIFF or an ESRI ASCII grid
    Layer {
        name: String,
        /// A GeoTIFF if it ends in .tif or .tiff
        file: PathBuf,
        /// Each cell's maximum over the run instead
        #[arg(long, conflicts_with = "When")]
        peak: bool,
        #[command(flatten)]
        when: When,
        /// Above the ground, m
        #[arg(long, value_name = "M", default_value_t = HEAD_HEIGHT_M, allow_negative_numbers = true)]
        height: f64,
    },
    /// Where a gas reached AEGL-1, AEGL-2 and AEGL-3 at 1.5 m, as GeoJSON
    Zones {
        substance: String,
        file: PathBuf,
        /// The time of exposure that the levels are for, and that the gas is averaged over: 10, 30 or 60
        #[arg(long, value_name = "N", default_value_t = 10)]
        minutes: u32,
        /// Hold the worst single minute against those levels, which gives larger zones
        #[arg(long)]
        peak: bool,
        #[command(flatten)]
        place: Place,
    },
    /// The last cycle from above, as a PNG
    Map {
        file: PathBuf,
        #[command(flatten)]
        when: When,
        /// Show only this layer, with its values [default: the most widespread gas, smoke and other layer]
        #[arg(long, value_name = "NAME")]
        layer: Option<String>,
        /// Only this storey
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        level: Option<i32>,
        /// Along the map's longer side
        #[arg(long, value_name = "N", default_value_t = 1400, value_parser = clap::value_parser!(u32).range(360..=8192))]
        pixels: u32,
    },
}

#[derive(Args)]
#[group(multiple = false)]
pub struct When {
    /// Only the cycle at this time, as in `90s`
    #[arg(long)]
    time: Option<Seconds>,
    /// Only this cycle: its number, 0 for the start, or `last`
    #[arg(long, value_name = "N", value_parser = cycle)]
    cycle: Option<Moment>,
}

#[derive(Args)]
pub struct Place {
    /// Write longitudes and latitudes, as web maps want, in place of the map's own coordinates
    #[arg(long)]
    lon_lat: bool,
}

impl When {
    fn moment(&self) -> Option<Moment> {
        self.cycle.or(self.time.map(|time| Moment::Time(time.0)))
    }
}

impl From<Place> for Coordinates {
    fn from(place: Place) -> Self {
        if place.lon_lat { Self::LonLat } else { Self::Map }
    }
}

fn cycle(text: &str) -> Result<Moment, &'static str> {
    match text {
        "last" => Ok(Moment::End),
        _ => text.parse().map(Moment::Cycle).or(Err("give a cycle's number, or `last`")),
    }
}

pub fn export(run: &Path, what: Export) -> Result<()> {
    let replay = &mut open_for_writing(run)?;
    let no_notes = |()| Notes::new();
    let notes = match what {
        Export::Table { name, file, when, columns, units } => {
            let rows = Rows { moment: when.moment(), columns, has_units_in_headings: units };
            export::table(replay, &name, rows, &file).map(no_notes)
        }
        Export::Commands { file } => export::commands(replay, &file).map(no_notes),
        Export::Trajectories { file, whom } => {
            export::trajectories(replay, &whom.into(), &file).map(no_notes)
        }
        Export::Tracks { file, whom, place } => {
            export::tracks(replay, &whom.into(), place.into(), &file)
        }
        Export::Layer { name, file, peak, when, height } => {
            let moment = (!peak).then(|| when.moment().unwrap_or(Moment::End));
            export::layer(replay, &name, Slice { moment, height_m: height }, &file)
        }
        Export::Zones { substance, file, minutes, peak, place } => {
            export::zones(replay, &substance, Exposure { minutes, peak }, place.into(), &file)
        }
        Export::Map { file, when, layer, level, pixels } => {
            let moment = when.moment().unwrap_or(Moment::End);
            export::map(replay, MapView { moment, layer, level, longest_px: pixels }, &file)
        }
    }?;
    notes.iter().for_each(|note| eprintln!("note: {note}"));
    warn_if_cut_off(replay);
    Ok(())
}

pub fn report(run: &Path, out: Option<PathBuf>) -> Result<()> {
    let replay = &mut open_for_writing(run)?;
    let path = out.unwrap_or_else(|| RunFolder::report_of(replay.path()));
    rescuesim_report::write(replay, &path)?;
    warn_if_cut_off(replay);
    eprintln!("The report is {}", path.display());
    Ok(())
}

/// From here on, Ctrl-C removes a file that is half written.
pub fn open_for_writing(run: &Path) -> Result<Replay> {
    RunFolder::require_recording(run)?;
    ctrlc::set_handler(|| output::abandon_and_exit(INTERRUPTED))?;
    Ok(Replay::open(run)?)
}
