// Package bounded reads files and programs' output that may be of any size.
package bounded

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// The reasons to refuse a file. Each continues a sentence that begins with its path.
var (
	ErrTooLarge   = errors.New("is too large")
	ErrNotRegular = errors.New("is not a regular file")
)

// Open opens a regular file. It does not wait for the writer of a named pipe.
func Open(path string) (file *os.File, size int64, err error) {
	return openWith(os.OpenFile, path)
}

func openWith(openFile func(string, int, os.FileMode) (*os.File, error), path string) (file *os.File, size int64, err error) {
	file, err = openFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s %w", path, ErrNotRegular)
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// ReadFile returns a regular file of at most limit bytes, and reads nothing of a larger one.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, fmt.Errorf("%s %w: it has %d bytes, and the limit is %d", path, ErrTooLarge, size, limit)
	}
	return read(file, 0, size)
}

// Head returns at most limit bytes from the start of a regular file.
func Head(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, 0, min(size, limit))
}

// HeadIn is [Head] for a file in a folder. It follows no link that leads out of the folder.
func HeadIn(folder, name string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(folder + "/.") // The dot keeps it from opening a named pipe.
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, size, err := openWith(root.OpenFile, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, 0, min(size, limit))
}

// Tail returns at most limit bytes from the end of a regular file.
func Tail(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, max(0, size-limit), size)
}

func read(file *os.File, start, end int64) ([]byte, error) {
	data := make([]byte, end-start)
	n, err := file.ReadAt(data, start)
	if errors.Is(err, io.EOF) { // It has been cut meanwhile.
		err = nil
	}
	return data[:n], err
}

// Output keeps the start of what a program prints. It takes the rest too, so
// that the program is not left waiting.
type Output struct {
	Limit int

	Kept []byte
	Cut  bool
}

func (o *Output) Write(data []byte) (int, error) {
	fits := min(len(data), o.Limit-len(o.Kept))
	o.Kept = append(o.Kept, data[:fits]...)
	o.Cut = o.Cut || fits < len(data)
	return len(data), nil
}
