# fish completion for astore. Load it with: astore completion fish | source
function __astore_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -e words[1]
    set -l plain (string unescape -- "$word")
    set -l offers (astore completion --words -- $words "$plain" 2>/dev/null)
    if test "$offers" = :files
        set -l flag (string match -r -- '^--[^=]*=' "$plain")
        for path in (__fish_complete_path (string replace -r -- '^--[^=]*=' '' "$plain"))
            printf '%s\n' "$flag$path"
        end
    else
        string join \n -- $offers
    end
end
complete -c astore -f -k -a '(__astore_complete)'
complete -c agent-session-store -w astore
