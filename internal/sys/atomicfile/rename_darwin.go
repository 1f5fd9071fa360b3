package atomicfile

import "os"

func renameUnsynced(from, to string) error { return os.Rename(from, to) }
