import re


def get_alphanumeric_and_spaces(text):
    return " ".join(re.sub(r"[^\w\s]|_", "", text).split())
