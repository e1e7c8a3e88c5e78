//! Stanford PLY, as text or binary, with faces or as points alone.

use super::{CUT_OFF, Reading, check_indices, check_size};
use crate::survey::mesh::{Mesh, Point};
use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Header, Property, PropertyAccess, PropertyAccessResult};
use std::io::{BufRead, ErrorKind, Read};

const BATCH: usize = 1 << 16;
const LONGEST_HEADER: u64 = 1 << 20;
const CORNER_LISTS: [&str; 2] = ["vertex_indices", "vertex_index"];

pub fn read(text: impl BufRead) -> Reading<Mesh> {
    let mut reader = Reader::new(text.take(LONGEST_HEADER));
    let header = Parser::<Row>::new().read_header(&mut reader).map_err(explain)?;
    reader.get_mut().set_limit(u64::MAX);
    let has = |element: &str, property: &str| {
        header.elements.get(element).is_some_and(|it| it.properties.contains_key(property))
    };
    let count = |element: &str| header.elements.get(element).map_or(0, |it| it.count);
    if !["x", "y", "z"].iter().all(|axis| has("vertex", axis)) {
        return Err("its header lists no `vertex` with x, y and z".into());
    } else if count("face") > 0 && !CORNER_LISTS.iter().any(|list| has("face", list)) {
        return Err("its faces have no `vertex_indices`".into());
    }
    check_size(count("vertex"), count("face"))?;

    let (mut mesh, mut corners, mut sizes) = (Mesh::default(), Vec::new(), Vec::new());
    let mut triangles = 0;
    for element in header.elements.values().filter(|it| !it.properties.is_empty()) {
        each_row(&mut reader, &header, element, |row| {
            if element.name == "vertex" {
                mesh.points.push(row.point);
            } else if element.name == "face" {
                let face = row.corners.ok_or("a face names a vertex below 0, or by a fraction")?;
                check_indices(&face, count("vertex"))?;
                triangles += face.len().saturating_sub(2);
                sizes.push(face.len());
                corners.extend(face);
            }
            check_size(0, triangles)
        })?;
    }
    let mut rest = Vec::new();
    reader.into_inner().take(LONGEST_HEADER).read_to_end(&mut rest)?;
    if rest.iter().any(|byte| !b" \t\r\n\0\x1a".contains(byte)) {
        return Err("it holds more than its header counts".into());
    }
    let mut corners = &corners[..];
    sizes.into_iter().map_while(|size| corners.split_off(..size)).for_each(|it| mesh.add_face(it));
    Ok(mesh)
}

fn each_row(
    reader: &mut Reader<impl BufRead>,
    header: &Header,
    element: &ElementDef,
    mut take: impl FnMut(Row) -> Reading<()>,
) -> Reading<()> {
    for done in (0..element.count).step_by(BATCH) {
        let batch = ElementDef { count: BATCH.min(element.count - done), ..element.clone() };
        let rows = Parser::new().read_payload_for_element(reader, &batch, header);
        let at_end = reader.get_mut().fill_buf()?.is_empty();
        let (count, name) = (element.count, &element.name);
        let rows = rows.map_err(|error| match at_end {
            true => format!(
                "{CUT_OFF}, or has fewer than the {count} of `{name}` that its header counts"
            ),
            false => explain(error),
        })?;
        rows.into_iter().try_for_each(&mut take)?;
    }
    Ok(())
}

fn explain(error: ParseError) -> String {
    match (error.kind(), error.line()) {
        (ErrorKind::UnexpectedEof, _) => format!("{CUT_OFF} in its header"),
        (_, Some(line @ 2..)) => {
            format!("line {line} is not as PLY and the header have it, or holds what is no number")
        }
        _ => "it is no PLY file: it does not begin with `ply` and a format".into(),
    }
}

/// Of any element.
struct Row {
    point: Point,
    corners: Option<Vec<u32>>,
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self { point: Point::default(), corners: None }
    }

    fn set_property(&mut self, name: &str, value: Property) -> PropertyAccessResult {
        let number = || match value {
            Property::Double(number) => number,
            Property::Int(number) => number.into(),
            Property::UInt(number) => number.into(),
            _ => value.to_f32_lossy().map_or(f64::NAN, f64::from),
        };
        let mut paint = |part: usize| {
            self.point.colour.get_or_insert_default()[part] = match value {
                Property::UShort(wide) if wide > 255 => (wide >> 8) as u8,
                _ => value.to_u8_color_lossy().unwrap_or_default(),
            };
        };
        match name {
            "red" | "diffuse_red" => paint(0),
            "green" | "diffuse_green" => paint(1),
            "blue" | "diffuse_blue" => paint(2),
            "x" => self.point.at.x = number(),
            "y" => self.point.at.y = number(),
            "z" => self.point.at.z = number(),
            _ if CORNER_LISTS.contains(&name) => self.corners = value.to_u32_list(),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}
