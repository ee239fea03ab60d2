//! The settings file, through its public interface and a real disk.
