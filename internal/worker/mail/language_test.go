package mail

import (
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
)

func TestEachMailToASignerIsWholeInEveryLanguage(t *testing.T) {
	for name, k := range kinds {
		if k.toSigner == nil {
			continue
		}
		english := wantWholeMail(t, sampleLetter(name, lang.English), name+"-en")
		for _, l := range lang.All() {
			p := wantWholeMail(t, sampleLetter(name, l), name+"-"+string(l))
			untranslated := l != lang.English && (p.Body == english.Body || p.Heading == english.Heading || p.Footer == english.Footer)
			if untranslated || strings.Contains(p.Subject+p.Body+p.Note+p.Footer, "%!") {
				t.Errorf("%s in %s: %+v", name, l, p)
			}
		}
	}
}
