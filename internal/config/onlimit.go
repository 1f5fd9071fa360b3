package config

import (
	"errors"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// settleOnLimit checks each on_limit, which may name a profile from further down the file.
func (c *Config) settleOnLimit() (err error) {
	if c.OnLimit, err = c.limitAction(c.OnLimit); err != nil {
		return tomlfile.KeyError{Key: []string{"on_limit"}, Err: err}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
		profile := c.Profiles[name]
		if profile.OnLimit == "" {
			continue
		}
		if profile.OnLimit, err = c.limitAction(profile.OnLimit); err != nil {
			return tomlfile.KeyError{Key: []string{"profiles", name, "on_limit"}, Err: err}
		}
		c.Profiles[name] = profile
	}
	return nil
}

func (c *Config) limitAction(written string) (string, error) {
	known := append([]string{OnLimitAsk, OnLimitWait}, slices.Sorted(maps.Keys(c.Profiles))...)
	action, err := tomlfile.Match("action or profile", written, known)
	if err == nil && c.Profiles[action].IsCommand() {
		return "", errors.New("names a profile that runs a command and no agent")
	}
	return action, err
}
