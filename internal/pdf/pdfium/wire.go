package pdfium

import (
	"bufio"
	"encoding/gob"
	"io"
)

// message is a request or a reply. It travels as a gob value, which its bulk follows as plain bytes:
// gob would copy the bulk on each side, and keep the copies for as long as the child lives.
type message interface{ bulk() *[]byte }

// wire is one end of the pipes between parent and child.
type wire struct {
	in      *bufio.Reader
	out     io.Writer
	decoder *gob.Decoder
	encoder *gob.Encoder
}

func newWire(in io.Reader, out io.Writer) wire {
	buffered := bufio.NewReader(in) // or else the decoder would make its own buffer, and read past its value
	return wire{buffered, out, gob.NewDecoder(buffered), gob.NewEncoder(out)}
}

func (w wire) send(m message) error {
	bulk := *m.bulk()
	*m.bulk() = nil
	defer func() { *m.bulk() = bulk }()
	if err := w.encoder.Encode(m); err != nil {
		return err
	}
	if err := w.encoder.Encode(len(bulk)); err != nil || len(bulk) == 0 {
		return err
	}
	_, err := w.out.Write(bulk)
	return err
}

func (w wire) receive(m message) error {
	var size int
	if err := w.decoder.Decode(m); err != nil {
		return err
	}
	if err := w.decoder.Decode(&size); err != nil || size == 0 {
		return err
	}
	*m.bulk() = make([]byte, size)
	_, err := io.ReadFull(w.in, *m.bulk())
	return err
}
