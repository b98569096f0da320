# shellcheck shell=bash
# Completion of evlog for bash. The program works it out: see src/cli/completion.h.

_evlog() {
    # Bash has split the words at = and :, and replaces only the last piece, $2.
    local words=() piece previous=
    for piece in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} -gt 0 && ($piece == [=:] || $previous == [=:]) ]]; then
            words[${#words[@]} - 1]+=$piece
        else
            words+=("$piece")
        fi
        previous=$piece
    done
    local kept=${words[${#words[@]} - 1]%"$2"} from_shell word

    COMPREPLY=()
    {
        read -r from_shell
        while IFS=$'\t' read -r word _; do
            COMPREPLY+=("${word#"$kept"}")
        done
    } < <("${1/#\~/$HOME}" --complete "${words[@]}" 2>/dev/null)

    local action
    case $from_shell in
        files) action="file" ;;
        folders) action=directory ;;
        programs) action="command" ;;
        *) return ;;
    esac
    compopt -o filenames
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done < <(compgen -A "$action" -- "$2")
}

complete -F _evlog evlog
