package plain

import (
	"encoding/json"
	"testing"
)

func TestJSONLosesItsControlCodesAndKeepsItsMeaning(t *testing.T) {
	for given, want := range map[string]string{
		"\"é 宽 👩‍💻\"\n":           "\"é 宽 👩‍💻\"\n",
		"\"a\u009b6n\u009d\x7f\"": `"a\u009b6n\u009d\u007f"`,
		"\"\\\\\u202eab\"":        `"\\\u202eab"`,
		"\"\x9b2J\ufffd\"":        "\"\\ufffd2J\ufffd\"",
	} {
		got := JSON([]byte(given))
		var before, after string
		if err := json.Unmarshal([]byte(given), &before); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(got, &after); err != nil || string(got) != want || after != before {
			t.Errorf("%q became %q (%v), want %q", given, got, err, want)
		}
	}
}
