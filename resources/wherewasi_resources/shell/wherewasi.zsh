# wherewasi: notes the last command run in each repository, and its exit status.

__wherewasi_before() {
    typeset -g __wherewasi_command=$1 __wherewasi_folder=${PWD:A}
}

__wherewasi_prompt() {
    local code=$? text=${__wherewasi_command-} root=${__wherewasi_folder-} folder name
    emulate -L zsh
    __wherewasi_command=
    case "$text " in
        ' '* | 'export '* | 'set '*) return 0 ;;
        'cd '*'&&'*) root=${PWD:A} ;;
        *'&&'* | *';'*) ;;
        (cd|ls|ll|pwd|clear|exit|fg|wherewasi|wwi|vi|vim|nvim|code)' '*) return 0 ;;
        'git '(status|switch|checkout)' '*) return 0 ;;
    esac
    while [[ -n $root && ! -e $root/.git ]]; do root=${root%/*}; done
    [[ -n $root ]] || return 0
    # In memory where the system allows, since the command is not masked yet.
    for folder in "$XDG_RUNTIME_DIR" /dev/shm "${TMPDIR:-/tmp}"; do [[ -d $folder && -w $folder ]] && break; done
    folder+=/wherewasi-commands-$UID
    [[ -d $folder ]] || command mkdir -m 700 $folder
    name=${root//\//%}
    (($#name > 100)) && name=${name[-100,-1]}
    [[ -O $folder && ! -L $folder ]] && printf '%s\0%s\0%s' $root $code $text >|$folder/$name
    return 0
} 2>/dev/null

autoload -Uz add-zsh-hook
add-zsh-hook preexec __wherewasi_before
add-zsh-hook precmd __wherewasi_prompt
