package lang

import (
	"bytes"
	"embed"
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

//go:embed catalogues/*.json
var catalogueFiles embed.FS

// catalogue maps ids to messages.
type catalogue map[string]message

// message is a format for package fmt, or one for each of CLDR's plural forms, chosen by the first argument that is a number.
// The verb %.0s leaves an argument out.
type message struct {
	format  string
	forms   map[string]string
	missing bool
}

func (m *message) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &m.forms)
	}
	return json.Unmarshal(data, &m.format)
}

var formNames = [...]string{plural.Other: "other", plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many"}

func formOf(l Language, count int) string {
	return formNames[plural.Cardinal.MatchPlural(language.Make(string(l)), max(count, -count), 0, 0, 0, 0)]
}

func (m message) formatFor(l Language, args []any) string {
	if m.forms == nil {
		return m.format
	}
	for _, arg := range args {
		if n, ok := arg.(number); ok {
			count, err := strconv.Atoi(n.digits)
			if format, ok := m.forms[formOf(l, count)]; ok && err == nil {
				return format
			}
			break
		}
	}
	return m.forms["other"]
}

// find looks for a message in the wanted language and then in English, and says where it was.
func find(id string, wanted Language) (message, Language) {
	for _, l := range []Language{wanted, English} {
		if m, found := replacement(l, id); found {
			return m, l
		}
		if m, found := builtIn(l)[id]; found {
			return m, l
		}
	}
	if code, isName := strings.CutPrefix(id, namePrefix); isName {
		return message{format: Language(code).OwnName()}, wanted
	}
	return message{format: id, missing: true}, wanted
}

var loaded sync.Map // of catalogues, by Language

// builtIn reads a catalogue when it is first needed, which most cold starts never do. An unknown language has an empty one.
func builtIn(l Language) catalogue {
	if c, ok := loaded.Load(l); ok {
		return c.(catalogue)
	}
	var c catalogue
	if data, err := l.file(); err == nil {
		_ = json.Unmarshal(data, &c) // a test reads every catalogue
		loaded.Store(l, c)
	}
	return c
}

func (l Language) file() ([]byte, error) {
	return catalogueFiles.ReadFile("catalogues/" + string(l) + ".json")
}

var ownNames sync.Map // of strings, by Language

// OwnName is what the language calls itself. A menu shows them all, so this picks the one message out of a catalogue without parsing it.
func (l Language) OwnName() string {
	if m, found := replacement(l, l.Name().id); found {
		return m.format
	}
	if name, ok := ownNames.Load(l); ok {
		return name.(string)
	}
	data, _ := l.file() // an unknown language is called by its code
	name := string(l)
	if _, rest, found := bytes.Cut(data, []byte(`"`+l.Name().id+`":`)); found {
		_ = json.NewDecoder(bytes.NewReader(rest)).Decode(&name) // a test reads every name
		ownNames.Store(l, name)
	}
	return name
}
