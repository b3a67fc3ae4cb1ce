# bash completion for astore. Load it with: source <(astore completion bash)
_astore() {
    local typed=${COMP_WORDS[COMP_CWORD]} line words=() word
    # bash splits words at = and :, so they are taken from the line itself.
    read -a words <<<"${COMP_LINE:0:COMP_POINT}"
    [[ ${COMP_LINE:COMP_POINT-1:1} == ' ' && ${words[${#words[@]}-1]} != *' ' ]] && words+=('')
    word=${words[${#words[@]}-1]}
    [[ $typed == [=:] ]] && typed=''
    typed=${typed//\\/}
    local kept=$((${#word} - ${#typed}))
    ((kept < 0)) && kept=0
    COMPREPLY=()
    while IFS= read -r line; do
        if [[ $line == :files ]]; then
            compopt -o default 2>/dev/null
            return
        fi
        line=${line%%$'\t'*}
        printf -v line %q "${line:kept}"
        COMPREPLY+=("${line//\\,/,}")
    done < <(astore completion --words -- "${words[@]:1}" 2>/dev/null)
}
complete -F _astore astore agent-session-store
