//! What the clipboard holds besides text.

mod guard;

use gtk::{gdk, glib};

pub use self::guard::{guard_shell, guard_view};
use crate::surface::Pasted;

/// Calls `take` if there are files, or a picture. It must be called on the main thread.
pub fn read_clipboard(take: impl FnOnce(Pasted) + 'static) {
    gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD).request_uris(|clipboard, uris| {
        let paths: Vec<_> =
            uris.iter().filter_map(|uri| Some(glib::filename_from_uri(uri).ok()?.0)).collect();
        if !paths.is_empty() {
            return take(Pasted::Files(paths));
        }
        clipboard.request_image(|_, image| {
            if let Some(png) = image.and_then(|image| image.save_to_bufferv("png", &[]).ok()) {
                take(Pasted::Png(png));
            }
        });
    });
}
