package jsonin

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem/spelling"
)

// Interface is the set of routes that a request came through. It decides what an unknown member means.
type Interface struct {
	// Bodies returns the type of each route's body, by the route's name. It is called only for a body with an unknown member.
	Bodies func() map[string]reflect.Type
	// Mode is the caller's, if they have one. A request may repeat it, but not ask for another.
	Mode string
}

const modeMember = "mode"

var (
	textMeant     = lang.T("input.meant")
	textOtherPart = lang.T("input.other_part")
	textOtherBody = lang.T("input.other_body")
	textOtherMode = lang.T("input.other_mode")
)

// unknownMember takes the value of a member that the object lacks off the stream, and refuses or ignores it.
func (r *reader) unknownMember(object *huma.Schema, name string, at place) error {
	if r.unknown++; r.unknown > maxUnknown {
		return refuse(nil, "too_long", textTooManyUnknown)
	}
	isNull := r.peek() == 'n'
	if name == modeMember && r.within.Mode != "" {
		mode, err := r.value(&huma.Schema{Type: huma.TypeString}, at)
		if !isNull && mode != r.within.Mode {
			r.faults.add(at, "value_error", textOtherMode.With(r.within.Mode))
		}
		return err
	}
	known := slices.Collect(maps.Keys(object.Properties))
	if object == r.root && r.within.Mode != "" {
		known = append(known, modeMember)
	}
	if meant := nearest(name, known); meant != "" {
		r.faults.add(at, "misspelt_member", textMeant.With(meant))
	} else if home, found := r.homeOf(name); found && !isNull {
		r.faults.add(at, "misplaced_member", home)
	} else {
		r.ignored = append(r.ignored, at.String())
	}
	return r.skip()
}

func nearest(name string, known []string) string { return spelling.Nearest(shorten(name), known) }

// homeOf says where a member belongs: at another depth of this body if it can, or else with other routes.
func (r *reader) homeOf(name string) (lang.Text, bool) {
	if r.homes == nil {
		r.homes = r.within.homes()
		for member, path := range pathsIn(r.registry, r.root) {
			r.homes[spelling.Fold(member)] = textOtherPart.With(path)
		}
		// A caller who sends back an object that they have read sends its ids too, and expects nothing of them.
		// Outside a field, "file" and "options" are everyday words, and no attempt at a field's members.
		for _, member := range []string{"id", "document_id", "file", "options"} {
			delete(r.homes, spelling.Fold(member))
		}
	}
	home, found := r.homes[spelling.Fold(shorten(name))]
	return home, found
}

// homes names the routes that take each member, by its folded name.
func (within Interface) homes() map[string]lang.Text {
	homes := map[string]lang.Text{}
	if within.Bodies == nil {
		return homes
	}
	registry, routes := NewRegistry(), map[string][]string{}
	for route, body := range within.Bodies() {
		for member := range resolve(registry, registry.Schema(body, true, "Body")).Properties {
			routes[member] = append(routes[member], route)
		}
	}
	for member, takers := range routes {
		slices.Sort(takers)
		homes[spelling.Fold(member)] = textOtherBody.With(member, strings.Join(takers, ", "))
	}
	return homes
}

// pathsIn gives each member below a schema its shortest path, such as signers[].email.
func pathsIn(registry huma.Registry, schema *huma.Schema) map[string]string {
	paths := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		paths[name] = name
		inner, prefix := resolve(registry, schema.Properties[name]), name
		if inner.Items != nil {
			inner, prefix = resolve(registry, inner.Items), name+"[]"
		}
		for member, rest := range pathsIn(registry, inner) {
			if path := prefix + "." + rest; paths[member] == "" || len(path) < len(paths[member]) {
				paths[member] = path
			}
		}
	}
	return paths
}
