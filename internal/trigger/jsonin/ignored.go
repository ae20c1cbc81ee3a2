package jsonin

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// IgnoredHeader names, in an answer, the members of the request that had no effect.
const IgnoredHeader = "Paraph-Ignored"

// maxHeaderBytes has room for the longest single name, and stays far below what proxies allow.
const maxHeaderBytes = 1000

// Ignored lists the places of members that had no effect, in a form that is safe in a header.
type Ignored []string

// Add names something that is no member of a JSON body, such as a file's column.
func (ignored *Ignored) Add(name string) { *ignored = append(*ignored, place{}.below(name).String()) }

// Report sets the header, if there is anything to name. Names that do not fit are counted, as in "+12".
func (ignored Ignored) Report(header http.Header) {
	var names []string
	size := 0
	for i, name := range ignored {
		if size += len(name) + len(", "); size > maxHeaderBytes {
			names = append(names, fmt.Sprint("+", len(ignored)-i))
			break
		}
		names = append(names, name)
	}
	if len(names) > 0 {
		header.Set(IgnoredHeader, strings.Join(names, ", "))
	}
}

// String is a place as in signers.0.phone, percent-encoded.
func (p place) String() string {
	return cmp.Or(strings.ReplaceAll(url.QueryEscape(joined(p, ".")), "+", "%20"), `""`)
}
