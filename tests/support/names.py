"""A device name that means something to every language that we write."""

AWKWARD = 'It\'s "$(touch pwned)" `touch pwned` ${HOME} # ; */ /* \\ %s é\n<script>[red]\t\r end'
