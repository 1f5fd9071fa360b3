package reword

import "testing"

func TestAMessageLosesItsFlagsAndIdsAndNothingElse(t *testing.T) {
	names := map[string]string{"p7": "fix-login", "dev:p2": "build"}
	for message, want := range map[string]string{
		"the folder /x does not exist; create it; --cwd names another":   "the folder /x does not exist; create it",
		"pane p7 also works in /w; close it first":                       "fix-login also works in /w; close it first",
		"pane dev:p2 is gone, and pane p8 too":                           "build is gone, and the pane too",
		`no pane "p7"; there are p1 (a), as ` + "`hailmux ls` shows":     "no such pane",
		"turn t3 was not undone: a changed; --force does it; or wait":    "the turn was not undone: a changed; or wait",
		"session 0199aa10-1b2c-7d3e-8f40-123456789abc is open":           "the session is open",
		"it hit a bug; see `hailmux server logs`":                        "it hit a bug; see `hailmux server logs`",
		"it is stuck; use `hailmux server stop --force`":                 "it is stuck",
		"pane p7 has exited; start it again with `hailmux restart p7`":   "fix-login has exited",
		`the branch p7 exists; "a; b --c" is in the way; the turn ended`: `the branch p7 exists; "a; b --c" is in the way; the turn ended`,
		"a hook failed:\npane p7; use --fix":                             "a hook failed:\npane p7; use --fix",
		"":                                                               "",
	} {
		if got := ForScreen(message, func(id string) string { return names[id] }); got != want {
			t.Errorf("%q became\n%q, want\n%q", message, got, want)
		}
	}
}
