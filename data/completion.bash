# bash completion for clinfo-plus, which itself says what may come next.

_clinfo_plus()
{
    local current=${COMP_WORDS[COMP_CWORD]#=} word
    COMPREPLY=()
    while IFS= read -r word; do
        if [[ $word == "<files>" ]]; then
            [[ $current == -* ]] || compopt -o default 2>/dev/null
        elif [[ $word == "$current"* && ($word != -* || $current == -*) ]]; then
            COMPREPLY+=("$(printf %q "$word")")
        fi
    done < <(_CLINFO_PLUS_COMPLETE=1 "$1" "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}

complete -F _clinfo_plus clinfo-plus
