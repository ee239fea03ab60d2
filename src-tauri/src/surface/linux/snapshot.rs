//! A picture of a view.

use cairo::ImageSurface;
use gtk::{gio, glib};
use tokio::sync::oneshot;
use webkit2gtk::{SnapshotOptions, SnapshotRegion, WebView, WebViewExt};

use crate::surface::SNAPSHOT_PATIENCE;

pub fn take(webview: WebView, reply: oneshot::Sender<Vec<u8>>) {
    glib::spawn_future_local(async move {
        png(&webview).await.map(|png| reply.send(png));
    });
}

async fn png(webview: &WebView) -> Option<Vec<u8>> {
    let painting = webview.snapshot_future(SnapshotRegion::Visible, SnapshotOptions::NONE);
    let painted = glib::future_with_timeout(SNAPSHOT_PATIENCE, painting).await.ok()?.ok()?;
    let image = ImageSurface::try_from(painted).ok()?;
    let (format, width, height, stride) =
        (image.format(), image.width(), image.height(), image.stride());
    let mut pixels = Vec::new();
    image.with_data(|data| pixels = data.to_vec()).ok()?;
    // Views fall asleep while the user scrolls, and encoding takes longer than a frame.
    let encoding = gio::spawn_blocking(move || {
        let image = ImageSurface::create_for_data(pixels, format, width, height, stride).ok()?;
        let mut png = Vec::new();
        image.write_to_png(&mut png).ok()?;
        Some(png)
    });
    encoding.await.ok()?
}
