function _hailmux_shims_first --on-event fish_preexec
    test -n "$HAILMUX_SHIMS" -a "$PATH[1]" != "$HAILMUX_SHIMS"; or return
    while set -l at (contains --index -- $HAILMUX_SHIMS $PATH)
        set --erase PATH[$at]
    end
    set PATH $HAILMUX_SHIMS $PATH
end

# No program that the shell starts from here on may learn the secret of its marks.
set --global --unexport _hailmux_secret "$HAILMUX_SECRET"
set --erase HAILMUX_SECRET
set --global _hailmux_serial 0

function _hailmux_mark
    set _hailmux_serial (math $_hailmux_serial + 1)
    printf '\e]7788;%s;%s;%s\a' $_hailmux_secret $_hailmux_serial $argv[1] >/dev/tty
end

function _hailmux_start --on-event fish_preexec
    set -l line (string sub --length 4096 -- "$argv" | string collect | string escape --style=url | string join %0A)
    test -z "$fish_private_mode"; or set line ''
    set -l folder (string escape --style=url -- $PWD)
    _hailmux_mark "start;$folder;$line"
end

function _hailmux_end --on-event fish_postexec
    _hailmux_mark "end;$status"
end

function _hailmux_first_prompt --on-event fish_prompt
    functions --erase _hailmux_first_prompt
    _hailmux_mark "end;0"
end
