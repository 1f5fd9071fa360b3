package codex

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

const (
	systemConfig = "/etc/codex/config.toml"
	profileFlags = "-p --profile"
)

func profileFile(home, profile string) string { return filepath.Join(home, profile+"."+configFile) }

// configLayers lists the config files of a launch, each of which overrides those
// before it. It is for the keymap, which no command of Codex prints.
func configLayers(home, cwd string, args agent.Args) []string {
	userConfig := filepath.Join(home, configFile)
	files := []string{systemConfig, userConfig}
	if profile := args.Last(profileFlags); profile != "" {
		files = append(files, profileFile(home, profile))
	}
	if given := args.Last(folderFlags); filepath.IsAbs(given) {
		cwd = given
	} else {
		cwd = filepath.Join(cwd, given)
	}
	projects := readConfig(userConfig).Projects
	var trust string
	for _, folder := range projectFolders(truepath.Of(cwd)) {
		if entry, isListed := projects[folder]; isListed {
			trust = entry.Trust
		}
		// A folder that is not listed counts, since Codex takes no prompt there until it is trusted.
		settings := filepath.Join(folder, ".codex")
		if trust != "untrusted" && settings != truepath.Of(home) {
			files = append(files, filepath.Join(settings, configFile))
		}
	}
	return files
}

// projectFolders returns the folders from the top of a repository down to cwd.
// Outside a repository that is cwd alone.
func projectFolders(cwd string) []string {
	var folders []string
	for folder := cwd; !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = slices.Insert(folders, 0, folder)
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folders
		}
	}
	return []string{cwd}
}
