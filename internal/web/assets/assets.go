// Package assets serves the pages' styles, scripts and logo. Nothing on a page comes from another host.
package assets

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"github.com/paraph/paraph/internal/app/brand"
)

//go:embed *.css *.js *.svg
var files embed.FS

// version changes with any file. It is part of each file's path, so browsers keep a file for good,
// and a script's relative imports get the version that it was written for.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	entries, _ := fs.ReadDir(files, ".") // an embedded folder can always be read
	for _, entry := range entries {
		content, _ := files.ReadFile(entry.Name())
		hash.Write(content)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
})

// Path returns a file's path below the base URL.
func Path(name string) string { return "/assets/" + version() + "/" + name }

// Handler serves /assets/.
func Handler(brands *brand.Brands) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{version}/{name}", serveFile)
	mux.HandleFunc("GET /assets/redoc/{version}/redoc.js", serveRedoc)
	mux.HandleFunc("GET /assets/brand.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=300")
		writeColor(w, brands.Of(nil).Color)
	})
	mux.HandleFunc("GET /assets/logo", serveLogo(brands))
	mux.HandleFunc("GET "+ColorsPath+"{name}", serveColor)
	mux.HandleFunc("GET /assets/logos/{account}/{name}", serveAccountLogo(brands))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
		mux.ServeHTTP(w, r)
	})
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	content, err := files.ReadFile(r.PathValue("name"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	setLifetime(w, r.PathValue("version") == version())
	http.ServeContent(w, r, r.PathValue("name"), time.Time{}, bytes.NewReader(content))
}

// setLifetime lets browsers keep a file only if it is the version that they asked for.
// During a deployment, a page of one release can ask a function of the other.
func setLifetime(w http.ResponseWriter, isAskedVersion bool) {
	w.Header().Set("Cache-Control", "no-store")
	if isAskedVersion {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
}
