package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/paraph/paraph/e2e/rig"
)

const oneDocumentARow invariant = "a batch makes one document for each row, and each is mailed"

// batchStory is one batch as its sender handles it. The template is deleted as soon as the batch is accepted.
type batchStory struct {
	*story
	template *rig.Template
	rows     []rig.J
	// documents are the ids that the finished batch names.
	documents []string
}

func rowAddress(index int) string { return fmt.Sprintf("row-%d@example.com", index+1) }

// addBatch makes the template before the faults begin.
func (r *run) addBatch(rows int) {
	owner := r.stack.NewAccount()
	b := &batchStory{story: &story{run: r, name: "batch", kind: kind{name: "of rows"}, key: owner.Live.Key}, template: owner.Live.Template("Waiver", []string{"Guest"})}
	for i := range rows {
		b.rows = append(b.rows, rig.J{"signers": []rig.J{{"role": "Guest", "email": rowAddress(i)}}})
	}
	b.steps = []func() bool{b.start, b.deleteTemplate, b.isDone}
	r.batch, r.rounds = b, r.rounds+rows
}

func (b *batchStory) start() bool {
	r, ok := b.api(http.MethodPost, b.template.Path+"/batches", rig.J{"rows": b.rows}, http.StatusAccepted)
	if ok {
		b.id = r.Text("id")
	}
	return ok
}

func (b *batchStory) deleteTemplate() bool {
	_, ok := b.api(http.MethodDelete, b.template.Path, nil, http.StatusNoContent, http.StatusNotFound)
	return ok
}

func (b *batchStory) isDone() bool {
	r, ok := b.api(http.MethodGet, "/batches/"+b.id, nil, http.StatusOK)
	if !ok || r.Text("status") != "completed" {
		return false
	}
	var batch struct {
		Rows []struct {
			Row           int
			Status, Error string
			DocumentID    string `json:"document_id"`
		}
	}
	r.Into(&batch)
	for _, row := range batch.Rows {
		b.documents = append(b.documents, row.DocumentID)
		if row.Status != "sent" {
			b.find(oneDocumentARow, "row %d is %s: %s", row.Row, row.Status, row.Error)
		}
	}
	return true
}

func (b *batchStory) owns(text string) bool {
	return slices.ContainsFunc(b.documents, func(id string) bool { return id != "" && strings.Contains(text, id) })
}

func (b *batchStory) check() {
	api := b.stack.Caller(b.key)
	listed, batches := rig.ListedIDs(api.Get("/documents")), rig.ListedIDs(api.Get("/batches"))
	if len(b.documents) != len(b.rows) || len(listed) != len(b.rows) || len(batches) != 1 {
		b.find(oneDocumentARow, "%d rows gave %d batches, with %d documents named and %d listed", len(b.rows), len(batches), len(b.documents), len(listed))
	}
	mailed := map[string]bool{}
	for _, mail := range b.stack.Inbox.Messages() {
		mailed[mail.To] = true
	}
	for i, id := range b.documents {
		b.counts.add("documents of a batch")
		d := api.Get("/documents/" + id)
		if to := d.Text("signers.0.email"); d.Text("status") != "pending" || to != rowAddress(i) || !mailed[to] {
			b.find(oneDocumentARow, "row %d is %s, for %q, and mailed: %t", i+1, d.Text("status"), to, mailed[to])
		}
	}
	for part, err := range b.stack.Backend().Store.AllParts(b.t.Context()) {
		rig.Must(b.t, err)
		b.find(oneDocumentARow, "%d rows are still stored", len(part.Rows))
	}
}
