# Sourced on the line before a command of Codex: `. codex.sh PYTHON GATE`. It runs the rest of the script in a subshell,
# whose `exec` and traps cannot touch the relay, and exits with its code. Where it does nothing, the script just goes on.
__bee_script=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
case ${__bee_script%%"
"*} in ". "*codex.sh*) ;; *) return 0 ;; esac
if [ -t 1 ] || [ ! -x "$1" ] || [ ! -r "$2" ] || [ -n "${__bee_python-}" ]; then return 0; fi
__bee_python=$1 __bee_gate=$2 __bee_marker="bee-hook-$RANDOM$RANDOM$RANDOM"
__bee_script=${__bee_script#*"
"}

__bee_relay() {
    LC_ALL=C __bee_start='' __bee_nul=''
    # A little output from a quick command needs no Python. Before bash 5.2, a timeout could lose what had been read.
    case ${BASH_VERSION-0} in [0-4]* | 5.[01].*) ;; *)
        __bee_most=${BEE_HOOK_BUDGET:+512}
        IFS='' read -r -d '' -n "${__bee_most:=4000}" -t 0.25 __bee_start && [ ${#__bee_start} -lt "$__bee_most" ] && __bee_nul=1
    esac
    case $__bee_nul:$__bee_start in
        1:*"$__bee_marker: exit "*) printf %s "${__bee_start%"$__bee_marker: exit "*}" ;;
        *) "$__bee_python" -E -P -S "$__bee_gate" codex relay "$__bee_marker" "$__bee_script" "$__bee_start" "$__bee_nul" ||
            { printf %s "$__bee_start"; cat; } ;;
    esac
    # What is left in the background keeps its way to Codex, and nobody waits for it.
    { cat <&8 & } 8<&0
}

# The marker tells the relay the end, for a process in the background may keep the pipe open. Both sides of the pipe
# outlast a signal to the group. It is one line, so that the command's line numbers start at 1.
__bee_run='trap - RETURN 2>/dev/null; trap "" INT TERM HUP; { (trap - INT TERM HUP; set --; eval "$__bee_script") 2>&9 9>&-; __bee_code=$?; printf "%s: exit %d\\0" "$__bee_marker" $__bee_code; exit $__bee_code; } 9>&1 2>/dev/null | __bee_relay 2>/dev/null; exit ${PIPESTATUS[0]-${pipestatus[1]}}'

# Run from here, bash would put this file's name and lines into the command's error messages.
if [ -n "${BASH_VERSION-}" ]; then trap "$__bee_run" RETURN; else eval "$__bee_run"; fi
