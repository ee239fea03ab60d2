//! The files that a server's `watch` setting names.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};

use crate::{Transport, error::Fault, expand::Scope, node::Node};

/// What `"watch": true` takes from the server's folder. Data that the server writes is left out.
const SOURCE_FILES: &str = "**/*.{js,mjs,cjs,jsx,ts,mts,tsx,py,html,css,svelte,vue}";

/// What package managers, compilers and interpreters fill.
const SKIPPED_FOLDERS: [&str; 4] = ["node_modules", "__pycache__", "target", "venv"];
/// What editors leave beside a file, and what a running server writes.
const SKIPPED_ENDINGS: [&str; 13] = [
    "~", "#", "4913", ".swp", ".tmp", ".log", ".pid", ".pyc", ".db", ".sqlite", "-journal", "-wal",
    "-shm",
];

/// The setting as it is written.
#[derive(Default)]
pub enum Watch {
    #[default]
    Nothing,
    OwnFolder,
    Patterns(Vec<String>),
}

impl Watch {
    pub fn read(node: &Node) -> Result<Self, Fault> {
        Ok(match node.flag() {
            Ok(true) => Self::OwnFolder,
            Ok(false) => Self::Nothing,
            Err(_) => Self::Patterns(node.one_or_list()?),
        })
    }

    /// A relative pattern starts from the server's `cwd`, or else from the settings file.
    pub fn resolve(&self, transport: &Transport, scope: &Scope) -> Result<Vec<PathBuf>, String> {
        let (cwd, args) = match transport {
            Transport::Stdio(program) => (program.cwd.as_deref(), &program.args[..]),
            Transport::Remote(_) => (None, &[][..]),
        };
        match self {
            Self::Nothing => Ok(Vec::new()),
            Self::OwnFolder => {
                let script = args.iter().map(Path::new).find(|it| it.is_absolute() && it.is_file());
                let folder = cwd.or(script.and_then(Path::parent)).ok_or(
                    "\"watch\": true needs a \"cwd\", or a script's full path in \"args\"; or list the paths to watch",
                )?;
                Ok(vec![folder.join(SOURCE_FILES)])
            }
            Self::Patterns(patterns) => {
                let resolve = |pattern: &String| {
                    let path = match cwd {
                        Some(cwd) => cwd.join(scope.word(pattern)?.expose()),
                        None => scope.path(pattern)?,
                    };
                    Sources::new(&path).map(|_| path)
                };
                patterns.iter().filter(|pattern| !pattern.is_empty()).map(resolve).collect()
            }
        }
    }
}

/// A file, a folder with all that is in it, or a glob.
pub(crate) struct Sources {
    /// The part of the path that has no wildcard.
    pub base: PathBuf,
    glob: Option<GlobMatcher>,
}

impl Sources {
    pub fn new(pattern: &Path) -> Result<Self, String> {
        let mut base = PathBuf::new();
        let mut rest = pattern.components().peekable();
        // A real folder may be called `[id]`.
        let is_plain = |base: &Path, part: &Component| {
            !part.as_os_str().to_string_lossy().contains(['*', '?', '[', '{'])
                || base.join(part).exists()
        };
        while let Some(part) = rest.next_if(|part| is_plain(&base, part)) {
            base.push(part);
        }
        let rest: PathBuf = rest.collect();
        let glob = (!rest.as_os_str().is_empty()).then(|| {
            let glob = GlobBuilder::new(&rest.to_string_lossy()).literal_separator(true).build();
            glob.map(|glob| glob.compile_matcher()).map_err(|error| format!("watch: {error}"))
        });
        Ok(Self { base, glob: glob.transpose()? })
    }

    /// A new folder counts, as files may have come with it.
    pub fn includes(&self, path: &Path) -> bool {
        let inner = fs::canonicalize(&self.base).ok().and_then(|base| path.strip_prefix(base).ok());
        inner.is_some_and(|inner| {
            !inner.iter().any(|name| is_skipped(&name.to_string_lossy()))
                && (self.glob.as_ref().is_none_or(|glob| glob.is_match(inner)) || path.is_dir())
        })
    }

    /// At most `limit` of the folders that such files can be in. Links are not followed.
    pub fn folders(&self, limit: usize) -> Vec<PathBuf> {
        let mut folders =
            Vec::from_iter(fs::canonicalize(&self.base).ok().filter(|it| it.is_dir()));
        let mut read = 0;
        while let Some(folder) = folders.get(read).filter(|_| folders.len() < limit) {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let inner = entries.filter(|entry| {
                entry.file_type().is_ok_and(|kind| kind.is_dir())
                    && !is_skipped(&entry.file_name().to_string_lossy())
            });
            folders.extend(inner.map(|entry| entry.path()));
            read += 1;
        }
        folders.truncate(limit);
        folders
    }
}

fn is_skipped(name: &str) -> bool {
    name.starts_with('.')
        || SKIPPED_FOLDERS.contains(&name)
        || SKIPPED_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
