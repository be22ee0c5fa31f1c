"""What `check`, `burn` and `bug-report` run in the child process."""
