//! Numbers and units as people read them. No line breaks between the two.

/// To about three digits, with thousands set apart.
pub fn amount(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e9).contains(&size) => {
            let text = format!("{value:.2e}");
            let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
            format!("{} × 10{}", without_zeros(digits), raised(power))
        }
        size => decimal(value, (2.0 - libm::log10(size).floor()).max(0.0) as usize),
    }
}

/// With at most so many decimals.
pub fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", value.abs());
    let mut text = String::from(without_zeros(&text));
    let point = text.find('.').unwrap_or(text.len());
    (1..=point.saturating_sub(1) / 3).for_each(|group| text.insert(point - 3 * group, ','));
    if value < 0.0 && text != "0" { format!("−{text}") } else { text }
}

/// With a space before it, unless there is none.
pub fn unit(unit: &str) -> String {
    let mut text = String::from(if unit.is_empty() { "" } else { "\u{a0}" });
    for letter in unit.chars() {
        let is_power = "23".contains(letter) && text.ends_with(['m', 's']);
        text += &if is_power { raised(&letter.to_string()) } else { letter.into() };
    }
    text
}

pub fn distance(metres: f64) -> String {
    match metres < 1000.0 {
        true => format!("{}\u{a0}m", amount(metres)),
        false => format!("{}\u{a0}km", amount(metres / 1000.0)),
    }
}

pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    let parts = [(whole / 3600, "h"), (whole / 60 % 60, "min"), (whole % 60, "s")];
    let parts =
        parts.iter().filter(|(count, _)| *count > 0).map(|(n, unit)| format!("{n}\u{a0}{unit}"));
    match seconds {
        60.0.. => Vec::from_iter(parts).join(" "),
        0.0 | 0.1.. => format!("{}\u{a0}s", amount(seconds)),
        _ => format!("{}\u{a0}ms", decimal(seconds * 1000.0, 1)),
    }
}

fn without_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

fn raised(number: &str) -> String {
    let raise = |digit| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().nth("0123456789-".find(digit)?);
    number.chars().filter_map(raise).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        let amounts = [-0.0, 0.012_34, -2.5, 999.7, 20_000.0, 1_234_567.0, 4.3e10, 1e-7];
        let words =
            ["0", "0.0123", "−2.5", "1,000", "20,000", "1,234,567", "4.3 × 10¹⁰", "1 × 10⁻⁷"];
        assert_eq!(amounts.map(amount), words);
        assert_eq!(
            [0.0, 0.04, 9.5, 120.0, 3661.0].map(duration).join(", ").replace('\u{a0}', " "),
            "0 s, 40 ms, 9.5 s, 2 min, 1 h 1 min 1 s"
        );
        assert_eq!(["", "mg/m3", "CO2"].map(unit), ["", "\u{a0}mg/m³", "\u{a0}CO2"]);
    }
}
