package assets

import (
	_ "embed"
	"net/http"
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
	setLifetime(w, r.URL.Path == RedocPath())
	writeCompressed(w, r, "redoc.js", redocGzipped)
}
