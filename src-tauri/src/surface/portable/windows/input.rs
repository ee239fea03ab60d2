//! The keyboard on a surface.

use std::{cell::Cell, rc::Rc};

use vitrine_host::api::SurfaceId;
use webview2_com::{
    AcceleratorKeyPressedEventHandler, FocusChangedEventHandler,
    Microsoft::Web::WebView2::Win32::{
        COREWEBVIEW2_KEY_EVENT_KIND_KEY_DOWN, ICoreWebView2AcceleratorKeyPressedEventArgs,
        ICoreWebView2Controller,
    },
};
use windows::{
    Win32::UI::Input::KeyboardAndMouse::{
        GetKeyState, MAPVK_VK_TO_CHAR, MapVirtualKeyW, VIRTUAL_KEY, VK_CONTROL, VK_MENU, VK_SHIFT,
    },
    core::Result,
};

use crate::surface::{life::Surface, portable::key_name, stage};

/// Gives a flag that says whether the webview has the keyboard.
pub fn connect(id: SurfaceId, controller: &ICoreWebView2Controller) -> Result<Rc<Cell<bool>>> {
    let has_keyboard = Rc::new(Cell::new(false));
    let on_focus = |is_gained: bool| {
        let has_keyboard = has_keyboard.clone();
        FocusChangedEventHandler::create(Box::new(move |_, _| {
            has_keyboard.set(is_gained);
            if is_gained {
                stage::with(id, Surface::on_focused);
            }
            Ok(())
        }))
    };
    let on_key = AcceleratorKeyPressedEventHandler::create(Box::new(move |_, press| {
        press.and_then(|press| stage::with(id, |surface| on_key(surface, &press))).unwrap_or(Ok(()))
    }));
    let token = &mut 0;
    // SAFETY: the controller keeps the handlers.
    unsafe {
        controller.add_GotFocus(&on_focus(true), token)?;
        controller.add_LostFocus(&on_focus(false), token)?;
        controller.add_AcceleratorKeyPressed(&on_key, token)?;
    }
    Ok(has_keyboard)
}

fn on_key(surface: &Surface, press: &ICoreWebView2AcceleratorKeyPressedEventArgs) -> Result<()> {
    let (mut kind, mut code) = (Default::default(), 0);
    // SAFETY: these read the keyboard's state, or write one number.
    unsafe {
        press.KeyEventKind(&mut kind)?;
        press.VirtualKey(&mut code)?;
        let is_held = |key: VIRTUAL_KEY| GetKeyState(key.0.into()) < 0;
        if kind == COREWEBVIEW2_KEY_EVENT_KIND_KEY_DOWN
            && is_held(VK_CONTROL)
            && !is_held(VK_MENU)
            && let Some(key) = char::from_u32(MapVirtualKeyW(code, MAPVK_VK_TO_CHAR))
            && let Some(key) = surface.find_shortcut(&[key_name("Ctrl", is_held(VK_SHIFT), key)])
        {
            // First, as the browser process takes no other call until it has this answer.
            press.SetHandled(true)?;
            surface.pass_shortcut(key);
        }
    }
    Ok(())
}
