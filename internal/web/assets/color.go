package assets

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/paraph/paraph/internal/account"
)

// ColorsPath, with a colour's digits and .css, is the style sheet that sets it. The pages' policy allows no style of their own.
const ColorsPath = "/assets/colors/"

// ColorPath returns the path of a colour's style sheet below the base URL.
func ColorPath(c account.Color) string { return fmt.Sprintf("%s%x.css", ColorsPath, c[:]) }

func serveColor(w http.ResponseWriter, r *http.Request) {
	color, err := account.ParseColor(strings.TrimSuffix(r.PathValue("name"), ".css"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=86400")
	writeColor(w, color)
}

func writeColor(w http.ResponseWriter, color account.Color) {
	w.Header().Set("Content-Type", "text/css; charset=utf-8")
	fmt.Fprintf(w, ":root { --brand: %s; }\n", color.Readable())
}
