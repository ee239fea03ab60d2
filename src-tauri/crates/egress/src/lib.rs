//! The egress guard: a view's only route to the network.
