"""From an uploaded file to keyframes, in a subprocess that can be killed."""
