package pdf

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/pdf/object"
)

// Link is an area of a page that leads to an address, or else to a page of the same file.
type Link struct {
	Box
	// Address has no white space or invisible character if it is Followable.
	Address string
	// Followable says that Address is an absolute http, https or mailto URL. Any other is only to be read.
	Followable bool
	ToPage     int
}

// maxLinkActions ends a chain of actions that leads in a circle.
const maxLinkActions = 32

func (r *extrasReader) link(annotation object.Dict) (Link, bool) {
	f := r.file
	link := Link{Box: r.box(annotation)}
	if kind := f.Name(annotation["Subtype"]); kind != "Link" && kind != "Widget" || link.Width == 0 {
		return link, false
	}
	actions := object.Array{annotation["A"]}
	for i := 0; i < min(len(actions), maxLinkActions); i++ {
		action := f.Dict(actions[i])
		switch f.Name(action["S"]) {
		case "URI":
			link.Address, link.Followable = linkAddress(uriText(f, action["URI"]), uriText(f, f.Dict(f.Catalog()["URI"])["Base"]))
		case "GoToR", "Launch":
			link.Address = readable(specifiedName(f, action["F"]))
		case "GoTo":
			link.ToPage = r.destination(action["D"])
		case "Named":
			link.ToPage = map[string]int{
				"FirstPage": 1, "PrevPage": r.number - 1, "NextPage": min(r.number+1, len(r.pages)), "LastPage": len(r.pages),
			}[f.Name(action["N"])]
		}
		if link.Address != "" || link.ToPage > 0 {
			return link, true
		}
		next := f.List(action["Next"])
		actions = append(actions, next[:min(len(next), maxLinkActions)]...)
	}
	link.ToPage = r.destination(annotation["Dest"])
	return link, link.ToPage > 0
}

// uriText reads an address, which unlike other strings is UTF-8, though some programs write it as they do those.
func uriText(f *object.File, uri object.Object) string {
	if written := f.Bytes(uri); utf8.Valid(written) && f.Spend(len(written)) {
		return string(written)
	}
	return f.Text(uri)
}

// linkAddress returns an address as it is shown and followed, which must be one and the same.
func linkAddress(written, base string) (address string, followable bool) {
	written = strings.TrimSpace(strings.TrimRight(written, "\x00"))
	if written == "" {
		return "", false
	}
	var escaped strings.Builder
	for _, c := range written {
		// Browsers take a backslash for a slash, and so could go to another host than the one that is read.
		if c == ' ' || c == '\\' || !unicode.IsPrint(c) {
			escaped.WriteString(url.PathEscape(string(c)))
		} else {
			escaped.WriteRune(c)
		}
	}
	address = escaped.String()
	scheme, rest, absolute := strings.Cut(address, ":")
	switch scheme = strings.ToLower(scheme); {
	case absolute && scheme == "mailto" && rest != "":
		return address, true
	case absolute && (scheme == "http" || scheme == "https") && len(rest) > len("//") && strings.HasPrefix(rest, "//"):
		return address, true
	case strings.HasPrefix(scheme, "www."): // viewers add the scheme
		return "https://" + address, true
	}
	if from, err := url.Parse(base); err == nil && from.IsAbs() {
		if resolved, err := from.Parse(address); err == nil {
			return linkAddress(resolved.String(), "")
		}
	}
	return readable(written), false
}

// destination returns the number of the page that a destination names, or 0.
func (r *extrasReader) destination(destination object.Object) int {
	f := r.file
	if name := cmp.Or(f.Name(destination), string(f.Bytes(destination))); name != "" {
		destination = r.namedDestinations()[name]
	}
	if wrapped := f.Dict(destination); wrapped != nil {
		destination = wrapped["D"]
	}
	view := f.Array(destination)
	if len(view) == 0 {
		return 0
	}
	switch target := view[0].(type) {
	case object.Ref:
		return 1 + slices.IndexFunc(r.pages, func(p *page) bool { return p.ref == target })
	case object.Int: // meant for links to other files, but viewers accept it
		if target >= 0 && int(target) < len(r.pages) {
			return int(target) + 1
		}
	}
	return 0
}

func (r *extrasReader) namedDestinations() map[string]object.Object {
	if r.named == nil {
		r.named = readDestinations(r.file)
	}
	return r.named
}

// readDestinations returns a file's named destinations, from both places that can hold them.
func readDestinations(f *object.File) map[string]object.Object {
	named := map[string]object.Object{}
	for name, destination := range f.Dict(f.Catalog()["Dests"]) {
		named[name] = destination
	}
	eachNamed(f, "Dests", func(name, destination object.Object) { named[string(f.Bytes(name))] = destination })
	return named
}
