mod csp;
mod metadata;
mod review;
mod session;
mod sizing;
