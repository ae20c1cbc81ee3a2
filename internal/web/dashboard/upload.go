package dashboard

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

type uploadPage struct {
	MaxBytes, MaxFiles int
	// Prefix starts a placeholder.
	Prefix string
	// Limit is set if nothing can be sent now.
	Limit *lang.Text
	// Earlier is the document whose file is uploaded again. If Replaces, the new draft takes its place.
	Earlier  *document.Document
	Replaces bool
}

// EarlierFiles names the files of the earlier document in order, if it had several.
func (p uploadPage) EarlierFiles() string {
	if p.Earlier == nil || !p.Earlier.IsJoined() {
		return ""
	}
	var names []string
	for _, original := range p.Earlier.Originals() {
		names = append(names, original.Filename)
	}
	return strings.Join(names, ", ")
}

// Variables returns, as JSON, the variables that the earlier document lacked, and then those that it had.
func (p uploadPage) Variables() (string, error) {
	type variable struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	offered := []variable{}
	if p.Earlier != nil {
		for _, name := range slices.Concat(missingVariables(p.Earlier.Failure), slices.Sorted(maps.Keys(p.Earlier.Variables))) {
			offered = append(offered, variable{name, p.Earlier.Variables[name]})
		}
	}
	encoded, err := json.Marshal(offered)
	return string(encoded), err
}

func missingVariables(failure *document.Failure) []string {
	if failure == nil {
		return nil
	}
	names := strings.Split(failure.Detail.ArgumentOf(document.VariablesMissing), ", ")
	// A list that was cut short ends in an ellipsis.
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "…" })
}

// showUpload is the one page that may talk to the storage.
func showUpload(q *request) error {
	storage, err := q.Documents.UploadOrigin(q.ctx, q.by)
	if err != nil {
		return err
	}
	shown := uploadPage{MaxBytes: document.MaxFileBytes, MaxFiles: document.MaxFiles, Prefix: q.prefix}
	if shown.Limit, err = q.Documents.LimitReached(q.ctx, q.by, account.Live); err != nil {
		return err
	}
	if id, invalid := uuid.Parse(q.r.FormValue("replaces")); invalid == nil {
		shown.Earlier, err = q.Documents.Get(q.ctx, q.by, id.String())
		if err != nil && !problem.Is(err, problem.NotFound) {
			return err
		}
		shown.Replaces = err == nil && documents.Replaceable(shown.Earlier)
	}
	policy := map[string]string{"connect-src": "'self' " + storage}
	return q.render(page.Page{Name: "upload", Data: shown, Policy: policy}, nil)
}

type fileIn struct {
	Filename  string `json:"filename"`
	SizeBytes int64  `json:"size_bytes" minimum:"1"`
}

type uploadIn struct {
	Filename  string             `json:"filename"`
	SizeBytes int64              `json:"size_bytes" minimum:"1"`
	MoreFiles []fileIn           `json:"more_files,omitempty"`
	Variables document.Variables `json:"variables,omitempty"`
	// Replaces is the draft that an earlier try has left.
	Replaces string `json:"replaces,omitempty"`
}

func startUpload(q *request, in uploadIn) error {
	draft := documents.Draft{File: document.File{Filename: in.Filename, SizeBytes: in.SizeBytes}, Variables: in.Variables}
	for _, file := range in.MoreFiles {
		draft.MoreFiles = append(draft.MoreFiles, document.File{Filename: file.Filename, SizeBytes: file.SizeBytes})
	}
	if id, invalid := uuid.Parse(in.Replaces); invalid == nil {
		if err := q.Documents.Discard(q.ctx, q.by, id.String()); err != nil {
			return err
		}
	}
	d, err := q.Documents.Create(q.ctx, q.by, draft)
	if err != nil {
		return err
	}
	targets, err := q.Documents.UploadTargets(q.ctx, q.by, d)
	if err != nil {
		return err
	}
	var uploads []map[string]any
	for _, target := range targets {
		uploads = append(uploads, map[string]any{"upload_url": target.URL, "upload_headers": target.Headers})
	}
	return q.answerJSON(http.StatusCreated, map[string]any{"id": d.ID, "uploads": uploads})
}

func completeUpload(q *request, _ struct{}) error {
	return q.answerDraft(q.Documents.Complete(q.ctx, q.by, q.id("id")))
}
