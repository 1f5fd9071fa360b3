package config

import (
	"errors"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// ProfileName returns a profile's name as the config spells it, and whether there is such a profile.
func (c *Config) ProfileName(written string) (name string, found bool) {
	name, err := tomlfile.Match("profile", written, slices.Sorted(maps.Keys(c.Profiles)))
	return name, err == nil
}

// settleOnLimit checks each on_limit, which may name a profile from further down the file.
func (c *Config) settleOnLimit() (err error) {
	if c.OnLimit, err = c.limitAction(c.OnLimit); err != nil {
		return keyError{[]string{"on_limit"}, err}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
		profile := c.Profiles[name]
		if profile.OnLimit == "" {
			continue
		}
		if profile.OnLimit, err = c.limitAction(profile.OnLimit); err != nil {
			return keyError{[]string{"profiles", name, "on_limit"}, err}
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
