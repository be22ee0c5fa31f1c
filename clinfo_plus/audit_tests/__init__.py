"""The hand-written tests of `audit`: one folder for each area, and one file for each test."""

import os


def names_in(area: str) -> list[str]:
    """This loads none of them, so readers may ask."""
    files = os.listdir(os.path.join(os.path.dirname(__file__), area))
    return sorted(file.removesuffix(".py") for file in files if file.endswith(".py"))
