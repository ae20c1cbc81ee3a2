package assets

import (
	"compress/gzip"
	_ "embed"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// scripts/update-redoc writes the bundle. It is a variable of its own, so the linker leaves it out of programs that serve no assets.
var (
	//go:embed redoc/redoc.js.gz
	redocGzipped string
	//go:embed redoc/VERSION
	redocVersion string
)

// RedocPath returns the path of Redoc, which shows the API's reference, below the base URL.
func RedocPath() string { return "/assets/redoc/" + strings.TrimSpace(redocVersion) + "/redoc.js" }

func serveRedoc(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Vary", "Accept-Encoding")
	setLifetime(w, r.URL.Path == RedocPath())
	var bundle io.Reader = strings.NewReader(redocGzipped)
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
	} else {
		bundle, _ = gzip.NewReader(bundle) // a test unpacks the embedded file
	}
	_, _ = io.Copy(w, bundle) // the writer is a buffer
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", "")), ",") {
		if name, weight, _ := strings.Cut(coding, ";q="); name == "gzip" {
			q, err := strconv.ParseFloat(weight, 64)
			return err != nil || q > 0
		}
	}
	return false
}
