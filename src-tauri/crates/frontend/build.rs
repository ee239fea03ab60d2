//! Finds the frontend that `./dev` built. Without one, as under `cargo install`, it builds one in
//! `OUT_DIR` and leaves the sources untouched.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
    time::SystemTime,
};

const OLDEST_NODE: u32 = 26;
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() {
    match find_or_build() {
        Ok(dist) => {
            println!("cargo::rustc-env=FRONTEND_DIST={}", dist.display());
            println!("cargo::metadata=shell={}", dist.join("shell").display());
        }
        Err(error) => println!("cargo::error=Vitrine's frontend cannot be built: {error}"),
    }
}

fn find_or_build() -> io::Result<PathBuf> {
    let here = env::current_dir()?;
    let root = here.ancestors().nth(3).expect("this crate is in src-tauri/crates");
    let dist = root.join("frontend").join("dist");
    let built = dist.join(".built").metadata().and_then(|stamp| stamp.modified()).ok();

    // Work on the Rust code should not wait for each edit of the frontend. A release is never stale.
    if built.is_some() && env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        watch(&dist.join("view"));
        return Ok(dist);
    }
    let sources = sources(root)?;
    let mut edited = SystemTime::UNIX_EPOCH;
    for source in &sources {
        watch(&root.join(source));
        edited = edited.max(last_change(&root.join(source))?);
    }
    if built.is_some_and(|built| built >= edited) {
        watch(&dist.join("view"));
        return Ok(dist);
    }
    build_copy(root, &sources)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// The files and folders that the build reads, relative to `root`.
fn sources(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut sources = vec![PathBuf::from("package.json"), PathBuf::from("package-lock.json")];
    for entry in root.join("frontend").read_dir()? {
        let name = entry?.file_name();
        if name != "dist" && name != "node_modules" {
            sources.push(Path::new("frontend").join(name));
        }
    }
    Ok(sources)
}

fn last_change(path: &Path) -> io::Result<SystemTime> {
    let own = path.metadata()?.modified()?;
    if !path.is_dir() {
        return Ok(own);
    }
    path.read_dir()?.try_fold(own, |last, entry| Ok(last.max(last_change(&entry?.path())?)))
}

fn build_copy(root: &Path, sources: &[PathBuf]) -> io::Result<PathBuf> {
    require_node()?;
    let work = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("work");
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }
    fs::create_dir_all(work.join("frontend"))?;
    for source in sources {
        copy(&root.join(source), &work.join(source))?;
    }
    npm(&work, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
    npm(&work, &["run", "build"])?;
    fs::remove_dir_all(work.join("node_modules"))?;
    Ok(work.join("frontend").join("dist"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir(to)?;
    from.read_dir()?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

fn require_node() -> io::Result<()> {
    let refusal = |found: &str| {
        io::Error::other(format!(
            "it needs Node.js {OLDEST_NODE} or later (https://nodejs.org), and PATH has {found}"
        ))
    };
    let output = Command::new("node").arg("--version").output().map_err(|_| refusal("none"))?;
    let version = String::from_utf8_lossy(&output.stdout);
    let major = version.trim_start_matches('v').split('.').next().and_then(|it| it.parse().ok());
    if major >= Some(OLDEST_NODE) { Ok(()) } else { Err(refusal(version.trim())) }
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let command = format!("`npm {}`", arguments.join(" "));
    let output = Command::new(NPM)
        .args(arguments)
        .current_dir(folder)
        .env("NODE_ENV", "production")
        .output()
        .map_err(|error| io::Error::other(format!("{command} cannot start: {error}")))?;
    if output.status.success() {
        return Ok(());
    }
    // Cargo shows a failed script's warnings, but not its stderr.
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        println!("cargo::warning={line}");
    }
    Err(io::Error::other(format!("{command} failed ({})", output.status)))
}
