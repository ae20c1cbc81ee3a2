// Package assets serves the pages' styles, scripts and logo. Nothing on a page comes from another host.
package assets

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"

	"github.com/paraph/paraph/internal/app/brand"
)

//go:embed *.css *.js *.svg
var files embed.FS

func entries() []fs.DirEntry {
	all, _ := files.ReadDir(".") // an embedded folder can always be read
	return all
}

// version changes with any file. It is part of each file's path, so browsers keep a file for good.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, entry := range entries() {
		content, _ := files.ReadFile(entry.Name())
		hash.Write(content)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
})

// Path returns a file's path below the base URL.
func Path(name string) string { return "/assets/" + version() + "/" + name }

// Handler serves /assets/.
func Handler(brands *brand.Brands, bundle Bundler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{version}/{name}", serveFiles(bundle))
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
