//! Vitrine without a window: chat, gate, views and store.
