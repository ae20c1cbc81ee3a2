package object

import "unsafe"

// Source returns a direct object as PDF source.
func Source(o Object) []byte {
	var e encoder
	e.value(o)
	return e.out
}

// Offset returns where the file has a stream's data, unless that was decrypted or is new.
func (f *File) Offset(s Stream) (offset int, found bool) {
	// Data that was read in place shares the file's memory. For any other, the distance is out of range.
	distance := uintptr(unsafe.Pointer(unsafe.SliceData(s.Raw))) - uintptr(unsafe.Pointer(unsafe.SliceData(f.data)))
	return int(distance), distance < uintptr(len(f.data))
}
