package clock

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

func kernelAlarm(at time.Time, ring func()) (stop func(), err error) {
	queue, err := unix.Kqueue() // No child inherits it.
	if err != nil {
		return nil, err
	}
	timer := unix.Kevent_t{
		Filter: unix.EVFILT_TIMER, Flags: unix.EV_ADD | unix.EV_ONESHOT,
		Fflags: unix.NOTE_ABSOLUTE | unix.NOTE_USECONDS | unix.NOTE_MACH_CONTINUOUS_TIME, Data: at.UnixMicro() + 1,
	}
	stopping := unix.Kevent_t{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{timer, stopping}, nil, nil); err != nil {
		_ = unix.Close(queue)
		return nil, err
	}
	stopped := make(chan struct{})
	go func() {
		if awaitTimer(queue) {
			ring()
		}
		<-stopped // Until then, stop needs the queue's number.
		_ = unix.Close(queue)
	}()
	return func() {
		trigger := unix.Kevent_t{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}
		_, _ = unix.Kevent(queue, []unix.Kevent_t{trigger}, nil, nil)
		close(stopped)
	}, nil
}

// awaitTimer reports whether the queue's next event is its timer's.
func awaitTimer(queue int) bool {
	events := make([]unix.Kevent_t, 1)
	for {
		_, err := unix.Kevent(queue, nil, events, nil)
		if !errors.Is(err, unix.EINTR) {
			return err == nil && events[0].Filter == unix.EVFILT_TIMER
		}
	}
}
