package config

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// A pane from a project's file may have options that only a profile can hold. They
// are kept as they were trusted, under a name that no profile of the user's can have.
// So a restart or a resume finds them like any other, and never reads the file again.
const (
	keptPrefix  = "project:"
	keptVersion = 1
)

// keptProfile is stored in the words of the config, which later versions go on reading.
type keptProfile struct {
	Options string `json:"options"`
}

// keptProfiles has those that were read, by name. A name's content never changes.
var keptProfiles sync.Map

func keptFile(name string) (versioned.File, error) {
	dirs, err := home.Find()
	base := filepath.Base(strings.TrimPrefix(name, keptPrefix))
	return versioned.File{Path: filepath.Join(dirs.Data, "profiles", base+".json"), Version: keptVersion}, err
}

// KeepProfile stores a profile, and returns the name by which [Config.Profile] finds it.
func KeepProfile(p Profile) (name string, err error) {
	options := encode(p)
	sum := sha256.Sum256([]byte(options))
	name = fmt.Sprintf("%s%x", keptPrefix, sum[:12])
	file, err := keptFile(name)
	if err != nil {
		return "", err
	}
	return name, file.Write(keptProfile{Options: options})
}

// IsKept reports whether a profile's name is from [KeepProfile].
func IsKept(name string) bool { return strings.HasPrefix(name, keptPrefix) }

func (c *Config) kept(name string) (Profile, error) {
	if known, found := keptProfiles.Load(name); found {
		return known.(Profile), nil
	}
	var stored keptProfile
	file, err := keptFile(name)
	if err == nil {
		err = file.Read(&stored)
	}
	var p Profile
	if err == nil {
		err = decode(file.Path, []byte(stored.Options), c.profile(&p).options())
	}
	if err != nil {
		return Profile{}, fmt.Errorf("cannot read the options that a project's file gave to this pane: %w", err)
	}
	keptProfiles.Store(name, p)
	return p, nil
}
