//! What the page may ask. It pulls, so nothing is ever queued for a slow or closed tab.

use crate::series::Series;
use crate::{Run, State, agent, description, frame, inspect, live, map, page};
use anyhow::Result;
use axum::Router;
use axum::extract::{self, Query};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{MethodRouter, get, post};
use bytes::Bytes;
use rescuesim_record::BadInput;
use serde::{Deserialize, de::DeserializeOwned};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{Mutex, Semaphore};

const WORKERS: usize = 2;
const WAIT_FOR_NEWS: Duration = Duration::from_secs(1);
const LOOK_FOR_NEWS: Duration = Duration::from_millis(20);

type Answer<T = Bytes> = Result<T, (StatusCode, String)>;

#[derive(Clone)]
struct Shared {
    run: Arc<Run>,
    /// A request waits here for its turn, and is dropped unworked if its tab has moved on.
    workers: Arc<Semaphore>,
    series: Arc<Mutex<Series>>,
}

#[derive(Deserialize)]
struct Nothing {}

#[derive(Deserialize)]
struct Since {
    from: u32,
}

pub fn all(run: Arc<Run>) -> Router {
    let (workers, series) = (Arc::new(Semaphore::new(WORKERS)), Arc::default());
    Router::new()
        .route("/api/run", worked(|run, Nothing {}| description::describe(run)))
        .route("/api/map", worked(|run, Nothing {}| Ok(map::encode(run))))
        .route("/api/scenery", worked(|run, Nothing {}| Ok(map::encode_scenery(run))))
        .route("/api/frame", worked(frame::encode))
        .route("/api/row", worked(inspect::row))
        .route("/api/point", worked(inspect::point))
        .route("/api/agent", worked(agent::view))
        .route("/api/hold", post(hold))
        .route("/api/step", post(step))
        .route("/api/series", get(series_since))
        .fallback(get(page::file))
        .with_state(Shared { run, workers, series })
}

fn worked<Q>(answer: fn(&Run, &Q) -> Result<Bytes>) -> MethodRouter<Shared>
where
    Q: DeserializeOwned + Send + 'static,
{
    get(move |extract::State(shared): extract::State<Shared>, Query(query): Query<Q>| async move {
        let turn = shared.workers.acquire_owned().await;
        off_thread(move || {
            let _turn = turn;
            answer(&shared.run, &query)
        })
        .await
    })
}

async fn series_since(
    extract::State(Shared { run, series, .. }): extract::State<Shared>,
    Query(Since { from }): Query<Since>,
) -> Answer {
    let asked = Instant::now();
    loop {
        let run = run.clone();
        let now = off_thread(move || Ok(run.progress())).await?;
        if now.state != State::Live || now.last_cycle >= from || asked.elapsed() >= WAIT_FOR_NEWS {
            break;
        }
        tokio::time::sleep(LOOK_FOR_NEWS).await;
    }
    let mut series = series.lock_owned().await;
    off_thread(move || Ok(series.since(&run, from))).await
}

async fn hold(extract::State(shared): extract::State<Shared>) -> Answer<Response> {
    live::hold(&shared.run).await.map_err(refusal)
}

async fn step(extract::State(shared): extract::State<Shared>) -> Answer<()> {
    live::step(&shared.run).await.map_err(refusal)
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Answer<T> {
    let result = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
    result.map_err(refusal)
}

fn refusal(error: anyhow::Error) -> (StatusCode, String) {
    match error.is::<BadInput>() {
        true => (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")),
        false => (StatusCode::INTERNAL_SERVER_ERROR, format!("The viewer has failed: {error:#}")),
    }
}
