//! Where a window is reached on Unix: a socket in its data folder.

use std::{
    fs::{self, File},
    io,
    os::fd::AsRawFd,
    path::{Path, PathBuf},
};

use tokio::net::{UnixListener, UnixStream};

const FILE_NAME: &str = "window.socket";

pub async fn connect(data_dir: &Path) -> io::Result<UnixStream> {
    let address = Address::new(data_dir)?;
    UnixStream::connect(&address.path).await
}

pub struct Mailbox(UnixListener);

impl Mailbox {
    pub fn open(data_dir: &Path) -> io::Result<Self> {
        let address = Address::new(data_dir)?;
        // The last window left its socket behind.
        fs::remove_file(&address.path).ok();
        UnixListener::bind(&address.path).map(Self)
    }

    /// The next connection from this user.
    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        loop {
            let (stream, _) = self.0.accept().await?;
            // SAFETY: it has no preconditions.
            if stream.peer_cred().is_ok_and(|peer| peer.uid() == unsafe { libc::geteuid() }) {
                return Ok(stream);
            }
        }
    }
}

/// A socket's path may have about 100 bytes, so on Linux it is named through the open folder.
struct Address {
    path: PathBuf,
    _folder: File,
}

impl Address {
    fn new(data_dir: &Path) -> io::Result<Self> {
        let folder = File::open(data_dir)?;
        let path = if cfg!(target_os = "linux") {
            format!("/proc/self/fd/{}/{FILE_NAME}", folder.as_raw_fd()).into()
        } else {
            data_dir.join(FILE_NAME)
        };
        Ok(Self { path, _folder: folder })
    }
}
