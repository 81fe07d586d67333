"""The simulated campus behind `--demo`: its servers, its day, and what a watcher would have stored of that day."""

from palapa_tui.demo.serving import Demo, serve_demo

__all__ = ["Demo", "serve_demo"]
