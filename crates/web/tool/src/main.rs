//! The native half of `scripts/web` and `scripts/test-web`.

use std::io::Write;
use std::path::{Component, Path};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tiny_http::{Method, Request, Server};
use wasm_bindgen_cli_support::Bindgen;

const USAGE: &str =
    "usage: web-tool bind WASM SITE | serve SITE PORT | test SITE BROWSER [FLAG]...";
/// The test page reports every check, and none takes nearly this long.
const LONGEST_SILENCE: Duration = Duration::from_secs(240);

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bind", wasm, site] => Bindgen::new()
            .input_path(wasm)
            .web(true)?
            .typescript(true)
            .remove_name_section(true)
            .omit_default_module_path(false)
            .generate(site),
        ["serve", site, port] => serve(site.as_ref(), port.parse().context("that is no port")?),
        ["test", site, browser, ref flags @ ..] => test(site.as_ref(), browser, flags),
        _ => bail!(USAGE),
    }
}

fn listen(port: u16) -> Result<Server> {
    Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))
}

fn serve(site: &Path, port: u16) -> Result<()> {
    let server = listen(port)?;
    println!("Open http://{}/ and stop this with Ctrl-C.", server.server_addr());
    server.incoming_requests().for_each(|request| send_file(site, request));
    Ok(())
}

fn send_file(site: &Path, request: Request) {
    let name = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    let path = Path::new(if name.is_empty() { "index.html" } else { &name });
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    match is_inside.then(|| std::fs::read(site.join(path))) {
        Some(Ok(bytes)) => answer(request, "200 OK", kind, &bytes),
        _ => answer(request, "404 Not Found", "text/plain", b"not found"),
    }
}

/// It closes the connection, which `tiny_http`'s own responses cannot. Of several that arrive at
/// once, that server may leave one waiting until another has closed.
fn answer(request: Request, status: &str, kind: &str, body: &[u8]) {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\r\n"
    );
    let mut writer = request.into_writer();
    // A browser may hang up at any time.
    writer.write_all(&[head.as_bytes(), body].concat()).and_then(|()| writer.flush()).ok();
}

struct Browser(Child);

impl Drop for Browser {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Opens `test.html`, which posts lines to `/ok` and `/fail`, and then one to `/done`.
fn test(site: &Path, program: &str, flags: &[&str]) -> Result<()> {
    let server = listen(0)?;
    let log = site.join("browser.log");
    let see_log = format!("its log is {}", log.display());
    let mut browser = Command::new(program)
        .args(flags)
        .arg(format!("http://{}/test.html", server.server_addr()))
        .stdout(Stdio::null())
        .stderr(std::fs::File::create(&log)?)
        .spawn()
        .map(Browser)
        .with_context(|| format!("cannot start {program}"))?;

    let (mut passed, mut failed, mut heard) = (0, 0, Instant::now());
    loop {
        if let Some(status) = browser.0.try_wait()? {
            bail!("the browser ended early with {status}; {see_log}");
        }
        ensure!(heard.elapsed() < LONGEST_SILENCE, "the browser timed out; {see_log}");
        let Some(mut request) = server.recv_timeout(Duration::from_millis(200))? else { continue };
        if *request.method() != Method::Post {
            send_file(site, request);
            continue;
        }
        let line = std::io::read_to_string(request.as_reader())?;
        let (word, count) = match request.url() {
            "/done" => break,
            "/ok" => ("ok  ", &mut passed),
            _ => ("FAIL", &mut failed),
        };
        println!("{word} {line}");
        *count += 1;
        heard = Instant::now();
        answer(request, "200 OK", "text/plain", b"");
    }
    ensure!(
        failed == 0 && passed > 0,
        "{passed} passed and {failed} failed in the browser; {see_log}"
    );
    println!("All {passed} checks passed.");
    Ok(())
}
