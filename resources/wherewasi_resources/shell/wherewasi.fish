# wherewasi: notes the last command run in each repository, and the last run of each test, build and linter.

status is-interactive; or exit

# Setting up fills this in.
set -g __wherewasi_checks '@CHECK_WORDS@'

function __wherewasi_before --on-event fish_preexec
    set -g __wherewasi_folder (pwd -P)
end

function __wherewasi_prompt --on-event fish_postexec
    set -l code $status
    set -l where $__wherewasi_folder
    set -l routine '^(cd|ls|ll|pwd|clear|exit|fg|wherewasi|wwi|vi|n?vim|code|git (status|switch|checkout))( [^;&]*)?$'
    set -q fish_private_mode; and return
    string match -qr -- "^\s|^\$|^(export|set) |$routine" $argv[1]; and return
    string match -q -- 'cd *&&*' $argv[1]; and set where (pwd -P)
    set -l root $where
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
    test -O $folder; and not test -L $folder; or return
    printf '%s\0%s\0%s' $root $code $argv[1] >$folder/$name
    string match -qr -- $__wherewasi_checks $argv[1]; or return
    # A command that was mistyped or stopped must not replace its last real run.
    test $code -lt 126; or contains $code 134 139; or return
    set folder $folder/$name.checks
    set -l key (string sub -s (math (string length -- $root) + 1) -- "$where$argv[1]" | string join _)
    set key (string replace -ar '[^a-zA-Z0-9]' _ -- $key | string replace -r '^(.{40}).*(.{60})$' '$1$2')
    test -d $folder; or command mkdir $folder 2>/dev/null
    printf '%s\0%s\0%s' $where $code $argv[1] >$folder/$key
end
