//! Numbers and lengths as mappers type them.

const FOOT_M: f64 = 0.3048;

pub fn number(text: &str) -> Option<f64> {
    Some(quantity(text)?.0)
}

/// Positive, from `12`, `12,5 m`, `40 ft` or `12'6"` in small letters.
pub fn length_m(text: &str) -> Option<f64> {
    let (number, unit) = quantity(text)?;
    let length_m = match unit.strip_prefix('\'') {
        Some(rest) => (number + quantity(rest).map_or(0.0, |inches| inches.0 / 12.0)) * FOOT_M,
        None => match unit.split(|char: char| !char.is_alphabetic()).next()? {
            "ft" | "foot" | "feet" => number * FOOT_M,
            "cm" => number / 100.0,
            "" | "m" | "meter" | "meters" | "metre" | "metres" => number,
            _ => return None,
        },
    };
    (length_m > 0.0).then_some(length_m)
}

/// The number that a text starts with, and what follows it.
fn quantity(text: &str) -> Option<(f64, &str)> {
    let text = text.trim_start_matches(['~', ' ']);
    let is_part = |(index, char): (usize, char)| {
        char.is_ascii_digit() || matches!((index, char), (_, '.' | ',') | (0, '-' | '+'))
    };
    let end = text.char_indices().find(|&it| !is_part(it)).map_or(text.len(), |it| it.0);
    Some((text[..end].replace(',', ".").parse().ok()?, text[end..].trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_in_an_unknown_unit_is_none() {
        let lengths = ["12,5 m", "10 feet", "7;9", "12 floors", "3 km"].map(length_m);
        assert_eq!(lengths, [Some(12.5), Some(3.048), Some(7.0), None, None]);
    }
}
