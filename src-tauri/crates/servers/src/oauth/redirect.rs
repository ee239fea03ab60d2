//! The loopback address that the browser comes back to.

use std::{collections::HashMap, io::ErrorKind, net::Ipv4Addr, time::Duration};

use axum::{Router, extract::Query, http::StatusCode, response::Html, routing::get};
use tokio::{net::TcpListener, sync::mpsc, time::sleep};
use tokio_util::sync::CancellationToken;

const PATH: &str = "/callback";

pub struct Redirect {
    pub uri: String,
    listener: TcpListener,
}

pub struct Code {
    pub value: String,
    pub issuer: Option<String>,
}

impl Redirect {
    pub async fn listen(port: Option<u16>) -> Result<Self, String> {
        let address = (Ipv4Addr::LOCALHOST, port.unwrap_or(0));
        let mut bound = TcpListener::bind(address).await;
        // The sign-in that this one replaces may not have let go of the port yet.
        if matches!(&bound, Err(error) if error.kind() == ErrorKind::AddrInUse) {
            sleep(Duration::from_millis(250)).await;
            bound = TcpListener::bind(address).await;
        }
        let unusable = |error| format!("The callback port {} cannot be used: {error}", address.1);
        let listener = bound.map_err(unusable)?;
        let uri = match port {
            // The form that other hosts use, and that clients are therefore registered with.
            Some(port) => format!("http://localhost:{port}{PATH}"),
            None => format!("http://{}{PATH}", listener.local_addr().map_err(unusable)?),
        };
        Ok(Self { uri, listener })
    }

    /// Waits for the redirect that carries `state`. Any other is turned away and changes nothing.
    pub async fn code(self, state: String) -> Result<Code, String> {
        let (deliver, mut delivered) = mpsc::channel(1);
        let receive = async move |Query(query): Query<HashMap<String, String>>| {
            if query.get("state") != Some(&state) {
                let text = "This is not the sign-in that Vitrine is waiting for.";
                return (StatusCode::BAD_REQUEST, page(text));
            }
            let _ = deliver.try_send(query);
            (StatusCode::OK, page("You can close this tab and return to Vitrine."))
        };
        let done = CancellationToken::new();
        let _stop_serving = done.clone().drop_guard();
        let serving = axum::serve(self.listener, Router::new().route(PATH, get(receive)));
        tokio::spawn(serving.with_graceful_shutdown(done.cancelled_owned()).into_future());
        let mut query = delivered.recv().await.unwrap_or_default();
        match query.remove("code") {
            Some(value) => Ok(Code { value, issuer: query.remove("iss") }),
            None => {
                let reason = query.get("error_description").or(query.get("error"));
                let reason = reason.map_or("no reason given", String::as_str);
                Err(format!("Access was not granted: {reason}"))
            }
        }
    }
}

fn page(text: &'static str) -> Html<String> {
    Html(format!(
        "<!doctype html><html lang=en><meta charset=utf-8><title>Vitrine</title>\
         <meta name=color-scheme content='light dark'>\
         <p style='font:1.1rem system-ui;margin:30vh 1rem;text-align:center'>{text}</p>"
    ))
}
