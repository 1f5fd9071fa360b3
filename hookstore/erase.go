package hookstore

import "github.com/hailmux/hailmux/internal/api"

// EraseText drops the text that the fold has of turns that are over. It changes no state.
func (f *Fold) EraseText() {
	known := &f.known
	known.Status = known.Status.WithoutText()
	known.Title.Topic = ""
	known.RestFailure = WithoutCause(known.RestFailure)
	known.LeftCalls = nil
	known.SpawnNames = nil
	for i := range known.Tasks {
		known.Tasks[i].Name = ""
		known.Tasks[i].Tool.Summary = ""
	}
	if known.Turn != nil {
		return
	}
	known.Report.Text = ""
	known.Report.Failure = WithoutCause(known.Report.Failure)
	known.AnsweredDialog = nil
	known.OpenCalls = nil
	known.SideCall = ""
}

// WithoutText returns the status without what it has of turns that are over.
func (s Status) WithoutText() Status {
	s.Title = ""
	s.LastMessage = ""
	s.Failure = WithoutCause(s.Failure)
	return s
}

// WithoutCause returns a failure of the same kind, with no text. Nil stays nil.
func WithoutCause(failure *api.Failure) *api.Failure {
	if failure == nil {
		return nil
	}
	return &api.Failure{Kind: failure.Kind}
}
