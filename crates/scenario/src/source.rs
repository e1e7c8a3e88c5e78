//! Texts that a scenario is read from, and reports that point into them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use encoding_rs_io::DecodeReaderBytes;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 256 << 20;

/// Why a scenario is refused. It displays as a finished report in plain text.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ScenarioError(String);

pub(crate) type Result<T, E = ScenarioError> = std::result::Result<T, E>;

impl ScenarioError {
    /// For a fault that stands in no file.
    pub(crate) fn new(problem: impl Display, remedy: impl Display) -> Self {
        let help = Level::HELP.message(remedy.to_string());
        let report = Level::ERROR.primary_title(problem.to_string()).element(help);
        Self(Renderer::plain().render(&[report]))
    }
}

pub(crate) struct Source {
    /// `None` for an argument of `--set`.
    pub path: Option<String>,
    pub text: String,
}

impl Source {
    /// `refuse` reports a problem and a remedy at the place that names the file.
    pub fn read(path: &Path, refuse: impl Fn(String, &str) -> ScenarioError) -> Result<Self> {
        let text = read_text(path).map_err(|error| {
            let remedy = match error.kind() {
                io::ErrorKind::InvalidData => "save it as text in UTF-8",
                io::ErrorKind::FileTooLarge => "simplify it, or split it",
                _ => "check the path; one in a scenario starts from the scenario file's folder",
            };
            refuse(format!("cannot read {}: {error}", path.display()), remedy)
        })?;
        Ok(Self { path: Some(path.display().to_string()), text })
    }

    pub fn at(&self, span: Range<usize>) -> Excerpt<'_> {
        Excerpt { source: self, span }
    }

    pub fn whole(&self) -> Excerpt<'_> {
        self.at(0..self.text.len())
    }
}

/// UTF-8 without its byte order mark, from a file of a bounded size.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        let problem = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
    }
    let text = io::read_to_string(DecodeReaderBytes::new(&bytes[..]))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// Some bytes of a source.
#[derive(Clone)]
pub(crate) struct Excerpt<'a> {
    pub source: &'a Source,
    pub span: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn text(&self) -> &'a str {
        &self.source.text[self.span.clone()]
    }

    /// `span` counts from this excerpt's start.
    pub fn part(&self, span: Range<usize>) -> Self {
        self.source.at(self.span.start + span.start..self.span.start + span.end)
    }

    /// Shows the line on which the excerpt starts. The renderer trims the left of a huge one.
    pub fn refuse(&self, problem: impl Display, remedy: impl Display) -> ScenarioError {
        let text = &self.source.text;
        let (before, after) = text.split_at(self.span.start);
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = clip(after.split(['\r', '\n']).next().unwrap_or_default(), 60);
        let marked = lead.len()..lead.len() + marked_length(&rest, self.span.len());
        let line = before.matches('\n').count() + 1;
        let snippet = Snippet::source(format!("{lead}{rest}"))
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked));
        let title = Level::ERROR.primary_title(clip(&problem.to_string(), 400));
        let report = match &self.source.path {
            Some(path) => title.element(snippet.path(path)),
            None => title
                .element(snippet.line_numbering(false))
                .element(Level::NOTE.message("this came from --set")),
        };
        let help = Level::HELP.message(remedy.to_string());
        ScenarioError(Renderer::plain().render(&[report.element(help)]))
    }
}

fn marked_length(text: &str, wanted: usize) -> usize {
    (wanted..text.len()).find(|&end| text.is_char_boundary(end)).unwrap_or(text.len())
}

fn clip(text: &str, letters: usize) -> String {
    text.char_indices().nth(letters).map_or(text.into(), |(cut, _)| format!("{}...", &text[..cut]))
}
