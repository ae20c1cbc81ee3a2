package sign

import (
	"net/http"
	"strconv"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/preview"
)

func pageNumber(r *http.Request, v *signing.Visit) (int, bool) {
	number, err := strconv.Atoi(r.PathValue("page"))
	return number, err == nil && number >= 1 && number <= v.Document.Preparation.PageCount
}

func (p signingPages) picture(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	number, exists := pageNumber(r, v)
	if !exists {
		return preview.ErrNoPicture
	}
	data, contentType, err := p.previews.Asked(r.Context(), v.Document, number, r.URL.Query())
	if err != nil {
		return err
	}
	keepPrivately(w, r, v)
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(data) // the writer is a buffer
	return nil
}

// keepPrivately lets the browser, and no shared cache, keep an answer whose URL names the version that it shows.
func keepPrivately(w http.ResponseWriter, r *http.Request, v *signing.Visit) {
	if r.URL.Query().Get("v") == preview.Version(v.Document) {
		w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
	}
}

// font serves a typeface in which entries are sealed.
func font(face text.Face) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "font/ttf")
		w.Header().Set("Cache-Control", "public, max-age=86400")
		_, _ = w.Write(text.BuiltIn(face)) // the writer is a buffer
	}
}
