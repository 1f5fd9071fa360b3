package index

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// sidecarSuffixes name the files that SQLite keeps beside an open database.
var sidecarSuffixes = []string{"-wal", "-shm"}

// probeSize is more than SQLite must write before it can read.
const probeSize = 64 << 10

var errDamaged = errors.New("the index is damaged")

// Damaged reports whether err means that the index must be built again.
func Damaged(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR: // The last means that a table is missing.
			return true
		}
		// The log has lost pages that another process still counts on, or the database was deleted in use.
		return failure.Code() == codes.SQLITE_IOERR_SHORT_READ || failure.Code() == codes.SQLITE_READONLY_DBMOVED
	}
	return errors.Is(err, errDamaged) || errors.Is(err, sql.ErrNoRows)
}

// Explain says that the disk is full, if that is why SQLite has failed. Its own
// word for that is often only "disk I/O error".
func (x *Index) Explain(err error) error {
	if _, ofSQLite := errors.AsType[*sqlite.Error](err); !ofSQLite {
		return err
	}
	if errno, _ := errors.AsType[syscall.Errno](tryWriting(filepath.Dir(x.path))); atomicfile.IsDiskFull(errno) {
		return fmt.Errorf("the disk is full (%w); make room, and nothing is lost", errno)
	}
	return err
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name())
	_, err = file.Write(make([]byte, probeSize))
	return errors.Join(err, file.Close())
}

// noteSidecars remembers the files of a database that has just been read. It needs x.mu.
func (x *Index) noteSidecars() {
	if x.sidecars != nil {
		return
	}
	x.sidecars = map[string]fs.FileInfo{}
	for _, suffix := range sidecarSuffixes {
		if info, err := os.Stat(x.path + suffix); err == nil {
			x.sidecars[suffix] = info
		}
	}
}

// sidecarsStand reports whether other processes still find the files that this
// one has open. If not, what it wrote there would reach nobody. It needs x.mu.
func (x *Index) sidecarsStand() bool {
	for suffix, opened := range x.sidecars {
		if info, err := os.Stat(x.path + suffix); err != nil || !os.SameFile(info, opened) {
			return false
		}
	}
	return true
}
