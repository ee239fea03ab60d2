//! Key events, named as the shell names its shortcuts.

use gtk::{
    gdk::{
        self, EventKey, ModifierType,
        keys::{Key, constants},
    },
    glib::translate::{FromGlib, IntoGlib, ToGlibPtrMut},
    prelude::*,
};

pub fn is_tab(event: &EventKey) -> bool {
    [constants::Tab, constants::ISO_Left_Tab].contains(&event.keyval())
}

/// Each name, such as `Ctrl+Shift+O`, that the event goes by.
pub fn names(event: &EventKey) -> Vec<String> {
    let held = event.state();
    let mut names = vec![name(held, &event.keyval())];
    // Shift is part of typing a symbol such as `+`.
    if event.keyval().to_unicode().is_some_and(|symbol| !symbol.is_alphabetic() && symbol > ' ') {
        names.push(name(held - ModifierType::SHIFT_MASK, &event.keyval()));
    }
    // Shortcuts stay on their keys while a layout for another script is active.
    if event.keyval().to_unicode().is_some_and(|letter| !letter.is_ascii()) {
        names.extend(key_in_first_layout(event).map(|key| name(held, &key)));
    }
    names
}

fn key_in_first_layout(event: &EventKey) -> Option<Key> {
    let keymap = gdk::Keymap::for_display(&event.window()?.display())?;
    let (keyval, ..) =
        keymap.translate_keyboard_state(event.hardware_keycode().into(), event.state(), 0)?;
    // SAFETY: any number is a valid key value.
    Some(unsafe { Key::from_glib(keyval) })
}

fn name(held: ModifierType, key: &Key) -> String {
    let modifiers = [
        (ModifierType::CONTROL_MASK, "Ctrl+"),
        (ModifierType::MOD1_MASK, "Alt+"),
        (ModifierType::SHIFT_MASK, "Shift+"),
    ];
    let prefix: String =
        modifiers.iter().filter(|(mask, _)| held.contains(*mask)).map(|(_, name)| *name).collect();
    if let Some(character) = key.to_unicode().filter(|character| !character.is_control()) {
        return format!("{prefix}{character}");
    }
    match key.name().unwrap_or_default().as_str() {
        "Return" | "KP_Enter" => format!("{prefix}Enter"),
        "ISO_Left_Tab" => format!("{prefix}Tab"),
        arrow @ ("Up" | "Down" | "Left" | "Right") => format!("{prefix}Arrow{arrow}"),
        other => prefix + &other.replace('_', ""),
    }
}

/// Presses Tab in `widget`. Only the engine knows the order of the controls in a frame of another origin.
pub fn press_tab(widget: &impl IsA<gtk::Widget>, backwards: bool) {
    let mut event = gdk::Event::new(gdk::EventType::KeyPress);
    event.set_device(widget.display().default_seat().and_then(|seat| seat.keyboard()).as_ref());
    let held = if backwards { ModifierType::SHIFT_MASK } else { ModifierType::empty() };
    // SAFETY: it is a key event, and it takes over the reference to the window.
    unsafe {
        let key =
            &mut (*ToGlibPtrMut::<*mut gdk::ffi::GdkEvent>::to_glib_none_mut(&mut event).0).key;
        key.window = gtk::glib::translate::ToGlibPtr::to_glib_full(&widget.window());
        key.send_event = 1;
        key.keyval = constants::Tab.into_glib();
        key.state = held.bits();
    }
    widget.event(&event);
}

/// The event's own flag is not set on Wayland.
pub fn is_modifier(event: &EventKey) -> bool {
    (*constants::Shift_L..=*constants::Hyper_R).contains(&*event.keyval())
        || event.keyval() == constants::ISO_Level3_Shift
}
