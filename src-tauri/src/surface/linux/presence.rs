//! The window on the desktop: its size, coming to the front, and calling for the user.

use std::{cell::OnceCell, collections::HashMap};

use gtk::{
    gdk::WindowState,
    gio::{self, DBusCallFlags, DBusConnection},
    glib::{self, Variant},
    prelude::*,
};
use tauri::WebviewWindow;
use tokio::sync::mpsc;

use crate::surface::Notice;

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
const CALL_TIMEOUT_MS: i32 = 5000;

/// Tells `on_change` the size to open with next time, or `None` while the window is maximised.
pub fn follow_size(
    window: &WebviewWindow,
    on_change: impl Fn(Option<(i32, i32)>) + 'static,
) -> tauri::Result<()> {
    window.gtk_window()?.connect_size_allocate(move |window, _| {
        let state = window.window().map_or(WindowState::empty(), |window| window.state());
        if state.contains(WindowState::MAXIMIZED) {
            on_change(None);
        } else if !state.contains(WindowState::FULLSCREEN) {
            // Unlike the allocation, this leaves out the frame that the toolkit draws on Wayland.
            on_change(Some(window.size()));
        }
    });
    Ok(())
}

/// Without a token, a desktop that guards the focus only marks the window.
pub fn bring_forward(window: &WebviewWindow, activation_token: Option<&str>) -> tauri::Result<()> {
    let window = window.gtk_window()?;
    if let Some(token) = activation_token {
        window.set_startup_id(token);
    }
    window.present();
    Ok(())
}

thread_local! {
    static WISHES: OnceCell<mpsc::UnboundedSender<Option<Notice>>> = const { OnceCell::new() };
}

/// Shows at most one desktop notification, and only while the window is in the background.
/// `None` takes it back. It must be called on the main thread.
pub fn notify(window: &WebviewWindow, notice: Option<Notice>) -> tauri::Result<()> {
    window.gtk_window().map(|window| wish(&window, notice))
}

fn wish(window: &gtk::ApplicationWindow, notice: Option<Notice>) {
    let notice = notice.filter(|_| !window.is_active());
    window.set_urgency_hint(notice.is_some());
    WISHES.with(|wishes| {
        let wishes = wishes.get_or_init(|| {
            let (wishes, queue) = mpsc::unbounded_channel();
            glib::spawn_future_local(serve(window.clone().upcast(), queue));
            window.connect_is_active_notify(|window| wish(window, None));
            wishes
        });
        wishes.send(notice).ok();
    });
}

/// One call at a time, as each needs the id that the last one gave.
async fn serve(window: gtk::Window, mut wishes: mpsc::UnboundedReceiver<Option<Notice>>) {
    let mut shown = None;
    while let Some(wish) = wishes.recv().await {
        if wish.is_none() && shown.is_none() {
            continue;
        }
        let Ok(bus) = gio::bus_get_future(gio::BusType::Session).await else { return };
        let earlier = shown.take().map_or(0, |(id, _clicks)| id);
        let Some(Notice { text, action }) = wish else {
            call(&bus, "CloseNotification", (earlier,).to_variant()).await;
            continue;
        };
        let (actions, hints) = (vec!["default", &action], HashMap::<String, Variant>::new());
        let fields = ("Vitrine", earlier, "vitrine", "Vitrine", &text, actions, hints, -1);
        let reply = call(&bus, "Notify", fields.to_variant()).await;
        let id = reply.and_then(|reply| reply.get::<(u32,)>());
        shown = id.map(|(id,)| (id, follow_clicks(&bus, id, window.clone())));
    }
}

fn follow_clicks(bus: &DBusConnection, id: u32, window: gtk::Window) -> gio::SignalSubscription {
    let flags = gio::DBusSignalFlags::NONE;
    bus.subscribe_to_signal(
        Some(SERVICE),
        Some(SERVICE),
        None,
        Some(PATH),
        None,
        flags,
        move |signal| match (signal.signal_name, signal.parameters.get::<(u32, String)>()) {
            ("ActivationToken", Some((about, token))) if about == id => {
                window.set_startup_id(&token)
            }
            ("ActionInvoked", Some((about, _))) if about == id => window.present(),
            _ => {}
        },
    )
}

async fn call(bus: &DBusConnection, method: &str, fields: Variant) -> Option<Variant> {
    let flags = DBusCallFlags::NONE;
    bus.call_future(
        Some(SERVICE),
        PATH,
        SERVICE,
        method,
        Some(&fields),
        None,
        flags,
        CALL_TIMEOUT_MS,
    )
    .await
    .inspect_err(|error| tracing::debug!("The desktop shows no notifications: {error}"))
    .ok()
}
