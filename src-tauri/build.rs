use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    embed_shell()?;
    let attributes =
        tauri_build::Attributes::new().config_path(env::current_dir()?.join("tauri.conf.json"));
    #[cfg(unix)]
    leave_sources()?;
    Ok(tauri_build::try_build(attributes)?)
}

/// `generate_context!` merges this variable into the configuration.
fn embed_shell() -> Result<(), Box<dyn Error>> {
    // Tauri would take a plain `C:\` for the scheme of a URL.
    let shell = fs::canonicalize(env::var("DEP_VITRINE_FRONTEND_SHELL")?)?;
    let patch = serde_json::json!({ "build": { "frontendDist": shell } });
    println!("cargo::rustc-env=TAURI_CONFIG={patch}");
    Ok(())
}

/// Tauri reads the manifest in the current folder and writes its schemas there, so give it another.
#[cfg(unix)]
fn leave_sources() -> Result<(), Box<dyn Error>> {
    let manifest = env::var("CARGO_MANIFEST_PATH")?;
    env::set_current_dir(env::var("OUT_DIR")?)?;
    fs::remove_file("Cargo.toml").ok();
    Ok(std::os::unix::fs::symlink(manifest, "Cargo.toml")?)
}
