//! Lets a page write to the clipboard only when the user means it to.
//!
//! WebKit lets any frame write during a click or a key, and has no setting against it. But web processes
//! cannot reach the clipboard themselves: each write ends in a call of GTK's in this process, and is judged there.
//! That call does not say which page wrote, so it is judged by what the user did last.

use std::{
    cell::{Cell, RefCell},
    ffi::{c_int, c_uint, c_void},
    sync::OnceLock,
    time::{Duration, Instant},
};

use gtk::{
    gdk::{self, EventKey, EventType},
    gio::SimpleAction,
    glib::{Propagation, gobject_ffi, translate::IntoGlib},
    prelude::*,
};
use javascriptcore::ValueExt;
use webkit2gtk::{
    ContextMenuAction, ContextMenuExt, ContextMenuItemExt, UserContentInjectedFrames,
    UserContentManagerExt, UserScript, UserScriptInjectionTime, WebView, WebViewExt,
};

use crate::surface::linux::keys;

/// How long a busy page may take over the user's Copy or Cut.
const PATIENCE: Duration = Duration::from_secs(10);
/// `Ctrl+W` cuts under GTK's Emacs keys.
const COPY_KEYS: [&str; 9] = [
    "Ctrl+C",
    "Ctrl+X",
    "Ctrl+W",
    "Ctrl+Insert",
    "Ctrl+KPInsert",
    "Shift+Delete",
    "Shift+KPDelete",
    "Copy",
    "Cut",
];

/// A click in the shell must not open the clipboard to a view, so the shell's Copy buttons go round the engine.
const SHELL_HANDLER: &str = "copy";
const SHELL_SCRIPT: &str = "
    Clipboard.prototype.writeText = async (text) => void webkit.messageHandlers.copy.postMessage(text);
    Clipboard.prototype.write = async ([item]) => navigator.clipboard.writeText(await (await item.getType('text/plain')).text());";

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Shell,
    Permitted,
    Barred,
}

#[derive(Default)]
struct Allowance {
    /// The user last used a page that has the permission.
    is_open: bool,
    /// Each Copy or Cut of the user's is good for one write.
    commands: Vec<(usize, Instant)>,
}

thread_local! {
    static ALLOWANCE: RefCell<Allowance> = RefCell::default();
    static IS_SHELL_WRITING: Cell<bool> = const { Cell::new(false) };
}

/// Puts the guard in force. It must be called before the shell's page loads.
pub fn guard_shell(shell: &WebView) {
    intercept_writes();
    watch(shell, || Standing::Shell);
    let Some(content) = shell.user_content_manager() else { return };
    let (frames, time) = (UserContentInjectedFrames::TopFrame, UserScriptInjectionTime::Start);
    content.add_script(&UserScript::new(SHELL_SCRIPT, frames, time, &[], &[]));
    content.connect_script_message_received(Some(SHELL_HANDLER), |_, message| {
        if let Some(text) = message.js_value() {
            IS_SHELL_WRITING.set(true);
            clipboard().set_text(&text.to_str());
            IS_SHELL_WRITING.set(false);
        }
    });
    content.register_script_message_handler(SHELL_HANDLER);
}

pub fn guard_view(view: &impl IsA<gtk::Widget>, is_permitted: impl Fn() -> bool + 'static) {
    watch(view, move || if is_permitted() { Standing::Permitted } else { Standing::Barred });
}

fn watch(page: &impl IsA<gtk::Widget>, standing: impl Fn() -> Standing + 'static) {
    use EventType::{ButtonPress, KeyPress, TouchBegin};
    let id = page.as_ptr().addr();
    let note_command =
        move || ALLOWANCE.with_borrow_mut(|it| it.commands.push((id, Instant::now())));
    page.connect_event(move |_, event| {
        if matches!(event.event_type(), ButtonPress | KeyPress | TouchBegin) {
            let standing = standing();
            ALLOWANCE.with_borrow_mut(|allowance| {
                allowance.is_open = standing == Standing::Permitted;
                // A Copy that found nothing to copy is not left for the next view.
                allowance.commands.retain(|(page, at)| {
                    at.elapsed() < PATIENCE && (*page == id || standing != Standing::Barred)
                });
            });
            let names = event.downcast_ref::<EventKey>().map(keys::names).unwrap_or_default();
            if names.iter().any(|name| COPY_KEYS.iter().any(|key| key.eq_ignore_ascii_case(name))) {
                note_command();
            }
        }
        Propagation::Proceed
    });
    let Some(webview) = page.upcast_ref::<gtk::Widget>().downcast_ref::<WebView>() else { return };
    webview.connect_context_menu(move |_, menu, _, _| {
        use ContextMenuAction::{Copy, CopyImageToClipboard, CopyLinkToClipboard, Cut};
        for item in menu.items() {
            if matches!(
                item.stock_action(),
                Copy | Cut | CopyLinkToClipboard | CopyImageToClipboard
            ) && let Some(action) = item.gaction().and_downcast::<SimpleAction>()
            {
                action.connect_activate(move |_, _| note_command());
            }
        }
        false
    });
}

fn admits_write() -> bool {
    // GTK's own fields write while they handle an event. A page's write arrives between events.
    if IS_SHELL_WRITING.get() || gtk::current_event().is_some() {
        return true;
    }
    ALLOWANCE.with_borrow_mut(|allowance| {
        allowance.commands.pop().is_some_and(|(_, at)| at.elapsed() < PATIENCE) || allowance.is_open
    })
}

fn clipboard() -> gtk::Clipboard {
    gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD)
}

type Pointer = *mut c_void;
type SetContents = unsafe extern "C" fn(
    clipboard: *mut gtk::ffi::GtkClipboard,
    targets: Pointer,
    count: c_uint,
    get: Pointer,
    clear: Pointer,
    data: Pointer,
    has_owner: c_int,
) -> c_int;

/// As in `gtkclipboardprivate.h` of GTK 3.24, the last of its line.
#[repr(C)]
struct ClipboardClass {
    parent: gobject_ffi::GObjectClass,
    set_contents: SetContents,
    other_methods: [Pointer; 5],
}

static SET_CONTENTS: OnceLock<SetContents> = OnceLock::new();

fn intercept_writes() {
    let kind = clipboard().type_().into_glib();
    // SAFETY: GTK is used from this thread alone, the class is never released, and its size is checked first.
    unsafe {
        let mut query = std::mem::zeroed();
        gobject_ffi::g_type_query(kind, &raw mut query);
        if query.class_size as usize != size_of::<ClipboardClass>() {
            return tracing::warn!("With this GTK, a view cannot be kept from the clipboard.");
        }
        let class = &mut *gobject_ffi::g_type_class_ref(kind).cast::<ClipboardClass>();
        SET_CONTENTS.get_or_init(|| std::mem::replace(&mut class.set_contents, set_if_admitted));
    }
}

/// A refusal looks like a clipboard that could not be had, which callers must expect.
unsafe extern "C" fn set_if_admitted(
    target: *mut gtk::ffi::GtkClipboard,
    targets: Pointer,
    count: c_uint,
    get: Pointer,
    clear: Pointer,
    data: Pointer,
    has_owner: c_int,
) -> c_int {
    // The primary selection follows whatever is selected, with no command.
    let is_admitted = target != clipboard().as_ptr() || admits_write();
    match SET_CONTENTS.get().filter(|_| is_admitted) {
        // SAFETY: it is GTK's own method, with the arguments that GTK gave.
        Some(set) => unsafe { set(target, targets, count, get, clear, data, has_owner) },
        None => 0,
    }
}
