package codex

import "testing"

func TestOnlyTheHeadOfAResultSaysThatItFailed(t *testing.T) {
	for result, want := range map[string]bool{
		"Chunk ID: a\nProcess exited with code 10\nOutput:\n": true,
		"Exit code: 1\nWall time: 0 seconds\nOutput:\n":       true,
		"Script failed\nOutput:\n":                            true,
		"apply_patch verification failed: no such file":       true,
		"Exit code: 0\nOutput:\nExit code: 1\n":               false,
		"Script completed\nOutput:\nScript failed\n":          false,
		"Exit code: 1\n": false,
	} {
		if reportsFailure(result) != want {
			t.Errorf("%q is not taken for failed=%v", result, want)
		}
	}
}
