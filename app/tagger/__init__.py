"""The model that marks which phrases of a title or description are tags."""
