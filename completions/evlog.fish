# Completion of evlog for fish. The program works it out: see src/cli/completion.h.

function __evlog_ask
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    command --query $program; and $program --complete $words[2..] "$current" 2>/dev/null
end

function __evlog_wants --argument-names kind
    set -l answer (__evlog_ask)
    test "$answer[1]" = $kind
end

complete --command evlog --no-files --arguments '(__evlog_ask)[2..]'
complete --command evlog --condition '__evlog_wants files' --force-files
complete --command evlog --condition '__evlog_wants folders' \
    --arguments '(__fish_complete_directories)'
complete --command evlog --condition '__evlog_wants programs' \
    --arguments '(__fish_complete_command)'
