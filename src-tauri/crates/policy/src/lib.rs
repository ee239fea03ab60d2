//! Policy files and their verdicts.
