//! Policies, from their text to their verdicts.
