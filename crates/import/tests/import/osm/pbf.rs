//! A small PBF file, encoded by the format's own description.

use super::*;

fn varint(number: u64) -> Vec<u8> {
    match number {
        0..128 => vec![number as u8],
        _ => [vec![number as u8 | 128], varint(number >> 7)].concat(),
    }
}

fn number(field: u64, number: u64) -> Vec<u8> {
    [varint(field << 3), varint(number)].concat()
}

fn bytes(field: u64, bytes: &[u8]) -> Vec<u8> {
    [&varint(field << 3 | 2), &varint(bytes.len() as u64), bytes].concat()
}

/// Each as its signed difference from the one before.
fn deltas(field: u64, numbers: &[i64]) -> Vec<u8> {
    let steps = numbers.iter().zip([&0].into_iter().chain(numbers)).map(|(it, before)| it - before);
    bytes(field, &Vec::from_iter(steps.flat_map(|step| varint((step << 1 ^ step >> 63) as u64))))
}

fn block(kind: &str, contents: &[u8]) -> Vec<u8> {
    let blob = bytes(1, contents);
    let header = [bytes(1, kind.as_bytes()), number(3, blob.len() as u64)].concat();
    [(header.len() as u32).to_be_bytes().into(), header, blob].concat()
}

/// Its header and its data, which is a house of 20 by 10 m.
fn house() -> [Vec<u8>; 2] {
    let corners = [(0.0, 0.0), (20.0, 0.0), (20.0, 10.0), (0.0, 10.0)].map(|(x, y)| degrees(x, y));
    let axis =
        |field, axis: usize| deltas(field, &corners.map(|it| (it[axis] * 1e7).round() as i64));
    let nodes = bytes(2, &[deltas(1, &[1, 2, 3, 4]), axis(8, 1), axis(9, 0)].concat());
    let way = [number(1, 7), bytes(2, &[1]), bytes(3, &[2]), deltas(8, &[1, 2, 3, 4, 1])].concat();
    let strings = ["", "building", "yes"].map(|it| bytes(1, it.as_bytes())).concat();
    let data = [bytes(1, &strings), bytes(2, &nodes), bytes(2, &bytes(3, &way))].concat();
    [block("OSMHeader", &bytes(4, b"OsmSchema-V0.6")), block("OSMData", &data)]
}

#[test]
fn a_whole_file_imports_and_one_that_is_cut_anywhere_is_refused() {
    let (desk, whole) = (Desk::new(), house().concat());
    let request = desk.request(&["house.osm.pbf"]);
    for length in 1..whole.len() {
        let cause = if length == house()[0].len() { "no way" } else { "cut off" };
        desk.put("house.osm.pbf", &whole[..length])
            .assert_refused(&request, &["house.osm.pbf", cause]);
    }
    desk.put("house.osm.pbf", village().xml()).assert_refused(&request, &["not OpenStreetMap PBF"]);
    let (scenario, _) = desk.put("house.osm.pbf", whole).import(&request);
    assert_eq!(scenario.map.areas[0].shape.area_m2().round(), 200.0);
}
