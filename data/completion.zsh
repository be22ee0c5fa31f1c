#compdef clinfo-plus
# zsh completion for clinfo-plus. The installed argcomplete supplies the code that suits it.

local code=$(register-python-argcomplete --no-defaults clinfo-plus)
if [[ $code == "#compdef"* ]]; then
    functions[_clinfo-plus]=$code
    _clinfo-plus "$@"
elif [[ -n $code ]]; then
    # Before version 3, it has only bash's.
    autoload -U +X bashcompinit && bashcompinit
    eval "$code"
    _bash_complete -o nospace -F _python_argcomplete
fi
