package config

import (
	"strings"
	"testing"
)

func TestOnLimitNamesAnActionOrAnAgentsProfile(t *testing.T) {
	c, err := parse("c.toml", nil, []byte("on_limit = 'Second_Account'\n[profiles.second-account]\non_limit = 'WAIT'\n"))
	if err != nil || c.OnLimitOf("") != "second-account" || c.OnLimitOf("second-account") != OnLimitWait {
		t.Fatalf("got %+v, %v", c, err)
	}
	for text, want := range map[string]string{
		"[profiles.spare]\non_limit = 'spar'":                              `did you mean "spare"`,
		"\non_limit = 'web'\n[profiles.web]\ncommand = ['x']\nok_on = 'y'": "runs a command",
	} {
		if _, err := parse("c.toml", nil, []byte(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "c.toml:2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
