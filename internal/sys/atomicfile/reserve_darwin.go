package atomicfile

import "os"

func reserve(*os.File, int64) {}
