# wherewasi: notes the last command run in each repository, and its exit status.

status is-interactive; or exit

function __wherewasi_before --on-event fish_preexec
    set -g __wherewasi_folder (pwd -P)
end

function __wherewasi_prompt --on-event fish_postexec
    set -l code $status
    set -l root $__wherewasi_folder
    set -l routine '^(cd|ls|ll|pwd|clear|exit|fg|wherewasi|wwi|vi|n?vim|code|git (status|switch|checkout))( [^;&]*)?$'
    set -q fish_private_mode; and return
    string match -qr -- "^\s|^\$|^(export|set) |$routine" $argv[1]; and return
    string match -q -- 'cd *&&*' $argv[1]; and set root (pwd -P)
    while test -n "$root"; and not test -e "$root/.git"
        set root (string replace -r '/[^/]*$' '' -- $root)
    end
    test -n "$root"; or return
    # In memory where the system allows, since the command is not masked yet.
    set -l folder
    for folder in $XDG_RUNTIME_DIR /dev/shm $TMPDIR /tmp
        test -d $folder -a -w $folder; and break
    end
    set -q __wherewasi_uid; or set -g __wherewasi_uid (command id -u)
    set folder $folder/wherewasi-commands-$__wherewasi_uid
    test -d $folder; or command mkdir -m 700 $folder 2>/dev/null
    set -l name (string replace -a / % -- $root | string sub -s -100)
    test -O $folder; and not test -L $folder; and printf '%s\0%s\0%s' $root $code $argv[1] >$folder/$name
end
