package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tinylib/msgp/msgp"

	"github.com/marrow/marrow/versioning"
)

// NewestFormat is the last version of the file format. A file has the first that can hold it.
const NewestFormat = 2

const (
	magic         = "\x97\xa6marrow" // an array of seven, and its first item
	wordSize      = 5                // a uint32 with its MessagePack marker
	prefixSize    = len(magic) + 1 + wordSize
	maxHeaderSize = 64 << 20
	maxZstdRatio  = 1 << 15 // a block of 128 KiB takes at least 4 bytes
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)

	// Neither constructor can fail with these options.
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
		return decoder
	})
)

func appendWord(b []byte, n uint32) []byte { return binary.BigEndian.AppendUint32(append(b, 0xce), n) }

// Write writes a file whose body is the parts, joined. It sets the header's BodySize itself.
func Write(w io.Writer, h Header, limits Limits, body ...[]byte) error {
	h.BodySize = 0
	for _, part := range body {
		h.BodySize += int64(len(part))
	}
	header := h.encode()
	if len(header) > maxHeaderSize {
		return fmt.Errorf("%w: the header and its metadata take %d bytes, and the most is %d", ErrLimit, len(header), maxHeaderSize)
	}
	if h.Compressed {
		packed := compressor().EncodeAll(slices.Concat(body...), nil)
		body = [][]byte{msgp.AppendBytesHeader(nil, uint32(len(packed))), packed}
	}
	head := append(appendWord(append([]byte(magic), byte(max(h.Format, 1))), uint32(len(header))), header...)
	parts := append([][]byte{appendWord(head, crc32.Checksum(head, castagnoli))}, body...)
	sum, size := uint32(0), int64(wordSize)
	for _, part := range parts {
		sum, size = crc32.Update(sum, castagnoli, part), size+int64(len(part))
	}
	if limit := limits.OrDefaults().Size; max(size, h.BodySize) > limit {
		return TooLarge(limit)
	}
	if buffer, inMemory := w.(*bytes.Buffer); inMemory {
		buffer.Grow(int(size))
	}
	for _, part := range append(parts, appendWord(nil, sum)) {
		if n, err := w.Write(part); err != nil {
			return err
		} else if n < len(part) {
			return io.ErrShortWrite
		}
	}
	return nil
}

// headSize returns how much of a file, which begins with data, is its header and that one's checksum.
func headSize(data []byte) (int, error) {
	switch known := min(len(data), len(magic)); {
	case len(data) == 0:
		return 0, corrupt("it is empty")
	case string(data[:known]) != magic[:known]:
		return 0, corrupt("it is not a Marrow file")
	case len(data) < prefixSize:
		return 0, corrupt("it is cut off after %d bytes", len(data))
	}
	size := binary.BigEndian.Uint32(data[prefixSize-4:])
	if size > maxHeaderSize {
		return 0, corrupt("it is damaged: the header's length is impossible")
	}
	return prefixSize + int(size) + wordSize, nil
}

// isSummed reports whether data ends in the checksum of the rest.
func isSummed(data []byte) bool {
	rest := len(data) - wordSize
	return bytes.Equal(data[rest:], appendWord(make([]byte, 0, wordSize), crc32.Checksum(data[:rest], castagnoli)))
}

// ReadHeader reads and checks a file's header, and nothing after it.
func ReadHeader(r io.Reader) (Header, error) {
	head := bytes.NewBuffer(make([]byte, 0, 2*bytes.MinRead))
	if _, err := head.ReadFrom(io.LimitReader(r, int64(prefixSize))); err != nil {
		return Header{}, err
	}
	size, err := headSize(head.Bytes())
	if err == nil {
		_, err = head.ReadFrom(io.LimitReader(r, int64(size-prefixSize)))
	}
	if err != nil {
		return Header{}, err
	}
	if head.Len() < size {
		return Header{}, corrupt("it is cut off or damaged: it ends inside its header")
	}
	header := newReader("header", nil, Limits{})
	return header.parseHead(head.Bytes())
}

func (r *Reader) parseHead(head []byte) (Header, error) {
	if !isSummed(head) {
		return Header{}, corrupt("it is damaged: the header's checksum is wrong")
	}
	format := int(head[len(magic)])
	switch {
	case format > NewestFormat:
		return Header{}, &versioning.TooNewError{Name: "file format", Saved: strconv.Itoa(format), Program: strconv.Itoa(NewestFormat)}
	case format == 0:
		return Header{}, corrupt("there is no format 0")
	}
	r.data = head[prefixSize : len(head)-wordSize]
	h, err := r.header()
	h.Format = format
	if err == nil && format == 2 && h.Prefabs == nil {
		return Header{}, &versioning.TooNewError{Name: "file format", Saved: `2 without the key "prefabs"`, Program: "2 with it"}
	}
	return h, err
}

// ReadAll reads a whole file, unless it is over the limit. size is what r is expected to hold, or 0.
// The result may be the caller's own memory, so nothing may change or keep it.
func ReadAll(r io.Reader, size int64, limits Limits) ([]byte, error) {
	limit := limits.OrDefaults().Size
	if inMemory, ok := r.(*bytes.Reader); ok && size <= limit {
		var whole borrower
		_, err := inMemory.WriteTo(&whole)
		return whole, err
	}
	var data bytes.Buffer
	// What is not ours is said to be so, whatever its size.
	if _, err := data.ReadFrom(io.LimitReader(r, int64(prefixSize))); err != nil {
		return nil, err
	}
	if _, err := headSize(data.Bytes()); err != nil {
		return nil, err
	}
	if size <= limit {
		data.Grow(int(max(size, 0)) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(r, limit+1-int64(prefixSize))); err != nil {
			return nil, err
		}
	}
	if max(size, int64(data.Len())) > limit {
		return nil, TooLarge(limit)
	}
	return data.Bytes(), nil
}

// A borrower takes the slice behind a bytes.Reader, which writes it in one call.
type borrower []byte

func (b *borrower) Write(data []byte) (int, error) {
	*b = data
	return len(data), nil
}

// Open checks a whole file against its checksums, and reads its header. The File shares data.
func Open(data []byte, limits Limits) (*File, error) {
	size, err := headSize(data)
	if err != nil {
		return nil, err
	}
	if len(data) < size+wordSize || !isSummed(data) {
		return nil, corrupt("it is cut off or damaged: the checksum of its %d bytes is wrong", len(data))
	}
	f := &File{Reader: newReader("header", nil, limits), packed: data[size : len(data)-wordSize]}
	if f.Header, err = f.parseHead(data[:size]); err != nil {
		return nil, err
	}
	f.section, f.Cursor = "body", Cursor{}
	if max(int64(len(data)), f.BodySize) > f.Limits.Size {
		return nil, TooLarge(f.Limits.Size)
	}
	return f, nil
}

// Body returns the file's body, uncompressed.
func (f *File) Body() (body []byte, err error) {
	defer Catch(&err)
	if body = f.packed; f.Compressed {
		packed, rest, err := msgp.ReadBytesZC(f.packed)
		if err != nil || len(rest) > 0 || f.BodySize > maxZstdRatio*int64(len(packed)) {
			return nil, corrupt("the compressed body is malformed")
		}
		f.Charge(f.BodySize)
		if body, err = decompressor().DecodeAll(packed, make([]byte, 0, f.BodySize)); err != nil {
			return nil, corrupt("the compressed body is malformed: %v", err)
		}
	}
	if int64(len(body)) != f.BodySize {
		return nil, corrupt("the body has %d bytes, and the header says %d", len(body), f.BodySize)
	}
	return body, nil
}
