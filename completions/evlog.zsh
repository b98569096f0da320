#compdef evlog
# Completion of evlog for zsh. The program works it out: see src/cli/completion.h.

local -a answer offers
answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
# _describe wants a colon before a description, and so any other colon escaped.
offers=("${(@)${(@)answer[2,-1]//:/\\:}/$'\t'/:}")

local -i before=$compstate[nmatches]
_describe -t words evlog offers
compset -P 1 '--[^=]##='
case $answer[1] in
  files) _files ;;
  folders) _files -/ ;;
  programs) _command_names -e ;;
esac
(( compstate[nmatches] > before ))
