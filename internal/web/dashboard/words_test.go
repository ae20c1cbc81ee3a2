package dashboard

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/report"
	"github.com/paraph/paraph/internal/webhook"
)

// declared returns the values of a package's constants of one type, so that a new one is tested unasked.
func declared[T ~string](t *testing.T, pkg, typeName string) []T {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("../..", pkg, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	constant := regexp.MustCompile(`\w +` + typeName + ` = "([^"]+)"`)
	var values []T
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range constant.FindAllSubmatch(source, -1) {
			values = append(values, T(found[1]))
		}
	}
	if len(values) == 0 {
		t.Fatalf("package %s has no constant of type %s", pkg, typeName)
	}
	return values
}

// wantWords takes German, in which no code is a word too.
func wantWords[T ~string](t *testing.T, code T, german string) {
	t.Helper()
	if german == "" || strings.Contains(german, string(code)) || strings.Contains(german, "_") {
		t.Errorf("%s is shown as %q", code, german)
	}
}

func TestEveryStateHasWords(t *testing.T) {
	for _, status := range declared[document.Status](t, "document", "Status") {
		for _, stage := range declared[document.Stage](t, "document", "Stage") {
			d := &document.Document{Status: status, Preparation: document.Preparation{Stage: stage}}
			wantWords(t, status, documentState(d).Words.In(lang.German))
		}
		for _, signer := range declared[document.SignerStatus](t, "document", "SignerStatus") {
			wantWords(t, signer, signerState(&document.Document{Status: status}, &document.Signer{Status: signer}).Words.In(lang.German))
		}
	}
	for _, status := range declared[webhook.Status](t, "webhook", "Status") {
		wantWords(t, status, deliveryBadges[status].Words.In(lang.German))
	}
	for _, event := range append(webhook.EventTypes(), webhook.Ping) {
		wantWords(t, event, eventWords[event].In(lang.German))
	}
}

func TestTheTimelineShowsNoCode(t *testing.T) {
	describe := func(event document.EventType, details map[string]string) string {
		entry := audit.Entry{Event: string(event), Actor: "system", CreatedAt: "2026-03-02T10:02:11Z", Details: details}
		step, err := report.Describe(&document.Document{}, entry, lang.German)
		if err != nil {
			t.Fatal(err)
		}
		return step.Event + step.Actor + strings.Join(step.Details, "")
	}
	for _, event := range declared[document.EventType](t, "document", "EventType") {
		if event.Audited() {
			wantWords(t, event, describe(event, nil))
		}
	}
	for detail, values := range map[string][]string{
		"failure_code":    declared[string](t, "problem", "Code"),
		"scan_status":     {string(document.ScanClean), string(document.ScanInfected), string(document.ScanFailed)},
		"stage":           {string(document.Scanning), string(document.Converting), string(document.Inspecting)},
		"delivery":        declared[string](t, "document", "Delivery"),
		"verification":    declared[string](t, "document", "Verification"),
		"scanner_status":  {"NO_THREATS_FOUND"},
		"scanner_reasons": {"PASSWORD_PROTECTED"},
		"response":        {"MessageRejected"},
		"cause": {
			document.TemporaryBounce, document.MailboxFull, document.ContentRejected, document.MarkedAsSpam, document.AddressUndeliverable,
			document.SuppressedGlobally, document.SuppressedByAccount, string(problem.SealUnavailable), string(problem.Internal),
		},
	} {
		for _, value := range values {
			wantWords(t, value, describe(document.DocumentFailed, map[string]string{detail: value}))
		}
	}
}

func TestACorrectionSaysWhetherAnInvitationWentOut(t *testing.T) {
	for want, change := range map[string]func(*document.Document, *document.Signer){
		"Nothing was changed or sent":          func(_ *document.Document, s *document.Signer) { s.Email = "old@example.com" },
		"on its way to new@example.com":        func(*document.Document, *document.Signer) {},
		"to the same address, old@example.com": func(_ *document.Document, s *document.Signer) { s.Email, s.Name = "old@example.com", "Tom" },
		"not on turn yet":                      func(_ *document.Document, s *document.Signer) { s.TurnAt = time.Time{} },
		"until you set a new deadline":         func(_ *document.Document, s *document.Signer) { s.Status = document.HasExpired },
		"fetch the new link by API":            func(_ *document.Document, s *document.Signer) { s.Delivery = document.NoDelivery },
		"Test mode sends no invitation":        func(d *document.Document, _ *document.Signer) { d.Mode = account.Test },
	} {
		d := &document.Document{Owner: document.Owner{Mode: account.Live}, Status: document.Pending, Signers: []document.Signer{
			{Email: "new@example.com", Status: document.Awaited, Delivery: document.ByEmail, TurnAt: time.Unix(1, 0)},
		}}
		change(d, &d.Signers[0])
		if got := correctionNotice(d, &document.Signer{Email: "old@example.com"}, &d.Signers[0]).In(lang.English); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
