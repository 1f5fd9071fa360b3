package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Request is a pull request, as gh prints it.
type Request struct {
	URL     string  `json:"url"`
	Number  int     `json:"number"`
	State   string  `json:"state"`
	IsDraft bool    `json:"isDraft"`
	Head    string  `json:"headRefOid"`
	Checks  []Check `json:"statusCheckRollup"`
}

// Check is a job of a workflow, which has a name, or a status from another service, which has a context.
type Check struct {
	Name       string    `json:"name"`
	Workflow   string    `json:"workflowName"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion"`
	DetailsURL string    `json:"detailsUrl"`
	StartedAt  time.Time `json:"startedAt"`

	Context   string `json:"context"`
	State     string `json:"state"`
	TargetURL string `json:"targetUrl"`
}

// Title is what the check is called.
func (c Check) Title() string { return cmp.Or(c.Name, c.Context) }

// Link is where it can be read.
func (c Check) Link() string { return cmp.Or(c.DetailsURL, c.TargetURL) }

func (c Check) verdict() api.NullString {
	if c.Status != "" && c.Status != "COMPLETED" {
		return api.ChecksPending
	}
	switch cmp.Or(c.Conclusion, c.State) {
	case "SUCCESS", "NEUTRAL", "SKIPPED":
		return api.ChecksPassed
	case "PENDING", "EXPECTED", "":
		return api.ChecksPending
	}
	return api.ChecksFailed
}

// with returns the checks that have a verdict. Of one that was run again, only the last run counts.
func (r Request) with(verdict api.NullString) (checks []Check) {
	latest := map[[2]string]Check{}
	for _, c := range r.Checks {
		key := [2]string{c.Workflow, c.Title()}
		earlier, seen := latest[key]
		isQueued := c.StartedAt.IsZero()
		if !seen || isQueued || !earlier.StartedAt.IsZero() && c.StartedAt.After(earlier.StartedAt) {
			latest[key] = c
		}
	}
	for _, c := range latest {
		if c.verdict() == verdict {
			checks = append(checks, c)
		}
	}
	slices.SortFunc(checks, func(a, b Check) int {
		return cmp.Or(cmp.Compare(a.Title(), b.Title()), cmp.Compare(a.Link(), b.Link()))
	})
	return checks
}

// Failed returns the checks that have failed, by name.
func (r Request) Failed() []Check { return r.with(api.ChecksFailed) }

// IsPending reports whether a check has yet to end.
func (r Request) IsPending() bool { return len(r.with(api.ChecksPending)) > 0 }

// Describe sums the request up.
func (r Request) Describe() api.PullRequest {
	pr := api.PullRequest{URL: r.URL, Number: r.Number, State: api.PRState(strings.ToLower(r.State)), Failed: []string{}}
	if r.IsDraft && pr.State == api.PROpen {
		pr.State = api.PRDraft
	}
	failed := r.Failed()
	for _, check := range failed[:min(len(failed), api.MaxWorkFiles)] {
		pr.Failed = append(pr.Failed, check.Title())
	}
	switch {
	case len(failed) > 0:
		pr.Checks = api.ChecksFailed
	case r.IsPending():
		pr.Checks = api.ChecksPending
	case len(r.Checks) > 0:
		pr.Checks = api.ChecksPassed
	}
	return pr
}

// View returns the request at a URL.
func (c Client) View(ctx context.Context, url string) (Request, error) {
	return c.view(ctx, "--", url)
}

// Current returns the URL of the open request for the branch that is checked out, or "".
func (c Client) Current(ctx context.Context) (string, error) {
	request, err := c.view(ctx)
	if err != nil && strings.Contains(err.Error(), "pull requests found") { // It has no exit code of its own.
		return "", nil
	}
	if err != nil || request.State != "OPEN" {
		return "", err
	}
	return request.URL, nil
}

func (c Client) view(ctx context.Context, which ...string) (request Request, err error) {
	var out bytes.Buffer
	args := append([]string{"pr", "view", "--json=url,number,state,isDraft,headRefOid,statusCheckRollup"}, which...)
	if err := c.run(ctx, "", &out, args...); err != nil {
		return request, err
	}
	if err := json.Unmarshal(out.Bytes(), &request); err != nil {
		return request, fmt.Errorf("gh printed no pull request: %w", err)
	}
	return request, nil
}

// Create opens a request for the branch that is checked out and pushed, and returns its
// URL. The message's first line is its title.
func (c Client) Create(ctx context.Context, base, message string, draft bool) (string, error) {
	title, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	args := []string{"pr", "create", "--base=" + base, "--title=" + title, "--body-file=-"}
	if draft {
		args = append(args, "--draft")
	}
	var out strings.Builder
	err := c.run(ctx, strings.TrimSpace(body), &out, args...)
	return strings.TrimSpace(out.String()), err
}
