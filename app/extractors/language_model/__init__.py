"""Asks the site's chat-completions service for tags. docs/language-model.md describes it."""
