//! Message boxes of the toolkit's, for when the shell's page cannot speak. They belong to the main thread.

use std::time::Duration;

use gtk::{ResponseType, glib, prelude::*};

/// For before the window's event loop runs. Returns once the box is closed, or `patience` has run out.
pub fn alert(title: &str, text: &str, patience: Option<Duration>) {
    let dialog = message_box(title, text, &["Close"]);
    if let Some(patience) = patience {
        let dialog = dialog.clone();
        glib::timeout_add_local_once(patience, move || dialog.response(ResponseType::Close));
    }
    dialog.run();
    dialog.close();
}

/// Gives the index of the button that was chosen, unless the box was closed.
pub async fn choose(title: &str, text: &str, buttons: &[&str]) -> Option<usize> {
    let dialog = message_box(title, text, buttons);
    let response = dialog.run_future().await;
    dialog.close();
    match response {
        ResponseType::Other(index) => Some(index.into()),
        _ => None,
    }
}

fn message_box(title: &str, text: &str, buttons: &[&str]) -> gtk::MessageDialog {
    let mut windows = gtk::Window::list_toplevels().into_iter().filter(WidgetExt::is_visible);
    let parent = windows.find_map(|window| window.downcast::<gtk::ApplicationWindow>().ok());
    let dialog = gtk::MessageDialog::new(
        parent.as_ref(),
        gtk::DialogFlags::MODAL,
        gtk::MessageType::Error,
        gtk::ButtonsType::None,
        title,
    );
    dialog.set_title("Vitrine");
    dialog.set_skip_taskbar_hint(parent.is_some());
    dialog.set_secondary_text(Some(text));
    for (label, index) in buttons.iter().zip(0..) {
        dialog.add_button(label, ResponseType::Other(index));
    }
    dialog
}
