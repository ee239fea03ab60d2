mod client;
mod meetings;
mod orders;
mod protocol;
mod sales;
