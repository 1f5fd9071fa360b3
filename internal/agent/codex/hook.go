package codex

// HookEvents names the hooks that ReadHook understands.
func (Adapter) HookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PostModelRequest", "PreToolUse", "PermissionRequest",
		"PostToolUse", "Stop", "Interrupt", "SubagentStart", "SubagentStop",
		"PreCompact", "PostCompact", "SessionEnd",
	}
}
