mod csp;
mod metadata;
mod session;
mod sizing;
