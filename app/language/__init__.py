"""Reading text: cleaning it, telling its language, and finding its words."""
