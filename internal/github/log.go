package github

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const (
	// readLog is how much of a log is looked at, in bytes, most of it from the end.
	readLog = 4 << 20
	// escapesFlag is needed by a newer gh for a log with colours, and unknown to an older one.
	escapesFlag = "--allow-escape-sequences"
	errorMark   = "##[error]"
)

var (
	requestPath = lazy.Regexp(`^/([\w.-]+/[\w.-]+)/pull/\d+$`)
	jobPath     = lazy.Regexp(`/actions/runs/\d+/jobs?/(\d+)`)
	timestamp   = lazy.Regexp(`(?m)^\x{feff}?\d{4}-\d\d-\d\dT[\d:.]+Z `)

	errNoLog = errors.New("only GitHub Actions has logs that gh can fetch")
)

// Log returns up to size bytes of a failed check's log, which end at its last error.
func (c Client) Log(ctx context.Context, request Request, check Check, size int) (string, error) {
	// Anybody who reports a check chooses its link, so only the job's number is taken from that.
	job := jobPath().FindStringSubmatch(check.DetailsURL)
	at, err := url.Parse(request.URL)
	if err != nil {
		return "", err
	}
	repository := requestPath().FindStringSubmatch(at.Path)
	if job == nil || repository == nil {
		return "", errNoLog
	}
	args := []string{"api", "--hostname=" + at.Host, "repos/" + repository[1] + "/actions/jobs/" + job[1] + "/logs"}
	log := project.NewOutput(readLog)
	err = c.run(ctx, "", log, args...)
	if err != nil && strings.Contains(err.Error(), escapesFlag) {
		log = project.NewOutput(readLog)
		err = c.run(ctx, "", log, append(args, escapesFlag)...)
	}
	return untilLastError(timestamp().ReplaceAllString(log.Text(), ""), size), err
}

// untilLastError leaves out the steps that tidy up after a failure.
func untilLastError(log string, size int) string {
	if at := strings.LastIndex(log, errorMark); at >= 0 {
		line, _, _ := strings.Cut(log[at:], "\n")
		log = log[:at] + line
	}
	if len(log) <= size {
		return log
	}
	return "[The start is left out.]\n" + strings.ToValidUTF8(log[len(log)-size:], "")
}
