package object

import "errors"

// Tolerate runs read, and takes each object that it cannot read for null from then on, where Err would report it.
func (f *File) Tolerate(read func()) {
	before := f.err
	if read(); !errors.Is(f.err, ErrTooComplex) {
		f.err = before
	}
}
