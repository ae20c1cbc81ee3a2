package assets

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/app/brand"
)

// LogoPath returns the path of a brand's logo below the base URL.
func LogoPath(b brand.Brand) string {
	if b.Logo.SHA256 == "" {
		return "/assets/logo"
	}
	return "/assets/logos/" + b.AccountID + "/" + b.Logo.SHA256 + ".png"
}

// serveLogo serves the operator's logo, or else the default. While S3 fails, that is the default, which is then not cached.
func serveLogo(brands *brand.Brands) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=300")
		logo, found, err := brands.StackLogo(r.Context())
		if found {
			writeLogo(w, r, logo)
			return
		}
		if err != nil {
			slog.ErrorContext(r.Context(), "the logo cannot be read", "error", err)
			w.Header().Set("Cache-Control", "no-store")
		}
		http.ServeFileFS(w, r, files, "logo.svg")
	}
}

// serveAccountLogo lets browsers keep a logo for good, since its path holds its hash.
func serveAccountLogo(brands *brand.Brands) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		id, badID := uuid.Parse(r.PathValue("account"))
		hash, badHash := hex.DecodeString(strings.TrimSuffix(r.PathValue("name"), ".png"))
		if badID != nil || badHash != nil || len(hash) != sha256.Size {
			http.NotFound(w, r)
			return
		}
		switch logo, found, err := brands.AccountLogo(r.Context(), id.String(), hex.EncodeToString(hash)); {
		case err != nil:
			slog.ErrorContext(r.Context(), "the logo cannot be read", "error", err)
			w.WriteHeader(http.StatusServiceUnavailable)
		case !found:
			http.NotFound(w, r)
		default:
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			writeLogo(w, r, logo)
		}
	}
}

func writeLogo(w http.ResponseWriter, r *http.Request, logo brand.Logo) {
	w.Header().Set("Content-Type", logo.ContentType)
	w.Header().Set("ETag", `"`+logo.Hash+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(logo.Data))
}
