package panes

import (
	"testing"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/panes/internal/store"
)

func TestOnLimitIsFollowedPastLimitedProfiles(t *testing.T) {
	settings := &config.Config{OnLimit: "a", Profiles: map[string]config.Profile{
		"a": {OnLimit: "b"}, "b": {}, "asks": {OnLimit: "ask"}, "c": {OnLimit: "asks"},
	}}
	for _, c := range []struct {
		from    string
		limited []string
		want    string
	}{
		{"", []string{""}, "a"},
		{"", []string{"", "a"}, "b"},
		{"", []string{"", "a", "b"}, "wait"},
		{"b", []string{"b"}, "a"},
		{"c", []string{"c", "asks"}, "ask"},
	} {
		var limits []store.Limit
		for _, profile := range c.limited {
			limits = append(limits, store.Limit{Profile: profile})
		}
		if got := firstFree(settings, c.from, limits); got != c.want {
			t.Errorf("from %q with %q limited: got %q, want %q", c.from, c.limited, got, c.want)
		}
	}
}
