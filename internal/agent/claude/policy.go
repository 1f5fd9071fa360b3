package claude

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	pluginFlag = "--plugin-dir"
	// profileExt ends the name of what device management leaves on macOS.
	profileExt = ".plist"
	maxProfile = 4 << 20
)

// policyFiles returns the files that hold a policy, the topmost first.
func policyFiles(home string) []string {
	return policyFilesUnder("/", runtime.GOOS, home)
}

func policyFilesUnder(root, system, home string) []string {
	// Claude Code keeps what it gets from the organization's server in its home.
	files := []string{filepath.Join(home, "remote-settings.json")}
	folder := filepath.Join(root, "etc/claude-code")
	if system == "darwin" {
		folder = filepath.Join(root, "Library/Application Support/ClaudeCode")
		const profile = "com.anthropic.claudecode" + profileExt
		profiles := filepath.Join(root, "Library/Managed Preferences")
		files = append(files, filepath.Join(profiles, os.Getenv("USER"), profile), filepath.Join(profiles, profile))
	}
	additions, _ := filepath.Glob(filepath.Join(folder, "managed-settings.d", "*.json"))
	slices.Reverse(additions)
	files = slices.Concat(files, additions, []string{filepath.Join(folder, "managed-settings.json")})
	return slices.DeleteFunc(files, setsNothing)
}

// setsNothing is true of a file that is missing, and of the empty one that an account with no policy gets.
// One that hailmux cannot decode may be a policy to Claude Code all the same.
func setsNothing(file string) bool {
	data, err := readPolicyFile(file)
	if err != nil {
		return !errors.Is(err, textfile.ErrNotText)
	}
	return len(data) == 0 || gjson.GetBytes(data, "@ugly").Raw == "{}"
}

func readPolicyFile(file string) ([]byte, error) {
	if filepath.Ext(file) == profileExt {
		return bounded.ReadFile(file, maxProfile)
	}
	return agent.ReadSettings(file)
}

func readPolicy(home string) agent.Policy { return policyIn(policyFiles(home)) }

func policyIn(files []string) agent.Policy {
	return agent.Policy{
		NoHooks:   findBan(files, "disableAllHooks", "allowManagedHooksOnly"),
		NoPlugins: findBan(files, "disableSideloadFlags"),
	}
}

// findBan returns the first of the settings that is on in the topmost file that has it.
func findBan(files []string, settings ...string) agent.Ban {
	for _, setting := range settings {
		for _, file := range files {
			isThere, isOn := readSwitch(file, setting)
			if isOn {
				return agent.Ban{Setting: setting, File: file}
			}
			if isThere {
				break
			}
		}
	}
	return agent.Ban{}
}

// readSwitch takes a switch that a profile names to be on. That errs towards
// leaving the hooks out, where the other mistake would stop the agent.
func readSwitch(file, setting string) (isThere, isOn bool) {
	data, _ := readPolicyFile(file)
	if filepath.Ext(file) == profileExt {
		isNamed := bytes.Contains(data, []byte(setting))
		return isNamed, isNamed
	}
	value := gjson.GetBytes(data, setting)
	return value.Exists(), value.Bool()
}

// rejected finds the complaint of a policy that is in none of the files.
func rejected(output string) string {
	// A narrow pane breaks lines anywhere, so the words are matched without their spaces.
	if strings.Contains(agent.Squeeze(output), pluginFlag+"isdisabledby") {
		return pluginFlag
	}
	return ""
}
