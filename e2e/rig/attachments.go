package rig

import "net/http"

// BeginUpload asks the link where to put a file for a field.
func (l Link) BeginUpload(fieldID, filename string, size int) *Response {
	l.t.Helper()
	return Request(l.t, http.MethodPost, l.URL+"/attachments", J{"field_id": fieldID, "filename": filename, "size_bytes": size}, "Accept-Language", "en")
}

// Attach uploads a file for a field, and returns the answer that said where to.
func (l Link) Attach(fieldID, filename string, file []byte) *Response {
	l.t.Helper()
	begun := l.BeginUpload(fieldID, filename, len(file)).Expect(http.StatusCreated)
	l.Put(begun, file)
	return begun
}

// Put sends a file to the URL that BeginUpload gave.
func (l Link) Put(begun *Response, file []byte) {
	l.t.Helper()
	Request(l.t, http.MethodPut, begun.Text("upload_url"), file, "Content-Type", begun.Text("upload_headers.Content-Type")).Expect(http.StatusOK)
}

// SubmitWhenScanned is Submit, repeated for as long as an attachment is under scan.
func (l Link) SubmitWhenScanned(entry any) (r *Response) {
	l.t.Helper()
	Eventually(l.t, "the verdict on an attachment", func() bool {
		r = l.Submit(entry)
		return r.Status != http.StatusConflict || r.Text("code") != "not_ready"
	})
	return r
}
