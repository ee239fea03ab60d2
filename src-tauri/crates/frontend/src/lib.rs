//! What `npm run build` makes, apart from the shell, which Tauri embeds.

macro_rules! built {
    ($path:literal) => {
        include_str!(concat!(env!("FRONTEND_DIST"), "/", $path))
    };
}

/// The page that holds a view's frame.
pub const WRAPPER: &str = built!("view/wrapper.html");
/// An expression for the function that runs before a view's own code.
pub const PRELUDE: &str = built!("view/prelude.js");
/// The shell's style variables as JSON: light, then dark.
pub const THEMES: &str = built!("view/themes.json");

/// The demo's views, each a whole page.
pub mod demo {
    pub const SALES: &str = built!("demo/sales.html");
    pub const ORDERS: &str = built!("demo/orders.html");
    pub const MEETING: &str = built!("demo/meeting.html");
}
