package testkit

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

// The settings files that [NewRealWith] writes.
const (
	GeminiSettings   = "~/.gemini/settings.json"
	CopilotSettings  = "~/.copilot/settings.json"
	OpencodeSettings = "~/.config/opencode/opencode.json"
	PiSettings       = "~/.pi/agent/models.json"
)

// NewRealWith is [NewReal] with one more agent: gemini, copilot, opencode or pi.
func NewRealWith(t testing.TB, name string, options ...Option) *Home {
	t.Helper()
	setUp := map[string]func(*Home, bool){
		"gemini":   (*Home).setUpGemini,
		"copilot":  (*Home).setUpCopilot,
		"opencode": (*Home).setUpOpencode,
		"pi":       (*Home).setUpPi,
	}[name]
	if setUp == nil {
		t.Fatalf("the test kit has no real %s", name)
	}
	h := NewReal(t, options...)
	h.linkCommands(h.pinnedModules(), ".bin/"+name)
	setUp(h, !slices.Contains(options, Untrusted))
	return h
}

func (h *Home) setUpGemini(trusted bool) {
	h.t.Helper()
	h.Env = append(h.Env, "GOOGLE_GEMINI_BASE_URL="+h.Model.URL, "GEMINI_API_KEY=scripted", "GEMINI_MODEL=gemini-2.5-pro")
	h.Write(GeminiSettings, `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false}
}`)
	if trusted {
		h.Write("~/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, h.Project))
	}
}

func (h *Home) setUpCopilot(trusted bool) {
	h.t.Helper()
	h.Env = append(h.Env, "COPILOT_PROVIDER_BASE_URL="+h.Model.URL+"/v1", "COPILOT_MODEL=gpt-4.1", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
	h.awaitsReaping = true
	// It would unpack its 200 MB again in each home.
	h.Setenv("COPILOT_PKG_CACHE_HOME", filepath.Join(filepath.Dir(h.pinnedModules()), "copilot"))
	settings := "{}"
	if trusted {
		settings = fmt.Sprintf(`{"trustedFolders": [%q]}`, h.Project)
	}
	h.Write("~/.copilot/config.json", settings) // It keeps its own state there.
	h.Write(CopilotSettings, `{"banner": "never"}`)
}

// opencode and pi trust every folder.
func (h *Home) setUpOpencode(bool) {
	h.t.Helper()
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
		h.Setenv("OPENCODE_DISABLE_"+feature, "1")
	}
	// It would add $schema to a file that has none.
	h.Write(OpencodeSettings, fmt.Sprintf(`{
  "$schema": "https://opencode.ai/config.json",
  "model": "scripted/scripted",
  "permission": {"bash": "ask", "edit": "ask"},
  "provider": {"scripted": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "%s/v1", "apiKey": "scripted"},
    "models": {"scripted": {}, "other": {}}
  }}
}`, h.Model.URL))
}

func (h *Home) setUpPi(bool) {
	h.t.Helper()
	h.Setenv("PI_OFFLINE", "1")
	h.Write(PiSettings, fmt.Sprintf(`{"providers": {"scripted": {
  "api": "openai-completions", "baseUrl": "%s/v1", "apiKey": "scripted",
  "models": [{"id": "scripted"}, {"id": "other"}]
}}}`, h.Model.URL))
}
