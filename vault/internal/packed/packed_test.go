package packed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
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

// pack returns the copy of a text that is made over an earlier one, which may be nil.
func pack(t *testing.T, text, earlier []byte) []byte {
	t.Helper()
	path := open(t, "copy.zst", earlier).file.Name()
	if err := new(Packer).Pack(path, open(t, "plain", text)); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// packV1 writes a copy as the first release did.
func packV1(text []byte) (data []byte) {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	for piece := range slices.Chunk(text, frameSize) {
		frame := encoder.EncodeAll(piece, nil)
		data = binary.LittleEndian.AppendUint32(append(data, labelMarkV1...), uint32(len(frame)))
		data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(piece))
		data = append(data, frame...)
	}
	return data
}

func unpack(t *testing.T, data []byte) ([]byte, error) {
	return io.ReadAll(open(t, "copy.zst", data).Content())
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
	var grown []byte
	for _, size := range []int{frameSize / 2, frameSize/2 + 9, len(text)} {
		grown = pack(t, text[:size], grown)
	}
	for name, data := range map[string][]byte{"ours.zst": pack(t, text, nil), "grown.zst": grown, "first.zst": packV1(text), "theirs.zst": encoder.EncodeAll(text, nil)} {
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
	edited := bytes.Clone(text)
	edited[frameSize+7] = '!'
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	start := text[:2*frameSize+5]
	for _, earlier := range [][]byte{pack(t, start, nil), packV1(start)} {
		for _, want := range [][]byte{text, edited, start, text[:10]} {
			if got, err := decoder.DecodeAll(pack(t, want, earlier), nil); err != nil || !bytes.Equal(got, want) {
				t.Errorf("unpacked %d bytes, want %d; %v", len(got), len(want), err)
			}
		}
	}
}

func TestAnAppendThatIsCutShortAnywhereLosesNothingAndIsMadeAgain(t *testing.T) {
	text := sample(3000)
	start := text[:2000]
	earlier := pack(t, start, nil)
	whole := pack(t, text, earlier)
	tail, wasAppended := bytes.CutPrefix(whole, earlier)
	if !wasAppended {
		t.Fatal("the copy was written anew")
	}
	pending := slices.Concat([]byte(pendingMark), tail[markSize:])
	for at := range len(pending) + 1 {
		zeros := make([]byte, len(pending))
		for _, left := range [][]byte{pending[:at], slices.Concat(pending[:at], zeros[at:]), slices.Concat(zeros[:at], pending[at:])} {
			torn := slices.Concat(earlier, left)
			if got, err := unpack(t, torn); err != nil || !bytes.Equal(got, start) {
				t.Fatalf("with the tail %x, it has %d bytes; %v", left, len(got), err)
			}
			if at%20 == 1 && !bytes.Equal(pack(t, text, torn), whole) {
				t.Fatalf("the tail %x was not replaced", left)
			}
		}
	}
}

func TestACopyThatWasCutOrDamagedSaysSoAndIsWrittenAnew(t *testing.T) {
	text := sample(3000)
	earlier := pack(t, text[:2000], nil)
	whole := pack(t, text, earlier)
	badLabel := bytes.Clone(whole)
	badLabel[len(earlier)] = 'x'
	for _, damaged := range [][]byte{whole[:len(whole)-5], badLabel} {
		if got, err := unpack(t, damaged); err == nil {
			t.Errorf("it gives %d bytes of %d, and no error", len(got), len(text))
		}
		if got, err := unpack(t, pack(t, text, damaged)); err != nil || !bytes.Equal(got, text) {
			t.Errorf("the next copy has %d bytes; %v", len(got), err)
		}
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestAnAppendTakesItsOwnSizeAndChangesNothingWhereThereIsNoRoom(t *testing.T) {
	const added = 4000
	text := noise(2*frameSize + added)
	earlier := pack(t, text[:2*frameSize], nil)
	if tail, ok := bytes.CutPrefix(pack(t, text, earlier), earlier); !ok || len(tail) > added+100 {
		t.Errorf("%d bytes were written", len(tail))
	}

	path, source := open(t, "copy.zst", earlier).file.Name(), open(t, "plain", text)
	var usual syscall.Rlimit
	err := errors.Join(os.Chmod(path, 0o400), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err = errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(earlier) + added/2), Max: usual.Max})); err != nil {
		t.Fatal(err)
	}
	err = new(Packer).Pack(path, source)
	_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)
	if left, _ := os.ReadFile(path); !errors.Is(err, syscall.EFBIG) || !bytes.Equal(left, earlier) {
		t.Errorf("the copy went from %d to %d bytes; %v", len(earlier), len(left), err)
	}
	if info, _ := os.Stat(path); info.Mode() != 0o400 {
		t.Errorf("its mode has become %v", info.Mode())
	}
}

func TestACopyThatIsMostlyAppendsIsWrittenAnew(t *testing.T) {
	var data []byte
	var frames []int
	for _, size := range []int{10, 20, 90 << 10, 95 << 10, 100 << 10} {
		data = pack(t, noise(size), data)
		frames = append(frames, len(open(t, "copy.zst", data).readLayout().frames))
	}
	if !slices.Equal(frames, []int{1, 2, 3, 1, 2}) {
		t.Errorf("it had %v frames", frames)
	}
}
