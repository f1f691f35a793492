"""The benchmark scenes. Each module has `add_options` and `write`, which scripts/make-scene.py calls."""
