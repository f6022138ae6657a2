# wherewasi: notes the last command run in each repository, and the last run of each test, build and linter.

# Setting up fills this in.
typeset -g __wherewasi_checks='@CHECK_WORDS@'

__wherewasi_before() {
    typeset -g __wherewasi_command=$1 __wherewasi_folder=${PWD:A}
}

__wherewasi_prompt() {
    local code=$? text=${__wherewasi_command-} where=${__wherewasi_folder-} root folder name key
    local MATCH MBEGIN MEND match mbegin mend
    emulate -L zsh
    __wherewasi_command=
    case "$text " in
        ' '* | 'export '* | 'set '*) return 0 ;;
        'cd '*'&&'*) where=${PWD:A} ;;
        *'&&'* | *';'*) ;;
        (cd|ls|ll|pwd|clear|exit|fg|wherewasi|wwi|vi|vim|nvim|code)' '*) return 0 ;;
        'git '(status|switch|checkout)' '*) return 0 ;;
    esac
    root=$where
    while [[ -n $root && ! -e $root/.git ]]; do root=${root%/*}; done
    [[ -n $root ]] || return 0
    # In memory where the system allows, since the command is not masked yet.
    for folder in "$XDG_RUNTIME_DIR" /dev/shm "${TMPDIR:-/tmp}"; do [[ -d $folder && -w $folder ]] && break; done
    folder+=/wherewasi-commands-$UID
    [[ -d $folder ]] || command mkdir -m 700 $folder
    name=${root//\//%}
    (($#name > 100)) && name=${name[-100,-1]}
    [[ -O $folder && ! -L $folder ]] || return 0
    printf '%s\0%s\0%s' $root $code $text >|$folder/$name
    # A command that was mistyped or stopped must not replace its last real run.
    [[ $text =~ $__wherewasi_checks ]] && ((code < 126 || code == 134 || code == 139)) || return 0
    folder+=/$name.checks key=${where#$root}${text[1,500]}
    key=${key//[^a-zA-Z0-9]/_}
    (($#key > 100)) && key=${key[1,40]}${key[-60,-1]}
    [[ -d $folder ]] || command mkdir $folder
    printf '%s\0%s\0%s' $where $code $text >|$folder/$key
    return 0
} 2>/dev/null

autoload -Uz add-zsh-hook
add-zsh-hook preexec __wherewasi_before
add-zsh-hook precmd __wherewasi_prompt
