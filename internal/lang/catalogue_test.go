package lang

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAlikeTellsMismatchedMessages(t *testing.T) {
	const pattern = "%s on page %d, {name} #"
	for translation, want := range map[string]bool{
		"# {name} %s %d": true, "%[2]d %[1]s {name} #": true, "%s%.0s 100%% {name} #": true,
		"%d %s {name} #": false, "%s {name} #": false, "%[2]d {name} #": false, "%s %d %d {name} #": false,
		"%[0]s %d {name} #": false, "%[1]d %[1]s %[2]d {name} #": false, "%s %d {nom} #": false, "%s %d {name}": false, "%s %d {name} # 100%": false,
	} {
		if alike(pattern, translation) != want {
			t.Errorf("%q: want %t", translation, want)
		}
	}
}

func TestEveryCatalogueMatchesTheEnglishOne(t *testing.T) {
	for _, l := range All() {
		t.Run(string(l), func(t *testing.T) {
			c := readStrictly(t, l)
			for id, m := range c {
				if err := m.check(l, id); err != nil {
					t.Errorf("%s.json: %s: %v", l, id, err)
				}
			}
			for id := range builtIn(English) {
				if _, found := c[id]; !found && l.has(id) {
					t.Errorf("%s.json lacks %s", l, id)
				}
			}
			if name := c[l.Name().id].format; name == "" || name != l.OwnName() {
				t.Errorf("%s.json has %q as %s, and a menu shows %q", l, name, l.Name().id, l.OwnName())
			}
		})
	}
}

// readStrictly fails on what builtIn passes over: a broken file, and an id that stands twice.
func readStrictly(t *testing.T, l Language) (c catalogue) {
	t.Helper()
	data, err := catalogueFiles.ReadFile("catalogues/" + string(l) + ".json")
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		t.Fatalf("%s.json: %v", l, err)
	}
	for id := range c {
		if strings.Count(string(data), `"`+id+`":`) > 1 {
			t.Errorf("%s.json has %s twice", l, id)
		}
	}
	return c
}
