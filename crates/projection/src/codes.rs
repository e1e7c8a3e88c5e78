//! Codes of the EPSG, as people and files write them.

/// Those of the map and of its heights, in a name in capitals: `32633`, `EPSG:32633+5773`, or OGC's
/// URN or address of either.
pub fn in_name(name: &str) -> Option<(u32, Option<u32>)> {
    let parts = name.trim_start_matches("+INIT=").split(['+', ',', '&']);
    let parts = parts.skip_while(|&part| part == "URN:OGC:DEF:CRS");
    let code = |part: &str| {
        let last = part.rsplit([':', '/']).next()?.trim();
        last.parse().ok().filter(|_| part.contains("EPSG") || part.trim() == last)
    };
    match parts.map(code).collect::<Option<Vec<_>>>()?[..] {
        [map] => Some((map, None)),
        [map, vertical] => Some((map, Some(vertical))),
        _ => None,
    }
}

/// Of a vertical system. All but these few are in metres.
pub fn height_unit_m(code: u32) -> f64 {
    match code {
        5702 | 6360 | 8052 => 1200.0 / 3937.0,
        5754 | 6130..=6132 | 8050 | 8228 => 0.3048,
        _ => 1.0,
    }
}
