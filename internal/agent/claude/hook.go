package claude

// HookEvents names the hooks that ReadHook understands.
func (Adapter) HookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
		"PostToolUseFailure", "Notification", "Stop", "StopFailure", "Interrupt",
		"SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "SessionEnd",
	}
}
