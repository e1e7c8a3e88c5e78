use rescuesim_record::Replay;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Output, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};
use std::{ffi::OsStr, fs};
use tempfile::TempDir;

/// A folder to work in, which is also the user's home, and holds the test scenarios.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("village.toml", include_str!("village.toml"));
        desk.write("lane.toml", include_str!("lane.toml"));
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rescuesim"));
        command.args(line.split_whitespace().map(OsStr::new)).current_dir(self.0.path());
        command.env("HOME", self.0.path()).env_remove("XDG_CACHE_HOME");
        command
    }

    /// Returns all that it printed.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> String {
        printed(status, self.command(line).output().unwrap())
    }

    /// Runs the village into the folder `out`, and returns its summary.
    #[track_caller]
    pub fn run(&self, out: &str, options: &str) -> Value {
        self.expect(0, &format!("run village.toml --out {out} {options}"));
        self.summary(out)
    }

    pub fn summary(&self, out: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{out}/summary.json"))).unwrap()
    }

    pub fn replay(&self, out: &str) -> Replay {
        Replay::open(&self.path(out)).unwrap()
    }
}

/// A process that is ended if its test fails.
pub struct Running(Child, BufReader<ChildStderr>);

impl Running {
    pub fn start(desk: &Desk, line: &str) -> Self {
        let mut command = desk.command(line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let errors = BufReader::new(child.stderr.take().unwrap());
        Self(child, errors)
    }

    /// The rest of the next line that starts with these words.
    pub fn value_after<T: FromStr>(&mut self, words: &str) -> T {
        let lines = (&mut self.1).lines().map(Result::unwrap).inspect(|line| eprintln!("{line}"));
        lines.filter_map(|line| line.strip_prefix(words)?.parse().ok()).next().unwrap()
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Of its standard output.
    pub fn first_line(&mut self) -> String {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    /// Presses Ctrl-C, and returns the rest of what it printed.
    pub fn interrupt(self, status: i32) -> String {
        signal("INT", self.id());
        self.end_with(status)
    }

    /// Returns the rest of what it printed.
    pub fn end(self) -> String {
        self.end_with(0)
    }

    fn end_with(mut self, status: i32) -> String {
        let mut rest = String::new();
        self.1.read_to_string(&mut rest).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(status), "{rest}");
        rest
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
pub fn printed(status: i32, output: Output) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "one of {parts:?} is not in:\n{text}");
}

pub fn signal(name: &str, id: u32) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap().success()
    );
}

#[track_caller]
pub fn wait_until(mut is_true: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_true() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The grid's value at a point of the map.
pub fn grid_value(grid: &str, x: f64, y: f64) -> f64 {
    let lines: Vec<Vec<&str>> = grid.lines().map(|line| line.split(' ').collect()).collect();
    let [columns, rows, west, south, cell] =
        [0, 1, 2, 3, 4].map(|line| lines[line][1].parse::<f64>().unwrap());
    assert!(
        lines.len() == 6 + rows as usize
            && lines[6..].iter().all(|row| row.len() == columns as usize)
    );
    lines[lines.len() - 1 - ((y - south) / cell) as usize][((x - west) / cell) as usize]
        .parse()
        .unwrap()
}
