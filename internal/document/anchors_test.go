package document

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

func hitAt(text string, x, y, width, height float64) Hit {
	return Hit{Placeholder: Placeholder{text, Box{1, x, y, width, height}}}
}

func hitOf(text string) Hit { return hitAt(text, 100, 400, 90, 12) }

func layoutWith(hits ...Hit) *Layout {
	return &Layout{Pages: []Size{{595, 842}}, Anchors: &AnchorSearch{Prefix: "svc", Hits: hits}}
}

// inspectingDraft has a signer with no field, and a second one with a field.
func inspectingDraft(t *testing.T) *Document {
	t.Helper()
	must := func(_ []Event, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	d, events, err := New(Owner{Mode: account.Live}, File{Filename: "contract.pdf"}, epoch)
	must(events, err)
	must(d.AddSigner(SignerSpec{Email: "first@example.com"}, nil))
	must(d.AddSigner(SignerSpec{Email: "second@example.com", Fields: []FieldSpec{{Type: Date, Box: Box{1, 9, 9, 9, 9}}}}, nil))
	must(d.CompleteUpload("upload", 1, epoch))
	d.RecordScan(ScanClean, epoch)
	return d
}

func TestFieldGrowsFromItsPlaceholderAndStaysOnThePage(t *testing.T) {
	for name, c := range map[string]struct {
		hit   Hit
		sizes map[FieldType]Size
		want  Box
	}{
		"signature":        {hit: hitOf("{{svc:signature:1}}"), want: Box{1, 100, 362, 180, 50}},
		"date":             {hit: hitOf("{{svc:date:1}}"), want: Box{1, 100, 388, 110, 24}},
		"free text":        {hit: hitOf("{{svc:custom_text:1}}"), want: Box{1, 100, 388, 160, 24}},
		"wide placeholder": {hit: hitOf("{{svc:initials:1}}"), want: Box{1, 100, 372, 90, 40}},
		"at its limit":     {hit: hitAt("{{svc:date:1}}", 10, 10, 500, 40), want: Box{1, 10, 10, 500, 40}},
		"top right":        {hit: hitAt("{{svc:signature:1}}", 500, 5, 90, 12), want: Box{1, 415, 0, 180, 50}},
		"one side given":   {hitOf("{{svc:date:1}}"), map[FieldType]Size{Date: {Height: 30}}, Box{1, 100, 382, 110, 30}},
		"smallest size":    {hitOf("{{svc:date:1}}"), map[FieldType]Size{Date: {1, 1}}, Box{1, 100, 400, 90, 12}},
		"larger than page": {hitOf("{{svc:date:1}}"), map[FieldType]Size{Date: {1000, 1000}}, Box{1, 0, 0, 595, 842}},
	} {
		d := inspectingDraft(t)
		if _, err := d.RequestSend(Sending{Anchors: &Anchors{Sizes: c.sizes}}, layoutWith(c.hit), epoch); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := d.FieldsOf(d.Signers[0].ID); len(d.Fields) != 2 || got[0].Box != c.want || *got[0].Anchor != c.hit.Placeholder {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func TestPlaceholderIsReadAsPeopleTypeIt(t *testing.T) {
	pattern := regexp.MustCompile(PlaceholderPattern("svc"))
	for _, typed := range []string{
		"{{svc:initials:1}}", "{{ svc : initials : 1 }}", "{{\u00a0svc:\u202finitials:1\u00a0}}", "{{Svc:INITIALS:01}}",
		"{ {svc:initials:1} }", "{{svc:ini\r\ntials:1}}", "{{s\r\nvc:ini\u00adtials\u200b:1}}", "{{svc:iniƟals:1}}", "｛｛svc：initials：１｝｝",
	} {
		found := pattern.FindString("before " + typed + " after {x}")
		if asked, ok := (Placeholder{Text: found}).read(); found != typed || asked != (request{fieldType: Initials, signer: 1}) || !ok {
			t.Errorf("%q is found as %q and read as %+v", typed, found, asked)
		}
	}
	for _, typed := range []string{
		"{svc:date:1}", "{{svc:date:1}", "{{svc:date:1", "{{svc:date}}", "{{svc;date;1}}", "{{svc:date:one}}", "{svc:date:1}}", "{svc:date:1",
		"{ SVC: Date: 1 }", "{svc:sign:1}", "{svc:signature}", "{{svc:sign:1}", "{{svc:1}}", "{{svc:1:date}}", "{{svc:date,1}}",
		"{svc:checkbox:1:optional}", "{svc:signature1}", "{svc:sig\r\nnature:1}", "{{svc:}}",
		"{{svc:date:1:iban}}", "{{svc:date:1:nmae=a}}", "{{svc:date:1:name=}}", "{{svc:date:1:name=a:name=b}}", "{{svc:date:1:}}",
		"{{svc:date:name=a:1}}", "{svc:date:1:name=a}", "{{svc:date:1:name=a", "{{svc:checkbox:1:optional=false}}",
	} {
		found := pattern.FindString(typed + " and more")
		if _, ok := (Placeholder{Text: found}).read(); found != typed || ok {
			t.Errorf("the near miss %q is found as %q, and read: %v", typed, found, ok)
		}
	}
	if found := pattern.FindString("{{name}} {{svc_name}} {{other:date:1}} svc:date:1"); found != "" {
		t.Errorf("%q is taken for a placeholder", found)
	}
}

func TestPlaceholderEndingsKeepTheirCapitalsInAnyOrder(t *testing.T) {
	pattern := regexp.MustCompile(PlaceholderPattern("svc"))
	long := strings.Repeat("N", 64)
	for typed, want := range map[string]request{
		"{{svc:custom_text:1:name=IBAN:optional}}":               {fieldType: CustomText, signer: 1, name: "IBAN", optional: true},
		"{{ svc:custom_text:1 : Optional : Name = IB\r\nAN }}":   {fieldType: CustomText, signer: 1, name: "IBAN", optional: true},
		"{{svc:custom_text:2:optional:name=" + long + "}}":       {fieldType: CustomText, signer: 2, name: long, optional: true},
		"{{svc:date_input:1:name=ﬁrst_Tag_ü}}":                   {fieldType: "date_input", signer: 1, name: "first_Tag_ü"},
		"{{svc:radio:1:opƟon= Full \r\nti\r\nme ½ :name=Hours}}": {fieldType: "radio", signer: 1, name: "Hours", option: "Full time ½"},
	} {
		found := pattern.FindString("before " + typed + " after {x}")
		if asked, ok := (Placeholder{Text: found}).read(); found != typed || asked != want || !ok {
			t.Errorf("%q is found as %q and read as %+v", typed, found, asked)
		}
	}
}

func TestCodeAndProseAreNoPlaceholders(t *testing.T) {
	pattern := regexp.MustCompile(PlaceholderPattern("svc"))
	for _, text := range []string{
		"{svc: 5}", "{svc:5}", "{ svc: true }", `{svc: "web", port: 80}`, `{"svc": "date:1"}`, "{a: {svc: 5}}", "{svc: {date: 1}}",
		"{{svc: 5}, {svc: 6}}", `style={{svc: "a", b: 2}}`, "{svc: web:80}", "{svc:web:8080}", "{svc; other}", "{svc: see annex 3}",
		"{svc: date of delivery}", "{svc: date 2026}", "{svc: signature, level: 2}", "{svc::start();}", "{svc:",
	} {
		if found := pattern.FindString(text + " and more"); found != "" {
			t.Errorf("%q in %q is taken for a placeholder", found, text)
		}
	}
}

func TestStoredHitsThatAreNoPlaceholdersAreIgnored(t *testing.T) {
	code := hitOf("{svc: 5}")
	code.OnRotatedPage = true
	d, how := inspectingDraft(t), Sending{Anchors: &Anchors{}}
	if _, err := d.RequestSend(how, layoutWith(code, hitOf("{{svc:date:1}}")), epoch); err != nil || len(d.Fields) != 2 {
		t.Errorf("%d fields, %v", len(d.Fields), err)
	}
	cutShort := layoutWith(append(slices.Repeat([]Hit{code}, MaxAnchors), hitOf("{{svc:date:1}}"))...)
	if _, err := inspectingDraft(t).RequestSend(how, cutShort, epoch); !problem.Is(err, problem.AnchorScanFailed) {
		t.Errorf("a search that stopped early: %v", err)
	}
}

func TestAnchorFaultHasOneCodeAndCauseWheneverItIsFound(t *testing.T) {
	good := hitOf("{{svc:signature:1}}")
	rotated, entangled, aborted := good, good, layoutWith()
	rotated.OnRotatedPage, entangled.Entangled, aborted.Anchors.Failure = true, true, new(lang.Written("zu lang", "too long"))
	many := func(n int) *Layout { return layoutWith(slices.Repeat([]Hit{good}, n)...) }
	for cause, c := range map[string]struct {
		layout *Layout
		code   problem.Code
	}{
		"too long":                  {aborted, problem.AnchorScanFailed},
		"not searched":              {&Layout{Pages: []Size{{595, 842}}}, problem.AnchorScanFailed},
		"page count":                {&Layout{Anchors: many(1).Anchors}, problem.AnchorScanFailed},
		"more than 100":             {many(101), problem.AnchorScanFailed},
		"rotated":                   {layoutWith(hitOf("{{svc:date:9}}"), rotated), problem.AnchorScanFailed},
		"has 100 placeholders":      {many(100), problem.AnchorNotFound},
		"has 21 placeholders":       {many(21), problem.AnchorNotFound},
		"such as {{svc:signature:1": {layoutWith(hitOf("{{svc:date:2}}")), problem.AnchorNotFound},
		"no signer 3":               {layoutWith(good, hitOf("{{svc:date:3}}")), problem.AnchorNotFound},
		"no signer 0":               {layoutWith(good, hitOf("{{svc:date:0}}")), problem.AnchorNotFound},
		"sign:1}}” on page 1":       {layoutWith(good, hitOf("{{svc:sign:1}}")), problem.AnchorNotFound},
		"expected the form":         {layoutWith(good, hitOf("{svc:date:1}")), problem.AnchorNotFound},
		"across lines":              {layoutWith(entangled), problem.AnchorNotFound},
		"501.0 × 12.0":              {layoutWith(hitAt(good.Text, 0, 0, 501, 12)), problem.AnchorNotFound},
		"90.0 × 41.0":               {layoutWith(hitAt(good.Text, 0, 0, 90, 41)), problem.AnchorNotFound},
	} {
		how := Sending{Anchors: &Anchors{}}
		if _, err := inspectingDraft(t).RequestSend(how, c.layout, epoch); !problem.Is(err, c.code) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s, at once: %v", cause, err)
		}
		d := inspectingDraft(t)
		if _, err := d.RequestSend(how, nil, epoch); err != nil {
			t.Fatal(err)
		}
		d.RecordInspection(Inspection{Layout: c.layout}, epoch)
		if d.Status != Failed || d.Failure.Code != c.code || !strings.Contains(d.Failure.Detail.In(lang.English), cause) ||
			strings.Contains(d.Failure.Detail.In(lang.German), "%!") || len(d.Fields) != 1 {
			t.Errorf("%s, later: %s with %+v", cause, d.Status, d.Failure)
		}
	}
	if _, err := inspectingDraft(t).RequestSend(Sending{Anchors: &Anchors{}}, many(20), epoch); err != nil {
		t.Errorf("20 for one signer: %v", err)
	}
}

func TestSearchThatKeepsStallingFailsTheAnchors(t *testing.T) {
	d, now := inspectingDraft(t), epoch
	if _, err := d.RequestSend(Sending{Anchors: &Anchors{}}, nil, now); err != nil {
		t.Fatal(err)
	}
	for range maxRetries + 1 {
		now = now.Add(stallAfter)
		d.RetryPreparation(now)
	}
	if d.Status != Failed || d.Failure.Code != problem.AnchorScanFailed {
		t.Errorf("%s with %+v", d.Status, d.Failure)
	}
}
