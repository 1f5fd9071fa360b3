package claude

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestAHookDecidesOnlyWhereThatClosesADialogInSight(t *testing.T) {
	for members, want := range map[string]bool{
		`"tool_name":"Bash"`:                 true,
		`"tool_name":"Bash","agent_id":"a1"`: false,
		`"tool_name":"AskUserQuestion"`:      false,
		`"tool_name":"ExitPlanMode"`:         false,
		`"tool_name":"SomethingNew"`:         false,
	} {
		h, err := readHook([]byte(`{"hook_event_name":"PermissionRequest",` + members + `}`))
		if err != nil || h.Decidable != want {
			t.Errorf("%s: decidable is %t: %v", members, h.Decidable, err)
		}
	}
}

func TestADenialEndsTheTurn(t *testing.T) {
	denial := gjson.Get(decision(false), "hookSpecificOutput.decision")
	if denial.Get("behavior").Str != "deny" || !denial.Get("interrupt").Bool() {
		t.Errorf("a denial is %s", denial.Raw)
	}
	if approval := gjson.Get(decision(true), "hookSpecificOutput.decision").Raw; approval != `{"behavior":"allow"}` {
		t.Errorf("an approval is %s", approval)
	}
}
