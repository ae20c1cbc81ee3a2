package sign

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"

	"github.com/paraph/paraph/internal/app/signing"
)

func (p signingPages) entryRoutes(mux *http.ServeMux) {
	mux.Handle("GET /sign/{token}/entries", p.withVisit(p.readEntries))
	mux.Handle("POST /sign/{token}/entries", p.withVisit(p.saveEntries))
	mux.Handle("/sign/{token}/entries", p.allowOnly("GET, POST"))
}

func (p signingPages) readEntries(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	saved, err := p.signing.Saved(r.Context(), v)
	if err != nil {
		return err
	}
	return writeJSON(w, object{"fields": saved.Fields, "drafts": saved.Drafts})
}

func (p signingPages) saveEntries(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	in, err := readJSON[signing.Saved](w, r)
	if err != nil {
		return err
	}
	if err := p.signing.Save(r.Context(), v, in); err != nil {
		return err
	}
	return writeJSON(w, object{"saved": true})
}

// entriesView is what the form starts with.
type entriesView struct {
	JSON, Owner, BrowserKey string
}

func (p signingPages) entriesOf(ctx context.Context, v *signing.Visit) (entriesView, error) {
	saved, err := p.signing.Saved(ctx, v)
	if err != nil {
		return entriesView{}, err
	}
	key, err := p.signing.BrowserKey(ctx, v)
	if err != nil {
		return entriesView{}, err
	}
	encoded, err := json.Marshal(saved)
	return entriesView{string(encoded), v.Signer.EntriesOwner(), base64.StdEncoding.EncodeToString(key)}, err
}
