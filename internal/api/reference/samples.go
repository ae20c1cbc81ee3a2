package reference

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// Position is the key, in an operation's Metadata, of its place within its tag: OpenAPI itself keeps no order.
const Position = "position"

const jsonType = "application/json"

// sample is an operation with a command that calls it.
type sample struct {
	*huma.Operation
	Command string
}

// samples returns every operation's, by tag and then by position.
func samples(api *huma.OpenAPI) []sample {
	var all []sample
	for _, path := range slices.Sorted(maps.Keys(api.Paths)) {
		item := api.Paths[path]
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if op != nil {
				all = append(all, sample{op, curl(api.Servers[0].URL, op)})
			}
		}
	}
	tag := func(s sample) int {
		return slices.IndexFunc(api.Tags, func(t *huma.Tag) bool { return slices.Contains(s.Tags, t.Name) })
	}
	position := func(s sample) int {
		position, _ := s.Metadata[Position].(int)
		return position
	}
	slices.SortStableFunc(all, func(a, b sample) int { return cmp.Or(tag(a)-tag(b), position(a)-position(b)) })
	return all
}

// curl writes a call that takes the key and the path's parameters from shell variables.
func curl(server string, op *huma.Operation) string {
	path := op.Path
	options := []string{`-H "Authorization: Bearer $PARAPH_KEY"`}
	for _, p := range op.Parameters {
		switch {
		case p.In == "path":
			path = strings.Replace(path, "{"+p.Name+"}", "$"+strings.ToUpper(p.Name), 1)
		case p.In == "header" && p.Required:
			options = append(options, `-H "`+p.Name+`: $(openssl rand -hex 16)"`)
		}
	}
	options = slices.Concat(options, bodyOptions(op), answerOptions(op))
	command := "curl "
	if op.Method != http.MethodGet {
		command += "-X " + op.Method + " "
	}
	return strings.Join(append([]string{command + `"` + server + path + `"`}, options...), " \\\n  ")
}

func bodyOptions(op *huma.Operation) []string {
	if op.RequestBody == nil {
		return nil
	}
	var body strings.Builder
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // the page escapes
	encoder.SetIndent("  ", "  ")
	_ = encoder.Encode(op.RequestBody.Content[jsonType].Example) // examples are plain JSON values
	return []string{`-H "Content-Type: ` + jsonType + `"`, "-d '" + strings.ReplaceAll(strings.TrimSpace(body.String()), "'", `'\''`) + "'"}
}

var extensions = map[string]string{"application/pdf": ".pdf", "application/zip": ".zip", "text/csv": ".csv"}

// answerOptions keeps a file out of the terminal, and an error out of the file.
func answerOptions(op *huma.Operation) []string {
	ok := op.Responses["200"]
	if ok == nil || len(ok.Content) == 0 || ok.Content[jsonType] != nil {
		return nil
	}
	name := "download"
	if types := slices.Collect(maps.Keys(ok.Content)); len(types) == 1 {
		mediaType, _, _ := strings.Cut(types[0], ";")
		name += extensions[mediaType]
	}
	return []string{"--fail -o " + name}
}
