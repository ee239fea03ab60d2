//! Light or dark. WebKit takes it from GTK 3, which does not ask the desktop by itself.

use gtk::{
    gio::{BusType, Cancellable, DBusCallFlags, DBusProxy, DBusProxyFlags},
    glib::Variant,
    prelude::*,
};

const SETTING: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");
const PREFERS_DARK: u32 = 1;
/// The window waits for the answer, so that it does not open in the wrong colours.
const PATIENCE_MS: i32 = 250;

/// Where there is no desktop portal, the GTK theme decides.
pub fn follow_system() {
    let Some(settings) = gtk::Settings::default() else { return };
    let Ok(portal) = DBusProxy::for_bus_sync(
        BusType::Session,
        DBusProxyFlags::DO_NOT_LOAD_PROPERTIES | DBusProxyFlags::DO_NOT_AUTO_START,
        None,
        "org.freedesktop.portal.Desktop",
        "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.Settings",
        Cancellable::NONE,
    ) else {
        return;
    };
    let dark_anyway = settings.is_gtk_application_prefer_dark_theme();
    let apply = move |mut value: Variant| {
        while let Some(inner) = value.is::<Variant>().then(|| value.as_variant()).flatten() {
            value = inner;
        }
        let dark = dark_anyway || value.get() == Some(PREFERS_DARK);
        settings.set_gtk_application_prefer_dark_theme(dark);
    };
    let reply = portal.call_sync(
        "Read",
        Some(&SETTING.to_variant()),
        DBusCallFlags::NONE,
        PATIENCE_MS,
        Cancellable::NONE,
    );
    if let Some(value) = reply.ok().and_then(|reply| reply.try_child_value(0)) {
        apply(value);
    }
    portal.connect_local("g-signal", false, move |arguments| {
        let change = arguments.last()?.get::<Variant>().ok()?;
        let (namespace, key, value) = change.get::<(String, String, Variant)>()?;
        if (namespace.as_str(), key.as_str()) == SETTING {
            apply(value);
        }
        None
    });
    // It listens for as long as the app runs.
    std::mem::forget(portal);
}
