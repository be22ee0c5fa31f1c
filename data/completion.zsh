#compdef clinfo-plus
# zsh completion for clinfo-plus, which itself says what may come next.

local -a typed found
typed=("${(@Q)words[2,CURRENT-1]}")
compset -P 1 '--*=' && typed+=("$IPREFIX")
found=(${(f)"$(_CLINFO_PLUS_COMPLETE=1 $words[1] $typed 2>/dev/null)"})
[[ $PREFIX == -* ]] || found=(${found:#-*})

if [[ $PREFIX != -* && $found[1] == "<files>" ]]; then
    _files
else
    compadd -- ${found:#"<files>"}
fi
