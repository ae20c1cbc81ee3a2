package rig

import (
	"fmt"
	"net/http"
)

// Named returns the members of a creating call that announce files with these names.
func Named(filenames ...string) J {
	more := []J{}
	for _, name := range filenames[1:] {
		more = append(more, J{"filename": name})
	}
	return J{"filename": filenames[0], "more_files": more}
}

// UploadAll sends every file, in order, and calls /complete.
func (d *Document) UploadAll(files ...[]byte) *Document {
	d.t.Helper()
	for i, file := range files[1:] {
		target := fmt.Sprintf("more_uploads.%d.", i)
		contentType := d.Created.Text(target + "upload_headers.Content-Type")
		Request(d.t, http.MethodPut, d.Created.Text(target+"upload_url"), file, "Content-Type", contentType).Expect(http.StatusOK)
	}
	return d.Upload(files[0])
}
