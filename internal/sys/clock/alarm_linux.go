package clock

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func kernelAlarm(at time.Time, ring func()) (stop func(), err error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_REALTIME, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK)
	if err != nil {
		return nil, err
	}
	timer := os.NewFile(uintptr(fd), "alarm")
	when := unix.ItimerSpec{Value: unix.Timespec{Sec: at.Unix(), Nsec: int64(at.Nanosecond())}}
	if err := unix.TimerfdSettime(fd, unix.TFD_TIMER_ABSTIME, &when, nil); err != nil {
		_ = timer.Close()
		return nil, err
	}
	go func() {
		var expirations [8]byte
		if _, err := timer.Read(expirations[:]); err == nil {
			ring()
		}
	}()
	return func() { _ = timer.Close() }, nil
}
