//! The bundled demo server.
