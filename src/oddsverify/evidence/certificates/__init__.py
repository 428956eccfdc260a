"""Writing certificates, which `checker.py` rechecks."""
