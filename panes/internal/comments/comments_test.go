package comments

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// whileSending sends one comment, which ends only once meanwhile has. It returns the comments that are left.
func whileSending(t *testing.T, meanwhile func(*File)) []api.Comment {
	f := At(filepath.Join(t.TempDir(), "p1"))
	if _, err := f.Save(api.Comment{Path: "a.go", Text: "first"}, ""); err != nil {
		t.Fatal(err)
	}
	err := f.Send(func(string) error {
		done := make(chan struct{})
		go func() {
			defer close(done)
			meanwhile(f)
		}()
		select {
		case <-done:
		case <-time.After(10 * time.Second):
			t.Fatal("it waits for the comments to be sent")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	left, err := f.List()
	if err != nil {
		t.Fatal(err)
	}
	return left
}

// To send them wakes a suspended agent, and that waits for a close of its pane.
func TestAPaneCanCloseWhileItsCommentsAreSent(t *testing.T) {
	if left := whileSending(t, (*File).Close); len(left) > 0 {
		t.Errorf("these are left: %v", left)
	}
}

func TestACommentThatComesWhileOthersAreSentStays(t *testing.T) {
	left := whileSending(t, func(f *File) { _, _ = f.Save(api.Comment{Path: "a.go", Text: "second"}, "") })
	if len(left) != 1 || left[0].Text != "second" {
		t.Errorf("these are left: %v", left)
	}
}
