//! A map as a picture, with its legend and its scale as text.

use base64::{Engine, engine::general_purpose::STANDARD};
use maud::{Html, html};
use rescuesim_picture::words::distance;
use rescuesim_picture::{Drawing, Mark, round_down};

pub fn map(drawing: &Drawing, title: &str, credit: &str) -> Html {
    let [width, height] = drawing.canvas.size_px();
    let width_m = f64::from(width) / drawing.canvas.px_per_m();
    let bar_m = round_down(width_m / 3.0);
    html! {
        figure.map {
            figcaption { (title) }
            div.sheet style=(format!("--aspect:{:.3}", f64::from(width) / f64::from(height))) {
                img src=(address(&drawing.canvas.png())) width=(width) height=(height) alt={ "Map: " (title) };
                div.scale {
                    span style=(format!("width:{:.2}%", 100.0 * bar_m / width_m)) {}
                    (distance(bar_m)) "; north is up"
                }
                @if !credit.is_empty() { div.credit { (credit) } }
            }
            div.legend {
                @for group in drawing.legend.chunk_by(|_, next| next.mark != Mark::Heading) {
                    ul { @for entry in group {
                        @if entry.mark == Mark::Heading {
                            li { b { (entry.words) } }
                        } @else {
                            li { img src=(address(&entry.png())) alt=""; (entry.words) }
                        }
                    } }
                }
            }
        }
    }
}

fn address(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(png))
}
