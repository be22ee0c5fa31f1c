# bash completion for clinfo-plus. The installed argcomplete supplies the code that suits it.

eval "$(register-python-argcomplete --no-defaults clinfo-plus)"
