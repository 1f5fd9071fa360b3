function _hailmux_shims_first --on-event fish_preexec
    test -n "$HAILMUX_SHIMS" -a "$PATH[1]" != "$HAILMUX_SHIMS"; or return
    while set -l at (contains --index -- $HAILMUX_SHIMS $PATH)
        set --erase PATH[$at]
    end
    set PATH $HAILMUX_SHIMS $PATH
end
