package store

import (
	"bufio"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"

	"paretoboard/internal/model"
)

// backupBuffer is the size in bytes of the buffer that a backup is read through, which its manifest must fit.
const backupBuffer = 1 << 20

var errNotABackup = model.Errorf(model.Invalid,
	"this is not a file that `paretoboard backup` wrote: give one as it was written, and use `paretoboard upload` for an export")

// backupReader reads a backup. As an [io.Reader] it gives the rows of one table, and after nextTable those of the next.
type backupReader struct {
	manifest
	text *bufio.Reader
	// unread is what is left of the piece of a line that was read last, and midLine says that the line goes on.
	unread     []byte
	midLine    bool
	tableEnded bool
	// damage is the first fault of the file itself, which Postgres would only report as a failed COPY.
	damage error
}

func openBackup(in io.Reader) (*backupReader, error) {
	archive, err := gzip.NewReader(in)
	if err != nil {
		return nil, errNotABackup
	}
	b := &backupReader{text: bufio.NewReaderSize(archive, backupBuffer)}
	signature := make([]byte, len(backupSignature))
	if n, err := io.ReadFull(b.text, signature); string(signature[:n]) != backupSignature[:n] {
		return nil, errNotABackup
	} else if err != nil {
		return nil, b.damaged(err)
	}
	line, err := b.text.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, &b.manifest)
	}
	if err != nil {
		return nil, b.damaged(err)
	}
	return b, nil
}

func (b *backupReader) Read(buffer []byte) (n int, err error) {
	for n < len(buffer) && !b.tableEnded {
		if len(b.unread) == 0 {
			piece, err := b.text.ReadSlice('\n')
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return 0, b.damaged(err)
			}
			if b.tableEnded = !b.midLine && string(piece) == endOfTable; b.tableEnded {
				break
			}
			b.unread, b.midLine = piece, err != nil
		}
		copied := copy(buffer[n:], b.unread)
		n, b.unread = n+copied, b.unread[copied:]
	}
	if n == 0 && b.tableEnded {
		return 0, io.EOF
	}
	return n, nil
}

func (b *backupReader) nextTable() { b.tableEnded = false }

// verify reads to the end of the file, where its checksum is.
func (b *backupReader) verify() error {
	if b.damage != nil {
		return b.damage
	}
	if _, err := io.Copy(io.Discard, b.text); err != nil {
		return b.damaged(err)
	}
	return nil
}

func (b *backupReader) damaged(cause error) error {
	b.damage = model.Errorf(model.Invalid, "the backup is damaged or cut short (%v), so nothing was restored: copy it again, or use another", cause)
	return b.damage
}
