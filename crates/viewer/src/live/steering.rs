//! A tab's hold is a response that it keeps open, and a `Steer` call that lasts as long.

use super::Link;
use crate::Run;
use anyhow::{Context, Result, anyhow};
use axum::body::Body;
use axum::http::header::{CONNECTION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use rescuesim_proto::{Pass, SteerRequest, SteerResponse};
use rescuesim_record::BadInput;
use rescuesim_wire::HOLD_LEASE;
use std::convert::Infallible;
use tokio::sync::oneshot;
use tonic::{Status, Streaming};

const RENEWALS_PER_LEASE: u32 = 5;

/// It holds the run until it is dropped.
struct Call {
    answers: Streaming<SteerResponse>,
    _keeps_renewing: oneshot::Sender<()>,
}

impl Call {
    /// `None` if the run is over, and so stands anyway.
    async fn on(run: &Run, steps: u32) -> Result<Option<Self>> {
        let unsteerable = || BadInput("Only a live run can be held.".into());
        let link = run.link().ok_or_else(unsteerable)?;
        if run.has_ended() {
            return Ok(None);
        }
        Self::open(link, steps).await.map(Some).context("the run cannot be held")
    }

    async fn open(link: &Link, steps: u32) -> Result<Self> {
        let first = SteerRequest { pass: Some(Pass::new(&link.token)), steps };
        let renewals = stream::repeat(()).then(async |()| {
            tokio::time::sleep(HOLD_LEASE / RENEWALS_PER_LEASE).await;
            SteerRequest::default()
        });
        let (_keeps_renewing, dropped) = oneshot::channel();
        let requests = stream::iter([first]).chain(renewals.take_until(dropped));
        let refused = |status: Status| anyhow!("{}", status.message());
        let mut answers = link.dial().await?.steer(requests).await.map_err(refused)?.into_inner();
        answers.message().await.map_err(refused)?;
        Ok(Self { answers, _keeps_renewing })
    }

    async fn last(mut self) {
        while let Ok(Some(_)) = self.answers.message().await {}
    }
}

pub async fn hold(run: &Run) -> Result<Response> {
    let end = stream::iter(Call::on(run, 0).await?).then(Call::last).map(|()| "released\n");
    let body = stream::iter(["held\n"]).chain(end).map(Ok::<_, Infallible>);
    // A browser that meant to use the connection again would first wait for the body's end.
    let headers = [(CONTENT_TYPE, "text/plain"), (CONNECTION, "close")];
    Ok((headers, Body::from_stream(body)).into_response())
}

/// The kernel keeps the step for as long as the tab's own hold lasts.
pub async fn step(run: &Run) -> Result<()> {
    Call::on(run, 1).await.map(drop)
}
