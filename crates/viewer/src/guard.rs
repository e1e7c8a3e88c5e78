//! Keeps other sites that are open in the browser from reading or steering the run.

use axum::extract::Request;
use axum::http::header::*;
use axum::http::{HeaderMap, StatusCode, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const OWN_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub async fn check(request: Request, next: Next) -> Response {
    let response = match objection(request.headers()) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        // The next viewer on this port shows another run.
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, response).into_response()
}

fn objection(headers: &HeaderMap) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text("host").unwrap_or_default();
    // A site whose name leads to loopback still sends that name. Any port will do, for SSH tunnels.
    let is_own = |it: Authority| OWN_NAMES.iter().any(|own| it.host().eq_ignore_ascii_case(own));
    if !host.parse().is_ok_and(is_own) {
        return Some("The viewer answers only to the hosts 127.0.0.1 and localhost.");
    }
    let has_other_origin =
        text("origin").is_some_and(|it| it.strip_prefix("http://") != Some(host));
    // Images and scripts are fetched without an Origin. A link may lead here from anywhere.
    let is_embedded = matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"))
        && text("sec-fetch-dest") != Some("document");
    (has_other_origin || is_embedded).then_some("The viewer answers only to its own origin.")
}
