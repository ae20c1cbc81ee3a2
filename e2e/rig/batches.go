package rig

import "net/http"

// Batch is a batch as its owner handles it.
type Batch struct {
	ID string
	// Path is "/batches/" and the id.
	Path  string
	Owner *Caller
}

// Rows is the body of a batch, with a new address in each role of each row.
func (t *Template) Rows(n int) J {
	rows := make([]J, n)
	for i := range rows {
		rows[i] = t.Use()
	}
	return J{"rows": rows}
}

// Batch starts a batch.
func (t *Template) Batch(body J) *Batch {
	t.Owner.t.Helper()
	id := t.Owner.Post(t.Path+"/batches", body).Expect(http.StatusAccepted).Text("id")
	return &Batch{ID: id, Path: "/batches/" + id, Owner: t.Owner}
}

// Read returns the batch with its rows.
func (b *Batch) Read() *Response {
	b.Owner.t.Helper()
	return b.Owner.Get(b.Path).Expect(http.StatusOK)
}

// Await waits for the batch to have a status, and returns it.
func (b *Batch) Await(status string) (r *Response) {
	b.Owner.t.Helper()
	Eventually(b.Owner.t, "the batch is "+status, func() bool {
		r = b.Read()
		return r.Text("status") == status
	})
	return r
}
