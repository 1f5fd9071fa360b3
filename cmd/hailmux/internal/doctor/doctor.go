// Package doctor tries what hailmux depends on, and says how to mend what fails.
// It starts no server and changes none of the user's files.
//
//	doctor.go    the run, and the checks of hailmux's own parts
//	terminal.go  asking the terminal what it can do
//	agents.go    each agent's settings and hooks
//	version.go   its version, and what that lacks
//	probe.go     standing in for a pane, and running programs in it
//	trial.go     starting an agent there, and waiting for its first hook
//	print.go     the report as text
package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/hosts"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/sys/version"
)

// serverTimeout is how long the server may take to say how it is.
const serverTimeout = 5 * time.Second

// Status is a check's verdict.
type Status string

// The verdicts. A note is worth knowing, and stops nothing from working.
const (
	statusOK   Status = "ok"
	statusNote Status = "note"
	statusFail Status = "fail"
)

// Check is one finding.
type Check struct {
	Name   string         `json:"name"`
	Status Status         `json:"status"`
	Detail string         `json:"detail"`
	Remedy api.NullString `json:"remedy"`
}

// Report is every finding. OK is set if none is a failure.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// topic names what a check is about.
type topic string

func (t topic) ok(format string, args ...any) Check   { return t.found(statusOK, format, args...) }
func (t topic) note(format string, args ...any) Check { return t.found(statusNote, format, args...) }
func (t topic) fail(format string, args ...any) Check { return t.found(statusFail, format, args...) }

