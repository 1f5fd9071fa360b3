package history

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/text/lazy"
	"github.com/hailmux/hailmux/vault"
)

// Resume implements the call [api.HistoryResume].
func (s *Service) Resume(ctx context.Context, p api.ResumeParams) (api.Opened, error) {
	spec, caveat, err := s.Prepare(ctx, p)
	if err != nil {
		return api.Opened{}, err
	}
	opened, err := api.Open.Call(ctx, s.Server, spec)
	if caveat != "" && !opened.Existing {
		opened.Warnings = append(opened.Warnings, caveat)
	}
	return opened, err
}

// Prepare readies a session to be continued, and returns the spec that does it
// and anything that a person should know first.
func (s *Service) Prepare(ctx context.Context, p api.ResumeParams) (spec api.Spec, caveat string, err error) {
	if _, err := s.CatchUp(ctx, p.ID); err != nil {
		return spec, "", err
	}
	session, err := s.Vault().ResumeInfo(ctx, vaultRef(p.SessionRef))
	if err != nil {
		return spec, "", err
	}
	spec = p.Spec
	spec.Agent = session.Agent
	spec.Resume = session.ID
	spec.Host = ""
	agents := s.Config().Agents
	panes := s.listPanes(ctx)
	if !spec.Fork && paneWith(panes, session.Session) != "" {
		return spec, "", nil // Opening it returns that pane.
	}
	if !spec.Fork && session.InUse {
		return spec, "", api.Errorf(api.CodeRefused, "session %s is open outside hailmux; quit %s there, or fork it", session.ID, agents.Named(session.Agent).Label)
	}
	if spec.Cwd == "" {
		if spec.Cwd, err = ownFolder(s.withLastFolder(session.Session)); err != nil {
			return spec, "", err
		}
	}
	spec.Env = envFor(ctx, agents, spec.Env, session)
	err = s.Vault().Restore(ctx, vault.Ref{Agent: session.Agent, ID: session.ID}, runningPane(panes, session.Agent, session.ID) != "")
	return spec, session.Caveat, err
}

// sessionID matches the ids that agents give their sessions.
var sessionID = lazy.Regexp(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// Restore puts back what an agent that is about to start has purged: of a
// session, which may be "", and of any that its own arguments name.
func (s *Service) Restore(ctx context.Context, agent, session string, args []string) error {
	ids := []string{session}
	for _, arg := range args {
		ids = append(ids, sessionID().FindString(arg))
	}
	for _, id := range ids {
		if id == "" {
			continue
		}
		if _, err := s.CatchUp(ctx, id); err != nil {
			return err
		}
		isOpen := runningPane(s.listPanes(ctx), agent, id) != ""
		err := s.Vault().Restore(ctx, vault.Ref{Agent: agent, ID: id}, isOpen)
		if err != nil && api.CodeOf(err) != api.CodeNotFound {
			return err
		}
	}
	return nil
}

// runningPane returns the id of a pane on this machine whose agent may write to a session, or "".
func runningPane(panes []api.Pane, agent, session string) string {
	for _, p := range panes {
		if string(p.Agent) == agent && string(p.SessionID) == session && p.Host == "" && p.PID != nil {
			return p.ID
		}
	}
	return ""
}

// callerEnv is the environment of a call's connection, or else this process's.
func callerEnv(ctx context.Context) []string {
	if env := rpc.PeerOf(ctx).Env; env != nil {
		return env
	}
	return os.Environ()
}

// withLastFolder gives a session the folder that hailmux last ran it in, if that
// is still there and the session has not gone on elsewhere since.
func (s *Service) withLastFolder(session api.Session) api.Session {
	was, _ := launch.Recall(s.Dirs, session.Agent, session.ID) // Opening the session reports an error.
	if was == nil || session.UpdatedAt.After(was.At) {
		return session
	}
	if _, err := os.Stat(was.Cwd); err == nil {
		session.Cwd = api.NullString(was.Cwd)
	}
	return session
}

// ownFolder returns the folder that a session ran in, if it can run there again.
func ownFolder(session api.Session) (string, error) {
	folder := string(session.Cwd)
	if folder == "" {
		return "", api.Errorf(api.CodeFolderGone, "session %s does not say which folder it ran in; choose one with --cwd", session.ID)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
		return "", api.Errorf(api.CodeFolderGone, "the session's folder %s is gone; choose another with --cwd", folder)
	}
	return folder, nil
}

// envFor points the agent at the root that holds the session, if it would look elsewhere.
func envFor(ctx context.Context, agents agent.Registry, asked []string, session vault.ResumeInfo) []string {
	env := asked
	if env == nil {
		env = callerEnv(ctx)
	}
	findsSession := func(env []string) bool {
		roots := vault.DefaultRoots(agents, func(name string) string { return agent.EnvValue(env, name) })
		return slices.ContainsFunc(roots[session.Agent], func(root string) bool { return filepath.Clean(root) == session.Root })
	}
	if findsSession(env) {
		return asked
	}
	// Naming the usual root is not always the same as naming none, so none is tried first.
	a := agents.Named(session.Agent)
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, a.HomeVar+"=") })
	if findsSession(env) {
		return env
	}
	return append(env, a.HomeSetting(session.Root))
}
