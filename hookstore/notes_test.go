package hookstore

import "testing"

func TestNotesHoldAllThatOnlyTheDialogSays(t *testing.T) {
	const edit = "Edit file\n1 before\n2 -old\n2 +new\n3 after\nSure?"
	const overwrite = "Overwrite file\n1 -was here\n1 +new\nSure?"
	for name, c := range map[string]struct{ dialog, text, detail, want string }{
		"a warning that names part of the command": {
			"Bash command\nrm -rf\n/work/a\nDangerous rm:\n/work/a\nSure?", "rm -rf /work/a", "", "Bash command\nDangerous rm:\n/work/a\nSure?",
		},
		"a command that quotes the warning": {
			"rm -r a\n# Dangerous rm\nDangerous rm\nSure?", "rm -r a\n# Dangerous rm", "", "Dangerous rm\nSure?",
		},
		"a reason":               {"Run this?\n\nReason: tidy up\n\n$ ls\n\nIn: /work", "ls", "", "Run this?\n\nReason: tidy up\n\nIn: /work"},
		"a top that is cut off":  {"echo 2\necho 3\nDangerous", "echo 1\necho 2\necho 3", "", "Dangerous"},
		"a new file":             {"Create file\n1 one\n2\n3 two\nSure?", "/work/a", "+one\n+\n+two\n", "Create file\nSure?"},
		"a diff with its lines":  {edit, "/work/a", "-old\n+new\n", edit},
		"what a write replaces":  {overwrite, "/work/a", "+new\n", overwrite},
		"nothing but a question": {"Which\ncolour?", "Which colour?", "", ""},
	} {
		if got := dialogNotes(c.dialog, c.text, c.detail); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
