package assets

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"log/slog"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

// Bundler returns a file with all that it imports. It is handed in, so that programs which only name assets do not link one.
type Bundler func(files fs.FS, name string) ([]byte, error)

// serveFiles bundles and compresses each file when it is first asked for.
func serveFiles(bundle Bundler) http.HandlerFunc {
	packed := map[string]func() (string, error){}
	for _, entry := range entries() {
		packed[entry.Name()] = sync.OnceValues(func() (string, error) {
			content, err := bundle(files, entry.Name())
			return compress(content), err
		})
	}
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if packed[name] == nil {
			http.NotFound(w, r)
			return
		}
		content, err := packed[name]()
		if err != nil {
			slog.ErrorContext(r.Context(), "an asset cannot be bundled", "error", err)
			http.Error(w, http.StatusText(http.StatusInternalServerError), http.StatusInternalServerError)
			return
		}
		setLifetime(w, r.PathValue("version") == version())
		writeCompressed(w, r, name, content)
	}
}

func compress(content []byte) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(content) // a buffer takes everything
	_ = writer.Close()
	return packed.String()
}

// writeCompressed answers with a gzipped file, which it unpacks for those who cannot.
func writeCompressed(w http.ResponseWriter, r *http.Request, name, gzipped string) {
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Set("Vary", "Accept-Encoding")
	var content io.Reader = strings.NewReader(gzipped)
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
	} else {
		content, _ = gzip.NewReader(content) // a test unpacks every file
	}
	_, _ = io.Copy(w, content) // the writer is a buffer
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

// setLifetime lets browsers keep a file only if it is the version that they asked for.
// During a deployment, a page of one release can ask a function of the other.
func setLifetime(w http.ResponseWriter, isAskedVersion bool) {
	w.Header().Set("Cache-Control", "no-store")
	if isAskedVersion {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
}
