//! The page's files, which are part of the binary. No request's path ever reaches the file system.

use axum::http::{StatusCode, Uri, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Files;

const TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

pub async fn file(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    match TYPES.iter().find(|(ending, _)| name.ends_with(ending)).zip(Files::get(name)) {
        Some(((_, kind), file)) => ([(CONTENT_TYPE, *kind)], file.data).into_response(),
        None => (StatusCode::NOT_FOUND, "The viewer has no such page.").into_response(),
    }
}
