//! `vitrine test`: the report goes to stdout, and questions to the terminal.

mod report;
mod stand;

use std::{
    collections::BTreeMap,
    io::{IsTerminal, stdin},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{
    sync::{mpsc::unbounded_channel, oneshot},
    time::timeout,
};
use vitrine_apps::{Capability, Environment, Theme};
use vitrine_frontend::THEMES;
use vitrine_host::{Host, Mode, Options, Tested, Testing, api::WindowCommand, desktop::Desktop};
use vitrine_settings::Paths;

use self::report::Report;
use super::{Status, json_object, settings_file, split_tool_name};
use crate::surface::{NativeDesktop, platform::offscreen::Offscreen};

const ENGINE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// Naming a tool approves that one call. With only a server, no tool is called
    #[arg(value_name = "SERVER[/TOOL]")]
    target: String,
    /// The tool's arguments, as a JSON object [default: {}]
    #[arg(long, value_name = "JSON", value_parser = json_object)]
    args: Option<Value>,
    /// Save a PNG of the view
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// The theme that the view is told: light or dark
    #[arg(long, default_value = "light", value_parser = named::<Theme>)]
    theme: Theme,
    /// The view's width in CSS pixels
    #[arg(long, default_value_t = 720, value_parser = clap::value_parser!(u32).range(100..=4000))]
    width: u32,
    /// The locale that the view is told
    #[arg(long, default_value = "en-US")]
    locale: String,
    /// Withhold host capabilities, such as serverTools,openLinks
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = named::<Capability>)]
    without: Vec<Capability>,
    /// Allow eval, WebAssembly, and blob: and data: sources, which the spec's CSP forbids
    #[arg(long)]
    local_code: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Print the report as JUnit XML
    #[arg(long, conflicts_with = "json")]
    junit: bool,
}

fn named<T: DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}

/// It must be called on the main thread, before any other exists.
pub fn run(paths: Paths, arguments: Arguments) -> anyhow::Result<Status> {
    // SAFETY: there is no other thread yet.
    let offscreen = unsafe { Offscreen::open() };
    let (server, tool) = arguments.server_and_tool(&paths)?;
    let environment = arguments.environment()?;
    let (desktop, requests) = NativeDesktop::new(None);
    let background = environment.variables.get("--color-background-primary");
    let background = background.cloned().unwrap_or_default();
    desktop.command(WindowCommand::Theme { theme: Some(environment.theme), background });
    let testing = Testing {
        server: server.clone(),
        tool,
        desktop: match &offscreen {
            Ok(_) => Ok(Arc::new(desktop.clone()) as Arc<dyn Desktop>),
            Err(error) => Err(format!("{error:#}")),
        },
        interactive: stdin().is_terminal(),
        local_code: arguments.local_code,
        withheld: arguments.without.clone(),
        wants_picture: arguments.screenshot.is_some(),
    };

    let runtime = tokio::runtime::Runtime::new()?;
    let (serving, served) = oneshot::channel::<()>();
    let test = test(paths, testing, desktop, environment.clone());
    let work = runtime.spawn(async move {
        let tested = test.await;
        tokio::spawn(exit_unless(served));
        tested
    });
    let outcome = match offscreen {
        Ok(offscreen) => offscreen.serve_until(work, requests, &environment)?,
        Err(_) => runtime.block_on(work),
    };
    drop(serving);
    // A read of the terminal never ends by itself.
    runtime.shutdown_background();

    let tested = outcome??;
    let picture = tested.first().and_then(|tested| tested.picture.as_ref());
    let saved = arguments.screenshot.as_ref().zip(picture).map(|(file, png)| {
        std::fs::write(file, png).with_context(|| format!("{} cannot be written", file.display()))
    });
    let report = Report { server: &server, tested: &tested };
    let printed = match (arguments.json, arguments.junit) {
        (true, _) => report.print_json(),
        (_, true) => report.print_junit(),
        _ => report.print_text(),
    };
    // A reader that has gone, such as `head`, must not turn a fault into a pass.
    printed.or_else(|error| if report.is_ok() { Err(error) } else { Ok(()) })?;
    let is_saved = saved.transpose()?.is_some();
    ensure!(
        is_saved || arguments.screenshot.is_none() || !report.is_ok(),
        "there is no screenshot: the view had closed, or was too busy to be drawn"
    );
    Ok(Status::well_if(report.is_ok()))
}

/// WebKit can block the main thread for good as it sets up its sandbox, and CI must not wait for that.
async fn exit_unless(served: oneshot::Receiver<()>) {
    if timeout(ENGINE_PATIENCE, served).await.is_err() {
        eprintln!("vitrine: the web engine is stuck; run the test again");
        std::process::exit(2);
    }
}

async fn test(
    paths: Paths,
    testing: Testing,
    desktop: NativeDesktop,
    environment: Environment,
) -> anyhow::Result<Vec<Tested>> {
    let (sender, events) = unbounded_channel();
    let host = Host::start(Options {
        paths,
        mode: Mode::Test(Arc::new(testing)),
        events: Arc::new(move |event| drop(sender.send(event))),
    })?;
    let width = environment.inline_width;
    host.set_environment(environment).await?;
    let attendant = tokio::spawn(stand::attend(host.clone(), desktop, events, width));
    let tested = tokio::select! {
        tested = host.run_test() => tested.map_err(Into::into),
        Ok(()) = crate::window::termination() => Err(anyhow::anyhow!("the test was interrupted")),
    };
    attendant.abort();
    host.shutdown().await;
    tested
}

impl Arguments {
    fn server_and_tool(&self, paths: &Paths) -> anyhow::Result<(String, Option<(String, Value)>)> {
        let servers = settings_file(paths).load()?.servers;
        if self.target.contains('/') && servers.iter().all(|server| server.name != self.target) {
            let (server, tool) = split_tool_name(paths, &self.target)?;
            let arguments = self.args.clone().unwrap_or_else(|| Value::Object(Default::default()));
            return Ok((server, Some((tool, arguments))));
        }
        ensure!(
            self.args.is_none() && self.screenshot.is_none(),
            "--args and --screenshot need a tool, named as SERVER/TOOL"
        );
        Ok((self.target.clone(), None))
    }

    fn environment(&self) -> anyhow::Result<Environment> {
        let [light, dark]: [BTreeMap<String, String>; 2] = serde_json::from_str(THEMES)?;
        Ok(Environment {
            theme: self.theme,
            variables: if self.theme == Theme::Dark { dark } else { light },
            locale: self.locale.clone(),
            time_zone: jiff::tz::TimeZone::system().iana_name().unwrap_or("UTC").into(),
            touch: false,
            hover: true,
            inline_width: self.width,
        })
    }
}
