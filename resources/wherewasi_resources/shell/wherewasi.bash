# wherewasi: notes the last command run in each repository, and the last run of each test, build and linter.

# Setting up fills this in.
__wherewasi_checks='@CHECK_WORDS@'

__wherewasi_note() {
    local where=$__wherewasi_folder root folder name key
    case "$1 " in
        export\ * | set\ *) return ;;
        cd\ *'&&'*) where=$(builtin pwd -P) ;;
        *'&&'* | *';'*) ;;
        cd\ * | ls\ * | ll\ * | pwd\ * | clear\ * | exit\ * | fg\ * | wherewasi\ * | wwi\ *) return ;;
        vi\ * | vim\ * | nvim\ * | code\ * | git\ status\ * | git\ switch\ * | git\ checkout\ *) return ;;
    esac
    root=$where
    while [[ $root && ! -e $root/.git ]]; do root=${root%/*}; done
    [[ $root ]] || return
    # In memory where the system allows, since the command is not masked yet.
    for folder in "${XDG_RUNTIME_DIR-}" /dev/shm "${TMPDIR:-/tmp}"; do [[ -d $folder && -w $folder ]] && break; done
    [[ $OSTYPE == msys* || $OSTYPE == cygwin* ]] && folder=/tmp # the one that Windows programs can find
    folder+=/wherewasi-commands-$UID
    [[ -d $folder ]] || command mkdir -m 700 "$folder"
    name=${root//\//%}
    ((${#name} > 100)) && name=${name: -100}
    [[ -O $folder && ! -L $folder ]] || return
    printf '%s\0%s\0%s' "$root" "$2" "$1" >|"$folder/$name"
    # A command that was mistyped or stopped must not replace its last real run.
    [[ $1 =~ $__wherewasi_checks ]] && (($2 < 126 || $2 == 134 || $2 == 139)) || return
    folder+=/$name.checks key=${where#"$root"}${1:0:500}
    key=${key//[^a-zA-Z0-9]/_}
    ((${#key} > 100)) && key=${key:0:40}${key: -60}
    [[ -d $folder ]] || command mkdir "$folder"
    printf '%s\0%s\0%s' "$where" "$2" "$1" >|"$folder/$key"
} 2>/dev/null

__wherewasi_prompt() {
    local status=$? ending=${1-$_} count='\#' entry
    local true_status=$status
    # What runs before this at a prompt changes $?, and may read other shells' commands into the history.
    if [[ ${PROMPT_COMMAND-} == starship_precmd* && ${STARSHIP_CMD_STATUS-} ]]; then
        true_status=$STARSHIP_CMD_STATUS
    elif [[ ${FUNCNAME[1]-} == __bp_* ]]; then
        : # bash-preexec has passed $? on
    elif [[ ${PROMPT_COMMAND-} != __wherewasi_prompt* || ${bash_preexec_imported-}${__bp_imported-} ]]; then
        true_status=
        __wherewasi_go_first
    fi
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
        count=${count@P}
    else # as on macOS: it cannot count commands, so only one that adds to the history is seen
        count=$(HISTTIMEFORMAT= builtin history 1).
    fi
    if [[ ${__wherewasi_count-$count} != "$count" ]]; then
        entry=$(HISTTIMEFORMAT= builtin history 1)
        # With no new entry, the command was a repeat or was kept out of the history. A repeat ends alike.
        if [[ $entry != "$__wherewasi_entry" || $ending == "${__wherewasi_ending-}" ]]; then
            __wherewasi_entry=$entry __wherewasi_ending=$ending
            entry=${entry#*[0-9][ *] }
            [[ $true_status && $entry == [![:space:]]* ]] && __wherewasi_note "$entry" "$true_status"
        fi
    elif [[ ! ${__wherewasi_count-} ]]; then
        __wherewasi_entry=$(HISTTIMEFORMAT= builtin history 1)
    fi
    __wherewasi_count=$count
    [[ $PWD == "${__wherewasi_pwd-}" ]] || { __wherewasi_pwd=$PWD __wherewasi_folder=$(builtin pwd -P); }
    return "$status"
}

# The first prompt has no command before it, so one that was put in front during start-up costs nothing.
__wherewasi_go_first() {
    if [[ ${bash_preexec_imported-}${__bp_imported-} ]]; then # it must stay first, and passes $? on
        [[ ${precmd_functions[*]-} == *__wherewasi_prompt* ]] || precmd_functions+=(__wherewasi_prompt)
    elif ((++__wherewasi_moves <= 20)); then # another may be doing the same
        PROMPT_COMMAND='__wherewasi_prompt "$_"'${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
    fi
}

if [[ $- == *i* && ${PROMPT_COMMAND[*]-} != *__wherewasi_prompt* ]]; then
    __wherewasi_moves=0
    __wherewasi_go_first
fi
