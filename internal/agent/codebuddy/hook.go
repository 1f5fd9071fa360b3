package codebuddy

// HookEvents names the hooks that ReadHook understands.
func (Adapter) HookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
		"Notification", "Stop", "FinalStop", "SubagentStart", "SubagentStop",
		"SessionEnd",
	}
}
