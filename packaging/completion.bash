# shellcheck shell=bash
# Completion of the weft command. Commands and options come from its --help.
_weft() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices index
  for ((index = 2; index < COMP_CWORD; ++index)); do
    if [[ ${COMP_WORDS[index]} == -- ]]; then
      if [[ $command != build ]] && declare -F _command_offset >/dev/null; then
        _command_offset $((index + 1))
      fi
      return
    fi
  done
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $3 == --emit ]]; then
    choices="binary ir asm"
  elif [[ $3 == --target ]]; then
    choices="cpu sm_70 sm_75 sm_80 sm_86 sm_89 sm_90"
  elif [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*')
  elif [[ $command == cache ]]; then
    choices="info clear"
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}
complete -o default -F _weft weft
