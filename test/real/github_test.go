//go:build real

package real

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

const (
	// gh speaks plain HTTP to this one host, so a proxy on loopback can answer for it.
	standInHost  = "github.localhost"
	standInToken = "made-up"
	requestURL   = "http://" + standInHost + "/acme/shop/pull/7"
)

type object = map[string]any

// standIn is as much of GitHub's API as one pull request needs.
type standIn struct {
	t    *testing.T
	bare string // the remote

	mu      sync.Mutex
	created []object // the input of each request that was opened
	others  []object // open requests that other people have made
	state   string
	head    string
	checks  []object
	calls   int
}

// newStandIn gives the project a bare repository as its remote, and has gh send all that it sends to the stand-in.
func newStandIn(t *testing.T, h *testkit.Home) *standIn {
	s := &standIn{t: t, bare: h.Path("~/shop.git"), state: "OPEN"}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	const remote = "http://" + standInHost + "/acme/shop.git"
	h.Git("init", "--quiet", "--bare", s.bare)
	h.Git("remote", "add", "origin", remote)
	h.Git("config", "url."+s.bare+".pushInsteadOf", remote)
	h.Git("push", "--quiet", "origin", "main")
	for name, value := range map[string]string{
		"HTTP_PROXY": server.URL, "NO_PROXY": "127.0.0.1", // With "localhost" in it, gh would pass the proxy by.
		"GH_HOST": standInHost, "GH_TOKEN": standInToken, "GH_TELEMETRY": "false", "DO_NOT_TRACK": "1",
	} {
		h.Setenv(name, value)
	}
	return s
}

// fork makes origin the user's own copy of the project, and returns its bare repository.
func (s *standIn) fork(h *testkit.Home) string {
	const remote = "http://" + standInHost + "/dev/shop.git"
	bare := h.Path("~/fork.git")
	h.Git("init", "--quiet", "--bare", bare)
	h.Git("remote", "rename", "origin", "upstream")
	h.Git("remote", "add", "origin", remote)
	h.Git("config", "url."+bare+".pushInsteadOf", remote)
	return bare
}

func (s *standIn) with(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *standIn) callCount() (count int) {
	s.with(func() { count = s.calls })
	return count
}

func job(name, status, conclusion string) object {
	return object{
		"__typename": "CheckRun", "name": name, "status": status, "conclusion": conclusion,
		"startedAt": "2026-01-01T00:00:00Z", "detailsUrl": "http://" + standInHost + "/acme/shop/actions/runs/5/job/42",
	}
}

const jobLog = "\ufeff2026-01-01T00:00:01.0000000Z Run go test\n" +
	"2026-01-01T00:00:02.0000000Z \x1b[31mcart_test.go:9: the total is 3, want 4\x1b[0m\n" +
	"2026-01-01T00:00:03.0000000Z ##[error]Process completed with exit code 1.\n" +
	"2026-01-01T00:00:04.0000000Z Cleaning up orphan processes\n"

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Host != "api."+standInHost {
		http.Error(w, "no such host", http.StatusBadGateway)
		return
	}
	s.calls++
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Header.Get("Authorization") != "token "+standInToken:
		http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
	case r.URL.Path == "/repos/acme/shop/actions/jobs/42/logs":
		http.Redirect(w, r, "/stored-log", http.StatusFound)
	case r.URL.Path == "/stored-log":
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, jobLog)
	case r.URL.Path == "/graphql":
		var call struct {
			Query     string
			Variables struct{ Input object }
		}
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
			s.t.Error(err)
		}
		_ = json.NewEncoder(w).Encode(object{"data": s.answer(call.Query, call.Variables.Input)})
	default:
		s.t.Errorf("gh asked for %s", r.URL)
		http.NotFound(w, r)
	}
}

func (s *standIn) answer(query string, input object) object {
	switch {
	case strings.Contains(query, "createPullRequest"):
		s.created = append(s.created, input)
		return object{"createPullRequest": object{"pullRequest": object{"id": "PR_7", "url": requestURL}}}
	case strings.Contains(query, "pullRequests("):
		found := append([]object{}, s.others...)
		if len(s.created) > 0 {
			found = append(found, s.request())
		}
		return object{"repository": object{"pullRequests": object{"nodes": found}, "defaultBranchRef": object{"name": "main"}}}
	case strings.Contains(query, "pullRequest("):
		return object{"repository": object{"pullRequest": s.request()}}
	case strings.Contains(query, "RepositoryInfo"):
		return object{"repository": object{
			"id": "R_1", "name": "shop", "owner": object{"login": "acme"}, "viewerPermission": "WRITE", "defaultBranchRef": object{"name": "main"},
		}}
	}
	s.t.Errorf("gh asked %s", query)
	return nil
}

func (s *standIn) request() object {
	owner, branch, isFromFork := strings.Cut(s.created[0]["headRefName"].(string), ":")
	if !isFromFork {
		owner, branch = "acme", owner
	}
	rollup := object{"statusCheckRollup": object{"contexts": object{"nodes": s.checks}}}
	return object{
		"id": "PR_7", "number": 7, "url": requestURL, "state": s.state, "isDraft": s.created[0]["draft"],
		"baseRefName": "main", "headRefName": branch, "headRefOid": s.head, "isCrossRepository": isFromFork,
		"headRepositoryOwner": object{"login": owner}, "statusCheckRollup": object{"nodes": []object{{"commit": rollup}}},
	}
}