func (t topic) found(status Status, format string, args ...any) Check {
	return Check{Name: string(t), Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (c Check) withRemedy(format string, args ...any) Check {
	c.Remedy = api.NullString(fmt.Sprintf(format, args...))
	return c
}

// Run makes every check, the slow ones side by side. progress follows the index as it catches up.
func Run(ctx context.Context, dirs home.Dirs, agents agent.Registry, progress func(api.IndexProgress)) Report {
	settings, configCheck := checkConfig(dirs, agents)
	binary, serverChecks := checkServer(ctx, dirs)
	checks := slices.Concat(checkTerminal(settings), []Check{configCheck, checkFolders(dirs), checkGit(ctx)}, serverChecks,
		checkAgentFiles(dirs.ConfigFile(), agents), checkAnyAgent(settings))

	var slow []func() []Check
	for _, a := range settings.Agents.Offered(os.Environ()) {
		slow = append(slow, func() []Check { return append(checkAgent(ctx, a, binary), checkAgentView(a, settings)...) })
	}
	slow = append(slow, func() []Check {
		return checkIndex(ctx, history.Options{Dirs: dirs, Config: func() *config.Config { return settings }, EraseRuns: run.Erase, Progress: progress})
	})
	for _, name := range slices.Sorted(maps.Keys(settings.Hosts)) {
		slow = append(slow, func() []Check { return []Check{checkHost(ctx, dirs, name, settings.Hosts[name])} })
	}
	checks = append(checks, sideBySide(slow)...)
	failed := slices.ContainsFunc(checks, func(c Check) bool { return c.Status == statusFail })
	return Report{OK: !failed, Checks: checks}
}

// sideBySide runs checks at the same time, and returns their findings in order.
func sideBySide(checks []func() []Check) []Check {
	found := make([][]Check, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { found[i] = check() })
	}
	running.Wait()
	return slices.Concat(found...)
}

// checkConfig returns the defaults in place of a bad config, so that the other checks can run.
func checkConfig(dirs home.Dirs, agents agent.Registry) (*config.Config, Check) {
	const t topic = "config"
	settings, err := config.Load(dirs.ConfigFile(), agents)
	if err != nil {
		return config.Default(agents), t.fail("%v", err).withRemedy("mend it and run this again; the checks below use the defaults")
	}
	if _, err := os.Stat(dirs.ConfigFile()); err != nil {
		return settings, t.ok("%s does not exist, so the defaults apply", dirs.ConfigFile())
	}
	return settings, t.ok("%s is valid, and the theme %s loads", dirs.ConfigFile(), settings.Theme)
}

func checkFolders(dirs home.Dirs) Check {
	const t topic = "folders"
	for _, dir := range []string{dirs.State, dirs.Data, dirs.Cache} {
		if err := tryWriting(dir); err != nil {
			return t.fail("%v", err).withRemedy("make %s writable, or set %s to a folder that is", dir, home.EnvHome)
		}
	}
	return t.ok("state, data and cache can be written")
}

func tryWriting(dir string) error {
	if err := home.MakePrivate(dir); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".doctor-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString("test") // A full disk still takes an empty file.
	closeErr := file.Close()
	removeErr := os.Remove(file.Name())
	return errors.Join(err, closeErr, removeErr)
}

// checkGit finds no failure, since only worktrees and the changes of a pane need git.
func checkGit(ctx context.Context) Check {
	const t topic = "git"
	found, err := git.Version(ctx)
	if err != nil {
		return t.note("%v", err).withRemedy("install a current git; worktrees and the review need it")
	}
	if place, ok := git.Locate(truepath.Of(".")); ok {
		if err := git.Check(ctx, place.Top); err != nil {
			return t.note("%s refuses the repository %s", found, place.Top).withRemedy("%v", err)
		}
	}
	return t.ok("%s", found)
}

// checkServer also returns the binary that hooks run: the server's copy, or this one if it has yet to be made.
func checkServer(ctx context.Context, dirs home.Dirs) (binary string, checks []Check) {
	const t topic = "server"
	binary, _ = os.Executable()
	status, err := askServer(ctx)
	switch {
	case api.CodeOf(err) == api.CodeNoServer:
		return binary, []Check{t.ok("not running; it starts with the first pane")}
	case err != nil:
		return binary, []Check{t.fail("no answer on %s: %v", dirs.Socket(), err).withRemedy("read `hailmux server logs`; ending the server's process starts another, with every pane")}
	case string(status.Version) != version.String():
		checks = []Check{t.note("runs %s, and this binary is %s", status.Version, version.String()).withRemedy("run `hailmux server restart`, which keeps every pane")}
	default:
		checks = []Check{t.ok("answers; version %s, panes: %d", status.Version, status.Panes)}
	}
	for _, warning := range status.Warnings {
		checks = append(checks, t.fail("%s", warning).withRemedy("`hailmux server logs` says more"))
	}
	if status.BadPayloads > 0 {
		checks = append(checks, t.note("hook payloads skipped as unreadable: %d", status.BadPayloads).withRemedy("`hailmux server logs` has the pane and the cause of each"))
	}
	return dirs.Binary(), checks
}

func askServer(ctx context.Context) (api.ServerStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	return api.Status.Call(ctx, rpc.Dialer(keeper.Dial), api.Nothing{})
}

func checkIndex(ctx context.Context, options history.Options) []Check {
	const t topic = "index"
	service := history.New(options)
	defer service.Close()
	health, err := service.Health(ctx)
	if err != nil {
		return []Check{t.fail("%v", err).withRemedy("remove %s and run `hailmux history sync`, which builds it again", options.Dirs.Cache)}
	}
	checks := []Check{t.ok("%s", health)}
	if health.Problem != "" {
		checks = append(checks, t.fail("%s", health.Problem))
	}
	for _, skipped := range health.Skipped {
		checks = append(checks, t.note("skipped %s", skipped))
	}
	return checks
}

func checkHost(ctx context.Context, dirs home.Dirs, name string, host config.Host) Check {
	t := topic("host " + name)
	remote, err := hosts.Dial(ctx, dirs, name, host)
	if err != nil {
		return t.fail("cannot reach hailmux at %s", host.SSH).withRemedy("%v", err)
	}
	defer remote.Disconnect()
	if remote.Version != version.String() {
		return t.note("runs hailmux %s, and this is %s", remote.Version, version.String()).withRemedy("update the older, and run `hailmux server restart` there")
	}
	return t.ok("hailmux %s answers at %s", remote.Version, host.SSH)
}
