"""The hand-written tests of `audit`: one folder for each area, and one file for each test."""
