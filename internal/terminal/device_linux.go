package terminal

import (
	"os"
	"strconv"
)

func pathOf(fd int) (string, error) { return os.Readlink("/proc/self/fd/" + strconv.Itoa(fd)) }
