//! Where a window is reached on Windows: a named pipe, which only its owner may write to.
//!
//! Any user may make a pipe of any name, so the name is random, and kept in the data folder.

use std::{fs, io, mem, path::Path};

use tokio::net::windows::named_pipe::{
    ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
};

const FILE_NAME: &str = "window.pipe";

pub async fn connect(data_dir: &Path) -> io::Result<NamedPipeClient> {
    ClientOptions::new().open(fs::read_to_string(data_dir.join(FILE_NAME))?)
}

pub struct Mailbox {
    name: String,
    waiting: NamedPipeServer,
}

impl Mailbox {
    pub fn open(data_dir: &Path) -> io::Result<Self> {
        let name = format!(r"\\.\pipe\vitrine-{}", uuid::Uuid::new_v4());
        let waiting = ServerOptions::new().first_pipe_instance(true).create(&name)?;
        fs::write(data_dir.join(FILE_NAME), &name)?;
        Ok(Self { name, waiting })
    }

    pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        self.waiting.connect().await?;
        Ok(mem::replace(&mut self.waiting, ServerOptions::new().create(&self.name)?))
    }
}
