"""Chromium, through Playwright."""
