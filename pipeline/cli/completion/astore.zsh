#compdef astore agent-session-store
# zsh completion for astore. After compinit, load it with: source <(astore completion zsh)
_astore() {
    local line
    local -a offers
    for line in ${(f)"$(astore completion --words -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
        if [[ $line == :files ]]; then
            compset -P '--[^=]#='
            _files
            return
        fi
        line=${line//:/\\:}
        offers+=("${line/$'\t'/:}")
    done
    _describe -V astore offers
}
if [[ $funcstack[1] == _astore ]]; then
    _astore "$@"
else
    compdef _astore astore agent-session-store
fi
