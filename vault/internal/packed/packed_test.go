package packed

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func open(t *testing.T, name string, data []byte) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func pack(t *testing.T, text []byte, earlier *File) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := new(Packer).Pack(&out, open(t, "plain", text), earlier); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func sample(size int) (text []byte) {
	for i := 0; len(text) < size; i++ {
		text = append(fmt.Append(text, i), bytes.Repeat([]byte{'.'}, 500)...)
	}
	return text
}

func TestAnyRangeOfACompressedFileReadsAsThePlainOne(t *testing.T) {
	text, random := sample(5*frameSize+99), rand.New(rand.NewPCG(1, 1))
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	for name, data := range map[string][]byte{"ours.zst": pack(t, text, nil), "theirs.zst": encoder.EncodeAll(text, nil)} {
		f := open(t, name, data)
		for range 12 {
			at, got := random.IntN(len(text)), make([]byte, random.IntN(frameSize))
			n, err := f.ReadAt(got, int64(at))
			if want := text[at:min(at+len(got), len(text))]; !bytes.Equal(got[:n], want) || (err == io.EOF) != (n < len(got)) { //nolint:errorlint // ReaderAt's contract
				t.Fatalf("%s: %d bytes at %d, want %d; %v", name, n, at, len(want), err)
			}
		}
	}
}

func TestACopyIsOrdinaryZstandardAfterItsSourceGrowsOrChanges(t *testing.T) {
	text := sample(3 * frameSize)
	earlier := open(t, "earlier.zst", pack(t, text[:2*frameSize+5], nil))
	edited := bytes.Clone(text)
	edited[frameSize+7] = '!'
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	for _, want := range [][]byte{text, edited, text[:10]} {
		if got, err := decoder.DecodeAll(pack(t, want, earlier), nil); err != nil || !bytes.Equal(got, want) {
			t.Errorf("unpacked %d bytes, want %d; %v", len(got), len(want), err)
		}
	}
}
