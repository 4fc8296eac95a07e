# Sourced on the line before a command of Codex: `. codex.sh PYTHON GATE`. It runs the rest of the script in a subshell,
# whose `exec` and traps cannot touch the relay, and exits with its code. Where it does nothing, the script just goes on.
__bee_script=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
case ${__bee_script%%"
"*} in ". "*codex.sh*) ;; *) return 0 ;; esac
if [ -t 1 ] || [ ! -x "$1" ] || [ ! -r "$2" ] || [ -n "${__bee_python-}" ]; then return 0; fi
__bee_python=$1 __bee_gate=$2 __bee_marker="bee-hook-$RANDOM$RANDOM$RANDOM"
__bee_script=${__bee_script#*"
"}

# The marker tells the relay the end, for a process in the background may keep the pipe open. Both outlast a signal to
# the group. If the relay cannot start, cat passes the output on.
__bee_run='trap - RETURN 2>/dev/null; trap : INT TERM HUP; { trap : INT TERM HUP; (set --; eval "$__bee_script") 2>&9 9>&-; __bee_code=$?; printf "%s: exit %d\n" "$__bee_marker" $__bee_code; exit $__bee_code; } 9>&1 2>/dev/null | { trap "" INT TERM HUP; "$__bee_python" -E -P -S "$__bee_gate" codex relay "$__bee_marker" "$__bee_script" 2>/dev/null || cat; }; exit ${PIPESTATUS[0]-${pipestatus[1]}}'

# Run from here, bash would put this file's name and lines into the command's error messages.
if [ -n "${BASH_VERSION-}" ]; then trap "$__bee_run" RETURN; else eval "$__bee_run"; fi
