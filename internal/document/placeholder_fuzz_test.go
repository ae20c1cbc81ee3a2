package document

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// readASCII is the grammar of a placeholder with no endings, without regular expressions.
func readASCII(text string) (FieldType, int, bool) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r <= ' ' })
	inner, opens := strings.CutPrefix(strings.Join(words, ""), "{{")
	inner, closes := strings.CutSuffix(inner, "}}")
	parts := strings.Split(inner, ":")
	if !opens || !closes || len(parts) != 3 || parts[0] == "" || strings.Contains(parts[0], ";") {
		return "", 0, false
	}
	signer, err := strconv.ParseUint(parts[2], 10, strconv.IntSize-1)
	return FieldType(parts[1]), int(signer), err == nil
}

func FuzzPlaceholder(f *testing.F) {
	for _, seed := range []string{
		"{{svc:signature:1}}", "{{ SVC : Date : 02 }}", "{{svc:da\r\nte:1}}", "{svc:date:1}", "{{svc;date:1}}", "{{svc:date:-1}}",
		"｛｛svc：iniƟals：１｝｝", "{{svc:date:99999999999999999999}}", "{{svc:custom_\u00adtext:3}}", "\xff",
	} {
		f.Add(seed)
	}
	search := regexp.MustCompile(PlaceholderPattern("svc"))
	f.Fuzz(func(t *testing.T, text string) {
		written := Placeholder{Text: text}
		asked, ok := written.read()
		kind, signer := asked.fieldType, asked.signer
		agree := func(who string, otherKind FieldType, otherSigner int, otherOK bool) {
			if ok != otherOK || ok && (kind != otherKind || signer != otherSigner) {
				t.Errorf("%q reads as %q, %d, %t, and %s as %q, %d, %t", text, kind, signer, ok, who, otherKind, otherSigner, otherOK)
			}
		}
		quoted, quotedOK := Placeholder{Text: written.oneLine()}.read()
		agree("its quotation", quoted.fieldType, quoted.signer, quotedOK)
		if asked == (request{fieldType: kind, signer: signer}) && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			plainKind, plainSigner, plainOK := readASCII(text)
			agree("by the grammar", plainKind, plainSigner, plainOK)
		}
		const clean = "{{svc:date:7}}"
		if hits := search.FindAllString(text+"\n.\n"+clean, -1); len(hits) == 0 || hits[len(hits)-1] != clean {
			t.Errorf("%q hides the placeholder after it: the hits are %q", text, hits)
		}
	})
}
