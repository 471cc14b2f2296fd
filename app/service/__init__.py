"""What reeltag does, one use case a module. Routes, commands and workers call these."""
