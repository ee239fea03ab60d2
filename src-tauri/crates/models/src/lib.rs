//! Model providers behind one stream of events.
