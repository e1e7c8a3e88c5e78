//! Wavefront OBJ. tobj gets only vertices and faces, so that missing textures and names in any
//! encoding do no harm.

use super::{CUT_OFF, Reading, check_size};
use crate::survey::mesh::{Class, Mesh, Point};
use glam::DVec3;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use tobj::LoadError;

/// tobj holds a group's faces at a hundred bytes each, so groups are kept this small.
const GROUP_FACES: usize = 1 << 18;
const LONGEST_LINE: u64 = 1 << 20;
const WATERS: [&str; 3] = ["water", "waterbody", "watersurface"];

pub fn read(mut text: impl BufRead) -> Reading<Mesh> {
    let mut start = Vec::new();
    text.by_ref().take(LONGEST_LINE).read_to_end(&mut start)?;
    let line_end = if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' };
    let mut lines = BufReader::new(Lines::new(start.chain(text), line_end));
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut lines, &options, |_| Err(LoadError::OpenFileFailed));
    let lines = lines.into_inner();
    if let Some(fault) = lines.fault {
        return Err(fault);
    }
    let models = match loaded {
        Ok((models, _)) => models,
        Err(LoadError::FaceVertexOutOfBounds) => {
            return Err("a face names a vertex that does not come before it".into());
        }
        Err(error) if !lines.ended => return Err(format!("{CUT_OFF}: {error}").into()),
        Err(error) => return Err(format!("line {}: {error}", lines.number).into()),
    };
    let mut mesh = Mesh::default();
    models.into_iter().for_each(|model| mesh.append(convert(model)));
    match (lines.vertices, mesh.triangles.len()) {
        (0, _) => Err("it is no OBJ file, or an empty one: it has no vertices".into()),
        (_, 0) => {
            Err("it has no faces: it is cut off, or a point cloud to save as PLY or LAS".into())
        }
        // The format has no counts and no end mark.
        _ if !lines.ended && (lines.last_is_short || mesh.points.len() < lines.vertices) => {
            Err(format!("{CUT_OFF} in line {}", lines.number).into())
        }
        _ => Ok(mesh),
    }
}

fn convert(tobj::Model { mesh: from, name }: tobj::Model) -> Mesh {
    let class = if name == WATERS[0] { Class::Water } else { Class::Unknown };
    let scale = if from.vertex_color.iter().any(|&part| part > 1.0) { 1.0 } else { 255.0 };
    let mut colours = from.vertex_color.as_chunks().0.iter();
    let point = |&at: &[f64; 3]| {
        let colour = colours.next().map(|colour| colour.map(|part| (part * scale).round() as u8));
        Point { at: DVec3::from(at), colour, class, ..Point::default() }
    };
    let points = from.positions.as_chunks().0.iter().map(point).collect();
    let mut mesh = Mesh { points, triangles: Vec::new() };
    let mut indices = &from.indices[..];
    let sizes = from.face_arities.iter().map(|&size| size as usize).chain(std::iter::repeat(3));
    sizes.map_while(|size| indices.split_off(..size)).for_each(|face| mesh.add_face(face));
    mesh
}

/// The `v` and `f` lines of a file, one for each read, with groups of our own.
struct Lines<Text> {
    text: Text,
    line_end: u8,
    line: Vec<u8>,
    ready: Cursor<Vec<u8>>,
    number: usize,
    /// Whether the last line had its line end.
    ended: bool,
    last_is_short: bool,
    vertices: usize,
    faces: usize,
    triangles: usize,
    /// Whether the first vertex had a colour. tobj needs one for all or none.
    coloured: bool,
    group: &'static str,
    fault: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl<Text: BufRead> Lines<Text> {
    fn new(text: Text, line_end: u8) -> Self {
        Self {
            text,
            line_end,
            line: Vec::new(),
            ready: Cursor::default(),
            number: 0,
            ended: true,
            last_is_short: false,
            vertices: 0,
            faces: 0,
            triangles: 0,
            coloured: false,
            group: "land",
            fault: None,
        }
    }

    /// False at the end of the file.
    fn next_line(&mut self) -> Reading<bool> {
        self.line.clear();
        loop {
            let room = LONGEST_LINE - self.line.len() as u64;
            if self.text.by_ref().take(room).read_until(self.line_end, &mut self.line)? == 0 {
                return Ok(!self.line.is_empty());
            }
            self.number += 1;
            self.ended = self.line.ends_with(&[self.line_end]);
            if self.line.len() as u64 == LONGEST_LINE {
                return Err(format!("it is no OBJ file: line {} has no end", self.number).into());
            }
            match self.line.trim_ascii_end().strip_suffix(b"\\") {
                Some(start) if matches!(start.first(), Some(b'v' | b'f')) => {
                    self.line.truncate(start.len())
                }
                _ => return Ok(true),
            }
        }
    }

    fn translate(&mut self) -> Reading<()> {
        let content = self.line.split(|&byte| byte == b'#').next().unwrap_or_default();
        let mut words = content.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let out = self.ready.get_mut();
        match words.next() {
            Some(b"v") => {
                let count = words.clone().count();
                self.coloured |= self.vertices == 0 && count >= 6;
                self.vertices += 1;
                let grey = std::iter::repeat(&b"0.7"[..]).take_while(|_| count >= 3);
                put(out, b'v', words.chain(grey).take(if self.coloured { 6 } else { 3 }));
                // Some exporters write the decimal comma of their computer's language.
                out.iter_mut().filter(|byte| **byte == b',').for_each(|byte| *byte = b'.');
            }
            Some(b"f") => {
                if self.faces.is_multiple_of(GROUP_FACES) {
                    writeln!(out, "g {}", self.group)?;
                }
                let corners =
                    put(out, b'f', words.flat_map(|word| word.split(|&it| it == b'/').next()));
                self.faces += 1;
                self.triangles += corners.saturating_sub(2).max(1);
                self.last_is_short = corners < 3;
            }
            Some(b"usemtl") => {
                let name = words.next().unwrap_or_default();
                let is_water =
                    WATERS.iter().any(|water| water.as_bytes().eq_ignore_ascii_case(name));
                let group = if is_water { WATERS[0] } else { "land" };
                if std::mem::replace(&mut self.group, group) != group {
                    writeln!(out, "g {group}")?;
                }
            }
            _ => {}
        }
        check_size(self.vertices, self.triangles)
    }

    fn refill(&mut self) -> Reading<()> {
        self.ready.get_mut().clear();
        self.ready.set_position(0);
        while self.ready.get_ref().is_empty() && self.next_line()? {
            self.translate()?;
        }
        Ok(())
    }
}

/// Writes a line, and counts its words.
fn put<'a>(out: &mut Vec<u8>, keyword: u8, words: impl Iterator<Item = &'a [u8]>) -> usize {
    out.push(keyword);
    let count = words.map(|word| out.extend(b" ".iter().chain(word))).count();
    out.push(b'\n');
    count
}

impl<Text: BufRead> Read for Lines<Text> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.fill_buf()?.is_empty()
            && let Err(fault) = self.refill()
        {
            self.fault = Some(fault);
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.ready.read(buffer)
    }
}
