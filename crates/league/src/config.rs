//! `.cfg` files: keys with values, in files that include each other.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Both count a file again each time that it is included.
const MAX_INCLUDES: usize = 1000;
const MAX_BYTES: usize = 4 << 20;

#[derive(Debug)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub file: Rc<ConfigFile>,
    pub span: Range<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("{problem}: {remedy}")]
pub struct ConfigError {
    /// `None` if no line is at fault.
    pub place: Option<Place>,
    pub problem: String,
    pub remedy: String,
}

impl ConfigError {
    pub(crate) fn new(place: Option<&Place>, problem: impl Display, remedy: impl Display) -> Self {
        Self { place: place.cloned(), problem: problem.to_string(), remedy: remedy.to_string() }
    }
}

#[derive(Debug)]
pub(crate) struct Setting {
    pub value: String,
    /// The last line that set it or added to it.
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Config {
    pub(crate) settings: BTreeMap<String, Setting>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let mut reader = Reader::default();
        reader.include(path, None)?;
        Ok(reader.config)
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty()
    }
}

#[derive(Default)]
struct Reader {
    config: Config,
    /// The files and folders that are being read, the outermost first.
    open: Vec<PathBuf>,
    includes: usize,
    bytes: usize,
}

impl Reader {
    /// `from` is the line that asks for it.
    fn include(&mut self, path: &Path, from: Option<&Place>) -> Result<(), ConfigError> {
        let unreadable = |error: io::Error| {
            let remedy = match from {
                Some(_) => "check the path, which starts from this file's folder",
                None => "add it, or remove config/ to play with the test map's values",
            };
            ConfigError::new(from, format!("cannot read {}: {error}", path.display()), remedy)
        };
        let real = path.canonicalize().map_err(unreadable)?;
        self.refuse_loop(&real, from)?;
        self.open.push(real);
        let bytes =
            if path.is_dir() { Vec::new() } else { read_bytes(path).map_err(unreadable)? };
        (self.includes, self.bytes) = (self.includes + 1, self.bytes + bytes.len());
        if self.includes > MAX_INCLUDES || self.bytes > MAX_BYTES {
            let problem = format!("with {} the config grows too large", path.display());
            let remedy =
                format!("include at most {MAX_INCLUDES} files and {} MiB", MAX_BYTES >> 20);
            return Err(ConfigError::new(from, problem, remedy));
        }
        if path.is_dir() {
            let entries = sorted_entries(path).map_err(unreadable)?;
            entries.iter().try_for_each(|entry| self.include(entry, from))?;
        } else {
            // Comments come in many encodings.
            let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into();
            self.read_lines(Rc::new(ConfigFile { path: path.into(), text }))?;
        }
        self.open.pop();
        Ok(())
    }

    fn refuse_loop(&self, real: &PathBuf, from: Option<&Place>) -> Result<(), ConfigError> {
        let Some(first) = self.open.iter().position(|open| open == real) else { return Ok(()) };
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        let names: Vec<_> = self.open[first..].iter().chain([real]).map(name).collect();
        let problem = format!("the includes run in a loop: {}", names.join(" > "));
        Err(ConfigError::new(from, problem, "remove one of them"))
    }

    fn read_lines(&mut self, file: Rc<ConfigFile>) -> Result<(), ConfigError> {
        let mut line_start = 0;
        for whole in file.text.split_inclusive(['\n', '\r']) {
            let line = whole.split('#').next().unwrap_or_default().trim();
            let start = line_start + whole.len() - whole.trim_start().len();
            line_start += whole.len();
            let place = Place { file: file.clone(), span: start..start + line.len() };
            match line.strip_prefix("!include").map(str::trim) {
                Some("") => {
                    let remedy = "add a path, as in `!include common.cfg`";
                    return Err(ConfigError::new(Some(&place), "this includes nothing", remedy));
                }
                Some(name) => self.include(&file.path.with_file_name(name), Some(&place))?,
                None if line.is_empty() => {}
                None => self.set(line, place)?,
            }
        }
        Ok(())
    }

    fn set(&mut self, line: &str, place: Place) -> Result<(), ConfigError> {
        // In the league `=` appends just as `+:` does.
        let appended =
            line.split_once("+:").or(line.rsplit_once('=').filter(|_| !line.contains('+')));
        let (key, value) = appended.or(line.split_once(':')).unwrap_or_default();
        let (key, value) = (key.trim(), value.trim());
        if key.is_empty() || value.is_empty() {
            let remedy = "write `key: value`, or `#` before a comment";
            return Err(ConfigError::new(
                Some(&place),
                "this line needs a key and a value",
                remedy,
            ));
        }
        let before = self.config.settings.remove(key).filter(|_| appended.is_some());
        let value = before.map_or(value.into(), |before| before.value + " " + value);
        self.config.settings.insert(key.into(), Setting { value, place });
        Ok(())
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut entries: Vec<_> = entries.collect::<io::Result<_>>()?;
    entries.sort();
    Ok(entries)
}
