package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

func withSigner(name, email string) *document.Document {
	d := &document.Document{ID: "d", Signers: []document.Signer{{Name: name, Email: email}}}
	d.CreatedAt = d.CreatedAt.AddDate(2000, 0, 0)
	return d
}

// finds also holds the index to its promise: it suggests whatever matches.
func finds(t *testing.T, typed string, d *document.Document) bool {
	t.Helper()
	query, err := ParseQuery(typed)
	if err != nil {
		t.Fatal(err)
	}
	f := Filter{Query: query}
	for _, sought := range f.Sought() {
		if f.Matches(d) && !slices.ContainsFunc(Terms(d), func(term string) bool { return strings.HasPrefix(term, sought) }) {
			t.Errorf("%q matches, but %q begins none of %q", typed, sought, Terms(d))
		}
	}
	return f.Matches(d)
}

func TestEachWordOfAQueryMustBeginAWord(t *testing.T) {
	for _, c := range []struct{ text, found, missed string }{
		{"Anna Schmidt", "a|S|ANN|schmidt anna| anna ,  sch |an anna||  ", "nna|annas|anna b|annaschmidt|?!|*|="},
		{"Jürgen Straße", "jurgen|JÜRGEN|ju\u0308r|strasse|STRAẞE|straß|stras", "jorgen"},
		{"Ju\u0308rgen Strasse", "jür|straße", "rgen"},
		{"Łukasz Søren Đorđe Æsa Þór", "lukasz|ŁUK|soren|SØ|dorde|aesa|thor", "ukasz"},
		{"İpek Işık", "ipek|İPEK|IPEK|isik|IŞIK|ışık", "pek"},
		{"Ｙａｍａｄａ ２０２７ ﬁnal", "yamada|2027|final|ＹＡＭ\u3000２０", "027"},
		{"Seán O’Brien", "o'brien|O´Brien|obrien|brien|o brien|o|'sean'|o'", "o'neil|rien"},
		{"Anne-Marie rental_agreement.v2", "anne-marie|marie|agreement|rental_agr|v2", "ental|2"},
		{"Ver\u00adtrag Nguyễn", "vertrag|nguyen", "trag"},
		{"Οδυσσέας Пётр", "οδυσσεασ|ΟΔΥΣΣΕΑΣ|петр", "δυσ"},
		{"مُحَمَّد أحمد", "محمد|احمد", "حمد"},
		{"山田太郎", "山田|太郎|山田太郎|山田 太郎|太郎\u3000山田|郎", "山本|田山|太郎山田"},
		{"山田\u3000太郎", "山田|太郎|山田太郎|山田 太郎", "次郎"},
		{"王小明 Wang", "王|小明|王 小明|王小明|小明wang", "王明"},
		{"ヤマダ・タロー", "やまだ|ﾔﾏﾀﾞ|タロー|ヤマダタロー", "ヤマタ"},
		{"김민수", "김|민수|김 민수", "기"},
		{"2027年度業務委託契約書final", "業務委託契約書|2027|final|契約", "業務委託契約者"},
		{"Donaudampfschifffahrtsgesellschaft", "donaudampfschifffahrtsgesell", "donaudampfschifffahrtskapitän"},
	} {
		inFilename, inSubject := withSigner("", ""), withSigner("", "")
		inFilename.Filename, inSubject.Subject = c.text, c.text
		for _, d := range []*document.Document{withSigner(c.text, ""), inFilename, inSubject} {
			for want, queries := range map[bool]string{true: c.found, false: c.missed} {
				for typed := range strings.SplitSeq(queries, "|") {
					if finds(t, typed, d) != want {
						t.Errorf("%q in %q: found is %v", typed, c.text, !want)
					}
				}
			}
		}
	}
}

func TestAWholeAddressFindsJustThatAddress(t *testing.T) {
	for _, typed := range []string{"ann@example.com", " ANN@Example.com. ", "Ann Lee <ann@example.com>", "mailto:ann@example.com", "ａｎｎ＠example.com"} {
		if !finds(t, typed, withSigner("Ann Lee", "ann@example.com")) {
			t.Errorf("%q does not find the address", typed)
		}
		for _, other := range []string{"anna@example.com", "jo.ann@example.com", "ann@example.com.au", "ann+x@example.com", "example@ann.com"} {
			if finds(t, typed, withSigner("Ann Lee", other)) {
				t.Errorf("%q finds %s", typed, other)
			}
		}
	}
	for _, typed := range []string{"jo.ann", "ann@", "ann@exa", "@example.com", "example"} {
		if !finds(t, typed, withSigner("", "jo.ann@example.com")) {
			t.Errorf("%q, a part of an address, does not find it", typed)
		}
	}
}

func TestTermsAreFewAndBounded(t *testing.T) {
	d := withSigner("Ann Annabel", "ann@example.com")
	d.Filename = "Lease.pdf"
	if terms := Terms(d); len(terms) != 6 { // the address, annabel, com, example, lease, pdf
		t.Errorf("got %q", terms)
	}
	for i := range maxTerms {
		d.Signers[0].Name += fmt.Sprintf(" w%dx", i)
	}
	if terms := Terms(d); !slices.Equal(terms, []string{Wordy}) {
		t.Errorf("a wordy document has %d terms", len(terms))
	}
	d.Reuse = &document.Reuse{}
	if Terms(d) != nil || Source(d) != "" {
		t.Error("a template is indexed")
	}
	if _, err := ParseQuery(strings.Repeat("ä", MaxQuery+1)); !problem.Is(err, problem.ValidationError) {
		t.Errorf("a query that is too long gives %v", err)
	}
}
