//! HTTP: from a connection to a request that the [guard](super::guard) admits, and from its answer to a response.

use super::guard::Admission;
use super::routes::{Reply, Site};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderName};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

/// The most bytes of a file that is opened, and of any other request.
const LARGEST_FILE: usize = 64 << 20;
const LARGEST_REQUEST: usize = 4 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Serves on a thread of its own, for as long as the program runs.
pub fn start(listener: TcpListener, site: Arc<Site>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, site))).map(drop)
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // There may be no file descriptor to spare.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let site = site.clone();
        let service = service_fn(move |request| respond(request, site.clone()));
        tokio::spawn(http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    }
}

async fn respond(request: Request<Incoming>, site: Arc<Site>) -> Result<Response<Full<Bytes>>, hyper::http::Error> {
    let mut response =
        HEADERS.into_iter().fold(Response::builder(), |response, (name, value)| response.header(name, value));
    let (head, body) = request.into_parts();
    let reply = match site.guard.admit(&head.headers, head.uri.path()) {
        Admission::Refused => Reply::refusal(StatusCode::FORBIDDEN, "open the whole address that hashlife printed"),
        Admission::ToRoot => {
            response = response.header(header::LOCATION, site.guard.root());
            Reply::refusal(StatusCode::SEE_OTHER, "")
        }
        Admission::Granted(path) => {
            let (path, most) = (path.to_owned(), if path == "open" { LARGEST_FILE } else { LARGEST_REQUEST });
            let is_announced_as_too_large = body.size_hint().lower() > most as u64;
            let body = if is_announced_as_too_large { None } else { Limited::new(body, most).collect().await.ok() };
            match body.map(|body| body.to_bytes()) {
                None => Reply::refusal(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    &format!("the page takes at most {} MiB of this", most >> 20),
                ),
                Some(body) => {
                    let answered = tokio::task::spawn_blocking(move || site.answer(&head.method, &path, body)).await;
                    answered.unwrap_or_else(|_| Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, "that failed"))
                }
            }
        }
    };
    response.status(reply.status).header(header::CONTENT_TYPE, reply.kind).body(Full::new(reply.body))
}
