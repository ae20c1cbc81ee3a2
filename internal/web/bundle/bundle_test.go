package bundle_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/paraph/paraph/internal/web/bundle"
)

var files = fstest.MapFS{
	"page.js":   {Data: []byte("// Greets.\nimport { greeting } from \"./words.js\";\nexport const said = greeting + name;\n")},
	"words.js":  {Data: []byte(`export const greeting = "Hello, ";`)},
	"broken.js": {Data: []byte(`import "./gone.js";`)},
	"page.css":  {Data: []byte("@import \"font.css\";\np { color: red; }\n")},
	"font.css":  {Data: []byte(`@font-face { src: url("../../fonts/text.ttf"); }`)},
	"logo.svg":  {Data: []byte("<svg> </svg>")},
}

func TestAFileComesWithWhatItImports(t *testing.T) {
	for name, want := range map[string]string{
		"page.js":  `var greeting="Hello, ";var said=greeting+name;export{said};`,
		"page.css": `@font-face{src:url(../../fonts/text.ttf)}p{color:red}`,
		"logo.svg": "<svg> </svg>",
	} {
		if got, err := bundle.Of(files, name); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s is %q: %v", name, got, err)
		}
	}
}

func TestAMissingImportIsNamed(t *testing.T) {
	if _, err := bundle.Of(files, "broken.js"); err == nil || !strings.Contains(err.Error(), "gone.js") {
		t.Errorf("the error is %v", err)
	}
}
