//! Light or dark. WebKit takes it from GTK 3, which does not ask the desktop by itself.

use std::{cell::Cell, rc::Rc};

use gtk::{
    gio::{BusType, Cancellable, DBusCallFlags, DBusProxy, DBusProxyFlags},
    glib::Variant,
    prelude::*,
};
use vitrine_apps::Theme;

const SETTING: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");
const PREFERS_DARK: u32 = 1;
/// The window waits for the answer, so that it does not open in the wrong colours.
const PATIENCE_MS: i32 = 250;
const THEME_NAME: &str = "gtk-theme-name";
const PREFER_DARK: &str = "gtk-application-prefer-dark-theme";

pub struct Appearance {
    portal: Option<DBusProxy>,
    desktop_is_dark: Cell<bool>,
    chosen: Cell<Option<Theme>>,
}

impl Appearance {
    /// Where there is no desktop portal, the GTK theme decides.
    pub fn follow_system() -> Rc<Self> {
        let portal = DBusProxy::for_bus_sync(
            BusType::Session,
            DBusProxyFlags::DO_NOT_LOAD_PROPERTIES | DBusProxyFlags::DO_NOT_AUTO_START,
            None,
            "org.freedesktop.portal.Desktop",
            "/org/freedesktop/portal/desktop",
            "org.freedesktop.portal.Settings",
            Cancellable::NONE,
        );
        let appearance = Rc::new(Self {
            portal: portal.ok(),
            desktop_is_dark: Cell::default(),
            chosen: Cell::default(),
        });
        let Some(portal) = &appearance.portal else { return appearance };
        let setting = SETTING.to_variant();
        let reply = portal.call_sync(
            "Read",
            Some(&setting),
            DBusCallFlags::NONE,
            PATIENCE_MS,
            Cancellable::NONE,
        );
        if let Some(value) = reply.ok().and_then(|reply| reply.try_child_value(0)) {
            appearance.on_desktop_setting(value);
        }
        let weak = Rc::downgrade(&appearance);
        portal.connect_local("g-signal", false, move |arguments| {
            let change = arguments.last()?.get::<Variant>().ok()?;
            let (namespace, key, value) = change.get::<(String, String, Variant)>()?;
            if (namespace.as_str(), key.as_str()) == SETTING {
                weak.upgrade()?.on_desktop_setting(value);
            }
            None
        });
        appearance
    }

    /// `None` leaves it to the desktop.
    pub fn choose(&self, theme: Option<Theme>) {
        if self.chosen.replace(theme) != theme {
            self.apply();
        }
    }

    fn on_desktop_setting(&self, mut value: Variant) {
        while let Some(inner) = value.is::<Variant>().then(|| value.as_variant()).flatten() {
            value = inner;
        }
        let is_dark = value.get() == Some(PREFERS_DARK);
        if self.desktop_is_dark.replace(is_dark) != is_dark {
            self.apply();
        }
    }

    fn apply(&self) {
        let Some(settings) = gtk::Settings::default() else { return };
        settings.reset_property(THEME_NAME);
        match self.chosen.get() {
            None if !self.desktop_is_dark.get() => settings.reset_property(PREFER_DARK),
            None | Some(Theme::Dark) => settings.set_property(PREFER_DARK, true),
            Some(Theme::Light) => {
                settings.set_property(PREFER_DARK, false);
                // WebKit also takes a theme to be dark by its name.
                let name = settings.gtk_theme_name().unwrap_or_default();
                if let Some(light) = name.strip_suffix("-dark").or(name.strip_suffix("-Dark")) {
                    settings.set_property(THEME_NAME, light);
                }
            }
        }
    }
}
